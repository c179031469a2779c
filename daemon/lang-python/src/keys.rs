//! The keys under which Python's declarations are published, and so found from any file.

pub use lang_server::templates::member_key as member;

/// What Django's admin site shows.
pub const ADMIN: &str = "py admin";
/// Django's management commands.
pub const COMMANDS: &str = "py commands";

/// The methods with a name that are properties.
pub fn property(name: &str) -> String {
    member(&format!("@{name}"))
}

/// The models that a query reaches by this name, from the far side of a relation.
pub fn relation(name: &str) -> String {
    format!("py relation {name}")
}

pub fn class(name: &str) -> String {
    format!("py class {name}")
}

/// The model, or the variable, that describes a table.
pub fn model_of(table: &str) -> String {
    format!("py model of {table}")
}

/// The classes that have a base with this name.
pub fn subclasses(name: &str) -> String {
    format!("py extends {name}")
}

/// The functions that listen to a model or a signal with this name.
pub fn listeners(name: &str) -> String {
    format!("py listens {name}")
}

/// Those of them that run when a row of the model is deleted.
pub fn delete_listeners(model: &str) -> String {
    format!("py listens to deletes {model}")
}

/// The models whose rows are deleted along with those of a model with this name.
pub fn deleted_with(model: &str) -> String {
    format!("py deleted with {model}")
}

/// The foreign keys that keep rows of a model with this name from being deleted.
pub fn protecting(model: &str) -> String {
    format!("py protects {model}")
}

/// What a decorator with this name is given.
pub fn decorated_by(decorator: &str) -> String {
    format!("py decorated by {decorator}")
}

pub fn task(name: &str) -> String {
    format!("py task {name}")
}

pub fn setting(name: &str) -> String {
    format!("py setting {name}")
}
