//! The test results in a run's reports, whichever kind they are.

use std::fs;
use std::path::{Path, PathBuf};

use e2e_impactd_proto::{Error, Result};

use super::{Outcome, TestResult, junit};
use crate::playwright_report::{self, TestRun};

/// Playwright's JSON report embeds attachments, so real ones can be large.
const MAX_REPORT_BYTES: u64 = 512 << 20;

pub struct Report {
    pub name: String,
    /// Of the tests that ran.
    pub results: Vec<TestResult>,
    /// What went wrong outside any test.
    pub errors: Vec<String>,
}

/// A folder stands for the XML files in it, as Cypress writes one for each spec.
pub fn read(path: &Path) -> Result<Vec<Report>> {
    let Ok(entries) = fs::read_dir(path) else { return Ok(vec![read_file(path)?]) };
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")));
    files.sort();
    if files.is_empty() {
        return Err(Error::input(format!("{} holds no XML file", path.display()), "name the report itself"));
    }
    files.iter().map(|file| read_file(file)).collect()
}

fn read_file(path: &Path) -> Result<Report> {
    let name = path.display().to_string();
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_REPORT_BYTES) {
        let cause = format!("{name} is larger than the limit of {} MiB", MAX_REPORT_BYTES >> 20);
        return Err(Error::input(cause, "give the run's JUnit report, which embeds no attachments"));
    }
    let bytes = fs::read(path).map_err(|error| {
        Error::input(format!("cannot read {name}: {error}"), "give a Playwright JSON report or a JUnit XML report")
    })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim_start().starts_with('<') {
        return Ok(Report { results: junit::parse(&name, &text)?, errors: Vec::new(), name });
    }
    let report = playwright_report::Report::parse(&name, &bytes)?;
    Ok(Report { results: report.tests.into_iter().filter_map(result).collect(), errors: report.errors, name })
}

/// None for a test that did not run.
fn result(test: TestRun) -> Option<TestResult> {
    let outcome = if test.attempts.last()?.failed {
        Outcome::Failed
    } else if test.attempts.iter().any(|attempt| attempt.failed) {
        Outcome::Flaky
    } else {
        Outcome::Passed
    };
    let seconds = test.attempts.iter().map(|attempt| attempt.milliseconds / 1000.0).sum();
    Some(TestResult { file: test.file, title: test.titles.join(" › "), outcome, seconds })
}
