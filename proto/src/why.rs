//! `why`: the chains between source files and specs.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::terms::{Confidence, PlaceKind, RunAllCause, Signal, Tier};

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Why {
    pub path: String,
    pub is_spec: bool,
    /// From the file to each spec that it reaches; for a spec, from each file that reaches it.
    pub chains: Vec<Chain>,
    /// Why the file runs everything; for a spec, the files that reach it only in that way.
    pub run_all_causes: Vec<RunAllCause>,
    /// For a spec, the screens and endpoints that it reaches, or may.
    pub places: Vec<Arrival>,
    /// Why the file reaches nothing, if so.
    pub inert: Option<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Chain {
    pub source: String,
    pub spec: String,
    pub tier: Tier,
    pub confidence: Confidence,
    pub signal: Signal,
    pub value: String,
    /// `path:line` of each step, from the source's first user to the file that carries the signal.
    pub steps: Vec<String>,
    /// `path:line` on the spec's side.
    pub at: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Arrival {
    pub kind: PlaceKind,
    pub route: String,
    /// How the spec gets there, in words.
    pub how: String,
    pub at: String,
}
