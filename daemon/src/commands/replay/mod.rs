//! Answers `replay`: selects for each of the last commits, read from git alone, under today's configuration.

mod line;
mod suggestions;
mod trial;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use base::repo_path;
use e2e_impactd_proto::replay::{FileCount, KindCount, Replay, ReplayedCommit};
use e2e_impactd_proto::terms::{CauseKind, RunAllCause, Warning};
use e2e_impactd_proto::{Result, wording};
use impact::select::{Catalogue, Choice};

use self::line::Step;
use self::trial::Trial;
use crate::commands::query;
use crate::intake::{Change, with_tracer};
use crate::workspace::Workspace;

struct Outcome {
    commit: ReplayedCommit,
    /// The specs that would have run, had nothing forced them all to.
    traced: BTreeSet<String>,
}

pub fn answer(workspace: &Workspace, count: usize, config: Option<&str>) -> Result<Replay> {
    let git = workspace.git()?;
    let mut warnings = Vec::new();
    let steps = line::history(git, count, &mut warnings)?;
    let mut outcomes = Vec::new();
    // The folders in which tracing works, which no suggestion may sweep up.
    let mut understood = BTreeSet::new();
    let mut without_suite = None;
    let (mut specs, mut cochanges) = (Vec::new(), Vec::new());
    let mut done = 0;
    line::walk(workspace, &steps, |step, sides| {
        workspace.insist_on_a_listener()?;
        workspace.report_commits_replayed(done, steps.len());
        done += 1;
        let change = Change::between(workspace, sides.old.snapshot().clone(), sides.new.snapshot().clone());
        let trial = with_tracer(workspace, &sides.new, &|| Ok(sides.old.clone()), |tracer| {
            let catalogue = match crate::commands::suite::chosen(workspace, tracer.model, config) {
                Ok(only) => Catalogue::of(tracer.model, only),
                Err(error) => {
                    without_suite.get_or_insert(error);
                    return Ok(None);
                }
            };
            let findings = query::trace(workspace, &change, tracer)?;
            let traced = findings.impacts.iter().filter(|impact| !impact.edges.is_empty() || !impact.places.is_empty());
            let mut known: Vec<_> = traced.map(|impact| impact.path.to_string()).collect();
            if outcomes.is_empty() {
                known.extend(tracer.model.places().map(|(place, _)| place.file));
                specs.extend(catalogue.ids().map(|spec| catalogue.path(spec)));
                known.extend(specs.iter().cloned());
            }
            understood.extend(known.iter().flat_map(|path| repo_path::ancestors(path)).map(str::to_owned));
            outcomes.push(Outcome::of(
                step,
                &Choice::new(&catalogue, &findings, tracer.config),
                catalogue.ids().count(),
            ));
            Ok(Trial::of(&catalogue, &findings))
        })?;
        if let (Some(trial), Some(parent)) = (trial, step.parent) {
            cochanges.extend(trial.run(workspace, sides, [parent, step.commit], config)?);
        }
        Ok(())
    })?;
    match without_suite {
        Some(error) if outcomes.is_empty() => return Err(error),
        Some(_) => {
            let left_out = wording::count(steps.len() - outcomes.len(), "commit");
            warnings.push(Warning::new("replay", format!("left out {left_out} that had no suite")));
        }
        None => {}
    }
    Ok(Replay {
        share_run: mean_share(&outcomes, |outcome| outcome.commit.run),
        run_all: outcomes.iter().filter(|outcome| outcome.commit.run_all).count() as f64 / outcomes.len() as f64,
        kinds: kinds(&outcomes),
        files: files(&outcomes),
        suggestions: suggestions::ranked(&outcomes, &understood, &specs),
        commits: outcomes.into_iter().map(|outcome| outcome.commit).collect(),
        catch: trial::catch(cochanges),
        time: None,
        specs,
        warnings,
    })
}

impl Outcome {
    fn of(step: &Step, choice: &Choice, specs: usize) -> Self {
        let traced: BTreeSet<_> = choice.traced().map(|spec| choice.catalogue.path(spec)).collect();
        let run_all = !choice.causes().is_empty();
        let commit = ReplayedCommit {
            commit: step.commit.to_string(),
            subject: step.subject.clone(),
            run: if run_all { specs } else { traced.len() },
            specs,
            run_all,
            run_all_causes: choice.causes().to_vec(),
            skipped: choice.skipped(),
        };
        Self { commit, traced }
    }
}

fn mean_share(outcomes: &[Outcome], run: impl Fn(&Outcome) -> usize) -> f64 {
    let shares = outcomes.iter().map(|outcome| run(outcome) as f64 / outcome.commit.specs as f64);
    shares.sum::<f64>() / outcomes.len() as f64
}

fn kinds(outcomes: &[Outcome]) -> Vec<KindCount> {
    let count = |kind| {
        let is_forced = |outcome: &&Outcome| outcome.commit.run_all_causes.iter().any(|cause| cause.kind == kind);
        KindCount { kind, commits: outcomes.iter().filter(is_forced).count() }
    };
    let mut kinds = [CauseKind::Global, CauseKind::Unmapped, CauseKind::Uncovered].map(count).to_vec();
    kinds.retain(|kind| kind.commits > 0);
    kinds.sort_by_key(|kind| Reverse(kind.commits));
    kinds
}

fn files(outcomes: &[Outcome]) -> Vec<FileCount> {
    let mut files: BTreeMap<&str, Vec<&RunAllCause>> = BTreeMap::new();
    for causes in outcomes.iter().flat_map(|outcome| outcome.commit.run_all_causes.chunk_by(|a, b| a.path == b.path)) {
        files.entry(&causes[0].path).or_default().push(&causes[0]);
    }
    let count = |causes: Vec<&RunAllCause>| {
        let RunAllCause { path, kind, mut reason, .. } = causes[0].clone();
        let others = causes.iter().filter(|cause| cause.reason != reason).count();
        if others > 0 {
            reason = format!("{reason}; other reasons in {}", wording::count(others, "commit"));
        }
        FileCount { path, kind, reason, commits: causes.len() }
    };
    let mut files: Vec<_> = files.into_values().map(count).collect();
    files.sort_by_key(|file| Reverse(file.commits));
    files
}
