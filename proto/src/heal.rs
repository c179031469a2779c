//! `heal classify`, `heal history` and `heal hotspots`.

use std::collections::BTreeMap;

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::term;

/// Paths are as typed, so relative to the request's directory.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Classify {
    /// With none, every spec that the change edits, or whose test code it edits.
    pub specs: Vec<String>,
    /// Compares HEAD with git's index instead of the working tree.
    pub staged: bool,
    pub window: Window,
}

/// What the command line sets in place of the `[heal]` settings.
#[derive(Debug, Clone, Copy, Default, Encode, Decode)]
pub struct Window {
    pub days: Option<u32>,
    pub threshold: Option<u32>,
}

term!(
    /// Ordered from safest to riskiest.
    Bucket { Locator = "locator", AssertionValue = "assertion-value", FlowData = "flow-data" }
);
term!(Disposition { Cleared = "cleared", BaselineLockCheck = "baseline-lock-check", HumanReview = "human-review" });
term!(
    /// Whether an expectation was bent to fit a regression. Ordered from best to worst.
    BaselineLock { Clean = "clean", CouldNotRun = "could-not-run", Suspected = "suspected" }
);
term!(Reading { BucketAccurate = "bucket-accurate", ChurnOnly = "churn-only", NoHistory = "no-history" });

impl Bucket {
    /// The key of the commit trailer that records a bucket.
    pub const TRAILER: &str = "Heal-bucket";

    /// The lines that record a heal in a commit message.
    pub fn trailers(self) -> Vec<String> {
        vec!["Healed-by: debug-test".to_owned(), format!("{}: {self}", Self::TRAILER)]
    }
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Heals {
    pub heals: Vec<Heal>,
    /// For one commit of all of them.
    pub trailers: Vec<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Heal {
    pub spec: String,
    /// None where the spec changed in layout, comments or types at most.
    pub bucket: Option<Bucket>,
    pub disposition: Option<Disposition>,
    pub baseline_lock: Option<BaselineLock>,
    /// What the baseline-lock check found, as a sentence.
    pub baseline_lock_evidence: Option<String>,
    pub edits: Vec<Edit>,
    pub outside_files: Vec<String>,
    pub justification: String,
    pub trailers: Vec<String>,
    /// With this heal counted.
    pub history: History,
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct Edit {
    pub bucket: Bucket,
    /// Such as "locator changed" or "assertion removed".
    pub what: String,
    /// In the new file; for a removal, in the old.
    pub line: u32,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct History {
    pub spec: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    #[serde(flatten)]
    pub tally: Tally,
    /// Newest first.
    pub occurrences: Vec<Occurrence>,
}

/// Which history was read, and by what measure.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Coverage {
    pub window_days: u32,
    pub threshold: u32,
    pub refs: Vec<String>,
    pub shallow: bool,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Tally {
    pub reading: Reading,
    pub counts: BTreeMap<Bucket, u32>,
    pub edits: u32,
    pub repeat_heal: bool,
    pub elevated_churn: bool,
}

/// A commit that edited a spec.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Occurrence {
    pub commit: String,
    /// The committer's date, in ISO 8601.
    pub date: String,
    /// From its trailer.
    pub bucket: Option<Bucket>,
    pub subject: String,
    /// The spec's path in that commit.
    pub path: String,
    pub touched: Vec<Edit>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Hotspots {
    #[serde(flatten)]
    pub coverage: Coverage,
    /// The specs edited in the window, worst first.
    pub hotspots: Vec<Hotspot>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Hotspot {
    pub spec: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub most_mended: Option<MendedElement>,
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct MendedElement {
    /// Its latest locator.
    pub element: String,
    pub commits: u32,
}
