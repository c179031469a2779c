//! A snapshot, and how two of them differ.

use std::cmp::Ordering;
use std::collections::{BTreeMap, btree_map};
use std::iter;
use std::ops::{Bound, Deref, DerefMut};

use crate::repo_path::RepoPath;

/// Git's id for a file's content.
pub type BlobId = gix_hash::ObjectId;

/// Every file that git would track, of any kind. It reads as a map from path to content.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    blobs: BTreeMap<RepoPath, BlobId>,
    /// Of the few files that are not plain.
    modes: BTreeMap<RepoPath, Mode>,
}

/// What git records of a file beside its content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    #[default]
    Plain,
    Executable,
    Link,
}

impl Snapshot {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn mode(&self, path: &str) -> Mode {
        self.modes.get(path).copied().unwrap_or_default()
    }

    /// The files that both snapshots hold, each under another mode.
    pub fn changed_modes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a RepoPath> {
        let differing = paired(&self.modes, &other.modes).filter(|(_, own, others)| own != others);
        differing.map(|(path, ..)| path).filter(|path| self.contains_key(*path) && other.contains_key(*path))
    }

    /// Adds, replaces or removes one file.
    pub fn set(&mut self, path: RepoPath, file: Option<(BlobId, Mode)>) {
        match file {
            None | Some((_, Mode::Plain)) => self.modes.remove(&path),
            Some((_, mode)) => self.modes.insert(path.clone(), mode),
        };
        match file {
            None => self.blobs.remove(&path),
            Some((blob, _)) => self.blobs.insert(path, blob),
        };
    }

    /// Removes `path` and all below it.
    pub fn remove_tree(&mut self, path: &str) {
        remove_tree(&mut self.blobs, path);
        remove_tree(&mut self.modes, path);
    }
}

/// Each path whose content differs, in order, with its old and its new content.
pub fn differences(old: &Snapshot, new: &Snapshot) -> Vec<(RepoPath, Option<BlobId>, Option<BlobId>)> {
    let differing = paired(old, new).filter(|(_, before, after)| before != after);
    differing.map(|(path, before, after)| (path.clone(), before.copied(), after.copied())).collect()
}

/// Each path of either map, in order, with what each holds for it.
pub fn paired<'a, T>(
    old: &'a BTreeMap<RepoPath, T>,
    new: &'a BTreeMap<RepoPath, T>,
) -> impl Iterator<Item = (&'a RepoPath, Option<&'a T>, Option<&'a T>)> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    iter::from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            // Snapshots mostly share their paths, whose text then need not be read.
            (Some((left, _)), Some((right, _))) if std::ptr::eq(left.as_str(), right.as_str()) => Ordering::Equal,
            (Some((left, _)), Some((right, _))) => left.cmp(right),
            (Some(_), None) => Ordering::Less,
            _ => Ordering::Greater,
        };
        let before = if order.is_le() { old.next() } else { None };
        let after = if order.is_ge() { new.next() } else { None };
        Some((after.or(before)?.0, before.map(|(_, value)| value), after.map(|(_, value)| value)))
    })
}

/// Removes `path` and all below it, and returns what was removed.
pub fn remove_tree<T>(map: &mut BTreeMap<RepoPath, T>, path: &str) -> Vec<RepoPath> {
    // `0` is the character after `/`.
    let (first, end) = (format!("{path}/"), format!("{path}0"));
    let below = map.range::<str, _>((Bound::Included(first.as_str()), Bound::Excluded(end.as_str())));
    let removed: Vec<_> = below.chain(map.get_key_value(path)).map(|(path, _)| path.clone()).collect();
    for path in &removed {
        map.remove(path);
    }
    removed
}

impl Deref for Snapshot {
    type Target = BTreeMap<RepoPath, BlobId>;

    fn deref(&self) -> &Self::Target {
        &self.blobs
    }
}

impl DerefMut for Snapshot {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.blobs
    }
}

impl<'a> IntoIterator for &'a Snapshot {
    type Item = (&'a RepoPath, &'a BlobId);
    type IntoIter = btree_map::Iter<'a, RepoPath, BlobId>;

    fn into_iter(self) -> Self::IntoIter {
        self.blobs.iter()
    }
}

impl FromIterator<(RepoPath, BlobId)> for Snapshot {
    fn from_iter<I: IntoIterator<Item = (RepoPath, BlobId)>>(files: I) -> Self {
        Self { blobs: files.into_iter().collect(), modes: BTreeMap::new() }
    }
}

/// Of two files with one path, the later stays.
impl FromIterator<(RepoPath, BlobId, Mode)> for Snapshot {
    fn from_iter<I: IntoIterator<Item = (RepoPath, BlobId, Mode)>>(files: I) -> Self {
        let mut modes = BTreeMap::new();
        let blobs = files.into_iter().map(|(path, blob, mode)| {
            match mode {
                Mode::Plain => modes.remove(&path),
                _ => modes.insert(path.clone(), mode),
            };
            (path, blob)
        });
        Self { blobs: blobs.collect(), modes }
    }
}
