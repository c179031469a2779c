//! `record` with real Playwright and Chromium, and what a query makes of the result.

mod apps;
mod browser;
mod freshness;
mod selection;
mod servers;
mod storage;

use serde_json::Value;

use crate::support::{Repo, column};

impl Repo {
    /// Records, which must pass, and gives the summary.
    #[track_caller]
    fn record(&self, args: &[&str]) -> Value {
        let outcome = self.run(&[&["record", "--format", "json"], args].concat());
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
        outcome.json()
    }

    /// The answer for one edit, which is then undone.
    #[track_caller]
    fn answer_for(&self, path: &str, old: &str, new: &str, args: &[&str]) -> Value {
        let before = self.read(path);
        self.edit(path, old, new);
        let answer = self.json(&[&["query"], args].concat());
        self.write(path, before);
        answer
    }

    /// What one edit selects, as [`selected`] words it.
    #[track_caller]
    fn selects(&self, path: &str, old: &str, new: &str) -> String {
        selected(&self.answer_for(path, old, new, &[]))
    }
}

/// The names of the impacted specs, or why everything runs.
fn selected(answer: &Value) -> String {
    if answer["run_all"] == true {
        return format!("all: {}", column(&answer["run_all_causes"], "kind").join(" "));
    }
    let name = |spec: &str| spec.rsplit('/').next().unwrap().split('.').next().unwrap().to_owned();
    column(&answer["impacted"], "spec").into_iter().map(name).collect::<Vec<_>>().join(" ")
}

fn flaws(summary: &Value) -> Vec<&str> {
    column(&summary["not_measured"], "kind")
}
