//! Path to blob id, for the working tree, git's index or a commit. Knows no language.

mod checkout;
mod hash;
mod ignores;
mod scan;
mod stamp;

use std::cmp::Ordering;
use std::collections::BTreeMap;

pub use self::checkout::Checkout;
pub use self::hash::blob_id;
pub use self::stamp::Stamp;
use crate::repo_path::RepoPath;

/// Git's id for a file's content.
pub type BlobId = gix::ObjectId;

/// Every file that git would track, of any kind.
pub type Snapshot = BTreeMap<RepoPath, BlobId>;

/// Each path that differs, in order, with its old and its new content.
pub fn differences(old: &Snapshot, new: &Snapshot) -> Vec<(RepoPath, Option<BlobId>, Option<BlobId>)> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    let mut found = Vec::new();
    loop {
        let order = match (old.peek(), new.peek()) {
            (Some((left, _)), Some((right, _))) => left.cmp(right),
            (Some(_), None) => Ordering::Less,
            _ => Ordering::Greater,
        };
        let before = old.next_if(|_| order.is_le());
        let after = new.next_if(|_| order.is_ge());
        let Some((path, _)) = after.or(before) else { return found };
        let (before, after) = (before.map(|(_, blob)| blob), after.map(|(_, blob)| blob));
        if before != after {
            found.push((path.clone(), before.copied(), after.copied()));
        }
    }
}
