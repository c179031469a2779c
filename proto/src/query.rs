//! `query` and `specs`: a change, and the selection for it.

use std::collections::BTreeSet;

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::order::{OrderRequest, Ranked, Time};
use crate::term;
use crate::terms::{Confidence, Framework, Place, Reason, RunAllCause, Side, Signal, Status, Tier, Warning};

/// What to select specs for. Paths are as typed, so relative to the request's directory.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Query {
    pub intake: Intake,
    /// The runner config of the one suite to keep to.
    pub config: Option<String>,
    /// A requirement traceability matrix.
    pub rtm: Option<Document>,
    /// Recordings to use in place of the clone's own.
    pub recordings: Vec<String>,
    /// Whether the answer goes to the runners, which can run a suite even if none of its specs was found.
    pub is_for_runners: bool,
    /// Without it, nothing is ranked.
    pub order: Option<OrderRequest>,
    /// Lists and reports that the command itself reads or writes. A new one is no part of the change.
    pub own_files: Vec<String>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub enum Intake {
    /// From the merge base with `base`, or with the default branch, to the working tree.
    Git {
        base: Option<String>,
    },
    Staged,
    Files(Vec<String>),
    FileList(Document),
    Diff(Document),
    Description(String),
    /// No change is read, and every spec runs.
    Everything,
}

impl Default for Intake {
    fn default() -> Self {
        Self::Git { base: None }
    }
}

/// A file, or standard input, that the client has read.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Document {
    /// What to call it in messages.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The least that answers a query: all that `paths`, `count` and `prompt` print.
#[derive(Debug, Clone, Encode, Decode)]
pub struct RunList {
    pub run_all: bool,
    pub run: Vec<String>,
    pub skipped: Vec<String>,
    /// Empty unless the query asks for it.
    pub ranking: Vec<Ranked>,
    pub warnings: Vec<Warning>,
}

/// The whole answer to a query.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Selection {
    pub frameworks: Vec<Framework>,
    pub scope: Scope,
    pub run_all: bool,
    /// The impacted specs and the Safety Net; every spec under `run_all`. Without those that are `deferred`.
    pub run: Vec<String>,
    /// The safe selection, likeliest to fail first; empty unless the query asks for it.
    pub order: Vec<String>,
    /// Each place of `order`, explained.
    pub ranking: Vec<Ranked>,
    /// What the client left out of the safe selection, as past the budget or as already run.
    pub deferred: Vec<String>,
    /// Those of `deferred` that an earlier stage ran.
    pub already_run: Vec<String>,
    /// None where no duration is known.
    pub time: Option<Time>,
    pub impacted: Vec<Impacted>,
    pub safety_net: Vec<String>,
    pub safety_net_source: Option<SafetyNetSource>,
    pub skipped: Vec<Skipped>,
    pub run_all_causes: Vec<RunAllCause>,
    /// The doubts that connect the change to skipped specs, and are too wide to select by.
    pub doubts: Vec<OpenDoubt>,
    pub map: Vec<MapRow>,
    pub map_source: MapSource,
    /// The screens and endpoints that the change reaches.
    pub places: Vec<ReachedPlace>,
    pub shared_components: Vec<SharedComponent>,
    pub traceability: Option<Traceability>,
    /// None where there is no recording.
    pub recording: Option<crate::record::Freshness>,
    pub coverage_gap: Vec<Gap>,
    pub review: Review,
    pub suites: Vec<Share>,
    #[serde(skip)]
    pub quarantine: Quarantine,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct OpenDoubt {
    /// `path:line`.
    pub at: String,
    pub reason: String,
    /// A changed file that it may mean.
    pub changed: String,
    pub skipped: Vec<String>,
}

impl Selection {
    /// How many specs there are, run or not.
    pub fn suite_size(&self) -> usize {
        self.run.len() + self.deferred.len() + self.skipped.len()
    }

    pub fn leaves_nothing_out(&self) -> bool {
        self.deferred.is_empty() && self.skipped.is_empty()
    }

    /// The deferred specs that no stage has run yet, likeliest first.
    pub fn over_budget(&self) -> Vec<&Ranked> {
        let holds = |specs: &[String], ranked: &Ranked| specs.binary_search(&ranked.spec).is_ok();
        self.ranking
            .iter()
            .filter(|ranked| holds(&self.deferred, ranked) && !holds(&self.already_run, ranked))
            .collect()
    }

    /// Whether nothing changed at all, so that not even the Safety Net runs.
    pub fn is_for_no_change(&self) -> bool {
        self.scope.changed.is_empty() && self.scope.description.is_none() && !self.run_all
    }
}

term!(IntakeKind { Git = "git", Staged = "staged", Files = "files", Diff = "diff", Description = "description" });
term!(SafetyNetSource { Configured = "configured", Marked = "marked", Inferred = "inferred" });
term!(
    /// What the edges between the change and the specs were drawn from.
    MapSource { Code = "code", Names = "names", Matrix = "matrix" }
);

/// What the change touches, as it was given.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Scope {
    pub intake: IntakeKind,
    pub base: Option<String>,
    pub merge_base: Option<String>,
    pub description: Option<String>,
    pub confidence: Confidence,
    /// How exactly the intake states the change, as a sentence.
    pub precision: String,
    pub changed: Vec<Changed>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Changed {
    pub path: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_path: Option<String>,
    pub side: Side,
    /// Why the file reaches nothing, where that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harmless: Option<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Impacted {
    pub spec: String,
    pub tier: Tier,
    /// The strongest of its reasons.
    pub confidence: Confidence,
    /// Strongest first.
    pub reasons: Vec<Reason>,
    /// Whether the heal ledger shows it mended again and again.
    pub repeat_heal: bool,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Skipped {
    pub spec: String,
    pub reason: String,
}

/// One changed file, and the specs that it reaches.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MapRow {
    pub source: String,
    pub specs: Vec<MapLink>,
    pub reaches_all: bool,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MapLink {
    pub spec: String,
    pub confidence: Confidence,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct ReachedPlace {
    #[serde(flatten)]
    pub place: Place,
    /// Whether some spec reaches it.
    pub covered: bool,
    /// The changed files that lead to it.
    pub changed: Vec<String>,
}

/// A changed file that several screens use.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct SharedComponent {
    pub path: String,
    pub screens: usize,
}

/// What a requirement traceability matrix added.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Traceability {
    pub file: String,
    /// The requirements that the change touches.
    pub requirements: Vec<Requirement>,
    /// The tests that the matrix names and that match no spec, whether or not the change touches them.
    pub unmatched: Vec<MatrixTest>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Requirement {
    pub name: String,
    /// What ties it to the change.
    pub reason: String,
    pub specs: Vec<String>,
    /// Its test cases that are no spec, for a person to run.
    pub manual: Vec<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MatrixTest {
    pub line: u32,
    pub requirement: String,
    pub test: String,
}

/// Something that the selection does not exercise.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Gap {
    pub kind: String,
    pub message: String,
}

/// What a person reads before signing the selection.
#[derive(Debug, Clone, Default, Encode, Decode, Serialize)]
pub struct Review {
    pub facts: Vec<String>,
    pub observations: Vec<String>,
    pub assumptions: Vec<String>,
    pub unknowns: Vec<String>,
}

/// One suite, and its share of the selection.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Share {
    pub framework: Framework,
    pub config: Option<String>,
    /// The folder that its runner is started in.
    pub folder: String,
    pub run: Vec<String>,
    pub deferred: Vec<String>,
    pub skipped: Vec<String>,
    #[serde(skip)]
    pub setup_files: Vec<String>,
}

/// The tests whose failures block nothing.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Quarantine {
    pub tags: Vec<String>,
    /// The specs that are quarantined whole.
    pub specs: BTreeSet<String>,
    /// The others in which some test has one of `tags`.
    pub tagged: BTreeSet<String>,
}

impl Quarantine {
    /// Whether it holds a test of this spec, with these tags.
    pub fn holds<'a>(&self, spec: &str, mut tags: impl Iterator<Item = &'a str>) -> bool {
        let is_same =
            |ours: &str, tag: &str| ours.trim_start_matches('@').eq_ignore_ascii_case(tag.trim_start_matches('@'));
        self.specs.contains(spec) || tags.any(|tag| self.tags.iter().any(|ours| is_same(ours, tag)))
    }
}

/// The answer to `specs`.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct SpecList {
    pub specs: Vec<SpecEntry>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct SpecEntry {
    pub path: String,
    pub framework: Framework,
    pub tags: Vec<String>,
    pub configs: Vec<String>,
    pub projects: Vec<String>,
    pub signals: Vec<SignalEntry>,
}

/// Something that a spec drives or visits.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct SignalEntry {
    pub signal: Signal,
    pub value: String,
    /// `path:line`.
    pub at: String,
    /// Whether it comes from a setup file or hook that the whole suite shares.
    pub shared: bool,
}
