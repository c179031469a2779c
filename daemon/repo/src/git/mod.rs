//! Reads git: through gix, and through the git program where gix cannot. Never writes to a repository.

mod index;
mod objects;
mod open;
mod revisions;
mod trees;

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub use self::index::{Index, IndexEntry};
pub use self::open::Settings;
pub use self::revisions::Revision;
use base::lock;
use e2e_impactd_proto::{Error, Result};

pub type CommitId = gix::ObjectId;

/// Variables through which a calling hook would point the git program at something else.
const REDIRECTIONS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// An open repository. It sees new commits and refs; [`Git::is_current`] says when it must be opened again.
pub struct Git {
    shared: gix::ThreadSafeRepository,
    /// Handles at rest, which keep their pack caches.
    handles: Mutex<Vec<gix::Repository>>,
    root: PathBuf,
    opened: open::Opened,
    index: Mutex<Arc<Index>>,
    /// The most recently used first.
    commit_snapshots: Mutex<VecDeque<trees::Kept>>,
    last_failed_fetch: Mutex<Option<Instant>>,
    last_merge_base: Mutex<Option<([CommitId; 2], CommitId)>>,
}

impl Git {
    /// A gix handle for this thread. Resolve refs with [`Git::resolve`], since gix cannot read a reftable.
    pub fn repo(&self) -> gix::Repository {
        self.shared.to_thread_local()
    }

    pub fn git_dir(&self) -> &Path {
        self.shared.git_dir()
    }

    /// What the git program prints for these arguments; none if it exits with a failure.
    pub fn run(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
        let mut command = Command::new("git");
        for name in REDIRECTIONS {
            command.env_remove(name);
        }
        command.envs(self.opened.settings.variables()).env("GIT_TERMINAL_PROMPT", "0").env("GIT_OPTIONAL_LOCKS", "0");
        let output =
            command.current_dir(&self.root).args(arguments).stdin(Stdio::null()).output().map_err(|error| {
                Error::failed(
                    format!("this repository needs the git program, which did not start: {error}"),
                    "install git, or put it on PATH",
                )
            })?;
        Ok(output.status.success().then_some(output.stdout))
    }

    fn with_repo<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let rested = lock(&self.handles).pop();
        let repo = rested.unwrap_or_else(|| self.repo());
        let value = read(&repo);
        lock(&self.handles).push(repo);
        value
    }
}

/// The failure to read `what` from the repository.
pub fn unreadable(what: impl Display, error: impl Display) -> Error {
    Error::failed(format!("cannot read {what}: {error}"), "check the repository with `git status` and `git fsck`")
}
