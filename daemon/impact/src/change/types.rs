//! The code that a changed type is compiled into.

use facts::{Facts, FileId, Name, Node, Project, TypeDecl, Use};
use rustc_hash::FxHashSet;

/// Types are matched by name, wherever they are imported from. Without `old`, every type of the file has changed.
pub fn compiled_into(project: &Project, file: FileId, old: Option<&Facts>) -> Vec<Node> {
    let (before, after) = (old.map_or(&[][..], |old| &old.types), &project.facts(file).types);
    let differing = |one: &[TypeDecl], other: &[TypeDecl]| {
        let same: FxHashSet<_> = other.iter().map(|own| (&own.name, own.hash, &own.bases)).collect();
        let differs = |own: &&TypeDecl| !same.contains(&(&own.name, own.hash, &own.bases));
        Vec::from_iter(one.iter().filter(differs).map(|own| (file, own.name.clone(), own.is_exported)))
    };
    let mut pending: Vec<(FileId, Name, bool)> = [differing(before, after), differing(after, before)].concat();
    let (mut seen, mut users) = (FxHashSet::default(), Vec::new());
    while let Some((home, name, is_exported)) = pending.pop() {
        if !seen.insert((home, name.clone())) {
            continue;
        }
        for other in project.type_users(&name).filter(|&other| is_exported || other == home) {
            let facts = project.facts(other);
            if other != home && facts.types.iter().any(|own| own.name == name) {
                continue;
            }
            let compiling = facts.numbered().filter(|(_, decl)| decl.uses.contains(&Use::Type(name.clone())));
            users.extend(compiling.map(|(decl, _)| Node { file: other, decl }));
            let derived = facts.types.iter().filter(|own| own.bases.contains(&name));
            pending.extend(derived.map(|own| (other, own.name.clone(), own.is_exported)));
        }
    }
    users
}
