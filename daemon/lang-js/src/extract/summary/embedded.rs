//! What a string in another language refers to: HTML, CSS, Sass or a shell's.

use base::pattern::HOLE_STR;
use base::repo_path::extension;

const MARKUP_OPENERS: &[&str] = &["=\"", "='", "url(", "url('", "url(\""];

/// What Sass in a string loads, as a bundler's `additionalData` does for every stylesheet.
pub fn sheets_in_styles(text: &str) -> impl Iterator<Item = &str> {
    let rules =
        text.split(';').filter_map(|rule| rule.trim().strip_prefix("@use ").or(rule.trim().strip_prefix("@import ")));
    rules
        .filter_map(|rule| rule.strip_prefix(['"', '\''])?.split(['"', '\'']).next())
        .filter(|sheet| !sheet.contains(HOLE_STR))
}

/// The paths that HTML, CSS or a `srcset` in a string refers to.
pub fn paths_in_markup(text: &str) -> Vec<String> {
    let referred = |(at, _): (usize, &str)| {
        let (before, path) = (&text[..at], text[at..].split(['"', '\'', ')', ' ', ',']).next()?);
        let is_listed = (at == 0 || before.ends_with([' ', ','])) && path != text && !extension(path).is_empty();
        (is_listed || MARKUP_OPENERS.iter().any(|opener| before.ends_with(opener))).then(|| path.to_owned())
    };
    text.match_indices('/')
        .filter(|(at, _)| *at == 0 || text[..*at].ends_with(['"', '\'', '(', ' ', ',']))
        .filter_map(referred)
        .collect()
}

pub fn paths_in_command(command: &str) -> impl Iterator<Item = String> {
    command.split(' ').filter(|word| word.contains('/') && !extension(word).is_empty()).map(str::to_owned)
}
