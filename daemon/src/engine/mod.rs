//! Answers requests, for the socket and for `--no-daemon` alike.

mod base;
mod blobs;
mod comparison;
mod models;
mod renames;
mod workspace;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use e2e_impactd_proto::request::{Answer, Command, Request};
use e2e_impactd_proto::{Error, Result};

pub(crate) use self::comparison::Comparison;
use self::models::Models;
pub(crate) use self::workspace::Workspace;
use crate::config::Config;
use crate::location::Location;
use crate::snapshot::Checkout;
use crate::store::{FactCache, Store};
use crate::threads::{lock, with_deep_stack};

fn dispatch(workspace: &Workspace, command: &Command) -> Result<Answer> {
    match command {
        Command::Index => workspace.model().map(|_| Answer::Index),
    }
}

/// All that is remembered about one working tree.
pub struct Engine {
    location: Location,
    watched: bool,
    facts: FactCache,
    checkout: Mutex<Checkout>,
    models: Mutex<Models>,
    /// The configuration, with the bytes that it was parsed from.
    config: Mutex<Option<(Vec<u8>, Arc<Config>)>>,
    files_to_index: AtomicU64,
    files_indexed: AtomicU64,
}

impl Engine {
    /// An engine for one process's own questions: it watches nothing.
    pub fn new(location: Location) -> Self {
        Self::create(location, false)
    }

    fn create(location: Location, watched: bool) -> Self {
        Self {
            facts: FactCache::new(Store::new(location.index_file())),
            checkout: Mutex::new(Checkout::new(location.clone(), watched)),
            location,
            watched,
            models: Mutex::default(),
            config: Mutex::default(),
            files_to_index: AtomicU64::new(0),
            files_indexed: AtomicU64::new(0),
        }
    }

    /// Answers one request at a time, and saves what it has learned to the index.
    pub fn answer(&self, request: &Request) -> Result<Answer> {
        with_deep_stack(|| {
            let answer = self.answer_here(request);
            self.facts.save();
            answer
        })
    }

    /// How many files of how many have been indexed, while that is going on.
    pub fn progress(&self) -> Option<(u64, u64)> {
        let total = self.files_to_index.load(Relaxed);
        (total > 0).then(|| (self.files_indexed.load(Relaxed).min(total), total))
    }

    /// The calling thread must have a deep stack.
    fn answer_here(&self, request: &Request) -> Result<Answer> {
        let attempt = || dispatch(&Workspace::open(self, &request.context)?, &request.command);
        let answer = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
            self.forget();
            Err(internal_error(&*panic))
        });
        self.facts.release();
        answer
    }

    /// Drops everything that a panic may have left half done.
    fn forget(&self) {
        *lock(&self.checkout) = Checkout::new(self.location.clone(), self.watched);
        *lock(&self.models) = Models::default();
        self.files_to_index.store(0, Relaxed);
    }
}

fn internal_error(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Error::failed(
        format!("internal error: {}", message.unwrap_or("no message")),
        "run the whole suite, and report this as a bug in e2e-impactd",
    )
}
