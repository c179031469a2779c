//! A full run's results, held against the selection for the same change.

mod junit;
pub mod locate;
mod mochawesome;
pub mod reports;

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use self::reports::Report;

#[derive(Serialize)]
pub struct Audit {
    /// The specs with a test that failed its last try.
    pub failed: Vec<String>,
    /// Those of them that the selection skips.
    pub missed: Vec<String>,
    pub misses: Vec<Miss>,
    /// Where each of `failed` stood in the order, the earliest first.
    pub places: Vec<Standing>,
    /// How many specs there are.
    pub suite_size: usize,
    /// The specs with a test that failed and then passed, and none that stayed red.
    pub flaky: Vec<String>,
    pub run_all: bool,
    pub run: Vec<String>,
    /// The specs of which the reports hold no result.
    pub unreported: Vec<String>,
    /// Test time, summed over all workers and tries.
    pub total_seconds: f64,
    pub saved_seconds: f64,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Miss {
    pub spec: String,
    pub tests: Vec<String>,
    /// Why the selection skipped it.
    pub reason: String,
}

#[derive(Serialize)]
pub struct Standing {
    pub spec: String,
    /// From 1; none for a spec that the selection skips.
    pub place: Option<usize>,
}

pub struct TestResult {
    /// As the report names it.
    pub file: String,
    pub title: String,
    outcome: Outcome,
    pub seconds: f64,
}

impl TestResult {
    fn new(file: &str, title: &str, outcome: Outcome, seconds: f64) -> Self {
        let file = file.replace('\\', "/").trim_start_matches("./").to_owned();
        Self { file, title: title.to_owned(), outcome, seconds }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    Flaky,
    Failed,
}

impl Audit {
    pub fn new(selection: Selection, reports: &[Report]) -> Result<Self> {
        let skipped = selection.skipped.iter().map(|skipped| &skipped.spec);
        let specs: BTreeSet<&str> = selection.run.iter().chain(skipped).map(String::as_str).collect();
        let setup_files = selection.suites.iter().flat_map(|suite| &suite.setup_files).map(String::as_str);
        let files: BTreeSet<&str> = specs.iter().copied().chain(setup_files).collect();
        let mut warnings = Vec::new();
        let by_file = by_file(reports, &Vec::from_iter(files), &mut warnings)?;

        let worst = |file: &str| by_file.get(file).into_iter().flatten().map(|result| result.outcome).max();
        let with_outcome =
            |outcome| specs.iter().filter(move |spec| worst(spec) == outcome).map(|spec| spec.to_string());
        for setup in by_file.keys().filter(|file| !specs.contains(*file) && worst(file) == Some(Outcome::Failed)) {
            warnings.push(Warning::new("failed-setup", format!("{setup} failed, so what depends on it did not run")));
        }
        let unreported: Vec<String> = with_outcome(None).collect();
        let unchecked = selection.skipped.iter().filter(|skipped| unreported.contains(&skipped.spec)).count();
        if unchecked > 0 {
            let message =
                format!("the reports hold no result for {unchecked} of the skipped specs: was this a full run?");
            warnings.push(Warning::new("partial-run", message));
        }

        let results_of = |spec: &str| by_file.get(spec).into_iter().flatten().copied();
        let misses = selection.skipped.iter().filter_map(|skipped| {
            let failures = results_of(&skipped.spec).filter(|result| result.outcome == Outcome::Failed);
            let tests = Vec::from_iter(failures.map(|result| result.title.clone()).collect::<BTreeSet<_>>());
            (!tests.is_empty()).then(|| Miss { spec: skipped.spec.clone(), tests, reason: skipped.reason.clone() })
        });
        let misses: Vec<Miss> = misses.collect();
        let standing = |spec: String| Standing {
            place: selection.order.iter().position(|own| *own == spec).map(|at| at + 1),
            spec,
        };
        let mut places: Vec<Standing> = with_outcome(Some(Outcome::Failed)).map(standing).collect();
        places.sort_by_key(|standing| standing.place.unwrap_or(usize::MAX));
        Ok(Self {
            places,
            suite_size: selection.suite_size(),
            failed: with_outcome(Some(Outcome::Failed)).collect(),
            missed: misses.iter().map(|miss| miss.spec.clone()).collect(),
            misses,
            flaky: with_outcome(Some(Outcome::Flaky)).collect(),
            run_all: selection.run_all,
            run: selection.run.clone(),
            unreported,
            total_seconds: seconds(reports.iter().flat_map(|report| &report.results)),
            saved_seconds: seconds(selection.skipped.iter().flat_map(|skipped| results_of(&skipped.spec))),
            warnings,
        })
    }
}

/// A failure that cannot be placed is an error, as it may be a miss; so is a run in which nothing can be.
fn by_file<'a>(
    reports: &'a [Report],
    files: &[&'a str],
    warnings: &mut Vec<Warning>,
) -> Result<BTreeMap<&'a str, Vec<&'a TestResult>>> {
    let mut by_file: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for report in reports {
        if let Some(error) = report.errors.first() {
            let cause =
                format!("{} reports an error outside any test: {}", report.name, error.lines().next().unwrap_or(""));
            if report.results.is_empty() {
                return Err(Error::input(cause, "mend that, and run the suite again"));
            }
            warnings.push(Warning::new("run-error", cause));
        }
        let located = locate::files(&report.results.iter().map(|result| result.file.as_str()).collect(), files);
        let mut unknown = BTreeSet::new();
        for result in &report.results {
            match located[result.file.as_str()].as_slice() {
                [file] => by_file.entry(file).or_default().push(result),
                candidates if result.outcome == Outcome::Failed => return Err(unplaced(report, result, candidates)),
                _ => drop(unknown.insert(&result.file)),
            }
        }
        let unknown_file =
            |file| Warning::new("unknown-file", format!("{}: cannot tell which spec {file} is", report.name));
        warnings.extend(unknown.into_iter().map(unknown_file));
    }
    if by_file.is_empty() {
        return Err(Error::input(
            "the reports hold no result of any spec of this repository",
            "give the reports of a full run of the suite that `e2e-impactd specs` lists",
        ));
    }
    Ok(by_file)
}

fn unplaced(report: &Report, failure: &TestResult, candidates: &[&str]) -> Error {
    let subject = format!("{} has a failure in {}", report.name, failure.file);
    if candidates.is_empty() {
        let cure = "audit the commit that was tested, with reports of the specs that `e2e-impactd specs` lists";
        Error::input(format!("{subject}, which is not a spec"), cure)
    } else {
        Error::input(format!("{subject}, which may be {}", candidates.join(" or ")), "name the suite with --config")
    }
}

fn seconds<'a>(results: impl Iterator<Item = &'a TestResult>) -> f64 {
    (results.fold(0.0, |sum, result| sum + result.seconds) * 1000.0).round() / 1000.0
}
