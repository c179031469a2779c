//! Routers, as rules. A router may come from any file, so the rules of all of them hold everywhere.

mod chi;
mod echo;
mod fiber;
mod gin;
mod gorilla;
mod net_http;

use facts::Method;

const ALL: &[Rules] = &[net_http::RULES, gorilla::RULES, chi::RULES, gin::RULES, echo::RULES, fiber::RULES];

pub struct Rules {
    /// What its import path starts with.
    pub package: &'static str,
    /// The package's functions that make a router.
    pub makers: &'static [&'static str],
    /// The package's types that are routers.
    pub types: &'static [&'static str],
    pub calls: &'static [(Call, &'static [&'static str])],
    /// The methods of its context that render a template, which one of their arguments names.
    pub renderers: &'static [&'static str],
}

/// What a method of a router does.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    /// Takes a verb and a path, either of which may be missing, and then handlers. Its name may be the verb.
    Handles,
    /// Hands everything below a path to a router or a handler.
    Mounts,
    /// Serves the files below a path.
    ServesFiles,
    /// Answers what no route does.
    FallsBack,
    /// Gives a router below this one: for a path, with middleware, or inside a function.
    Groups,
    /// Adds middleware, for a path or for all.
    Wraps,
    /// The rest of a chain is about this path.
    SetsPath,
    /// The rest of a chain is about all that starts with this path.
    SetsPrefix,
    SetsMethods,
    SetsName,
    /// Changes nothing that is traced.
    Refines,
}

pub fn call(name: &str) -> Option<Call> {
    let mut rows = ALL.iter().flat_map(|rules| rules.calls);
    rows.find(|(_, names)| names.contains(&name)).map(|(call, _)| *call)
}

pub fn is_maker(import: &str, name: &str) -> bool {
    of(import).any(|rules| rules.makers.contains(&name))
}

pub fn is_router_type(import: &str, name: &str) -> bool {
    of(import).any(|rules| rules.types.contains(&name))
}

pub fn is_renderer(name: &str) -> bool {
    ALL.iter().any(|rules| rules.renderers.contains(&name))
}

/// Whether it is a router's package, other than the standard library's.
pub fn is_router_package(import: &str) -> bool {
    of(import).any(|rules| rules.package != net_http::RULES.package)
}

/// `GET`, `Get` or `MethodGet`. A GET route answers HEAD too.
pub fn method(name: &str) -> Option<Method> {
    Method::named(name.strip_prefix("Method").unwrap_or(name))
}

fn of(import: &str) -> impl Iterator<Item = &'static Rules> {
    ALL.iter().filter(move |rules| import.starts_with(rules.package))
}
