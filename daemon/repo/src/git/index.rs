//! Git's index, read and never written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Bound;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base::lock;
use base::repo_path::{RepoPath, from_bytes};
use base::snapshot::{BlobId, Mode, Snapshot};
use e2e_impactd_proto::Result;
use gix::index::entry;
use gix::index::entry::{Flags, Stat};

use super::{Git, unreadable};
use crate::stamp::Stamp;

#[derive(Default)]
pub struct Index {
    pub entries: BTreeMap<RepoPath, IndexEntry>,
    version: Option<Version>,
    snapshot: OnceLock<Arc<Snapshot>>,
}

#[derive(Clone, Copy)]
pub struct IndexEntry {
    pub blob: BlobId,
    pub mode: Mode,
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

impl Git {
    /// The working tree's own index. While the file is unchanged, this is the very same `Arc`.
    pub fn index(&self) -> Result<Arc<Index>> {
        let (file, mut kept) = (self.git_dir().join("index"), lock(&self.index));
        if kept.version != Version::of(&file) || kept.version.is_none() && file.exists() {
            *kept = Arc::new(Index::read(self, &file, &kept)?);
        }
        Ok(kept.clone())
    }

    /// Another index, such as the temporary one that a hook is given.
    pub fn index_at(&self, file: &Path) -> Result<Index> {
        let own = lock(&self.index).clone();
        Index::read(self, file, &own)
    }
}

impl Index {
    /// A missing file reads as empty, as it does for git. Paths are shared with `earlier`, to save memory.
    fn read(git: &Git, path: &Path, earlier: &Self) -> Result<Self> {
        let version = Version::of(path);
        let failed = |error: &dyn std::fmt::Display| unreadable(format_args!("git's index {}", path.display()), error);
        if version.is_none() && path.exists() {
            return Err(failed(&"it is truncated, or may not be read"));
        }
        let file = gix::index::File::at_or_default(path, git.hash_kind(), true, Default::default())
            .map_err(|error| failed(&error))?;
        let mut entries = Vec::with_capacity(file.entries().len());
        let mut known = earlier.entries.keys().peekable();
        for entry in file.entries() {
            let path = from_bytes(entry.path(&file));
            let only_announced = entry.flags.contains(Flags::INTENT_TO_ADD);
            let stamp = stamp(&entry.stat);
            let proven = entry.stage_raw() == 0
                && !only_announced
                && version.as_ref().is_some_and(|version| stamp.is_older_than(&version.stamp));
            let read = IndexEntry {
                blob: entry.id,
                mode: match entry.mode {
                    entry::Mode::FILE_EXECUTABLE => Mode::Executable,
                    entry::Mode::SYMLINK => Mode::Link,
                    _ => Mode::Plain,
                },
                stamp: proven.then_some(stamp),
                size: entry.stat.size,
                is_submodule: entry.mode.is_submodule(),
                may_be_absent: entry.flags.contains(Flags::SKIP_WORKTREE),
                only_announced,
            };
            if entry.mode.is_sparse() {
                let files = git.files_of_tree(entry.id, &path)?;
                entries.extend(
                    files.into_iter().map(|(path, blob, mode)| (path, IndexEntry { blob, mode, stamp: None, ..read })),
                );
            } else {
                while known.next_if(|known| known.as_str() < &*path).is_some() {}
                let shared = known.next_if(|known| known.as_str() == path).cloned();
                entries.push((shared.unwrap_or_else(|| RepoPath::new(&path)), read));
            }
        }
        // Of a conflict's stages the last one stays: the incoming side, which differs from HEAD.
        Ok(Self { entries: entries.into_iter().collect(), version, snapshot: OnceLock::new() })
    }

    /// What a commit made now would hold.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let staged = self.entries.iter().filter(|(_, entry)| !entry.only_announced);
        let files = staged.map(|(path, entry)| (path.clone(), entry.blob, entry.mode));
        self.snapshot.get_or_init(|| Arc::new(files.collect())).clone()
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
