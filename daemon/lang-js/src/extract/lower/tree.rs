//! A script's syntax tree, copied into one array.
//!
//! Tree-sitter finds a node's children, fields and parent by searching its hidden nodes again on every call, which cost
//! more than parsing did. One cursor pass pays for that once. The methods are named as tree-sitter's are.

use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Language;

use crate::extract::parse::{language, parse_unchecked, too_deep};
use crate::extract::{Grammar, MAX_NESTING};

/// Nodes that exist only for the type checker. An error inside one loses nothing.
const TYPE_ONLY: &[&str] = &[
    "type_annotation",
    "type_arguments",
    "type_parameters",
    "type_alias_declaration",
    "interface_declaration",
    "ambient_declaration",
    "function_signature",
    "method_signature",
    "abstract_method_signature",
    "index_signature",
    "implements_clause",
];

pub struct Tree {
    /// Each node is followed by its descendants.
    rows: Vec<Row>,
    names: &'static Names,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    row: &'t Row,
    at: u32,
}

struct Row {
    start: u32,
    end: u32,
    line: u32,
    parent: u32,
    /// The first row that is no descendant.
    after: u32,
    kind: u16,
    field: u16,
    is_extra: bool,
    soundness: Soundness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Soundness {
    Sound,
    HoldsAnError,
    /// An error, or a token that the parser made up.
    Error,
}

/// What a grammar's numbers stand for.
struct Names {
    /// The last is the kind of errors, whose own number lies far past the others.
    kinds: Vec<Kind>,
    fields: Vec<Box<str>>,
}

struct Kind {
    name: Box<str>,
    is_named: bool,
    is_type_only: bool,
}

impl Tree {
    /// It may hold error nodes. Read every token's text from `text`, not from its kind.
    pub fn parse(grammar: Grammar, text: &str) -> Result<Self, String> {
        let parsed = parse_unchecked(grammar, text)?;
        let root = parsed.root_node();
        let is_sound = !root.has_error();
        let mut rows: Vec<Row> = Vec::with_capacity(root.descendant_count());
        let mut cursor = parsed.walk();
        let (mut parent, mut depth) = (0, 0);
        loop {
            let (node, at) = (cursor.node(), rows.len() as u32);
            rows.push(Row {
                start: node.start_byte() as u32,
                end: node.end_byte() as u32,
                line: node.start_position().row as u32,
                parent,
                after: at + 1,
                kind: node.kind_id(),
                field: cursor.field_id().map_or(0, u16::from),
                is_extra: node.is_extra(),
                soundness: if is_sound { Soundness::Sound } else { Soundness::of(node) },
            });
            if cursor.goto_first_child() {
                (parent, depth) = (at, depth + 1);
                // Later stages recurse.
                if depth > MAX_NESTING {
                    return Err(too_deep());
                }
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(Self { rows, names: Names::of(grammar) });
                }
                rows[parent as usize].after = rows.len() as u32;
                (parent, depth) = (rows[parent as usize].parent, depth - 1);
            }
        }
    }

    pub fn root_node(&self) -> Node<'_> {
        self.node(0)
    }

    fn node(&self, at: u32) -> Node<'_> {
        Node { tree: self, row: &self.rows[at as usize], at }
    }
}

impl<'t> Node<'t> {
    pub fn kind(self) -> &'t str {
        &self.about().name
    }

    pub fn kind_id(self) -> u16 {
        self.row.kind
    }

    pub fn is_named(self) -> bool {
        self.about().is_named
    }

    pub fn is_type_only(self) -> bool {
        self.about().is_type_only
    }

    pub fn is_extra(self) -> bool {
        self.row.is_extra
    }

    pub fn is_error(self) -> bool {
        self.row.soundness == Soundness::Error
    }

    pub fn has_error(self) -> bool {
        self.row.soundness != Soundness::Sound
    }

    pub fn byte_range(self) -> Range<usize> {
        self.row.start as usize..self.row.end as usize
    }

    /// Where it starts, counted from zero.
    pub fn line(self) -> u32 {
        self.row.line
    }

    pub fn is_leaf(self) -> bool {
        self.row.after == self.at + 1
    }

    pub fn parent(self) -> Option<Self> {
        (self.at > 0).then(|| self.tree.node(self.row.parent))
    }

    pub fn next_sibling(self) -> Option<Self> {
        (self.row.after < self.parent()?.row.after).then(|| self.tree.node(self.row.after))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut next = self.at + 1;
        iter::from_fn(move || {
            let child = (next < self.row.after).then(|| self.tree.node(next))?;
            next = child.row.after;
            Some(child)
        })
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    pub fn named_child(self, index: usize) -> Option<Self> {
        self.named_children().nth(index)
    }

    #[inline]
    pub fn child_by_field_name(self, field: &str) -> Option<Self> {
        // An error's children keep the fields of whatever rule they were first read for.
        if self.is_error() {
            return None;
        }
        self.children().find(|child| &*self.tree.names.fields[usize::from(child.row.field)] == field)
    }

    fn about(self) -> &'t Kind {
        let kinds = &self.tree.names.kinds;
        &kinds[usize::from(self.row.kind).min(kinds.len() - 1)]
    }
}

impl Soundness {
    fn of(node: tree_sitter::Node) -> Self {
        if !node.has_error() {
            Self::Sound
        } else if node.is_error() || node.is_missing() {
            Self::Error
        } else {
            Self::HoldsAnError
        }
    }
}

impl Names {
    fn of(grammar: Grammar) -> &'static Self {
        static NAMES: [OnceLock<Names>; 2] = [const { OnceLock::new() }; 2];
        NAMES[usize::from(grammar == Grammar::TypeScript)].get_or_init(|| Self::read(&language(grammar)))
    }

    fn read(language: &Language) -> Self {
        let kind = |id| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            Kind {
                name: name.into(),
                is_named: language.node_kind_is_named(id),
                is_type_only: TYPE_ONLY.contains(&name),
            }
        };
        let field = |id| language.field_name_for_id(id).unwrap_or_default().into();
        Self {
            kinds: (0..language.node_kind_count() as u16).chain([u16::MAX]).map(kind).collect(),
            fields: (0..=language.field_count() as u16).map(field).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "import a, { b as c, type D } from './a';
export { default as e } from './e';
@Component({}) export class F<T> extends G implements H { constructor(private i: I) {} static get j() { return 1 } }
for (const [, k] of l) m[k] ||= `n${o}`; // comment
const p = async ({ q = 1, ...r }) => <s.T u=\"v\" {...w}>x {y && <Z />}</s.T>;
call(one, { two: ; if (three { four }";

    fn assert_same(ours: Node, theirs: tree_sitter::Node) {
        assert_eq!(
            (ours.kind(), ours.byte_range(), ours.line() as usize, ours.is_named(), ours.has_error()),
            (theirs.kind(), theirs.byte_range(), theirs.start_position().row, theirs.is_named(), theirs.has_error())
        );
        for field in ours.tree.names.fields.iter().skip(1) {
            let expected = theirs.child_by_field_name(&**field).map(|child| child.byte_range());
            assert_eq!(ours.child_by_field_name(field).map(Node::byte_range), expected, "{field} of {}", ours.kind());
        }
        assert_eq!(ours.children().count(), theirs.child_count() as usize);
        for (child, other) in ours.children().zip(theirs.children(&mut theirs.walk())) {
            assert_eq!(child.parent().map(|parent| parent.at), Some(ours.at));
            assert_same(child, other);
        }
    }

    #[test]
    fn the_copy_answers_as_tree_sitter_does() {
        for grammar in [Grammar::TypeScript, Grammar::Tsx] {
            let (ours, theirs) = (Tree::parse(grammar, SAMPLE).unwrap(), parse_unchecked(grammar, SAMPLE).unwrap());
            assert!(ours.root_node().has_error());
            assert_same(ours.root_node(), theirs.root_node());
        }
    }
}
