//! Adds the learned edges to what tracing found.

use std::sync::{Arc, Mutex};

use base::change::ChangedFile;
use base::lock;
use base::snapshot::Snapshot;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::learn::FILE_NAME;
use e2e_impactd_proto::terms::{CauseKind, Confidence, Side, Signal, Tier};
use facts::{At, FileId};
use impact::config::Config;
use impact::{Edge, FileImpact, Lead};
use model::{Model, SpecId};

use super::record::{Learned, Measurement, SpecRecord};
use super::{fingerprint, record};
use crate::workspace::Workspace;

pub struct Amendment<'a> {
    model: &'a Model,
    config: &'a Config,
    learned: Option<Arc<Learned>>,
}

impl<'a> Amendment<'a> {
    pub fn read(workspace: &'a Workspace, model: &'a Model) -> Result<Self> {
        let learned = record::read(workspace.root())?.map(parse_once).transpose()?;
        Ok(Self { model, config: workspace.config()?, learned })
    }

    /// `impacts` has one entry for each of `changed`.
    pub fn apply(&self, changed: &[ChangedFile], impacts: &mut [Arc<FileImpact>]) {
        for impact in impacts.iter_mut().filter(|impact| impact.path.as_str() == FILE_NAME).map(Arc::make_mut) {
            (impact.side, impact.harmless) = (Side::Inert, Some("learned edges".to_owned()));
            impact.edges.clear();
            impact.causes.clear();
        }
        let Self { model, config, learned: Some(learned) } = self else { return };
        let records = learned.specs.iter().filter_map(|(path, record)| Some((model.spec_id(path)?, record))).collect();
        let measured = Measured { model, snapshot: model.snapshot(), config, records };
        for (file, impact) in changed.iter().zip(impacts.iter_mut().map(Arc::make_mut)) {
            measured.add_visits(impact);
            measured.add_executions(file, impact);
        }
    }
}

/// A daemon parses the file again only when its content differs.
fn parse_once(bytes: Vec<u8>) -> Result<Arc<Learned>> {
    static LAST: Mutex<Option<(Vec<u8>, Arc<Learned>)>> = Mutex::new(None);
    let mut last = lock(&LAST);
    if let Some((_, learned)) = last.as_ref().filter(|(parsed, _)| *parsed == bytes) {
        return Ok(learned.clone());
    }
    let learned = Arc::new(Learned::parse(&bytes)?);
    *last = Some((bytes, learned.clone()));
    Ok(learned)
}

struct Measured<'a> {
    model: &'a Model,
    snapshot: &'a Snapshot,
    config: &'a Config,
    records: Vec<(SpecId, &'a SpecRecord)>,
}

impl Measured<'_> {
    fn add_visits(&self, impact: &mut FileImpact) {
        let mut is_newly_covered = false;
        for (place, covered) in &mut impact.places {
            for &(spec, record) in &self.records {
                // A route whose file has gone was moved, and is still the same route.
                let mut routes = record.visited.reached.iter().filter(|seen| seen.route == place.route);
                if !routes.any(|seen| seen.file == place.file || !self.snapshot.contains_key(seen.file.as_str())) {
                    continue;
                }
                let is_direct = place.file == impact.path.as_str();
                let tier = if is_direct { Tier::MustRun } else { Tier::ShouldRun };
                let mut edge = self.edge(spec, &impact.path, tier, Confidence::Medium, &place.route);
                Arc::make_mut(&mut edge.reason).via.extend((!is_direct).then(|| FileId::named(&place.file)));
                impact.edges.push(edge);
                if !*covered && self.is_current(spec, &record.visited) {
                    (*covered, is_newly_covered) = (true, true);
                }
            }
        }
        if is_newly_covered && self.config.trust_measured {
            impact.causes.retain(|cause| cause.kind != CauseKind::Uncovered);
        }
    }

    fn add_executions(&self, file: &ChangedFile, impact: &mut FileImpact) {
        // A measurement overrules a guess that the file is inert, but neither the team's word nor an empty edit.
        let is_empty_edit = impact.harmless.is_some() && impact.side != Side::Inert;
        if is_empty_edit || self.config.inert.is_match(file.path.as_str()) {
            return;
        }
        let path = file.old_path.as_ref().unwrap_or(&file.path);
        let has_executed = |record: &SpecRecord| {
            [path, &file.path].into_iter().any(|path| record.executed.reached.contains(path.as_str()))
        };
        let executors: Vec<SpecId> =
            self.records.iter().filter(|(_, record)| has_executed(record)).map(|&(spec, _)| spec).collect();
        if executors.is_empty() {
            return;
        }
        if impact.side == Side::Inert {
            (impact.side, impact.harmless) = (Side::Source, None);
        }
        let edge = |spec, tier, confidence, value| self.edge(spec, &file.path, tier, confidence, value);
        impact.edges.extend(executors.iter().map(|&spec| edge(spec, Tier::MustRun, Confidence::High, "executed")));

        if self.config.trust_measured && impact.causes.iter().any(|cause| cause.kind == CauseKind::Unmapped) {
            impact.causes.retain(|cause| cause.kind != CauseKind::Unmapped);
            let others = SpecId::all().take(self.model.specs().len()).filter(|spec| !executors.contains(spec));
            let doubts = others.filter_map(|spec| Some((spec, self.doubt(spec)?)));
            impact.edges.extend(doubts.map(|(spec, doubt)| edge(spec, Tier::ShouldRun, Confidence::Low, doubt)));
        }
    }

    /// Why a spec's coverage cannot vouch that it leaves a file alone.
    fn doubt(&self, spec: SpecId) -> Option<&'static str> {
        let coverage = self.records.iter().find(|(other, _)| *other == spec).map(|(_, record)| &record.executed);
        match coverage.filter(|coverage| coverage.has_passed()) {
            None => Some("never measured"),
            Some(coverage) if !self.is_current(spec, coverage) => Some("edited since it was measured"),
            Some(_) => None,
        }
    }

    fn is_current<T: Ord>(&self, spec: SpecId, measurement: &Measurement<T>) -> bool {
        measurement.is_of(&fingerprint(self.model, self.snapshot, spec))
    }

    fn edge(&self, spec: SpecId, changed: &str, tier: Tier, confidence: Confidence, value: &str) -> Edge {
        let at = At::top(FileId::named(&self.model.specs()[spec].path));
        Edge::new(spec, tier, Lead::direct(Signal::Measured, value, confidence, changed), at)
    }
}
