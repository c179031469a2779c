//! Stylesheets, in CSS and its dialects: what they load, and whether anything but layout changed.

use super::syntax::{DEFAULT, Expr, Item, Line, Pattern, Script, Span, Stmt};
use super::tokens::{Tokens, mix_text};

/// The callee that stands for a stylesheet's reference to another file.
pub const LOAD: &str = "@load";
/// The callee that stands for a rule's use of another's class, as with `@extend` or `@apply`.
pub const BORROW: &str = "@borrow";

const LOADING_WORDS: &[&str] =
    &["@import", "@use", "@forward", "@reference", "@config", "@plugin", "from", "url", "meta.load-css", "image-set"];

pub struct Style {
    pub hash: u64,
    pub loads: Vec<Expr>,
    /// Whether a rule starts with `:global`, and so leaves a scoped sheet.
    pub escapes_scope: bool,
}

pub fn stylesheet(script: &mut Script, text: &str, tokens: Option<&mut Tokens>) {
    let style = read(text, 1);
    if let Some(tokens) = tokens {
        tokens.push(0, &style.hash.to_string());
    }
    if style.escapes_scope {
        script.global_style = Some((style.hash, Vec::new()));
    }
    let stmt = Stmt::Let(Pattern::Name(DEFAULT.into()), Some(Expr::Other(style.loads)));
    script.items.push(Item { stmt, span: Span { start: 0, end: 1 }, line: 1 });
    script.exports.push((DEFAULT.into(), DEFAULT.into()));
}

/// The CSS grammar rejects most Sass, and only tokens are needed, so this scans them.
pub fn read(text: &str, first_line: Line) -> Style {
    let mut style = Style { hash: 0, loads: Vec::new(), escapes_scope: false };
    // Without braces this is indented Sass or Stylus, where white space is structure.
    let is_indented = !text.contains('{');
    let (mut rest, mut line, mut depth) = (text, first_line, 0usize);
    let (mut previous, mut is_loading, mut is_borrowing, mut is_spaced) = ("", false, false, false);
    while !rest.is_empty() {
        let in_url = is_loading && previous == "(" && !rest.trim_start().starts_with(['"', '\'']);
        let (token, after) =
            rest.split_at(if in_url { rest.find(')').unwrap_or(rest.len()) } else { token_length(rest) });
        rest = after;
        line += token.matches('\n').count() as Line;
        if !in_url && (token.trim().is_empty() || token.starts_with("/*") || token.starts_with("//")) {
            is_spaced = true;
            if is_indented {
                style.hash = mix_text(style.hash, token.rsplit_once('\n').map_or("", |(_, indent)| indent));
            }
            continue;
        }
        let is_quoted = token.starts_with(['"', '\'']);
        let value = if is_quoted { token.trim_matches(['"', '\'']) } else { token.trim() };
        if is_loading && (is_quoted || in_url || is_indented && previous == "@import") {
            style.loads.push(Expr::call(LOAD, vec![Expr::Str(value.into(), line)], line));
        }
        let is_mixed_in = depth > 0 && token.starts_with('.') && rest.starts_with([';', '(']) && previous != ":";
        if is_mixed_in || is_borrowing && token.contains(char::is_alphabetic) {
            style.loads.push(Expr::call(BORROW, vec![Expr::Str(token.trim_start_matches('.').into(), line)], line));
        }
        is_borrowing =
            matches!(token, "@extend" | "@apply" | "extend") || is_borrowing && !matches!(token, ";" | "{" | "}");
        is_loading = LOADING_WORDS.contains(&token) || is_loading && (is_quoted || matches!(token, "(" | ","));
        style.escapes_scope |=
            depth == 0 && token == ":" && rest.starts_with("global") && matches!(previous, "" | "}" | "," | ";");
        depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
        let is_boundary = |token: &str| matches!(token, "" | "{" | "}" | ";" | "," | ">");
        if is_spaced && !is_boundary(token) && !is_boundary(previous) && previous != ":" {
            style.hash = mix_text(style.hash, " ");
        }
        if token != ";" || !rest.trim_start().starts_with('}') {
            style.hash = mix_text(style.hash, value);
        }
        (previous, is_spaced) = (if token.is_empty() { ")" } else { token }, false);
    }
    style
}

pub fn token_length(rest: &str) -> usize {
    let until = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
    let is_word = |letter: char| letter.is_alphanumeric() || "-_@#.%$/".contains(letter);
    match rest.chars().next() {
        _ if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        _ if rest.starts_with("//") => until(&|letter| letter == '\n'),
        Some(quote @ ('"' | '\'')) => rest[1..].find([quote, '\n']).map_or(rest.len(), |end| end + 2),
        Some(first) if first.is_whitespace() => until(&|letter| !letter.is_whitespace()),
        Some(first) if is_word(first) => until(&|letter| !is_word(letter)),
        first => first.map_or(0, char::len_utf8),
    }
}
