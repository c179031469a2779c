//! From what the user gave to the files that changed, and the repository on either side of the change.

pub mod description;
mod diff;
pub mod matrix;
mod paths;

use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Intake, IntakeKind, Scope};
use e2e_impactd_proto::request::GitIntake;
use e2e_impactd_proto::terms::{CauseKind, Confidence, RunAllCause, Status, Warning};
use impact::Tracer;
use model::Model;

use self::paths::{Finder, Found};
use crate::workspace::Workspace;

const BY_CONTENT: &str = "Old and new contents were compared, declaration by declaration.";
const BY_FILE: &str = "Only the files are known, so each is taken as changed throughout.";
const BY_REQUEST: &str = "No change was read.";
const BY_WORDS: &str = "No file is known, so the change is inferred from words alone.";

pub struct Change {
    /// Its `changed` is empty, since a file's side is known only once it is traced.
    pub scope: Scope,
    pub old: Arc<Snapshot>,
    pub new: Arc<Snapshot>,
    /// Sorted by path. A description has none.
    pub files: Vec<ChangedFile>,
    /// What about the input itself runs everything.
    pub causes: Vec<RunAllCause>,
    pub warnings: Vec<Warning>,
}

impl Change {
    pub fn read(workspace: &Workspace, intake: &Intake) -> Result<Self> {
        match intake {
            Intake::Git { base } => {
                Self::from_git(workspace, &base.clone().map_or(GitIntake::Default, GitIntake::Base))
            }
            Intake::Staged => Self::from_git(workspace, &GitIntake::Staged),
            Intake::Files(typed) => Self::from_paths(workspace, typed),
            Intake::FileList(list) => {
                let mut change = Self::from_paths(workspace, &paths::entries(&list.bytes))?;
                if change.files.is_empty() {
                    change.warnings.push(Warning::new("intake", format!("{} lists no file", list.name)));
                }
                Ok(change)
            }
            Intake::Diff(document) => diff::read(workspace, document),
            Intake::Everything => {
                let mut change = Self::none(IntakeKind::Files, BY_REQUEST, workspace.snapshot()?);
                let reason = "every spec was asked for".to_owned();
                change.causes.push(RunAllCause {
                    path: "--all".to_owned(),
                    kind: CauseKind::Global,
                    reason,
                    cure: None,
                });
                Ok(change)
            }
            Intake::Description(text) => {
                let mut change = Self::none(IntakeKind::Description, BY_WORDS, workspace.snapshot()?);
                change.scope.description = Some(text.trim().to_owned());
                Ok(change)
            }
        }
    }

    /// All that differs between two snapshots.
    pub fn between(workspace: &Workspace, old: Arc<Snapshot>, new: Arc<Snapshot>) -> Self {
        let files = workspace.changed_files(&old, &new);
        Self { old, files, ..Self::none(IntakeKind::Git, BY_CONTENT, new) }
    }

    /// Calls `work` with the tracer for this change.
    pub fn with_tracer<T>(&self, workspace: &Workspace, work: impl FnOnce(&Tracer) -> Result<T>) -> Result<T> {
        workspace.config()?;
        self.with_tracer_in(workspace, &workspace.model_of(&self.new), work)
    }

    /// The same, for a model of the new side that is at hand.
    pub fn with_tracer_in<T>(
        &self,
        workspace: &Workspace,
        model: &Model,
        work: impl FnOnce(&Tracer) -> Result<T>,
    ) -> Result<T> {
        with_tracer(workspace, model, &|| Ok(workspace.model_of(&self.old)), work)
    }

    fn none(intake: IntakeKind, precision: &str, snapshot: Arc<Snapshot>) -> Self {
        let scope = Scope {
            intake,
            base: None,
            merge_base: None,
            description: None,
            confidence: Confidence::High,
            precision: precision.to_owned(),
            changed: Vec::new(),
        };
        Self {
            scope,
            old: snapshot.clone(),
            new: snapshot,
            files: Vec::new(),
            causes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn from_git(workspace: &Workspace, intake: &GitIntake) -> Result<Self> {
        let comparison = workspace.compare(intake)?;
        let kind = if *intake == GitIntake::Staged { IntakeKind::Staged } else { IntakeKind::Git };
        let mut change = Self {
            old: comparison.old,
            files: comparison.changed,
            warnings: comparison.warnings,
            ..Self::none(kind, BY_CONTENT, comparison.new)
        };
        change.scope.base = comparison.base;
        change.scope.merge_base = comparison.merge_base.map(|commit| commit.to_string());
        if let Some(cause) = comparison.unknown_base {
            change.scope.confidence = Confidence::Low;
            change.scope.precision = "Where the change starts is unknown.".to_owned();
            change.causes.push(cause);
        }
        Ok(change)
    }

    fn from_paths(workspace: &Workspace, typed: &[String]) -> Result<Self> {
        let snapshot = workspace.snapshot()?;
        let finder = Finder { workspace, snapshot: &snapshot };
        let mut change = Self::none(IntakeKind::Files, BY_FILE, snapshot.clone());
        for typed in typed {
            match finder.find(typed)? {
                Found::Files(paths) => {
                    change.files.extend(paths.iter().map(|path| ChangedFile::throughout(path, &snapshot)));
                }
                Found::Unknown(path) => change.add_missing(workspace, path)?,
            }
        }
        change.files.sort_by(|a, b| a.path.cmp(&b.path));
        change.files.dedup();
        Ok(change)
    }

    /// A path that the working tree lacks: deleted if HEAD still has it, and otherwise unknown.
    fn add_missing(&mut self, workspace: &Workspace, path: RepoPath) -> Result<()> {
        let committed = match workspace.git() {
            Ok(git) => git.head_snapshot()?.get(&path).copied(),
            Err(_) => None,
        };
        match committed {
            Some(blob) => {
                Arc::make_mut(&mut self.old).insert(path.clone(), blob);
                self.files.push(ChangedFile {
                    is_mode_changed: false,
                    path,
                    status: Status::Deleted,
                    old_path: None,
                    old: committed,
                    new: None,
                });
            }
            None => self.add_unknown(workspace, path, Status::Modified),
        }
        Ok(())
    }

    /// A path whose content cannot be had, so that nothing can be traced from it.
    fn add_unknown(&mut self, workspace: &Workspace, path: RepoPath, status: Status) {
        let reason = match workspace.root().join(&*path).exists() {
            true => "git ignores it, or it is an empty folder",
            false => "no such file, folder or module is in this checkout",
        };
        self.warnings.push(Warning::new("unknown-path", format!("{path}: {reason}")));
        self.causes.push(RunAllCause {
            path: path.to_string(),
            kind: CauseKind::Unmapped,
            reason: reason.to_owned(),
            cure: Some("check the path, or check out the branch that has it".to_owned()),
        });
        self.files.push(ChangedFile { path, status, old_path: None, old: None, new: None, is_mode_changed: false });
    }
}

/// Calls `work` with the tracer between two models.
pub fn with_tracer<T>(
    workspace: &Workspace,
    model: &Model,
    old_model: &dyn Fn() -> Result<Arc<Model>>,
    work: impl FnOnce(&Tracer) -> Result<T>,
) -> Result<T> {
    let config = workspace.config()?;
    let outcome = work(&Tracer { model, old_model, library: workspace.library(), config, is_bare: false });
    if !workspace.has_read_all() {
        // What was traced without some content must be traced again once it can be had.
        model.project.notes.forget();
    }
    outcome
}
