//! What differs between the old and the new contents. Knows no spec.

pub mod decls;
pub mod manifest;

use e2e_impactd_proto::terms::Status;

use crate::repo_path::RepoPath;
use crate::snapshot::BlobId;

#[derive(Debug, Clone, PartialEq, Eq)]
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
