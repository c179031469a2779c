//! Strings that are put together from literals, constants and the unknown.

use base::pattern::{HOLE, HOLE_STR, product};
use facts::program::{Piece, Reference, Root, Text};
use facts::symbols::symbol;

pub fn literal(text: &str) -> Text {
    vec![Piece::Literal(text.into())]
}

pub fn hole() -> Text {
    literal(HOLE_STR)
}

pub fn constant(reference: Reference) -> Text {
    if matches!(reference.root, Root::Unknown | Root::Foreign) { hole() } else { vec![Piece::Constant(reference)] }
}

/// Whether anything of it is written out.
pub fn has_literal(text: &[Piece]) -> bool {
    text.iter().any(|piece| match piece {
        Piece::Literal(text) => &**text != HOLE_STR,
        Piece::Translated(_) => true,
        Piece::Constant(_) => false,
    })
}

/// With a hole for each constant.
pub fn pattern(text: &[Piece]) -> String {
    joined(text, |_| HOLE_STR.to_owned())
}

/// As a mark's value, in which the file's own constants are filled in later.
pub fn value(text: &[Piece]) -> String {
    joined(text, |reference| match (&reference.root, &reference.steps[..]) {
        (Root::Name(name), []) => symbol(name),
        _ => HOLE_STR.to_owned(),
    })
}

fn joined(text: &[Piece], constant: impl Fn(&Reference) -> String) -> String {
    let mut joined = String::new();
    for piece in text {
        let next = match piece {
            Piece::Literal(text) | Piece::Translated(text) => text.to_string(),
            Piece::Constant(reference) => constant(reference),
        };
        joined += if joined.ends_with(HOLE) { next.trim_start_matches(HOLE) } else { &next };
    }
    joined
}

/// All that it can be, given all that each constant can be.
pub fn spellings(text: &[Piece], constant: impl Fn(&Reference) -> Vec<String>) -> Vec<String> {
    text.iter().fold(vec![String::new()], |heads, piece| {
        let tails = match piece {
            Piece::Literal(text) | Piece::Translated(text) => vec![text.to_string()],
            Piece::Constant(reference) => constant(reference),
        };
        product(&heads, &if tails.is_empty() { vec![HOLE_STR.to_owned()] } else { tails })
    })
}

/// A `printf` format with its arguments in place of its verbs.
pub fn printed(format: &str, arguments: Vec<Text>) -> Text {
    let (mut arguments, mut text, mut rest) = (arguments.into_iter(), Text::new(), format);
    while let Some((before, after)) = rest.split_once('%') {
        text.push(Piece::Literal(before.into()));
        // Python's verbs may start with a key, as in `%(name)s`.
        let verb = after.strip_prefix('(').and_then(|keyed| keyed.split_once(')')).map_or(after, |(_, verb)| verb);
        let Some(end) = verb.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%') else { return text };
        text.extend(if verb.starts_with('%') { literal("%") } else { arguments.next().unwrap_or_else(hole) });
        rest = &verb[end + 1..];
    }
    text.push(Piece::Literal(rest.into()));
    text
}

/// Parts of a path, with a slash between each two.
pub fn path_of(parts: Vec<Text>) -> Text {
    parts.join(&Piece::Literal("/".into()))
}

/// A string literal's content without its backslashes.
pub fn unescaped(written: &str) -> String {
    let (mut plain, mut letters) = (String::new(), written.chars());
    while let Some(letter) = letters.next() {
        plain.push(match (letter == '\\').then(|| letters.next()).flatten() {
            None => letter,
            Some('n' | 'r' | '\n') => '\n',
            Some('t') => '\t',
            Some(escaped) => escaped,
        });
    }
    plain
}
