//! What a change reaches: the facts that `select` turns into an answer.

use std::sync::Arc;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::{Place, Reason, RunAllCause, Side, Tier};

use crate::change::ChangedFile;
use crate::config::Config;
use crate::library::Library;
use crate::model::{Model, SpecId};
use crate::repo_path::RepoPath;

/// What one changed file reaches.
#[derive(Debug, Clone)]
pub struct FileImpact {
    pub path: RepoPath,
    pub side: Side,
    pub edges: Vec<Edge>,
    /// Includes `uncovered`, whatever the configuration says: `select` decides what that costs.
    pub causes: Vec<RunAllCause>,
    /// The screens and endpoints where its traces end, each with whether some spec reaches it.
    pub places: Vec<(Place, bool)>,
    /// Why a file that has no edge and no cause reaches nothing: "documentation", "only comments changed".
    pub harmless: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Edge {
    pub spec: SpecId,
    pub tier: Tier,
    pub reason: Reason,
}

/// Everything that a trace reads.
pub struct Tracer<'a> {
    /// The repository after the change.
    pub model: &'a Model,
    /// The repository before it. Called only when the change removes or moves something.
    pub old_model: &'a (dyn Fn() -> Result<Arc<Model>> + Sync),
    pub library: &'a dyn Library,
    pub config: &'a Config,
}

impl Tracer<'_> {
    /// One entry for each changed file, in the same order.
    pub fn trace(&self, changed: &[ChangedFile]) -> Result<Vec<FileImpact>> {
        Ok(changed.iter().map(|file| FileImpact { path: file.path.clone(), side: Side::Source, edges: vec![], causes: vec![RunAllCause { path: file.path.to_string(), kind: e2e_impactd_proto::terms::CauseKind::Unmapped, reason: "not traced".into(), cure: None }], places: vec![], harmless: None }).collect())
    }
}
