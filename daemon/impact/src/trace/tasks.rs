//! Changed files that the suites' runs use: scripts, CI jobs, containers, and what their commands name.

use std::collections::BTreeSet;

use base::decode;
use e2e_impactd_proto::terms::Side;
use facts::tasks::{COMMON, Task};
use facts::{FileId, Inert, Kind, ShellPart};
use model::Model;
use model::graph::Standing;
use model::run::SuiteSet;

use super::file::{Traced, Tracing};

/// Whether it is for [`trace`] to say that the file is inert.
pub fn may_be_run(model: &Model, file: FileId) -> bool {
    let is_deployed = model.graph.standing(file) == Standing::Inert(Inert::Tooling) && !model.run.deployed().is_empty();
    !model.project.is_source(file) && (is_deployed || model.run.holds_tasks(file))
}

/// For a file that is not source. False where it is to be traced through whatever code names it.
pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) -> Traced<bool> {
    let (run, standing) = (&model.run, model.graph.standing(file));
    if standing == Standing::Shell(ShellPart::Run)
        && let Some(naming) = run.named_files().get(&file)
    {
        tracing.global_for(model, &naming.suites, &format!("{} uses it when the suite runs", naming.by));
        return Ok(true);
    }
    let is_by_task = match standing {
        Standing::Inert(Inert::Documentation) => run.holds_tasks(file),
        Standing::Inert(_) | Standing::Shell(ShellPart::Run) => true,
        Standing::Shell(ShellPart::BuildConfig) => run.holds_tasks(file) && run.is_known(),
        _ => false,
    };
    if !is_by_task {
        return Ok(false);
    }
    let (suites, names) = changed_and_run(tracing, model, file, is_edit)?;
    let is_workflow = model.project.nature(file).is(Kind::WORKFLOW);
    if !suites.is_empty() {
        let reason = match (names.iter().find(|name| *name != COMMON), is_workflow) {
            (Some(job), true) => format!("its job `{job}` is part of the CI workflow that runs the suite"),
            (None, true) => "it is the CI workflow that runs the suite".to_owned(),
            (Some(task), false) => format!("its `{task}` is started when the suite runs"),
            (None, false) => "it is used when the suite runs".to_owned(),
        };
        tracing.global_for(model, &suites, &reason);
    } else if standing == Standing::Inert(Inert::Tooling) && !run.deployed().is_empty() {
        tracing.global_for(model, run.deployed(), "it may shape the deployment that the suite runs against");
    } else {
        tracing.impact.side = Side::Inert;
        match standing {
            Standing::Inert(kind) => tracing.harmless(kind),
            _ => tracing.harmless("only parts that no suite runs changed"),
        }
    }
    Ok(true)
}

/// Of a manifest's changed keys, traces those that are its tasks, and hands back the rest.
pub fn trace_scripts(tracing: &mut Tracing, model: &Model, file: FileId, keys: Vec<String>) -> Traced<Vec<String>> {
    if !model.run.is_known() || !model.run.holds_tasks(file) {
        return Ok(keys);
    }
    let (mut suites, names) = changed_and_run(tracing, model, file, true)?;
    let package = model.project.package_of(file);
    suites.retain(|&suite| !model.suites.setups.contains(suite) || model.scope.drives(suite, package));
    if let Some(name) = names.first() {
        tracing.global_for(model, &suites, &format!("its script `{name}` is started when the suite runs"));
    }
    Ok(keys.into_iter().filter(|key| !key.starts_with("scripts.")).collect())
}

/// The tasks of a file that differ and that a suite runs, before the change or after it, with those suites.
fn changed_and_run(
    tracing: &Tracing,
    model: &Model,
    file: FileId,
    is_edit: bool,
) -> Traced<(SuiteSet, BTreeSet<String>)> {
    let old_blob = if is_edit && !tracing.changed.is_mode_changed { tracing.changed.old } else { None };
    let old_text = old_blob.and_then(|blob| tracing.sides.library.bytes(&file, blob)).map(|bytes| decode(&bytes));
    let old = old_text.and_then(|text| model.project.languages.tasks(&file, &text)).unwrap_or_default();
    let versions = |tasks: &[Task]| BTreeSet::from_iter(tasks.iter().map(|task| (task.name.clone(), task.hash)));
    let (before, after) = (versions(&old), versions(model.run.tasks_of(file)));
    let changed: BTreeSet<_> = before.symmetric_difference(&after).map(|(name, _)| name).collect();
    let old_model = if before.is_subset(&after) { None } else { Some(tracing.sides.old()?) };
    let (mut suites, mut names) = (SuiteSet::new(), BTreeSet::new());
    for side in [model].into_iter().chain(old_model) {
        for (name, running) in side.run.task_files().get(&file).into_iter().flatten() {
            if changed.contains(name) {
                suites.extend(running);
                names.insert(name.clone());
            }
        }
    }
    Ok((suites, names))
}
