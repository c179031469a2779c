//! `drift`, and what `debug` asks about a red test.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::query::Share;
use crate::term;
use crate::terms::{Reason, RunAllCause, Warning};

term!(Verdict { LocalChange = "local-change", PossiblyLocal = "possibly-local", SuspectedDrift = "suspected-drift" });

/// Whether any change reaches a spec.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Drift {
    pub spec: String,
    pub verdict: Verdict,
    pub base: Option<String>,
    pub merge_base: Option<String>,
    /// How many files differ between the merge base and the working tree.
    pub changed_files: u32,
    /// The strongest reason for each changed file that reaches the spec, strongest first.
    pub reasons: Vec<Reason>,
    pub run_all_causes: Vec<RunAllCause>,
    pub warnings: Vec<Warning>,
}

/// The test to debug, as typed: a path, a title or both.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Locate {
    pub spec: Option<String>,
    pub title: Option<String>,
    /// The runner config to use, where several select the spec.
    pub config: Option<String>,
}

/// Where a test is, and how it is run.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Target {
    /// The spec that was named, or those that may hold the title.
    pub specs: Vec<String>,
    /// None for a file that no runner's config selects.
    pub suite: Option<Share>,
    /// Those of `specs` that differ from HEAD.
    pub dirty: Vec<String>,
    /// The `[heal] command` setting.
    pub healer: Vec<String>,
}

/// A test that fails every time.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Diagnose {
    /// Relative to the repository root.
    pub spec: String,
    pub base: Option<String>,
    /// Where the test starts in the spec.
    pub line: Option<u32>,
    /// The runner's messages for one failed run, with their stacks; none if nothing was run.
    pub errors: Vec<String>,
    /// The report that they came from, as typed. It may lie in the working tree, but is no part of the change.
    pub report: Option<String>,
}

term!(Route {
    Passing = "passing",
    Flake = "flake",
    Drift = "drift",
    RootCause = "root-cause",
    Healer = "healer",
    Diagnose = "diagnose",
    NotPlaywright = "not-playwright",
});
term!(
    /// What the runner's message says went wrong.
    Symptom {
        MissingAwait = "missing-await",
        AmbiguousLocator = "ambiguous-locator",
        MissingElement = "missing-element",
        WrongValue = "wrong-value",
        DisabledElement = "disabled-element",
        Timeout = "timeout",
        Exception = "exception",
        Unknown = "unknown",
    }
);
term!(FindingKind {
    MissingAwait = "missing-await",
    MockNeverTriggered = "mock-never-triggered",
    MockTooLate = "mock-too-late",
    ActionNeverInvoked = "action-never-invoked",
    UnreachableAssertion = "unreachable-assertion",
    EmptyAssertion = "empty-assertion",
    LooseAssertion = "loose-assertion",
    IncidentalAssertion = "incidental-assertion",
    AppCode = "app-code",
});

#[derive(Debug, Clone, Encode, Decode)]
pub struct Diagnosis {
    /// One of `Drift`, `RootCause`, `Healer` and `Diagnose`.
    pub route: Route,
    pub symptom: Symptom,
    pub drift: Drift,
    pub findings: Vec<Finding>,
    /// What `check` finds gone that this spec depends on.
    pub broken: Vec<crate::check::Finding>,
    /// Likeliest first.
    pub hypotheses: Vec<String>,
}

/// What a static check found.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// `path:line`.
    pub at: String,
    pub message: String,
    pub snippet: String,
    pub fix: String,
    /// Whether it can explain this failure.
    pub root_cause: bool,
}
