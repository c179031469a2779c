//! New wording on a screen that no spec is known to reach. A spec can tell only by looking for it.

use std::collections::BTreeSet;

use facts::{FileId, SoughtId};
use model::Model;

use super::file::Tracing;
use super::{translations, verbatim};

/// Placeholders, tags, plural forms and paths have these.
const SYNTAX_SIGNS: [char; 11] = ['{', '}', '<', '>', '[', ']', '%', '$', '@', '|', '/'];
/// These see any wording.
const CAMERAS: &[&str] = &[
    "toHaveScreenshot",
    "toMatchSnapshot",
    "matchImageSnapshot",
    "compareSnapshot",
    "percySnapshot",
    "argosScreenshot",
];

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
    let pieces = messages.iter().flatten().flat_map(|message| message.split(SYNTAX_SIGNS));
    let pieces = pieces.map(|piece| piece.trim_matches(|letter: char| !letter.is_alphanumeric()));
    let sought = pieces.filter(|piece| is_prose(piece)).chain(CAMERAS.iter().copied());
    tracing.climb(model, file, &verbatim::test_code_with(model, tracing.sides.library, sought), &[]);
    tracing.impact.edges.extend(translations::seeker_edges(model, &tracing.changed.path, owned));
    tracing.has_ends = false;
    tracing.harmless("only wording changed, which no spec looks for");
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
