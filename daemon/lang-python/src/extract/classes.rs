//! Classes. Each method is a declaration, and all else in the body is the class's own.

use facts::program::{Meaning, Reference, Root, Sort};
use facts::{DeclId, MarkKind};
use lang_server::syntax::Branch;
use lang_server::{tables, templates, text};
use tree_sitter::Node;

use super::Reader;
use crate::frameworks::{self, Made, django, orm};
use crate::keys;

/// What a base's name ends with, where a framework makes the objects and calls their methods.
const DRIVEN_BASES: &[&str] =
    &["View", "ViewSet", "Resource", "Endpoint", "Admin", "Inline", "Serializer", "Form", "Command"];
/// Methods that ORMs, validators and log-in libraries call.
const IMPLICIT_METHODS: &[&str] = &[
    "save",
    "delete",
    "clean",
    "full_clean",
    "from_db",
    "get_absolute_url",
    "get_queryset",
    "natural_key",
    "get_by_natural_key",
    "model_post_init",
    "model_dump",
    "dict",
    "is_authenticated",
    "is_active",
    "is_anonymous",
    "is_staff",
    "get_id",
    "has_perm",
    "has_module_perms",
    "get_username",
    "check_password",
    "set_password",
    "_missing_",
];
const IMPLICIT_PREFIXES: &[&str] = &["__", "clean_", "validate_", "process_"];
/// The arguments by which a field or a column is told what to read.
const SOURCES: &[&str] = &["source", "attribute", "accessor", "slug_field", "alias", "validation_alias"];
const PROPERTIES: &[&str] = &["property", "cached_property", "hybrid_property", "setter"];

impl<'t> Reader<'t> {
    pub(super) fn class(&mut self, node: Node<'t>, id: DeclId) {
        let name = self.out.text_of(node, "name");
        self.out.mean(name, Meaning::Is(Sort::Type));
        self.out.publish(&keys::class(name), id);
        let bases = node.parts_of("superclasses");
        if name == "Command" && !bases.is_empty() {
            self.out.publish(keys::COMMANDS, id);
        }
        let mut is_driven = false;
        for &base in &bases {
            is_driven |= self.base(name, base, id);
        }
        if !bases.is_empty() && !is_driven {
            self.out.refer_to_key(&tables::key(name));
        }
        // A query for such a model gives rows of its subclasses.
        if ["polymorphic_on", "polymorphic_identity", "PolymorphicModel"]
            .iter()
            .any(|it| self.out.text(node).contains(it))
        {
            self.out.refer_to_key(&keys::subclasses(name));
        }
        // A method that is picked by a computed name may be any.
        let picks_methods = ["getattr(self, ", "getattr(cls, "]
            .iter()
            .any(|call| self.out.text(node).split(call).skip(1).any(|rest| !rest.starts_with(['"', '\''])));
        if is_driven || picks_methods {
            self.out.mean(name, Meaning::Is(Sort::Service));
        }
        let names = Vec::from_iter(bases.iter().map(|&base| self.out.text(base)).chain([name]));
        let suffix = django::template_suffix(&names, self.out.text(node));
        self.class = Some(name);
        for statement in node.parts_of("body") {
            self.out.current = id;
            let inner = statement.field("definition").unwrap_or(statement);
            match statement.first().filter(|assignment| assignment.kind() == "assignment") {
                Some(assignment) => self.attribute(name, assignment, is_driven, suffix),
                None if inner.kind() == "function_definition" => self.method(name, statement, id, is_driven),
                None => self.visit(statement),
            }
        }
        self.class = None;
    }

    /// True if a framework drives whatever has this base.
    fn base(&mut self, class: &str, written: Node<'t>, id: DeclId) -> bool {
        if written.kind() == "keyword_argument" {
            self.visit(written);
            return false;
        }
        let base = written.field("value").filter(|_| written.kind() == "subscript").unwrap_or(written);
        written.fields("subscript").into_iter().for_each(|argument| drop(self.annotation(argument)));
        for value in self.noted(base) {
            self.out.mean(class, Meaning::Extends(value));
        }
        let origin = self.origin(base);
        let name = origin.rsplit('.').next().unwrap_or("");
        self.out.publish(&keys::subclasses(name), id);
        if name == "Protocol" {
            self.out.mean(class, Meaning::Is(Sort::Contract));
        }
        if frameworks::made_by(&origin) == Some(Made::App) {
            self.start_server(id);
        }
        DRIVEN_BASES.iter().any(|suffix| name.ends_with(suffix))
    }

    /// The model in `ForeignKey(Order)` or `ForeignKey("shop.Order")`.
    fn related_model(&self, class: &str, field: Node<'t>) -> Option<Reference> {
        let is_single = orm::SINGLE_RELATIONS.contains(&self.callee_name(field));
        let model = self.argument(field, Some(0), &["to"]).filter(|_| is_single)?;
        match (model.kind(), self.out.text(model).trim_matches(['"', '\''])) {
            ("identifier", name) => Some(Reference::name(name)),
            ("string", "self") => Some(Reference::name(class)),
            ("string", name) => Some(Root::Published(keys::class(name.rsplit('.').next()?).into()).into()),
            _ => None,
        }
    }

    /// A rule that refuses a deletion is a part of the model that it protects.
    fn note_protection(&mut self, dotted: &str, field: Node<'t>) {
        let is_refusing = |rule: &Node<'t>| orm::REFUSING_RULES.contains(&self.last_name(*rule));
        let rule = self.argument(field, Some(1), &["on_delete"]).filter(is_refusing);
        let Some((rule, model)) = rule.zip(self.argument(field, Some(0), &["to"])) else { return };
        let model = self.out.text(model).trim_matches(['"', '\'']).rsplit('.').next().unwrap_or("");
        let id = self.out.declare(&format!("{dotted} protects {model}"), rule);
        self.out.publish(&keys::protecting(model), id);
    }

    fn attribute(&mut self, class: &'t str, assignment: Node<'t>, is_driven: bool, template_suffix: Option<&str>) {
        let (name, value) = (self.out.text_of(assignment, "left"), assignment.field("right"));
        let dotted = format!("{class}.{name}");
        // A template belongs to the code that reads its name, and not to all that uses the class.
        let is_template =
            |value: Node<'t>| value.kind() == "string" && templates::is_file_name(&text::pattern(&self.fold(value)));
        if !is_driven && assignment.field("type").is_none() && value.is_some_and(is_template) {
            let owner = self.out.current;
            let id = self.declare(&dotted, assignment);
            self.out.add_use(id, owner);
            self.out.publish(&keys::member(name), id);
        }
        value.into_iter().for_each(|field| self.note_protection(&dotted, field));
        match value.and_then(|field| self.related_model(class, field)) {
            Some(model) => {
                self.assigned(assignment, None);
                self.out.mean(&dotted, Meaning::Holds(model));
            }
            None if self.is_settings => {
                self.out.publish(&keys::setting(name), self.out.current);
                self.keep(name, Reference::name(name), assignment);
            }
            None => self.keep(&dotted, Reference::name(class).member(name), assignment),
        }
        // A serializer's field may be read through a chain of members.
        if let Some(source) = value.and_then(|field| self.argument(field, None, SOURCES)) {
            text::pattern(&self.fold(source))
                .split('.')
                .for_each(|member| self.out.guess_at_key(&keys::member(member)));
        }
        // A schema reads the property that has its field's name.
        let maker = value.filter(|field| field.kind() == "call").map(|field| self.out.text_of(field, "function"));
        let is_a_field = maker.is_some_and(|maker| is_driven || maker.starts_with("fields."));
        if maker.is_some_and(|maker| maker.ends_with("ReadOnlyField")) {
            self.out.guess_at_key(&keys::member(name));
        }
        if assignment.field("type").is_some() || is_a_field {
            self.out.guess_at_key(&keys::property(name));
        }
        match value {
            Some(field) if class.ends_with("Form") && self.callee_name(field).ends_with("Field") => {
                self.out.mark(MarkKind::Id, &format!("id_{name}"), assignment);
                self.out.mark(MarkKind::Attribute, &format!("name={name}"), assignment);
            }
            // A generic view finds its template by its model's name.
            Some(given) if let ("model" | "queryset", Some(suffix)) = (name, template_suffix) => {
                let model = self.out.text(given).split('.').find(|name| name.starts_with(char::is_uppercase));
                let template = model.map(|model| format!("{}_{suffix}.html", model.to_lowercase()));
                template.into_iter().for_each(|template| self.out.refer(Root::Files(template.into()).into()));
            }
            Some(relation) if django::RELATIONS.contains(&self.callee_name(relation)) => {
                let named = |keys: &[&str]| {
                    // SQLAlchemy's `backref("lines", lazy=…)`.
                    let given = self.argument(relation, None, keys)?;
                    Some(
                        self.out
                            .text(self.argument(given, Some(0), &["name"]).unwrap_or(given))
                            .trim_matches(['"', '\'']),
                    )
                };
                let (given, in_queries) = (named(&["related_name", "backref"]), named(&["related_query_name"]));
                let suffix = if self.callee_name(relation) == "OneToOneField" { "" } else { "_set" };
                let reverse = given.map_or_else(|| format!("{}{suffix}", class.to_lowercase()), str::to_owned);
                self.out.publish(&keys::member(&reverse), self.out.current);
                for name in [&reverse, in_queries.or(given).unwrap_or(&class.to_lowercase())] {
                    self.out.publish(&keys::relation(name), self.out.current);
                }
            }
            _ => {}
        }
    }

    fn method(&mut self, class: &'t str, whole: Node<'t>, owner: DeclId, is_driven: bool) {
        let node = whole.field("definition").unwrap_or(whole);
        let name = self.out.text_of(node, "name");
        let dotted = format!("{class}.{name}");
        let id = self.declare(&dotted, whole);
        self.out.add_use(id, owner);
        let is_plain = self.decorate(whole, id);
        let is_view_method = class.ends_with("Mixin") && django::VIEW_METHODS.contains(&name);
        let is_implicit =
            IMPLICIT_METHODS.contains(&name) || IMPLICIT_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        if is_implicit || is_view_method || !is_plain {
            self.out.add_use(owner, id);
        }
        if !is_driven && !is_view_method && !name.ends_with("__") {
            self.out.publish(&keys::member(name), id);
        }
        let mut decorators =
            whole.parts().into_iter().filter(|part| part.kind() == "decorator").filter_map(Branch::first);
        if decorators.any(|decorator| PROPERTIES.contains(&self.last_name(decorator))) {
            self.out.publish(&keys::property(name), id);
            self.function(node).into_iter().for_each(|result| self.out.mean(&dotted, Meaning::Holds(result)));
        } else {
            self.out.mean(&dotted, Meaning::Is(Sort::Function));
            self.named_function(&dotted, node);
        }
    }
}
