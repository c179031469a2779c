//! Matches what specs look for against what the app's files carry.

use std::fmt;
use std::sync::{Arc, OnceLock};

use aho_corasick::AhoCorasick;
use base::ids::IdSet;
use base::pattern::{HOLE, fits, has_hole, letter_count, longest_literal};
use facts::symbols::has_symbol;
use facts::test_ids::is_its_own_id;
use facts::{Decl, DeclId, Facts, FileId, Mark, MarkKind, Messages, Name, Sought, SoughtId, SoughtKind};
use rustc_hash::FxHashMap;

use crate::messages::{Keys, Vocabulary, as_pattern};

/// A built name says something only with this many fixed letters.
const MIN_FIXED_LETTERS: usize = 3;
/// Bounds the search for one element's marks.
const MAX_ATTRIBUTE_MARKS: usize = 256;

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
    pub decl: DeclId,
    pub sought: SoughtId,
    pub firmness: Firmness,
    /// Where clicking the element leads.
    pub links: Vec<String>,
    /// The components that may get such a click, by their [`facts::provided_name`].
    pub inner: Box<[Name]>,
}

pub struct Matcher {
    /// Sorted.
    soughts: Vec<SoughtId>,
    members: IdSet<Sought>,
    /// Those whose text specs see.
    catalogues: Vec<(FileId, Arc<Messages>)>,
    /// Many revisions never match anything, so these wait for their first use.
    patterns: OnceLock<Patterns>,
    keys: OnceLock<Keys<(SoughtId, Firmness)>>,
}

/// The soughts in lower case. The indexes hold places in `lowered`.
struct Patterns {
    lowered: Vec<(SoughtId, String)>,
    /// Finds the soughts whose longest literal a value holds.
    literals: AhoCorasick,
    by_literal: Vec<Vec<usize>>,
    /// Finds the soughts that hold a built name's longest literal.
    by_trigram: FxHashMap<[u8; 3], Vec<usize>>,
}

impl Matcher {
    pub(super) fn new(soughts: Vec<SoughtId>, catalogues: Vec<(FileId, Arc<Messages>)>) -> Self {
        Self {
            members: soughts.iter().copied().collect(),
            soughts,
            catalogues,
            patterns: OnceLock::new(),
            keys: OnceLock::new(),
        }
    }

    pub(super) fn seeks(&self, sought: SoughtId) -> bool {
        self.members.contains(sought)
    }

    /// A matcher of only what `earlier` did not seek. None if their catalogues differ too.
    pub(super) fn added_since(&self, earlier: &Self) -> Option<Self> {
        let added = self.soughts.iter().copied().filter(|&sought| !earlier.seeks(sought));
        (self.catalogues == earlier.catalogues).then(|| Self::new(added.collect(), self.catalogues.clone()))
    }

    pub fn message(&self, message: &str) -> Vec<(SoughtId, Firmness)> {
        message.split(" | ").flat_map(|form| self.value(MarkKind::Text, &as_pattern(form))).collect()
    }

    /// What a file's declarations answer, sorted. `spell` fills in symbols.
    pub fn owned(&self, facts: &Facts, spell: &dyn Fn(&str) -> Vec<String>) -> Vec<Owned> {
        self.owned_among(facts, |_| true, spell)
    }

    /// [`Self::owned`], for some of the declarations.
    pub fn owned_among(
        &self,
        facts: &Facts,
        is_wanted: impl Fn(DeclId) -> bool,
        spell: &dyn Fn(&str) -> Vec<String>,
    ) -> Vec<Owned> {
        let (mut owned, vocabulary) = (Vec::new(), Vocabulary::of(facts));
        if self.soughts.is_empty() {
            return owned;
        }
        for (id, decl) in facts.numbered().filter(|(id, _)| is_wanted(*id)) {
            let longest_label = decl.marks.iter().map(|mark| usize::from(mark.label_marks)).max().unwrap_or(0);
            for (at, mark) in decl.marks.iter().enumerate() {
                let found = self.mark(&vocabulary, mark, spell);
                let links: Vec<_> = if found.is_empty() {
                    Vec::new()
                } else {
                    links(decl, at, longest_label).flat_map(spell).collect()
                };
                owned.extend(found.into_iter().map(|(sought, firmness)| Owned {
                    decl: id,
                    sought,
                    firmness,
                    links: links.clone(),
                    inner: inner(decl, at),
                }));
            }
        }
        owned.sort_unstable();
        owned.dedup();
        owned
    }

    /// What one of a file's marks answers.
    pub fn mark(
        &self,
        vocabulary: &Vocabulary,
        mark: &Mark,
        spell: &dyn Fn(&str) -> Vec<String>,
    ) -> Vec<(SoughtId, Firmness)> {
        use MarkKind::{Attribute, Classes, Id, JoinedText, String, Tag, TestId, Text};
        let mut found = self.keys().named_by(vocabulary, mark);
        match mark.kind {
            TestId | Id | Text if has_symbol(&mark.value) => {
                found.extend(spell(&mark.value).iter().flat_map(|value| self.value(mark.kind, value)));
            }
            TestId | Id | Text | JoinedText | Classes | Attribute | Tag | String => {
                found.extend(self.value(mark.kind, &mark.value))
            }
            _ => {}
        }
        found
    }

    pub fn value(&self, kind: MarkKind, value: &str) -> Vec<(SoughtId, Firmness)> {
        let patterns = self.patterns.get_or_init(|| Patterns::new(&self.soughts));
        let value = value.to_lowercase();
        let answered = patterns.candidates(&value).into_iter().map(|place| &patterns.lowered[place]);
        answered.filter_map(|(sought, pattern)| Some((*sought, answers(sought.kind, pattern, kind, &value)?))).collect()
    }

    fn keys(&self) -> &Keys<(SoughtId, Firmness)> {
        self.keys.get_or_init(|| {
            let mut keys = Keys::default();
            for (file, messages) in &self.catalogues {
                for (key, message) in messages.iter() {
                    self.message(message).into_iter().for_each(|found| keys.add(file, key, found, false));
                }
            }
            keys
        })
    }
}

impl PartialEq for Matcher {
    fn eq(&self, other: &Self) -> bool {
        self.soughts == other.soughts && self.catalogues == other.catalogues
    }
}

impl fmt::Debug for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&self.soughts, &self.catalogues).fmt(f)
    }
}

impl Patterns {
    fn new(soughts: &[SoughtId]) -> Self {
        let lowered = soughts.iter().map(|&sought| (sought, sought.pattern.to_lowercase()));
        let lowered: Vec<_> = lowered.filter(|(_, pattern)| letter_count(pattern) > 1).collect();
        let mut by_literal: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        let mut by_trigram: FxHashMap<[u8; 3], Vec<usize>> = FxHashMap::default();
        for (place, (sought, pattern)) in lowered.iter().enumerate() {
            let value = if sought.kind == SoughtKind::Attribute { after_name(pattern) } else { pattern };
            by_literal.entry(longest_literal(value)).or_default().push(place);
            for trigram in pattern.as_bytes().array_windows() {
                by_trigram.entry(*trigram).or_default().push(place);
            }
        }
        by_literal.remove("");
        let (literals, by_literal): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
        let literals = AhoCorasick::new(literals).expect("the literals of one suite fit an automaton");
        Self { lowered, literals, by_literal, by_trigram }
    }

    /// Whether a sought is one depends on no other sought, so that matchers can be joined.
    fn candidates(&self, value: &str) -> Vec<usize> {
        let holding =
            self.literals.find_overlapping_iter(value).flat_map(|found| &self.by_literal[found.pattern().as_usize()]);
        let mut candidates: Vec<_> = holding.copied().collect();
        if has_hole(value) {
            let literal = longest_literal(value);
            let lists = literal
                .as_bytes()
                .array_windows()
                .map(|trigram: &[u8; 3]| self.by_trigram.get(trigram).map_or(&[][..], Vec::as_slice));
            let shortest = lists.min_by_key(|list| list.len()).unwrap_or_default();
            candidates.extend(shortest.iter().filter(|&&place| self.lowered[place].1.contains(literal)));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

/// The targets of the links that the mark at `at` labels.
fn links(decl: &Decl, at: usize, longest_label: usize) -> impl Iterator<Item = &str> {
    let later = decl.marks.iter().enumerate().skip(at + 1).take(longest_label);
    later.filter(move |(own, mark)| own - usize::from(mark.label_marks) <= at).map(|(_, mark)| &*mark.value)
}

/// The components that an id or a label at `at` names. Their marks follow those of the element's attributes.
fn inner(decl: &Decl, at: usize) -> Box<[Name]> {
    let id = &decl.marks[at];
    if !id.kind.may_name_a_component() {
        return Box::default();
    }
    let is_its_own = |mark: &&Mark| mark.kind == MarkKind::Inner && mark.line == id.line;
    let later = decl.marks[at..].iter().take(MAX_ATTRIBUTE_MARKS).skip_while(|mark| !is_its_own(mark));
    later.take_while(|mark| mark.kind == MarkKind::Inner).filter(is_its_own).map(|mark| mark.value.clone()).collect()
}

fn after_name(attribute: &str) -> &str {
    attribute.split_once('=').map_or(attribute, |(_, value)| value)
}

fn answers(sought: SoughtKind, pattern: &str, mark: MarkKind, value: &str) -> Option<Firmness> {
    let forwarded = |pattern: &str, value: &str| {
        compare(pattern, value).filter(|found| *found == Firmness::Whole && !has_hole(value)).map(|_| Firmness::String)
    };
    match (sought, mark) {
        // `[data-testid*=cart]` looks at values, and `data-test-cart` is an attribute's name.
        (SoughtKind::TestId, MarkKind::TestId) if is_its_own_id(value) && !is_its_own_id(pattern) => None,
        (SoughtKind::TestId, MarkKind::TestId)
        | (SoughtKind::Id, MarkKind::Id)
        | (SoughtKind::Attribute, MarkKind::Attribute)
        | (SoughtKind::Tag, MarkKind::Tag)
        | (SoughtKind::Text, MarkKind::Text | MarkKind::JoinedText) => compare(pattern, value),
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
    if fits(core, value) || core == value.trim_matches(HOLE).trim() && fits(pattern, value) {
        return Some(Firmness::Whole);
    }
    if !has_hole(value) || letter_count(value) < MIN_FIXED_LETTERS || !fits(value, core) {
        return fits(pattern, value).then_some(Firmness::Part);
    }
    // `item-${id}` is all of `item-3`, while `${a} of ${b}` would be part of half the sentences there are.
    let is_a_name = !value.starts_with(HOLE) && !value.contains(' ');
    Some(if is_a_name || letter_count(value) * 2 >= letter_count(core) { Firmness::Whole } else { Firmness::Part })
}
