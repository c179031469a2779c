//! From syntax to [`Step`]s.

use rustc_hash::FxHashSet;

use super::find;
use super::step::{Role, Step, Usage};
use crate::syntax::{Chain, Kind, Link, Node, api, hash_of};

pub fn project(program: &Node) -> Step {
    let mut projector = Projector::default();
    for node in program.descendants() {
        if let Some((name, value)) = node.binding().filter(|_| node.kind == Kind::Declare)
            && value.kind != Kind::Await
            && wait(value).is_some()
        {
            projector.pending_waits.insert(name);
        }
        if node.kind == Kind::Call {
            projector.note_presence_checks(&Chain::of(node));
        }
    }
    projector.step(program, Place::HANDLED)
}

#[derive(Default)]
struct Projector<'a> {
    /// Variables that hold a wait which is awaited later.
    pending_waits: FxHashSet<&'a str>,
    /// Variables, properties and functions that give an element whose presence is checked.
    checked: FxHashSet<&'a str>,
}

/// What the surrounding code does with an expression.
#[derive(Clone, Copy)]
struct Place {
    usage: Usage,
    is_element: bool,
    is_condition: bool,
}

impl Place {
    const HANDLED: Self = Self { usage: Usage::Handled, is_element: false, is_condition: false };
    const PRESENT: Self = Self { usage: Usage::Present, ..Self::HANDLED };
}

impl<'a> Projector<'a> {
    fn note_presence_checks(&mut self, chain: &Chain<'a>) {
        let Some(last) = chain.links.last() else { return };
        let subjects = match api::expectation(chain) {
            Some(subject) if api::checks_presence(&matcher(&chain.links[1..])) => subject.given(),
            _ if api::is_assertion_helper(chain.callee(chain.links.len() - 1)) => last.given(),
            _ if last.calls(api::PRESENCE_READERS) || api::chainer(last).is_some_and(api::checks_presence) => {
                &last.node.children[..1]
            }
            _ => &[],
        };
        for subject in subjects.iter().map(|subject| Chain::of(subject.without_await())) {
            self.checked.extend(subject.root.name().into_iter().chain(subject.links.iter().map(|link| link.name)));
        }
    }

    fn step(&self, node: &Node, place: Place) -> Step {
        let code = |children| Step::new(Role::Code, format!("{:?} {}", node.kind, node.text), children, node);
        let children = |place| node.children.iter().map(|child| self.step(child, place)).collect();
        let binding = node
            .binding()
            .or_else(|| node.children.first().filter(|_| node.kind == Kind::Pair).map(|value| (&*node.text, value)));
        match (node.kind, binding) {
            (Kind::Block, _) => {
                let statements = node.children.iter().flat_map(unbundled);
                Step::new(Role::Block, "block", statements.map(|node| self.statement(&node, place)).collect(), node)
            }
            (Kind::Call | Kind::Member, _) => self.chain(node, place),
            (Kind::Name, _) if place.is_element => self.chain(node, place),
            (Kind::If, _) => {
                let condition = self.step(&node.children[0], Place { is_condition: true, ..Place::HANDLED });
                code(
                    std::iter::once(condition)
                        .chain(node.children[1..].iter().map(|block| self.step(block, place)))
                        .collect(),
                )
            }
            (_, Some((name, value))) if is_expected(name) && !matches!(value.kind, Kind::Await | Kind::Function) => {
                Step::new(Role::Check { expected: vec![value.clone()] }, name, vec![], node)
            }
            (_, Some((name, _))) if self.checked.contains(name) => code(children(Place::PRESENT)),
            (Kind::Await, _) => code(children(place)),
            _ => code(children(Place { is_element: false, ..place })),
        }
    }

    fn statement(&self, node: &Node, place: Place) -> Step {
        let declared = node.binding().filter(|_| node.kind == Kind::Declare).map(|(_, value)| value);
        let is_pending = node.without_await().name().is_some_and(|name| self.pending_waits.contains(name));
        // Only Cypress queues its commands; elsewhere a wait that nothing awaits is a fault.
        let is_awaited = node.kind != Kind::Call || Chain::of(node).root.name() == Some("cy");
        let inner = self.step(node, place);
        match wait(declared.unwrap_or(node)) {
            Some(sleep) if is_awaited => Step::new(Role::Wait { sleep }, "wait", vec![inner], node),
            _ if is_pending => Step::new(Role::Wait { sleep: false }, "wait", vec![inner], node),
            _ if sets_timeout(node.without_await()) => Step::leaf(Role::Timing, "timing", node.hash, node),
            _ => inner,
        }
    }

    fn chain(&self, node: &Node, place: Place) -> Step {
        let chain = Chain::of(node);
        let links = &chain.links;
        if api::section(&chain).is_some() {
            let mut arguments = self.arguments(links[links.len() - 1].given(), None, Place::HANDLED);
            // Where `test` comes from decides its fixtures.
            arguments.push(self.step(chain.root, Place::HANDLED));
            return Step::new(Role::Section, chain.dotted(), arguments, node);
        }
        if let Some(subject) = api::expectation(&chain).filter(|_| links.len() > 1) {
            return Step::new(Role::Chain, "chain", self.expectation(&chain, subject), node);
        }

        let runs = find::runs(&chain, place.is_element);
        let by_selector = (0..links.len()).find(|index| api::takes_selector(&chain, *index));
        let mut parts = Vec::new();
        let mut index = 0;
        if let Some(at) = by_selector {
            parts.push(find::step(&chain, 0..at, links[at].given().first(), self.usage(&chain, at, place)));
            parts.push(self.call(&chain, at, 1));
            index = at + 1;
        } else if let Some(run) = runs.first().filter(|run| run.start == 0) {
            parts.push(find::step(&chain, run.clone(), None, self.usage(&chain, run.end, place)));
            index = run.end;
        } else {
            parts.push(self.step(chain.root, Place { is_element: false, ..place }));
        }
        while index < links.len() {
            if let Some(run) = runs.iter().find(|run| run.start == index && !run.is_empty()) {
                parts.push(find::step(&chain, run.clone(), None, self.usage(&chain, run.end, place)));
                index = run.end;
            } else if links[index].name == "should" && links[index].arguments.is_none() {
                parts.push(check(matcher(&links[index + 1..]), &links[index + 1..], node));
                break;
            } else {
                parts.push(self.call(&chain, index, 0));
                index += 1;
            }
        }
        Step::new(Role::Chain, "chain", parts, node)
    }

    /// What is done with the element that the links before `from` find.
    fn usage(&self, chain: &Chain, from: usize, place: Place) -> Usage {
        let rest = chain.links[from..].iter().filter(|link| !link.calls(&["as", "wait"]));
        let mut chainers = rest.clone().map_while(api::chainer).peekable();
        match rest.clone().next() {
            Some(_) if chainers.peek().is_some() => {
                if chainers.any(api::checks_presence) {
                    Usage::Present
                } else {
                    Usage::Handled
                }
            }
            Some(next) if api::PRESENCE_READERS.contains(&next.name) || next.name == "length" => {
                if place.is_condition {
                    Usage::Handled
                } else {
                    Usage::Present
                }
            }
            Some(next) if next.name == "its" && next.first_string() == Some("length") => Usage::Present,
            Some(_) => Usage::Handled,
            None if chain.root.name() == Some("cy") => Usage::Bare,
            None => place.usage,
        }
    }

    fn expectation(&self, chain: &Chain, subject: Link) -> Vec<Step> {
        let links = &chain.links[1..];
        let last = links[links.len() - 1];
        let matcher = matcher(links);
        let usage = if api::checks_presence(&matcher) { Usage::Present } else { Usage::Handled };
        let is_element = api::ELEMENT_MATCHERS.contains(&last.name);
        let options = (subject.name == "poll").then_some(1);
        let mut arguments = self.arguments(subject.given(), options, Place { usage, is_element, is_condition: false });
        arguments.push(self.step(chain.root, Place::HANDLED));
        let subject_step = Step::new(Role::Code, format!("expect {}", subject.name), arguments, subject.node);

        let takes_options = is_element || last.calls(&["toHaveURL", "toHaveTitle", "toPass"]);
        if !takes_options {
            return vec![subject_step, check(matcher, links, last.node)];
        }
        let (expected, timings) =
            split_timings(last.given(), Some(if last.name == "toHaveJSProperty" { 2 } else { 0 }));
        vec![subject_step, Step::new(Role::Check { expected }, matcher, timings, last.node)]
    }

    /// Link `index`, without the first `skip` arguments.
    fn call(&self, chain: &Chain, index: usize, skip: usize) -> Step {
        let link = &chain.links[index];
        let Some(arguments) = link.arguments.map(|arguments| &arguments[skip..]) else {
            return Step::new(Role::Code, link.name, vec![], link.node);
        };
        let name = chain.callee(index);
        let label = format!("{}()", link.name);
        if let Some(chainer) = api::chainer(link) {
            return Step::new(Role::Check { expected: arguments[1..].to_vec() }, chainer, vec![], link.node);
        }
        let is_chai = chain.root.name() == Some("assert") && index == 0 && !link.name.is_empty();
        if is_chai || api::is_assertion_helper(name) || link.name == "waitForURL" {
            let (arguments, mut children) = split_timings(arguments, (!is_chai).then_some(1));
            let is_subject =
                |(at, node): &(usize, Node)| (is_chai && *at == 0) || !find::runs(&Chain::of(node), false).is_empty();
            let (subjects, expected): (Vec<_>, Vec<_>) = arguments.into_iter().enumerate().partition(is_subject);
            let place = if expected.is_empty() { Place::PRESENT } else { Place::HANDLED };
            children.extend(subjects.iter().map(|(_, subject)| self.step(subject, place)));
            let expected = expected.into_iter().map(|(_, node)| node).collect();
            return Step::new(Role::Check { expected }, name, children, link.node);
        }
        let options = api::options_position(link).map(|position| position.saturating_sub(skip));
        let mut children = self.arguments(arguments, options, Place::HANDLED);
        if link.name == "dragTo" && !arguments.is_empty() {
            children[0] = self.step(&arguments[0], Place { is_element: true, ..Place::HANDLED });
        }
        if link.name == "waitForLoadState" {
            children = arguments.iter().map(|state| Step::leaf(Role::Timing, "timing", state.hash, state)).collect();
        }
        let is_sleep =
            link.name == "wait" && index > 0 && arguments.first().is_some_and(|time| time.kind == Kind::Number);
        Step::new(if is_sleep { Role::Wait { sleep: true } } else { Role::Code }, label, children, link.node)
    }

    fn arguments(&self, arguments: &[Node], options: Option<usize>, place: Place) -> Vec<Step> {
        // A test's options stand before its function.
        let before_function = arguments
            .len()
            .checked_sub(2)
            .filter(|at| arguments[at + 1].kind == Kind::Function && *at > 0 && arguments[0].kind == Kind::Text);
        let (front, back) = arguments.split_at(before_function.map_or(arguments.len(), |at| at + 1));
        let (front, timings) = split_timings(front, before_function.or(options));
        front.iter().chain(back).map(|argument| self.step(argument, place)).chain(timings).collect()
    }
}

fn check(matcher: String, links: &[Link], source: &Node) -> Step {
    let expected = links.iter().flat_map(Link::given).cloned().collect();
    Step::new(Role::Check { expected }, matcher, vec![], source)
}

fn matcher(links: &[Link]) -> String {
    let mut matcher = links.iter().map(|link| link.name).collect::<Vec<_>>().join(".");
    // `expect(x).toBeVisible` checks nothing, unlike chai's `expect(x).to.exist`.
    if links.last().is_some_and(|last| last.arguments.is_none() && api::starts_with_word(last.name, "to")) {
        matcher.push_str(" (not called)");
    }
    matcher
}

fn is_expected(name: &str) -> bool {
    name.get(..8).is_some_and(|start| start.eq_ignore_ascii_case("expected"))
}

/// Takes the timeouts out of the last argument, if it is an object at or after `position`.
fn split_timings(arguments: &[Node], position: Option<usize>) -> (Vec<Node>, Vec<Step>) {
    let mut rest = arguments.to_vec();
    let Some(options) =
        rest.pop_if(|last| last.kind == Kind::Object && position.is_some_and(|at| arguments.len() > at))
    else {
        return (rest, Vec::new());
    };
    let (timings, others): (Vec<Node>, Vec<Node>) = options.children.iter().cloned().partition(is_timing);
    if timings.is_empty() || !others.is_empty() {
        rest.push(options.with_children(others));
    }
    let hash = hash_of(timings.iter().map(|pair| pair.hash).collect::<Vec<_>>());
    (rest, timings.first().map(|first| Step::leaf(Role::Timing, "timing", hash, first)).into_iter().collect())
}

fn is_timing(pair: &Node) -> bool {
    pair.kind == Kind::Pair && api::TIMING_OPTIONS.contains(&&*pair.text)
}

/// The members of `await Promise.all([…])` as statements, so that a wait put beside a click is just a wait added.
fn unbundled(statement: &Node) -> Vec<Node> {
    let chain = Chain::of(statement.without_await());
    match chain.links.first().map(Link::given) {
        Some([list])
            if statement.kind == Kind::Await && list.kind == Kind::Array && chain.dotted() == "Promise.all" =>
        {
            list.children.iter().map(Node::awaited).collect()
        }
        _ => vec![statement.clone()],
    }
}

/// Whether the code does nothing but wait, and if so whether for a fixed time.
fn wait(node: &Node) -> Option<bool> {
    let node = node.without_await();
    if api::acts_or_asserts(node) || node.descendants().any(|node| node.kind == Kind::Assign) {
        return None;
    }
    if node.kind == Kind::New {
        let calls: Vec<_> = node.descendants().filter(|node| node.kind == Kind::Call).collect();
        return matches!(&*calls, [call] if Chain::of(call).dotted() == "setTimeout").then_some(true);
    }
    let chain = Chain::of(node);
    let (last, before) = chain.links.split_last()?;
    let name = chain.callee(before.len());
    let only_finds =
        before.iter().all(|link| link.arguments.is_none() || link.name.is_empty() || api::is_playwright_locator(link));
    let is_sleep = api::SLEEPS.contains(&name)
        && last.given().first().is_some_and(|time| !matches!(time.kind, Kind::Text | Kind::Template | Kind::Array));
    let is_wait = is_sleep || name == "wait" || name == "waitFor" || api::starts_with_word(name, "waitFor");
    (is_wait && only_finds && last.arguments.is_some()).then_some(is_sleep)
}

/// `test.setTimeout(60_000)`, `test.slow()`, `test.use({ actionTimeout })`, `Cypress.config('requestTimeout', 1)`.
fn sets_timeout(node: &Node) -> bool {
    let chain = Chain::of(node);
    let Some(last) = chain.links.last().filter(|_| !api::acts_or_asserts(node)) else { return false };
    let only_timings = match last.given() {
        [options] => options.kind == Kind::Object && options.children.iter().all(is_timing),
        [key, _] => key.string().is_some_and(|key| api::TIMING_OPTIONS.contains(&key)),
        _ => false,
    };
    let is_plain = last.given().iter().all(|argument| argument.kind != Kind::Function);
    let receiver = chain.receiver(chain.links.len() - 1);
    let is_runner = api::is_page(receiver) || api::TIMEOUT_OWNERS.contains(&receiver);
    is_runner
        && ((last.calls(api::TIMEOUT_SETTERS) && is_plain)
            || (last.calls(&["configure", "use", "config"]) && only_timings))
}
