//! Fills in the symbols of a value with the constants that they name, in whichever file those are.

use crate::extract::facts::{Binding, Role, SYMBOL_CLOSE, SYMBOL_OPEN, Use};
use crate::extract::syntax::NAMESPACE;
use crate::pattern::{HOLE_STR, MAX_ALTERNATIVES, product};
use crate::project::{FileId, Project};

const MAX_DEPTH: u32 = 6;

/// What a value written in `file` can be, with holes for what is not known.
pub fn spell(project: &Project, file: FileId, value: &str) -> Vec<String> {
    spell_at(project, file, value, 0)
}

fn spell_at(project: &Project, file: FileId, value: &str, depth: u32) -> Vec<String> {
    let mut pieces = value.split(SYMBOL_OPEN);
    let head = vec![pieces.next().unwrap_or("").to_owned()];
    pieces.fold(head, |heads, piece| {
        let (symbol, rest) = piece.split_once(SYMBOL_CLOSE).unwrap_or((piece, ""));
        let mut values = constant(project, file, symbol, depth + 1);
        if values.is_empty() || values.len() > MAX_ALTERNATIVES {
            values = vec![HOLE_STR.to_owned()];
        }
        product(&product(&heads, &values), &[rest.to_owned()])
    })
}

fn constant(project: &Project, file: FileId, dotted: &str, depth: u32) -> Vec<String> {
    let (root, members) = dotted.split_at(dotted.find('.').unwrap_or(dotted.len()));
    match project[file].facts.binding(root).filter(|_| depth < MAX_DEPTH) {
        Some(Binding::Local(_)) => {
            project[file].facts.constant(dotted).flat_map(|value| spell_at(project, file, value, depth)).collect()
        }
        Some(Binding::Import { specifier, imported }) => {
            imported_constant(project, file, *specifier, imported, members, depth)
        }
        None => Vec::new(),
    }
}

/// `members` is empty or starts with a dot.
fn imported_constant(
    project: &Project,
    file: FileId,
    specifier: u32,
    name: &str,
    members: &str,
    depth: u32,
) -> Vec<String> {
    let after_dot = members.strip_prefix('.').unwrap_or(members);
    let (name, members) = if name == NAMESPACE {
        after_dot.split_at(after_dot.find('.').unwrap_or(after_dot.len()))
    } else {
        (name, members)
    };
    let targets = project.targets(file)[specifier as usize].files().iter();
    let Some(node) =
        targets.filter(|_| depth < MAX_DEPTH).find_map(|&target| project.find_export(target, name, &mut Vec::new()))
    else {
        return Vec::new();
    };
    let decl = project.decl(node);
    match (&decl.role, &decl.uses[..]) {
        (Role::Alias, [Use::Import(specifier, imported)]) => {
            imported_constant(project, node.file, *specifier, imported, members, depth + 1)
        }
        _ => constant(project, node.file, &format!("{}{members}", decl.name), depth),
    }
}
