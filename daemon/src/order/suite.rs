//! What the specs say, indexed so that a change's text can be held against all of them at once.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use base::pattern::{letter_count, longest_literal};
use base::repo_path;
use base::repo_path::RepoPath;
use base::snapshot::BlobId;
use impact::select::names;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::policy;
use super::words::{Bag, Counts, Index, Reader};
use crate::search::stands_alone;

/// All that is read of one spec.
#[derive(Hash)]
pub struct SpecText<'a> {
    pub path: &'a RepoPath,
    pub content: Option<BlobId>,
    /// The text, ids and URLs that it uses, its page objects' included, with holes.
    pub sought: Vec<&'a str>,
}

/// Specs are known by their positions in the list that it was made from.
pub struct Suite {
    pub paths: Vec<RepoPath>,
    pub words: Index,
    pub pairs: Index,
    pub names: Index,
    pub sought: Sought,
    /// Each spec's, with the fingerprint of what it was made from.
    bags: Vec<(u64, Arc<Bag>)>,
}

pub struct Sought {
    /// In lower case, each with the specs that seek it.
    pub phrases: Vec<(String, Vec<usize>)>,
    /// For each spec, how many it seeks.
    pub counts: Vec<usize>,
    finder: AhoCorasick,
}

impl Suite {
    /// `last` itself where nothing differs. Otherwise only the specs that do are read.
    pub fn of(specs: &[SpecText], last: Option<Arc<Self>>, read: &(dyn Fn(&SpecText) -> String + Sync)) -> Arc<Self> {
        let fingerprints: Vec<u64> = specs.iter().map(fingerprint).collect();
        let known = match last {
            Some(last) if last.bags.iter().map(|(known, _)| known).eq(&fingerprints) => return last,
            Some(last) => last.bags.iter().cloned().collect(),
            None => FxHashMap::default(),
        };
        let bag = |(spec, fingerprint): (&SpecText, u64)| {
            let count = || Arc::new(Reader::new().bag(read(spec).lines().chain(spec.sought.iter().copied())));
            (fingerprint, known.get(&fingerprint).cloned().unwrap_or_else(count))
        };
        let bags: Vec<_> = specs.par_iter().zip(fingerprints).map(bag).collect();
        Arc::new(Self {
            paths: specs.iter().map(|spec| spec.path.clone()).collect(),
            words: Index::new(bags.iter().map(|(_, bag)| &bag.words)),
            pairs: Index::new(bags.iter().map(|(_, bag)| &bag.pairs)),
            names: Index::new(spec_names(specs).iter()),
            sought: Sought::new(specs),
            bags,
        })
    }
}

impl Sought {
    fn new(specs: &[SpecText]) -> Self {
        let mut seekers: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let mut counts = vec![0; specs.len()];
        for (position, spec) in specs.iter().enumerate() {
            let literals = spec.sought.iter().map(|pattern| longest_literal(pattern).trim());
            for literal in literals.filter(|literal| letter_count(literal) >= policy::MIN_SOUGHT_LETTERS) {
                let seekers = seekers.entry(literal.to_lowercase()).or_default();
                if seekers.last() != Some(&position) {
                    seekers.push(position);
                    counts[position] += 1;
                }
            }
        }
        let finder = AhoCorasick::new(seekers.keys()).expect("the literals of one suite fit an automaton");
        Self { phrases: seekers.into_iter().collect(), counts, finder }
    }

    /// A position in `phrases` for each time that one stands in `text`, and not within a longer word.
    pub fn found_in(&self, text: &str) -> Vec<usize> {
        let text = text.to_lowercase();
        let is_whole = |found: &aho_corasick::Match| stands_alone(&text, found.range(), char::is_alphanumeric);
        self.finder.find_overlapping_iter(&text).filter(is_whole).map(|found| found.pattern().as_usize()).collect()
    }
}

/// The words of each path, without the folder and the endings that specs share.
fn spec_names(specs: &[SpecText]) -> Vec<Counts> {
    let folder = names::common_folder(specs.iter().map(|spec| spec.path.as_str()));
    let mut reader = Reader::new();
    let mut counts = Vec::new();
    for spec in specs {
        let inside = repo_path::below(folder, spec.path).unwrap_or(spec.path);
        let endings = repo_path::file_name(inside).split_once('.').map_or(0, |(_, endings)| endings.len());
        counts.push(reader.names(&[&inside[..inside.len() - endings]]));
    }
    counts
}

fn fingerprint(spec: &SpecText) -> u64 {
    let mut hasher = Xxh3Default::new();
    spec.hash(&mut hasher);
    hasher.finish()
}
