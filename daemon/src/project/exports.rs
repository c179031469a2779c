//! Finds the declaration behind an exported name, through `export *`.

use super::{FileId, Node, Project};
use crate::extract::facts::Role;
use crate::extract::syntax::DEFAULT;

impl Project {
    /// The declaration that `file` exports as `name`. The `export *` lines on the way are added to `passed`.
    pub fn find_export(&self, file: FileId, name: &str, passed: &mut Vec<Node>) -> Option<Node> {
        if let Some(decl) = self[file].facts.export(name) {
            return Some(Node { file, decl });
        }
        for (star, target) in self.stars(file).filter(|_| name != DEFAULT) {
            if passed.contains(&star) {
                continue;
            }
            passed.push(star);
            if let Some(found) = self.find_export(target, name, passed) {
                return Some(found);
            }
            passed.pop();
        }
        None
    }

    /// Each `export *` of a file, with the file that it names.
    pub fn stars(&self, file: FileId) -> impl Iterator<Item = (Node, FileId)> {
        // They are declared with the imports, before any other code.
        let leading = self[file]
            .facts
            .numbered()
            .skip(1)
            .take_while(|(_, decl)| matches!(decl.role, Role::Star(_) | Role::Alias));
        leading.flat_map(move |(decl, declared)| {
            let targets = if let Role::Star(specifier) = declared.role {
                self.targets(file)[specifier as usize].files()
            } else {
                &[]
            };
            targets.iter().map(move |&target| (Node { file, decl }, target))
        })
    }
}
