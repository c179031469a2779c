//! A file as a row of token hashes, so that any stretch of it can be compared without its layout and comments.

use base::pattern::squeeze;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::lower::{Node, Source, jsx_text};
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
    /// Of the pragmas that stand before or between statements, and so belong to the module.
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

    pub fn push_tree(&mut self, node: Node, source: Source) {
        let span = source.span(node);
        let text = || source.text(node);
        match node.kind() {
            "comment" | "html_comment" if is_pragma(text()) => match node.parent().map(Node::kind) {
                Some("program") => self.pragmas = mix_text(self.pragmas, &squeeze(text())),
                _ => self.push(span.start, &squeeze(text())),
            },
            "comment" | "html_comment" | ";" | "(" | ")" | "\"" | "'" | "empty_statement" => {}
            // Only a comma that leaves a gap in an array means anything.
            "," if !source.before(node).trim_end().ends_with([',', '[']) => {}
            "jsx_expression" if node.named_children().map(Node::is_extra).eq([true]) => {}
            "jsx_text" => {
                let shown = jsx_text(text());
                if !shown.is_empty() {
                    self.push(span.start, &shown);
                }
            }
            // JavaScript ends the statement at a line break after `return`, though the grammar reads on.
            "return" if node.next_sibling().is_some_and(|next| next.line() > node.line()) => {
                self.push(span.start, "return;")
            }
            _ if node.is_leaf() => self.push(span.start, text()),
            // A formatter adds and removes these. What they group shows in the nesting of the others.
            "program" | "parenthesized_expression" | "formal_parameters" | "required_parameter" => {
                node.children().for_each(|child| self.push_tree(child, source));
            }
            _ => {
                self.hashes.push((span.start, u64::from(node.kind_id()) + 2));
                node.children().for_each(|child| self.push_tree(child, source));
                self.hashes.push((span.end.saturating_sub(1), 1));
            }
        }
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
