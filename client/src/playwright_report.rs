//! Reads the file that Playwright's JSON reporter writes.

use e2e_impactd_proto::{Error, Result};
use serde::Deserialize;

pub struct Report {
    /// What stopped the run as a whole: a file that did not load, a dead server, no test found.
    pub errors: Vec<String>,
    /// One for each test, project and repeat, setup tests included.
    pub tests: Vec<TestRun>,
}

pub struct TestRun {
    /// The test file on the machine that ran it, with `/` between its parts. See [`find_file`].
    pub file: String,
    /// Where the test starts, unless another file declares it.
    pub line: Option<u32>,
    /// Its groups' titles, then its own.
    pub titles: Vec<String>,
    pub tags: Vec<String>,
    pub project: String,
    /// One for each try; none if the test was skipped, or never started.
    pub attempts: Vec<Attempt>,
    /// Whether the test itself asked not to run, with `skip` or `fixme`.
    pub skipped: bool,
    /// Whether `test.fail()` makes a failure count as a pass.
    pub expected_to_fail: bool,
}

pub struct Attempt {
    pub failed: bool,
    pub milliseconds: f64,
    /// Each with its call log and stack, and without colour codes.
    pub errors: Vec<String>,
    pub trace: Option<String>,
}

impl Report {
    /// `name` is what messages call the file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let raw: RawReport = serde_json::from_str(&text).map_err(|error| {
            Error::input(
                format!("{name} is not a Playwright JSON report: {error}"),
                "write one with `PLAYWRIGHT_JSON_OUTPUT_FILE=report.json npx playwright test --reporter=json`",
            )
        })?;
        let mut tests = Vec::new();
        for suite in &raw.suites {
            let file = format!("{}/{}", raw.config.root_dir, suite.file).replace('\\', "/");
            suite.collect(&suite.file, &without_dots(&file), &[], &mut tests);
        }
        Ok(Self { errors: raw.errors.iter().map(RawError::text).collect(), tests })
    }
}

/// The repository path that a reported file stands for. A report may come from a checkout in another folder, so this
/// is the longest path that the file ends with.
pub fn find_file<'a>(reported: &str, paths: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    paths
        .into_iter()
        .filter(|path| reported.strip_suffix(path).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')))
        .max_by_key(|path| path.len())
}

/// A project's `testDir` may lie outside `rootDir`, which puts `..` in its files' paths.
fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

#[derive(Deserialize)]
struct RawReport {
    #[serde(default)]
    config: RawConfig,
    suites: Vec<RawSuite>,
    #[serde(default)]
    errors: Vec<RawError>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawConfig {
    root_dir: String,
}

#[derive(Deserialize)]
struct RawSuite {
    #[serde(default)]
    title: String,
    #[serde(default)]
    file: String,
    #[serde(default)]
    specs: Vec<RawSpec>,
    #[serde(default)]
    suites: Vec<RawSuite>,
}

#[derive(Deserialize)]
struct RawSpec {
    title: String,
    file: Option<String>,
    line: Option<u32>,
    #[serde(default)]
    tags: Vec<String>,
    tests: Vec<RawTest>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawTest {
    #[serde(default)]
    project_name: String,
    expected_status: Option<String>,
    results: Vec<RawResult>,
}

#[derive(Deserialize)]
struct RawResult {
    status: Option<String>,
    #[serde(default)]
    duration: f64,
    error: Option<RawError>,
    #[serde(default)]
    errors: Vec<RawError>,
    #[serde(default)]
    attachments: Vec<RawAttachment>,
}

#[derive(Deserialize)]
struct RawError {
    message: Option<String>,
    stack: Option<String>,
    value: Option<String>,
}

#[derive(Deserialize)]
struct RawAttachment {
    name: String,
    path: Option<String>,
}

impl RawSuite {
    fn collect(&self, as_written: &str, file: &str, groups: &[String], tests: &mut Vec<TestRun>) {
        for spec in &self.specs {
            for test in &spec.tests {
                let expected = test.expected_status.as_deref().unwrap_or("passed");
                tests.push(TestRun {
                    file: file.to_owned(),
                    line: spec.line.filter(|_| spec.file.as_ref().is_none_or(|declared| declared == as_written)),
                    titles: [groups, std::slice::from_ref(&spec.title)].concat(),
                    tags: spec.tags.clone(),
                    project: test.project_name.clone(),
                    attempts: test.results.iter().filter_map(|result| result.attempt(expected)).collect(),
                    skipped: expected == "skipped",
                    expected_to_fail: expected == "failed",
                });
            }
        }
        for group in &self.suites {
            group.collect(as_written, file, &[groups, std::slice::from_ref(&group.title)].concat(), tests);
        }
    }
}

impl RawResult {
    fn attempt(&self, expected: &str) -> Option<Attempt> {
        let status = self.status.as_deref().filter(|status| !matches!(*status, "skipped" | "interrupted"))?;
        // `error` is only the first of `errors`, and for a timed-out action it names no locator.
        let errors = if self.errors.is_empty() { self.error.as_slice() } else { &self.errors };
        let trace = self.attachments.iter().find(|attachment| attachment.name == "trace");
        Some(Attempt {
            failed: status != expected,
            milliseconds: self.duration,
            errors: errors.iter().map(RawError::text).collect(),
            trace: trace.and_then(|attachment| attachment.path.clone()),
        })
    }
}

impl RawError {
    fn text(&self) -> String {
        // A stack repeats the message before its frames.
        let stack = self.stack.as_ref().filter(|stack| self.message.as_ref().is_none_or(|text| stack.contains(text)));
        let text = stack.or(self.message.as_ref()).or(self.value.as_ref()).map_or("", String::as_str);
        anstream::adapter::strip_str(text).to_string()
    }
}
