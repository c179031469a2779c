//! What analysis may ask about a blob, wherever its bytes and cached facts are kept.

use std::sync::Arc;

use crate::extract::{Facts, Grammar, Script};
use crate::repo_path::RepoPath;
use crate::snapshot::BlobId;

/// Called from many threads at once. `path` only says where the bytes may be found on disk.
pub trait Library: Sync {
    /// None where the content cannot be had, or is larger than [`crate::extract::MAX_FILE_BYTES`].
    fn bytes(&self, path: &RepoPath, blob: BlobId) -> Option<Arc<[u8]>>;

    /// [`crate::extract::facts`] of the blob, cached. Content that cannot be had gives [`Facts::unreadable`].
    fn facts(&self, path: &RepoPath, blob: BlobId, grammar: Grammar) -> Arc<Facts>;

    /// [`crate::extract::script`] of the blob, cached. Asked only for test code, configs and the constants they use.
    fn script(&self, path: &RepoPath, blob: BlobId, grammar: Grammar) -> Arc<Script>;
}
