//! The test results in a run's reports, whichever kind they are.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use e2e_impactd_proto::wording::some;
use e2e_impactd_proto::{Error, Result};
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::{Outcome, TestResult, junit, locate, mochawesome};
use crate::output;
use crate::playwright_report::{self, TestRun};
use crate::runner::paths::split_name;

const KINDS: &str = "give a Playwright JSON report, a JUnit XML report or a mochawesome JSON report";
/// Playwright's JSON report embeds attachments, so real ones can be large.
const MAX_REPORT_BYTES: u64 = 512 << 20;

pub struct Report {
    pub name: String,
    /// Of the tests that ran.
    pub results: Vec<TestResult>,
    /// What went wrong outside any test.
    pub errors: Vec<String>,
    kind: Kind,
}

/// The most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Playwright,
    Mochawesome,
    Junit,
}

impl Report {
    /// Each file that it names, with every one of `files` that the name may mean.
    pub fn locate<'a>(&'a self, files: &[&'a str]) -> BTreeMap<&'a str, Vec<&'a str>> {
        locate::files(&self.results.iter().map(|result| result.file.as_str()).collect(), files)
    }
}

pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    for path in paths {
        reports.extend(read(path)?);
    }
    Ok(reports)
}

/// A folder stands for the reports anywhere in it, as Cypress writes one for each spec and CI one folder for each shard.
fn read(path: &Path) -> Result<Vec<Report>> {
    if !path.is_dir() {
        let name = path.display().to_string();
        let refusal = || Error::input(format!("{name} is not a report of a test run"), KINDS);
        let text = read_text(path)?;
        // Named outright, other XML gets the JUnit reader's own account of it.
        let kind = if text.starts_with('<') { Kind::Junit } else { kind_of(&text).ok_or_else(refusal)? };
        return Ok(vec![parse(kind, name, &text)?]);
    }
    let (mut reports, mut others) = (Vec::new(), Vec::new());
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules") {
        let entry = entry.map_err(|error| Error::input(format!("cannot read the reports: {error}"), KINDS))?;
        let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
        if entry.file_type().is_dir() || (extension != "xml" && extension != "json") {
            continue;
        }
        let (name, text) = (entry.path().display().to_string(), read_text(entry.path())?);
        match kind_of(&text) {
            Some(kind) => reports.push(parse(kind, name, &text)?),
            None if entry.file_name() == ".last-run.json" => {}
            None => others.push(name),
        }
    }
    if reports.is_empty() {
        return Err(Error::input(format!("{} holds no report", path.display()), KINDS));
    }
    if !others.is_empty() {
        output::note(&format!("passed over, as no report of a test run: {}", some(&others, 5)));
    }
    Ok(without_repeats(reports))
}

/// None for a sound file of another kind. A damaged one may hide a failure, so it goes to a reader, which refuses it.
fn kind_of(text: &str) -> Option<Kind> {
    if text.starts_with('<') {
        return (!junit::is_other_xml(text)).then_some(Kind::Junit);
    }
    match serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text) {
        Ok(keys) if keys.contains_key("results") && keys.contains_key("stats") => Some(Kind::Mochawesome),
        Ok(keys) => keys.contains_key("suites").then_some(Kind::Playwright),
        Err(_) if text.contains("\"stats\"") && text.contains("\"fullFile\"") => Some(Kind::Mochawesome),
        Err(_) if text.trim().is_empty() => Some(Kind::Playwright),
        Err(_) => {
            ["\"config\"", "\"suites\"", "\"stats\""].iter().any(|key| text.contains(key)).then_some(Kind::Playwright)
        }
    }
}

fn parse(kind: Kind, name: String, text: &str) -> Result<Report> {
    let (results, errors) = match kind {
        Kind::Junit => (junit::parse(&name, text)?, Vec::new()),
        Kind::Mochawesome => (mochawesome::parse(&name, text)?, Vec::new()),
        Kind::Playwright => {
            let report = playwright_report::Report::parse(&name, text.as_bytes())?;
            (report.tests.into_iter().filter_map(result).collect(), report.errors)
        }
    };
    Ok(Report { name, results, errors, kind })
}

/// One run often leaves several kinds of report, or a merged one beside its parts. Its time must count once.
fn without_repeats(mut reports: Vec<Report>) -> Vec<Report> {
    reports.sort_by_key(|report| (report.kind, std::cmp::Reverse(report.results.len())));
    let key = |result: &TestResult| {
        (split_name(&result.file).1.to_owned(), result.title.clone(), result.outcome == Outcome::Failed)
    };
    let mut seen: BTreeMap<_, Vec<(Kind, String, f64)>> = BTreeMap::new();
    reports.retain(|report| {
        let is_repeat = |result: &TestResult| {
            seen.get(&key(result)).into_iter().flatten().any(|(kind, file, seconds)| {
                let is_same_run = *kind != report.kind || (*kind == Kind::Mochawesome && *seconds == result.seconds);
                is_same_run && file.ends_with(&result.file)
            })
        };
        if !report.results.is_empty() && report.results.iter().all(is_repeat) {
            return false;
        }
        for result in &report.results {
            seen.entry(key(result)).or_default().push((report.kind, result.file.clone(), result.seconds));
        }
        true
    });
    reports
}

/// From the report's first line on: redirected output starts with whatever npm or the config printed.
fn read_text(path: &Path) -> Result<String> {
    let name = path.display();
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_REPORT_BYTES) {
        let cause = format!("{name} is larger than the limit of {} MiB", MAX_REPORT_BYTES >> 20);
        return Err(Error::input(cause, "give the run's JUnit report, which embeds no attachments"));
    }
    let bytes = fs::read(path).map_err(|error| Error::input(format!("cannot read {name}: {error}"), KINDS))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut rest = text.trim_start();
    while !rest.starts_with(['{', '<']) {
        let Some((_, next)) = rest.split_once('\n') else { return Ok(text.into_owned()) };
        rest = next;
    }
    Ok(rest.to_owned())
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
    Some(TestResult { file: test.file, title: test.titles.join(" › "), tags: test.tags, outcome, seconds })
}
