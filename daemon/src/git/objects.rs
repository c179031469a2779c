//! Blobs and trees.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use e2e_impactd_proto::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::Find;
use gix::worktree::stack::state::attributes::Source;

use super::{CommitId, Git, unreadable};
use crate::repo_path::RepoPath;
use crate::snapshot::{BlobId, Snapshot};
use crate::threads::lock;

/// Enough for a merge base, HEAD, and one more.
const COMMIT_SNAPSHOTS_KEPT: usize = 3;
/// So that a remote that is down costs one wait, and not one for each file.
const FETCH_PAUSE: Duration = Duration::from_secs(10);

impl Git {
    pub fn hash_kind(&self) -> gix::hash::Kind {
        self.shared.objects.object_hash()
    }

    /// The size of a blob that is stored here.
    pub fn blob_size(&self, blob: BlobId) -> Option<u64> {
        self.with_repo(|repo| Some(repo.try_find_header(blob).ok()??.size()))
    }

    /// The content of a blob that is stored here.
    pub fn blob(&self, blob: BlobId) -> Option<Vec<u8>> {
        self.with_repo(|repo| Some(repo.find_blob(blob).ok()?.take_data()))
    }

    /// The content of a blob that a partial clone left on its remote, which git fetches as `git diff` would.
    pub fn promised_blob(&self, blob: BlobId) -> Option<Vec<u8>> {
        if !self.opened.partial || lock(&self.last_failed_fetch).is_some_and(|when| when.elapsed() < FETCH_PAUSE) {
            return None;
        }
        let content = self.run(&["cat-file", "blob", &blob.to_string()]).ok().flatten();
        *lock(&self.last_failed_fetch) = content.is_none().then(Instant::now);
        content
    }

    /// Every file of a commit. A submodule is one entry, which holds its commit.
    pub fn snapshot_of(&self, commit: CommitId) -> Result<Arc<Snapshot>> {
        let mut kept = lock(&self.commit_snapshots);
        let position = kept.iter().position(|(id, _)| *id == commit);
        let snapshot = match position.and_then(|position| kept.remove(position)) {
            Some((_, snapshot)) => snapshot,
            None => {
                let tree = self
                    .with_repo(|repo| repo.find_commit(commit)?.tree_id().map(gix::Id::detach))
                    .map_err(|error| unreadable(format_args!("commit {commit}"), error))?;
                Arc::new(self.files_of_tree(tree, "")?.into_iter().collect())
            }
        };
        kept.push_front((commit, snapshot.clone()));
        kept.truncate(COMMIT_SNAPSHOTS_KEPT);
        Ok(snapshot)
    }

    /// `prefix` is empty, or ends with a slash.
    pub(super) fn files_of_tree(&self, tree: ObjectId, prefix: &str) -> Result<Vec<(RepoPath, BlobId)>> {
        let mut files = Vec::new();
        match self.with_repo(|repo| collect(repo, tree, &mut prefix.to_owned(), &mut files)) {
            Ok(()) => Ok(files),
            Err(error) => {
                self.files_listed_by_git(tree, prefix)?.ok_or_else(|| unreadable(format_args!("tree {tree}"), error))
            }
        }
    }

    /// For a treeless clone.
    fn files_listed_by_git(&self, tree: ObjectId, prefix: &str) -> Result<Option<Vec<(RepoPath, BlobId)>>> {
        let file = |line: &[u8]| {
            let (about, path) = line.split_once_str("\t")?;
            let blob = BlobId::from_hex(about.rsplit_once_str(" ")?.1).ok()?;
            Some((RepoPath::new(&format!("{prefix}{}", path.to_str_lossy())), blob))
        };
        let listing = self.run(&["ls-tree", "-r", "-z", &tree.to_string()])?;
        Ok(listing.map(|listing| listing.split(|byte| *byte == 0).filter_map(file).collect()))
    }

    /// What `git add` would store for this content: line endings converted, and clean filters applied.
    /// `staged` is the file's blob in git's index, whose own line endings git takes into account.
    pub fn cleaned(&self, path: &str, content: impl Read, staged: Option<BlobId>) -> io::Result<Vec<u8>> {
        self.with_repo(|repo| {
            let no_index = gix::index::State::new(repo.object_hash());
            let attributes =
                repo.attributes_only(&no_index, Source::WorktreeThenIdMapping).map_err(io::Error::other)?;
            let pipeline = gix::filter::Pipeline::new(repo, attributes.detach()).map_err(io::Error::other)?;
            let (mut filters, mut attributes) = pipeline.into_parts();
            let entry = attributes.at_path(Path::new(path), None, &repo.objects).map_err(io::Error::other)?;
            let mut cleaned = Vec::new();
            filters
                .convert_to_git(
                    content,
                    Path::new(path),
                    &mut |_, found| {
                        entry.matching_attributes(found);
                    },
                    &mut |buffer| Ok(staged.and_then(|blob| repo.objects.try_find(&blob, buffer).ok()?.map(drop))),
                )
                .map_err(io::Error::other)?
                .read_to_end(&mut cleaned)?;
            Ok(cleaned)
        })
    }
}

fn collect(
    repo: &gix::Repository,
    tree: ObjectId,
    path: &mut String,
    files: &mut Vec<(RepoPath, BlobId)>,
) -> gix::Result<()> {
    let folder_length = path.len();
    let tree = repo.find_tree(tree)?;
    for entry in tree.decode()?.entries {
        path.push_str(&entry.filename.to_str_lossy());
        if entry.mode.is_tree() {
            path.push('/');
            collect(repo, entry.oid.to_owned(), path, files)?;
        } else {
            files.push((RepoPath::new(path), entry.oid.to_owned()));
        }
        path.truncate(folder_length);
    }
    Ok(())
}
