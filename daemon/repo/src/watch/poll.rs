//! Finds changes with no help from the system: lists each folder again, and compares the stamps.
//!
//! A folder's own stamp is not taken to prove its listing, since the file systems that send no events are also those
//! that may not keep it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base::repo_path;
use base::repo_path::RepoPath;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::stamp::Stamp;

#[derive(Default)]
pub struct Poller {
    listings: FxHashMap<RepoPath, (PathBuf, Listing)>,
}

/// In the system's order, which stays the same while nothing changes.
type Listing = Vec<(OsString, Seen)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seen {
    Folder,
    File(Stamp),
    /// So fresh that another write could leave the same stamp.
    Unsettled,
    Unreadable,
}

impl Poller {
    pub fn enter(&mut self, root: &Path, folders: &[RepoPath]) {
        let now = SystemTime::now();
        self.listings.par_extend(folders.par_iter().map(|folder| {
            let on_disk = repo_path::on_disk(root, folder);
            let listing = list(&on_disk, now);
            (folder.clone(), (on_disk, listing))
        }));
    }

    pub fn leave(&mut self, folders: &[RepoPath]) {
        for folder in folders {
            self.listings.remove(folder);
        }
    }

    pub fn changes(&mut self) -> BTreeSet<RepoPath> {
        let now = SystemTime::now();
        let changed = self.listings.par_iter_mut().flat_map_iter(|(folder, (on_disk, known))| {
            let listing = list(on_disk, now);
            let paths = differing(folder, known, &listing);
            *known = listing;
            paths
        });
        changed.collect()
    }
}

fn list(folder: &Path, now: SystemTime) -> Listing {
    let look_at = |entry: &DirEntry| {
        if entry.file_type().ok()?.is_dir() {
            return Some(Seen::Folder);
        }
        let stamp = Stamp::of(&entry.metadata().ok()?);
        Some(if stamp.is_settled(now) { Seen::File(stamp) } else { Seen::Unsettled })
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name(), look_at(&entry).unwrap_or(Seen::Unreadable))).collect()
}

fn differing(folder: &str, old: &Listing, new: &Listing) -> Vec<RepoPath> {
    let unsettled = || old.iter().filter(|(_, seen)| *seen == Seen::Unsettled);
    let path = |(name, _): &(OsString, Seen)| RepoPath::new(&repo_path::child(folder, name));
    if old == new {
        return unsettled().map(path).collect();
    }
    let (before, after): (FxHashSet<_>, FxHashSet<_>) = (old.iter().collect(), new.iter().collect());
    before.symmetric_difference(&after).copied().chain(unsettled()).map(path).collect()
}
