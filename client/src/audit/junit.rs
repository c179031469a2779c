//! Reads JUnit XML, as Playwright's and Cypress's reporters write it.

use e2e_impactd_proto::{Error, Result};
use roxmltree::{Document, Node};

use super::{Outcome, TestResult};

/// `name` is what messages call the file.
pub fn parse(name: &str, text: &str) -> Result<Vec<TestResult>> {
    let refuse = |problem: String| {
        Error::input(
            format!("{name} is not a JUnit report: {problem}"),
            "give the file that the runner's `junit` reporter wrote",
        )
    };
    let document = Document::parse(text.trim_start()).map_err(|error| refuse(error.to_string()))?;
    let top = document.root_element().tag_name().name();
    if !matches!(top, "testsuites" | "testsuite") {
        return Err(refuse(format!("it starts with <{top}>")));
    }
    let mut results = Vec::new();
    // Cypress names the spec once, on an empty "Root Suite" that comes before the suites with the tests.
    let mut current_file = None;
    for node in document.descendants() {
        match node.tag_name().name() {
            "testsuite" => current_file = node.attribute("file").or(current_file),
            "testcase" => results.extend(result(node, current_file)),
            _ => {}
        }
    }
    Ok(results)
}

/// None for a test that was skipped.
fn result(case: Node, current_file: Option<&str>) -> Option<TestResult> {
    let has = |tags: &[&str]| case.children().any(|child| tags.contains(&child.tag_name().name()));
    let outcome = if has(&["failure", "error"]) {
        Outcome::Failed
    } else if has(&["skipped"]) {
        return None;
    } else if has(&["flakyFailure", "flakyError"]) {
        Outcome::Flaky
    } else {
        Outcome::Passed
    };
    // Playwright has no `file`, and gives the path as the class and as the suite's name.
    let suite_name = case.parent_element().and_then(|suite| suite.attribute("name"));
    let file = case.attribute("file").or(current_file).or(suite_name).or(case.attribute("classname"));
    Some(TestResult {
        file: file.unwrap_or_default().replace('\\', "/").trim_start_matches("./").to_owned(),
        title: case.attribute("name").unwrap_or_default().to_owned(),
        outcome,
        seconds: case.attribute("time").and_then(|time| time.trim().parse().ok()).unwrap_or(0.0),
    })
}
