//! Takes a template's tags out of its text, and puts in their place what HTML can say of them.

use facts::Line;

use super::branches::Fork;
use super::html::Html;
use super::{Tags, go, jinja};

const GO_OPENINGS: &[&str] =
    &[".", "$.", "end}", "end ", "define \"", "template \"", "template `", "block \"", "range ", "/*"];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Django's too.
    Jinja,
    Go,
}

pub struct Scanned {
    /// On the same lines as the template.
    pub html: String,
    /// The template without its comments.
    pub significant: String,
}

/// What a tag puts on the page.
pub enum Output {
    Nothing,
    Unknown,
    Text(String),
    /// By the element that stands for it.
    Markup(&'static str),
    Fork(Fork),
    /// Nothing, up to the tag with this name.
    Comment(&'static str),
}

pub enum Token<'a> {
    /// A name with its members.
    Word(&'a str),
    String(&'a str),
    Sign(char),
}

impl Dialect {
    /// None for HTML that no server fills in.
    pub fn of(text: &str) -> Option<Self> {
        let mut actions = text.split("{{").skip(1).map(|action| action.trim_start_matches(['-', ' ']));
        if actions.any(|action| GO_OPENINGS.iter().any(|opening| action.starts_with(opening)) || passes_a_field(action))
        {
            return Some(Self::Go);
        }
        (text.contains("{%") || text.contains("url_for(")).then_some(Self::Jinja)
    }

    fn delimiters(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Jinja => &[("{{", "}}"), ("{%", "%}"), ("{#", "#}")],
            Self::Go => &[("{{", "}}")],
        }
    }
}

/// As `money .Total }}` does.
fn passes_a_field(action: &str) -> bool {
    let is_a_field = |token: &Token| match token {
        Token::Word(word) => word.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_uppercase)),
        _ => false,
    };
    action.split_once("}}").is_some_and(|(code, _)| code.contains(" .") && tokens(code).iter().any(is_a_field))
}

pub fn scan(text: &str, dialect: Dialect, tags: &mut Tags) -> Scanned {
    let (mut html, mut significant) = (Html::default(), String::new());
    let (mut rest, mut line, mut comment_end): (_, Line, Option<&str>) = (text, 1, None);
    let mut delimiters = dialect.delimiters().to_vec();
    while let Some(start) = rest.find('{') {
        let (before, from) = rest.split_at(start);
        let opened = delimiters.iter().position(|(open, _)| from.starts_with(open));
        let end = opened.and_then(|which| from[2..].find(delimiters[which].1));
        if let (Some(which), None) = (opened, end) {
            // No later one closes either.
            delimiters.remove(which);
        }
        let (plain, tag) = match end {
            Some(end) => (before, &from[..end + 4]),
            None => (&rest[..=start], ""),
        };
        line += plain.matches('\n').count() as Line;
        rest = &rest[plain.len() + tag.len()..];
        let code = tag.get(2..tag.len().saturating_sub(2)).unwrap_or("").trim_matches(['-', '+']).trim();
        if let Some(closer) = comment_end {
            comment_end = comment_end.filter(|_| code != closer);
        } else {
            html.push(plain);
            significant += plain;
            if !tag.is_empty() && !tag.starts_with("{#") && !code.starts_with("/*") {
                significant += tag;
                let output = match dialect {
                    Dialect::Jinja => jinja::read(&tokens(code), tag.starts_with("{%"), line, tags),
                    Dialect::Go => go::read(&tokens(code), line, tags),
                };
                comment_end = html.put(output);
            }
        }
        line += tag.matches('\n').count() as Line;
        html.catch_up(line);
    }
    html.push(rest);
    tags.guesses.append(&mut html.paths);
    Scanned { html: html.finished(), significant: significant + rest }
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.$".contains(letter);
    let (mut tokens, mut rest) = (Vec::new(), code);
    while let Some(first) = rest.chars().next() {
        let (token, after) = if "\"'`".contains(first) {
            let (string, after) = rest[1..].split_once(first).unwrap_or((&rest[1..], ""));
            (Token::String(string), after)
        } else if is_in_word(first) {
            let (word, after) = rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
            (Token::Word(word), after)
        } else {
            (Token::Sign(first), &rest[first.len_utf8()..])
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}
