//! A change as the order sees it: parts, each with its text and the specs that it reaches.

use impact::Lead;
use rustc_hash::FxHashMap;

use super::policy::MAX_EDIT_BYTES;

/// One changed file, or a description.
pub struct Part<'a> {
    pub subject: Subject<'a>,
    pub edit: Edit,
    /// Each with its spec's position in the suite.
    pub reasons: Vec<(usize, &'a Lead)>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// With the path that history knows it by.
    File { path: &'a str, old_path: &'a str },
    /// Its telling words.
    Description(&'a str),
    /// The files past the limit, and whatever else has reasons and no text.
    Rest,
}

/// The lines that one version of a text has and the other lacks. A line that only moved is in neither.
#[derive(Default)]
pub struct Edit {
    pub removed: String,
    pub added: String,
}

impl Edit {
    pub fn between(old: &str, new: &str) -> Self {
        Self { removed: surplus(old, new), added: surplus(new, old) }
    }
}

impl Subject<'_> {
    /// What to call it in a sentence.
    pub fn shown(&self) -> &str {
        match self {
            Self::File { path, .. } => path,
            Self::Description(_) => "the description",
            Self::Rest => "the change",
        }
    }
}

fn surplus(text: &str, other: &str) -> String {
    let mut spare: FxHashMap<&str, usize> = FxHashMap::default();
    for line in other.lines() {
        *spare.entry(line.trim()).or_default() += 1;
    }
    let mut surplus = String::new();
    for line in text.lines().map(str::trim) {
        match spare.get_mut(line) {
            Some(count @ 1..) => *count -= 1,
            _ if surplus.len() + line.len() > MAX_EDIT_BYTES => {}
            _ => surplus.extend([line, "\n"]),
        }
    }
    surplus
}
