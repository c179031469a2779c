//! The Cucumber expression or regular expression by which a step's definition takes its sentences.

use std::cell::OnceCell;

use base::pattern::{HOLE_STR, has_hole};
use cucumber_expressions::Expression;
use cucumber_expressions::expand::IntoRegexCharIter;
use regex_lite::Regex;

use super::Value;

const PLAIN_PARAMETERS: &[&str] = &["", "string", "word", "int", "float"];

pub struct Phrase {
    source: String,
    /// What every sentence that fits has. Few get past it, so few expressions are compiled.
    word: String,
    /// For each parameter of a Cucumber expression, whether the suite's own code turns its text into some other value.
    is_custom: Vec<bool>,
    is_regex: bool,
    compiled: OnceCell<Option<Regex>>,
}

pub enum Fit {
    No,
    /// The phrase is computed, or in a dialect that is not read.
    Perhaps,
    /// What the definition is given.
    With(Vec<Value>),
}

impl Phrase {
    pub fn of(pattern: &Value) -> Self {
        let (source, is_custom, is_regex) = match pattern {
            Value::Regex(source, flags) if has_hole(flags) => (format!("{source}{HOLE_STR}"), Vec::new(), true),
            Value::Regex(source, flags) if flags.contains('i') => (format!("(?i){source}"), Vec::new(), true),
            Value::Regex(source, _) => (source.to_string(), Vec::new(), true),
            Value::Text(expression, _) => {
                let (source, is_custom) = without_custom_parameters(expression);
                (source, is_custom, false)
            }
            _ => (HOLE_STR.to_owned(), Vec::new(), false),
        };
        let fixed = if source.contains('|') { "" } else { source.split(['(', '[', '\\']).next().unwrap_or("") };
        let words = fixed.split(' ').filter(|word| word.chars().all(char::is_alphanumeric));
        let word = words.max_by_key(|word| word.len()).unwrap_or("").to_owned();
        Self { source, word, is_custom, is_regex, compiled: OnceCell::new() }
    }

    pub fn fit(&self, sentence: &str) -> Fit {
        if !sentence.contains(&self.word) {
            return Fit::No;
        }
        let Some(regex) = self.compiled.get_or_init(|| self.compile()) else { return Fit::Perhaps };
        let Some(captures) = regex.captures(sentence) else { return Fit::No };
        let groups = captures.iter().skip(1).map(|group| group.map(|group| group.as_str()));
        if self.is_regex {
            return Fit::With(groups.map(|text| text.map_or(Value::Undefined, Value::text)).collect());
        }
        // A string has a group for each kind of quote.
        let argument = |(text, &is_custom): (&str, &bool)| {
            if is_custom { Value::Unknown } else { Value::text(&text.replace("\\\"", "\"").replace("\\'", "'")) }
        };
        Fit::With(groups.flatten().zip(&self.is_custom).map(argument).collect())
    }

    fn compile(&self) -> Option<Regex> {
        if has_hole(&self.source) {
            return None;
        }
        if self.is_regex {
            return Regex::new(&self.source).ok().filter(|_| !nests_groups(&self.source));
        }
        let letters = Expression::parse(&self.source).ok()?.into_regex_char_iter();
        Regex::new(&letters.collect::<Result<String, _>>().ok()?).ok()
    }
}

/// Each becomes `{}`, which takes any text.
fn without_custom_parameters(expression: &str) -> (String, Vec<bool>) {
    let (mut pieces, mut is_custom) = (expression.split('{'), Vec::new());
    let mut plain = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let parameter = piece.split_once('}').filter(|_| !plain.ends_with('\\'));
        is_custom.extend(parameter.map(|(name, _)| !PLAIN_PARAMETERS.contains(&name)));
        plain.push('{');
        plain += match parameter {
            Some((name, _)) if !PLAIN_PARAMETERS.contains(&name) => &piece[name.len()..],
            _ => piece,
        };
    }
    (plain, is_custom)
}

/// Runners differ in whether a group inside another gives an argument.
fn nests_groups(regex: &str) -> bool {
    let (mut open, mut letters) = (Vec::new(), regex.char_indices());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '(' => {
                let captures = !regex[at..].starts_with("(?") || regex[at..].starts_with("(?<");
                if captures && open.contains(&true) {
                    return true;
                }
                open.push(captures);
            }
            ')' => _ = open.pop(),
            _ => {}
        }
    }
    false
}
