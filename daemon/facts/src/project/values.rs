//! Fills in the symbols of a value with the constants that they name, in whichever file those are.

use base::pattern::{HOLE_STR, MAX_ALTERNATIVES, product};

use super::Project;
use crate::symbols::{Piece, has_symbol, pieces};
use crate::{Binding, FileId, NAMESPACE};

const MAX_DEPTH: u32 = 6;

/// What a value written in `file` can be, with holes for what is not known.
pub fn spell(project: &Project, file: FileId, value: &str) -> Vec<String> {
    spell_at(project, file, value, 0)
}

fn spell_at(project: &Project, file: FileId, value: &str, depth: u32) -> Vec<String> {
    if !has_symbol(value) {
        return vec![value.to_owned()];
    }
    pieces(value).fold(vec![String::new()], |heads, piece| match piece {
        Piece::Text(text) => product(&heads, &[text.to_owned()]),
        Piece::Symbol(dotted) => {
            let values = symbol(project, file, dotted, depth);
            let is_known = (1..=MAX_ALTERNATIVES).contains(&values.len());
            product(&heads, &if is_known { values } else { vec![HOLE_STR.to_owned()] })
        }
    })
}

fn symbol(project: &Project, file: FileId, dotted: &str, depth: u32) -> Vec<String> {
    let (root, members) = split_root(dotted);
    // Below the value that was asked for lie only constants, and the outline is enough for those.
    let binding =
        if depth == 0 { project.facts(file).binding(root) } else { project.outline(file).constant_binding(root) };
    match binding {
        Some(Binding::Import { specifier, imported }) => {
            imported_constant(project, file, (*specifier, imported), members, depth + 1)
        }
        _ => constant(project, file, dotted, depth + 1),
    }
}

fn constant(project: &Project, file: FileId, dotted: &str, depth: u32) -> Vec<String> {
    if depth >= MAX_DEPTH {
        return Vec::new();
    }
    project.outline(file).constant(dotted).flat_map(|value| spell_at(project, file, value, depth)).collect()
}

/// `members` is empty or starts with a dot.
fn imported_constant(
    project: &Project,
    file: FileId,
    (specifier, name): (u32, &str),
    members: &str,
    depth: u32,
) -> Vec<String> {
    if depth >= MAX_DEPTH {
        return Vec::new();
    }
    let (name, members) =
        if name == NAMESPACE { split_root(members.strip_prefix('.').unwrap_or(members)) } else { (name, members) };
    let mut targets = project.targets(file)[specifier as usize].files().iter();
    let Some(node) = targets.find_map(|&target| project.find_export(target, name, &mut Vec::new())) else {
        return Vec::new();
    };
    let heading = project.heading(node);
    match heading.stands_for.as_deref() {
        Some((specifier, imported)) => {
            imported_constant(project, node.file, (*specifier, imported), members, depth + 1)
        }
        None => constant(project, node.file, &format!("{}{members}", heading.name), depth),
    }
}

/// `("a", ".b.c")` for `a.b.c`.
fn split_root(dotted: &str) -> (&str, &str) {
    dotted.split_at(dotted.find('.').unwrap_or(dotted.len()))
}
