//! Who imports or sends what, by name.

use super::packages::PackageId;
use super::{Node, Project};
use crate::{Binding, Decl, FileId, Role, Target, Use};

impl Project {
    /// The files that import a dependency, in any language.
    pub fn importers<'a>(&'a self, dependency: &'a str) -> impl Iterator<Item = FileId> {
        self.importers.named(dependency)
    }

    /// The files that compile a type of this name, or derive another from it.
    pub fn type_users<'a>(&'a self, name: &'a str) -> impl Iterator<Item = FileId> + use<'a> {
        self.type_users.named(name)
    }

    /// The declarations that send an event which `listener` waits for.
    pub fn senders_to(&self, listener: Node) -> impl Iterator<Item = Node> {
        let events = &self.facts(listener.file).events;
        let own = events[events.partition_point(|event| event.decl < listener.decl)..].iter();
        let heard = own.take_while(move |event| event.decl == listener.decl && !event.is_sent);
        heard.flat_map(|event| self.senders.named(&event.name))
    }

    /// The package that a [`Target::Missing`] specifier must lead into, where that much is known.
    pub fn home_of_missing(&self, from: FileId, specifier: &str) -> Option<PackageId> {
        self.resolver(from)?.home(self, from, specifier)
    }

    /// The packages that declare a dependency.
    pub fn dependants<'a>(&'a self, dependency: &'a str) -> impl Iterator<Item = PackageId> {
        self.dependants.named(dependency)
    }

    /// Whether `other` is loaded along with `file`: not later, not as a text, and not for its types alone.
    pub fn loads(&self, file: FileId, other: FileId) -> bool {
        let facts = self.facts(file);
        let leads_there =
            |at: u32| self.targets(file)[at as usize].files().contains(&other) && !facts.is_handed_over(at);
        let is_static = |decl: &Decl, used: &Use| match used {
            Use::Effect(at) => leads_there(*at),
            Use::Import(at, _) => decl.role == Role::Alias && leads_there(*at),
            _ => match used.root().and_then(|name| facts.binding(name)) {
                Some(Binding::Import { specifier, .. }) => leads_there(*specifier),
                _ => false,
            },
        };
        facts.decls.iter().any(|decl| {
            matches!(decl.role, Role::Star(at) if leads_there(at)) || decl.uses.iter().any(|used| is_static(decl, used))
        })
    }

    /// The declarations of a file that use the wanted imports. Where none is seen to, the module itself does.
    pub fn users_of(&self, file: FileId, is_wanted: &dyn Fn(&Target) -> bool) -> Vec<Node> {
        let wanted: Vec<_> = self.targets(file).iter().map(is_wanted).collect();
        if !wanted.contains(&true) {
            return Vec::new();
        }
        let facts = self.facts(file);
        let specifier_of = |used: &Use| match used {
            Use::Import(specifier, _) | Use::Effect(specifier) | Use::Resource(specifier) => Some(*specifier),
            Use::Name(dotted) | Use::Registered(dotted) => match facts.binding(dotted.split('.').next()?)? {
                Binding::Import { specifier, .. } => Some(*specifier),
                Binding::Local(_) => None,
            },
            _ => None,
        };
        let uses_it = |decl: &Decl| decl.uses.iter().filter_map(specifier_of).any(|at| wanted[at as usize]);
        let mut users: Vec<_> =
            facts.numbered().filter(|(_, decl)| uses_it(decl)).map(|(decl, _)| Node { file, decl }).collect();
        let imports = facts.program.iter().flat_map(|program| &program.imports);
        users.extend(imports.filter(|(_, at)| wanted[*at as usize]).map(|&(decl, _)| Node { file, decl }));
        let passes_it_on = |decl: &Decl| matches!(decl.role, Role::Star(specifier) if wanted[specifier as usize]);
        if users.is_empty() || facts.decls.iter().any(passes_it_on) {
            users.push(Node::module(file));
        }
        users
    }
}
