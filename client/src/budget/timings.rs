//! How long each spec takes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::wording::some;

use super::PastRuns;
use crate::audit::reports::{self, Report};
use crate::audit::sum_seconds;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct TimingsArgs {
    /// Take the specs' durations from this JSON or JUnit report, or folder of them; repeatable
    #[arg(long, value_name = "REPORT")]
    timings: Vec<PathBuf>,
}

impl TimingsArgs {
    pub fn read(&self) -> Result<Vec<Report>> {
        reports::read_all(&self.timings)
    }
}

/// Test time in seconds: the sum over a spec's tests, projects and tries.
pub struct Timings {
    seconds: BTreeMap<String, f64>,
    median: f64,
}

impl Timings {
    /// None where no duration is known.
    pub fn new(mut seconds: BTreeMap<String, f64>) -> Option<Self> {
        // Some reporters write 0 for what they did not time.
        seconds.retain(|_, seconds| seconds.is_finite() && *seconds > 0.0);
        let mut sorted: Vec<f64> = seconds.values().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let upper = *sorted.get(sorted.len() / 2)?;
        Some(Self { median: upper.midpoint(sorted[(sorted.len() - 1) / 2]), seconds })
    }

    /// The durations of the specs of `suite`: from the reports, and else as remembered.
    pub fn find(
        suite: &BTreeSet<&str>,
        reports: &[Report],
        past: &PastRuns,
        warnings: &mut Vec<Warning>,
    ) -> Option<Self> {
        let remembered = suite.iter().filter_map(|spec| Some((spec.to_string(), past.seconds(spec)?)));
        Self::new(remembered.chain(reported(suite, reports, warnings)).collect())
    }

    /// A spec with no duration counts as the median.
    pub fn of(&self, spec: &str) -> f64 {
        self.seconds.get(spec).copied().unwrap_or(self.median)
    }

    pub fn total<'a>(&self, specs: impl IntoIterator<Item = &'a String>) -> f64 {
        sum_seconds(specs.into_iter().map(|spec| self.of(spec)))
    }
}

/// Shards hold different tests, which add up. Several runs hold the same ones, which count once, at their mean.
fn reported(suite: &BTreeSet<&str>, reports: &[Report], warnings: &mut Vec<Warning>) -> BTreeMap<String, f64> {
    let files: Vec<&str> = suite.iter().copied().collect();
    let mut runs: BTreeMap<(&str, &str), Vec<f64>> = BTreeMap::new();
    let mut useless = Vec::new();
    for report in reports {
        let located = report.locate(&files);
        let mut tests: BTreeMap<(&str, &str), f64> = BTreeMap::new();
        for result in report.results.iter().filter(|result| result.seconds > 0.0) {
            if let [spec] = located[result.file.as_str()][..] {
                *tests.entry((spec, &result.title)).or_default() += result.seconds;
            }
        }
        if tests.is_empty() {
            useless.push(&report.name);
        }
        for (test, seconds) in tests {
            runs.entry(test).or_default().push(seconds);
        }
    }
    if !useless.is_empty() {
        let message = format!("no duration of any of these specs is in {}", some(useless, 3));
        warnings.push(Warning::new("timings", message));
    }
    let mut specs: BTreeMap<String, f64> = BTreeMap::new();
    for ((spec, _), seconds) in runs {
        *specs.entry(spec.to_owned()).or_default() += seconds.iter().sum::<f64>() / seconds.len() as f64;
    }
    specs
}
