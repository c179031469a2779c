//! Which files there are. A search is recorded by its prefix, so it is redone when a file with that prefix comes or goes.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{TableId, Update, reads};
use crate::ids::FileId;
use crate::repo_path::ancestors;

#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    id: TableId,
    /// Sorted.
    files: Arc<Vec<FileId>>,
}

#[derive(Hash)]
enum Question<'a> {
    StartsWith(&'a str),
    IsFile(&'a str),
    IsFolder(&'a str),
}

impl Listing {
    pub fn id(&self, path: &str) -> Option<FileId> {
        self.record(&Question::IsFile(path));
        self.files.binary_search_by(|file| file.path().cmp(path)).ok().map(|at| self.files[at])
    }

    pub fn starting_with(&self, prefix: &str) -> &[FileId] {
        self.record(&Question::StartsWith(recorded_prefixes(prefix).next_back().unwrap_or("")));
        with_prefix(&self.files, prefix)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.record(&Question::IsFolder(path));
        self.has_folder(path)
    }

    fn has_folder(&self, path: &str) -> bool {
        path.is_empty() || !with_prefix(&self.files, &format!("{path}/")).is_empty()
    }

    fn record(&self, question: &Question) {
        reads::read_row(self.id, question.slot(), usize::MAX);
    }
}

/// A search counts as one by the longest of these, so that a new file changes a few keys and not one for each letter.
fn recorded_prefixes(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let ends = path.char_indices().map(|(at, _)| at).chain([path.len()]);
    let is_early_in_a_name = |prefix: &str| prefix.len() <= 1 || prefix.bytes().rev().take(2).any(|byte| byte == b'/');
    ends.map(|end| &path[..end]).filter(move |prefix| prefix.ends_with('.') || is_early_in_a_name(prefix))
}

/// Of sorted files.
pub fn with_prefix<'a>(files: &'a [FileId], prefix: &str) -> &'a [FileId] {
    let rest = &files[files.partition_point(|file| file.path() < prefix)..];
    // Most prefixes have a file or two.
    let bound = std::iter::successors(Some(2), |bound| Some(bound * 8))
        .find(|&bound| rest.get(bound).is_none_or(|file| !file.starts_with(prefix)))
        .map_or(rest.len(), |bound| bound.min(rest.len()));
    &rest[..rest[..bound].partition_point(|file| file.starts_with(prefix))]
}

impl Question<'_> {
    fn slot(&self) -> usize {
        FxBuildHasher.hash_one(self) as usize
    }
}

impl Default for Listing {
    fn default() -> Self {
        Self { id: TableId::UNSET, files: Arc::default() }
    }
}

impl Update {
    /// Both lists are sorted.
    pub fn relist(&mut self, old: &Listing, added: &[FileId], removed: &[FileId]) -> Listing {
        let mut new = Listing { id: self.next_table(), files: old.files.clone() };
        if added.is_empty() && removed.is_empty() {
            return new;
        }
        new.files = Arc::new(super::index::patched(&old.files, removed.to_vec(), added.to_vec()));
        if self.is_first() {
            return new;
        }
        for path in added.iter().chain(removed).map(|file| file.path()) {
            let folders = ancestors(path).take_while(|folder| old.has_folder(folder) != new.has_folder(folder));
            let questions = recorded_prefixes(path).map(Question::StartsWith).chain(folders.map(Question::IsFolder));
            questions.chain([Question::IsFile(path)]).for_each(|question| self.changes.insert(new.id, question.slot()));
        }
        new
    }
}
