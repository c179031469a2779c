//! A file as a tree of functions, each known by its place and by a hash of its own tokens.
//!
//! Places and hashes are stored in recordings. Changing how they are made is safe, but makes every record stale.

mod caches;
mod components;
mod syntax;
mod walk;

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use bincode::{Decode, Encode};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use self::caches::Keeper;
use self::walk::Walk;
use base::decode;
use base::library::Library;
use base::lock;
use base::repo_path::{RepoPath, extension};
use base::snapshot::BlobId;
use lang_js::Grammar;

/// The first function of every file stands for the code outside all others.
pub const TOP: usize = 0;
const FILES_KEPT: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Script(Grammar),
    /// A single-file component, whose template and instance script are one function.
    Component(Grammar),
    Python,
}

/// What a recording keeps of a file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Outline {
    /// Each comes before those inside it.
    pub functions: Vec<Function>,
    /// The top-level statements, without the bodies of their functions.
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Function {
    /// Of the names from the top of the file down to it.
    pub place: u64,
    /// Of its parameters and body, without the bodies of the functions in it.
    pub hash: u64,
    /// Of its name, if it is a method of a class.
    pub method: Option<u32>,
    /// Whether its class extends another.
    pub may_override: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Statement {
    /// Of the first name that it declares.
    pub name: Option<u32>,
    pub hash: u64,
    /// Whether it does more on loading than to declare a value.
    pub has_effects: bool,
    pub is_exported: bool,
}

/// An outline, with where everything is in the text.
#[derive(Default)]
pub struct Parsed {
    pub text: String,
    pub outline: Outline,
    /// One for each function.
    pub extents: Vec<Extent>,
    /// One for each statement.
    pub statement_spans: Vec<Range<usize>>,
    /// Every identifier but those in imports and lists of exports, in order.
    pub mentions: Vec<Mention>,
    /// Code whose result is kept for later callers.
    pub kept: Vec<(Keeper, Range<usize>)>,
    /// The function that a component's template is part of.
    pub component: Option<usize>,
    /// From each offset on, the innermost function.
    innermost: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Extent {
    /// Empty for an anonymous function. A constructor has that of its class.
    pub name: String,
    pub parent: usize,
    pub whole: Range<usize>,
    pub body: Range<usize>,
}

pub struct Mention {
    pub span: Range<usize>,
    pub function: usize,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        match Grammar::of(path) {
            Some(grammar @ (Grammar::TypeScript | Grammar::Tsx)) => Some(Self::Script(grammar)),
            Some(grammar @ (Grammar::Vue | Grammar::Svelte | Grammar::Astro)) => Some(Self::Component(grammar)),
            _ => (extension(path) == "py").then_some(Self::Python),
        }
    }
}

impl Parsed {
    /// None for a file of another language, one that cannot be read, and one with a syntax error.
    pub fn read(path: &RepoPath, blob: BlobId, library: &dyn Library) -> Option<Arc<Self>> {
        type Recent = FxHashMap<(BlobId, Language), Option<Arc<Parsed>>>;
        static RECENT: LazyLock<Mutex<Recent>> = LazyLock::new(Mutex::default);
        let language = Language::of(path)?;
        if let Some(known) = lock(&RECENT).get(&(blob, language)) {
            return known.clone();
        }
        let parsed = Self::new(language, decode(&library.bytes(path, blob)?)).map(Arc::new);
        let mut recent = lock(&RECENT);
        if recent.len() >= FILES_KEPT {
            recent.clear();
        }
        recent.insert((blob, language), parsed.clone());
        parsed
    }

    fn new(language: Language, text: String) -> Option<Self> {
        let mut walk = Walk::new(&text, language);
        match language {
            Language::Script(grammar) => walk.script(0..text.len(), grammar, TOP)?,
            Language::Component(grammar) => components::read(&mut walk, grammar)?,
            Language::Python => walk.python()?,
        }
        let mut parsed = walk.finish();
        parsed.innermost = innermost(&parsed.extents);
        Some(Self { text, ..parsed })
    }

    pub fn function_at(&self, offset: usize) -> usize {
        let after = self.innermost.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(TOP, |at| self.innermost[at].1)
    }

    /// `function`, then each one around it, down to [`TOP`].
    pub fn enclosing(&self, function: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(function), |&inner| (inner != TOP).then(|| self.extents[inner].parent))
    }

    pub fn functions_in(&self, span: Range<usize>) -> impl Iterator<Item = usize> {
        (TOP + 1..self.extents.len()).filter(move |&function| {
            let body = &self.extents[function].body;
            span.start <= body.start && body.end <= span.end
        })
    }

    pub fn mentions_in(&self, span: Range<usize>) -> impl Iterator<Item = (&str, &Mention)> {
        let first = self.mentions.partition_point(|mention| mention.span.start < span.start);
        let inside = self.mentions[first..].iter().take_while(move |mention| mention.span.start < span.end);
        inside.map(|mention| (&self.text[mention.span.clone()], mention))
    }

    /// What to call a function in a report.
    pub fn label(&self, function: usize) -> String {
        let mut names = self.enclosing(function).map(|around| self.extents[around].name.as_str());
        match names.find(|name| !name.is_empty()) {
            Some(name) if name == self.extents[function].name => name.to_owned(),
            _ if self.component == Some(function) => "the component".to_owned(),
            Some(name) => format!("a function in {name}"),
            None => {
                let line = self.text[..self.extents[function].whole.start].matches('\n').count() + 1;
                format!("the function at line {line}")
            }
        }
    }
}

pub fn name_hash(name: &str) -> u32 {
    xxh3_64(name.as_bytes()) as u32
}

fn mix(hash: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), hash)
}

fn innermost(extents: &[Extent]) -> Vec<(usize, usize)> {
    let (mut steps, mut open) = (Vec::new(), vec![TOP]);
    let starts = (TOP + 1..extents.len()).map(|function| (extents[function].whole.start, function));
    for (start, function) in starts.chain([(usize::MAX, TOP)]) {
        while let Some(closed) = open.pop_if(|&mut last| last != TOP && extents[last].whole.end <= start) {
            steps.push((extents[closed].whole.end, open[open.len() - 1]));
        }
        steps.push((start, function));
        open.push(function);
    }
    steps
}

#[cfg(test)]
mod tests;
