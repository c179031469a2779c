//! Test code as a small tree without layout, comments or types, for comparing and checking it.

pub mod api;
mod chain;
mod constants;
mod lower;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

pub use self::chain::{Chain, Link};
use lang_js::{Grammar, parse};
use xxhash_rust::xxh3::Xxh3Default;

pub struct Source {
    pub text: String,
    /// As written.
    pub written: Node,
    /// With each constant, import and one-line helper replaced by what it stands for.
    pub resolved: Node,
    pub has_errors: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Statements. An expression statement is just its expression.
    Block,
    /// A pattern, then its value if it has one: a variable, parameter, function or import.
    Declare,
    /// Parameters, then a block. The text holds `async` and `=>`.
    Function,
    /// The callee, then the arguments.
    Call,
    /// The constructor, then the arguments.
    New,
    /// The object. The text is the property.
    Member,
    /// An imported name has one child, which says where it comes from.
    Name,
    Text,
    Number,
    Regex,
    /// `true`, `false`, `null` or `undefined`.
    Keyword,
    Template,
    Object,
    /// The value. The text is the key.
    Pair,
    Array,
    Await,
    Return,
    Throw,
    /// The condition, then one or two blocks.
    If,
    /// The target, then the value. The text is the operator.
    Assign,
    /// An operator without side effects, which is the text.
    Operator,
    /// The text is the grammar's name for it, with its keywords.
    Other,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub text: Rc<str>,
    pub children: Rc<[Node]>,
    /// Equal for equal code, wherever it stands.
    pub hash: u64,
    pub lines: Range<u32>,
    size: u32,
    /// Its own source; empty for a string that was put together.
    span: Range<usize>,
    /// The source that it takes the place of: a constant's name, for that constant's value.
    site: Range<usize>,
}

impl Source {
    /// The error says why the file cannot be read as test code.
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self, String> {
        let grammar = Grammar::of(path).filter(|grammar| matches!(grammar, Grammar::TypeScript | Grammar::Tsx));
        let text = base::decode(bytes);
        let tree = parse::parse(grammar.ok_or("it is not JavaScript or TypeScript")?, &text)?;
        let written = lower::program(tree.root_node(), &text);
        let resolved = constants::resolve(&written);
        Ok(Self { has_errors: tree.root_node().has_error(), text, written, resolved })
    }

    /// A node's code on one line, with constants shown by their values.
    pub fn show(&self, node: &Node) -> String {
        let mut code = String::new();
        self.write(node, &mut code);
        let mut shown = String::new();
        for line in code.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
            if line.starts_with([')', ']', '}']) && shown.ends_with(',') {
                shown.pop();
            }
            if !(shown.is_empty() || shown.ends_with(['(', '[']) || line.starts_with(['.', ')', ']'])) {
                shown.push(' ');
            }
            shown.push_str(line);
        }
        shown
    }

    /// A line as written, without its indentation.
    pub fn line(&self, line: u32) -> &str {
        self.text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default().trim()
    }

    fn write(&self, node: &Node, code: &mut String) {
        if node.span.is_empty() {
            code.push_str(&format!("{:?}", node.text));
            return;
        }
        let mut children: Vec<&Node> = node.children.iter().collect();
        children.sort_by_key(|child| child.site.start);
        let mut written = node.span.start;
        for child in children {
            if child.site.start < written || child.site.end > node.span.end || child.site.is_empty() {
                continue;
            }
            code.push_str(&self.text[written..child.site.start]);
            if node.kind == Kind::Pair && child.site == node.span && child.span != child.site {
                code.push_str(&format!("{}: ", node.text));
            }
            self.write(child, code);
            written = child.site.end;
        }
        code.push_str(&self.text[written..node.span.end]);
    }
}

impl Node {
    fn new(kind: Kind, text: &str, children: Vec<Node>, span: Range<usize>, lines: Range<u32>) -> Self {
        let hash = hash_of((kind, text, children.iter().map(|child| child.hash).collect::<Vec<_>>()));
        let size = children.iter().fold(1, |size: u32, child| size.saturating_add(child.size));
        Self { kind, text: text.into(), children: children.into(), hash, lines, size, site: span.clone(), span }
    }

    pub fn with_children(&self, children: Vec<Node>) -> Self {
        Self::new(self.kind, &self.text, children, self.span.clone(), self.lines.clone()).in_place_of(self)
    }

    pub fn awaited(&self) -> Self {
        self.wrapped(Kind::Await, "")
    }

    fn wrapped(&self, kind: Kind, text: &str) -> Self {
        Self::new(kind, text, vec![self.clone()], self.site.clone(), self.lines.clone())
    }

    fn in_place_of(&self, other: &Node) -> Self {
        Self { site: other.site.clone(), lines: other.lines.clone(), ..self.clone() }
    }

    pub fn line(&self) -> u32 {
        self.lines.start
    }

    pub fn name(&self) -> Option<&str> {
        (self.kind == Kind::Name).then_some(&self.text)
    }

    pub fn string(&self) -> Option<&str> {
        (self.kind == Kind::Text).then_some(&self.text)
    }

    /// The value under a key of an object literal.
    pub fn property(&self, key: &str) -> Option<&Node> {
        let pair = self.children.iter().rfind(|child| child.kind == Kind::Pair && &*child.text == key);
        pair.filter(|_| self.kind == Kind::Object)?.children.first()
    }

    pub fn without_await(&self) -> &Node {
        self.children.first().filter(|_| self.kind == Kind::Await).unwrap_or(self)
    }

    /// The name and value of `const name = value` or `name = value`.
    pub fn binding(&self) -> Option<(&str, &Node)> {
        match (self.kind, &*self.children) {
            (Kind::Declare | Kind::Assign, [target, value]) if matches!(target.kind, Kind::Name | Kind::Member) => {
                Some((&target.text, value))
            }
            _ => None,
        }
    }

    /// Itself and all that it holds, in source order.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            if node.kind != Kind::Name {
                pending.extend(node.children.iter().rev());
            }
            Some(node)
        })
    }
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
