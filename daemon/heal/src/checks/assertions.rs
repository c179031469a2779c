//! Assertions that prove nothing, or not what the test is about.

use e2e_impactd_proto::debug::FindingKind;

use super::{Case, Fault, calls, fault, statements, test_side};
use crate::syntax::{Chain, Kind, Node, Source, api};

/// How the names of calls and properties start that give a boolean, for which `toBeTruthy` is exact.
const BOOLEANS: &[&str] =
    &["ok", "is", "has", "can", "includes", "some", "every", "test", "startsWith", "endsWith", "success"];
/// Words for what shows only while an action is under way.
const PROGRESS_WORDS: &[&str] = &["spinner", "loading", "loader", "progressbar", "skeleton"];

/// Assertions that are never reached, or that cannot fail.
pub fn hollow(source: &Source) -> Vec<Fault> {
    let program = &source.resolved;
    let mut faults: Vec<Fault> =
        statements(program).filter_map(|statement| empty(statement).or_else(|| loose(program, statement))).collect();
    for node in test_side(program) {
        let (dead, why) = dead_code(node);
        let skipped = dead.iter().flat_map(calls).find(|(_, chain)| api::expectation(chain).is_some());
        faults.extend(skipped.map(|(call, _)| {
            fault(
                FindingKind::UnreachableAssertion,
                call,
                format!("the assertion never runs: {why}"),
                "move it to where it runs, or remove what bypasses it",
            )
        }));
    }
    faults
}

/// A test whose last action is followed only by checks that would hold if the action had failed.
pub fn faults(source: &Source, case: &Case) -> Option<Fault> {
    let all: Vec<Chain> = statements(case.function).map(|statement| Chain::of(statement.without_await())).collect();
    let last = all
        .iter()
        .rposition(api::drives_page)
        .filter(|last| all[*last].links.last().is_some_and(|link| link.calls(&["click", "press", "tap"])))?;
    let target = |chain: &Chain| Some(chain.links.last()?.node.children.first()?.children.first()?.hash);
    let is_incidental = |chain: &Chain| {
        let (Some(subject), Some(matcher)) =
            (api::expectation(chain).and_then(|link| link.given().first()), chain.links.last())
        else {
            return false;
        };
        let is_negated = chain.links.iter().any(|link| link.name == "not");
        let typed = |step: &Chain| {
            let same_value = step.links.last().is_some_and(|link| {
                link.calls(&["fill"])
                    && link.given().first().map(|node| node.hash) == matcher.given().first().map(|node| node.hash)
            });
            same_value && target(step) == Some(subject.hash)
        };
        let shown = source.show(subject).to_ascii_lowercase();
        (!is_negated
            && matcher.calls(&["toBeVisible", "toBeFocused", "toBeAttached"])
            && target(&all[last]) == Some(subject.hash))
            || (!is_negated && matcher.name == "toHaveValue" && all[..last].iter().any(typed))
            || (api::checks_presence(matcher.name) && PROGRESS_WORDS.iter().any(|word| shown.contains(word)))
    };
    let checks = &all[last + 1..];
    let first = checks.first()?.links.last()?.node;
    checks.iter().all(is_incidental).then(|| {
        fault(
            FindingKind::IncidentalAssertion,
            first,
            "this would hold even if the last action had achieved nothing",
            "assert the action's outcome: the new text, URL or stored data",
        )
    })
}

fn dead_code(node: &Node) -> (&[Node], String) {
    match (node.kind, &*node.children) {
        (Kind::Block, statements) => {
            match statements.iter().position(|statement| matches!(statement.kind, Kind::Return | Kind::Throw)) {
                // Functions are hoisted, so one that is declared down here may well be called.
                Some(end) if statements[end + 1..].iter().any(|statement| statement.kind != Kind::Declare) => {
                    (&statements[end + 1..], format!("the function ends on line {}", statements[end].line()))
                }
                _ => (&[], String::new()),
            }
        }
        (Kind::If, [condition, branches @ ..]) if condition.kind == Kind::Keyword && !branches.is_empty() => {
            let dead = if &*condition.text == "true" { &branches[1..] } else { &branches[..1] };
            (dead, format!("the condition on line {} is always {}", condition.line(), condition.text))
        }
        _ => (&[], String::new()),
    }
}

fn empty(statement: &Node) -> Option<Fault> {
    let chain = Chain::of(statement.without_await());
    let subject = api::expectation(&chain)?;
    let last = chain.links.last()?;
    let (message, fix) = match subject.given().first() {
        None => ("expect is given nothing to check", "pass it the locator or value to check".to_owned()),
        Some(_) if chain.links.len() == 1 => (
            "expect has no matcher, so it checks nothing",
            "add a matcher, such as .toBeVisible() or .toBe(…)".to_owned(),
        ),
        Some(_) if last.arguments.is_none() && api::starts_with_word(last.name, "to") => {
            ("the matcher is named but not called", format!("call it: .{}()", last.name))
        }
        Some(_) => return None,
    };
    Some(fault(FindingKind::EmptyAssertion, statement, message, fix))
}

fn loose(program: &Node, statement: &Node) -> Option<Fault> {
    let chain = Chain::of(statement.without_await());
    let subject = api::expectation(&chain)?.given().first()?.without_await();
    let matcher = chain.links[1..].iter().map(|link| link.name).collect::<Vec<_>>().join(".");
    let subject_chain = Chain::of(subject);
    let name = subject_chain.links.last().map_or(&*subject.text, |last| last.name);
    let is_boolean = subject.kind == Kind::Operator
        || BOOLEANS.iter().any(|word| name == *word || api::starts_with_word(name, word));
    let accepts_anything = matches!(&*matcher, "toBeDefined" | "toBeTruthy" | "not.toBeNull" | "not.toBeUndefined");
    if accepts_anything && subject_chain.links.last().is_some_and(api::is_playwright_locator) {
        let message = "a locator exists whether or not its element does, so this cannot fail";
        return Some(fault(
            FindingKind::LooseAssertion,
            statement,
            message,
            "use await expect(…).toBeVisible(), or check its text",
        ));
    }
    // Checking that a value is there before using it is sound.
    let is_guard = || {
        let mut blocks = test_side(program).filter(|node| node.kind == Kind::Block);
        let later = blocks.find_map(|block| {
            Some(&block.children[block.children.iter().position(|own| std::ptr::eq(own, statement))? + 1..])
        });
        later.into_iter().flatten().flat_map(Node::descendants).any(|node| node.hash == subject.hash)
    };
    ((matcher == "toBeDefined" || (matcher == "toBeTruthy" && !is_boolean)) && !is_guard()).then(|| {
        fault(
            FindingKind::LooseAssertion,
            statement,
            format!("{matcher} accepts nearly any value, a wrong one too"),
            "compare with the value that is expected",
        )
    })
}
