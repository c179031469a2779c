//! Cypress's arguments. It reads `--spec` as comma-separated globs, relative to where it is started.

use super::Runner;
use super::paths::{BLANK, families, is_plain, relative};

/// Cypress first tries each glob as a path, and a longer name is an error to the file system.
const MAX_NAME_BYTES: usize = 255;

pub fn config(runner: Runner, from: &str) -> Vec<String> {
    let folder = &runner.folder();
    let project = (folder != from).then(|| format!("--project={}", relative(from, folder)));
    let config = runner.config_to_name(folder).map(|config| format!("--config-file={}", relative(folder, config)));
    project.into_iter().chain(config).collect()
}

/// Globs that match `specs` and none of the `others`.
pub fn filters(specs: &[String], others: &[&str], from: &str) -> Vec<String> {
    if specs.is_empty() {
        return vec![super::MAY_FIND_NONE.to_owned(), "--spec=no-spec-is-selected".to_owned()];
    }
    let globs: Vec<String> = specs.iter().map(|spec| glob(&relative(from, spec), comma(spec, others))).collect();
    // Joined to its option, the list names no file, so a shell cannot expand it back into raw paths.
    vec![format!("--spec={}", globs.join(","))]
}

/// The same as [`filters`], in less room: a folder is spelled once for all its plainly named specs.
pub fn packed(specs: &[String], others: &[&str], from: &str) -> Vec<String> {
    let is_simple = |spec: &&String| spec.chars().all(|character| is_plain(character) || character == '.');
    let (simple, awkward): (Vec<_>, Vec<_>) = specs.iter().partition(is_simple);
    let mut globs: Vec<String> = awkward.iter().map(|spec| glob(&relative(from, spec), comma(spec, others))).collect();
    for ((folder, ending), stems) in families(simple.into_iter().map(String::as_str)) {
        let longest = stems.iter().map(|stem| stem.len() + 1).max().unwrap_or(1);
        for stems in stems.chunks((MAX_NAME_BYTES.saturating_sub(ending.len() + 2) / longest).max(1)) {
            globs.push(format!("{}/@({}){ending}", relative(from, folder), stems.join("|")));
        }
    }
    vec![format!("--spec={}", globs.join(","))]
}

/// Older versions split the list at every comma, so a comma is written as the range around it where that is exact.
fn comma(spec: &str, others: &[&str]) -> &'static str {
    let blurred = |path: &str| path.replace(['+', '-'], ",");
    if spec.contains(',') && others.iter().any(|other| blurred(other) == blurred(spec)) { "[,]" } else { "[+--]" }
}

fn glob(path: &str, comma: &str) -> String {
    // Cypress stops splitting the list after a bracket that is never closed.
    let is_balanced = path.matches(['[', '{']).count() == path.matches([']', '}']).count();
    let piece = |character: char| match character {
        _ if is_plain(character) || character == '.' => character.to_string(),
        ',' => comma.to_owned(),
        '[' | ']' | '{' | '}' if !is_balanced => ANY_SIGN.to_owned(),
        '\\' | '\'' | '"' | '^' | '!' => ANY_SIGN.to_owned(),
        _ if character.is_ascii_graphic() => format!("[{character}]"),
        _ => BLANK.to_owned(),
    };
    path.chars().map(piece).collect()
}

/// For what a class cannot hold. A `?` would do in a file's name, but is read literally in a folder's.
const ANY_SIGN: &str = "[^0-9A-Za-z._-]";
