//! `map`: every source file, and the specs that it reaches.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::term;
use crate::terms::{Confidence, Place, Signal, Tier, Warning};

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Map {
    pub specs: Vec<String>,
    /// Every file but the specs and the inert ones.
    pub map: Vec<MappedFile>,
    /// The screens and endpoints that some spec reaches.
    pub covered: Vec<CoveredPlace>,
    /// Those that none does.
    pub uncovered: Vec<Place>,
    /// How many files are left out as inert.
    pub inert: usize,
    pub warnings: Vec<Warning>,
}

term!(
    /// How a file stands to the suite.
    Coverage { Covered = "covered", Uncovered = "uncovered", Unmapped = "unmapped", Global = "global", Unused = "unused" }
);

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MappedFile {
    pub source: String,
    /// The folder that it is grouped under; empty for the root.
    pub area: String,
    pub coverage: Coverage,
    /// Why it is anything but covered.
    pub reason: Option<String>,
    /// Whether a change to it runs everything. `specs` then holds only those that were traced.
    pub reaches_all: bool,
    pub specs: Vec<MappedSpec>,
}

/// A spec that a file reaches, with the strongest reason.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct MappedSpec {
    pub spec: String,
    pub tier: Tier,
    pub confidence: Confidence,
    pub signal: Signal,
    pub value: String,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct CoveredPlace {
    #[serde(flatten)]
    pub place: Place,
    pub specs: Vec<String>,
}
