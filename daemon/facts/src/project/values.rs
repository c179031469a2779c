//! Fills in the symbols of a value with the constants that they name, in whichever file those are.

use base::pattern::{HOLE_STR, product};

use super::Project;
use crate::symbols::{ANY_MEMBER, Piece, has_symbol, pieces, symbol};
use crate::{Binding, FileId, NAMESPACE};

/// Past any of these, what is left of a value is a hole.
const MAX_DEPTH: u32 = 16;
const MAX_LOOKUPS: u32 = 500;
const MAX_VALUES: usize = 128;
/// Members of a URL, or of a typed path, that stand for its text.
const TEXT_MEMBERS: &[&str] = &[".href", ".pathname", ".pattern"];

/// What a value written in `file` can be, with holes for what is not known.
pub fn spell(project: &Project, file: FileId, value: &str) -> Vec<String> {
    Speller { project, lookups: 0 }.spell(file, value, 0)
}

struct Speller<'a> {
    project: &'a Project,
    lookups: u32,
}

impl Speller<'_> {
    fn spell(&mut self, file: FileId, value: &str, depth: u32) -> Vec<String> {
        if !has_symbol(value) {
            return vec![value.to_owned()];
        }
        pieces(value).fold(vec![String::new()], |heads, piece| match piece {
            Piece::Text(text) => product(&heads, &[text.to_owned()]),
            Piece::Symbol(dotted) => {
                let mut values = self.symbol(file, dotted, depth);
                values.sort();
                values.dedup();
                let is_known = (1..=MAX_VALUES).contains(&values.len());
                product(&heads, &if is_known { values } else { vec![HOLE_STR.to_owned()] })
            }
        })
    }

    fn symbol(&mut self, file: FileId, dotted: &str, depth: u32) -> Vec<String> {
        self.lookups += 1;
        if depth >= MAX_DEPTH || self.lookups > MAX_LOOKUPS {
            return vec![HOLE_STR.to_owned()];
        }
        let (project, (root, members)) = (self.project, split_root(dotted));
        // Below the value that was asked for lie only constants, and the outline is enough for those.
        let binding =
            if depth == 0 { project.facts(file).binding(root) } else { project.outline(file).constant_binding(root) };
        match binding {
            Some(Binding::Import { specifier, imported }) => {
                self.imported(file, (*specifier, imported), members, depth + 1)
            }
            _ => self.constant(file, dotted, depth + 1),
        }
    }

    fn constant(&mut self, file: FileId, dotted: &str, depth: u32) -> Vec<String> {
        let outline = self.project.outline(file);
        let mut written: Vec<_> = match dotted.strip_suffix(ANY_MEMBER).and_then(|table| table.strip_suffix('.')) {
            Some(table) => outline.constants_in(table).collect(),
            None => outline.constant(dotted).collect(),
        };
        if written.is_empty() {
            let whole = TEXT_MEMBERS.iter().find_map(|member| dotted.strip_suffix(member));
            written.extend(whole.into_iter().flat_map(|whole| outline.constant(whole)));
        }
        if !written.is_empty() {
            return written.into_iter().flat_map(|value| self.spell(file, value, depth)).collect();
        }
        // An object on the way may be another one, or have it spread in.
        let mut values = Vec::new();
        for (at, _) in dotted.rmatch_indices('.') {
            for value in outline.constant(&dotted[..at]) {
                let other =
                    pieces(value).find_map(|piece| if let Piece::Symbol(other) = piece { Some(other) } else { None });
                if let Some(other) = other.filter(|other| value == symbol(other)) {
                    values.extend(self.symbol(file, &format!("{other}{}", &dotted[at..]), depth));
                }
            }
        }
        values
    }

    /// `members` is empty or starts with a dot.
    fn imported(&mut self, file: FileId, (specifier, name): (u32, &str), members: &str, depth: u32) -> Vec<String> {
        if depth >= MAX_DEPTH {
            return vec![HOLE_STR.to_owned()];
        }
        let project = self.project;
        let (name, members) =
            if name == NAMESPACE { split_root(members.strip_prefix('.').unwrap_or(members)) } else { (name, members) };
        let mut targets = project.targets(file)[specifier as usize].files().iter();
        let Some(node) = targets.find_map(|&target| project.find_export(target, name, &mut Vec::new())) else {
            return Vec::new();
        };
        let heading = project.heading(node);
        match heading.stands_for.as_deref() {
            Some((specifier, imported)) => self.imported(node.file, (*specifier, imported), members, depth + 1),
            None => self.constant(node.file, &format!("{}{members}", heading.name), depth),
        }
    }
}

/// `("a", ".b.c")` for `a.b.c`.
fn split_root(dotted: &str) -> (&str, &str) {
    dotted.split_at(dotted.find('.').unwrap_or(dotted.len()))
}
