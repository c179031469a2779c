//! Reads JUnit XML, as Playwright's and Cypress's reporters write it.

use e2e_impactd_proto::{Error, Result};
use roxmltree::{Document, Node};

use super::{Outcome, TestResult};

const SPEC_EXTENSIONS: [&str; 9] = ["ts", "js", "tsx", "jsx", "mts", "mjs", "cts", "cjs", "feature"];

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
    let names = [case.attribute("file"), current_file, suite_name, case.attribute("classname")].into_iter().flatten();
    let is_path =
        |name: &&str| name.rsplit_once('.').is_some_and(|(_, extension)| SPEC_EXTENSIONS.contains(&extension));
    let file = names.clone().find(is_path).or_else(|| names.clone().next());
    Some(TestResult {
        file: file.unwrap_or_default().replace('\\', "/").trim_start_matches("./").to_owned(),
        title: case.attribute("name").unwrap_or_default().to_owned(),
        outcome,
        seconds: case.attribute("time").and_then(|time| time.trim().parse().ok()).unwrap_or(0.0),
    })
}
