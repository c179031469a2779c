//! The answer, as a pure function of what the change reaches. Names no framework, and reads neither disk nor git.

mod doubts;
mod gap;
mod impact_map;
pub mod names;
mod quarantine;
mod review;
mod safety_net;
mod skip;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use e2e_impactd_proto::CONFIG_FILE;
use e2e_impactd_proto::order::Ranked;
use e2e_impactd_proto::query::{
    Changed, Impacted, IntakeKind, MapSource, RunList, Scope, Selection, Share, Traceability,
};
use e2e_impactd_proto::record::Freshness;
use e2e_impactd_proto::terms::{CauseKind, Confidence, RunAllCause, Tier, Warning};
use model::{Model, Spec, SpecId, Suite};

use self::safety_net::SafetyNet;
use crate::change::ChangedFile;
use crate::config::{Config, TagOrGlob, Uncovered};
use crate::{Edge, FileImpact};

/// The specs to choose from.
pub struct Catalogue<'a> {
    pub suites: &'a [Suite],
    /// Sorted by path.
    pub specs: &'a [Spec],
    /// The one suite to keep to.
    pub only: Option<usize>,
    /// None where a matrix's tests stand in for a suite.
    pub model: Option<&'a Model>,
}

/// All that is known of a change.
pub struct Findings {
    /// Its `changed` is left for `select` to fill.
    pub scope: Scope,
    pub changed: Vec<ChangedFile>,
    /// One for each changed file, in the same order; for a description, one for each file that it seems to mean.
    pub impacts: Vec<Arc<FileImpact>>,
    /// The edges that start at no file: a description's and a matrix's.
    pub edges: Vec<Edge>,
    /// The intake's own reasons to run everything.
    pub causes: Vec<RunAllCause>,
    pub traceability: Option<Traceability>,
    pub recording: Option<Freshness>,
    /// What the intake leaves open, for the review gate.
    pub unknowns: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// Which specs run. It is cheap to make; the explanations are built only on demand.
pub struct Choice<'a> {
    pub catalogue: &'a Catalogue<'a>,
    pub findings: &'a Findings,
    edges: BTreeMap<SpecId, Vec<&'a Edge>>,
    causes: Vec<RunAllCause>,
    safety_net: SafetyNet,
    run: BTreeSet<SpecId>,
    quarantine: &'a [TagOrGlob],
    warnings: Vec<Warning>,
}

impl Findings {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            changed: Vec::new(),
            impacts: Vec::new(),
            edges: Vec::new(),
            causes: Vec::new(),
            traceability: None,
            recording: None,
            unknowns: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn all_edges(&self) -> impl Iterator<Item = &Edge> {
        self.impacts.iter().flat_map(|impact| &impact.edges).chain(&self.edges)
    }

    fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.causes.is_empty() && !self.is_described()
    }

    fn is_described(&self) -> bool {
        self.scope.intake == IntakeKind::Description
    }
}

impl<'a> Catalogue<'a> {
    pub fn of(model: &'a Model, only: Option<usize>) -> Self {
        Self { suites: model.suites(), specs: model.specs(), only, model: Some(model) }
    }

    pub fn ids(&self) -> impl Iterator<Item = SpecId> {
        SpecId::all().take(self.specs.len()).filter(|&spec| self.holds(spec))
    }

    pub fn holds(&self, spec: SpecId) -> bool {
        self.only.is_none_or(|suite| self.specs[spec].suites.contains(&suite))
    }

    pub fn path(&self, spec: SpecId) -> String {
        self.specs[spec].path.to_string()
    }
}

impl<'a> Choice<'a> {
    pub fn new(catalogue: &'a Catalogue<'a>, findings: &'a Findings, config: &'a Config) -> Self {
        let mut edges: BTreeMap<SpecId, Vec<&Edge>> = BTreeMap::new();
        for edge in findings.all_edges().filter(|edge| catalogue.holds(edge.spec)) {
            edges.entry(edge.spec).or_default().push(edge);
        }
        let causes = run_all_causes(catalogue, findings, config);
        let mut warnings = findings.warnings.clone();
        let safety_net =
            if findings.is_empty() { SafetyNet::default() } else { SafetyNet::find(catalogue, config, &mut warnings) };
        let run = if causes.is_empty() {
            edges.keys().chain(&safety_net.specs).copied().collect()
        } else {
            catalogue.ids().collect()
        };
        Self { catalogue, findings, edges, causes, safety_net, run, quarantine: &config.quarantine, warnings }
    }

    pub fn into_run_list(self, ranking: Vec<Ranked>) -> RunList {
        let skipped = self.skipped();
        RunList { run_all: self.runs_all(), run: self.paths(self.run()), skipped, ranking, warnings: self.warnings }
    }

    pub fn into_selection(self, ranking: Vec<Ranked>) -> Selection {
        let suites = self.shares();
        let mut selection = Selection {
            frameworks: suites.iter().map(|suite| suite.framework).collect::<BTreeSet<_>>().into_iter().collect(),
            scope: Scope { changed: self.changed(), ..self.findings.scope.clone() },
            run_all: self.runs_all(),
            run: self.paths(self.run()),
            order: ranking.iter().map(|ranked| ranked.spec.clone()).collect(),
            ranking,
            deferred: Vec::new(),
            already_run: Vec::new(),
            time: None,
            impacted: self.edges.iter().map(|(&spec, edges)| impacted(self.catalogue.path(spec), edges)).collect(),
            safety_net: self.paths(self.safety_net.specs.iter().copied()),
            safety_net_source: self.safety_net.source,
            skipped: skip::explain(&self),
            doubts: doubts::left_open(&self),
            map: impact_map::rows(&self),
            map_source: self.map_source(),
            places: impact_map::places(self.findings),
            shared_components: impact_map::shared_components(self.findings),
            traceability: self.findings.traceability.clone(),
            recording: self.findings.recording.clone(),
            coverage_gap: Vec::new(),
            review: Default::default(),
            suites,
            quarantine: quarantine::find(self.catalogue, self.quarantine),
            run_all_causes: self.causes,
            warnings: self.warnings,
        };
        selection.coverage_gap = gap::find(&selection, self.findings);
        selection.review = review::write(&selection, self.findings);
        selection
    }

    /// The safe selection.
    pub fn run(&self) -> impl Iterator<Item = SpecId> {
        self.run.iter().copied()
    }

    pub fn skipped(&self) -> Vec<String> {
        self.paths(self.catalogue.ids().filter(|spec| !self.run.contains(spec)))
    }

    /// The specs that run even where nothing forces run-all.
    pub fn traced(&self) -> impl Iterator<Item = SpecId> {
        self.edges.keys().chain(self.safety_net.specs.iter().filter(|spec| !self.edges.contains_key(spec))).copied()
    }

    pub fn causes(&self) -> &[RunAllCause] {
        &self.causes
    }

    fn runs_all(&self) -> bool {
        !self.causes.is_empty()
    }

    fn paths(&self, specs: impl Iterator<Item = SpecId>) -> Vec<String> {
        specs.map(|spec| self.catalogue.path(spec)).collect()
    }

    fn changed(&self) -> Vec<Changed> {
        let entry = |(file, impact): (&ChangedFile, &Arc<FileImpact>)| Changed {
            path: file.path.to_string(),
            status: file.status,
            old_path: file.old_path.as_ref().map(ToString::to_string),
            side: impact.side,
            harmless: if impact.edges.is_empty() && impact.causes.is_empty() { impact.harmless.clone() } else { None },
        };
        let mut changed: Vec<_> = self.findings.changed.iter().zip(&self.findings.impacts).map(entry).collect();
        changed.sort_by(|a, b| a.path.cmp(&b.path));
        changed
    }

    fn map_source(&self) -> MapSource {
        match &self.findings.traceability {
            Some(matrix) if !matrix.requirements.is_empty() => MapSource::Matrix,
            _ if self.findings.is_described() => MapSource::Names,
            _ => MapSource::Code,
        }
    }

    fn shares(&self) -> Vec<Share> {
        let Catalogue { suites, specs, only, .. } = self.catalogue;
        let share = |(index, suite): (usize, &Suite)| {
            let own = SpecId::all().take(specs.len()).filter(|&spec| specs[spec].suites.contains(&index));
            let (run, skipped): (Vec<_>, Vec<_>) = own.partition(|spec| self.run.contains(spec));
            Share {
                framework: suite.framework,
                config: suite.config.as_ref().map(ToString::to_string),
                folder: suite.folder.clone(),
                run: self.paths(run.into_iter()),
                deferred: Vec::new(),
                skipped: self.paths(skipped.into_iter()),
                setup_files: suite.setup_files.iter().map(ToString::to_string).collect(),
            }
        };
        suites.iter().enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index)).map(share).collect()
    }
}

/// The causes for which `impact` runs everything under `config`.
pub fn binding_causes<'a>(impact: &'a FileImpact, config: &Config) -> impl Iterator<Item = &'a RunAllCause> {
    let accepts_gap = config.uncovered == Uncovered::SafetyNet;
    impact.causes.iter().filter(move |cause| !(accepts_gap && cause.kind == CauseKind::Uncovered))
}

fn run_all_causes(catalogue: &Catalogue, findings: &Findings, config: &Config) -> Vec<RunAllCause> {
    let traced = findings.impacts.iter().flat_map(|impact| binding_causes(impact, config));
    let mut causes: Vec<_> = findings.causes.iter().chain(traced).cloned().collect();
    // A rule vouches for its sources, so one whose specs have since moved would hide them.
    for rule in &config.rules {
        let covered: Vec<_> = findings.changed.iter().filter(|file| rule.sources.is_match(&*file.path)).collect();
        if !covered.is_empty() && !catalogue.specs.iter().any(|spec| rule.specs.is_match(&*spec.path)) {
            causes.extend(covered.iter().map(|file| RunAllCause {
                path: file.path.to_string(),
                kind: CauseKind::Unmapped,
                reason: format!("its [[rule]] at {CONFIG_FILE}:{} names no spec that exists", rule.line),
                cure: Some("mend the rule's `specs`".to_owned()),
            }));
        }
    }
    causes.sort();
    causes.dedup();
    causes
}

fn impacted(spec: String, edges: &[&Edge]) -> Impacted {
    let mut reasons: Vec<_> = edges.iter().map(|edge| edge.explained()).collect();
    reasons.sort_by(|a, b| (b.confidence, a.via.len(), a).cmp(&(a.confidence, b.via.len(), b)));
    reasons.dedup();
    Impacted {
        spec,
        tier: edges.iter().map(|edge| edge.tier).fold(Tier::ShouldRun, Tier::max),
        confidence: reasons.iter().map(|reason| reason.confidence).fold(Confidence::Low, Confidence::max),
        reasons,
        repeat_heal: false,
    }
}
