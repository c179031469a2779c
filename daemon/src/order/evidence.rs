//! What ties one part of a change to each spec, kind by kind. Pure functions of plain data.

use std::collections::BTreeMap;

use base::repo_path;
use e2e_impactd_proto::terms::Signal;
use e2e_impactd_proto::wording::count;
use impact::Lead;
use impact::select::names;
use rustc_hash::FxHashMap;

use super::cochange::Cochanges;
use super::part::{Part, Subject};
use super::policy;
use super::suite::Suite;
use super::words::{Likeness, Reader, rarity};

/// Each kind's weight, in the order in which [`gather`] gives them.
pub const WEIGHTS: [f32; 5] = [policy::SOUGHT, policy::REACH, policy::HISTORY, policy::NAME, policy::WORDS];

/// One kind of evidence, from one part, for one spec.
#[derive(Clone, Copy)]
pub struct Tie<'a> {
    pub spec: usize,
    pub strength: f32,
    pub clue: Clue<'a>,
}

/// The most telling piece of a tie.
#[derive(Clone, Copy)]
pub enum Clue<'a> {
    Removed(&'a str),
    Touched(&'a str),
    Reach { reason: &'a Lead, sharers: usize },
    SameFile { commits: usize },
    SameFolder { commits: usize },
    Name(&'a str),
    Word(&'a str),
}

pub fn gather<'a>(part: &'a Part, suite: &'a Suite, cochanges: &Cochanges) -> [Vec<Tie<'a>>; 5] {
    let (names, words) = likeness(part, suite);
    [sought(part, suite), reach(part), history(part, cochanges), names, words]
}

impl Clue<'_> {
    /// Whether it says more to a reader than shared words do, however much those count.
    pub fn is_concrete(self) -> bool {
        matches!(self, Self::Removed(_) | Self::Touched(_) | Self::Reach { .. })
    }

    pub fn explain(self, subject: &str) -> String {
        match self {
            Self::Removed(phrase) => format!("it looks for \"{phrase}\", which {subject} loses"),
            Self::Touched(phrase) => format!("it looks for \"{phrase}\", which is on a changed line of {subject}"),
            Self::Reach { reason, sharers } => {
                let others = if sharers == 1 { "no other spec".to_owned() } else { count(sharers - 1, "other spec") };
                format!("{} reaches it, and {others}, by {} \"{}\"", reason.changed, reason.signal, reason.value)
            }
            Self::SameFile { commits } => format!("it changed with {subject} in {}", count(commits, "earlier commit")),
            Self::SameFolder { commits } => {
                format!("it changed with the folder of {subject} in {}", count(commits, "earlier commit"))
            }
            Self::Name(word) => format!("its name shares \"{word}\" with {subject}"),
            Self::Word(word) => format!("it shares words such as \"{word}\" with {subject}"),
        }
    }
}

/// Sums the pieces of each spec's tie, and keeps the clue of the strongest.
fn summed<'a>(pieces: impl IntoIterator<Item = Tie<'a>>) -> Vec<Tie<'a>> {
    let mut pieces: Vec<Tie> = pieces.into_iter().collect();
    pieces.sort_by(|a, b| a.spec.cmp(&b.spec).then(b.strength.total_cmp(&a.strength)));
    let sum = |same: &[Tie<'a>]| Tie { strength: same.iter().map(|piece| piece.strength).sum(), ..same[0] };
    pieces.chunk_by(|a, b| a.spec == b.spec).map(sum).collect()
}

/// What a spec looks for, on the lines that changed. It is found as text, so templates and backends count too.
fn sought<'a>(part: &Part, suite: &'a Suite) -> Vec<Tie<'a>> {
    let mut balances: BTreeMap<usize, isize> = BTreeMap::new();
    for (text, sign) in [(&part.edit.removed, -1), (&part.edit.added, 1)] {
        suite.sought.found_in(text).into_iter().for_each(|phrase| *balances.entry(phrase).or_default() += sign);
    }
    let (mut removed, mut touched) = (Vec::new(), Vec::new());
    for (phrase, balance) in balances {
        let (phrase, seekers) = &suite.sought.phrases[phrase];
        let length = (phrase.len() as f32 / policy::TELLING_LENGTH as f32).min(1.0);
        let chance = policy::SOUGHT_CERTAINTY * rarity(seekers.len(), suite.paths.len()) * length;
        let (pieces, clue) =
            if balance < 0 { (&mut removed, Clue::Removed(phrase)) } else { (&mut touched, Clue::Touched(phrase)) };
        // Chances add up as logarithms of their opposites, so that many never pass for more than one certainty.
        pieces.extend(seekers.iter().map(|&spec| Tie { spec, strength: -(1.0 - chance).ln(), clue }));
    }
    let chances = |pieces, weight: f32| {
        summed(pieces).into_iter().map(move |tie| Tie { strength: weight * (1.0 - (-tie.strength).exp()), ..tie })
    };
    summed(chances(removed, 1.0).chain(chances(touched, policy::SOUGHT_TOUCHED)))
}

/// A reason counts for more the fewer specs share it, and the shorter its chain. Any signal is weighed so.
fn reach<'a>(part: &Part<'a>) -> Vec<Tie<'a>> {
    let kind = |reason: &'a Lead| (reason.changed.as_str(), reason.signal, reason.value.as_str());
    let mut sharers: FxHashMap<(&str, Signal, &str), usize> = FxHashMap::default();
    for (_, reason) in &part.reasons {
        *sharers.entry(kind(reason)).or_default() += 1;
    }
    let piece = |&(spec, reason): &(usize, &'a Lead)| {
        let (sharers, distance) = (sharers[&kind(reason)], 1.0 + policy::PER_STEP * reason.via.len() as f32);
        let strength = policy::reason_strength(reason.confidence) / sharers as f32 / distance;
        Tie { spec, strength, clue: Clue::Reach { reason, sharers } }
    };
    summed(part.reasons.iter().map(piece))
        .into_iter()
        .map(|tie| Tie { strength: tie.strength.ln_1p(), ..tie })
        .collect()
}

fn history(part: &Part, cochanges: &Cochanges) -> Vec<Tie<'static>> {
    let Subject::File { path, old_path } = part.subject else { return Vec::new() };
    let file = cochanges.with_file(old_path).into_iter().map(|partner| Tie {
        spec: partner.spec,
        strength: partner.share,
        clue: Clue::SameFile { commits: partner.commits },
    });
    let folder = cochanges.with_folder(repo_path::parent(path)).into_iter().map(|partner| Tie {
        spec: partner.spec,
        strength: partner.share * policy::SAME_FOLDER,
        clue: Clue::SameFolder { commits: partner.commits },
    });
    summed(file.chain(folder))
}

/// The part's name against each spec's, and its changed lines against each spec's text.
fn likeness<'a>(part: &'a Part, suite: &Suite) -> (Vec<Tie<'a>>, Vec<Tie<'a>>) {
    let mut reader = Reader::new();
    let (name, bag) = match part.subject {
        Subject::File { path, .. } => {
            let without_extension = &path[..path.len() - repo_path::extension(path).len()];
            let lines = part.edit.removed.lines().chain(part.edit.added.lines());
            (reader.names(&[without_extension, names::spec_name(path)]), reader.bag(lines))
        }
        Subject::Description(words) => (reader.names(&[words]), reader.bag([words])),
        Subject::Rest => return Default::default(),
    };
    let mut words = suite.words.likeness(&bag.words);
    for (word, pair) in words.iter_mut().zip(suite.pairs.likeness(&bag.pairs)) {
        word.strength += pair.strength;
    }
    let spellings = reader.spellings();
    let ties = |found: Vec<Likeness>, clue: fn(&'a str) -> Clue<'a>| {
        let tie = |(spec, found): (usize, Likeness)| {
            Some(Tie { spec, strength: found.strength, clue: clue(spellings.get(&found.best.0)?) })
        };
        found.into_iter().enumerate().filter_map(tie).collect()
    };
    (ties(suite.names.likeness(&name), Clue::Name), ties(words, Clue::Word))
}
