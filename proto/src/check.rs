//! `check`: selectors and routes that a change broke.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::terms::{Signal, Warning};

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Check {
    pub findings: Vec<Finding>,
    /// The selectors that the change removed somewhere, and that could not be judged.
    pub unjudged: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// Something that a spec depends on, which existed before the change and exists nowhere after it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Finding {
    /// `path:line` on the spec's side.
    pub at: String,
    pub kind: Signal,
    pub value: String,
    /// The new value, where the change shows a rename.
    pub suggestion: Option<String>,
    /// The file that had it.
    pub source: String,
    pub specs: Vec<String>,
}
