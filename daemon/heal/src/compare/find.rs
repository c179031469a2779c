//! Which links of a chain find an element, and by what text.

use std::ops::Range;

use super::step::{Find, Role, Step, Usage, Value};
use crate::syntax::{Chain, Kind, Link, Node, api, hash_of};

/// Options that name an element's text or state, where others name its place or how strictly to match.
const TEXT_OPTIONS: &[&str] =
    &["name", "description", "hasText", "hasNotText", "checked", "disabled", "expanded", "pressed", "selected"];
/// What comes before text in a CSS, XPath or Playwright selector.
#[rustfmt::skip]
const TEXT_MARKERS: &[&str] = &[
    "text=", ":has-text(", ":text(", ":text-is(", ":text-matches(", ":contains(", "text()", "normalize-space()",
    "normalize-space(.)", "contains(.", "[.=", "aria-label", "[title", "@title", "[alt", "@alt", "[placeholder", "[value",
];

/// The runs of links that find elements. A run that starts at 0 takes the chain's root with it.
/// `is_element` says that the whole chain is known to be an element.
pub fn runs(chain: &Chain, is_element: bool) -> Vec<Range<usize>> {
    let links = &chain.links;
    let root = chain.root.name().unwrap_or_default();
    let is_command = |link: &Link| api::uses_element(link) || api::chainer(link).is_some();
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut rest = 0;
    if root != "cy" {
        let limit = links.iter().position(is_command).unwrap_or(links.len());
        let is_proven = match links.get(limit) {
            Some(link) => api::proves_element(chain, limit) || api::chainer(link).is_some(),
            None => is_element,
        };
        let is_query =
            |link: &Link| api::is_playwright_locator(link) || (root.starts_with('$') && api::is_cypress_query(link));
        let last_query = links[..limit].iter().rposition(is_query).map(|last| last + 1);
        let end = if is_proven && !(limit < links.len() && api::takes_selector(chain, limit)) {
            Some(limit)
        } else {
            last_query
        };
        runs.extend(end.map(|end| 0..end));
        rest = limit;
    }
    for index in (rest..links.len()).filter(|index| (root == "cy" || *index > rest) && is_query(links, *index)) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

fn is_query(links: &[Link], index: usize) -> bool {
    let link = &links[index];
    let is_alias = link.name == "get" && link.first_string().is_some_and(|text| text.starts_with('@'));
    let is_getter = ["get", "find"].iter().any(|verb| api::starts_with_word(link.name, verb));
    // An alias or a custom command may as well give data, so what follows must show that it is an element.
    let needs_element = |next: &Link| {
        api::uses_element(next)
            || next.calls(&["find", "contains", "parent", "children", "closest"])
            || api::chainer(next).is_some_and(|chainer| chainer.ends_with("visible") || chainer.ends_with("text"))
    };
    (api::is_cypress_query(link) && !is_alias)
        || ((is_alias || is_getter) && links.get(index + 1).is_some_and(needs_element))
}

/// One run of a chain as a step. `selector` is the first argument of a call such as `page.click('#pay')`.
pub fn step(chain: &Chain, run: Range<usize>, selector: Option<&Node>, usage: Usage) -> Step {
    let links = &chain.links[run.clone()];
    let root = (run.start == 0).then_some(chain.root);
    let mut texts = Vec::new();
    for link in links {
        link_texts(link, &mut texts);
    }
    let is_known = |link: &Link| {
        (api::is_playwright_locator(link) || api::is_cypress_query(link)) && !api::NARROWERS.contains(&link.name)
    };
    // Behind `page.banner` may stand any text.
    if selector.is_none() && root.is_some() && !links.iter().any(is_known) {
        let names = links.iter().map(|link| link.name).filter(|name| !api::NARROWERS.contains(name));
        texts.push(Value::Computed(hash_of((chain.root.hash, names.collect::<Vec<_>>()))));
    }
    texts.extend(selector.into_iter().flat_map(selector_texts));
    let actor = root.and_then(Node::name).filter(|name| name.to_ascii_lowercase().contains("page")).map(str::to_owned);

    let hashes = |arguments: &[Node]| arguments.iter().map(|argument| argument.hash).collect::<Vec<_>>();
    let mut calls: Vec<_> = links.iter().map(|link| (link.name, link.arguments.map(hashes))).collect();
    calls.extend(selector.map(|selector| ("locator", Some(vec![selector.hash]))));
    let source = selector.or(links.last().map(|link| link.node)).unwrap_or(chain.root);
    Step::leaf(Role::Find(Find { usage, texts, actor }), "find", hash_of((root.map(|root| root.hash), calls)), source)
}

fn link_texts(link: &Link, texts: &mut Vec<Value>) {
    let (options, plain): (Vec<&Node>, Vec<&Node>) = link.given().iter().partition(|node| node.kind == Kind::Object);
    for options in options {
        texts.extend(TEXT_OPTIONS.iter().filter_map(|key| options.property(key)).map(value));
        for inner in ["has", "hasNot"].iter().filter_map(|key| options.property(key)) {
            Chain::of(inner).links.iter().for_each(|link| link_texts(link, texts));
        }
    }
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| link.name.ends_with(ending));
    if link.name == "contains" {
        texts.extend(plain.last().copied().map(value));
    } else if ends_with(&["Text", "Label", "Placeholder", "Title", "Value"]) {
        texts.extend(plain.first().copied().map(value));
    } else if api::is_playwright_locator(link) || api::is_cypress_query(link) {
        for argument in plain {
            match argument.kind {
                Kind::Function => texts.push(value(argument)),
                Kind::Call => Chain::of(argument).links.iter().for_each(|link| link_texts(link, texts)),
                _ => texts.extend(selector_texts(argument)),
            }
        }
    } else {
        texts.extend(plain.into_iter().map(value));
    }
}

fn value(node: &Node) -> Value {
    match node.kind {
        Kind::Text | Kind::Number => Value::Literal(node.text.to_string()),
        Kind::Template => Value::Literal(flattened(node)),
        _ if is_pattern(node) => Value::Pattern(flattened(node)),
        _ => Value::Computed(node.hash),
    }
}

pub fn is_pattern(node: &Node) -> bool {
    let is_made = matches!(node.kind, Kind::New | Kind::Call) && node.children[0].name() == Some("RegExp");
    node.kind == Kind::Regex || is_made
}

/// A string's text, with each computed part as its hash in braces.
fn flattened(node: &Node) -> String {
    match node.kind {
        Kind::Text | Kind::Number | Kind::Regex => node.text.to_string(),
        Kind::Template => node.children.iter().map(flattened).collect(),
        Kind::Operator if &*node.text == "+" => node.children.iter().map(flattened).collect(),
        _ => format!("{{{}}}", node.hash),
    }
}

fn selector_texts(selector: &Node) -> Vec<Value> {
    let selector = flattened(selector);
    let mut found: Vec<(usize, Value)> = Vec::new();
    let by_role = selector.contains("role=").then_some(&"[name");
    for marker in TEXT_MARKERS.iter().chain(by_role) {
        found.extend(selector.match_indices(marker).map(|(at, _)| (at, leading_text(&selector[at + marker.len()..]))));
    }
    if selector.starts_with(['"', '\'']) {
        found.push((0, leading_text(&selector)));
    }
    found.sort_by_key(|(at, _)| *at);
    found.into_iter().map(|(_, text)| text).collect()
}

/// The text that follows a marker, quoted or not.
fn leading_text(rest: &str) -> Value {
    let rest = rest.trim_start_matches(['=', '*', '^', '$', '~', ',', ' ']);
    let unquoted = rest.split(">>").next().unwrap_or(rest).split([')', ']']).next().unwrap_or(rest).trim();
    match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => Value::Literal(rest[1..].split(quote).next().unwrap_or_default().to_owned()),
        Some('/') => Value::Pattern(unquoted.to_owned()),
        _ => Value::Literal(unquoted.to_owned()),
    }
}
