//! The audit log: a folder with one small file for each audited run, so that logs merge by being copied together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use e2e_impactd_daemon::write_atomically;
use e2e_impactd_proto::{Error, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

pub const SCHEMA: u32 = 1;
const PREFIX: &str = "audit-";
const FOLDER_CURE: &str = "give --log a folder; `audit REPORT --log FOLDER` starts one";

/// What one full run showed. It holds facts only, so that a later run or another budget can change the verdict.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub schema: u32,
    /// The same for the same results on the same commit, so that auditing them again adds nothing.
    pub id: String,
    pub at: Time,
    /// None where the tested code was not exactly a commit.
    pub commit: Option<String>,
    pub base: Option<String>,
    /// The safe selection, likeliest to fail first.
    pub order: Vec<Place>,
    pub skipped: BTreeSet<String>,
    /// For each spec, the titles of the tests that failed their last try. Quarantined ones are left out.
    pub failures: BTreeMap<String, BTreeSet<String>>,
    pub flaky: BTreeSet<String>,
    pub unreported: BTreeSet<String>,
    pub total_seconds: f64,
    pub skipped_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Place {
    pub spec: String,
    pub seconds: f64,
    pub weight: f32,
    /// Whether a time budget takes it first.
    pub is_urgent: bool,
}

/// Written in ISO 8601.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Time(pub Timestamp);

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.0.to_string()
    }
}

impl TryFrom<String> for Time {
    type Error = jiff::Error;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

/// Why a failure says nothing about the change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    RedOnBase,
    /// In another run of the same commit.
    PassedAgain,
}

/// Every entry in the folder or below it, each once, oldest first.
pub fn read(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = BTreeMap::new();
    for file in WalkDir::new(folder).follow_links(true) {
        let file = file.map_err(|error| Error::input(format!("cannot read the log: {error}"), FOLDER_CURE))?;
        let name = file.file_name().to_string_lossy();
        if name.starts_with(PREFIX) && name.ends_with(".json") {
            let entry = Entry::read(file.path())?;
            entries.insert(entry.id.clone(), entry);
        }
    }
    let mut entries: Vec<Entry> = entries.into_values().collect();
    entries.sort_by_key(|entry| entry.at);
    Ok(entries)
}

impl Entry {
    /// Only a run of the very base counts: an older failure may have been mended, and now broken anew.
    pub fn excuse(&self, spec: &str, log: &[Self]) -> Option<Excuse> {
        let tests = self.failures.get(spec)?;
        let runs_of = |commit: &Option<String>| -> Vec<&Self> {
            log.iter().filter(|other| commit.is_some() && other.commit == *commit).collect()
        };
        let fails_alike = |base: &&Self| base.failures.get(spec).is_some_and(|red| red.is_superset(tests));
        if self.base != self.commit && runs_of(&self.base).iter().any(fails_alike) {
            Some(Excuse::RedOnBase)
        } else {
            runs_of(&self.commit).iter().any(|run| run.has_passed(spec)).then_some(Excuse::PassedAgain)
        }
    }

    /// The seconds that a selected spec took, if it passed at once.
    pub fn passed_in(&self, spec: &str) -> Option<f64> {
        let place = self.order.iter().find(|place| place.spec == spec)?;
        (self.has_passed(spec) && !self.flaky.contains(spec)).then_some(place.seconds)
    }

    fn has_passed(&self, spec: &str) -> bool {
        let is_known = self.skipped.contains(spec) || self.order.iter().any(|place| place.spec == spec);
        is_known && !self.unreported.contains(spec) && !self.failures.contains_key(spec)
    }

    fn read(file: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            schema: u32,
        }

        let damaged = |error: &dyn std::fmt::Display| {
            Error::input(format!("{} is no entry of an audit log: {error}", file.display()), "remove that file")
        };
        let bytes = fs::read(file).map_err(|error| damaged(&error))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let Version { schema } = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        if schema > SCHEMA {
            return Err(Error::input(format!("{} is from a newer e2e-impactd", file.display()), "update this one"));
        }
        serde_json::from_str(&text).map_err(|error| damaged(&error))
    }

    pub fn file_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{PREFIX}{}.json", self.id))
    }

    /// Readers see the whole entry or none of it.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let write = || -> io::Result<()> { write_atomically(&self.file_in(folder), &serde_json::to_vec(self)?) };
        write().map_err(|error| Error::input(format!("cannot write to {}: {error}", folder.display()), FOLDER_CURE))
    }
}
