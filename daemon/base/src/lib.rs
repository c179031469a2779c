//! Ids, paths, patterns, snapshots and the tables that a revision is made of. Knows no language and no git.

pub mod change;
pub mod glob;
pub mod ids;
pub mod library;
pub mod pattern;
pub mod repo_path;
pub mod snapshot;
pub mod tables;
pub mod yaml;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whoever catches a panic discards what it may have left half done, so poison needs no second report.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Source text with `\n` line ends, so that how a file was saved changes no fact.
pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() }
}
