//! Takes a selector apart: into steps, each into alternatives, and each of those into elements.

/// Pseudo-classes whose argument is another element.
const RELATIVES: &[&str] = &[":has(", ":above(", ":below(", ":left-of(", ":right-of(", ":near("];

/// One way in which a step may find something.
pub struct Alternative<'t> {
    pub text: &'t str,
    /// From the outermost to the one that is found. There is at least one.
    elements: Vec<&'t str>,
}

impl<'t> Alternative<'t> {
    pub fn elements(&self) -> &[&'t str] {
        &self.elements
    }

    pub fn found(&self) -> &'t str {
        self.elements.last().unwrap_or(&self.text)
    }

    /// What it says of the found element itself, and not of those inside or beside it.
    pub fn found_alone(&self) -> String {
        let pieces = split_outside(self.found(), &[':']).into_iter().enumerate();
        let pieces = pieces.map(|(at, piece)| if at == 0 { piece.to_owned() } else { format!(":{piece}") });
        pieces.filter(|piece| !RELATIVES.iter().any(|relative| piece.starts_with(relative))).collect()
    }
}

/// Without those that only choose among what was found.
pub fn steps(selector: &str) -> impl Iterator<Item = &str> {
    let ends = Vec::from_iter(outside(selector).filter(|&(at, _)| selector[at..].starts_with(">>")).map(|(at, _)| at));
    let mut start = 0;
    let steps = ends.into_iter().chain([selector.len()]).map(move |end| {
        let step = selector.get(std::mem::replace(&mut start, end + ">>".len())..end).unwrap_or_default();
        step.trim().trim_start_matches("internal:")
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

/// `separators` are of one byte each.
fn split_outside<'t>(text: &'t str, separators: &[char]) -> Vec<&'t str> {
    let ends = outside(text).filter(|(_, letter)| separators.contains(letter)).map(|(at, _)| at).chain([text.len()]);
    let mut start = 0;
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// The letters that stand in no brackets and no quotes, with their places.
fn outside(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut is_quoted, mut depth) = (quotes(), 0);
    text.char_indices().filter(move |&(_, letter)| {
        if is_quoted(letter) {
            return false;
        }
        depth += i32::from(matches!(letter, '[' | '(')) - i32::from(matches!(letter, ']' | ')'));
        depth == 0
    })
}

/// Takes a text letter by letter, and says whether a quote is open after each. None opens inside a word, as in `Don't`.
fn quotes() -> impl FnMut(char) -> bool {
    let (mut quote, mut before) = (None, ' ');
    move |letter| {
        let before = std::mem::replace(&mut before, letter);
        let may_turn = before != '\\' && quote.map_or(!before.is_alphanumeric(), |open| open == letter);
        if may_turn && matches!(letter, '"' | '\'') {
            quote = quote.xor(Some(letter));
        }
        quote.is_some()
    }
}
