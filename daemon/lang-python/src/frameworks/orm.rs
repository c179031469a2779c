//! What Django's queries give, so that a row's methods are its model's and no namesake's.

pub const MANAGER: &str = "objects";
/// Fields that hold one row of the model that they name.
pub const SINGLE_RELATIONS: &[&str] = &["ForeignKey", "OneToOneField"];
/// With these, to delete the row that is pointed to fails.
pub const REFUSING_RULES: &[&str] = &["PROTECT", "RESTRICT", "DO_NOTHING"];
/// It gives a row of the model that it is handed.
pub const ROW_GETTER: &str = "get_object_or_404";

const REFINING_METHODS: &[&str] = &[
    "all",
    "filter",
    "exclude",
    "order_by",
    "select_related",
    "prefetch_related",
    "select_for_update",
    "annotate",
    "distinct",
    "only",
    "defer",
    "using",
];
const PICKING_METHODS: &[&str] = &["get", "first", "last", "create", "earliest", "latest"];

/// With those that refine, the calls whose arguments are paths through relations, as in `Sum("lines__price")`.
const LOOKUP_CALLS: &[&str] =
    &["values", "values_list", "Q", "F", "Count", "Sum", "Min", "Max", "Avg", "Prefetch", "OuterRef", ROW_GETTER];

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Rows,
    Row,
}

pub fn gives(method: &str) -> Option<Gives> {
    let rows = REFINING_METHODS.contains(&method).then_some(Gives::Rows);
    rows.or(PICKING_METHODS.contains(&method).then_some(Gives::Row))
}

pub fn takes_lookups(call: &str) -> bool {
    REFINING_METHODS.contains(&call) || LOOKUP_CALLS.contains(&call)
}

/// By the name of a base class.
pub fn is_model(base: &str) -> bool {
    base.ends_with("Model") || base.starts_with("Abstract") && base.ends_with("User")
}

/// By the name of a base class. `Manager.from_queryset(…)` is a call, and has none.
pub fn makes_queries(base: &str) -> bool {
    base.is_empty() || base.ends_with("Manager") || base.ends_with("QuerySet")
}
