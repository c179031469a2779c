//! The keys under which Go's declarations are published, and so found from any file.

/// A package's member: `Server`, or `Server.routes`.
pub fn member(name: &str) -> String {
    ["go ", name].concat()
}

/// Every method with a name.
pub fn method(name: &str) -> String {
    ["go .", name].concat()
}

/// The functions that only put a type together.
pub fn builders(owner: &str) -> String {
    ["go builds ", owner].concat()
}

/// The types that embed one with this name.
pub fn embedders(name: &str) -> String {
    ["go embeds ", name].concat()
}

/// A type's methods that run without being named.
pub fn implicit(owner: &str) -> String {
    ["go implicit ", owner].concat()
}

/// A type's exported methods.
pub fn exported(owner: &str) -> String {
    ["go exported ", owner].concat()
}

/// The variables that assert which interfaces a type has.
pub fn assertions(owner: &str) -> String {
    ["go asserts ", owner].concat()
}

/// The code that adds a command, held or made by a declaration of this name, to another.
pub fn subcommand(holder: &str) -> String {
    ["go adds ", holder].concat()
}

/// What the commands in a declaration of this name run.
pub fn actions(holder: &str) -> String {
    ["go actions ", holder].concat()
}
