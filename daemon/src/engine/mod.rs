//! Answers requests, for the socket and for `--no-daemon` alike.

mod base;
mod blobs;
mod comparison;
mod memo;
mod models;
mod renames;
mod workspace;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use e2e_impactd_proto::query::Intake;
use e2e_impactd_proto::request::{Answer, Command, GitIntake, Request};
use e2e_impactd_proto::wire::{self, Health};
use e2e_impactd_proto::{Error, Result};

use self::memo::{Inputs, Memo};
use self::models::Models;
pub(crate) use self::workspace::Workspace;
use crate::config::Config;
use crate::location::{CONFIG_FILE, Location};
use crate::snapshot::Checkout;
use crate::store::{FactCache, Store};
use crate::threads::{lock, with_deep_stack};
use crate::{debug, heal, recording};

fn dispatch(workspace: &Workspace, command: &Command) -> Result<Answer> {
    match command {
        Command::Index => workspace.model().map(|_| Answer::Index),
        Command::Doctor => crate::doctor::checkup(workspace).map(Answer::Doctor),
        Command::Prompt => crate::prompt::impact(workspace).map(Answer::Prompt),
        Command::Query(query) => crate::query::selection(workspace, query).map(Box::new).map(Answer::Query),
        Command::Map { config } => crate::map::answer(workspace, config.as_deref()).map(Answer::Map),
        Command::Replay { count, config } => {
            crate::replay::answer(workspace, *count, config.as_deref()).map(Answer::Replay)
        }
        Command::RunList(query) => crate::query::run_list(workspace, query).map(Answer::RunList),
        Command::Specs { config } => crate::query::specs(workspace, config.as_deref()).map(Answer::Specs),
        Command::Why { path } => crate::why::answer(workspace, path).map(Answer::Why),
        Command::Check(query) => crate::check::answer(workspace, query).map(Answer::Check),
        Command::Learn(request) => crate::learn::answer(workspace, request).map(Answer::Learn),
        Command::RecordBegin { record, config } => {
            recording::begin(workspace, record, config.as_deref()).map(Answer::RecordBegin)
        }
        Command::RecordFinish(record) => recording::finish(workspace, record).map(Answer::RecordFinish),
        Command::RecordMerge { inputs, output } => {
            recording::merge(workspace, inputs, output.as_deref()).map(Answer::RecordMerge)
        }
        Command::HealClassify(request) => heal::classify(workspace, request).map(Answer::HealClassify),
        Command::HealTrailers { staged } => heal::trailers(workspace, *staged).map(Answer::HealTrailers),
        Command::HealHistory { spec, window } => heal::history(workspace, spec, *window).map(Answer::HealHistory),
        Command::HealHotspots(window) => heal::hotspots(workspace, *window).map(Answer::HealHotspots),
        Command::Drift { spec, base } => debug::drift(workspace, spec, base.as_deref()).map(Answer::Drift),
        Command::Locate(request) => debug::locate(workspace, request).map(Answer::Locate),
        Command::Diagnose(request) => debug::diagnose(workspace, request).map(Answer::Diagnose),
    }
}

/// The change that a command selects specs for, if its answer depends on nothing but [`Inputs`].
fn memoisable_intake(command: &Command) -> Option<GitIntake> {
    match command {
        Command::Prompt => Some(GitIntake::Default),
        Command::Query(query) | Command::RunList(query) => match &query.intake {
            Intake::Git { base } if query.rtm.is_none() => {
                Some(base.clone().map_or(GitIntake::Default, GitIntake::Base))
            }
            _ => None,
        },
        _ => None,
    }
}

/// All that is remembered about one working tree. It answers one request at a time.
pub struct Engine {
    location: Location,
    watched: bool,
    facts: FactCache,
    checkout: Mutex<Checkout>,
    models: Mutex<Models>,
    memo: Mutex<Memo>,
    ledger: Mutex<heal::Ledger>,
    order: Mutex<crate::order::Cache>,
    /// The configuration, with the bytes that it was parsed from.
    config: Mutex<Option<(Vec<u8>, Arc<Config>)>>,
    /// How many folders are watched, or why none is; kept apart so that it can be read during a request.
    watching: Mutex<std::result::Result<usize, String>>,
    files_to_index: AtomicU64,
    files_indexed: AtomicU64,
    commits_replayed: Mutex<Option<(u64, u64)>>,
}

impl Engine {
    /// An engine for one process's own questions: it watches nothing, and sweeps for each.
    pub fn new(location: Location) -> Self {
        Self::create(location, false)
    }

    pub fn answer(&self, request: &Request) -> Result<Answer> {
        with_deep_stack(|| self.in_workspace(request, |workspace| dispatch(workspace, &request.command)))
    }

    /// Saves what has been learned, and lets other processes have the index until the next request.
    pub fn close(&self) {
        self.tidy();
        self.save();
        self.facts.store.close();
    }

    /// How many files of how many have been indexed, while that is going on.
    pub fn progress(&self) -> Option<(u64, u64)> {
        let total = self.files_to_index.load(Relaxed);
        (total > 0).then(|| (self.files_indexed.load(Relaxed).min(total), total))
    }

    /// How many commits of how many the latest `replay` has been through.
    pub fn commits_replayed(&self) -> Option<(u64, u64)> {
        *lock(&self.commits_replayed)
    }

    /// False where the configuration says `daemon = false`.
    pub fn may_be_a_daemon(&self) -> bool {
        self.read_config().map_or(true, |config| config.daemon)
    }

    pub(crate) fn watching(location: Location) -> Self {
        Self::create(location, true)
    }

    /// [`Self::answer`] for the socket. The calling thread must have a deep stack.
    pub(crate) fn answer_encoded(&self, request: &Request, encoded_request: &[u8]) -> io::Result<Vec<u8>> {
        let answer = |workspace: &Workspace| {
            let inputs = memoisable_intake(&request.command)
                .and_then(|intake| Inputs::read(workspace, &intake, &request.command));
            if let Some(known) = inputs.as_ref().and_then(|inputs| lock(&self.memo).recall(encoded_request, inputs)) {
                return Ok(Ok(known));
            }
            let encoded = wire::encode(&Result::Ok(dispatch(workspace, &request.command)?));
            if let (Some(inputs), Ok(encoded)) = (inputs.filter(|_| workspace.blobs.missed().is_empty()), &encoded) {
                lock(&self.memo).remember(encoded_request, inputs, encoded);
            }
            Ok(encoded)
        };
        self.in_workspace(request, answer).unwrap_or_else(|error| wire::encode(&Result::<Answer>::Err(error)))
    }

    /// Housekeeping after a request. Returns whether there is anything to [`Self::save`].
    pub(crate) fn tidy(&self) -> bool {
        self.facts.release();
        self.facts.has_unsaved()
    }

    pub(crate) fn save(&self) {
        self.facts.save();
    }

    pub(crate) fn health(&self) -> Health {
        let watching = lock(&self.watching).clone();
        Health {
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            index: self.location.index_file().unwrap_or_default().display().to_string(),
            index_problem: self.facts.store.problem(),
            files_parsed: self.facts.files_parsed(),
            watched_folders: watching.as_ref().map_or(0, |folders| *folders as u64),
            watch_problem: watching.err(),
        }
    }

    fn create(location: Location, watched: bool) -> Self {
        Self {
            facts: FactCache::new(Store::new(location.index_file())),
            checkout: Mutex::new(Checkout::new(location.clone(), watched)),
            location,
            watched,
            models: Mutex::default(),
            memo: Mutex::default(),
            ledger: Mutex::default(),
            order: Mutex::default(),
            config: Mutex::default(),
            watching: Mutex::new(Ok(0)),
            files_to_index: AtomicU64::new(0),
            files_indexed: AtomicU64::new(0),
            commits_replayed: Mutex::default(),
        }
    }

    /// A panic becomes an error, and everything that it may have left half done is dropped.
    fn in_workspace<T>(&self, request: &Request, work: impl FnOnce(&Workspace) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(&Workspace::open(self, &request.context)?))).unwrap_or_else(|panic| {
            *lock(&self.checkout) = Checkout::new(self.location.clone(), self.watched);
            *lock(&self.models) = Models::default();
            self.files_to_index.store(0, Relaxed);
            Err(internal_error(&*panic))
        })
    }

    /// Read from disk each time, since the file may be one that git ignores.
    fn read_config(&self) -> Result<Arc<Config>> {
        let bytes = match fs::read(self.location.root.join(CONFIG_FILE)) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(error) => {
                let cause = format!("cannot read {CONFIG_FILE}: {error}");
                return Err(Error::input(cause, "make it a readable file, or remove it"));
            }
        };
        let mut kept = lock(&self.config);
        if let Some((_, config)) = kept.as_ref().filter(|(parsed, _)| *parsed == bytes) {
            return Ok(config.clone());
        }
        let config = Arc::new(Config::parse(&bytes)?);
        *kept = Some((bytes, config.clone()));
        Ok(config)
    }
}

fn internal_error(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Error::failed(
        format!("internal error: {}", message.unwrap_or("no message")),
        "run the whole suite, and report this as a bug in e2e-impactd",
    )
}
