//! Promises that nothing waits for.

use e2e_impactd_proto::debug::FindingKind;
use rustc_hash::FxHashMap;

use super::{Fault, calls, fault, statements, test_side};
use crate::syntax::{Chain, Kind, Node, Source, api};

#[rustfmt::skip]
const OTHER_ASYNC_METHODS: &[&str] = &[
    "count", "all", "title", "content", "evaluate", "screenshot", "setViewportSize", "addInitScript", "unroute",
];
const REQUEST_METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "fetch"];

pub fn faults(source: &Source) -> Vec<Fault> {
    let program = &source.resolved;
    // A name counts as an async function only if everything of that name is one.
    let mut functions: FxHashMap<&str, bool> = FxHashMap::default();
    for declaration in program.descendants().filter(|node| node.kind == Kind::Declare) {
        let is_async = declaration.children.get(1).is_some_and(is_async_function);
        for name in declaration.children.iter().take(1).flat_map(Node::descendants).filter_map(Node::name) {
            *functions.entry(name).or_insert(true) &= is_async;
        }
    }
    let is_promise = |node: &Node| {
        let chain = Chain::of(node);
        let is_local = chain.root.name().is_some_and(|name| functions.get(name) == Some(&true));
        node.kind == Kind::Call
            && (is_playwright_promise(&chain) || (is_local && chain.links.len() == 1 && chain.links[0].name.is_empty()))
    };
    let missing = |node: &Node, message: &str| {
        fault(FindingKind::MissingAwait, node, message, format!("await {}", source.show(node)))
    };

    let mut faults = Vec::new();
    for statement in statements(program) {
        let chain = Chain::of(statement);
        if is_promise(statement) && api::expectation(&chain).is_some() {
            faults.push(missing(statement, "nothing waits for this assertion, so the test goes on without its result"));
        } else if is_promise(statement) {
            faults.push(missing(statement, "nothing waits for this step, so the next one races it"));
        } else if chain
            .links
            .last()
            .is_some_and(|last| last.calls(&["forEach"]) && last.given().iter().any(is_async_function))
        {
            let message = "forEach does not wait for an async function";
            faults.push(fault(FindingKind::MissingAwait, statement, message, "use a for…of loop, and await each step"));
        }
    }
    for condition in test_side(program).filter(|node| node.kind == Kind::If).filter_map(|node| node.children.first()) {
        let is_negated = condition.kind == Kind::Operator && &*condition.text == "!";
        let tested = condition.children.first().filter(|_| is_negated).unwrap_or(condition);
        if is_promise(tested) {
            faults.push(missing(tested, "this condition is a promise, which is always true"));
        }
    }
    for block in test_side(program).filter(|node| node.kind == Kind::Block) {
        for (name, value) in block.children.iter().filter_map(Node::binding).filter(|(_, value)| is_promise(value)) {
            let uses = block.descendants().filter(|node| node.name() == Some(name)).count() - 1;
            if uses > 0 && compared(block).filter(|subject| subject.name() == Some(name)).count() == uses {
                faults.push(missing(value, "the assertion receives a promise, not its value"));
            }
        }
    }
    let promised = compared(program).filter(|subject| is_promise(subject));
    faults.extend(promised.map(|subject| missing(subject, "the assertion receives a promise, not its value")));
    faults
}

/// The subjects of the assertions that take a value as it is.
fn compared(node: &Node) -> impl Iterator<Item = &Node> {
    calls(node).filter_map(|(_, chain)| {
        let subject = api::expectation(&chain).filter(|_| chain.links.len() > 1)?;
        let unwraps = chain.links.iter().any(|link| matches!(link.name, "resolves" | "rejects" | "poll"));
        subject.given().first().filter(|_| !unwraps)
    })
}

fn is_async_function(node: &Node) -> bool {
    node.kind == Kind::Function && node.text.contains("async")
}

fn is_playwright_promise(chain: &Chain) -> bool {
    let Some((last, before)) = chain.links.split_last() else { return false };
    if chain.root.name() == Some("cy") || last.calls(&["then", "catch", "finally"]) {
        return false;
    }
    if api::expectation(chain).is_some() {
        return api::is_async_assertion(chain) && !before.is_empty();
    }
    let receiver = chain.receiver(before.len());
    let is_playwright = api::is_page(receiver) || before.last().is_some_and(api::is_playwright_locator);
    let is_async = [api::ACTIONS, api::READERS, api::NAVIGATIONS, api::MOCKS, OTHER_ASYNC_METHODS]
        .iter()
        .any(|names| last.calls(names))
        || last.name.starts_with("waitFor");
    (is_playwright && is_async)
        || (last.calls(api::ACTIONS) && api::proves_element(chain, before.len()))
        || (api::is_device(receiver) && before.len() == 1 && api::is_page(chain.receiver(0)))
        || (receiver == "request" && last.calls(REQUEST_METHODS))
        || chain.dotted() == "test.step"
}
