//! `record`: which functions each spec executes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::query::Share;
use crate::term;
use crate::wording::{count, some};

/// Paths are as typed, so relative to the request's directory.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Record {
    /// The clone's own recording, if there is none.
    pub output: Option<String>,
    /// Where the processes of the run leave their logs.
    pub folder: PathBuf,
}

/// The Playwright suites, before they run.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Plan {
    pub to_run: Vec<Share>,
    /// Those, and the others that share a spec with them: a spec's record is whole only with all of its tests.
    pub to_list: Vec<Share>,
}

// Recordings store a side by its position here.
term!(Side { Browser = "browser", Node = "node", Python = "python" });
term!(FlawKind {
    NoSourceMap = "no-source-map",
    OutdatedCode = "outdated-code",
    UnreachedServer = "unreached-server",
    LostCounts = "lost-counts",
    OtherBrowser = "other-browser",
    Unmeasured = "unmeasured",
    Incomplete = "incomplete",
});

/// What one run measured.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Recorded {
    pub file: String,
    pub specs: Vec<RecordedSpec>,
    pub measured: Vec<MeasuredSide>,
    pub not_measured: Vec<Flaw>,
    /// By spec, for those that ran in full.
    #[serde(skip)]
    pub seconds: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct RecordedSpec {
    pub spec: String,
    /// Whether all of its tests ran and passed.
    pub complete: bool,
    /// How many count for it.
    pub functions: usize,
    /// The files of those functions.
    pub files: Vec<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MeasuredSide {
    pub side: Side,
    pub files: usize,
    pub functions: usize,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Flaw {
    pub kind: FlawKind,
    pub message: String,
    pub cure: String,
    pub specs: Vec<String>,
}

/// How far a query could rely on a recording.
#[derive(Debug, Clone, Default, Encode, Decode, Serialize)]
pub struct Freshness {
    /// How many of the specs have a record.
    pub recorded: usize,
    /// How many have one that may narrow the selection.
    pub fresh: usize,
    /// Why the others may not, commonest first.
    pub not_fresh: Vec<NotFresh>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct NotFresh {
    pub reason: String,
    pub specs: usize,
}

impl fmt::Display for Freshness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REASONS_NAMED: usize = 3;
        let specs = self.fresh + self.not_fresh.iter().map(|row| row.specs).sum::<usize>();
        write!(f, "The recording is fresh for {} of {}", self.fresh, count(specs, "spec"))?;
        if !self.not_fresh.is_empty() {
            let reasons = self.not_fresh.iter().map(|row| format!("{}: {}", row.specs, row.reason));
            write!(f, " ({})", some(reasons, REASONS_NAMED))?;
        }
        Ok(())
    }
}
