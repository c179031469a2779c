//! Reading syntax trees, and hashing them without their layout.

use facts::Line;
use rustc_hash::FxHashSet;
use tree_sitter::{Node, TreeCursor};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Tokens that a formatter adds and removes. What they group shows in the nesting of the others.
const LAYOUT: &[&str] = &[",", ";", "(", ")", "\n", "comment", "line_continuation", "string_end"];
/// Nodes whose children leave out some of their text.
const WHOLE_TOKENS: &[&str] =
    &["string_content", "interpreted_string_literal", "raw_string_literal", "format_specifier"];

pub trait Branch<'t>: Copy {
    fn field(self, name: &str) -> Option<Node<'t>>;
    fn fields(self, name: &str) -> Vec<Node<'t>>;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    fn line(self) -> Line;

    fn first(self) -> Option<Node<'t>> {
        self.parts().first().copied()
    }

    fn parts_of(self, field: &str) -> Vec<Node<'t>> {
        self.field(field).map_or_else(Vec::new, Branch::parts)
    }
}

impl<'t> Branch<'t> for Node<'t> {
    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        self.children_by_field_name(name, &mut self.walk()).filter(Node::is_named).collect()
    }

    fn parts(self) -> Vec<Node<'t>> {
        if self.named_child_count() == 0 {
            return Vec::new();
        }
        self.named_children(&mut self.walk()).filter(|child| !child.is_extra() || child.is_error()).collect()
    }

    fn line(self) -> Line {
        self.start_position().row as Line + 1
    }
}

pub fn mix(hash: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), hash)
}

/// Of a node without the `holes` below it, which are ids of nodes. None if nothing is left.
pub(crate) fn hash(node: Node, text: &str, holes: &FxHashSet<usize>) -> Option<u64> {
    hash_at(&mut node.walk(), text, holes)
}

/// Leaves the cursor where it was.
fn hash_at(cursor: &mut TreeCursor, text: &str, holes: &FxHashSet<usize>) -> Option<u64> {
    let node = cursor.node();
    let kind = node.kind();
    if LAYOUT.contains(&kind) {
        return None;
    }
    if WHOLE_TOKENS.contains(&kind) || !cursor.goto_first_child() {
        let token = &text[node.byte_range()];
        let token = if kind == "string_start" { token.trim_end_matches(['"', '\'']) } else { token };
        return Some(mix(0, token));
    }
    let mut whole = None;
    loop {
        if !holes.contains(&cursor.node().id())
            && let Some(part) = hash_at(cursor, text, holes)
        {
            whole = match kind {
                "parenthesized_expression" => whole.or(Some(part)),
                _ => Some(xxh3_64_with_seed(&part.to_le_bytes(), whole.unwrap_or_else(|| mix(1, kind)))),
            };
        }
        if !cursor.goto_next_sibling() {
            cursor.goto_parent();
            return whole;
        }
    }
}

/// The first place at which a tree has an error.
pub(crate) fn first_error(root: Node) -> Option<Line> {
    let mut node = root.has_error().then_some(root)?;
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    Some(node.line())
}
