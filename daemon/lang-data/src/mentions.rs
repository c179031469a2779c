//! The paths that are written in files which no language here traces.

use base::library::Recipe;
use base::repo_path::extension;

/// A longer word is data.
const MAX_PATH_BYTES: usize = 240;
const SEPARATORS: [char; 12] = ['"', '\'', '`', '(', ')', ',', ';', '=', '<', '>', '[', ']'];

/// Code and templates name a file or a URL in a string; a path in a comment is only talk.
pub static IN_STRINGS: Recipe<Vec<String>> = Recipe {
    name: "quoted paths",
    is_first_reading: false,
    extract: |bytes| {
        let text = base::decode(bytes);
        let strings = text.lines().flat_map(|line| line.split(['"', '\'']).skip(1));
        let embedded = text.lines().filter_map(|line| line.strip_prefix("//go:embed "));
        (paths(strings.chain(embedded)), None)
    },
    unreadable: |_| Vec::new(),
};

pub static IN_SETTINGS: Recipe<Vec<String>> = Recipe {
    name: "paths in settings",
    is_first_reading: false,
    extract: |bytes| {
        let text = base::decode(bytes);
        (paths(text.lines().filter(|line| !line.trim_start().starts_with('#'))), None)
    },
    unreadable: |_| Vec::new(),
};

fn is_url(word: &str) -> bool {
    word.strip_prefix('/').is_some_and(|path| path.starts_with(char::is_alphabetic))
}

fn paths<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words =
        texts.flat_map(|text| text.split(|letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter)));
    let is_path = |word: &&str| {
        let has_extension =
            extension(word).starts_with(char::is_alphabetic) && extension(word).len() <= "markdown".len();
        let may_be_a_module = word.rsplit_once('/').is_some_and(|(_, name)| name.starts_with(char::is_alphabetic));
        word.len() <= MAX_PATH_BYTES
            && !word.contains("://")
            && (has_extension || may_be_a_module || word.contains("/*") || is_url(word))
    };
    let words = words.filter(|word| word.bytes().any(|byte| matches!(byte, b'.' | b'/')));
    let mut found: Vec<_> =
        words.map(|word| word.split('?').next().unwrap_or(word)).filter(is_path).map(str::to_owned).collect();
    found.sort_unstable();
    found.dedup();
    found
}
