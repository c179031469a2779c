//! Faults that can be seen in a Playwright test without running it. Knows no other file, and no failure.

mod assertions;
mod awaits;
mod setup;
#[cfg(test)]
mod tests;

use e2e_impactd_proto::debug::FindingKind;

pub use self::setup::mocked_words;
use crate::syntax::api::{self, Section};
use crate::syntax::{Chain, Kind, Node, Source};

#[derive(Debug)]
pub struct Fault {
    pub kind: FindingKind,
    /// The code at fault.
    pub node: Node,
    pub message: String,
    pub fix: String,
}

/// One test, with what runs for it.
pub struct Case<'a> {
    /// The function given to `test`.
    function: &'a Node,
    /// The functions of the hooks around it.
    hooks: Vec<&'a Node>,
    /// The call of `test`.
    call: &'a Node,
}

/// The faults of the test that starts at `line`, of its hooks, and of the file's helpers. Without a line, or with one
/// at which no test starts, those of the whole file. `unused_words` are those [`mocked_words`] that the app lacks.
pub fn faults(source: &Source, line: Option<u32>, unused_words: &[String]) -> Vec<Fault> {
    let mut cases = Vec::new();
    collect_cases(&source.resolved, &[], &mut cases);
    let chosen = line.and_then(|line| cases.iter().position(|case| case.call.lines.contains(&line)));
    let is_elsewhere = |fault: &Fault| {
        let holds = |node: &Node| node.lines.contains(&fault.node.line());
        let is_in = |case: &Case| holds(case.call) || case.hooks.iter().any(|hook| holds(hook));
        chosen.is_some_and(|chosen| !is_in(&cases[chosen]) && cases.iter().any(is_in))
    };
    let mut faults = awaits::faults(source);
    faults.extend(setup::uncalled(source));
    faults.extend(setup::unrequested(source, unused_words));
    faults.extend(assertions::hollow(source));
    for (_, case) in cases.iter().enumerate().filter(|(at, _)| chosen.is_none_or(|chosen| chosen == *at)) {
        faults.extend(setup::faults(source, case));
        faults.extend(assertions::faults(source, case));
    }
    faults.retain(|fault| !is_elsewhere(fault));
    faults.sort_by_key(|fault| (fault.node.line(), fault.kind));
    faults.dedup_by_key(|fault| (fault.node.line(), fault.kind));
    faults
}

/// The innermost statement at a line.
pub fn statement_at(source: &Source, line: u32) -> Option<&Node> {
    statements(&source.resolved).filter(|statement| statement.lines.contains(&line)).last()
}

fn collect_cases<'a>(node: &'a Node, outer_hooks: &[&'a Node], cases: &mut Vec<Case<'a>>) {
    let section = |node: &'a Node| {
        let function = node.children.iter().rfind(|argument| argument.kind == Kind::Function)?;
        Some((api::section(&Chain::of(node))?, function))
    };
    let mut hooks = outer_hooks.to_vec();
    hooks.extend(
        node.children.iter().filter_map(section).filter(|(kind, _)| *kind == Section::Hook).map(|(_, hook)| hook),
    );
    for child in node.children.iter() {
        match section(child) {
            Some((Section::Test, function)) => cases.push(Case { function, hooks: hooks.clone(), call: child }),
            _ => collect_cases(child, &hooks, cases),
        }
    }
}

/// The nodes that run in the test's own process and in its own time: not in the browser, and not in a handler.
fn test_side(node: &Node) -> impl Iterator<Item = &Node> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let method = node.children.first().filter(|callee| node.kind == Kind::Call && callee.kind == Kind::Member);
        let defers = method.is_some_and(|method| {
            let name = &*method.text;
            api::EVALUATORS.contains(&name) || api::MOCKS.contains(&name) || matches!(name, "on" | "once")
        });
        pending.extend(node.children.iter().rev().filter(|child| !(defers && child.kind == Kind::Function)));
        Some(node)
    })
}

/// In source order, nested ones too.
fn statements(node: &Node) -> impl Iterator<Item = &Node> {
    let mut all: Vec<&Node> =
        test_side(node).filter(|node| node.kind == Kind::Block).flat_map(|block| block.children.iter()).collect();
    all.sort_by_key(|statement| statement.line());
    all.into_iter()
}

/// Each call with its chain, in source order.
fn calls(node: &Node) -> impl Iterator<Item = (&Node, Chain<'_>)> {
    test_side(node).filter(|node| node.kind == Kind::Call).map(|call| (call, Chain::of(call)))
}

fn fault(kind: FindingKind, node: &Node, message: impl Into<String>, fix: impl Into<String>) -> Fault {
    Fault { kind, node: node.clone(), message: message.into(), fix: fix.into() }
}
