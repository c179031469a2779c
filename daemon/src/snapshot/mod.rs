//! Path to blob id, for the working tree, git's index or a commit. Knows no language.

use std::collections::BTreeMap;

use crate::repo_path::RepoPath;

/// Git's id for a file's content.
pub type BlobId = gix::ObjectId;

/// Every file that git would track, of any kind.
pub type Snapshot = BTreeMap<RepoPath, BlobId>;
