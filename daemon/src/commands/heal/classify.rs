//! `heal classify`: each spec's uncommitted edit, and what should become of it.

use std::collections::BTreeSet;

use base::change::ChangedFile;
use base::repo_path::RepoPath;
use e2e_impactd_proto::heal::{Bucket, Classify, Disposition, Heal, Heals};
use e2e_impactd_proto::terms::{Side, Status};
use e2e_impactd_proto::{Result, wording};
use heal::compare;
use heal::compare::compare;
use impact::{FileImpact, Tracer};

use super::baseline::{Baseline, Finding};
use crate::commands::debug::is_test_file;
use crate::commands::{history, suite};
use crate::intake::Change;
use crate::workspace::Workspace;

pub fn classify(workspace: &Workspace, request: &Classify) -> Result<Heals> {
    let change = uncommitted(workspace, request.staged)?;
    change.with_tracer(workspace, |tracer| {
        let impacts = tracer.trace(&change.files)?;
        let edited = edited_specs(&change, tracer)?;
        let is_spec =
            |path: &str| tracer.model.spec_id(path).is_some() || edited.iter().any(|file| *file.path == *path);
        let outside: Vec<&FileImpact> = impacts
            .iter()
            .map(|file| &**file)
            .filter(|file| file.side != Side::Inert && !is_spec(&file.path))
            .collect();

        let mut specs = BTreeSet::new();
        for typed in &request.specs {
            let path = workspace.repo_path(typed)?;
            if !is_spec(&path) && !is_test_file(workspace, &change.new, &path) {
                return Err(suite::not_a_spec(typed));
            }
            specs.insert(path);
        }
        if specs.is_empty() {
            suite::chosen(workspace, tracer.model, None)?;
            let helped = outside.iter().filter(|file| file.side == Side::Test).flat_map(|file| &file.edges);
            specs.extend(helped.map(|edge| tracer.model.specs()[edge.spec].path.clone()));
            specs.extend(edited.iter().map(|file| file.path.clone()));
        }

        let outside_files: Vec<String> =
            outside.iter().filter(|file| !specs.contains(&file.path)).map(|file| file.path.to_string()).collect();
        let mut baseline = Baseline::new(workspace, tracer, &change.new, &impacts);
        let mut heals = Vec::new();
        for spec in &specs {
            let file = change.files.iter().find(|file| file.path == *spec);
            let changes = file.map(|file| changes(workspace, file)).unwrap_or_default();
            let bucket = changes.iter().map(|change| change.edit.bucket).max();
            let (finding, baseline_lock_evidence) = baseline.check(spec, &changes)?.unzip();
            let name_at_head = file.and_then(|file| file.old_path.as_ref()).unwrap_or(spec);
            let mut heal = Heal {
                spec: spec.to_string(),
                bucket,
                disposition: disposition(bucket, &outside_files),
                baseline_lock: finding.map(Finding::lock),
                baseline_lock_evidence,
                edits: changes.into_iter().map(|change| change.edit).collect(),
                outside_files: outside_files.clone(),
                justification: String::new(),
                trailers: bucket.map(Bucket::trailers).unwrap_or_default(),
                history: history::with_pending(workspace, spec, name_at_head, request.window, bucket)?,
            };
            heal.edits.dedup();
            heal.justification = justification(&heal, finding, file.is_some());
            heals.push(heal);
        }
        let trailers = heals.iter().filter_map(|heal| heal.bucket).max().map(Bucket::trailers).unwrap_or_default();
        Ok(Heals { heals, trailers })
    })
}

/// Only the trailers for one commit of every edited spec. It reads no history and traces nothing, since a hook waits.
pub fn trailers(workspace: &Workspace, staged: bool) -> Result<Vec<String>> {
    let change = uncommitted(workspace, staged)?;
    change.with_tracer(workspace, |tracer| {
        let edits = edited_specs(&change, tracer)?.into_iter().flat_map(|file| changes(workspace, file));
        Ok(edits.map(|change| change.edit.bucket).max().map(Bucket::trailers).unwrap_or_default())
    })
}

fn uncommitted(workspace: &Workspace, staged: bool) -> Result<Change> {
    let old = workspace.git()?.head_snapshot()?;
    let new = if staged { workspace.staged_snapshot()? } else { workspace.snapshot()? };
    Ok(Change::between(workspace, old, new))
}

/// A new spec mends nothing, but deleting one is a way to make a suite green.
fn edited_specs<'a>(change: &'a Change, tracer: &Tracer) -> Result<Vec<&'a ChangedFile>> {
    let is_spec_now = |file: &ChangedFile| tracer.model.spec_id(&file.path).is_some();
    let may_have_left =
        change.files.iter().any(|file| file.status != Status::Modified && file.old.is_some() && !is_spec_now(file));
    let old_model = may_have_left.then(tracer.old_model).transpose()?;
    let was_spec = |file: &ChangedFile| {
        let old_path: &RepoPath = file.old_path.as_ref().unwrap_or(&file.path);
        old_model.as_ref().is_some_and(|model| model.spec_id(old_path).is_some())
    };
    Ok(change
        .files
        .iter()
        .filter(|file| file.status != Status::Added && (is_spec_now(file) || was_spec(file)))
        .collect())
}

fn changes(workspace: &Workspace, file: &ChangedFile) -> Vec<compare::Change> {
    let content = |blob| workspace.library().bytes(&file.path, blob);
    match (file.old.map(content), file.new.map(content)) {
        (Some(Some(old)), Some(Some(new))) => compare(&file.path, &old, &new),
        (None, _) => Vec::new(),
        (_, None) => vec![compare::whole_file("the spec was deleted")],
        _ => vec![compare::whole_file("not compared: it is too large, or could not be read")],
    }
}

fn disposition(bucket: Option<Bucket>, outside_files: &[String]) -> Option<Disposition> {
    match bucket {
        _ if !outside_files.is_empty() => Some(Disposition::HumanReview),
        Some(Bucket::FlowData) => Some(Disposition::HumanReview),
        Some(Bucket::AssertionValue) => Some(Disposition::BaselineLockCheck),
        Some(Bucket::Locator) => Some(Disposition::Cleared),
        None => None,
    }
}

/// What changed, which check ran, and the verdict.
fn justification(heal: &Heal, finding: Option<Finding>, is_touched: bool) -> String {
    let deciding = heal.edits.iter().filter(|edit| Some(edit.bucket) == heal.bucket);
    let kinds: BTreeSet<&str> = deciding.map(|edit| edit.what.as_str()).collect();
    let mut parts = vec![match () {
        () if !kinds.is_empty() => wording::some(kinds, 3),
        () if is_touched => "at most, tests were added or the spec's layout, comments or name changed".to_owned(),
        () => "the spec is unchanged".to_owned(),
    }];
    if !heal.outside_files.is_empty() {
        parts.push(format!("{} changed too", wording::count(heal.outside_files.len(), "other file")));
    }
    parts.extend(heal.baseline_lock.map(|lock| format!("baseline lock {lock}")));
    let verdict = match (heal.disposition, finding) {
        (Some(Disposition::HumanReview), _) => "a person must review it",
        (_, Some(Finding::FollowsTheChange)) => "the code now declares the new value, so confirm that this was meant",
        (_, Some(Finding::Contradicted)) => "restore the value, or change what the code declares",
        (_, Some(Finding::SourceChanged)) => "confirm that the change to the app was meant to give the new value",
        (_, Some(Finding::Loosened)) => "restore the assertion, or confirm that it may accept more",
        (_, Some(Finding::NoEvidence)) => "a person must confirm the new value",
        (_, Some(Finding::Declared)) => "the code agrees with the new value",
        (Some(_), None) => "no expectation changed, so it is cleared",
        (None, None) if is_touched => "this is no heal",
        (None, None) => "this is no heal, and a pass without an edit suggests a flake",
    };
    format!("{}: {verdict}", parts.join("; "))
}
