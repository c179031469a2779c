//! `drift`: the default query, read from the spec's side.

use e2e_impactd_proto::Result;
use e2e_impactd_proto::debug::{Drift, Verdict};
use e2e_impactd_proto::query::{Intake, Query};
use e2e_impactd_proto::terms::{Confidence, Reason, Side, Signal, Warning};

use super::is_test_file;
use crate::commands::suite::not_a_spec;
use crate::workspace::Workspace;

pub fn drift(workspace: &Workspace, typed: &str, base: Option<&str>) -> Result<Drift> {
    let spec = workspace.repo_path(typed)?;
    let snapshot = workspace.snapshot()?;
    workspace.git()?;
    if workspace.model()?.spec_id(&spec).is_none() && !is_test_file(workspace, &snapshot, &spec) {
        return Err(not_a_spec(typed));
    }
    read(workspace, &spec, base, None)
}

/// `ignored` is a file that does not count as changed.
pub fn read(workspace: &Workspace, spec: &str, base: Option<&str>, ignored: Option<&str>) -> Result<Drift> {
    let query = Query { intake: Intake::Git { base: base.map(str::to_owned) }, ..Query::default() };
    let mut selection = crate::commands::query::selection(workspace, &query)?;
    let counts = |path: &String| Some(path.as_str()) != ignored;
    selection.scope.changed.retain(|file| counts(&file.path));
    selection.run_all_causes.retain(|cause| counts(&cause.path));

    let mut reasons = Vec::new();
    for reason in selection.impacted.into_iter().filter(|row| row.spec == spec).flat_map(|row| row.reasons) {
        if counts(&reason.changed) && reasons.iter().all(|known: &Reason| known.changed != reason.changed) {
            reasons.push(reason);
        }
    }
    for doubt in selection.doubts.into_iter().filter(|doubt| doubt.skipped.iter().any(|skipped| skipped == spec)) {
        let (signal, confidence) = (Signal::Doubt, Confidence::Low);
        reasons.push(Reason {
            signal,
            value: doubt.reason,
            confidence,
            changed: doubt.changed,
            via: Vec::new(),
            at: doubt.at,
        });
    }
    let is_traced_to = reasons.iter().any(|reason| reason.signal != Signal::Doubt);
    let changed = &selection.scope.changed;
    let is_traced = workspace.model()?.spec_id(spec).is_some();
    let may_be_reached = !is_traced && changed.iter().any(|file| file.side != Side::Inert);
    let verdict = match () {
        () if is_traced_to || changed.iter().any(|file| file.path == spec) => Verdict::LocalChange,
        () if !reasons.is_empty() || !selection.run_all_causes.is_empty() || may_be_reached => Verdict::PossiblyLocal,
        () => Verdict::SuspectedDrift,
    };
    if !is_traced {
        let message = format!("no Playwright or Cypress config selects {spec}, so any changed code may reach it");
        selection.warnings.push(Warning::new("not-a-spec", message));
    }
    Ok(Drift {
        spec: spec.to_owned(),
        verdict,
        changed_files: changed.len() as u32,
        base: selection.scope.base,
        merge_base: selection.scope.merge_base,
        reasons,
        run_all_causes: selection.run_all_causes,
        warnings: selection.warnings,
    })
}
