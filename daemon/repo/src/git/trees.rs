//! The files of a commit.

use std::sync::Arc;

use base::lock;
use base::repo_path::{RepoPath, from_bytes};
use base::snapshot::{BlobId, Mode, Snapshot};
use e2e_impactd_proto::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::{EntryKind, EntryMode, EntryRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CommitId, Git, unreadable};

/// Enough for a merge base, HEAD, and one more.
const COMMIT_SNAPSHOTS_KEPT: usize = 3;
const TREE_CACHE_BYTES: usize = 4 << 20;

type File = (RepoPath, BlobId, Mode);

pub(super) struct Kept {
    commit: CommitId,
    tree: ObjectId,
    snapshot: Arc<Snapshot>,
}

impl Git {
    /// Every file of a commit. A submodule is one entry, which holds its commit.
    pub fn snapshot_of(&self, commit: CommitId) -> Result<Arc<Snapshot>> {
        let mut kept = lock(&self.commit_snapshots);
        let position = kept.iter().position(|kept| kept.commit == commit);
        let wanted = match position.and_then(|position| kept.remove(position)) {
            Some(known) => known,
            None => self.read_commit(commit, kept.front())?,
        };
        let snapshot = wanted.snapshot.clone();
        kept.push_front(wanted);
        kept.truncate(COMMIT_SNAPSHOTS_KEPT);
        Ok(snapshot)
    }

    pub fn tree_of(&self, commit: CommitId) -> Result<gix::ObjectId> {
        let repo = self.repo();
        let found = repo.find_commit(commit).map_err(|error| unreadable(commit, error))?;
        Ok(found.tree_id().map_err(|error| unreadable(commit, error))?.detach())
    }

    /// Every file of HEAD; none before the first commit.
    pub fn head_snapshot(&self) -> Result<Arc<Snapshot>> {
        Ok(self.head()?.map(|head| self.snapshot_of(head)).transpose()?.unwrap_or_default())
    }

    /// A handle for comparing many commits. Each tree is read twice: as a commit's own, and as its child's parent's.
    pub fn tree_reader(&self) -> gix::Repository {
        let mut repo = self.repo();
        repo.object_cache_size_if_unset(TREE_CACHE_BYTES);
        repo
    }

    /// `prefix` is empty, or ends with a slash.
    pub(super) fn files_of_tree(&self, tree: ObjectId, prefix: &str) -> Result<Vec<File>> {
        let mut files = Vec::new();
        match self.with_repo(|repo| collect(repo, tree, &mut prefix.to_owned(), &mut files)) {
            Ok(()) => Ok(files),
            Err(error) => {
                self.files_listed_by_git(tree, prefix)?.ok_or_else(|| unreadable(format_args!("tree {tree}"), error))
            }
        }
    }

    /// Commits share most of their trees, so only those that differ from `other`'s are read.
    fn read_commit(&self, commit: CommitId, other: Option<&Kept>) -> Result<Kept> {
        let tree = self
            .with_repo(|repo| repo.find_commit(commit)?.tree_id().map(gix::Id::detach))
            .map_err(|error| unreadable(format_args!("commit {commit}"), error))?;
        let derived = other.and_then(|other| {
            let mut snapshot = Snapshot::clone(&other.snapshot);
            self.with_repo(|repo| update(repo, other.tree, tree, "", &mut snapshot)).ok()?;
            Some(snapshot)
        });
        let snapshot = match derived {
            Some(snapshot) => snapshot,
            None => self.files_of_tree(tree, "")?.into_iter().collect(),
        };
        Ok(Kept { commit, tree, snapshot: Arc::new(snapshot) })
    }

    /// For a treeless clone.
    fn files_listed_by_git(&self, tree: ObjectId, prefix: &str) -> Result<Option<Vec<File>>> {
        let file = |line: &[u8]| {
            let (about, path) = line.split_once_str("\t")?;
            let blob = BlobId::from_hex(about.rsplit_once_str(" ")?.1).ok()?;
            let mode = mode(EntryMode::from_bytes(about.split_once_str(" ")?.0)?);
            Some((RepoPath::new(&format!("{prefix}{}", from_bytes(path))), blob, mode))
        };
        let listing = self.run(&["ls-tree", "-r", "-z", &tree.to_string()])?;
        Ok(listing.map(|listing| listing.split(|byte| *byte == 0).filter_map(file).collect()))
    }
}

fn collect(repo: &gix::Repository, tree: ObjectId, path: &mut String, files: &mut Vec<File>) -> gix::Result<()> {
    let folder_length = path.len();
    let tree = repo.find_tree(tree)?;
    for entry in tree.decode()?.entries {
        path.push_str(&from_bytes(entry.filename));
        if entry.mode.is_tree() {
            path.push('/');
            collect(repo, entry.oid.to_owned(), path, files)?;
        } else {
            files.push((RepoPath::new(path), entry.oid.to_owned(), mode(entry.mode)));
        }
        path.truncate(folder_length);
    }
    Ok(())
}

/// Makes a snapshot that holds the tree `old` at `prefix` hold `new` there.
fn update(
    repo: &gix::Repository,
    old: ObjectId,
    new: ObjectId,
    prefix: &str,
    snapshot: &mut Snapshot,
) -> gix::Result<()> {
    let trees = [repo.find_tree(old)?, repo.find_tree(new)?];
    let [old, new]: [FxHashSet<EntryRef>; 2] =
        [trees[0].decode()?, trees[1].decode()?].map(|tree| tree.entries.into_iter().collect());
    let path = |entry: &EntryRef| format!("{prefix}{}", from_bytes(entry.filename));
    let mut added: FxHashMap<_, _> = new.difference(&old).map(|entry| (entry.filename, entry)).collect();
    for before in old.difference(&new) {
        match added.get(before.filename) {
            Some(after) if before.mode.is_tree() && after.mode.is_tree() => {
                update(repo, before.oid.to_owned(), after.oid.to_owned(), &(path(before) + "/"), snapshot)?;
                added.remove(before.filename);
            }
            _ => snapshot.remove_tree(&path(before)),
        }
    }
    let mut files = Vec::new();
    for entry in added.into_values() {
        if entry.mode.is_tree() {
            collect(repo, entry.oid.to_owned(), &mut (path(entry) + "/"), &mut files)?;
        } else {
            files.push((RepoPath::new(&path(entry)), entry.oid.to_owned(), mode(entry.mode)));
        }
    }
    for (path, blob, mode) in files {
        snapshot.set(path, Some((blob, mode)));
    }
    Ok(())
}

fn mode(mode: EntryMode) -> Mode {
    match mode.kind() {
        EntryKind::BlobExecutable => Mode::Executable,
        EntryKind::Link => Mode::Link,
        EntryKind::Blob | EntryKind::Tree | EntryKind::Commit => Mode::Plain,
    }
}
