//! One job of the `github` format's matrix, handed back to `run` on the machine that is to run it.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::FromStr;

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::{Error, Result};
use serde::Deserialize;

use super::Task;

#[derive(Debug, Clone, Deserialize)]
pub struct Job {
    config: Option<String>,
    framework: String,
    folder: String,
    specs: BTreeSet<String>,
    /// Such as `1/2`.
    shard: String,
}

impl FromStr for Job {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        serde_json::from_str(text).map_err(|error| format!("{error}; give one entry of `include` from --format github"))
    }
}

impl Job {
    /// Narrows a selection of every spec to this job's suite and specs.
    pub fn narrow(&self, selection: &mut Selection) -> Result<()> {
        let refuse = |what: &str| {
            Error::input(
                format!("the job names {what}, which is not here"),
                "check out the commit that it was made for",
            )
        };
        selection.suites.retain(|suite| {
            let is_in_folder =
                suite.config.is_some() || Path::new(".").join(&suite.folder) == Path::new(".").join(&self.folder);
            suite.config == self.config && suite.framework.as_str() == self.framework && is_in_folder
        });
        let [suite] = &mut selection.suites[..] else {
            return Err(refuse(self.config.as_deref().unwrap_or("a suite")));
        };
        let known: BTreeSet<String> = suite.run.drain(..).collect();
        if let Some(spec) = self.specs.difference(&known).next() {
            return Err(refuse(spec));
        }
        (suite.run, suite.skipped) = known.into_iter().partition(|spec| self.specs.contains(spec));
        Ok(())
    }

    /// The tests that were not found are the first shard's.
    pub fn own_part<'a>(&self, task: Task<'a>) -> Task<'a> {
        if self.shard.starts_with("1/") { task } else { task.without_unknown_tests() }
    }
}
