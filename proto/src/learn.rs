//! `learn`: measured edges from a real run.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::terms::Warning;

/// At the top of the repository.
pub const FILE_NAME: &str = "e2e-impact.learned.json";

/// Paths are as typed, so relative to the request's directory.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Learn {
    /// Traces, coverage files, and folders of them.
    pub paths: Vec<String>,
    /// The spec that they measured.
    pub spec: Option<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Lesson {
    /// Where the edges are kept.
    pub file: String,
    pub specs: Vec<Measured>,
    pub warnings: Vec<Warning>,
}

/// What this run showed of one spec.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Measured {
    pub spec: String,
    pub screens: Vec<String>,
    pub endpoints: Vec<String>,
    pub files: Vec<String>,
    /// The screens and endpoints that its code alone does not show it reaching.
    pub beyond_static: Vec<String>,
}
