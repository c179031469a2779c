//! Guesses which of the repository's files a script without a source map may hold.
//!
//! Most such scripts are other people's, and must not keep a record from narrowing. Minifiers keep strings, and
//! bundlers name a chunk after its entry, so those give away the repository's own.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use base::repo_path::{RepoPath, file_name, stem};
use facts::FileId;
use model::Model;
use rustc_hash::FxHashMap;

use crate::recording::outline::Language;

/// A shorter string is in any script.
const MIN_STRING_BYTES: usize = 5;
/// A larger script has any one string by chance.
const SMALL_SCRIPT_BYTES: usize = 20_000;
const MIN_STRINGS_IN_LARGE_SCRIPT: usize = 3;

pub struct Telltales<'a> {
    model: &'a Model,
    files: Vec<FileId>,
    /// The strings that one file alone has.
    strings: Option<AhoCorasick>,
    owners: Vec<FileId>,
    totals: FxHashMap<FileId, usize>,
}

impl<'a> Telltales<'a> {
    pub fn new(model: &'a Model) -> Self {
        let project = &model.project;
        let is_shipped = |&file: &FileId| {
            model.graph.is_app_code(file)
                && !model.scope.is_sibling(project.package_of(file))
                && !project.is_build_config(file)
        };
        let files: Vec<_> =
            project.files().iter().copied().filter(|file| is_shipped(file) && Language::of(file).is_some()).collect();
        let mut holders: FxHashMap<&str, BTreeSet<FileId>> = FxHashMap::default();
        for &file in &files {
            let pieces = model.declared_text(file.path()).into_iter().flat_map(|text| text.split(is_unsteady));
            for piece in pieces.map(str::trim).filter(|piece| piece.len() >= MIN_STRING_BYTES) {
                holders.entry(piece).or_default().insert(file);
            }
        }
        let alone = holders.into_iter().filter(|(_, files)| files.len() == 1);
        let (strings, owners): (Vec<_>, Vec<_>) =
            alone.filter_map(|(text, files)| Some((text, *files.first()?))).unzip();
        let mut totals = FxHashMap::default();
        owners.iter().for_each(|&file| *totals.entry(file).or_default() += 1);
        Self { model, files, strings: AhoCorasick::new(strings).ok(), owners, totals }
    }

    /// The files that show in the script, and all that they import. `location` is none for a part of a script.
    pub fn files_in(&self, location: Option<&str>, text: &str) -> Vec<&'a RepoPath> {
        let project = &self.model.project;
        let matches = self.strings.iter().flat_map(|strings| strings.find_overlapping_iter(text));
        let joins = |letter: char| letter.is_alphanumeric() || "-_./".contains(letter);
        let matches = matches.filter(|found| crate::search::stands_alone(text, found.range(), joins));
        let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
        for string in matches.map(|found| found.pattern().as_usize()).collect::<BTreeSet<_>>() {
            *counts.entry(self.owners[string]).or_default() += 1;
        }
        let least = if text.len() <= SMALL_SCRIPT_BYTES { 1 } else { MIN_STRINGS_IN_LARGE_SCRIPT };
        let showing = counts.into_iter().filter(|&(file, count)| count >= least && count * 2 >= self.totals[&file]);
        let chunk = location.map(file_name).unwrap_or_default();
        let namesakes = self.files.iter().copied().filter(|&file| {
            let stem = stem(file.path());
            chunk.strip_prefix(stem).is_some_and(|rest| is_chunk_suffix(rest) && !stem.is_empty())
        });
        let roots: BTreeSet<_> = showing.map(|(file, _)| file).chain(namesakes).collect();
        project.import_closure(roots).map(FileId::value).collect()
    }
}

/// What a bundler may escape, and what stands for a hole in a string.
fn is_unsteady(letter: char) -> bool {
    !letter.is_ascii() || letter.is_control() || "\"'`\\&<>".contains(letter)
}

/// An extension, perhaps after a hash or a word such as `.min`.
fn is_chunk_suffix(rest: &str) -> bool {
    match rest.rsplit_once('.') {
        Some(("" | ".min" | ".bundle", _)) => true,
        Some((hash, _)) => {
            hash.starts_with(['-', '.']) && hash.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
        }
        None => false,
    }
}
