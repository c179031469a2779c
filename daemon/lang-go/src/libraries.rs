//! The methods that other modules call. No code here names them, so whoever hands over the value uses them.

use base::repo_path::parent;
use facts::program::{Meaning, Reference, Sort, Step};
use facts::{FileId, Node};
use lang_server::lookup::Lookup;

use crate::keys;
use crate::scope::{Scope, Value};

/// Methods that the standard library and the usual ORMs call through an interface.
const IMPLICIT_METHODS: &[&str] = &[
    "ServeHTTP",
    "String",
    "GoString",
    "Format",
    "Error",
    "Unwrap",
    "Is",
    "As",
    "Scan",
    "Value",
    "Len",
    "Less",
    "Swap",
    "LogValue",
    "RoundTrip",
    "WriteHeader",
    "TableName",
    "Bind",
    "Render",
    "Validate",
    "FromDB",
    "ToDB",
    "IsZero",
];
const IMPLICIT_PREFIXES: &[&str] = &["Marshal", "Unmarshal", "Before", "After", "Gorm"];
/// Packages that call no other methods than those.
const QUIET_PACKAGES: &[&str] =
    &["fmt", "log", "slog", "errors", "json", "slices", "maps", "sort", "context", "reflect", "sql", "strings"];
/// Methods that only keep a value for the app's own code, or that render it. Templates name what they call.
const QUIET_METHODS: &[&str] = &["Set", "Store", "Locals", "Execute", "ExecuteTemplate", "Render", "HTML", "JSON"];

/// `parameters` are as they are written, and tell a stream from a store.
pub fn is_implicit(method: &str, parameters: &str) -> bool {
    IMPLICIT_METHODS.contains(&method)
        || IMPLICIT_PREFIXES.iter().any(|prefix| method.starts_with(prefix))
        || method == "Close" && parameters == "()"
        || matches!(method, "Read" | "Write") && parameters.ends_with("[]byte)") && !parameters.contains(',')
}

/// Whether a callee, as it is written, is known to call nothing unusual on its arguments.
pub fn is_quiet(callee: &str) -> bool {
    callee.split_once('.').is_none_or(|(package, _)| QUIET_PACKAGES.contains(&package))
        || callee.rsplit('.').next().is_some_and(|method| QUIET_METHODS.contains(&method))
}

/// The methods of a type that run wherever it is used. `var _ lib.Store = (*Store)(nil)` makes that all it exports.
pub fn implicit_methods(scope: &Scope, folder: &str, owner: &str) -> Vec<Node> {
    let key = keys::assertions(owner);
    let is_foreign = |assertion: &Node| {
        scope
            .project
            .meanings(assertion.file, &key)
            .any(|meaning| matches!(meaning, Meaning::Extends(contract) if scope.is_foreign(assertion.file, contract)))
    };
    let mut methods = scope.in_package(folder, &keys::implicit(owner));
    if scope.in_package(folder, &key).iter().any(is_foreign) {
        methods.extend(scope.in_package(folder, &keys::exported(owner)));
    }
    methods
}

/// The methods that `taker` may call on `given`, if it is another module's.
pub fn handed_methods(scope: &Scope, file: FileId, given: &[Value], taker: &Reference) -> Vec<Node> {
    let mut used = Vec::new();
    for value in given {
        let &Value::Type(home, owner) = value else { continue };
        if scope.project.is_of_sort(home, owner, Sort::Record) {
            continue;
        }
        let methods = scope.in_package(parent(&home), &keys::exported(owner));
        if methods.is_empty() || !scope.is_foreign(file, taker) {
            continue;
        }
        // By way of the type, which for an interface leads on to those that implement it.
        for (_, name) in methods.into_iter().filter_map(|method| scope.name(method).split_once('.')) {
            used.extend(&scope.find(home, &Reference::name(owner).then(Step::Member(name.into())), 0).passed[1..]);
        }
    }
    used
}
