//! Strings with holes: what is known of `` `item-${id}` `` or `/items?/` without running anything.

use regex_syntax::hir::{Hir, HirKind};

/// Stands for any text, or none.
pub const HOLE: char = '\0';
pub const HOLE_STR: &str = "\0";
/// How many alternatives one expression may have before the rest become a hole.
pub const MAX_ALTERNATIVES: usize = 16;

/// Whether `text` fits `pattern`. A hole in `text` is matched only by a hole.
pub fn fits(pattern: &str, text: &str) -> bool {
    fits_around(HOLE, pattern, text)
}

/// [`fits`], for a pattern that spells its holes as `hole`.
pub fn fits_around(hole: char, pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once(hole) else { return pattern == text };
    let (middle, tail) = rest.rsplit_once(hole).unwrap_or(("", rest));
    let Some(mut text) = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail)) else { return false };
    // The standard search for a string is slow to set up.
    let find = |text: &str, piece: &str| match piece.as_bytes() {
        [] => Some(0),
        [first, ..] => (0..text.len()).find(|&at| text.as_bytes()[at] == *first && text[at..].starts_with(piece)),
    };
    middle.split(hole).all(|piece| find(text, piece).map(|at| text = &text[at + piece.len()..]).is_some())
}

pub fn has_hole(pattern: &str) -> bool {
    pattern.contains(HOLE)
}

/// The longest stretch without a hole.
pub fn longest_literal(pattern: &str) -> &str {
    pattern.split(HOLE).max_by_key(|piece| piece.len()).unwrap_or("")
}

pub fn letter_count(pattern: &str) -> usize {
    pattern.chars().filter(|letter| letter.is_alphanumeric()).count()
}

/// For people: each hole as `*`.
pub fn shown(pattern: &str) -> String {
    pattern.replace(HOLE, "*")
}

/// Each of `heads` followed by each of `tails`.
pub fn product(heads: &[String], tails: &[String]) -> Vec<String> {
    let glue = |head: &str, tail: &str| [head, sequel(head, tail)].concat();
    if heads.len() > 1 && tails.len() > 1 && heads.len() * tails.len() > MAX_ALTERNATIVES * MAX_ALTERNATIVES {
        return heads.iter().map(|head| glue(head, HOLE_STR)).collect();
    }
    heads.iter().flat_map(|head| tails.iter().map(move |tail| glue(head, tail))).collect()
}

/// [`product`], which does not copy a long text for each piece that is added to it.
pub fn extended(mut heads: Vec<String>, tails: &[String]) -> Vec<String> {
    let [tail] = tails else { return product(&heads, tails) };
    for head in &mut heads {
        head.push_str(sequel(head, tail));
    }
    heads
}

/// What `tail` adds to `head`. Two holes in a row are one.
fn sequel<'t>(head: &str, tail: &'t str) -> &'t str {
    if head.ends_with(HOLE) { tail.trim_start_matches(HOLE) } else { tail }
}

/// Whether it has a hole, and nothing around that tells what it is.
pub fn is_blank(pattern: &str) -> bool {
    has_hole(pattern) && letter_count(pattern) == 0
}

/// Runs of white space as one space, and none at the ends, as browsers and runners compare text.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::new();
    for word in text.split_whitespace() {
        if squeezed.is_empty() {
            squeezed.reserve(text.trim().len());
        } else {
            squeezed.push(' ');
        }
        squeezed.push_str(word);
    }
    squeezed
}

/// Patterns that together cover what a JavaScript regular expression finds. An unanchored end is a hole.
pub fn from_regex(source: &str) -> Vec<String> {
    let Ok(hir) = regex_syntax::parse(source) else { return vec![HOLE_STR.to_owned()] };
    let ends = |anchored: bool| vec![if anchored { String::new() } else { HOLE_STR.to_owned() }];
    let start = ends(hir.properties().look_set_prefix().contains_anchor());
    let end = ends(hir.properties().look_set_suffix().contains_anchor());
    product(&product(&start, &spellings(&hir)), &end)
}

fn spellings(hir: &Hir) -> Vec<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Capture(capture) => spellings(&capture.sub),
        HirKind::Alternation(options) => options.iter().flat_map(spellings).collect(),
        HirKind::Concat(parts) => {
            parts.iter().fold(vec![String::new()], |heads, part| product(&heads, &spellings(part)))
        }
        HirKind::Repetition(repeat) if repeat.max == Some(1) => {
            let mut options = spellings(&repeat.sub);
            options.push(String::new());
            options
        }
        HirKind::Class(_) | HirKind::Repetition(_) => vec![HOLE_STR.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_matches_any_text() {
        assert!(fits("item-\0", "item-3") && fits("\0em\0", "item-\0") && fits("a\0b\0c", "a-b-c"));
        assert!(!fits("item-3", "item-\0") && !fits("ab\0b", "ab"));
    }

    #[test]
    fn a_regex_becomes_patterns() {
        assert_eq!(from_regex(r"^(Save|Send) \d+$"), ["Save \0", "Send \0"]);
        assert_eq!(from_regex(r"\/notes\/.*\/edit"), ["\0/notes/\0/edit\0"]);
    }
}
