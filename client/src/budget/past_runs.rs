//! What `run` remembers of each spec: how long it took, and whether it failed. Kept beside the index, and as disposable.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use e2e_impactd_daemon::write_atomically;
use serde::{Deserialize, Serialize};

use super::verdicts::{Verdict, Verdicts};
use crate::output;
use crate::session::Session;

const FILE_NAME: &str = "runs.json";

#[derive(Default, Serialize, Deserialize)]
pub struct PastRuns(BTreeMap<String, LastRun>);

#[derive(Default, Serialize, Deserialize)]
struct LastRun {
    seconds: Option<f64>,
    failed: bool,
}

impl PastRuns {
    /// Empty where nothing is remembered, or the file is damaged.
    pub fn load(session: &Session) -> Self {
        let bytes = file(session).and_then(|file| fs::read(file).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn failed(&self) -> Vec<String> {
        self.0.iter().filter(|(_, run)| run.failed).map(|(spec, _)| spec.clone()).collect()
    }

    pub fn seconds(&self, spec: &str) -> Option<f64> {
        self.0.get(spec)?.seconds
    }

    /// Failing to remember is no reason to fail a run.
    pub fn remember(session: &Session, verdicts: &Verdicts) {
        let Some(file) = file(session) else { return };
        let mut runs = Self::load(session);
        runs.0.retain(|spec, _| session.root().join(spec).exists());
        for (spec, verdict) in verdicts.iter() {
            let run = runs.0.entry(spec.to_owned()).or_default();
            *run = match verdict {
                Verdict::Unknown => continue,
                Verdict::Passed(seconds) => LastRun { seconds: seconds.or(run.seconds), failed: false },
                // A failure stops early or waits out a timeout, so an earlier duration is the better guess.
                Verdict::Failed(seconds) => LastRun { seconds: run.seconds.or(seconds), failed: true },
            };
        }
        if let Err(error) = runs.save(&file) {
            output::warn(&format!("durations are not remembered, as {} cannot be written: {error}", file.display()));
        }
    }

    fn save(&self, file: &Path) -> io::Result<()> {
        write_atomically(file, &serde_json::to_vec(self)?)
    }
}

fn file(session: &Session) -> Option<PathBuf> {
    Some(session.location().cache.as_ref()?.join(FILE_NAME))
}
