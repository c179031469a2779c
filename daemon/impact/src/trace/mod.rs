//! What a change reaches: the facts that `select` turns into an answer.

mod broken_imports;
mod causes;
mod climb;
mod commands;
pub mod coverage;
mod data_files;
mod dead_ends;
mod dependencies;
mod doubts;
mod edges;
mod file;
mod hidden_users;
mod members;
mod mentions;
pub mod requests;
mod rewording;
mod siblings;
mod snapshots;
mod specs;
mod step;
mod styles;
mod sweep;
mod tasks;
mod translations;
mod verbatim;
mod verdict;
mod versions;

use std::sync::Arc;

use base::library::Library;
use base::repo_path::RepoPath;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::{CauseKind, Confidence, Reason, RunAllCause, Side, Signal, Tier};
use facts::{At, FileId};
use model::graph::routes::PlaceId;
use model::{Model, SpecId};
use rayon::prelude::*;

use self::file::Sides;
use self::sweep::Sweep;
use crate::change::ChangedFile;
use crate::config::{CONFIG_FILE, Config, Rule};

/// What one changed file reaches.
#[derive(Debug, Clone)]
pub struct FileImpact {
    pub path: RepoPath,
    pub side: Side,
    pub edges: Vec<Edge>,
    /// Includes `uncovered`, whatever the configuration says: `select` decides what that costs.
    pub causes: Vec<RunAllCause>,
    /// The screens and endpoints where its traces end, each with whether some spec reaches it.
    pub places: Vec<(PlaceId, bool)>,
    /// Doubts that select nothing, because they would select everything for any change.
    pub unknowns: Vec<String>,
    /// The lines of the rules with `only` at which tracing stopped.
    pub overruled_at: Vec<u32>,
    /// Why a file that has no edge and no cause reaches nothing: "documentation", "only comments changed".
    pub harmless: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Edge {
    pub spec: SpecId,
    pub tier: Tier,
    pub reason: Arc<Lead>,
    pub at: At,
}

/// The part of a [`Reason`] that many specs share.
#[derive(Debug, Clone)]
pub struct Lead {
    pub signal: Signal,
    pub value: String,
    pub confidence: Confidence,
    pub changed: String,
    pub via: Vec<FileId>,
}

/// Everything that a trace reads.
pub struct Tracer<'a> {
    /// The repository after the change.
    pub model: &'a Model,
    /// The repository before it. Called only when the change removes or moves something.
    pub old_model: &'a dyn Fn() -> Result<Arc<Model>>,
    pub library: &'a dyn Library,
    pub config: &'a Config,
    /// Whether only the specs are wanted, so that a file's trace may end once it runs everything.
    pub is_bare: bool,
}

impl Tracer<'_> {
    /// One entry for each changed file, in the same order. Each is kept with the model until what it read changes.
    pub fn trace(&self, changed: &[ChangedFile]) -> Result<Vec<Arc<FileImpact>>> {
        let mut impacts = self.sides(None).recall_each(changed);
        let waiting = changed.iter().zip(&impacts).filter(|(_, impact)| impact.is_none());
        let waiting: Vec<_> = waiting.map(|(file, _)| file.clone()).collect();
        if !waiting.is_empty() {
            let old = (self.old_model)()?;
            let gaps = impacts.iter_mut().filter(|impact| impact.is_none());
            gaps.zip(self.sides(Some(&old)).recall_each(&waiting)).for_each(|(gap, impact)| *gap = impact);
        }
        Ok(impacts.into_iter().map(|impact| impact.expect("with both models every file can be traced")).collect())
    }

    /// What [`Self::trace`] would give for one file, if that takes no work.
    pub fn known(&self, changed: &ChangedFile) -> Option<Arc<FileImpact>> {
        self.sides(None).known(changed).flatten()
    }

    /// One of the files that runs everything whatever the others reach, if that shows without the old model.
    pub fn decisive_file<'c>(&self, changed: &'c [ChangedFile]) -> Option<(&'c ChangedFile, Arc<FileImpact>)> {
        self.known_decisive_file(changed)
            .or_else(|| changed.iter().zip(self.sides(None).recall_each(changed)).find_map(decisive))
    }

    /// The same, if it takes no work. A draft's model will do for this.
    pub fn known_decisive_file<'c>(&self, changed: &'c [ChangedFile]) -> Option<(&'c ChangedFile, Arc<FileImpact>)> {
        changed.iter().map(|file| (file, self.known(file))).find_map(decisive)
    }

    /// Traces each path as if it had changed throughout, and keeps only what `keep` makes of it. `may_go_on` is asked
    /// before each.
    pub fn trace_throughout<T: Send>(
        &self,
        paths: &[RepoPath],
        may_go_on: impl Fn() -> Result<()> + Sync,
        keep: impl Fn(ChangedFile, Arc<FileImpact>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let sweep = Sweep::new(self.model);
        let sides = Sides { sweep: Some(&sweep), ..self.sides(Some(self.model)) };
        let trace = |path| {
            may_go_on()?;
            let changed = ChangedFile::throughout(path, sides.new.snapshot());
            let impact = sides.trace(&changed).expect("both models are given");
            Ok(keep(changed, impact))
        };
        paths.par_iter().with_max_len(1).map(trace).collect()
    }

    fn sides<'a>(&'a self, old: Option<&'a Model>) -> Sides<'a> {
        Sides { new: self.model, old, library: self.library, config: self.config, is_bare: self.is_bare, sweep: None }
    }
}

/// None for a file that needs the old model, where that was not given.
type Outcome = Option<Arc<FileImpact>>;

fn decisive((file, outcome): (&ChangedFile, Outcome)) -> Option<(&ChangedFile, Arc<FileImpact>)> {
    Some((file, outcome.filter(|impact| impact.causes.iter().any(|cause| cause.kind == CauseKind::Global))?))
}

impl Sides<'_> {
    fn recall_each(self, changed: &[ChangedFile]) -> Vec<Outcome> {
        let known: Vec<_> = changed.iter().map(|file| self.known(file)).collect();
        let recall = |(file, known): (&ChangedFile, Option<Outcome>)| {
            known.unwrap_or_else(|| {
                Outcome::clone(&self.new.project.notes.recall(self.question(file), || self.trace(file)))
            })
        };
        if known.iter().filter(|outcome| outcome.is_none()).count() > 1 {
            changed.par_iter().zip(known).with_max_len(1).map(recall).collect()
        } else {
            changed.iter().zip(known).map(recall).collect()
        }
    }

    fn known(self, changed: &ChangedFile) -> Option<Outcome> {
        let noted = |sides: Self| self.new.project.notes.known::<Outcome>(sides.question(changed));
        noted(self).or_else(|| noted(Self { is_bare: false, ..self })).as_deref().cloned()
    }

    /// All that an outcome depends on beside the new model's tables.
    fn question(self, changed: &ChangedFile) -> impl std::hash::Hash {
        (changed, self.is_bare, self.config.fingerprint, self.old.map(|old| old.project.notes.revision()))
    }
}

impl Edge {
    pub fn new(spec: SpecId, tier: Tier, lead: Lead, at: At) -> Self {
        Self { spec, tier, reason: Arc::new(lead), at }
    }

    pub fn explained(&self) -> Reason {
        let Lead { signal, value, confidence, changed, via } = Lead::clone(&self.reason);
        let via = via.iter().map(|file| file.path().to_owned()).collect();
        Reason { signal, value, confidence, changed, via, at: self.at.to_string() }
    }
}

impl Lead {
    /// With no file between the changed one and the signal.
    pub fn direct(signal: Signal, value: impl Into<String>, confidence: Confidence, changed: &str) -> Self {
        Self { signal, value: value.into(), confidence, changed: changed.to_owned(), via: Vec::new() }
    }

    /// `why` has the place of the doubt as its subject: "requests a URL that is computed at run time".
    pub fn doubt(why: impl Into<String>, changed: &str) -> Self {
        Self::direct(Signal::Doubt, why, Confidence::Low, changed)
    }
}

fn rule_edges(model: &Model, rule: &Rule, changed: &str, via: Vec<FileId>, tier: Tier) -> Vec<Edge> {
    let reason = Arc::new(Lead { via, ..Lead::direct(Signal::Rule, &rule.name, Confidence::High, changed) });
    let at = At { file: FileId::named(CONFIG_FILE), line: rule.line };
    let specs = model.suites.spec_ids().filter(|(_, file)| rule.specs.is_match(file.path()));
    specs.map(|(spec, _)| Edge { spec, tier, reason: reason.clone(), at }).collect()
}
