//! Requests and their answers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bincode::{Decode, Encode};

#[derive(Debug, Clone, Encode, Decode)]
pub struct Request {
    pub context: Context,
    pub command: Command,
}

/// Everything about the asking process that an answer may depend on. A daemon has none of its own.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Context {
    /// The current directory: absolute, with symbolic links resolved.
    pub directory: PathBuf,
    /// Those of [`Context::VARIABLES`] that are set and not empty.
    pub environment: BTreeMap<String, String>,
    /// `GIT_INDEX_FILE`, which git sets for hooks. A relative path starts at the repository root.
    pub git_index: Option<PathBuf>,
}

impl Context {
    pub const VARIABLES: &[&str] = &[
        "CI",
        "CI_COMMIT_BEFORE_SHA",
        "CI_COMMIT_BRANCH",
        "CI_DEFAULT_BRANCH",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA",
        "CI_MERGE_REQUEST_PROJECT_ID",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
        "CI_PROJECT_ID",
        "GITHUB_BASE_REF",
        "GITHUB_EVENT_NAME",
        "GITHUB_EVENT_PATH",
        "GITHUB_REF",
        "GITHUB_REF_NAME",
        "GITHUB_SHA",
        "GIT_CONFIG_GLOBAL",
        "GIT_CONFIG_NOSYSTEM",
        "GIT_CONFIG_SYSTEM",
    ];

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str)
    }

    pub fn in_ci(&self) -> bool {
        self.variable("CI").is_some_and(|value| value != "0" && !value.eq_ignore_ascii_case("false"))
    }
}

/// One variant for each question; its payload lives in that command's own module.
#[derive(Debug, Clone, Encode, Decode)]
pub enum Command {
    /// Bring the index up to date.
    Index,
    Doctor,
    Prompt,
    Map {
        config: Option<String>,
    },
    Replay {
        count: usize,
        config: Option<String>,
    },
    /// The whole selection.
    Query(crate::query::Query),
    /// Only the specs to run.
    RunList(crate::query::Query),
    Specs {
        config: Option<String>,
    },
    Why {
        path: String,
    },
    Check(crate::query::Query),
    Learn(crate::learn::Learn),
    /// Before the runners start.
    RecordBegin {
        record: crate::record::Record,
        config: Option<String>,
    },
    /// After they have ended.
    RecordFinish(crate::record::Record),
    RecordMerge {
        inputs: Vec<String>,
        output: Option<String>,
    },
    HealClassify(crate::heal::Classify),
    HealTrailers {
        staged: bool,
    },
    HealHistory {
        spec: String,
        window: crate::heal::Window,
    },
    HealHotspots(crate::heal::Window),
    Drift {
        spec: String,
        base: Option<String>,
    },
    Locate(crate::debug::Locate),
    Diagnose(crate::debug::Diagnose),
}

/// Each variant answers the [`Command`] of the same name.
#[derive(Debug, Clone, Encode, Decode)]
pub enum Answer {
    Index,
    Doctor(crate::doctor::Checkup),
    Prompt(Impact),
    Query(Box<crate::query::Selection>),
    RunList(crate::query::RunList),
    Map(crate::map::Map),
    Replay(crate::replay::Replay),
    Specs(crate::query::SpecList),
    Why(crate::why::Why),
    Check(crate::check::Check),
    Learn(crate::learn::Lesson),
    RecordBegin(crate::record::Plan),
    RecordFinish(crate::record::Recorded),
    /// How many specs the result has.
    RecordMerge(usize),
    HealClassify(crate::heal::Heals),
    HealTrailers(Vec<String>),
    HealHistory(crate::heal::History),
    HealHotspots(crate::heal::Hotspots),
    Drift(crate::debug::Drift),
    Locate(crate::debug::Target),
    Diagnose(crate::debug::Diagnosis),
}

/// What a shell prompt shows.
#[derive(Debug, Clone, Copy, Encode, Decode)]
pub enum Impact {
    Nothing,
    Specs(usize),
    All,
}

/// A change that is read from git.
#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub enum GitIntake {
    /// From the merge base with the default branch, or the base that CI names, to the working tree.
    Default,
    /// From the merge base with this revision to the working tree.
    Base(String),
    /// From HEAD to git's index.
    Staged,
}
