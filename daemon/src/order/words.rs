//! Text as counted words, in any language of people or programs, and how alike two such texts are.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A stem or a pair of neighbouring stems, hashed.
pub type Term = u64;

/// Terms with their counts, sorted.
#[derive(Default)]
pub struct Counts(Vec<(Term, u32)>);

/// What one text holds.
pub struct Bag {
    pub words: Counts,
    pub pairs: Counts,
}

/// Reads texts, and stems each spelling once.
pub struct Reader<'a> {
    stemmer: Stemmer,
    terms: FxHashMap<&'a str, Term>,
}

/// Which of a list of texts hold each term.
pub struct Index {
    /// Sorted by term: a text's position, and the term's weight in it.
    postings: Vec<(Term, u32, f32)>,
    texts: usize,
}

/// How alike one text is to another, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub strength: f32,
    /// The term that added most, and how much.
    pub best: (Term, f32),
}

impl<'a> Reader<'a> {
    pub fn new() -> Self {
        Self { stemmer: Stemmer::create(Algorithm::English), terms: FxHashMap::default() }
    }

    pub fn bag(&mut self, lines: impl IntoIterator<Item = &'a str>) -> Bag {
        let (mut words, mut pairs) = (Vec::new(), Vec::new());
        for line in lines {
            let mut last: Option<Term> = None;
            for word in split(line) {
                let term = self.term(word);
                // A lone letter or digit says something only beside its neighbour.
                if word.len() > 1 {
                    words.push(term);
                }
                pairs.extend(last.replace(term).map(|last| xxh3_64_with_seed(&term.to_le_bytes(), last)));
            }
        }
        Bag { words: Counts::of(words), pairs: Counts::of(pairs) }
    }

    /// Each word of `names`, once for each name that holds it.
    pub fn names(&mut self, names: &[&'a str]) -> Counts {
        let mut terms = Vec::new();
        for name in names {
            terms.extend(self.bag([*name]).words.0.iter().map(|(term, _)| term));
        }
        Counts::of(terms)
    }

    /// A way in which each term was spelled in what has been read.
    pub fn spellings(&self) -> FxHashMap<Term, &'a str> {
        let mut spellings: FxHashMap<Term, &str> = FxHashMap::default();
        for (&word, &term) in &self.terms {
            spellings.entry(term).and_modify(|known| *known = word.max(known)).or_insert(word);
        }
        spellings
    }

    fn term(&mut self, word: &'a str) -> Term {
        *self.terms.entry(word).or_insert_with(|| xxh3_64(self.stemmer.stem(&word.to_lowercase()).as_bytes()))
    }
}

impl Counts {
    fn of(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable();
        Self(terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect())
    }
}

impl Index {
    pub fn new<'a>(texts: impl ExactSizeIterator<Item = &'a Counts>) -> Self {
        let mut index = Self { postings: Vec::new(), texts: texts.len() };
        for (text, counts) in (0..).zip(texts) {
            index.postings.extend(counts.0.iter().map(|&(term, count)| (term, text, damped(count))));
        }
        index.postings.sort_unstable_by_key(|&(term, text, _)| (term, text));
        let mut lengths = vec![0.0_f32; index.texts];
        for holders in index.postings.chunk_by_mut(|a, b| a.0 == b.0) {
            let rarity = rarity(holders.len(), index.texts);
            for (_, text, weight) in holders {
                *weight *= rarity;
                lengths[*text as usize] += weight.powi(2);
            }
        }
        for (_, text, weight) in &mut index.postings {
            *weight /= lengths[*text as usize].sqrt();
        }
        index
    }

    /// The cosine of `counts` and each text. One or two shared words cannot make it high.
    pub fn likeness(&self, counts: &Counts) -> Vec<Likeness> {
        let mut found = vec![Likeness::default(); self.texts];
        let mut length = 1.0;
        for &(term, count) in &counts.0 {
            let from = &self.postings[self.postings.partition_point(|posting| posting.0 < term)..];
            let holders = &from[..from.iter().take_while(|posting| posting.0 == term).count()];
            if holders.is_empty() {
                continue;
            }
            let own = damped(count) * rarity(holders.len(), self.texts);
            length += own * own;
            for &(_, text, weight) in holders {
                let (likeness, added) = (&mut found[text as usize], own * weight);
                likeness.strength += added;
                if added > likeness.best.1 {
                    likeness.best = (term, added);
                }
            }
        }
        found.iter_mut().for_each(|likeness| likeness.strength /= length.sqrt());
        found
    }
}

/// From 1, for what one of `all` holds, to nearly 0 for what each does.
pub fn rarity(holders: usize, all: usize) -> f32 {
    let all = all as f32 + 1.0;
    (all / holders as f32).ln() / all.ln()
}

fn damped(count: u32) -> f32 {
    1.0 + (count as f32).ln()
}

/// `parseHTML5Page` is `parse`, `HTML`, `5` and `Page`.
fn split(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let mut letters = rest.char_indices().peekable();
        let (_, mut last) = letters.next()?;
        let mut end = rest.len();
        while let Some((at, letter)) = letters.next() {
            let starts_lower_case = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let is_hump = letter.is_uppercase() && (!last.is_uppercase() || starts_lower_case);
            if is_hump || !letter.is_alphanumeric() || letter.is_numeric() != last.is_numeric() {
                end = at;
                break;
            }
            last = letter;
        }
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_humps_digits_and_signs() {
        let words: Vec<_> = split("parseHTML5Page(\"pay-now\", XMLHttp, שלום_Größe)").collect();
        assert_eq!(words, ["parse", "HTML", "5", "Page", "pay", "now", "XML", "Http", "שלום", "Größe"]);
    }
}
