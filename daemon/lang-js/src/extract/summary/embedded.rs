//! What a string in another language refers to: HTML, CSS, Sass or a shell's.

use base::pattern::{HOLE, HOLE_STR};
use base::repo_path::extension;

const MARKUP_OPENERS: &[&str] = &["=\"", "='", "url(", "](", "('", "(\"", "src=", "href="];

/// What Sass in a string loads, as a bundler's `additionalData` does for every stylesheet.
pub fn sheets_in_styles(text: &str) -> impl Iterator<Item = &str> {
    let rules =
        text.split(';').filter_map(|rule| rule.trim().strip_prefix("@use ").or(rule.trim().strip_prefix("@import ")));
    rules
        .filter_map(|rule| rule.strip_prefix(['"', '\''])?.split(['"', '\'']).next())
        .filter(|sheet| !sheet.contains(HOLE_STR))
}

/// The paths that HTML, CSS, a script or a `srcset` in a string refers to.
pub fn paths_in_markup(text: &str) -> Vec<String> {
    let referred = |(at, _): (usize, &str)| {
        let (before, path) = (&text[..at], text[at..].split(['"', '\'', ')', '>', ' ', ',']).next()?);
        let has_size = || text[at + path.len()..].strip_prefix(' ').is_some_and(starts_with_size);
        let is_listed =
            (at == 0 || before.ends_with([' ', ','])) && path != text && (!extension(path).is_empty() || has_size());
        (is_listed || MARKUP_OPENERS.iter().any(|opener| before.ends_with(opener))).then(|| path.to_owned())
    };
    text.match_indices('/')
        .filter(|(at, _)| *at == 0 || text[..*at].ends_with(['"', '\'', '(', '=', ' ', ',']))
        .filter_map(referred)
        .collect()
}

/// `2x` or `640w`.
fn starts_with_size(text: &str) -> bool {
    let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    unit.len() < text.len() && unit.starts_with(['x', 'w'])
}

/// Where `0; url=/cart` sends the browser, in a `<meta>` or a header.
pub fn refresh_target(text: &str) -> Option<&str> {
    text.match_indices(';').find_map(|(at, _)| {
        let (key, target) = text[at + 1..].trim_start().split_at_checked("url=".len())?;
        let is_delayed = text[..at].trim_end().ends_with(|last: char| last.is_ascii_digit() || last == HOLE);
        let target = target.trim_start_matches('\'').split(['"', '\'', ' ', '>']).next()?;
        (is_delayed && key.eq_ignore_ascii_case("url=")).then_some(target)
    })
}

pub fn classes_in_markup(text: &str) -> impl Iterator<Item = &str> {
    let values = text.split(" class=").skip(1).filter_map(|rest| rest.strip_prefix(['"', '\'']));
    values.filter_map(|value| value.split(['"', '\'']).next())
}

/// The paths that the frames in a string of HTML show.
pub fn frame_sources(text: &str) -> impl Iterator<Item = &str> {
    let sources = text.split("<iframe").skip(1).filter_map(|tag| Some(tag.split_once(" src=")?.1));
    let urls = sources.filter_map(|url| url.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>']).next());
    urls.filter(|url| url.starts_with('/'))
}

pub fn paths_in_command(command: &str) -> impl Iterator<Item = String> {
    command.split(' ').filter(|word| word.contains('/') && !extension(word).is_empty()).map(str::to_owned)
}
