//! A full run's results, held against the selection for the same change.

mod junit;
mod locate;
pub mod log;
mod mochawesome;
pub mod report;
pub mod reports;
pub mod summary;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use e2e_impactd_proto::order::Ranked;
use e2e_impactd_proto::query::{Selection, Skipped};
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result};
use jiff::Timestamp;
use serde::Serialize;

use self::log::{Entry, Excuse, Place, Time};
use self::reports::Report;

#[derive(Serialize)]
pub struct Audit {
    /// The specs with a test that failed its last try.
    pub failed: Vec<String>,
    /// Those of them that the selection skips, unless something but the change explains the failure.
    pub missed: Vec<String>,
    pub misses: Vec<Miss>,
    /// Those of `failed` whose tests fail on the base too, by the log.
    pub already_red: Vec<String>,
    /// Those of `failed` in which only quarantined tests fail.
    pub quarantined: Vec<String>,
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
    #[serde(skip)]
    pub entry: Entry,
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
    tags: Vec<String>,
    outcome: Outcome,
    pub seconds: f64,
}

impl TestResult {
    fn new(file: &str, title: &str, outcome: Outcome, seconds: f64) -> Self {
        let file = file.replace('\\', "/").trim_start_matches("./").to_owned();
        let tags = title.split_whitespace().filter(|word| word.starts_with('@')).map(str::to_owned).collect();
        Self { file, title: title.to_owned(), tags, outcome, seconds }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Outcome {
    Passed,
    Flaky,
    Failed,
}

/// Each test file's results.
struct Results<'a>(BTreeMap<&'a str, Vec<&'a TestResult>>);

impl Audit {
    /// `commit` is the one that was tested, and `log` holds other runs.
    pub fn new(selection: &Selection, reports: &[Report], commit: Option<String>, log: &[Entry]) -> Result<Self> {
        let skipped = selection.skipped.iter().map(|skipped| &skipped.spec);
        let specs: BTreeSet<&str> = selection.run.iter().chain(skipped).map(String::as_str).collect();
        let setup_files = selection.suites.iter().flat_map(|suite| &suite.setup_files).map(String::as_str);
        let files: BTreeSet<&str> = specs.iter().copied().chain(setup_files).collect();
        let mut warnings = Vec::new();
        let results = Results(by_file(reports, &Vec::from_iter(files), &mut warnings)?);
        for setup in
            results.0.keys().filter(|file| !specs.contains(*file) && results.worst(file) == Some(Outcome::Failed))
        {
            warnings.push(Warning::new("failed-setup", format!("{setup} failed, so what depends on it did not run")));
        }
        let entry =
            results.entry(selection, &specs, commit, seconds(reports.iter().flat_map(|report| &report.results)));
        let unchecked = entry.unreported.intersection(&entry.skipped).count();
        if unchecked > 0 {
            let message =
                format!("the reports hold no result for {unchecked} of the skipped specs: was this a full run?");
            warnings.push(Warning::new("partial-run", message));
        }

        let failed: Vec<String> = results.specs_with(&specs, Some(Outcome::Failed)).collect();
        let excused =
            |excuse| entry.failures.keys().filter(|spec| entry.excuse(spec, log) == Some(excuse)).cloned().collect();
        let mut misses = Vec::new();
        for Skipped { spec, reason } in &selection.skipped {
            if let (Some(tests), None) = (entry.failures.get(spec), entry.excuse(spec, log)) {
                misses.push(Miss {
                    spec: spec.clone(),
                    tests: tests.iter().cloned().collect(),
                    reason: reason.clone(),
                });
            }
        }
        let standing = |spec: &String| Standing {
            place: selection.order.iter().position(|own| own == spec).map(|at| at + 1),
            spec: spec.clone(),
        };
        let mut places: Vec<Standing> = failed.iter().map(standing).collect();
        places.sort_by_key(|standing| standing.place.unwrap_or(usize::MAX));
        Ok(Self {
            places,
            suite_size: selection.suite_size(),
            missed: misses.iter().map(|miss| miss.spec.clone()).collect(),
            misses,
            already_red: Vec::from_iter::<BTreeSet<String>>(excused(Excuse::RedOnBase)),
            quarantined: failed.iter().filter(|spec| !entry.failures.contains_key(*spec)).cloned().collect(),
            failed,
            flaky: entry.flaky.union(&excused(Excuse::PassedAgain)).cloned().collect(),
            run_all: selection.run_all,
            run: selection.run.clone(),
            unreported: entry.unreported.iter().cloned().collect(),
            total_seconds: entry.total_seconds,
            saved_seconds: entry.skipped_seconds,
            warnings,
            entry,
        })
    }
}

impl Results<'_> {
    fn of(&self, file: &str) -> impl Iterator<Item = &TestResult> {
        self.0.get(file).into_iter().flatten().copied()
    }

    fn worst(&self, file: &str) -> Option<Outcome> {
        self.of(file).map(|result| result.outcome).max()
    }

    fn specs_with(&self, specs: &BTreeSet<&str>, outcome: Option<Outcome>) -> impl Iterator<Item = String> {
        specs.iter().filter(move |spec| self.worst(spec) == outcome).map(|spec| spec.to_string())
    }

    fn entry(
        &self,
        selection: &Selection,
        specs: &BTreeSet<&str>,
        commit: Option<String>,
        total_seconds: f64,
    ) -> Entry {
        let mut failures: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let mut id = DefaultHasher::new();
        commit.hash(&mut id);
        for (spec, result) in specs.iter().flat_map(|spec| self.of(spec).map(move |result| (spec, result))) {
            (spec, &result.title, result.outcome, result.seconds.to_bits()).hash(&mut id);
            let is_quarantined = selection.quarantine.holds(spec, result.tags.iter().map(String::as_str));
            if result.outcome == Outcome::Failed && !is_quarantined {
                failures.entry(spec.to_string()).or_default().insert(result.title.clone());
            }
        }
        let place = |ranked: &Ranked| Place {
            spec: ranked.spec.clone(),
            seconds: seconds(self.of(&ranked.spec)),
            weight: ranked.weight,
            is_urgent: ranked.urgency.is_some(),
        };
        Entry {
            schema: log::SCHEMA,
            id: format!("{:016x}", id.finish()),
            at: Time(Timestamp::now()),
            commit,
            base: selection.scope.merge_base.clone(),
            order: selection.ranking.iter().map(place).collect(),
            skipped: selection.skipped.iter().map(|skipped| skipped.spec.clone()).collect(),
            failures,
            flaky: self.specs_with(specs, Some(Outcome::Flaky)).collect(),
            unreported: self.specs_with(specs, None).collect(),
            total_seconds,
            skipped_seconds: seconds(selection.skipped.iter().flat_map(|skipped| self.of(&skipped.spec))),
        }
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
        let located = report.locate(files);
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
    sum_seconds(results.map(|result| result.seconds))
}

/// Rounded to milliseconds. For no times it is 0, where `sum` would give -0.
pub fn sum_seconds(times: impl Iterator<Item = f64>) -> f64 {
    (times.fold(0.0_f64, |sum, time| sum + time) * 1000.0).round() / 1000.0
}
