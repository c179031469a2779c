//! Runs tests several times, by the runner's own means, and counts each test's failures.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use super::{cypress, playwright};
use crate::output;
use crate::runner::{self, Runner};

/// Messages which show that the test never met a working app or browser.
const NOT_THE_TEST: &[(&str, &str)] = &[
    ("ERR_CONNECTION_REFUSED", SERVER_CURE),
    ("NS_ERROR_CONNECTION_REFUSED", SERVER_CURE),
    ("Could not connect to", SERVER_CURE),
    ("ECONNREFUSED", SERVER_CURE),
    ("browserType.launch", "install the browser with `npx playwright install`, or check its launch options"),
];
const SERVER_CURE: &str = "start the app's server, or set `webServer` in the runner's config";
const LOG_LINES_QUOTED: usize = 20;

#[derive(Clone, Copy)]
pub struct Repeats<'a> {
    pub runner: Runner<'a>,
    pub specs: &'a [String],
    pub title: Option<&'a str>,
    pub times: u32,
    pub arguments: &'a [String],
}

/// One test in one project, over all its runs.
#[derive(Clone, Default, Serialize)]
pub struct Test {
    pub spec: String,
    /// Its groups' titles, then its own.
    pub titles: Vec<String>,
    pub project: String,
    pub runs: u32,
    pub failures: u32,
    #[serde(skip)]
    pub line: Option<u32>,
    #[serde(skip)]
    pub errors: Vec<String>,
    #[serde(skip)]
    pub trace: Option<String>,
    /// Whether `test.fail()` makes its failures count as passes.
    #[serde(skip)]
    pub expected_to_fail: bool,
}

impl Test {
    pub fn full_title(&self) -> String {
        self.titles.join(" › ")
    }

    pub fn own_title(&self) -> &str {
        self.titles.last().map_or("", String::as_str)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.spec, &self.titles, &self.project) == (&other.spec, &other.titles, &other.project)
    }
}

impl Repeats<'_> {
    /// The tests that ran, the worst first. What the runner writes stays out of the repository, and so out of the change.
    pub fn run(&self) -> Result<Vec<Test>> {
        let folder = tempfile::Builder::new().prefix("e2e-impactd-debug-").tempdir().map_err(no_room)?;
        output::note(&format!("running {} {} times", self.subject(), self.times));
        let tests = match self.runner.suite.framework {
            Framework::Playwright => playwright::run(self, folder.path())?,
            Framework::Cypress => cypress::run(self, folder.path())?,
        };
        if tests.iter().any(|test| test.trace.is_some()) {
            drop(folder.keep());
        }
        Ok(tests)
    }

    /// Starts the runner, and gives all that it printed.
    pub fn start(&self, mut command: Command, folder: &Path) -> Result<String> {
        let path = folder.join("runner.log");
        let log = File::create(&path).map_err(no_room)?;
        command.args(self.arguments).stdin(Stdio::null()).stdout(log.try_clone().map_err(no_room)?).stderr(log);
        if runner::wait(&mut command)?.interrupted {
            return Err(Error::failed("the run was interrupted", "run it again"));
        }
        let printed = fs::read(&path).map_err(no_room)?;
        Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&printed)).to_string())
    }

    /// Adds up single runs by test, keeps to the title, and puts the worst first.
    pub fn tally(&self, runs: impl IntoIterator<Item = Test>) -> Result<Vec<Test>> {
        let mut tests: Vec<Test> = Vec::new();
        for run in runs {
            match tests.iter_mut().find(|test| test.is_same(&run)) {
                Some(test) => {
                    let (runs, failures) = (test.runs + run.runs, test.failures + run.failures);
                    *test = Test { runs, failures, ..if test.failures == 0 { run } else { std::mem::take(test) } };
                }
                None => tests.push(run),
            }
        }
        if let Some(title) = self.title {
            let is_exact = tests.iter().any(|test| test.own_title() == title);
            tests.retain(|test| if is_exact { test.own_title() == title } else { holds(&test.titles, title) });
        }
        for line in tests.iter().flat_map(|test| &test.errors).filter_map(|error| error.lines().next()) {
            if let Some((_, cure)) = NOT_THE_TEST.iter().find(|(sign, _)| line.contains(sign)) {
                return Err(Error::failed(format!("the test could not run: {line}"), *cure));
            }
        }
        tests.sort_by(|a, b| (b.failures * a.runs).cmp(&(a.failures * b.runs)));
        Ok(tests)
    }

    /// What a person types at the repository root to run a test once.
    pub fn command_line(&self, test: &Test) -> String {
        let (suite, folder) = (self.runner.suite, self.runner.folder());
        let mut words = vec!["npx".to_owned(), suite.framework.to_string()];
        words.push(if suite.framework == Framework::Playwright { "test" } else { "run" }.to_owned());
        words.extend(self.runner.arguments(std::slice::from_ref(&test.spec), &folder));
        if suite.framework == Framework::Playwright {
            words.push(playwright::grep(test.own_title()));
            words.extend((!test.project.is_empty()).then(|| format!("--project={}", test.project)));
        }
        let quoted = |word: &str| shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), Into::into);
        let command = words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        if folder.is_empty() { command } else { format!("cd {} && {command}", quoted(&folder)) }
    }

    pub fn nothing_ran(&self) -> Error {
        Error::input(
            format!("no test ran for {}", self.subject()),
            "check the path and the title, and that the test is not skipped",
        )
    }

    fn subject(&self) -> String {
        self.title.map_or_else(|| self.specs.join(", "), |title| format!("\"{title}\""))
    }
}

/// As Playwright matches: in any case, and across the titles of a test's groups.
pub fn holds(titles: &[String], text: &str) -> bool {
    titles.join(" ").to_lowercase().contains(&text.replace(" › ", " ").to_lowercase())
}

/// The error for a runner that left no result, with the end of what it printed.
pub fn no_result(framework: Framework, printed: &str) -> Error {
    let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let end = lines[lines.len().saturating_sub(LOG_LINES_QUOTED)..].join("\n");
    Error::failed(format!("{framework} ran no test:\n{end}"), "run it by itself, and mend what it reports")
}

fn no_room(error: std::io::Error) -> Error {
    Error::failed(format!("cannot keep the runner's output: {error}"), "check that the temporary folder is writable")
}
