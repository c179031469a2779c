//! A snapshot, and how two of them differ.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::iter;
use std::ops::{Deref, DerefMut, Range};

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use crate::repo_path::RepoPath;

/// Git's id for a file's content.
pub type BlobId = gix_hash::ObjectId;

type File = (BlobId, Mode);

/// Every file that git would track, of any kind. It reads as a map from path to content. One that is made from
/// another shares most of its memory, and the two are compared in the time that their differences take.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    blobs: OrdMap<RepoPath, BlobId>,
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
    pub fn set(&mut self, path: RepoPath, file: Option<File>) {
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
        let below = self.blobs.range(range_below(path)).map(|(path, _)| path.clone());
        for path in Vec::from_iter(below.chain([RepoPath::new(path)])) {
            self.set(path, None);
        }
    }

    /// What [`Self::set`] must be given for this to hold just those files.
    pub fn edits_towards(&self, files: &BTreeMap<&RepoPath, File>) -> Vec<(RepoPath, Option<File>)> {
        let pairs = paired(&self.blobs, files.iter().map(|(path, file)| (*path, file)));
        let differing = pairs.filter(|(path, own, file)| own.map(|blob| (*blob, self.mode(path))) != file.copied());
        differing.map(|(path, _, file)| (path.clone(), file.copied())).collect()
    }
}

/// Each path whose content differs, in order, with its old and its new content.
pub fn differences(old: &Snapshot, new: &Snapshot) -> Vec<(RepoPath, Option<BlobId>, Option<BlobId>)> {
    let sides = |difference: DiffItem<RepoPath, BlobId>| match difference {
        DiffItem::Add(path, after) => (path.clone(), None, Some(*after)),
        DiffItem::Update { old: (path, before), new: (_, after) } => (path.clone(), Some(*before), Some(*after)),
        DiffItem::Remove(path, before) => (path.clone(), Some(*before), None),
    };
    old.diff(new).map(sides).collect()
}

/// Each path of either map, in order, with what each holds for it.
pub fn paired<'a, O: 'a, N: 'a>(
    old: impl IntoIterator<Item = (&'a RepoPath, &'a O)>,
    new: impl IntoIterator<Item = (&'a RepoPath, &'a N)>,
) -> impl Iterator<Item = (&'a RepoPath, Option<&'a O>, Option<&'a N>)> {
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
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
        let path = after.map(|(path, _)| path).or(before.map(|(path, _)| path))?;
        Some((path, before.map(|(_, value)| value), after.map(|(_, value)| value)))
    })
}

/// Removes `path` and all below it, and returns what was removed.
pub fn remove_tree<T>(map: &mut BTreeMap<RepoPath, T>, path: &str) -> Vec<RepoPath> {
    let below = map.range(range_below(path));
    let removed: Vec<_> = below.chain(map.get_key_value(path)).map(|(path, _)| path.clone()).collect();
    for path in &removed {
        map.remove(path);
    }
    removed
}

fn range_below(folder: &str) -> Range<RepoPath> {
    // `0` is the character after `/`.
    RepoPath::new(&format!("{folder}/"))..RepoPath::new(&format!("{folder}0"))
}

impl Deref for Snapshot {
    type Target = OrdMap<RepoPath, BlobId>;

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
    type IntoIter = <&'a OrdMap<RepoPath, BlobId> as IntoIterator>::IntoIter;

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

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    #[test]
    fn snapshots_that_share_memory_differ_in_what_a_full_comparison_finds() {
        let file = |number: u64| RepoPath::new(&format!("{}/{}", number % 40, number % 1_999));
        let mut versions: Vec<Snapshot> =
            vec![(0..2_000).map(|number| (file(number), BlobId::Sha1([0; 20]))).collect()];
        for step in 0..200u64 {
            let random = xxh3_64(&step.to_le_bytes());
            let mut new = versions[versions.len() - 1].clone();
            match step % 20 {
                0 => new.remove_tree(&(random % 40).to_string()),
                1..5 => new.set(file(random % 2_000), None),
                _ => new.set(file(random % 3_000), Some((BlobId::Sha1([step as u8; 20]), Mode::Plain))),
            }
            let old = &versions[random as usize % versions.len()];
            let differing = paired(old, &new).filter(|(_, before, after)| before != after);
            let expected = differing.map(|(path, before, after)| (path.clone(), before.copied(), after.copied()));
            assert_eq!(differences(old, &new), Vec::from_iter(expected));
            versions.push(new);
        }
        assert!(differences(&versions[0], &versions[200]).len() > 200);
    }
}
