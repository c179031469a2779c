//! Reads the JSON of mochawesome, the reporter that many Cypress suites use: one spec's file, or a merged one.

use e2e_impactd_proto::{Error, Result};
use serde::Deserialize;

use super::{Outcome, TestResult};

#[derive(Deserialize)]
struct Report {
    /// A spec without tests is written as `false`.
    results: Vec<serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Suite {
    file: Option<String>,
    full_file: Option<String>,
    before_hooks: Vec<Test>,
    tests: Vec<Test>,
    after_hooks: Vec<Test>,
    suites: Vec<Suite>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    title: String,
    full_title: Option<String>,
    duration: Option<f64>,
    state: Option<String>,
    pass: bool,
    fail: bool,
}

/// `name` is what messages call the file.
pub fn parse(name: &str, text: &str) -> Result<Vec<TestResult>> {
    let refuse = |error: serde_json::Error| {
        Error::input(format!("{name} is not a mochawesome report: {error}"), "give the JSON file that it wrote")
    };
    let report: Report = serde_json::from_str(text).map_err(refuse)?;
    let mut results = Vec::new();
    for suite in report.results.into_iter().filter(serde_json::Value::is_object) {
        serde_json::from_value::<Suite>(suite).map_err(refuse)?.collect("", &mut results);
    }
    Ok(results)
}

impl Suite {
    /// Under Cypress, only the outermost suite names the spec.
    fn collect(&self, outer_file: &str, results: &mut Vec<TestResult>) {
        let own = [&self.full_file, &self.file].into_iter().flatten().find(|file| !file.is_empty());
        let file = own.map_or(outer_file, String::as_str);
        let hooks = self.before_hooks.iter().chain(&self.after_hooks);
        for test in self.tests.iter().chain(hooks.filter(|hook| hook.outcome() == Some(Outcome::Failed))) {
            let Some(outcome) = test.outcome() else { continue };
            let title = test.full_title.as_ref().unwrap_or(&test.title);
            results.push(TestResult::new(file, title, outcome, test.duration.unwrap_or(0.0) / 1000.0));
        }
        for suite in &self.suites {
            suite.collect(file, results);
        }
    }
}

impl Test {
    /// None for a test that did not run.
    fn outcome(&self) -> Option<Outcome> {
        let state = self.state.as_deref();
        if self.fail || state == Some("failed") {
            Some(Outcome::Failed)
        } else if self.pass || state == Some("passed") {
            Some(Outcome::Passed)
        } else {
            None
        }
    }
}
