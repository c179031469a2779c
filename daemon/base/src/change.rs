//! The files that differ between two snapshots, with each deleted file paired to the added one that it became.

use std::cmp::Reverse;

use e2e_impactd_proto::terms::Status;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::library::Library;
use crate::repo_path::{RepoPath, file_name};
use crate::snapshot::{BlobId, Snapshot, differences};

/// Git's own threshold.
const SIMILAR_PERCENT: usize = 50;
/// With more pairs to compare, only unedited renames are found. The rest stay a deletion and an addition.
const PAIRS_AT_MOST: usize = 250_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ChangedFile {
    pub path: RepoPath,
    pub status: Status,
    /// Where a renamed file came from.
    pub old_path: Option<RepoPath>,
    /// The old content. Without it the file counts as changed throughout.
    pub old: Option<BlobId>,
    /// The new content, as the model holds it. None for a deleted file, and for a path that does not exist.
    pub new: Option<BlobId>,
    /// It has become, or stopped being, executable or a link. Its content may be the same.
    pub is_mode_changed: bool,
}

impl ChangedFile {
    /// The file at `path`, taken as changed throughout.
    pub fn throughout(path: &RepoPath, snapshot: &Snapshot) -> Self {
        Self {
            is_mode_changed: false,
            path: path.clone(),
            status: Status::Modified,
            old_path: None,
            old: None,
            new: snapshot.get(path).copied(),
        }
    }
}

/// Sorted by path.
pub fn changed_files(old: &Snapshot, new: &Snapshot, library: &dyn Library) -> Vec<ChangedFile> {
    let (mut changed, mut deleted, mut added) = (Vec::new(), Vec::new(), Vec::new());
    let modes: FxHashSet<_> = old.changed_modes(new).collect();
    let only_modes = modes.iter().filter(|path| old[**path] == new[**path]);
    let only_modes = only_modes.map(|&path| (path.clone(), Some(old[path]), Some(new[path])));
    for (path, old, new) in differences(old, new).into_iter().chain(only_modes) {
        let (status, list) = match (old, new) {
            (None, _) => (Status::Added, &mut added),
            (_, None) => (Status::Deleted, &mut deleted),
            _ => (Status::Modified, &mut changed),
        };
        list.push(ChangedFile { is_mode_changed: modes.contains(&path), path, status, old_path: None, old, new });
    }
    let pairs = identical(&deleted, &added);
    changed.extend(take_renames(pairs, &mut deleted, &mut added));
    if (1..=PAIRS_AT_MOST).contains(&(deleted.len() * added.len())) {
        let pairs = similar(&deleted, &added, library);
        changed.extend(take_renames(pairs, &mut deleted, &mut added));
    }
    changed.extend(deleted.into_iter().chain(added));
    changed.sort_by(|one, other| one.path.cmp(&other.path));
    changed
}

/// Positions in the deleted and the added files.
type Pair = (usize, usize);

fn identical(deleted: &[ChangedFile], added: &[ChangedFile]) -> Vec<Pair> {
    let mut sources = FxHashMap::<_, Vec<usize>>::default();
    for (from, file) in deleted.iter().enumerate() {
        sources.entry(file.old).or_default().push(from);
    }
    let pair = |(to, file): (usize, &ChangedFile)| {
        let candidates = sources.get_mut(&file.new).filter(|candidates| !candidates.is_empty())?;
        let namesake = candidates.iter().position(|from| file_name(&deleted[*from].path) == file_name(&file.path));
        Some((candidates.remove(namesake.unwrap_or(0)), to))
    };
    added.iter().enumerate().filter_map(pair).collect()
}

/// The most alike first.
fn similar(deleted: &[ChangedFile], added: &[ChangedFile], library: &dyn Library) -> Vec<Pair> {
    let before: Vec<_> = deleted.par_iter().map(|file| lines(file, file.old, library)).collect();
    let candidates = added.par_iter().enumerate().flat_map_iter(|(to, file)| {
        let after = lines(file, file.new, library);
        let scored =
            before.iter().enumerate().map(move |(from, before)| (Reverse(percent_shared(before, &after)), (from, to)));
        scored.filter(|(Reverse(percent), _)| *percent >= SIMILAR_PERCENT)
    });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_unstable();
    candidates.into_iter().map(|(_, pair)| pair).collect()
}

/// Each line's hash and length, sorted.
fn lines(file: &ChangedFile, blob: Option<BlobId>, library: &dyn Library) -> Vec<(u64, usize)> {
    let content = blob.and_then(|blob| library.bytes(&file.path, blob)).unwrap_or_default();
    let lines = content.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let mut lines: Vec<_> = lines.map(|line| (xxh3_64(line), line.len())).collect();
    lines.sort_unstable();
    lines
}

fn percent_shared(one: &[(u64, usize)], other: &[(u64, usize)]) -> usize {
    let size = |lines: &[(u64, usize)]| lines.iter().map(|(_, length)| length).sum::<usize>();
    let mut rest = other.iter().peekable();
    let mut shared = 0;
    for line in one {
        while rest.next_if(|next| *next < line).is_some() {}
        shared += rest.next_if_eq(&line).map_or(0, |(_, length)| *length);
    }
    100 * shared / size(one).max(size(other)).max(1)
}

/// Turns pairs into renames, using each file at most once, and leaves the unpaired files in their lists.
fn take_renames(pairs: Vec<Pair>, deleted: &mut Vec<ChangedFile>, added: &mut Vec<ChangedFile>) -> Vec<ChangedFile> {
    let mut sources: Vec<_> = deleted.drain(..).map(Some).collect();
    let mut targets: Vec<_> = added.drain(..).map(Some).collect();
    let mut renames = Vec::new();
    for (from, to) in pairs {
        if targets[to].is_some()
            && let Some(source) = sources[from].take()
            && let Some(target) = targets[to].take()
        {
            renames.push(ChangedFile {
                status: Status::Renamed,
                old_path: Some(source.path),
                old: source.old,
                ..target
            });
        }
    }
    deleted.extend(sources.into_iter().flatten());
    added.extend(targets.into_iter().flatten());
    renames
}
