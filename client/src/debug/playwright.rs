//! Playwright's repeats, and its report of them.

use std::fs;
use std::path::Path;

use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};

use super::repeats::{Repeats, Test, holds, no_result};
use crate::playwright_report::{Report, TestRun, find_file};

pub fn run(repeats: &Repeats, folder: &Path) -> Result<Vec<Test>> {
    let file = folder.join("report.json");
    let mut command = repeats.runner.command(repeats.specs)?;
    // A retry would turn a flake into a pass, and a new snapshot would be a change to the repository.
    command.args(["--retries=0", "--max-failures=0", "--update-snapshots=none", "--trace=retain-on-failure"]);
    command.arg(format!("--repeat-each={}", repeats.times)).args(repeats.title.map(grep));
    command.arg("--reporter=json").env("PLAYWRIGHT_JSON_OUTPUT_FILE", &file);
    command.arg("--output").arg(folder.join("results"));
    let printed = repeats.start(command, folder)?;
    let bytes = fs::read(&file).map_err(|_| no_result(Framework::Playwright, &printed))?;
    tests(repeats, &Report::parse("Playwright's report", &bytes)?)
}

pub fn read(repeats: &Repeats, file: &str) -> Result<Vec<Test>> {
    let bytes = fs::read(file).map_err(|error| {
        Error::input(format!("cannot read {file}: {error}"), "give --report a Playwright JSON report")
    })?;
    tests(repeats, &Report::parse(file, &bytes)?)
}

/// `--grep` takes a regular expression.
pub fn grep(title: &str) -> String {
    let mut pattern = "--grep=".to_owned();
    for character in title.replace(" › ", " ").chars() {
        pattern.extend(r"\^$.*+?()[]{}|/".contains(character).then_some('\\'));
        pattern.push(character);
    }
    pattern
}

fn tests(repeats: &Repeats, report: &Report) -> Result<Vec<Test>> {
    let suite = repeats.runner.suite;
    let wanted = |run: &TestRun| {
        let spec = find_file(&run.file, suite.run.iter().chain(&suite.setup_files).map(String::as_str))?;
        let has_title = repeats.title.is_none_or(|title| holds(&run.titles, title));
        repeats.specs.iter().find(|wanted| *wanted == spec && has_title)
    };
    let runs = report.tests.iter().filter_map(|run| Some((wanted(run)?, run))).flat_map(|(spec, run)| {
        run.attempts.iter().map(|attempt| Test {
            spec: spec.clone(),
            titles: run.titles.clone(),
            project: run.project.clone(),
            runs: 1,
            failures: attempt.failed.into(),
            line: run.line,
            errors: if attempt.failed { attempt.errors.clone() } else { Vec::new() },
            trace: attempt.trace.clone().filter(|_| attempt.failed),
            expected_to_fail: run.expected_to_fail,
        })
    });
    let tests = repeats.tally(runs)?;
    if !tests.is_empty() {
        return Ok(tests);
    }
    if let Some(error) = report.errors.iter().find(|error| !error.contains("No tests found")) {
        return Err(Error::failed(format!("Playwright ran no test: {error}"), "mend that, and run this again"));
    }
    let is_blocked = report.tests.iter().any(|run| wanted(run).is_some() && !run.skipped);
    let mut failures = report
        .tests
        .iter()
        .flat_map(|run| run.attempts.iter().filter(|attempt| attempt.failed).map(move |attempt| (run, attempt)));
    match failures.next().filter(|_| is_blocked) {
        Some((setup, attempt)) => Err(Error::failed(
            format!(
                "the test never started, because its setup \"{}\" failed: {}",
                setup.titles.join(" › "),
                attempt.errors.join("\n")
            ),
            format!("mend {} first", setup.file),
        )),
        None => Ok(tests),
    }
}
