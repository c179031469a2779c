//! A change read from git: two snapshots, and the files that differ.

use std::sync::Arc;

use base::change::ChangedFile;
use base::snapshot::Snapshot;
use e2e_impactd_proto::request::GitIntake;
use e2e_impactd_proto::terms::{CauseKind, RunAllCause, Status, Warning};
use e2e_impactd_proto::{Error, Result};
use repo::git::CommitId;

use super::start::Base;
use super::{Workspace, start};

/// [`Workspace::model_of`] gives the model of either side, and keeps it.
pub struct Comparison {
    /// The base's name, such as `origin/main`; none for a staged change, and before the first commit.
    pub base: Option<String>,
    pub merge_base: Option<CommitId>,
    pub old: Arc<Snapshot>,
    pub new: Arc<Snapshot>,
    /// Sorted by path.
    pub changed: Vec<ChangedFile>,
    /// Set where the start of the change is unknown. Everything must then run, whatever `changed` holds.
    pub unknown_base: Option<RunAllCause>,
    pub warnings: Vec<Warning>,
}

impl Workspace<'_> {
    /// Where the change starts.
    pub fn base(&self, intake: &GitIntake) -> Result<Base> {
        if let Some((_, base)) = base::lock(&self.bases).iter().find(|(asked, _)| asked == intake) {
            return Ok(base.clone());
        }
        let base = start::of(self, intake)?;
        base::lock(&self.bases).push((intake.clone(), base.clone()));
        Ok(base)
    }

    pub fn compare(&self, intake: &GitIntake) -> Result<Comparison> {
        let git = self.git()?;
        let base = self.base(intake)?;
        let new = match intake {
            GitIntake::Staged => self.staged_snapshot()?,
            _ => self.snapshot()?,
        };
        let old = base.commit.map(|commit| git.snapshot_of(commit)).transpose()?.unwrap_or_default();
        let changed = self.changed_files(&old, &new);
        let Base { name, commit, mut unknown, is_head_in_ci } = base;
        let mut warnings = Vec::new();
        // Files that a build leaves behind are no sign that the working tree is what CI was asked to test.
        if is_head_in_ci && changed.iter().all(|file| file.status == Status::Added) {
            unknown = Some("CI has checked out a commit of the default branch, and does not say what came before it");
        } else if is_head_in_ci {
            let message = "CI does not say which commits are new, so only uncommitted edits count; pass --base REF";
            warnings.push(Warning::new("base", message));
        }
        let unknown_base = unknown.map(|reason| RunAllCause {
            path: ".".to_owned(),
            kind: CauseKind::Unmapped,
            reason: reason.to_owned(),
            cure: Some(
                "pass --base with the last commit that was tested, and fetch enough history to hold it".to_owned(),
            ),
        });
        let merge_base = if name.is_some() && unknown_base.is_none() { commit } else { None };
        Ok(Comparison { base: name, merge_base, old, new, changed, unknown_base, warnings })
    }

    /// What a commit made now would hold: git's index, or the temporary one that a hook is given.
    pub fn staged_snapshot(&self) -> Result<Arc<Snapshot>> {
        let git = self.git()?;
        let own = git.git_dir().join("index");
        let file = self.context().git_index.as_ref().map_or_else(|| own.clone(), |given| self.root().join(given));
        if file != own && !file.exists() {
            return Err(Error::input(
                format!("GIT_INDEX_FILE names {}, which does not exist", file.display()),
                "unset GIT_INDEX_FILE, or point it at a git index",
            ));
        }
        Ok(if file == own { git.index()?.snapshot() } else { git.index_at(&file)?.snapshot() })
    }
}
