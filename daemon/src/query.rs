//! Answers `query` and `specs`: reads the intake, traces it, and hands what was found to `select`.

use e2e_impactd_proto::order::Ranked;
use e2e_impactd_proto::query::{Intake, Query, RunList, Selection, SignalEntry, SpecEntry, SpecList};
use e2e_impactd_proto::terms::{Side, Status, Warning};
use e2e_impactd_proto::wording;
use e2e_impactd_proto::{Error, Result};

use crate::change::ChangedFile;
use crate::engine::Workspace;
use crate::impact::{FileImpact, Tracer};
use crate::intake::Change;
use crate::intake::description::Description;
use crate::intake::matrix::Matrix;
use crate::model::{Model, Spec};
use crate::order::{self, Setting};
use crate::repo_path::RepoPath;
use crate::select::{Catalogue, Choice, Findings};

/// Only the specs to run.
pub fn run_list(workspace: &Workspace, query: &Query) -> Result<RunList> {
    choose(workspace, query, |choice, ranking| choice.into_run_list(ranking))
}

/// The specs to run, with every explanation.
pub fn selection(workspace: &Workspace, query: &Query) -> Result<Selection> {
    let mut selection = choose(workspace, query, |choice, ranking| choice.into_selection(ranking))?;
    crate::heal::mark_repeat_heals(workspace, &mut selection.impacted);
    Ok(selection)
}

pub fn specs(workspace: &Workspace, config: Option<&str>) -> Result<SpecList> {
    workspace.config()?;
    let model = workspace.model()?;
    let only = suite(workspace, &model, config)?;
    let entry = |(id, spec): (usize, &Spec)| SpecEntry {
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
        model.specs().iter().enumerate().filter(|(_, spec)| only.is_none_or(|only| spec.suites.contains(&only)));
    Ok(SpecList { specs: specs.map(entry).collect(), warnings: model.warnings() })
}

/// What each changed file reaches.
pub fn trace(workspace: &Workspace, change: &Change, tracer: &Tracer) -> Result<Findings> {
    let mut findings = Findings::new(change.scope.clone());
    findings.impacts = tracer.trace(&change.files)?;
    crate::learn::amend(workspace, tracer.model, &change.new, &change.files, &mut findings.impacts)?;
    // The intake knows best why a path is unknown.
    for impact in
        findings.impacts.iter_mut().filter(|impact| change.causes.iter().any(|cause| cause.path == *impact.path))
    {
        impact.causes.clear();
        impact.harmless = None;
        impact.side = if impact.side == Side::Inert { Side::Source } else { impact.side };
    }
    findings.changed = change.files.clone();
    findings.causes = change.causes.clone();
    findings.warnings = [change.warnings.clone(), tracer.model.warnings()].concat();
    Ok(findings)
}

/// Traces each of `paths` as if it had changed throughout, and hands over what it reaches.
pub fn trace_each(workspace: &Workspace, paths: &[RepoPath], mut take: impl FnMut(FileImpact)) -> Result<()> {
    // A file's every reason takes far more memory than what callers keep of it.
    const BATCH: usize = 24;
    let mut change = Change::read(workspace, &Intake::Files(Vec::new()))?;
    for batch in paths.chunks(BATCH) {
        change.files = batch.iter().map(|path| ChangedFile::throughout(path, &change.new)).collect();
        let findings = change.with_tracer(workspace, |tracer| trace(workspace, &change, tracer))?;
        findings.impacts.into_iter().for_each(&mut take);
    }
    Ok(())
}

/// The index of the suite that `config` names, if it names one. It is an error for there to be no spec to choose.
pub fn suite(workspace: &Workspace, model: &Model, config: Option<&str>) -> Result<Option<usize>> {
    if model.specs().is_empty() {
        return Err(no_suite(workspace));
    }
    let only = named_suite(workspace, model, config)?;
    if let (Some(index), Some(typed)) = (only, config)
        && !has_specs(model, index)
    {
        return Err(Error::input(format!("{typed} selects no spec"), "check where it looks for specs"));
    }
    Ok(only)
}

fn named_suite(workspace: &Workspace, model: &Model, config: Option<&str>) -> Result<Option<usize>> {
    let Some(typed) = config else { return Ok(None) };
    let suites = model.suites();
    let position = |path: &str| suites.iter().position(|suite| suite.config.as_deref() == Some(path));
    // JSON gives configs from the root, and a script may pass one on from any folder.
    let index = position(&workspace.repo_path(typed)?).or_else(|| position(typed)).ok_or_else(|| {
        let cure = match wording::some(suites.iter().filter_map(|suite| suite.config.as_ref()), 10).as_str() {
            "" => "leave --config out, since this suite has no config file".to_owned(),
            known => format!("give --config one of: {known}"),
        };
        Error::input(format!("{typed} is not the config of a Playwright or Cypress suite"), cure)
    })?;
    Ok(Some(index))
}

fn no_suite(workspace: &Workspace) -> Error {
    Error::input(
        format!("no Playwright or Cypress suite was found in {}", workspace.root().display()),
        "run this where the specs are, or add the runner's config; `e2e-impactd doctor` shows what was found",
    )
}

fn has_specs(model: &Model, suite: usize) -> bool {
    model.specs().iter().any(|spec| spec.suites.contains(&suite))
}

fn empty_suite_warnings(model: &Model, only: Option<usize>) -> impl Iterator<Item = Warning> {
    let is_empty = move |index: usize| only.is_none_or(|only| only == index) && !has_specs(model, index);
    let suites = model.suites().iter().enumerate().filter(move |(index, _)| is_empty(*index));
    suites.filter_map(|(_, suite)| suite.config.as_ref()).map(|config| {
        let message = format!("no spec of {config} was found, so `run` and the runners' formats run that suite whole");
        Warning::new("empty-suite", message)
    })
}

fn choose<T>(workspace: &Workspace, query: &Query, answer: impl FnOnce(Choice, Vec<Ranked>) -> T) -> Result<T> {
    let matrix = query.rtm.as_ref().map(Matrix::read).transpose()?;
    let mut change = Change::read(workspace, &query.intake)?;
    if let Intake::Git { .. } = query.intake {
        let own: Vec<_> = query.own_files.iter().filter_map(|file| workspace.repo_path(file).ok()).collect();
        change.files.retain(|file| file.status != Status::Added || !own.contains(&file.path));
    }
    let description = change.scope.description.as_deref().map(Description::new).transpose()?;
    change.with_tracer(workspace, |tracer| {
        let model = tracer.model;
        let stand_ins = matrix.as_ref().filter(|_| description.is_some() && model.specs().is_empty());
        let stand_ins = stand_ins.map(Matrix::as_specs).unwrap_or_default();
        let catalogue = if query.is_for_runners && stand_ins.is_empty() && !model.suites().is_empty() {
            Catalogue::of(model, named_suite(workspace, model, query.config.as_deref())?)
        } else if stand_ins.is_empty() {
            Catalogue::of(model, suite(workspace, model, query.config.as_deref())?)
        } else {
            Catalogue { suites: &[], specs: &stand_ins, only: None, model: None }
        };
        let mut findings = trace(workspace, &change, tracer)?;
        findings.recording =
            crate::recording::amend(workspace, &query.recordings, &change, tracer, &mut findings.impacts)?;
        findings.warnings.extend(empty_suite_warnings(model, catalogue.only));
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
