//! A file as a row of token hashes, so that any stretch of it can be compared without its layout and comments.

use base::pattern::squeeze;
use oxc_ast::ast::{Expression, JSXExpression, Program};
use oxc_ast::{AstKind, AstType};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{Kind, Token};
use oxc_span::GetSpan;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::MAX_NESTING;
use super::lower::jsx_text;
use super::parse::too_deep;
use super::syntax::Span;

/// Comments that compilers obey.
const PRAGMAS: &[&str] = &[
    "@jsx",
    "@refresh",
    "@flow",
    "@vite-ignore",
    "@ngInject",
    "__PURE__",
    "__NO_SIDE_EFFECTS__",
    "#if",
    "#else",
    "#endif",
    "webpackIgnore:",
    "webpackMode:",
    "webpackInclude:",
    "webpackExclude:",
    "webpackExports:",
    "turbopackIgnore:",
];

pub struct Tokens {
    hashes: Vec<(u32, u64)>,
    /// Of the bytes that are not UTF-8, which all decode to one character. Zero if there are none.
    stray_bytes: u64,
    /// Of the pragmas that stand before or between statements, and of imports' attributes. They belong to the module.
    pub pragmas: u64,
}

impl Tokens {
    pub fn new(bytes: &[u8]) -> Self {
        let stray_bytes = match str::from_utf8(bytes) {
            Ok(_) => 0,
            Err(_) => bytes.utf8_chunks().fold(0, |seed, chunk| xxh3_64_with_seed(chunk.invalid(), seed)),
        };
        Self { hashes: Vec::with_capacity(bytes.len() / 4), stray_bytes, pragmas: 0 }
    }

    pub fn push(&mut self, offset: u32, text: &str) {
        let seed =
            if self.stray_bytes != 0 && text.contains(char::REPLACEMENT_CHARACTER) { self.stray_bytes } else { 0 };
        self.hashes.push((offset, xxh3_64_with_seed(text.as_bytes(), seed)));
    }

    /// Fails for a tree that is nested too deep. `offset` is where its text starts in the file.
    pub fn push_program(&mut self, program: &Program, leaves: &[Token], offset: u32) -> Result<(), String> {
        let text = program.source_text;
        let mut walk = Walk { tokens: self, text, leaves, offset, open: Vec::new(), is_too_deep: false };
        walk.visit_program(program);
        if walk.is_too_deep {
            return Err(too_deep());
        }
        for comment in program.comments.iter().filter(|comment| is_pragma(comment.span.source_text(text))) {
            let (at, pragma) = (comment.span.start, squeeze(comment.span.source_text(text)));
            match program.body.get(program.body.partition_point(|statement| statement.span().end <= at)) {
                Some(statement) if statement.span().start < at => self.push(offset + at, &pragma),
                _ => self.pragmas = mix_text(self.pragmas, &pragma),
            }
        }
        for load in program.body.iter().filter_map(|statement| statement.as_module_declaration()) {
            let Some((source, clause)) = load.source().zip(load.with_clause()) else { continue };
            for attribute in &clause.with_entries {
                let parts =
                    [source.value.as_str(), attribute.key.as_arena_str().as_str(), attribute.value.value.as_str()];
                self.pragmas = parts.into_iter().fold(self.pragmas, mix_text);
            }
        }
        Ok(())
    }

    /// Text whose white space is layout, as in a template.
    pub fn push_words(&mut self, offset: u32, text: &str) {
        let words = squeeze(text);
        if !words.is_empty() {
            self.push(offset, &words);
        }
    }

    pub fn sorted(mut self) -> Self {
        self.hashes.sort_by_key(|&(offset, _)| offset);
        self
    }

    /// The hash of `span` without the `holes` in it.
    pub fn hash(&self, span: Span, holes: &[Span]) -> u64 {
        let first = self.hashes.partition_point(|&(offset, _)| offset < span.start);
        let mut holes = holes.iter().peekable();
        let mut hash = 0;
        for &(offset, token) in self.hashes[first..].iter().take_while(|&&(offset, _)| offset < span.end) {
            while holes.next_if(|hole| hole.end <= offset).is_some() {}
            if !holes.peek().is_some_and(|hole| hole.contains(offset)) {
                hash = mix(hash, token);
            }
        }
        hash
    }
}

/// Adds a tree's tokens, and a mark at each end of a node. A formatter adds and removes brackets, commas and semicolons,
/// so those are left out: what they group or skip shows in the marks.
struct Walk<'w> {
    tokens: &'w mut Tokens,
    text: &'w str,
    /// The tokens that are still to come.
    leaves: &'w [Token],
    offset: u32,
    open: Vec<AstType>,
    is_too_deep: bool,
}

impl Walk<'_> {
    fn take_leaves(&mut self, end: u32) {
        while let Some((leaf, rest)) = self.leaves.split_first().filter(|(leaf, _)| leaf.start() < end) {
            self.leaves = rest;
            let (at, text) = (self.offset + leaf.start(), leaf.span().source_text(self.text));
            match leaf.kind() {
                Kind::Semicolon if self.open.last() == Some(&AstType::ForStatement) => self.tokens.push(at, text),
                Kind::Semicolon | Kind::Comma | Kind::LParen | Kind::RParen => {}
                Kind::Str => self.tokens.push(at, &text[1..text.len() - 1]),
                Kind::JSXText => {
                    // A space that does not break is no layout.
                    let shown = jsx_text(&text.replace('\u{a0}', "&nbsp;"));
                    if !shown.is_empty() {
                        self.tokens.push(at, &shown);
                    }
                }
                _ => self.tokens.push(at, text),
            }
        }
    }
}

/// A name is its one token, and the others hold layout alone.
fn is_marked(node: AstKind) -> bool {
    use AstType::*;
    match node {
        AstKind::JSXExpressionContainer(it) => !matches!(it.expression, JSXExpression::EmptyExpression(_)),
        _ => !matches!(
            node.ty(),
            IdentifierName
                | IdentifierReference
                | BindingIdentifier
                | JSXIdentifier
                | Program
                | EmptyStatement
                | JSXText
                | JSXEmptyExpression
                | TemplateElement
        ),
    }
}

/// The places that a pattern such as `[, second]` skips, which have no node.
fn holes(node: AstKind) -> Vec<usize> {
    fn empty<T>(places: &[Option<T>]) -> Vec<usize> {
        (0..places.len()).filter(|&place| places[place].is_none()).collect()
    }
    match node {
        AstKind::ArrayPattern(it) => empty(&it.elements),
        AstKind::ArrayAssignmentTarget(it) => empty(&it.elements),
        _ => Vec::new(),
    }
}

impl<'a> Visit<'a> for Walk<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if is_marked(node) {
            let start = node.span().start;
            self.take_leaves(start);
            self.tokens.hashes.push((self.offset + start, node.ty() as u64 + 2));
            let holes = holes(node).into_iter().map(|place| (self.offset + start, mix(0, place as u64)));
            self.tokens.hashes.extend(holes);
            self.open.push(node.ty());
            self.is_too_deep |= self.open.len() > MAX_NESTING as usize;
        } else if let AstKind::JSXExpressionContainer(comment) = node {
            self.take_leaves(comment.span.start);
            self.leaves = self.leaves.get(2..).unwrap_or_default();
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if is_marked(node) {
            let span = node.span();
            self.take_leaves(span.end);
            self.tokens.hashes.push((self.offset + span.end.saturating_sub(1).max(span.start), 1));
            self.open.pop();
        } else if let AstKind::Program(program) = node {
            self.take_leaves(program.span.end);
        }
    }

    fn visit_expression(&mut self, node: &Expression<'a>) {
        if !self.is_too_deep {
            walk::walk_expression(self, node);
        }
    }
}

fn is_pragma(comment: &str) -> bool {
    if !comment.bytes().any(|byte| matches!(byte, b'@' | b'#' | b':')) {
        return false;
    }
    let words = comment.split(|letter: char| letter.is_whitespace() || "/*,".contains(letter));
    let starts = |word: &str, pragma: &&str| word.starts_with(pragma) || word.trim_start_matches(['#', '@']) == *pragma;
    words
        .filter(|word| word.starts_with(['@', '#']) || word.contains(':'))
        .any(|word| PRAGMAS.iter().any(|pragma| starts(word, pragma)))
}

pub fn mix(hash: u64, next: u64) -> u64 {
    xxh3_64_with_seed(&next.to_le_bytes(), hash)
}

pub fn mix_text(hash: u64, text: &str) -> u64 {
    mix(hash, xxh3_64(text.as_bytes()))
}
