//! `replay`: what the last commits would have run.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::terms::{CauseKind, RunAllCause, Warning};

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Replay {
    /// The mean share of the suite that a commit would have run, from 0 to 1.
    pub share_run: f64,
    /// The share of the commits that would have run everything.
    pub run_all: f64,
    /// Newest first.
    pub commits: Vec<ReplayedCommit>,
    /// The most frequent first, here and in `files`.
    pub kinds: Vec<KindCount>,
    pub files: Vec<FileCount>,
    /// The largest saving first.
    pub suggestions: Vec<Suggestion>,
    /// None where no commit changed both the app and an existing spec.
    pub catch: Option<Catch>,
    /// The client's to fill in, where durations are known.
    pub time: Option<Saving>,
    /// The specs of the newest commit.
    #[serde(skip)]
    pub specs: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// An estimate of what a budget would catch, from the commits that changed both the app and an existing spec.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Catch {
    pub commits: usize,
    pub curve: Vec<CatchPoint>,
    pub cochanges: Vec<Cochange>,
}

/// Both from 0 to 1.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct CatchPoint {
    pub budget: f64,
    pub caught: f64,
}

/// A spec that a commit edited, and where it stood in the order for the app's side of that commit.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Cochange {
    pub commit: String,
    pub spec: String,
    /// From 1; none where it would have been skipped.
    pub place: Option<usize>,
    /// How many specs there were.
    pub specs: usize,
}

/// Test time, by today's durations.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Saving {
    /// Of one run of the whole suite.
    pub suite_seconds: f64,
    /// Over all the commits.
    pub saved_seconds: f64,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct ReplayedCommit {
    pub commit: String,
    pub subject: String,
    /// How many specs would have run.
    pub run: usize,
    /// How many specs there were.
    pub specs: usize,
    pub run_all: bool,
    pub run_all_causes: Vec<RunAllCause>,
    #[serde(skip)]
    pub skipped: Vec<String>,
}

/// How many commits a kind of cause would have made run everything.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct KindCount {
    pub kind: CauseKind,
    pub commits: usize,
}

/// How many commits a file would have made run everything.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct FileCount {
    pub path: String,
    pub kind: CauseKind,
    /// In the newest of them.
    pub reason: String,
    pub commits: usize,
}

/// Lines for `e2e-impact.toml`, and what they would have saved.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Suggestion {
    pub config: String,
    /// What a team must know to be true before it adopts them.
    pub condition: String,
    /// How many commits would no longer have run everything.
    pub commits: usize,
    /// What `share_run` would have been.
    pub share_run: f64,
}
