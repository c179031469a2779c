//! Web frameworks, as rules. A router may come from any file, so the rules of all of them hold everywhere.

pub mod django;
mod fastapi;
mod flask;
pub mod orm;
mod tasks;

const ALL: &[Rules] = &[fastapi::RULES, flask::RULES, django::RULES, tasks::RULES];

pub struct Rules {
    /// What the names of its packages start with.
    pub packages: &'static [&'static str],
    /// Its classes and functions that make something to serve.
    pub apps: &'static [&'static str],
    /// Its classes that make something to mount.
    pub routers: &'static [&'static str],
    pub calls: &'static [(Call, &'static [&'static str])],
    pub decorators: &'static [(Decorator, &'static [&'static str])],
}

/// What a method of a router does.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    /// Takes a path and a handler.
    Adds,
    /// Takes a class, and then its paths.
    AddsResource,
    /// Takes a prefix and a class that answers all below it.
    AddsViewSet,
    /// Takes a router, whose own prefix comes after the one that is given.
    Includes,
    /// Takes a router, whose own prefix gives way to the one that is given.
    Registers,
    /// Takes a path, and a router or an app for all below it.
    Mounts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decorator {
    /// Takes a path. Its name may be the verb.
    Routes,
    /// Runs the function for each route of the router.
    Wraps,
    /// Runs the function at start-up or for any request.
    RunsAlways,
    /// Lets templates call the function.
    HelpsTemplates,
    /// Runs the function when a model, or a signal, that it names does something.
    Listens,
    /// Lets the function be queued, by its own name or by one that is given.
    Queues,
    /// Puts the class on the admin site.
    Administers,
    /// Makes the function a command, of its own name unless another is given.
    Commands,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Made {
    App,
    Router,
}

/// `origin` is the dotted name under which the callee was imported.
pub fn made_by(origin: &str) -> Option<Made> {
    let name = origin.rsplit('.').next()?;
    let mut own = ALL.iter().filter(|rules| rules.packages.iter().any(|package| origin.starts_with(package)));
    own.find_map(|rules| match () {
        () if rules.apps.contains(&name) => Some(Made::App),
        () => rules.routers.contains(&name).then_some(Made::Router),
    })
}

/// An app's own `add_org_resource` is taken for the `add_resource` that it wraps.
pub fn call(name: &str) -> Option<Call> {
    let name = if name.starts_with("add_") && name.ends_with("_resource") { "add_resource" } else { name };
    ALL.iter().flat_map(|rules| rules.calls).find(|(_, names)| names.contains(&name)).map(|(call, _)| *call)
}

/// By its last name, or by its last two.
pub fn decorator(dotted: &str) -> Option<Decorator> {
    let fits = |name: &&str| dotted.strip_suffix(name).is_some_and(|before| before.is_empty() || before.ends_with('.'));
    ALL.iter().flat_map(|rules| rules.decorators).find(|(_, names)| names.iter().any(fits)).map(|(role, _)| *role)
}
