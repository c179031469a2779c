//! Paths as the runners' filters need them.

use std::collections::BTreeMap;
use std::path::Path;

pub const SPEC_EXTENSIONS: [&str; 9] = ["ts", "js", "tsx", "jsx", "mts", "mjs", "cts", "cjs", "feature"];

/// Whitespace, as a class that a shell does not split. Regular expressions and globs read it alike.
pub const BLANK: &str = "[^!-~]";

/// Whether a character means itself to a shell, a regular expression and a glob alike.
pub fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "/_-".contains(character)
        || !(character.is_ascii() || character.is_whitespace())
}

/// `path` as seen from the folder `from`.
pub fn relative(from: &str, path: &str) -> String {
    let [from, path] = [from, path].map(|text| text.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&path).take_while(|(left, right)| left == right).count();
    let parts = [&vec![".."; from.len() - shared], &path[shared..]].concat();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// A relative path, with `/` between its parts on any system.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The folder, with its closing slash, and the name.
pub fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The stems of `paths` by their folder and ending, so that a long list spells those once.
pub fn families<'a>(paths: impl IntoIterator<Item = &'a str>) -> BTreeMap<(&'a str, &'a str), Vec<&'a str>> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in paths {
        let (folder, name) = split_name(path);
        let (stem, ending) = name.split_at(name.find('.').filter(|dot| *dot > 0).unwrap_or(name.len()));
        families.entry((folder, ending)).or_default().push(stem);
    }
    families
}
