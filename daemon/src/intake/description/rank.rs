//! Ranks specs, files or requirements by how well their names match a description.

use super::words::Words;

/// The strongest place in which one candidate holds each term.
pub struct Matches<'a> {
    words: &'a Words,
    best: Vec<Option<Hit>>,
}

#[derive(Clone)]
pub struct Hit {
    pub weight: f32,
    /// The name or title that holds the term.
    pub text: String,
}

impl<'a> Matches<'a> {
    pub fn new(words: &'a Words) -> Self {
        Self { words, best: vec![None; words.terms().len()] }
    }

    /// Reads one of the candidate's names, which counts for `weight`.
    pub fn read(&mut self, text: &str, weight: f32) {
        for term in self.words.found_in(text) {
            if self.best[term].as_ref().is_none_or(|hit| hit.weight < weight) {
                self.best[term] = Some(Hit { weight, text: text.to_owned() });
            }
        }
    }

    pub fn strongest(&self) -> Option<&Hit> {
        self.best.iter().rev().flatten().max_by(|a, b| a.weight.total_cmp(&b.weight))
    }

    /// The description's words that matched.
    pub fn words(&self) -> Vec<&'a str> {
        let matched = self.words.terms().iter().zip(&self.best).filter(|(_, hit)| hit.is_some());
        let (pairs, singles): (Vec<_>, Vec<_>) = matched.map(|(term, _)| term).partition(|term| term.is_pair);
        (if singles.is_empty() { pairs } else { singles }).iter().map(|term| term.word.as_str()).collect()
    }
}

/// Each candidate's score, as a share of the best one's. A term counts for more the fewer candidates hold it.
pub fn relevance(candidates: &[Matches]) -> Vec<f32> {
    let terms = candidates.first().map_or(0, |first| first.best.len());
    let rarity = |term: usize| {
        let holders = candidates.iter().filter(|candidate| candidate.best[term].is_some()).count();
        ((candidates.len() + 1) as f32 / holders.max(1) as f32).ln()
    };
    let rarities: Vec<f32> = (0..terms).map(rarity).collect();
    let score = |candidate: &Matches| -> f32 {
        candidate.best.iter().zip(&rarities).filter_map(|(hit, rarity)| Some(hit.as_ref()?.weight * rarity)).sum()
    };
    let scores: Vec<f32> = candidates.iter().map(score).collect();
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    scores.into_iter().map(|score| score / best).collect()
}
