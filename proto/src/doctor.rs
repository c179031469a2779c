//! `doctor`: what was detected, what was not, and what to do about it.

use bincode::{Decode, Encode};
use serde::Serialize;

use crate::terms::Framework;

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Checkup {
    pub root: String,
    pub files: usize,
    pub suites: Vec<SuiteFound>,
    pub apps: Vec<AppFound>,
    /// What a query without an intake compares with; none where it cannot be found.
    pub base: Option<String>,
    pub merge_base: Option<String>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct SuiteFound {
    pub framework: Framework,
    pub config: Option<String>,
    pub specs: usize,
    /// The folders of the apps that it drives.
    pub apps: Vec<String>,
}

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct AppFound {
    pub folder: String,
    pub frameworks: Vec<String>,
}

crate::term!(ProblemKind {
    Config = "config",
    Suite = "suite",
    App = "app",
    Base = "base",
    Daemon = "daemon",
    Watcher = "watcher",
    Index = "index",
    Unparsed = "unparsed",
    UnresolvedImport = "unresolved-import",
    UnresolvedVisit = "unresolved-visit",
    Doubt = "doubt",
    Recording = "recording",
    Untraced = "untraced",
});

#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// `path` or `path:line`.
    pub at: Option<String>,
    pub message: String,
    pub cure: String,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { kind, at: None, message: message.into(), cure: cure.into() }
    }
}
