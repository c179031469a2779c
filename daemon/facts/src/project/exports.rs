//! Finds the declaration behind an exported name, through `export *`.

use super::{Node, Project};
use crate::{DEFAULT, FileId, Role};

impl Project {
    /// The declaration that `file` exports as `name`. The `export *` lines on the way are added to `passed`.
    pub fn find_export(&self, file: FileId, name: &str, passed: &mut Vec<Node>) -> Option<Node> {
        if let Some(decl) = self.outline(file).export(name) {
            return Some(Node { file, decl });
        }
        if name == DEFAULT {
            return None;
        }
        for (star, target) in self.stars(file) {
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
        let declared = self.outline(file).numbered().skip(1);
        let leading = declared.take_while(|(_, heading)| matches!(heading.role, Role::Star(_) | Role::Alias));
        leading.flat_map(move |(decl, heading)| {
            let targets = match heading.role {
                Role::Star(specifier) => self.targets(file)[specifier as usize].files(),
                _ => &[],
            };
            targets.iter().map(move |&target| (Node { file, decl }, target))
        })
    }
}
