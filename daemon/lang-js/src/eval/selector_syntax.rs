//! Takes a selector apart: into steps, each into alternatives, and each of those into elements.

/// Pseudo-classes whose argument is another element.
const RELATIVES: &[&str] = &[":not(", ":has(", ":above(", ":below(", ":left-of(", ":right-of(", ":near("];
const MAX_INNER_LISTS: usize = 8;

/// One way in which a step may find something.
pub struct Alternative<'t> {
    pub text: &'t str,
    /// From the outermost to the one that is found.
    elements: Vec<&'t str>,
}

impl<'t> Alternative<'t> {
    pub fn elements(&self) -> &[&'t str] {
        &self.elements
    }

    pub fn found(&self) -> &'t str {
        self.elements.last().unwrap_or(&self.text)
    }

    /// What it says of the found element itself, and not of others: inside it, beside it, or ruled out.
    pub fn found_alone(&self) -> String {
        let pieces = split_outside(self.found(), &[':']).into_iter().enumerate();
        let pieces = pieces.map(|(at, piece)| if at == 0 { piece.to_owned() } else { format!(":{piece}") });
        pieces.filter(|piece| !RELATIVES.iter().any(|relative| piece.starts_with(relative))).collect()
    }
}

/// Without those that only choose among what was found.
pub fn steps(selector: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(selector);
    let steps = std::iter::from_fn(move || {
        let text = rest?.trim().trim_start_matches("internal:");
        // As in Playwright, brackets hide no `>>`, and nor does a quote inside a bare text.
        let is_bare = text.strip_prefix("text=").is_some_and(|text| !text.starts_with(['"', '\'']));
        let mut is_quoted = quotes();
        let end =
            text.char_indices().find(|&(at, letter)| (is_bare || !is_quoted(letter)) && text[at..].starts_with(">>"));
        rest = end.map(|(at, _)| &text[at + ">>".len()..]);
        Some(end.map_or(text, |(at, _)| text[..at].trim_end()))
    });
    steps.filter(|step| !step.is_empty() && !step.starts_with("nth=") && !step.starts_with("visible="))
}

pub fn alternatives(step: &str) -> Vec<Alternative<'_>> {
    let split = |text, separators: &[char]| {
        let mut elements = split_outside(text, separators);
        elements.retain(|element| !element.is_empty());
        Alternative { text, elements }
    };
    let css = step.strip_prefix("css=").unwrap_or(step);
    if is_an_xpath(step) {
        vec![split(step, &['/'])]
    } else if engine(css).is_some() {
        vec![split(step, &[])]
    } else {
        Vec::from_iter(
            split_outside(css, &[',']).into_iter().map(|text| split(text.trim(), &[' ', '\n', '>', '+', '~'])),
        )
    }
}

/// Those of the last step.
pub fn last_alternatives(selector: &str) -> Vec<Alternative<'_>> {
    steps(selector).last().map_or_else(Vec::new, alternatives)
}

/// The lists in `:is(#a, #b)` and the like.
pub fn inner_lists(step: &str) -> impl Iterator<Item = &str> {
    let openers = [":is(", ":where(", ":has("].into_iter().flat_map(|it| step.match_indices(it).take(MAX_INNER_LISTS));
    let starts = openers.map(|(at, opener)| at + opener.len() - 1);
    let arguments = starts.map(|start| &split_outside(&step[start..], &[')'])[0][1..]);
    arguments.filter(|list| split_outside(list, &[',']).len() > 1)
}

pub fn is_an_xpath(step: &str) -> bool {
    step.trim_start_matches("xpath=").trim_start_matches(['(', '.']).starts_with('/')
}

/// The two sides of `text=Pay`.
pub fn engine(step: &str) -> Option<(&str, &str)> {
    step.split_once('=').filter(|(engine, _)| engine.chars().all(is_name))
}

pub fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_' | base::pattern::HOLE)
}

/// The name that a text starts with, without the backslashes of `md\:flex`, and what follows it.
pub fn identifier(text: &str) -> (String, &str) {
    let mut is_escaped = false;
    let is_end = |letter| !std::mem::replace(&mut is_escaped, letter == '\\') && letter != '\\' && !is_name(letter);
    let (name, rest) = text.split_at(text.find(is_end).unwrap_or(text.len()));
    (name.replace('\\', ""), rest)
}

/// The text up to a closing bracket that is not in quotes, and what follows it.
pub fn enclosed(text: &str, closer: char) -> (&str, &str) {
    let mut is_quoted = quotes();
    text.split_once(|letter| !is_quoted(letter) && letter == closer).unwrap_or((text, ""))
}

/// At the separators that stand in no brackets and no quotes.
fn split_outside<'t>(text: &'t str, separators: &[char]) -> Vec<&'t str> {
    let (mut is_quoted, mut depth) = (quotes(), 0);
    let is_separator = |letter: char| {
        if is_quoted(letter) {
            return false;
        }
        depth += i32::from(matches!(letter, '[' | '(')) - i32::from(matches!(letter, ']' | ')'));
        depth == 0 && separators.contains(&letter)
    };
    text.split(is_separator).collect()
}

/// Takes a text letter by letter, and says whether a quote is open after each. None opens inside a word, as in `Don't`.
fn quotes() -> impl FnMut(char) -> bool {
    let (mut quote, mut is_escaped, mut is_in_a_word) = (None, false, false);
    move |letter| {
        if matches!(letter, '"' | '\'') && !is_escaped && quote.map_or(!is_in_a_word, |open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        (is_escaped, is_in_a_word) = (letter == '\\' && !is_escaped, letter.is_alphanumeric());
        quote.is_some()
    }
}
