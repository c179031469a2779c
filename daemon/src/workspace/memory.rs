//! All that is remembered about one working tree. Requests share it, and hold each lock only for its own step.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use base::lock;
use e2e_impactd_proto::{CONFIG_FILE, Error, Result};
use heal::ledger::Ledger;
use impact::config::Config;
use repo::snapshot::Checkout;
use repo::store::{FactCache, Store};
use repo::{Bell, Location};
use rustc_hash::FxHashMap;

use super::models::Models;

pub struct Memory {
    pub location: Location,
    /// None where nothing is watched.
    bell: Option<Bell>,
    pub facts: FactCache,
    pub(super) checkout: Mutex<Checkout>,
    pub(super) models: Mutex<Models>,
    pub(super) ledger: Mutex<Ledger>,
    /// Commands' own caches, by type.
    pub(super) kept: Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>,
    /// The configuration, with the bytes that it was parsed from.
    config: Mutex<Option<(Vec<u8>, Arc<Config>)>>,
    /// How many folders are watched, or why none is; kept apart so that it can be read during a request.
    pub watching: Mutex<std::result::Result<usize, String>>,
    pub(super) files_to_index: AtomicU64,
    pub(super) files_indexed: AtomicU64,
    pub commits_replayed: Mutex<Option<(u64, u64)>>,
}

impl Memory {
    pub fn new(location: Location, bell: Option<Bell>) -> Self {
        Self {
            facts: FactCache::new(Store::at(&location), env!("EXTRACTOR_FINGERPRINT")),
            checkout: Mutex::new(Checkout::new(location.clone(), bell.clone())),
            location,
            bell,
            models: Mutex::default(),
            ledger: Mutex::default(),
            kept: Mutex::default(),
            config: Mutex::default(),
            watching: Mutex::new(Ok(0)),
            files_to_index: AtomicU64::new(0),
            files_indexed: AtomicU64::new(0),
            commits_replayed: Mutex::default(),
        }
    }

    /// How many files of how many have been indexed, while that is going on.
    pub fn progress(&self) -> Option<(u64, u64)> {
        let total = self.files_to_index.load(Relaxed);
        (total > 0).then(|| (self.files_indexed.load(Relaxed).min(total), total))
    }

    /// Drops everything that a panic may have left half done.
    pub fn start_over(&self) {
        *lock(&self.checkout) = Checkout::new(self.location.clone(), self.bell.clone());
        *lock(&self.models) = Models::default();
        *lock(&self.ledger) = Ledger::default();
        self.files_to_index.store(0, Relaxed);
    }

    /// Finishes and frees what the last request left behind, unless another is already at work.
    pub fn tidy(&self) {
        let outdated = self.models.try_lock().ok().map(|mut models| {
            models.finish();
            models.take_outdated()
        });
        drop(outdated);
        self.facts.release();
    }

    /// Read from disk each time, since the file may be one that git ignores.
    pub fn read_config(&self) -> Result<Arc<Config>> {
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
