//! Reads JUnit XML, as Playwright's and Cypress's reporters write it.

use e2e_impactd_proto::{Error, Result};
use roxmltree::{Document, Node, ParsingOptions};

use super::{Outcome, TestResult};
use crate::runner::paths::SPEC_EXTENSIONS;

const FAILURES: &[&str] = &["failure", "error"];

/// Whether this is well-formed XML of some other kind.
pub fn is_other_xml(text: &str) -> bool {
    read(&well_formed(text)).is_ok_and(|document| !is_report(&document))
}

/// `name` is what messages call the file.
pub fn parse(name: &str, text: &str) -> Result<Vec<TestResult>> {
    let refuse = |problem: String| {
        Error::input(
            format!("{name} is not a JUnit report: {problem}"),
            "give the file that the runner's `junit` reporter wrote",
        )
    };
    let text = well_formed(text);
    let document = read(&text).map_err(|error| refuse(error.to_string()))?;
    if !is_report(&document) {
        return Err(refuse(format!("it starts with <{}>", document.root_element().tag_name().name())));
    }
    let mut results = Vec::new();
    // Cypress names the spec once, on an empty "Root Suite" that comes before the suites with the tests.
    let mut current_file = None;
    for node in document.descendants() {
        match node.tag_name().name() {
            "testsuite" => {
                current_file = node.attribute("file").or(current_file);
                // A spec that does not load has no test to carry its failure.
                if has_child(node, FAILURES) {
                    results.extend(result(node, current_file));
                }
            }
            "testcase" => results.extend(result(node, current_file)),
            _ => {}
        }
    }
    Ok(results)
}

fn read(text: &str) -> std::result::Result<Document<'_>, roxmltree::Error> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
}

fn is_report(document: &Document) -> bool {
    matches!(document.root_element().tag_name().name(), "testsuites" | "testsuite")
}

/// Reporters copy colour codes and other control characters into failures, raw or as references, and XML allows neither.
fn well_formed(text: &str) -> String {
    let is_allowed = |character: char| matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let is_reference_allowed = |digits: &str| {
        let code = digits.strip_prefix('x').map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16));
        code.ok().is_none_or(|code| char::from_u32(code).is_some_and(is_allowed))
    };
    let text = text.replace(|character| !is_allowed(character), "");
    let mut pieces = text.split("&#");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(';') {
            Some((digits, rest)) if !is_reference_allowed(digits) => kept.push_str(rest),
            _ => kept.extend(["&#", piece]),
        }
    }
    kept
}

fn has_child(node: Node, tags: &[&str]) -> bool {
    node.children().any(|child| tags.contains(&child.tag_name().name()))
}

/// None for a test that was skipped.
fn result(case: Node, current_file: Option<&str>) -> Option<TestResult> {
    let outcome = if has_child(case, FAILURES) {
        Outcome::Failed
    } else if has_child(case, &["skipped"]) {
        return None;
    } else if has_child(case, &["flakyFailure", "flakyError"]) {
        Outcome::Flaky
    } else {
        Outcome::Passed
    };
    // Playwright has no `file`, and gives the path as the class and as the suite's name.
    let suites = case.ancestors().filter(|node| node.has_tag_name("testsuite")).map(|suite| suite.attribute("name"));
    let names = [case.attribute("file"), current_file].into_iter().chain(suites).chain([case.attribute("classname")]);
    let names: Vec<&str> = names.flatten().collect();
    let whole = names.iter().copied().find(|name| up_to_extension(name) == Some(name));
    let file = whole.or_else(|| names.iter().find_map(|name| up_to_extension(name))).or(names.first().copied());
    let seconds = case.attribute("time").and_then(seconds).unwrap_or(0.0);
    Some(TestResult::new(file.unwrap_or_default(), case.attribute("name").unwrap_or_default(), outcome, seconds))
}

/// `orders.cy.js` of `orders.cy.js (Chrome)`.
fn up_to_extension(name: &str) -> Option<&str> {
    name.rmatch_indices('.').find_map(|(dot, _)| {
        let extension = name[dot + 1..].split([' ', ':', ')', ']']).next()?;
        SPEC_EXTENSIONS.contains(&extension).then(|| &name[..dot + 1 + extension.len()])
    })
}

/// Writers that follow a locale give `1,5` or `1,234.5`.
fn seconds(time: &str) -> Option<f64> {
    let seconds: f64 = time.trim().replace(',', if time.contains('.') { "" } else { "." }).parse().ok()?;
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}
