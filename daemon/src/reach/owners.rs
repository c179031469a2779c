//! Matches what specs look for against what the app's files carry.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

use crate::eval::{Sought, SoughtKind};
use crate::extract::Facts;
use crate::extract::facts::{Decl, DeclId, Mark, MarkKind, SYMBOL_OPEN};
use crate::graph::catalogue::{Keys, Messages, as_pattern};
use crate::pattern::{HOLE, fits, has_hole, letter_count, longest_literal};

pub type SoughtId = usize;

/// A built name says something only with this many fixed letters.
const MIN_FIXED_LETTERS: usize = 3;

/// How firmly a mark answers a search, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Firmness {
    /// Part of a string that may never be shown.
    PartOfString,
    Part,
    /// A string that may be forwarded to an element.
    String,
    Whole,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owned {
    pub sought: SoughtId,
    pub decl: DeclId,
    pub firmness: Firmness,
    /// Where clicking the element leads.
    pub links: Vec<String>,
}

pub struct Matcher {
    pub soughts: Vec<Sought>,
    lowered: Vec<String>,
    /// Finds the soughts whose longest literal a value holds.
    literals: AhoCorasick,
    by_literal: Vec<Vec<SoughtId>>,
    /// Finds the soughts that hold a built name's longest literal.
    by_trigram: FxHashMap<[u8; 3], Vec<SoughtId>>,
    keys: Keys<(SoughtId, Firmness)>,
}

impl Matcher {
    /// `soughts` is sorted. `catalogues` are those whose text specs see, each with its path.
    pub fn new(soughts: Vec<Sought>, catalogues: &[(&str, Messages)]) -> Self {
        let lowered: Vec<_> = soughts.iter().map(|sought| sought.pattern.to_lowercase()).collect();
        let mut by_literal: FxHashMap<&str, Vec<SoughtId>> = FxHashMap::default();
        let mut by_trigram: FxHashMap<[u8; 3], Vec<SoughtId>> = FxHashMap::default();
        for (id, pattern) in lowered.iter().enumerate().filter(|(_, pattern)| letter_count(pattern) > 1) {
            let value = if soughts[id].kind == SoughtKind::Attribute { after_name(pattern) } else { pattern };
            by_literal.entry(longest_literal(value)).or_default().push(id);
            for trigram in pattern.as_bytes().array_windows() {
                by_trigram.entry(*trigram).or_default().push(id);
            }
        }
        by_literal.remove("");
        let (literals, by_literal): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
        let literals = AhoCorasick::new(literals).expect("the literals of one suite fit an automaton");
        let mut matcher = Self { soughts, lowered, literals, by_literal, by_trigram, keys: Keys::default() };
        let mut keys = Keys::default();
        for (path, messages) in catalogues {
            for (key, message) in messages {
                matcher.message(message).into_iter().for_each(|found| keys.add(path, key, found, false));
            }
        }
        matcher.keys = keys;
        matcher
    }

    pub fn id(&self, sought: &Sought) -> Option<SoughtId> {
        self.soughts.binary_search(sought).ok()
    }

    pub fn message(&self, message: &str) -> Vec<(SoughtId, Firmness)> {
        message.split(" | ").flat_map(|form| self.value(MarkKind::Text, &as_pattern(form))).collect()
    }

    /// What a file's declarations answer, sorted. `spell` fills in symbols.
    pub fn owned(&self, facts: &Facts, spell: &dyn Fn(&str) -> Vec<String>) -> Vec<Owned> {
        let mut owned = Vec::new();
        for (id, decl) in facts.numbered() {
            for (at, mark) in decl.marks.iter().enumerate() {
                let found = self.mark(facts, mark, spell).into_iter();
                owned.extend(found.map(|(sought, firmness)| Owned {
                    sought,
                    decl: id,
                    firmness,
                    links: links(decl, at).flat_map(spell).collect(),
                }));
            }
        }
        owned.sort_unstable();
        owned.dedup();
        owned
    }

    fn mark(&self, facts: &Facts, mark: &Mark, spell: &dyn Fn(&str) -> Vec<String>) -> Vec<(SoughtId, Firmness)> {
        let mut found = self.keys.named_by(facts, mark);
        match mark.kind {
            MarkKind::TestId | MarkKind::Id | MarkKind::Text if mark.value.contains(SYMBOL_OPEN) => {
                found.extend(spell(&mark.value).iter().flat_map(|value| self.value(mark.kind, value)));
            }
            MarkKind::TestId
            | MarkKind::Id
            | MarkKind::Text
            | MarkKind::Classes
            | MarkKind::Attribute
            | MarkKind::Tag
            | MarkKind::String => {
                found.extend(self.value(mark.kind, &mark.value));
            }
            _ => {}
        }
        found
    }

    pub fn value(&self, kind: MarkKind, value: &str) -> Vec<(SoughtId, Firmness)> {
        let value = value.to_lowercase();
        let holding =
            self.literals.find_overlapping_iter(&value).flat_map(|found| &self.by_literal[found.pattern().as_usize()]);
        let mut candidates: Vec<_> = holding.copied().collect();
        if has_hole(&value) {
            let lists = longest_literal(&value)
                .as_bytes()
                .array_windows()
                .map(|trigram: &[u8; 3]| self.by_trigram.get(trigram).map_or(&[][..], Vec::as_slice));
            candidates.extend(lists.min_by_key(|list| list.len()).unwrap_or_default());
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
            .into_iter()
            .filter_map(|id| Some((id, answers(self.soughts[id].kind, &self.lowered[id], kind, &value)?)))
            .collect()
    }
}

/// The targets of the links that the mark at `at` labels.
fn links(decl: &Decl, at: usize) -> impl Iterator<Item = &str> {
    let later = decl.marks.iter().enumerate().skip(at + 1);
    later.filter(move |(own, mark)| own - usize::from(mark.label_marks) <= at).map(|(_, mark)| &*mark.value)
}

fn after_name(attribute: &str) -> &str {
    attribute.split_once('=').map_or(attribute, |(_, value)| value)
}

fn answers(sought: SoughtKind, pattern: &str, mark: MarkKind, value: &str) -> Option<Firmness> {
    let forwarded = |pattern: &str, value: &str| {
        compare(pattern, value).filter(|found| *found == Firmness::Whole && !has_hole(value)).map(|_| Firmness::String)
    };
    match (sought, mark) {
        (SoughtKind::TestId, MarkKind::TestId)
        | (SoughtKind::Id, MarkKind::Id)
        | (SoughtKind::Attribute, MarkKind::Attribute)
        | (SoughtKind::Tag, MarkKind::Tag)
        | (SoughtKind::Text, MarkKind::Text) => compare(pattern, value),
        (SoughtKind::Class, MarkKind::Classes) => {
            value.split_whitespace().filter_map(|class| compare(pattern, class)).max()
        }
        (SoughtKind::Text, MarkKind::String) => compare(pattern, value)
            .map(|found| if found == Firmness::Whole { Firmness::String } else { Firmness::PartOfString }),
        // The suite's own test id attribute, by whatever name.
        (SoughtKind::TestId, MarkKind::Attribute) if value.starts_with("data-") => compare(pattern, after_name(value)),
        (SoughtKind::TestId, MarkKind::Id)
        | (SoughtKind::TestId | SoughtKind::Id | SoughtKind::Class, MarkKind::String) => forwarded(pattern, value),
        (SoughtKind::Attribute, MarkKind::String) => forwarded(after_name(pattern), value),
        _ => None,
    }
}

fn compare(pattern: &str, value: &str) -> Option<Firmness> {
    let core = pattern.trim_matches(HOLE);
    // `item-${id}` is all of `item-3`, while `${a} of ${b}` would be part of half the sentences there are.
    let fixed = letter_count(value);
    let is_built_as = has_hole(value) && fixed >= MIN_FIXED_LETTERS && fits(value, core);
    match () {
        () if fits(core, value) || core == value.trim_matches(HOLE).trim() && fits(pattern, value) => {
            Some(Firmness::Whole)
        }
        () if is_built_as && (!value.starts_with(HOLE) && !value.contains(' ') || fixed * 2 >= letter_count(core)) => {
            Some(Firmness::Whole)
        }
        () => (is_built_as || fits(pattern, value)).then_some(Firmness::Part),
    }
}
