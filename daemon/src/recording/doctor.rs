//! The recording as a second witness: what was executed, and tracing does not know of.

use std::collections::{BTreeMap, BTreeSet};

use base::repo_path::RepoPath;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::doctor::{Problem, ProblemKind};
use e2e_impactd_proto::wording::some;
use impact::FileImpact;
use model::SpecId;
use roaring::RoaringBitmap;

use super::data::Recording;
use super::outline::TOP;
use crate::workspace::Workspace;

const SPECS_NAMED: usize = 5;
const UNTRACED: &str = "a query adds these specs only where it has the recording; to select them without it, name \
                        them in a `[[rule]]` in e2e-impact.toml";

/// Gives what tracing a file throughout leaves out of the specs that executed it.
pub type Untraced<'a> = &'a (dyn Fn(&FileImpact) -> Vec<String> + Sync);

/// `trace_each` applies its second argument to the impact of each path.
pub fn problems(
    workspace: &Workspace,
    trace_each: impl FnOnce(&[RepoPath], Untraced) -> Result<Vec<Vec<String>>>,
) -> Result<Vec<Problem>> {
    let recording = match super::find(workspace, &[]) {
        Ok(Some(recording)) => recording,
        Ok(None) => return Ok(Vec::new()),
        Err(error) => return Ok(vec![Problem::new(ProblemKind::Recording, error.cause, error.cure)]),
    };
    let problem = |(path, specs): (RepoPath, Vec<String>)| Problem {
        at: Some(path.to_string()),
        ..Problem::new(ProblemKind::Untraced, format!("executed by {}", some(specs, SPECS_NAMED)), UNTRACED)
    };
    Ok(untraced_pairs(workspace, &recording, trace_each)?.into_iter().map(problem).collect())
}

/// By file, the specs that executed a function of it and that tracing it does not select.
fn untraced_pairs(
    workspace: &Workspace,
    recording: &Recording,
    trace_each: impl FnOnce(&[RepoPath], Untraced) -> Result<Vec<Vec<String>>>,
) -> Result<BTreeMap<RepoPath, Vec<String>>> {
    let (model, snapshot) = (workspace.model()?, workspace.snapshot()?);
    let mut executed: BTreeMap<RepoPath, BTreeSet<SpecId>> = BTreeMap::new();
    for run in recording.runs() {
        for (path, loaded) in run.loaded.iter().filter(|(path, _)| snapshot.contains_key(path.as_str())) {
            let crowd = loaded.crowds.iter().skip(TOP + 1).fold(RoaringBitmap::new(), |all, &one| all | run.crowd(one));
            executed.entry(RepoPath::new(path)).or_default().extend(run.paths(&crowd).filter_map(|s| model.spec_id(s)));
        }
    }
    let (paths, config) = (Vec::from_iter(executed.keys().cloned()), workspace.config()?);
    let untraced = trace_each(&paths, &|impact| {
        if impact::select::binding_causes(impact, config).next().is_some() {
            return Vec::new();
        }
        let mut specs = executed[&impact.path].clone();
        for edge in &impact.edges {
            specs.remove(&edge.spec);
        }
        specs.into_iter().map(|spec| model.specs()[spec].path.to_string()).collect()
    })?;
    Ok(paths.into_iter().zip(untraced).filter(|(_, specs)| !specs.is_empty()).collect())
}
