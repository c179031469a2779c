//! The keys under which Go's declarations are published, and so found from any file.

/// A package's member: `Server`, or `Server.routes`.
pub fn member(name: &str) -> String {
    format!("go {name}")
}

/// Every method with a name.
pub fn method(name: &str) -> String {
    format!("go .{name}")
}

/// The functions that only put a type together.
pub fn builders(owner: &str) -> String {
    format!("go builds {owner}")
}

/// The types that embed one with this name.
pub fn embedders(name: &str) -> String {
    format!("go embeds {name}")
}

/// A type's methods that run without being named.
pub fn implicit(owner: &str) -> String {
    format!("go implicit {owner}")
}

/// A type's exported methods.
pub fn exported(owner: &str) -> String {
    format!("go exported {owner}")
}

/// The variables that assert which interfaces a type has.
pub fn assertions(owner: &str) -> String {
    format!("go asserts {owner}")
}

/// The code that adds a command, held or made by a declaration of this name, to another.
pub fn subcommand(holder: &str) -> String {
    format!("go adds {holder}")
}

/// What the commands in a declaration of this name run.
pub fn actions(holder: &str) -> String {
    format!("go actions {holder}")
}
