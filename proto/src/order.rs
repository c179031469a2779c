//! The order of a selection: likeliest to fail first.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::term;

/// Asks for the order, with the evidence that only the client has.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct OrderRequest {
    /// The specs that failed the last time that they ran here.
    pub failed_last_time: Vec<String>,
}

/// One place in the order.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Ranked {
    pub spec: String,
    /// How likely the spec is to fail, beside the others: from 0 to 1, and no probability.
    pub weight: f32,
    /// The evidence that counted most, in a line.
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urgency: Option<Urgency>,
}

term!(
    /// Why a spec should not wait for a later stage. Ordered from weakest to strongest.
    Urgency { SpecChanged = "spec-changed", SelectorBroken = "selector-broken" }
);

/// Test time in seconds, summed over all workers.
#[derive(Debug, Clone, Copy, Encode, Decode, Serialize)]
pub struct Time {
    pub run_seconds: f64,
    pub deferred_seconds: f64,
    pub skipped_seconds: f64,
}
