//! What a change reaches: the facts that `select` turns into an answer. Names no framework.

mod causes;
mod climb;
mod data;
mod file;
mod specs;
mod translations;

use std::collections::BTreeSet;
use std::sync::Arc;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::{Place, Reason, RunAllCause, Side, Tier};
use rayon::prelude::*;

use self::climb::Climb;
use crate::change::ChangedFile;
use crate::config::{Config, Rule};
use crate::graph::routes::RouteId;
use crate::library::Library;
use crate::model::{Model, SpecId};
use crate::reach::FootprintId;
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
        // The old model is built on the same pool, under a lock that a waiting thread could ask for again.
        if changed.len() > 1
            && changed.iter().all(|file| file.old.is_none() && file.old_path.is_none() && file.new.is_some())
        {
            return changed.par_iter().map(|changed| file::trace(self, changed)).collect();
        }
        changed.iter().map(|changed| file::trace(self, changed)).collect()
    }
}

/// The test code that reaches a route: itself, or for an endpoint through the screens that call it.
pub fn visitors_of(model: &Model, route: RouteId) -> &BTreeSet<FootprintId> {
    model.reach().all_visitors[route].get_or_init(|| find_visitors(model, route))
}

fn find_visitors(model: &Model, route: RouteId) -> BTreeSet<FootprintId> {
    let (graph, reach) = (model.graph(), model.reach());
    let mut visitors: BTreeSet<_> = reach.visitors[route].iter().copied().collect();
    if !graph.callers[route].is_empty() {
        let climb = Climb::new(model, &Config::default(), &graph.callers[route]);
        visitors.extend(
            climb.routes.iter().flat_map(|&(end, _)| graph.routes.family(end)).flat_map(|end| &reach.visitors[end]),
        );
        if !climb.shell.is_empty() || !climb.frames.is_empty() {
            visitors.extend((0..reach.walked.len()).filter(|&id| !reach.walked[id].arrivals.is_empty()));
        }
    }
    visitors
}

fn rule_edges(model: &Model, rule: &Rule, reason: &Reason, tier: Tier) -> Vec<Edge> {
    let reason = Reason { value: rule.name.clone(), at: format!("e2e-impact.toml:{}", rule.line), ..reason.clone() };
    let specs = model.specs().iter().enumerate().filter(|(_, spec)| rule.specs.is_match(spec.path.as_str()));
    specs.map(|(spec, _)| Edge { spec, tier, reason: reason.clone() }).collect()
}
