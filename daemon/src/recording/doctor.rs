//! The recording as a second witness: what was executed, and tracing does not know of.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::doctor::{Problem, ProblemKind};
use e2e_impactd_proto::wording::some;
use roaring::RoaringBitmap;

use super::data::Recording;
use super::outline::TOP;
use crate::engine::Workspace;
use crate::model::SpecId;
use crate::repo_path::RepoPath;

const SPECS_NAMED: usize = 5;
const UNTRACED: &str = "a query adds these specs only where it has the recording; to select them without it, name \
                        them in a `[[rule]]` in e2e-impact.toml";

pub fn problems(workspace: &Workspace) -> Result<Vec<Problem>> {
    let recording = match super::find(workspace, &[]) {
        Ok(Some(recording)) => recording,
        Ok(None) => return Ok(Vec::new()),
        Err(error) => return Ok(vec![Problem::new(ProblemKind::Recording, error.cause, error.cure)]),
    };
    let problem = |(path, specs): (RepoPath, Vec<String>)| Problem {
        at: Some(path.to_string()),
        ..Problem::new(ProblemKind::Untraced, format!("executed by {}", some(specs, SPECS_NAMED)), UNTRACED)
    };
    Ok(untraced_pairs(workspace, &recording)?.into_iter().map(problem).collect())
}

/// By file, the specs that executed a function of it and that tracing it does not select.
fn untraced_pairs(workspace: &Workspace, recording: &Recording) -> Result<BTreeMap<RepoPath, Vec<String>>> {
    let (model, snapshot) = (workspace.model()?, workspace.snapshot()?);
    let mut executed: BTreeMap<RepoPath, BTreeSet<SpecId>> = BTreeMap::new();
    for run in recording.runs() {
        for (path, loaded) in run.loaded.iter().filter(|(path, _)| snapshot.contains_key(path.as_str())) {
            let crowd = loaded.crowds.iter().skip(TOP + 1).fold(RoaringBitmap::new(), |all, &one| all | run.crowd(one));
            executed.entry(RepoPath::new(path)).or_default().extend(run.paths(&crowd).filter_map(|s| model.spec_id(s)));
        }
    }
    let (paths, config) = (Vec::from_iter(executed.keys().cloned()), workspace.config()?);
    let mut untraced = BTreeMap::new();
    crate::query::trace_each(workspace, &paths, |impact| {
        let mut specs = executed.remove(&impact.path).unwrap_or_default();
        for edge in &impact.edges {
            specs.remove(&edge.spec);
        }
        if !specs.is_empty() && crate::select::binding_causes(&impact, config).next().is_none() {
            untraced.insert(impact.path, specs.into_iter().map(|spec| model.specs()[spec].path.to_string()).collect());
        }
    })?;
    Ok(untraced)
}
