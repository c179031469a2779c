//! What a query makes of a recording. A record always adds specs, and only a fresh one takes any away.

mod edit;
mod fresh;
mod signals;
mod witness;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path::RepoPath;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::record::Freshness;
use e2e_impactd_proto::terms::{CauseKind, Confidence, RunAllCause, Side, Signal, Status, Tier};
use facts::{At, FileId};
use impact::config::Uncovered;
use impact::{Edge, FileImpact, Lead, Tracer};
use model::SpecId;

use self::edit::{Edit, How};
use self::fresh::{State, States};
use self::witness::{Runners, Witness};
use super::data::Recording;
use super::outline::{Language, Outline, Parsed};
use crate::intake::Change;
use crate::workspace::Workspace;

/// `impacts` has one entry for each changed file. Gives nothing where there is no recording.
pub fn amend(
    workspace: &Workspace,
    named: &[String],
    change: &Change,
    tracer: &Tracer,
    impacts: &mut [Arc<FileImpact>],
) -> Result<Option<Freshness>> {
    let Some(recording) = super::find(workspace, named)? else { return Ok(None) };
    let states = States::at(workspace, &recording, &change.old, tracer)?;
    let amender = Amender { recording: &recording, states: &states, tracer, witness: Witness::new(&recording, tracer) };
    let own_files: Vec<_> = named.iter().filter_map(|name| workspace.repo_path(name).ok()).collect();
    for (file, impact) in change.files.iter().zip(impacts) {
        if own_files.contains(&file.path) {
            let impact = Arc::make_mut(impact);
            (impact.side, impact.harmless) = (Side::Inert, Some("a recording".to_owned()));
            impact.edges.clear();
            impact.causes.clear();
        } else if Language::of(&file.path).is_some() && !tracer.config.inert.is_match(file.path.as_str()) {
            amender.amend(file, Arc::make_mut(impact));
        }
    }
    Ok(Some(states.summary(tracer.model)))
}

/// The files whose measurement decides who is affected by an edit; none where tracing's answer must stand.
fn measured_files<'e>(
    edit: &'e Edit,
    file: &ChangedFile,
    traced: &FileImpact,
    tracer: &Tracer,
    witness: &Witness,
) -> Option<BTreeSet<&'e RepoPath>> {
    let is_left_to_tracing = edit.is_open_ended
        || file.is_mode_changed
        || traced.side != Side::Source
        || tracer.config.global.is_match(file.path.as_str())
        || edit.functions.is_empty() && Language::of(&file.path) != Some(Language::Python);
    let mut paths: BTreeSet<_> = edit.functions.keys().map(|(path, _)| path).collect();
    if file.status == Status::Added {
        paths.remove(&file.path);
    }
    (!is_left_to_tracing && witness.has_seen(&paths)).then_some(paths)
}

struct Amender<'a> {
    recording: &'a Recording,
    states: &'a States,
    tracer: &'a Tracer<'a>,
    witness: Witness<'a>,
}

impl Amender<'_> {
    fn amend(&self, file: &ChangedFile, impact: &mut FileImpact) {
        let edit = self.edit(file);
        let runners = self.witness.runners(&edit);
        let executed = self.executions(file, &runners);
        if let Some(paths) = measured_files(&edit, file, impact, self.tracer, &self.witness) {
            self.narrow(file, impact, &runners, &self.vouchers(&paths), &executed);
        }
        if !executed.is_empty() {
            impact.side = if impact.side == Side::Inert { Side::Source } else { impact.side };
            impact.harmless = None;
            impact.edges.extend(executed.into_values());
        }
    }

    fn edit(&self, file: &ChangedFile) -> Edit {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let old = file.old.and_then(|blob| Parsed::read(old_path, blob, self.tracer.library));
        let recorded = || self.recording.runs().find_map(|run| Some(&run.loaded.get(old_path.as_str())?.outline));
        match (self.tracer.model.project.id(&file.path), file.status, &old) {
            (Some(id), Status::Added, _) => Edit::of(self.tracer, id, Some(&Outline::default())),
            (Some(id), Status::Modified, Some(old)) => Edit::of(self.tracer, id, Some(&old.outline)),
            (Some(id), Status::Modified, None) => {
                // It may have lost any function that was recorded.
                let mut edit = Edit::of_lost_file(old_path, recorded());
                let current = Edit::of(self.tracer, id, None);
                edit.functions.extend(current.functions);
                Edit { is_open_ended: current.is_open_ended || file.old.is_some(), ..edit }
            }
            _ => Edit::of_lost_file(old_path, recorded()),
        }
    }

    /// For each spec that ran a function, an edge that names the rarest one.
    fn executions(&self, file: &ChangedFile, all: &[Runners]) -> BTreeMap<SpecId, Edge> {
        let (mut edges, mut done) = (BTreeMap::new(), BTreeSet::new());
        for runners in all {
            let is_direct = runners.path == *file.old_path.as_ref().unwrap_or(&file.path);
            let (tier, via) = match is_direct {
                true => (Tier::MustRun, Vec::new()),
                false => (Tier::ShouldRun, vec![FileId::named(&runners.path)]),
            };
            for &(run, crowd) in runners.by_run.iter().filter(|(_, crowd)| done.insert(std::ptr::from_ref(*crowd))) {
                for spec in run.paths(crowd).filter_map(|spec| self.tracer.model.spec_id(spec)) {
                    edges.entry(spec).or_insert_with(|| {
                        let lead = Lead::direct(
                            Signal::Measured,
                            format!("ran {}", runners.label),
                            Confidence::High,
                            &file.path,
                        );
                        self.edge(spec, tier, Lead { via: via.clone(), ..lead })
                    });
                }
            }
        }
        edges
    }

    /// For each spec, whether its record shows all that it runs of these files.
    fn vouchers(&self, paths: &BTreeSet<&RepoPath>) -> Vec<bool> {
        let mut blind = BTreeSet::new();
        for (index, checkout) in self.recording.checkouts.iter().enumerate() {
            for run in &checkout.runs {
                blind.extend(run.paths(&self.witness.blind(run, paths)).map(|spec| (index, spec)));
            }
        }
        let vouches = |spec: &str| match self.states.of(spec) {
            Some(State::Fresh(checkout)) => !blind.contains(&(*checkout, spec)),
            _ => false,
        };
        self.tracer.model.specs().iter().map(|spec| vouches(&spec.path)).collect()
    }

    fn narrow(
        &self,
        file: &ChangedFile,
        impact: &mut FileImpact,
        all: &[Runners],
        vouchers: &[bool],
        executed: &BTreeMap<SpecId, Edge>,
    ) {
        let is_idle = |runners: &&Runners| runners.count() == 0 && (runners.how == How::Edited || executed.is_empty());
        let idle = all.iter().find(is_idle);
        let accepts_gap = self.tracer.config.uncovered == Uncovered::SafetyNet;
        let others: Vec<SpecId> = SpecId::all().take(vouchers.len()).filter(|&spec| !vouchers[spec]).collect();
        // That no spec runs a function is known only if every spec says so.
        let is_undecided = idle.is_some() && !others.is_empty() && !accepts_gap;
        let is_global = impact.causes.iter().any(|cause| cause.kind == CauseKind::Global);
        let is_run_by_all =
            || SpecId::all().take(vouchers.len()).all(|spec| !vouchers[spec] || executed.contains_key(&spec));
        if others.len() == vouchers.len() || is_undecided || is_global && is_run_by_all() {
            return;
        }
        let ran_everything = impact::select::binding_causes(impact, self.tracer.config).next().is_some();
        let sought = LazyCell::new(|| signals::in_edited_code(self.tracer, file));
        let is_direct = |lead: &Lead| match lead.signal {
            Signal::Route | Signal::Api | Signal::Doubt => false,
            Signal::TestId | Signal::Selector | Signal::Text => {
                sought.as_ref().is_none_or(|sought| sought.contains(&lead.value))
            }
            _ => true,
        };
        impact.edges.retain(|edge| !vouchers[edge.spec] || is_direct(&edge.reason));
        impact.causes.clear();
        if ran_everything && !all.is_empty() {
            let unsure = others.into_iter().filter(|spec| !executed.contains_key(spec));
            for spec in unsure {
                let lead = Lead::direct(
                    Signal::Measured,
                    "no record that vouches for this file",
                    Confidence::Low,
                    &impact.path,
                );
                impact.edges.push(self.edge(spec, Tier::ShouldRun, lead));
            }
        }
        match idle {
            Some(idle) => impact.causes.push(uncovered(&impact.path, &idle.label)),
            None if all.is_empty() => impact.harmless = Some("only comments or layout changed".to_owned()),
            None => impact.places.iter_mut().for_each(|(_, covered)| *covered = true),
        }
    }

    fn edge(&self, spec: SpecId, tier: Tier, lead: Lead) -> Edge {
        Edge::new(spec, tier, lead, At::top(self.tracer.model.suites.spec_files()[spec]))
    }
}

fn uncovered(path: &str, function: &str) -> RunAllCause {
    RunAllCause {
        path: path.to_owned(),
        kind: CauseKind::Uncovered,
        reason: format!("no spec executed {function} in the recording"),
        cure: Some(
            "add a spec that runs it, or accept the gap with `uncovered = \"safety-net\"` in e2e-impact.toml"
                .to_owned(),
        ),
    }
}
