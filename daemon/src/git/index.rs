//! Git's index, read and never written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Bound;
use std::path::Path;

use e2e_impactd_proto::Result;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Stat};

use super::{Git, unreadable};
use crate::repo_path::RepoPath;
use crate::snapshot::{BlobId, Snapshot, Stamp};

#[derive(Default)]
pub struct Index {
    pub entries: BTreeMap<RepoPath, IndexEntry>,
    version: Option<Version>,
}

#[derive(Clone, Copy)]
pub struct IndexEntry {
    pub blob: BlobId,
    /// The file as it was when git hashed it; none where that proves nothing about its content.
    pub stamp: Option<Stamp>,
    /// Its size on disk when git hashed it, truncated as git truncates it.
    pub size: u32,
    pub is_submodule: bool,
    /// Left out of a sparse checkout, so that its absence is no deletion.
    pub may_be_absent: bool,
    /// Announced with `git add -N`, and not staged yet.
    only_announced: bool,
}

/// Timestamps are coarse and inodes are reused, so the checksum that ends the file counts too.
#[derive(PartialEq, Eq)]
struct Version {
    stamp: Stamp,
    checksum: [u8; 20],
}

impl Version {
    fn of(path: &Path) -> Option<Self> {
        let mut file = File::open(path).ok()?;
        let mut version = Self { stamp: Stamp::of(&file.metadata().ok()?), checksum: [0; 20] };
        file.seek(SeekFrom::End(-20)).and_then(|_| file.read_exact(&mut version.checksum)).ok()?;
        Some(version)
    }
}

impl Index {
    /// A missing file reads as empty, as it does for git.
    pub fn read(git: &Git, path: &Path) -> Result<Self> {
        let version = Version::of(path);
        let failed = |error: &dyn std::fmt::Display| unreadable(format_args!("git's index {}", path.display()), error);
        if version.is_none() && path.exists() {
            return Err(failed(&"it is truncated, or may not be read"));
        }
        let file = gix::index::File::at_or_default(path, git.hash_kind(), true, Default::default())
            .map_err(|error| failed(&error))?;
        let mut entries = Vec::with_capacity(file.entries().len());
        for entry in file.entries() {
            let path = entry.path(&file).to_str_lossy();
            let only_announced = entry.flags.contains(Flags::INTENT_TO_ADD);
            let stamp = stamp(&entry.stat);
            let proven = entry.stage_raw() == 0
                && !only_announced
                && version.as_ref().is_some_and(|version| stamp.is_older_than(&version.stamp));
            let read = IndexEntry {
                blob: entry.id,
                stamp: proven.then_some(stamp),
                size: entry.stat.size,
                is_submodule: entry.mode.is_submodule(),
                may_be_absent: entry.flags.contains(Flags::SKIP_WORKTREE),
                only_announced,
            };
            if entry.mode.is_sparse() {
                let files = git.files_of_tree(entry.id, &path)?;
                entries.extend(files.into_iter().map(|(path, blob)| (path, IndexEntry { blob, stamp: None, ..read })));
            } else {
                entries.push((RepoPath::new(&path), read));
            }
        }
        // Of a conflict's stages the last one stays: the incoming side, which differs from HEAD.
        Ok(Self { entries: entries.into_iter().collect(), version })
    }

    pub fn is_current(&self, path: &Path) -> bool {
        self.version == Version::of(path)
    }

    /// What a commit made now would hold.
    pub fn snapshot(&self) -> Snapshot {
        let staged = self.entries.iter().filter(|(_, entry)| !entry.only_announced);
        staged.map(|(path, entry)| (path.clone(), entry.blob)).collect()
    }

    pub fn tracks_files_below(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let mut following = self.entries.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        following.next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}

fn stamp(stat: &Stat) -> Stamp {
    Stamp {
        size: stat.size,
        modified: (stat.mtime.secs, stat.mtime.nsecs),
        changed: (stat.ctime.secs, stat.ctime.nsecs),
        inode: stat.ino,
    }
}
