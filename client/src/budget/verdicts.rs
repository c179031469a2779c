//! Learns from a runner how each spec ended, without changing what it prints or which reports it writes.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use e2e_impactd_proto::terms::Framework;
use serde::Deserialize;
use tempfile::TempDir;

use crate::playwright_report::find_file;
use crate::quarantine::Trouble;
use crate::runner::{EXTRA_REPORTER, Task};

const REPORTER: &str = include_str!("reporter.mjs");

/// How a spec's run ended, with its test time in seconds where the runner gives that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed(Option<f64>),
    /// Some of its tests did not run, or nothing says how they ended.
    Unknown,
    Failed(Option<f64>),
}

/// By spec.
#[derive(Default)]
pub struct Verdicts(BTreeMap<String, Verdict>);

/// Follows the starts of one suite's runner.
pub struct Observer<'a> {
    task: &'a Task<'a>,
    /// Holds the reporter, and what it writes. None where the runner takes no such reporter.
    folder: Option<TempDir>,
    reported: Option<Verdicts>,
}

/// One test file in one project, as the reporter writes it.
#[derive(Deserialize)]
struct Row {
    file: String,
    failed: bool,
    finished: bool,
    milliseconds: f64,
    troubles: Vec<Trouble>,
}

impl Verdicts {
    /// A spec of several projects or suites has passed only if it has in each.
    pub fn add(&mut self, spec: &str, verdict: Verdict) {
        use Verdict::{Failed, Passed, Unknown};
        let sum = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        let joined = match (self.0.get(spec).copied(), verdict) {
            (None, _) => verdict,
            (Some(Passed(a)), Passed(b)) => Passed(sum(a, b)),
            (Some(Passed(a) | Failed(a)), Passed(b) | Failed(b)) => Failed(sum(a, b)),
            (Some(Failed(_)), Unknown) | (Some(Unknown), Failed(_)) => Failed(None),
            (Some(_), _) => Unknown,
        };
        self.0.insert(spec.to_owned(), joined);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.0.iter().map(|(spec, verdict)| (spec.as_str(), *verdict))
    }

    pub fn passed(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Passed(_))).map(|(spec, _)| spec)
    }
}

impl<'a> Observer<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let install = || {
            let folder = TempDir::new().ok()?;
            fs::write(folder.path().join("reporter.mjs"), REPORTER).ok()?;
            Some(folder)
        };
        let takes_one = task.runner.suite.framework == Framework::Playwright && env::var_os(EXTRA_REPORTER).is_none();
        Self { task, folder: if takes_one { install() } else { None }, reported: None }
    }

    pub fn before(&self, command: &mut Command) {
        if let Some(folder) = &self.folder {
            command.env(EXTRA_REPORTER, folder.path().join("reporter.mjs"));
        }
    }

    /// Reads what the start that has just ended reported. Gives the tests that made it red, if nothing else did.
    pub fn after(&mut self) -> Vec<Trouble> {
        let mut troubles = Vec::new();
        let Some(file) = self.folder.as_ref().map(|folder| folder.path().join("verdicts.json")) else {
            return troubles;
        };
        let Ok(bytes) = fs::read(&file) else { return troubles };
        let _ = fs::remove_file(file);
        let reported = self.reported.get_or_insert_default();
        for mut row in serde_json::from_slice::<Vec<Row>>(&bytes).unwrap_or_default() {
            let spec = find_file(&row.file.replace('\\', "/"), self.task.runner.known_files());
            let name = spec.unwrap_or(&row.file).to_owned();
            troubles.extend(row.troubles.drain(..).map(|trouble| Trouble { spec: name.clone(), ..trouble }));
            let Some(spec) = spec else { continue };
            let seconds = Some(row.milliseconds / 1000.0);
            let verdict = match row {
                Row { failed: true, .. } => Verdict::Failed(seconds),
                Row { finished: true, .. } => Verdict::Passed(seconds),
                _ => Verdict::Unknown,
            };
            reported.add(spec, verdict);
        }
        troubles
    }

    /// With no report, only an exit code of 0 from every start vouches for the specs.
    pub fn finish(self, is_green: bool, verdicts: &mut Verdicts) {
        for spec in &self.task.specs {
            let verdict = match &self.reported {
                Some(reported) => reported.0.get(spec).copied().unwrap_or(Verdict::Unknown),
                None if is_green => Verdict::Passed(None),
                None => Verdict::Unknown,
            };
            verdicts.add(spec, verdict);
        }
    }
}
