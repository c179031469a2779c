//! Which records still hold at the base of a change.
//!
//! What differs between the recorded checkout and the base is itself a change, and the specs that it reaches are stale.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use base::change::ChangedFile;
use base::lock;
use base::snapshot::{Snapshot, differences};
use e2e_impactd_proto::CONFIG_FILE;
use e2e_impactd_proto::record::{Freshness, NotFresh};
use e2e_impactd_proto::terms::{CauseKind, Signal, Status};
use e2e_impactd_proto::{Error, Result};
use facts::Kind;
use impact::{FileImpact, Tracer};
use model::Model;
use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::witness::Witness;
use crate::recording::data::{Checkout, Recording};
use crate::recording::outline::{Language, Outline, Parsed, TOP};
use crate::recording::snapshot_of;
use crate::workspace::Workspace;

/// Ordered from best to worst.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// With the index of its checkout.
    Fresh(usize),
    /// With a file that differs and reaches it.
    Stale(Arc<str>),
    OtherBrowser,
    Incomplete,
}

/// By spec.
pub struct States(FxHashMap<String, State>);

impl States {
    /// `tracer` is that of the change which starts at `base`.
    pub fn at(
        workspace: &Workspace,
        recording: &Arc<Recording>,
        base: &Arc<Snapshot>,
        tracer: &Tracer,
    ) -> Result<Arc<Self>> {
        type Inputs = (Arc<Recording>, Arc<Snapshot>, Option<Vec<u8>>);
        static LAST: Mutex<Option<(Inputs, Arc<States>)>> = Mutex::new(None);
        let config = std::fs::read(workspace.root().join(CONFIG_FILE)).ok();
        if let Some((known, states)) = &*lock(&LAST)
            && Arc::ptr_eq(&known.0, recording)
            && (Arc::ptr_eq(&known.1, base) || known.1 == *base)
            && known.2 == config
        {
            return Ok(states.clone());
        }
        let mut states: FxHashMap<String, State> = FxHashMap::default();
        for (index, checkout) in recording.checkouts.iter().enumerate() {
            let stale = Drift::find(workspace, recording, checkout, base, tracer)?;
            let whole = checkout.whole_specs();
            for (_, _, spec) in checkout.records() {
                let state = match stale.all.as_ref().or(stale.specs.get(&spec.path)) {
                    _ if !whole.contains(spec.path.as_str()) => State::Incomplete,
                    _ if spec.has_other_browser && !tracer.config.trust_measured => State::OtherBrowser,
                    Some(cause) => State::Stale(cause.clone()),
                    None => State::Fresh(index),
                };
                let best = states.entry(spec.path.clone()).or_insert(State::Incomplete);
                *best = state.min(best.clone());
            }
        }
        let states = Arc::new(Self(states));
        if workspace.has_read_all() {
            *lock(&LAST) = Some(((recording.clone(), base.clone(), config), states.clone()));
        }
        Ok(states)
    }

    pub fn of(&self, spec: &str) -> Option<&State> {
        self.0.get(spec)
    }

    pub fn summary(&self, model: &Model) -> Freshness {
        let mut counts: BTreeMap<Option<&State>, usize> = BTreeMap::new();
        model.specs().iter().for_each(|spec| *counts.entry(self.of(&spec.path)).or_default() += 1);
        let mut summary = Freshness::default();
        for (state, specs) in counts {
            summary.recorded += if state.is_some() { specs } else { 0 };
            let reason = match state {
                Some(State::Fresh(_)) => {
                    summary.fresh += specs;
                    continue;
                }
                Some(State::Stale(cause)) => format!("{cause} has changed since"),
                Some(State::OtherBrowser) => "also run in a browser that cannot be measured".to_owned(),
                Some(State::Incomplete) => "not every test passed and was measured".to_owned(),
                None => "not recorded".to_owned(),
            };
            summary.not_fresh.push(NotFresh { reason, specs });
        }
        summary.not_fresh.sort_by_key(|row| std::cmp::Reverse(row.specs));
        summary
    }
}

/// The specs that the differences from one checkout reach, each with the first file that does.
#[derive(Default)]
struct Drift {
    all: Option<Arc<str>>,
    specs: BTreeMap<String, Arc<str>>,
}

impl Drift {
    fn find(
        workspace: &Workspace,
        recording: &Recording,
        checkout: &Checkout,
        base: &Arc<Snapshot>,
        of_change: &Tracer,
    ) -> Result<Self> {
        let recorded = Arc::new(snapshot_of(checkout));
        let mut differing = differences(&recorded, base);
        // Neither takes part in a run.
        differing.retain(|(path, ..)| ![CONFIG_FILE, e2e_impactd_proto::learn::FILE_NAME].contains(&path.as_str()));
        let mut drift = Self::default();
        if differing.is_empty() {
            return Ok(drift);
        }
        // A shallow clone lacks the recorded contents, and so does any clone if they were never committed.
        let is_at_hand = |blob| workspace.git().is_ok_and(|git| git.blob_size(blob).is_some());
        let is_complete = differing.iter().all(|&(_, old, _)| old.is_none_or(is_at_hand));
        let old_model = || match is_complete {
            true => Ok(workspace.model_of(&recorded)),
            false => Err(Error::failed("the recorded contents are not in this clone", "fetch them")),
        };
        let model = (of_change.old_model)()?;
        let tracer = Tracer { model: &model, old_model: &old_model, ..*of_change };
        let witness = Witness::new(recording, &tracer);
        for (path, old, new) in differing {
            let status = match (old, new) {
                (None, _) => Status::Added,
                (_, None) => Status::Deleted,
                _ => Status::Modified,
            };
            let old = old.filter(|&blob| is_at_hand(blob));
            let file = ChangedFile { status, old, new, ..ChangedFile::throughout(&path, base) };
            drift.add(&file, checkout, &tracer, &witness);
            if drift.all.is_some() {
                break;
            }
        }
        Ok(drift)
    }

    fn add(&mut self, file: &ChangedFile, checkout: &Checkout, tracer: &Tracer, witness: &Witness) {
        let path = &file.path;
        let cause: Arc<str> = path.as_str().into();
        let mut reach = |spec: &str| {
            self.specs.entry(spec.to_owned()).or_insert_with(|| cause.clone());
        };
        let trace = |file: &ChangedFile| tracer.trace(std::slice::from_ref(file)).ok().and_then(|mut all| all.pop());
        let traced = trace(file).or_else(|| trace(&ChangedFile { old: None, ..file.clone() }));
        let loads = || checkout.runs.iter().filter_map(|run| Some((run, run.loaded.get(path.as_str())?)));

        let Some(id) = tracer.model.project.id(path) else {
            // Whatever imported a script has changed with it.
            loads().for_each(|(run, loaded)| run.paths(run.crowd(loaded.crowds[TOP])).for_each(&mut reach));
            let nature = tracer.model.project.languages.nature(path);
            let is_config = nature.inert.is_none() && nature.is(Kind::BUILD_CONFIG | Kind::BUILD_CONFIG_AT_TOP);
            let is_harmless = Language::of(path).is_some()
                || nature.inert.is_some()
                || checkout.file(path).is_none_or(|file| !file.is_committed);
            match traced {
                _ if is_harmless && !is_config => {}
                Some(traced) => self.add_traced(&traced, tracer.model, &cause, None),
                None => self.all = Some(cause),
            }
            return;
        };
        let Some(traced) = traced else { return self.all = Some(cause) };
        let (from_blob, nothing) =
            (file.old.and_then(|old| Parsed::read(path, old, tracer.library)), Outline::default());
        let old = match loads().next() {
            Some((_, loaded)) => Some(&loaded.outline),
            None if file.status == Status::Added => Some(&nothing),
            None => from_blob.as_ref().map(|parsed| &parsed.outline),
        };
        let edit = Edit::of(tracer, id, old);
        for (run, crowd) in witness.runners(&edit).into_iter().flat_map(|runners| runners.by_run) {
            if checkout.runs.iter().any(|own| std::ptr::eq(own, run)) {
                run.paths(crowd).for_each(&mut reach);
            }
        }
        let doubters = super::measured_files(&edit, file, &traced, tracer, witness).map(|paths| {
            let blind = checkout.runs.iter().map(|run| (run, witness.blind(run, &paths)));
            blind.flat_map(|(run, blind)| Vec::from_iter(run.paths(&blind))).collect()
        });
        self.add_traced(&traced, tracer.model, &cause, doubters);
    }

    /// With `doubters`, the records have answered for all other specs, but for the test code that they run.
    fn add_traced(&mut self, traced: &FileImpact, model: &Model, cause: &Arc<str>, doubters: Option<BTreeSet<&str>>) {
        let mut specs = Vec::new();
        for edge in &traced.edges {
            let spec = model.specs()[edge.spec].path.as_str();
            let is_unmeasured = matches!(edge.reason.signal, Signal::SpecChanged | Signal::Import | Signal::Rule);
            if is_unmeasured || doubters.as_ref().is_none_or(|doubters| doubters.contains(spec)) {
                specs.push(spec);
            }
        }
        if traced.causes.iter().any(|cause| cause.kind != CauseKind::Uncovered) {
            match doubters {
                Some(doubters) => specs.extend(doubters),
                None => self.all = Some(cause.clone()),
            }
        }
        for spec in specs {
            self.specs.entry(spec.to_owned()).or_insert_with(|| cause.clone());
        }
    }
}
