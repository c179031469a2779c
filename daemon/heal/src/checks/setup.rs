//! Mocks that cannot fire, and actions that never happen.

use e2e_impactd_proto::debug::FindingKind;

use super::{Case, Fault, calls, fault, statements};
use crate::syntax::api::{self, drives_page};
use crate::syntax::{Chain, Kind, Node, Source};

const BUILT_IN_FIXTURES: &[&str] = &["page", "context", "browser", "browserName", "request", "baseURL"];
/// A shorter word of a URL, such as `v1`, is found in any source.
const SHORTEST_TELLING_WORD: usize = 3;

pub fn faults(source: &Source, case: &Case) -> Vec<Fault> {
    let mut faults = mocks(case);
    faults.extend(late_waits(case));
    faults.extend(unused_functions(source, case));
    faults.extend(blank_page(case));
    faults
}

/// `await button.click`, and a locator that nothing is done with.
pub fn uncalled(source: &Source) -> Vec<Fault> {
    let uncalled = |statement: &Node| {
        let expression = statement.without_await();
        let last = *Chain::of(expression).links.last()?;
        let shown = source.show(expression);
        if last.arguments.is_none() && (api::ACTIONS.contains(&last.name) || api::NAVIGATIONS.contains(&last.name)) {
            let message = format!("{} is named but not called", last.name);
            return Some(fault(FindingKind::ActionNeverInvoked, statement, message, format!("await {shown}()")));
        }
        let is_idle = api::is_playwright_locator(&last)
            && api::is_page(Chain::of(expression).receiver(0))
            && !last.name.starts_with('$');
        let message = "a locator does nothing until an action or assertion uses it";
        is_idle.then(|| {
            fault(
                FindingKind::ActionNeverInvoked,
                statement,
                message,
                format!("act on it, as in await {shown}.click()"),
            )
        })
    };
    statements(&source.resolved).filter_map(uncalled).collect()
}

/// Each mock of the file whose URL is written out, with the last word of its path.
pub fn mocked_words(source: &Source) -> Vec<(&Node, &str)> {
    calls(&source.resolved)
        .filter_map(|(call, chain)| {
            let url = chain.links.last().filter(|last| last.calls(&["route"]))?.first_string()?;
            let path = url.split('?').next()?.rsplit("://").next()?.split_once('/')?.1;
            let is_word = |part: &&str| {
                part.len() >= SHORTEST_TELLING_WORD && part.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
            };
            Some((call, path.rsplit('/').find(is_word)?))
        })
        .collect()
}

pub fn unrequested(source: &Source, unused_words: &[String]) -> Vec<Fault> {
    let unused = mocked_words(source).into_iter().filter(|(_, word)| unused_words.iter().any(|unused| unused == word));
    let unrequested = |(mock, word)| {
        let message = format!("the app's code nowhere says {word:?}, so it may never request this URL");
        fault(FindingKind::MockNeverTriggered, mock, message, "mock the URL that the app requests")
    };
    unused.map(unrequested).collect()
}

fn mocks(case: &Case) -> Vec<Fault> {
    let all: Vec<_> = calls(case.function).collect();
    let is_mock = |chain: &Chain| chain.links.last().is_some_and(|last| last.calls(api::MOCKS));
    let mut faults = Vec::new();
    for (at, (mock, _)) in all.iter().enumerate().filter(|(_, (_, chain))| is_mock(chain)) {
        if all[at + 1..].iter().any(|(_, chain)| may_send_requests(chain)) {
            continue;
        }
        let trigger = all[..at].iter().rfind(|(_, chain)| may_send_requests(chain)).map(|(call, _)| *call);
        let in_hooks = || {
            case.hooks.iter().flat_map(|hook| calls(hook)).find(|(_, chain)| drives_page(chain)).map(|(call, _)| call)
        };
        faults.push(match trigger.or_else(in_hooks) {
            Some(trigger) => fault(
                FindingKind::MockTooLate,
                mock,
                format!(
                    "the mock is set up after the last step that could send its request, on line {}",
                    trigger.line()
                ),
                format!("move it above line {}", trigger.line()),
            ),
            None => fault(
                FindingKind::MockNeverTriggered,
                mock,
                "no step follows that could send the mocked request",
                "open the page, or take the action, that sends it",
            ),
        });
    }
    faults
}

/// `await page.waitForResponse(…)` straight after the step that sends the request.
fn late_waits(case: &Case) -> Vec<Fault> {
    let all: Vec<&Node> = statements(case.function).collect();
    let late = |pair: &[&Node]| {
        let wait = pair[1].binding().map_or(pair[1], |(_, value)| value);
        let is_listener =
            Chain::of(wait.without_await()).links.last()?.calls(&["waitForResponse", "waitForRequest", "waitForEvent"]);
        (is_listener
            && wait.kind == Kind::Await
            && pair[0].kind == Kind::Await
            && drives_page(&Chain::of(pair[0].without_await())))
        .then(|| {
            let fix = format!("start the wait above line {}, keep its promise, and await that here", pair[0].line());
            fault(
                FindingKind::MockTooLate,
                pair[1],
                "the wait starts after the step that triggers it, and can miss it",
                fix,
            )
        })
    };
    all.windows(2).filter_map(late).collect()
}

fn unused_functions(source: &Source, case: &Case) -> Vec<Fault> {
    let mentions = |name: &str| source.written.descendants().filter(|node| node.name() == Some(name)).count();
    let unused = |statement: &Node| {
        let (name, value) = statement.binding().filter(|_| statement.kind == Kind::Declare)?;
        let acts = value.kind == Kind::Function && calls(value).any(|(_, chain)| drives_page(&chain));
        (acts && mentions(name) == 1).then(|| {
            fault(
                FindingKind::ActionNeverInvoked,
                statement,
                format!("{name} is never called"),
                format!("await {name}()"),
            )
        })
    };
    statements(case.function).filter_map(unused).collect()
}

/// A test that looks at a page which nothing has opened.
fn blank_page(case: &Case) -> Option<Fault> {
    let functions = || case.hooks.iter().copied().chain([case.function]);
    // A team's own `test` or fixture may open the page.
    let is_plain_test =
        Chain::of(case.call).root.children.first().is_some_and(|origin| origin.text.starts_with("@playwright/test "));
    let parameters =
        functions().filter_map(|function| function.children.first().filter(|first| first.kind == Kind::Declare));
    let has_own_fixture =
        parameters.flat_map(Node::descendants).filter_map(Node::name).any(|name| !BUILT_IN_FIXTURES.contains(&name));
    let is_opened = functions().flat_map(calls).any(|(_, chain)| {
        may_send_requests(&chain) && !chain.links.last().is_some_and(|last| last.calls(api::ACTIONS))
    });
    if !is_plain_test
        || has_own_fixture
        || is_opened
        || !functions()
            .flat_map(|function| function.children.first())
            .flat_map(Node::descendants)
            .any(|node| node.name() == Some("page"))
    {
        return None;
    }
    let (first, _) = calls(case.function).find(|(_, chain)| api::is_async_assertion(chain) || drives_page(chain))?;
    Some(fault(
        FindingKind::ActionNeverInvoked,
        first,
        "nothing opens a page before this, so it is still blank",
        "start with await page.goto(…)",
    ))
}

/// Anything may, but what is known only to look, wait or prepare.
fn may_send_requests(chain: &Chain) -> bool {
    let Some(last) = chain.links.last() else { return false };
    let is_known =
        [api::MOCKS, api::READERS, api::PRESENCE_READERS, api::PURE_FUNCTIONS].iter().any(|names| last.calls(names));
    let is_quiet = is_known
        || api::is_playwright_locator(last)
        || (last.name.starts_with("waitFor") && last.name != "waitForTimeout");
    !is_quiet && !matches!(chain.root.name(), Some("expect" | "test" | "console"))
}
