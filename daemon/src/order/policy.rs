//! Every number that the order depends on. docs/scores.md says how the weights were fitted.

use e2e_impactd_proto::terms::Confidence;

/// What each kind of evidence adds to the score of the spec that has the most of it.
pub const WORDS: f32 = 3.7;
pub const REACH: f32 = 2.1;
pub const HISTORY: f32 = 1.6;
pub const NAME: f32 = 1.4;
pub const SOUGHT: f32 = 1.2;
/// Not fitted, for want of public run histories: a little more than any one of the others.
pub const FAILED_LAST_TIME: f32 = 4.0;

/// Evidence is measured against the strongest of its kind plus this, so that the best of the faint stays faint.
pub const FAINT: f32 = 0.05;
/// The odds of a spec for which nothing speaks, where a score of 1 gives 1.7.
pub const BASE_ODDS: f32 = 0.5;
/// The share of all weight that is dealt evenly among the parts of the change.
pub const SPREAD: f32 = 0.5;

/// Each file between the change and the spec weakens a reason by this much of its own.
pub const PER_STEP: f32 = 0.5;

pub fn reason_strength(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::High => 1.0,
        Confidence::Medium => 0.6,
        Confidence::Low => 0.25,
    }
}

/// Something sought says nothing with fewer letters, and all that it can with this many bytes.
pub const MIN_SOUGHT_LETTERS: usize = 3;
pub const TELLING_LENGTH: usize = 12;
/// Even a long text that one spec alone seeks may have moved, and not gone.
pub const SOUGHT_CERTAINTY: f32 = 0.9;
/// What adding something sought, or editing its line, counts beside removing it.
pub const SOUGHT_TOUCHED: f32 = 0.4;

/// How many first-parent commits are read, and after how many one counts half.
pub const HISTORY_COMMITS: usize = 1_000;
pub const HALF_LIFE: f32 = 300.0;
/// A commit of more files is a sweep, which ties nothing to anything.
pub const MAX_COMMIT_FILES: usize = 300;
/// What a commit to the same folder counts beside one to the same file.
pub const SAME_FOLDER: f32 = 0.5;
/// History is measured against its total plus this, so that one old, wide commit proves little.
pub const THIN_HISTORY: f32 = 0.3;

/// Of a larger change, the other files count together and by their reasons alone.
pub const MAX_PARTS: usize = 300;
/// How much of a file's removed lines is read, and of its added ones.
pub const MAX_EDIT_BYTES: usize = 64 << 10;
