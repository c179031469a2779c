//! Whether a source map leads to the right lines. A preprocessor may move code and leave the map as it was.
//!
//! Compilers and minifiers keep strings, keywords and the names of properties. Where a script has a word that its
//! source has too, the map should lead to a line with that word.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{AddAssign, Range};

use base::repo_path::extension;
use rustc_hash::FxHashMap;

use super::sources::{SourceId, Sources};
use crate::recording::outline::Parsed;

/// A shorter word may be a name that a minifier gave.
const MIN_WORD_BYTES: usize = 4;
const MAX_WORD_BYTES: usize = 64;
const MAX_RARE_USES: usize = 2;
/// Generated code has words of its own, which a source may have by chance.
const MIN_STRAYS: usize = 3;
/// Sound builds lead about one word in ten to another line, and broken ones more than half.
const MIN_RIGHT_FOR_EACH_STRAY: usize = 2;

/// Counts the words of a script by where the map leads them.
#[derive(Default, Clone, Copy)]
pub struct Fit {
    right: usize,
    /// Of those, the ones that few lines have. The others may be right by chance, in code that repeats itself.
    surely_right: usize,
    to_another_line: usize,
    /// Of those, the ones that the function there lacks too.
    to_another_function: usize,
}

/// The words of one source, each with its offsets in order.
pub struct Words<'a> {
    parsed: &'a Parsed,
    offsets: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Words<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        let mut offsets: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for word in parsed.text.split(|letter| !is_in_words(letter)).filter(|word| word.len() >= MIN_WORD_BYTES) {
            offsets.entry(word).or_default().push(word.as_ptr().addr() - parsed.text.as_ptr().addr());
        }
        Self { parsed, offsets }
    }

    /// Of one point of a map, given the script from there on in UTF-16, and the line and the offset that it leads to.
    pub fn judge(&self, script: &[u16], line: &Range<usize>, origin: usize) -> Fit {
        let mut letters = script.iter().map_while(|&unit| char::from_u32(unit.into())).peekable();
        letters.next_if(|letter| "\"'`.".contains(*letter));
        let word: String = letters.take_while(|&letter| is_in_words(letter)).take(MAX_WORD_BYTES).collect();
        let Some(offsets) = self.offsets.get(&*word) else { return Fit::default() };
        let is_in = |span: &Range<usize>| {
            offsets.get(offsets.partition_point(|&offset| offset < span.start)).is_some_and(|next| *next < span.end)
        };
        if is_in(line) {
            return Fit { right: 1, surely_right: usize::from(offsets.len() <= MAX_RARE_USES), ..Fit::default() };
        }
        let function = &self.parsed.extents[self.parsed.function_at(origin)].whole;
        Fit { to_another_line: 1, to_another_function: usize::from(!is_in(function)), ..Fit::default() }
    }
}

impl AddAssign for Fit {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.surely_right += other.surely_right;
        self.to_another_line += other.to_another_line;
        self.to_another_function += other.to_another_function;
    }
}

/// The files whose maps lead astray. A preprocessor mostly takes all files of a type, of which each may have few words.
pub fn misled(fits: impl Iterator<Item = (SourceId, Fit)>, sources: &Sources) -> BTreeSet<SourceId> {
    let (mut by_file, mut by_type) = (BTreeMap::<_, Fit>::new(), BTreeMap::<_, Fit>::new());
    for (file, fit) in fits {
        *by_file.entry(file).or_default() += fit;
        *by_type.entry(extension(sources.path(file))).or_default() += fit;
    }
    let is_misled = |&(file, own): &(SourceId, Fit)| {
        let all = by_type[extension(sources.path(file))];
        own.to_another_function >= MIN_STRAYS && own.to_another_function > own.surely_right
            || all.to_another_line >= MIN_STRAYS && all.to_another_line * MIN_RIGHT_FOR_EACH_STRAY > all.right
    };
    by_file.into_iter().filter(is_misled).map(|(file, _)| file).collect()
}

fn is_in_words(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '$'
}
