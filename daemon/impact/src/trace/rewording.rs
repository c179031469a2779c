//! New wording on a screen that no spec is known to reach. A spec can tell only by looking for it.

use std::collections::BTreeSet;

use facts::{FileId, SoughtId};
use model::Model;

use super::file::Tracing;
use super::{translations, verbatim};
use crate::policy::CAMERAS;

/// Placeholders, tags, plural forms and paths have these.
const SYNTAX_SIGNS: [char; 11] = ['{', '}', '<', '>', '[', ']', '%', '$', '@', '|', '/'];

/// Lifts `uncovered` if only the prose of the messages differs. Each is given in its old and its new version.
pub fn trace(
    tracing: &mut Tracing,
    model: &Model,
    file: FileId,
    messages: &[[&str; 2]],
    owned: impl Iterator<Item = SoughtId>,
) {
    let is_reworded = |[old, new]: &[&str; 2]| is_prose(old) && is_prose(new) && syntax_of(old) == syntax_of(new);
    if !tracing.has_ends || !tracing.impact.edges.is_empty() || !messages.iter().all(is_reworded) {
        return;
    }
    let quotable = Vec::from_iter(messages.iter().flat_map(|&[old, new]| quotable_parts(old, new)));
    let sought = quotable.iter().map(String::as_str).chain(CAMERAS.iter().copied());
    tracing.climb(model, file, &verbatim::test_code_with(model, tracing.sides.library, sought), &[]);
    tracing.impact.edges.extend(translations::seeker_edges(model, &tracing.changed.path, owned));
    tracing.has_ends = false;
    tracing.harmless("only wording changed, which no spec looks for");
}

/// The words that are gone, and each two in a row. A spec may assert that the new wording is absent.
fn quotable_parts(old: &str, new: &str) -> Vec<String> {
    let words = |text| str::split(text, |letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let kept = BTreeSet::from_iter(words(new));
    let gone = words(old).filter(|word| !kept.contains(word)).map(str::to_owned);
    let pairs = [old, new].into_iter().flat_map(|text| words(text).zip(words(text).skip(1)));
    gone.chain(pairs.map(|(first, second)| format!("{first} {second}"))).collect()
}

/// Two words in a row. `rtl` is a setting, and `d MMMM yyyy` a format.
fn is_prose(text: &str) -> bool {
    let is_a_word = |word: &str| {
        let letters = BTreeSet::from_iter(word.trim_end_matches(['.', ',', ':', '!', '?']).chars());
        letters.len() > 1 && letters.iter().all(|letter| letter.is_alphabetic())
    };
    Vec::from_iter(text.split_whitespace().map(is_a_word)).windows(2).any(|pair| pair == [true, true])
}

/// The words from the first that code may read to the last.
fn syntax_of(message: &str) -> Vec<&str> {
    let is_plain = |word: &&str| !word.contains(SYNTAX_SIGNS);
    let mut words = Vec::from_iter(message.split_whitespace().skip_while(is_plain));
    while words.pop_if(|last| is_plain(last)).is_some() {}
    words
}
