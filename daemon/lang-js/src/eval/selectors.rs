//! Reads a CSS selector with the runners' extensions, or an XPath, for the names that it looks for.

use base::pattern::{HOLE, HOLE_STR, from_regex, has_hole, letter_count, squeeze};
use facts::{Sought, SoughtKind};

use super::presses::Nameless;
use crate::extract::{is_its_own_id, is_test_id};

const TEXT_PSEUDO_CLASSES: &[&str] = &["has-text", "text", "text-is", "contains"];
const CONTROL_TAGS: &[&str] = &["input", "button", "select", "textarea", "label", "body", "form", "[type", "[role"];
/// Attributes that only a control has, or that say what it is.
const OWN_KINDS: &[&str] = &["[type", "[role", "[value", "[contenteditable"];
const TEXT_ATTRIBUTES: &[&str] = &["aria-label", "placeholder", "title", "alt"];

#[derive(Debug, PartialEq)]
pub enum Part {
    Sought(Sought),
    /// `role=link[name="Pay"]`.
    Named {
        role: String,
        name: Sought,
    },
    /// The target in `a[href="/x"]`.
    Link(String),
    /// A step that names nothing, such as `a` or `@alias`.
    Unnamed,
}

/// Whether its tags say that it looks inside a screen's own content, and not in what most screens have around them.
pub fn is_in_content(selector: &str) -> bool {
    let has = |tags: &[&str]| selector.split([' ', '>']).any(|word| tags.contains(&word));
    has(&["main", "article", "table", "tbody", "tr", "td"]) && !has(&["nav", "header", "footer", "aside"])
}

/// Whether its last element is a link, or is of no stated kind, as in `nav > *` and in a selector that is computed.
pub fn may_find_a_link(selector: &str) -> bool {
    let Some(step) = steps(selector).last().map(|step| step.replace(['"', '\''], "")) else { return false };
    let last = if is_an_xpath(&step) { outside_brackets(&step, &['/']) } else { outside_brackets(&step, &[' ', '>']) };
    let tag = &last[..last.find(|letter| !is_name(letter) || letter == HOLE).unwrap_or(last.len())];
    let is_of_another_kind = last.starts_with(['@', '.']) || OWN_KINDS.iter().any(|kind| last.contains(kind));
    tag == "a" || last.contains("role=link") || tag.is_empty() && !is_of_another_kind
}

/// What follows the last separator that stands in no brackets.
fn outside_brackets<'t>(step: &'t str, separators: &[char]) -> &'t str {
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from(matches!(letter, ']' | ')')) - i32::from(matches!(letter, '[' | '('));
        depth == 0 && separators.contains(&letter)
    };
    step.rsplit(is_separator).next().unwrap_or(step)
}

fn is_an_xpath(step: &str) -> bool {
    step.trim_start_matches("xpath=").trim_start_matches(['(', '.']).starts_with('/')
}

pub fn parts(selector: &str, test_id_attributes: &[String]) -> Vec<Part> {
    let mut parts = Vec::new();
    for step in steps(selector) {
        let before = parts.len();
        if is_an_xpath(step) {
            parts.extend(xpath(step, test_id_attributes).chain([Part::Unnamed]));
            continue;
        }
        match step.split_once('=').filter(|(engine, _)| engine.chars().all(is_name)) {
            Some(("text", text)) => parts.push(sought(SoughtKind::Text, &padded(unquoted(text), "*"))),
            Some(("css", rest)) => css(rest, test_id_attributes, &mut parts),
            Some(("role", rest)) => parts.extend(named_role(rest)),
            Some((engine, value)) => parts.extend(attribute(engine, "", value, test_id_attributes)),
            None if step.starts_with('@') || step.starts_with("..") => {}
            None => css(step, test_id_attributes, &mut parts),
        }
        let last_tag = step.rsplit([' ', '>']).next().unwrap_or(step);
        let is_control = CONTROL_TAGS.iter().any(|tag| last_tag.starts_with(tag));
        if parts.len() == before && !is_control || last_tag == "a" {
            parts.push(Part::Unnamed);
        }
    }
    parts
}

/// Without those that only choose among what was found.
fn steps(selector: &str) -> impl Iterator<Item = &str> {
    selector.split(">>").map(str::trim).filter(|step| !step.starts_with("nth=") && !step.starts_with("visible="))
}

/// What the selector's last element is, if [`parts`] tells nothing of that.
pub fn nameless(selector: &str) -> Option<Nameless> {
    let last = steps(selector).last()?.rsplit([' ', '>']).next()?.replace(['"', '\''], "");
    let tag = &last[..last.find(|letter| !is_name(letter)).unwrap_or(last.len())];
    let value_of = |name: &str| last.split_once(name)?.1.split(']').next();
    match &parts(&last, &[])[..] {
        [Part::Link(target)] if has_hole(target) => Some(Nameless::Element),
        [] => match value_of("[type=").map(Nameless::of) {
            Some(Some(Nameless::Element)) => Some(Nameless::Field),
            by_type => by_type.unwrap_or_else(|| Nameless::of(value_of("[role=").unwrap_or(tag))),
        },
        _ => None,
    }
}

/// The quoted values, each of the attribute that is named before it, or else a text.
fn xpath(path: &str, test_id_attributes: &[String]) -> impl Iterator<Item = Part> {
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
    Vec::from_iter(pieces.as_chunks().0.iter().filter_map(part)).into_iter()
}

/// Here `name` is what the element shows, and no attribute.
fn named_role(selector: &str) -> Vec<Part> {
    let Some((operator, value)) =
        selector.split_once("[name").and_then(|(_, rest)| enclosed(rest, ']').0.split_once('='))
    else {
        return Vec::new();
    };
    let names = match value.trim().strip_prefix('/').and_then(|regex| regex.rsplit_once('/')) {
        Some((source, _)) => from_regex(source),
        None => vec![padded(unquoted(without_flag(value)), operator.trim())],
    };
    let role = selector.split('[').next().unwrap_or(selector);
    let named = |name: &String| Part::Named {
        role: role.to_owned(),
        name: Sought { kind: SoughtKind::Text, pattern: squeeze(name).into() },
    };
    names.iter().map(named).collect()
}

fn css(mut rest: &str, test_id_attributes: &[String], parts: &mut Vec<Part>) {
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let (name, tail) = after.split_at(after.find(|letter| !is_name(letter)).unwrap_or(after.len()));
        rest = match letter {
            '#' | '.' => {
                parts.extend(
                    (letter_count(name) > 0)
                        .then(|| sought(if letter == '#' { SoughtKind::Id } else { SoughtKind::Class }, name)),
                );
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
                parts.push(sought(SoughtKind::Text, &padded(unquoted(text), "*")));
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
}

fn attribute(name: &str, operator: &str, value: &str, test_id_attributes: &[String]) -> Option<Part> {
    let value = padded(unquoted(without_flag(value)), operator);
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

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_' | HOLE)
}

/// Without the letter after the quotes that says whether case counts.
fn without_flag(value: &str) -> &str {
    let bare = value.trim().trim_end_matches(['i', 's', 'I', 'S']).trim_end();
    if bare.ends_with(['"', '\'']) { bare } else { value.trim().trim_end_matches(" i") }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// The value with a hole on each side that the operator leaves open.
fn padded(value: &str, operator: &str) -> String {
    let hole = |is_open: bool| if is_open { HOLE_STR } else { "" };
    [hole(matches!(operator, "*" | "$" | "~")), value, hole(matches!(operator, "*" | "^" | "~" | "|"))].concat()
}

/// The text up to a closing bracket that is not in quotes, and what follows it.
fn enclosed(text: &str, closer: char) -> (&str, &str) {
    let mut quote = None;
    let is_end = |letter: char| {
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        letter == closer && quote.is_none()
    };
    text.split_once(is_end).unwrap_or((text, ""))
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
        assert_eq!(found, expected.map(|(kind, pattern)| sought(kind, pattern)));
    }
}
