//! How what a test expects has changed.

use e2e_impactd_proto::heal::Bucket;
use regex_syntax::hir::{Hir, HirKind};

use super::find::is_pattern;
use super::step::Value;
use crate::syntax::{Chain, Kind, Node, api};

/// Options of a matcher that make it accept more.
const TOLERANCES: &[&str] = &["ignoreCase", "maxDiffPixels", "maxDiffPixelRatio", "threshold", "mask"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Expectation {
    /// The literals that are no longer expected.
    pub old: Vec<String>,
    /// The literals that are expected now.
    pub new: Vec<String>,
    /// Whether the assertion accepts more than it did.
    pub loosened: bool,
}

type Verdict = (Bucket, &'static str, Expectation);

/// Each check is its matcher and what it expects. None if both are the same.
pub fn checks((old_matcher, old): (&str, &[Node]), (new_matcher, new): (&str, &[Node])) -> Option<Verdict> {
    if old_matcher == new_matcher && old.iter().map(|node| node.hash).eq(new.iter().map(|node| node.hash)) {
        return None;
    }
    let count = |nodes: &[Node], test: fn(&Node) -> bool| {
        nodes.iter().flat_map(Node::descendants).filter(|node| test(node)).count()
    };
    let grew = |test| count(new, test) > count(old, test);
    let plain = |nodes: &[Node]| nodes.iter().filter(|node| node.kind != Kind::Object).count();
    let is_negated = |matcher: &str| matcher.split('.').any(|word| word == "not");
    let to_pattern = grew(is_pattern) || grew(is_partial_matcher);
    let lost_value = plain(new) < plain(old) && old_matcher == new_matcher && !api::is_assertion_helper(new_matcher);
    let weaker = api::strictness(new_matcher) < api::strictness(old_matcher) || new_matcher.ends_with("(not called)");
    let loosened = to_pattern || lost_value || weaker || grew(is_tolerance) || is_less_precise(new_matcher, old, new);

    let (bucket, what) = match () {
        () if is_negated(old_matcher) != is_negated(new_matcher) => (Bucket::FlowData, "assertion negated"),
        () if weaker => (Bucket::FlowData, "matcher loosened"),
        () if old_matcher != new_matcher => (Bucket::FlowData, "matcher changed"),
        () if to_pattern => (Bucket::FlowData, "expected value loosened to a pattern"),
        () if lost_value => (Bucket::FlowData, "expected value dropped"),
        () => (Bucket::AssertionValue, "expected value changed"),
    };
    Some((bucket, what, differing(literals(old), literals(new), loosened)))
}

/// The texts of a locator whose presence is the check. None if all that was checked still is.
pub fn texts(old: &[Value], new: &[Value]) -> Option<Verdict> {
    if old.iter().all(|text| new.contains(text)) && (old.is_empty() || old.last() == new.last()) {
        return None;
    }
    let patterns = |texts: &[Value]| texts.iter().filter(|text| matches!(text, Value::Pattern(_))).count();
    let strings = |texts: &[Value]| -> Vec<String> {
        let string = |text: &Value| match text {
            Value::Literal(text) => Some(text.clone()),
            Value::Pattern(pattern) => required_text(pattern),
            Value::Computed(_) => None,
        };
        texts.iter().filter_map(string).collect()
    };
    let to_pattern = patterns(new) > patterns(old);
    let expectation = differing(strings(old), strings(new), to_pattern || new.is_empty());
    Some(match () {
        () if to_pattern => (Bucket::FlowData, "expected text loosened to a pattern", expectation),
        () if new.is_empty() => (Bucket::AssertionValue, "expected text no longer checked", expectation),
        () => (Bucket::AssertionValue, "expected text changed", expectation),
    })
}

fn differing(old: Vec<String>, new: Vec<String>, loosened: bool) -> Expectation {
    let only_in =
        |these: &[String], those: &[String]| these.iter().filter(|text| !those.contains(text)).cloned().collect();
    Expectation { old: only_in(&old, &new), new: only_in(&new, &old), loosened }
}

fn literals(nodes: &[Node]) -> Vec<String> {
    let literal = |node: &Node| match node.kind {
        Kind::Text | Kind::Number => Some(node.text.trim().to_owned()),
        Kind::Regex => required_text(&node.text),
        _ => None,
    };
    nodes.iter().flat_map(Node::descendants).filter_map(literal).filter(|text| !text.is_empty()).collect()
}

/// The longest text that every match of a regex holds: `Order placed` for `/^Order placed.*/`.
fn required_text(regex: &str) -> Option<String> {
    let (body, _flags) = regex.strip_prefix('/')?.rsplit_once('/')?;
    let whole = regex_syntax::parse(&body.replace("\\/", "/")).ok()?;
    let parts = if let HirKind::Concat(parts) = whole.kind() { parts } else { std::slice::from_ref(&whole) };
    let text = |part: &Hir| match part.kind() {
        HirKind::Literal(literal) => Some(str::from_utf8(&literal.0).ok()?.trim().to_owned()),
        _ => None,
    };
    parts.iter().filter_map(text).filter(|text| text.contains(char::is_alphanumeric)).max_by_key(String::len)
}

/// `expect.any(String)`, `expect.objectContaining(…)` and their kin.
fn is_partial_matcher(node: &Node) -> bool {
    node.kind == Kind::Call && Chain::of(node).root.name() == Some("expect")
}

fn is_tolerance(node: &Node) -> bool {
    node.kind == Kind::Pair && TOLERANCES.contains(&&*node.text)
}

fn is_less_precise(matcher: &str, old: &[Node], new: &[Node]) -> bool {
    let second = |nodes: &[Node]| {
        let node = nodes.get(1)?;
        let magnitude: f64 = node.descendants().last()?.text.parse().ok()?;
        Some(if &*node.text == "-" { -magnitude } else { magnitude })
    };
    // Playwright takes a number of digits, two by default, and chai a distance.
    match matcher.rsplit('.').next() {
        Some("toBeCloseTo") => second(new).unwrap_or(2.0) < second(old).unwrap_or(2.0),
        Some("closeTo" | "approximately") => second(new) > second(old),
        _ => false,
    }
}
