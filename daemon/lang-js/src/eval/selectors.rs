//! Reads a CSS selector with the runners' extensions, or an XPath, for the names that it looks for.

use base::pattern::{HOLE, HOLE_STR, from_regex, has_hole, letter_count, squeeze};
use facts::test_ids::{is_its_own_id, is_test_id};
use facts::{Choice, ElementKind, Sought, SoughtId, SoughtKind};

use super::presses::{Nameless, kind_of};
use super::selector_syntax::{
    Alternative, alternatives, enclosed, engine, identifier, inner_lists, is_an_xpath, is_name, last_alternatives,
    steps,
};

const TEXT_PSEUDO_CLASSES: &[&str] = &["has-text", "text", "text-is", "contains"];
const CONTROL_TAGS: &[&str] = &["input", "button", "select", "textarea", "label", "body", "form", "[type", "[role"];
/// Attributes and states that say what an element is, or that only a control has.
const OWN_KINDS: &[&str] = &["[type", "[role", "[value", ":enabled", ":disabled"];
const FIELD_SIGNS: &[&str] = &["[contenteditable", ":checked"];
const TEXT_ATTRIBUTES: &[&str] = &["aria-label", "placeholder", "title", "alt"];

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Sought(Sought),
    /// `role=link[name="Pay"]`.
    Named {
        role: String,
        name: Sought,
    },
    /// The target in `a[href="/x"]`.
    Link(String),
    /// An element of which nothing is named, such as `a` or `@alias`.
    Unnamed,
    /// A name of something around or beside such an element, as in `#menu a`.
    Around(Sought),
}

impl Part {
    fn has_a_name(&self) -> bool {
        matches!(self, Self::Sought(name) | Self::Named { name, .. } if letter_count(&name.pattern) > 0)
    }

    fn name(&self) -> Option<&Sought> {
        match self {
            Self::Sought(name) | Self::Named { name, .. } | Self::Around(name) => Some(name),
            Self::Link(_) | Self::Unnamed => None,
        }
    }

    fn put_around(&mut self) {
        if let Self::Sought(name) | Self::Named { name, .. } = self {
            *self = Self::Around(name.clone());
        }
    }
}

/// Whether its tags say that it looks inside a screen's own content, and not in what most screens have around them.
pub fn is_in_content(selector: &str) -> bool {
    let has = |tags: &[&str]| selector.split([' ', '>']).any(|word| tags.contains(&word));
    has(&["main", "article", "table", "tbody", "tr", "td"]) && !has(&["nav", "header", "footer", "aside"])
}

/// Whether it names nothing, and finds a link, something in one, or an element of no stated kind, as `nav > *` does.
pub fn may_find_any_link(selector: &str) -> bool {
    let may_be_a_link = |alternative: &Alternative| {
        let found = alternative.found_alone().replace(['"', '\''], "");
        let is_of_another_kind =
            found.starts_with(['@', '.']) || OWN_KINDS.iter().chain(FIELD_SIGNS).any(|kind| found.contains(kind));
        alternative.elements().iter().any(|element| tag(element).eq_ignore_ascii_case("a"))
            || engine(&found).is_some_and(|(engine, _)| engine != "role")
            || found.contains("role=link")
            || tag(&found).trim_matches(HOLE).is_empty() && !is_of_another_kind
    };
    let is_unnamed = |alternative: &Alternative| !names(alternative.text, &[]).iter().any(Part::has_a_name);
    last_alternatives(selector).iter().any(|alternative| may_be_a_link(alternative) && is_unnamed(alternative))
}

pub fn is_a_list(selector: &str) -> bool {
    last_alternatives(selector).len() > 1
}

/// Each with the alternatives of its step, if that has several.
pub fn parts(selector: &str, test_id_attributes: &[String]) -> Vec<(Part, Option<Choice>)> {
    let mut parts: Vec<(Part, Option<Choice>)> = Vec::new();
    for step in steps(selector) {
        let mut lists = Vec::new();
        for alternative in alternatives(step) {
            let mut named = names(alternative.text, test_id_attributes);
            let (found, is_a_path) = (alternative.found_alone(), is_an_xpath(step));
            let is_control = CONTROL_TAGS.iter().any(|tag| found.starts_with(tag));
            let is_unnamed = !is_control
                && names(&if is_a_path { format!("/{found}") } else { found }, test_id_attributes).is_empty();
            if is_unnamed {
                parts.iter_mut().map(|(part, _)| part).chain(&mut named).for_each(Part::put_around);
            }
            named.extend((is_unnamed || is_a_path).then_some(Part::Unnamed));
            lists.push(named);
        }
        let choice = choice(step, &lists);
        let listed = Vec::from_iter(inner_lists(step).flat_map(|list| css(list, test_id_attributes)));
        for part in lists.into_iter().flatten() {
            // What else an inner list names is not worked out, so anything may stand in.
            let is_listed = listed.iter().any(|inner| inner.name() == part.name());
            parts.push((part, if is_listed { Some([Box::default()].into()) } else { choice.clone() }));
        }
    }
    parts
}

/// `lists` has the parts of each of the step's alternatives.
fn choice(step: &str, lists: &[Vec<Part>]) -> Option<Choice> {
    let names = |parts: &[Part]| parts.iter().filter_map(Part::name).cloned().map(SoughtId::of).collect();
    match lists {
        [of_a_regex] if of_a_regex.len() > 1 && matches!(engine(step), Some(("text" | "role", _))) => {
            Some(of_a_regex.chunks(1).map(names).collect())
        }
        [] | [_] => None,
        _ => Some(lists.iter().map(|list| names(list)).collect()),
    }
}

/// What the selector's last element is, if [`parts`] tells nothing of that.
pub fn nameless(selector: &str) -> Option<Nameless> {
    last_alternatives(selector).iter().find_map(|alternative| match &parts(alternative.found(), &[])[..] {
        [(Part::Link(target), _)] if has_hole(target) => Some(Nameless::Element),
        [] => Nameless::of(&stated_kind(alternative)),
        _ => None,
    })
}

/// Of what one of these finds. It is a link if any may be, and a field only if all are.
pub fn kind(selectors: &[String]) -> ElementKind {
    let found = selectors.iter().flat_map(|selector| last_alternatives(selector));
    let kinds = found.map(|alternative| match &*alternative.found_alone() {
        found if tag(found) == "button" => ElementKind::Button,
        found if FIELD_SIGNS.iter().any(|sign| found.contains(sign)) => ElementKind::Field,
        _ => kind_of(&stated_kind(&alternative)),
    });
    kinds.max().unwrap_or_default()
}

/// The found element's type if that tells more than its tag, or else its role or its tag.
fn stated_kind(alternative: &Alternative) -> String {
    let found = alternative.found_alone().replace(['"', '\''], "");
    let value_of = |name: &str| found.split_once(name).map(|(_, value)| tag(value));
    match value_of("[type=") {
        Some(kind) if Nameless::of(kind) == Some(Nameless::Element) => "input",
        kind => kind.or(value_of("role=")).unwrap_or(tag(&found)),
    }
    .to_owned()
}

fn tag(element: &str) -> &str {
    &element[..element.find(|letter| !is_name(letter)).unwrap_or(element.len())]
}

/// Of a step, or of a piece of one.
fn names(text: &str, test_id_attributes: &[String]) -> Vec<Part> {
    match engine(text) {
        _ if is_an_xpath(text) => xpath(text, test_id_attributes),
        Some(("text", text)) => Vec::from_iter(wordings(text, "*").iter().map(|text| sought(SoughtKind::Text, text))),
        None if text.starts_with(['"', '\'']) => vec![sought(SoughtKind::Text, &unquoted(text))],
        Some(("role", rest)) => named_role(rest),
        Some((engine, value)) => Vec::from_iter(attribute(engine, "", value, test_id_attributes)),
        None if text.starts_with('@') || text.starts_with("..") => Vec::new(),
        None => css(text, test_id_attributes),
    }
}

/// The quoted values, each of the attribute that is named before it, or else a text.
fn xpath(path: &str, test_id_attributes: &[String]) -> Vec<Part> {
    let is_open = ["not(", "!=", "|", " or "].iter().any(|operator| path.contains(operator));
    let pieces: Vec<_> = if is_open { Vec::new() } else { path.split(['"', '\'']).collect() };
    let part = |[before, value]: &[&str; 2]| {
        let test = before.rsplit('[').next().unwrap_or(before);
        let operator = if test.trim_end().ends_with('=') { "" } else { "*" };
        match test.rsplit_once('@') {
            Some((_, name)) => {
                attribute(name.split(|letter| !is_name(letter)).next()?, operator, value, test_id_attributes)
            }
            None => Some(sought(SoughtKind::Text, &padded(value, operator))),
        }
    };
    pieces.as_chunks().0.iter().filter_map(part).collect()
}

/// Here `name` is what the element shows, and no attribute.
fn named_role(selector: &str) -> Vec<Part> {
    let Some((operator, value)) =
        selector.split_once("[name").and_then(|(_, rest)| enclosed(rest, ']').0.split_once('='))
    else {
        return Vec::new();
    };
    let names = wordings(without_flag(value), operator.trim());
    let role = selector.split('[').next().unwrap_or(selector);
    let named = |name: &String| Part::Named {
        role: role.to_owned(),
        name: Sought { kind: SoughtKind::Text, pattern: squeeze(name).into() },
    };
    names.iter().map(named).collect()
}

/// The patterns of a text, or of a regular expression between slashes.
fn wordings(value: &str, operator: &str) -> Vec<String> {
    match value.trim().strip_prefix('/').and_then(|regex| regex.rsplit_once('/')) {
        Some((source, _)) => from_regex(source),
        None => vec![padded(&unquoted(value), operator)],
    }
}

fn css(mut rest: &str, test_id_attributes: &[String]) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let (name, tail) = after.split_at(after.find(|letter| !is_name(letter)).unwrap_or(after.len()));
        rest = match letter {
            '#' | '.' => {
                let (name, tail) = identifier(after);
                let kind = if letter == '#' { SoughtKind::Id } else { SoughtKind::Class };
                parts.extend((letter_count(&name) > 0).then(|| sought(kind, &name)));
                tail
            }
            '[' => {
                let (inside, tail) = enclosed(after, ']');
                if let Some((key, value)) = inside.split_once('=') {
                    let key = key.trim_end();
                    let name = key.trim_end_matches(['*', '^', '$', '~', '|']);
                    parts.extend(attribute(name.trim(), &key[name.len()..], value, test_id_attributes));
                } else if is_its_own_id(inside.trim()) {
                    parts.push(sought(SoughtKind::TestId, inside));
                }
                tail
            }
            ':' if TEXT_PSEUDO_CLASSES.contains(&name) && tail.starts_with('(') => {
                let (text, tail) = enclosed(&tail[1..], ')');
                parts.push(sought(SoughtKind::Text, &padded(&unquoted(text), "*")));
                tail
            }
            ':' if name == "not" => enclosed(tail, ')').1,
            ':' => tail,
            _ if letter.is_alphabetic() => {
                parts.extend(name.contains('-').then(|| sought(SoughtKind::Tag, &format!("{letter}{name}"))));
                tail
            }
            _ => after,
        };
    }
    parts
}

fn attribute(name: &str, operator: &str, value: &str, test_id_attributes: &[String]) -> Option<Part> {
    let value = padded(&unquoted(without_flag(value)), operator);
    Some(match name {
        _ if test_id_attributes.iter().any(|attribute| attribute == name) || is_test_id(name) => {
            sought(SoughtKind::TestId, &value)
        }
        "id" | "for" => sought(SoughtKind::Id, &value),
        "class" => sought(SoughtKind::Class, &value),
        "href" | "action" | "routerlink" | "routerLink" => Part::Link(value),
        _ if TEXT_ATTRIBUTES.contains(&name) => sought(SoughtKind::Text, &value),
        _ if name == "name" || name.starts_with("data-") || name.eq_ignore_ascii_case("formcontrolname") => {
            sought(SoughtKind::Attribute, &format!("{}={value}", name.to_ascii_lowercase()))
        }
        _ => return None,
    })
}

fn sought(kind: SoughtKind, pattern: &str) -> Part {
    Part::Sought(Sought { kind, pattern: squeeze(pattern).into() })
}

/// Without the letter after the quotes that says whether case counts.
fn without_flag(value: &str) -> &str {
    let bare = value.trim().trim_end_matches(['i', 's', 'I', 'S']).trim_end();
    if bare.ends_with(['"', '\'']) { bare } else { value.trim().trim_end_matches(" i") }
}

fn unquoted(text: &str) -> String {
    let text = text.trim();
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or(text).replace("\\\"", "\"").replace("\\'", "'")
}

/// The value with a hole on each side that the operator leaves open.
fn padded(value: &str, operator: &str) -> String {
    let hole = |is_open: bool| if is_open { HOLE_STR } else { "" };
    [hole(matches!(operator, "*" | "$" | "~")), value, hole(matches!(operator, "*" | "^" | "~" | "|"))].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_gives_its_names() {
        let found = parts(r#"app-cart #total.big [data-test*="a]b"] button:has-text('Pay now'):not(.off)"#, &[]);
        let expected = [
            (SoughtKind::Tag, "app-cart"),
            (SoughtKind::Id, "total"),
            (SoughtKind::Class, "big"),
            (SoughtKind::TestId, "\0a]b\0"),
            (SoughtKind::Text, "\0Pay now\0"),
        ];
        assert_eq!(found, expected.map(|(kind, pattern)| (sought(kind, pattern), None)));
    }
}
