//! What joins a server's code to views: templates that it renders by name, and that take its paths from its constants.

use base::repo_path::stem;

use crate::symbols::{ANY_MEMBER, Piece, pieces, symbol};
use crate::{DEFAULT, FileId, INJECTED, Node, Project, spell};

/// Every view is published under this key.
pub const ANY_VIEW: &str = "view";
const HELPER: &str = "view ";
const PATH_WORDS: &[&str] = &["path", "route", "url", "link"];

/// The name under which code provides what a view calls `name`.
pub fn helper_name(name: &str) -> String {
    format!("{INJECTED}{HELPER}{name}")
}

pub fn is_helper_name(name: &str) -> bool {
    name.strip_prefix(INJECTED).is_some_and(|rest| rest.starts_with(HELPER))
}

/// Whether the uses of a constant with this name are marked as [`crate::MarkKind::Handed`].
pub fn is_named_as_paths(name: &str) -> bool {
    let has = |word: &&str| name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    PATH_WORDS.iter().any(has)
}

/// Whether a value is made from a constant whose uses are not marked.
pub fn has_unmarked_symbol(value: &str) -> bool {
    let is_marked = |dotted: &str| dotted.split('.').next().is_some_and(is_named_as_paths);
    pieces(value).any(|piece| matches!(piece, Piece::Symbol(dotted) if !is_marked(dotted)))
}

impl Project {
    /// Whether it is a table of paths whose every use is marked, so that it leads nowhere by itself.
    pub fn is_a_table_for_views(&self, node: Node) -> bool {
        let decl = self.decl(node);
        let name = if &*decl.name == DEFAULT { stem(&node.file) } else { &decl.name };
        !decl.keys.is_empty() && is_named_as_paths(name) && self.is_published(ANY_VIEW)
    }

    /// The paths that a [`crate::MarkKind::Handed`] value stands for: its own, or all that its table holds. They
    /// matter only where there are views.
    pub fn handed_paths(&self, file: FileId, value: &str) -> Vec<String> {
        let Some(Piece::Symbol(dotted)) = pieces(value).nth(1).filter(|_| self.is_published(ANY_VIEW)) else {
            return Vec::new();
        };
        let values = [value.to_owned(), symbol(&format!("{dotted}.{ANY_MEMBER}"))];
        values.iter().flat_map(|value| spell(self, file, value)).filter(|path| path.starts_with('/')).collect()
    }
}
