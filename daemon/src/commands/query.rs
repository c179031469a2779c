//! Answers `query` and `specs`: reads the intake, traces it, and hands what was found to `select`.

use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path::RepoPath;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::learn::FILE_NAME as LEARNED_FILE;
use e2e_impactd_proto::order::Ranked;
use e2e_impactd_proto::query::{Intake, Query, RunList, Selection, SignalEntry, SpecEntry, SpecList};
use e2e_impactd_proto::terms::{Side, Status};
use impact::select::{Catalogue, Choice, Findings};
use impact::{FileImpact, Tracer};
use model::{Model, Spec, SpecId};

use super::learn::Amendment;
use super::{history, suite};
use crate::intake::Change;
use crate::intake::description::Description;
use crate::intake::matrix::Matrix;
use crate::order;
use crate::order::Setting;
use crate::workspace::Workspace;

/// Only the specs to run.
pub fn run_list(workspace: &Workspace, query: &Query) -> Result<RunList> {
    let is_bare = query.order.is_none() && query.rtm.is_none();
    choose(workspace, query, is_bare, |choice, ranking| choice.into_run_list(ranking))
}

/// The specs to run, with every explanation.
pub fn selection(workspace: &Workspace, query: &Query) -> Result<Selection> {
    let mut selection = choose(workspace, query, false, |choice, ranking| choice.into_selection(ranking))?;
    history::mark_repeat_heals(workspace, &mut selection.impacted);
    Ok(selection)
}

pub fn specs(workspace: &Workspace, config: Option<&str>) -> Result<SpecList> {
    workspace.config()?;
    let model = workspace.model()?;
    let only = suite::chosen(workspace, &model, config)?;
    let entry = |(id, spec): (SpecId, &Spec)| SpecEntry {
        path: spec.path.to_string(),
        framework: spec.framework,
        tags: spec.tags.clone(),
        configs: spec
            .suites
            .iter()
            .filter_map(|&suite| Some(model.suites()[suite].config.as_ref()?.to_string()))
            .collect(),
        projects: spec.projects.clone(),
        signals: (model.spec_signals(id).into_iter())
            .map(|found| SignalEntry { signal: found.signal, value: found.value, at: found.at, shared: found.shared })
            .collect(),
    };
    let specs =
        SpecId::all().zip(model.specs()).filter(|(_, spec)| only.is_none_or(|only| spec.suites.contains(&only)));
    Ok(SpecList { specs: specs.map(entry).collect(), warnings: model.warnings() })
}

/// What each changed file reaches.
pub fn trace(workspace: &Workspace, change: &Change, tracer: &Tracer) -> Result<Findings> {
    findings(workspace, change, tracer.model, tracer.trace(&change.files)?)
}

/// `impacts` has one entry for each changed file.
fn findings(workspace: &Workspace, change: &Change, model: &Model, impacts: Vec<Arc<FileImpact>>) -> Result<Findings> {
    let mut findings = Findings { impacts, ..Findings::new(change.scope.clone()) };
    Amendment::read(workspace, model)?.apply(&change.files, &mut findings.impacts);
    // The intake knows best why a path is unknown.
    for impact in
        findings.impacts.iter_mut().filter(|impact| change.causes.iter().any(|cause| cause.path == *impact.path))
    {
        let impact = Arc::make_mut(impact);
        impact.causes.clear();
        impact.harmless = None;
        impact.side = if impact.side == Side::Inert { Side::Source } else { impact.side };
    }
    findings.changed = change.files.clone();
    findings.causes = change.causes.clone();
    findings.warnings = [change.warnings.clone(), model.warnings()].concat();
    Ok(findings)
}

/// Traces each of `paths` in the working tree as if it had changed throughout. A file's every reason takes far more
/// memory than what callers `keep` of it.
pub fn trace_each<T: Send>(
    workspace: &Workspace,
    paths: &[RepoPath],
    keep: impl Fn(&FileImpact) -> T + Sync,
) -> Result<Vec<T>> {
    Change::read(workspace, &Intake::Files(Vec::new()))?.with_tracer(workspace, |tracer| {
        let amendment = Amendment::read(workspace, tracer.model)?;
        let amend_and_keep = |changed, impact| {
            let mut impacts = [impact];
            amendment.apply(&[changed], &mut impacts);
            keep(&impacts[0])
        };
        tracer.trace_throughout(paths, || workspace.insist_on_a_listener(), amend_and_keep)
    })
}

/// `is_bare` says that the answer is the specs alone, with no reason and no order.
fn choose<T>(
    workspace: &Workspace,
    query: &Query,
    is_bare: bool,
    answer: impl FnOnce(Choice, Vec<Ranked>) -> T,
) -> Result<T> {
    let matrix = query.rtm.as_ref().map(Matrix::read).transpose()?;
    let mut change = Change::read(workspace, &query.intake)?;
    if let Intake::Git { .. } = query.intake {
        let own: Vec<_> = query.own_files.iter().filter_map(|file| workspace.repo_path(file).ok()).collect();
        change.files.retain(|file| file.status != Status::Added || !own.contains(&file.path));
    }
    let description = change.scope.description.as_deref().map(Description::new).transpose()?;
    // A recording may narrow even what runs everything.
    let is_bare = is_bare && crate::recording::find(workspace, &query.recordings)?.is_none();
    if is_bare && let Some((model, file, impact)) = decisive(workspace, &change)? {
        change.files = vec![file];
        // Where everything runs, nothing need know where the specs go.
        let catalogue = Catalogue { model: None, ..catalogue(workspace, query, &model)? };
        let mut findings = findings(workspace, &change, &model, vec![impact])?;
        findings.warnings.extend(suite::empty_warnings(&model, catalogue.only));
        return Ok(answer(Choice::new(&catalogue, &findings, workspace.config()?), Vec::new()));
    }
    change.with_tracer(workspace, |tracer| {
        let (model, tracer) = (tracer.model, &Tracer { is_bare, ..*tracer });
        let stand_ins = matrix.as_ref().filter(|_| description.is_some() && model.specs().is_empty());
        let stand_ins = stand_ins.map(Matrix::as_specs).unwrap_or_default();
        let catalogue = if stand_ins.is_empty() {
            catalogue(workspace, query, model)?
        } else {
            Catalogue { suites: &[], specs: &stand_ins, only: None, model: None }
        };
        let mut findings = trace(workspace, &change, tracer)?;
        findings.recording =
            crate::recording::amend(workspace, &query.recordings, &change, tracer, &mut findings.impacts)?;
        findings.warnings.extend(suite::empty_warnings(model, catalogue.only));
        if let Some(description) = &description {
            description.apply(tracer, &change.new, &catalogue, &mut findings)?;
        }
        if let Some(matrix) = &matrix {
            matrix.apply(catalogue.specs, description.as_ref(), &mut findings);
        }
        if let Some(description) = &description {
            description.insist_on_a_match(&catalogue, matrix.as_ref().map(Matrix::areas), &findings)?;
        }
        let choice = Choice::new(&catalogue, &findings, tracer.config);
        let ranking = match &query.order {
            Some(request) => order::of(workspace, tracer, &choice, &Setting::of(workspace, &change), request),
            None => Vec::new(),
        };
        Ok(answer(choice, ranking))
    })
}

fn catalogue<'m>(workspace: &Workspace, query: &Query, model: &'m Model) -> Result<Catalogue<'m>> {
    let only = if query.is_for_runners && !model.suites().is_empty() { suite::named } else { suite::chosen };
    Ok(Catalogue::of(model, only(workspace, model, query.config.as_deref())?))
}

/// A file that runs everything whatever the others reach, with a model that may be only a draft's.
type Decisive = (Arc<Model>, ChangedFile, Arc<FileImpact>);

fn decisive(workspace: &Workspace, change: &Change) -> Result<Option<Decisive>> {
    workspace.config()?;
    // The intake's own cause for a file replaces what its trace says.
    let is_traced = |file: &&ChangedFile| {
        file.path.as_str() != LEARNED_FILE && change.causes.iter().all(|cause| cause.path != *file.path)
    };
    let traced: Vec<_> = change.files.iter().filter(is_traced).cloned().collect();
    let search = |model: Arc<Model>, is_draft: bool| {
        change.with_tracer_in(workspace, &model, |tracer| {
            let tracer = Tracer { is_bare: true, ..*tracer };
            let found = if is_draft { tracer.known_decisive_file(&traced) } else { tracer.decisive_file(&traced) };
            Ok(found.map(|(file, impact)| (model.clone(), file.clone(), impact)))
        })
    };
    match search(workspace.draft_of(&change.new), true)? {
        None => search(workspace.model_of(&change.new), false),
        found => Ok(found),
    }
}
