//! Hides template expressions from the HTML grammar, which would read their `<`, `>` and quotes as markup.

use std::ops::Range;

use crate::extract::Grammar;

const ANGULAR_BLOCKS: &[&str] = &["@if", "@else if", "@for", "@switch", "@case", "@defer"];
const RUN_LISTINGS: &[&str] = &["live", "mdx-code-block", "preview", "demo", "playground"];
const LET: &str = "@let ";

pub struct Masked {
    /// As long as the original.
    pub text: String,
    /// Each expression with its delimiters, and the code inside them.
    pub expressions: Vec<(Range<usize>, Range<usize>)>,
}

/// Everything before `start` is blanked.
pub fn mask(grammar: Grammar, text: &str, start: usize) -> Masked {
    let mut bytes = text.as_bytes().to_vec();
    bytes[..start].fill(b' ');
    let single_braces = matches!(grammar, Grammar::Svelte | Grammar::Astro | Grammar::Mdx);
    let mut expressions = Vec::new();
    let (mut at, mut in_tag, mut quote) = (start, false, None);
    // After an opening that never closes, looking again from each later one would take quadratic time.
    let mut is_balanced = true;
    let mut listing_end = 0;
    // Where the script or style starts whose attributes are being read, and its end tag.
    let mut opaque = None;
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = letter.len_utf8();
        let is_literal = quote.is_some() && grammar != Grammar::Svelte;
        let opens = is_balanced && !is_literal && (single_braces && letter == '{' || !in_tag && opens_expression(rest));
        match letter {
            '`' if grammar == Grammar::Mdx && at >= listing_end && !in_tag && opens_listing(&text[..at], rest) => {
                listing_end = at + listing_length(rest);
                if is_only_shown(rest) {
                    bytes[at..listing_end]
                        .iter_mut()
                        .filter(|byte| b"<>&".contains(byte))
                        .for_each(|byte| *byte = b'|');
                    length = listing_end - at;
                }
            }
            _ if opens => match expression(rest, single_braces) {
                Some((end, code)) => {
                    bytes[at..at + end].fill(b'_');
                    expressions.push((at..at + end, at + code.start..at + code.end));
                    length = end;
                }
                None => is_balanced = false,
            },
            '"' | '\'' if in_tag && quote.is_none_or(|open| open == letter) => quote = quote.xor(Some(letter)),
            _ if quote.is_some() => {}
            '>' if in_tag => {
                in_tag = false;
                match opaque.take() {
                    // The grammar knows no empty form such as `<style src="…" />`.
                    Some((start, _)) if text[..at].ends_with('/') => bytes[start + 1] = b'x',
                    Some((_, closer)) => length = length_past(rest, closer),
                    None => {}
                }
            }
            '<' if in_tag => {}
            '<' if rest.starts_with("<!--") => length = length_past(rest, "-->"),
            '<' if rest[1..].starts_with(|next: char| next.is_ascii_alphabetic() || "/!".contains(next)) => {
                (in_tag, opaque) = (true, closer_of_opaque(rest).map(|closer| (at, closer)))
            }
            '&' | '<' | '>' => bytes[at] = b'|',
            // The grammar allows no dot in a tag name, as in `<Card.Root>`.
            '.' if in_tag => bytes[at] = b'-',
            // It would also take the component `<Link>` for the empty element `<link>`.
            'A'..='Z' if in_tag && text[..at].ends_with(['<', '/']) => bytes[at] = b'X',
            _ => {}
        }
        at += length;
    }
    Masked { text: String::from_utf8_lossy(&bytes).into_owned(), expressions }
}

fn opens_expression(rest: &str) -> bool {
    rest.starts_with("{{")
        || rest.strip_prefix(LET).is_some_and(|after| after.split_whitespace().nth(1) == Some("="))
        || rest.starts_with('@')
            && ANGULAR_BLOCKS
                .iter()
                .any(|block| rest.strip_prefix(block).is_some_and(|after| after.trim_start().starts_with('(')))
}

/// The length of the expression that starts `rest`, and where its code lies.
fn expression(rest: &str, single_braces: bool) -> Option<(usize, Range<usize>)> {
    if rest.starts_with(LET) {
        let end = rest.find(';')?;
        return Some((end + 1, LET.len()..end));
    }
    if rest.starts_with('@') {
        let open = rest.find('(')?;
        let end = open + balanced(&rest[open..], b'(', b')')?;
        return Some((end, open + 1..end - 1));
    }
    if !single_braces {
        let end = rest[2..].find("}}")? + 4;
        return Some((end, 2..end - 2));
    }
    let end = balanced(rest, b'{', b'}')?;
    // Svelte's `{#if x}`, `{:else if x}` and `{@html x}` keep only `x`.
    let mut code = &rest[1..end - 1];
    if code.starts_with(['#', ':', '@']) || code.starts_with('/') && !code.starts_with("/*") {
        code = code[1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        code = code.strip_prefix(" if").unwrap_or(code);
    }
    Some((end, end - 1 - code.len()..end - 1))
}

/// The length up to the bracket that closes the first one. A quote counts only if it closes on its line.
fn balanced(text: &str, open: u8, close: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        if byte == open {
            depth += 1;
        } else if byte == close {
            depth -= 1;
            if depth == 0 {
                return Some(at);
            }
        } else if matches!(byte, b'"' | b'\'') && !bytes[at - 2].is_ascii_alphanumeric() {
            let end = bytes[at..].iter().position(|&next| next == byte || next == b'\n');
            at += end.filter(|end| bytes[at + end] == byte).map_or(0, |end| end + 1);
        }
    }
    None
}

/// The fenced code in Markdown that surely does not run. Only a fence that names a language cannot be a closing one.
pub fn shown_listings(text: &str) -> Vec<Range<usize>> {
    let (mut listings, mut end) = (Vec::new(), 0);
    for (at, _) in text.match_indices("```") {
        let rest = &text[at..];
        if at >= end
            && rest.trim_start_matches('`').starts_with(char::is_alphabetic)
            && opens_listing(&text[..at], rest)
        {
            end = at + listing_length(rest);
            let is_closed = text[at..end].trim_end().ends_with("```");
            listings.extend((is_closed && is_only_shown(rest)).then_some(at..end));
        }
    }
    listings
}

/// A playground runs its listings, and any other page only shows them.
fn is_only_shown(listing: &str) -> bool {
    !RUN_LISTINGS.iter().any(|word| listing.lines().take(1).any(|opening| opening.contains(word)))
}

fn opens_listing(before: &str, rest: &str) -> bool {
    before.trim_end_matches(' ').ends_with('\n')
        && rest.starts_with("```")
        && rest.trim_start_matches('`').lines().take(1).all(|opening| !opening.contains('`'))
}

/// Of the fenced code that starts `rest`. Without a second fence, it is all of it.
fn listing_length(rest: &str) -> usize {
    let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        length += line.len();
        if length > line.len() && line.trim_start().starts_with(fence) {
            break;
        }
    }
    length
}

/// The end tag of the script or style element that starts `rest`.
fn closer_of_opaque(rest: &str) -> Option<&'static str> {
    let is_tag =
        |name: &str| rest[1..].strip_prefix(name).is_some_and(|after| after.starts_with(['>', ' ', '\n', '\r', '\t']));
    [("script", "</script>"), ("style", "</style>")]
        .into_iter()
        .find_map(|(name, closer)| is_tag(name).then_some(closer))
}

fn length_past(rest: &str, closer: &str) -> usize {
    rest.find(closer).map_or(rest.len(), |end| end + closer.len())
}
