//! The order, as a pure function of the change, the suite and their history.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use e2e_impactd_proto::order::{Ranked, Urgency};

use super::cochange::Cochanges;
use super::evidence::{self, Clue, WEIGHTS};
use super::part::Part;
use super::policy;
use super::suite::Suite;

/// A spec of the safe selection.
pub struct Candidate {
    /// Its position in the suite.
    pub spec: usize,
    pub urgency: Option<Urgency>,
    pub failed_last_time: bool,
}

/// One kind of evidence for one spec, over all parts.
#[derive(Clone, Default)]
struct Tally<'a> {
    /// Squares are summed, so that one strong tie counts for more than several weak ones.
    squares: f32,
    strongest: Option<Lead<'a>>,
}

#[derive(Clone, Copy)]
struct Lead<'a> {
    part: usize,
    strength: f32,
    clue: Clue<'a>,
}

struct Scored<'a> {
    candidate: &'a Candidate,
    weight: f32,
    /// The strongest tie of each kind, with what the kind added to the score. The most first.
    leads: Vec<Lead<'a>>,
}

pub fn rank(candidates: &[Candidate], parts: &[Part], suite: &Suite, cochanges: &Cochanges) -> Vec<Ranked> {
    let tallies = tally(parts, suite, cochanges);
    let scales = tallies.each_ref().map(|kind| kind.iter().map(|tally| tally.squares).fold(0.0, f32::max).sqrt());
    let mut scored = Vec::new();
    for candidate in candidates {
        let lead = |kind: usize| {
            let Tally { squares, strongest } = tallies[kind][candidate.spec];
            Some(Lead { strength: WEIGHTS[kind] * squares.sqrt() / (scales[kind] + policy::FAINT), ..strongest? })
        };
        let mut leads: Vec<Lead> = (0..WEIGHTS.len()).filter_map(lead).collect();
        leads.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let failure = if candidate.failed_last_time { policy::FAILED_LAST_TIME } else { 0.0 };
        let score = failure + leads.iter().map(|lead| lead.strength).sum::<f32>();
        scored.push(Scored { candidate, weight: score.exp_m1() + policy::BASE_ODDS, leads });
    }
    spread(&mut scored, parts, suite.paths.len());
    sort(&mut scored, suite);

    let ranked = |spec: &Scored| Ranked {
        spec: suite.paths[spec.candidate.spec].to_string(),
        weight: if spec.candidate.urgency.is_some() { 1.0 } else { spec.weight },
        why: spec.explain(parts),
        urgency: spec.candidate.urgency,
    };
    scored.iter().map(ranked).collect()
}

/// For each kind, for each spec.
fn tally<'a>(parts: &'a [Part], suite: &'a Suite, cochanges: &Cochanges) -> [Vec<Tally<'a>>; WEIGHTS.len()] {
    let mut tallies = WEIGHTS.map(|_| vec![Tally::default(); suite.paths.len()]);
    for (part, content) in parts.iter().enumerate() {
        for (kind, ties) in tallies.iter_mut().zip(evidence::gather(content, suite, cochanges)) {
            for tie in ties {
                let tally = &mut kind[tie.spec];
                tally.squares += tie.strength.powi(2);
                if tally.strongest.is_none_or(|lead| lead.strength < tie.strength) {
                    tally.strongest = Some(Lead { part, strength: tie.strength, clue: tie.clue });
                }
            }
        }
    }
    tallies
}

/// Where nothing else parts two specs, the one that looks for more can notice more.
fn sort(scored: &mut [Scored], suite: &Suite) {
    let breadth = |spec: &Scored| (suite.sought.counts[spec.candidate.spec], Reverse(spec.candidate.spec));
    scored.sort_by(|a, b| {
        let by_urgency = b.candidate.urgency.cmp(&a.candidate.urgency);
        by_urgency.then(b.weight.total_cmp(&a.weight)).then_with(|| breadth(b).cmp(&breadth(a)))
    });
}

/// Scales the weights to a sum of 1, of which each part that reaches specs has an equal claim on [`policy::SPREAD`].
/// A part divides its claim among those specs, so one part's ten do not crowd out another's only one.
fn spread(scored: &mut [Scored], parts: &[Part], suite_size: usize) {
    let mut odds = vec![0.0; suite_size];
    scored.iter().for_each(|spec| odds[spec.candidate.spec] = spec.weight);
    let (mut claims, mut claimants) = (vec![0.0; suite_size], 0);
    for part in parts {
        let reached: BTreeSet<usize> = part.reasons.iter().map(|&(spec, _)| spec).collect();
        let total: f32 = reached.iter().map(|&spec| odds[spec]).sum();
        if total > 0.0 {
            claimants += 1;
            reached.into_iter().for_each(|spec| claims[spec] += odds[spec] / total);
        }
    }
    let total: f32 = odds.iter().sum();
    for spec in scored {
        let own = spec.weight / total;
        let claimed = if claimants == 0 { own } else { claims[spec.candidate.spec] / claimants as f32 };
        spec.weight = (1.0 - policy::SPREAD) * own + policy::SPREAD * claimed;
    }
}

impl Scored<'_> {
    /// The weightiest evidence, and the weightiest of the other sort: concrete, or circumstantial.
    fn explain(&self, parts: &[Part]) -> String {
        let mut sentences = Vec::new();
        match self.candidate.urgency {
            Some(Urgency::SelectorBroken) => return "the change removes something that it needs to find".to_owned(),
            Some(Urgency::SpecChanged) => return "it changed".to_owned(),
            None if self.candidate.failed_last_time => sentences.push("it failed last time here".to_owned()),
            None => {}
        }
        let first = self.leads.first();
        let other =
            first.and_then(|first| self.leads.iter().find(|lead| lead.clue.is_concrete() != first.clue.is_concrete()));
        sentences
            .extend(first.into_iter().chain(other).map(|lead| lead.clue.explain(parts[lead.part].subject.shown())));
        if sentences.is_empty() {
            "nothing ties it to this change in particular".to_owned()
        } else {
            sentences.join("; ")
        }
    }
}
