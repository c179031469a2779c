//! Playwright's arguments. It reads each positional as a case-blind regular expression over absolute paths.
//!
//! No filter holds a backslash, a quote or a space, so all survive `$(…)` and `xargs`.

use super::{BLANK, Runner, is_plain, relative};

pub fn config(runner: Runner, from: &str) -> Vec<String> {
    let folder = (runner.suite.config.is_none() && runner.suite.folder != from).then_some(runner.suite.folder.as_str());
    let target = runner.config_to_name(from).or(folder);
    target.map(|target| format!("--config={}", relative(from, target))).into_iter().collect()
}

/// Filters that match `specs` and none of the `others`.
pub fn filters(runner: Runner, specs: &[String], others: &[&str]) -> Vec<String> {
    if specs.is_empty() {
        return vec!["--pass-with-no-tests".to_owned(), "^$".to_owned()];
    }
    let root = runner.root.to_string_lossy().replace('\\', "/");
    let unwanted: Vec<&str> =
        others.iter().copied().chain(runner.suite.setup_files.iter().map(String::as_str)).collect();
    let absolute: Vec<String> = unwanted.iter().map(|other| format!("{root}/{other}")).collect();
    let filter = |spec: &String| {
        let loose: String = format!("/{spec}").chars().map(|c| if is_plain(c) { c } else { '.' }).collect();
        let is_enough = !spec.contains(['\n', '\r']) && !absolute.iter().any(|other| ends_like(other, &loose));
        if is_enough { format!("{loose}$") } else { exact(&root, spec, &unwanted) }
    };
    specs.iter().map(filter).collect()
}

/// Whether `path` ends with `pattern`, in any case, where a dot stands for any character.
fn ends_like(path: &str, pattern: &str) -> bool {
    let mut found = path.chars().rev();
    pattern.chars().rev().all(|wanted| {
        found.next().is_some_and(|character| wanted == '.' || wanted.to_lowercase().eq(character.to_lowercase()))
    })
}

/// Between slashes, a filter is case-sensitive. It names the root only where it must, so as to hold in any checkout.
fn exact(root: &str, spec: &str, unwanted: &[&str]) -> String {
    let tail = format!("/{spec}");
    let twins: Vec<String> =
        unwanted.iter().filter_map(|other| Some(format!("/{}", other.strip_suffix(&tail)?))).collect();
    let head = if twins.iter().any(|folder| root.ends_with(folder)) {
        format!("^{}", literal(root))
    } else {
        twins.iter().map(|folder| format!("(?<!{})", literal(folder))).collect()
    };
    format!("/{head}{}$/", literal(&tail))
}

fn literal(text: &str) -> String {
    let piece = |character: char| match character {
        _ if is_plain(character) || character == ']' => character.to_string(),
        '\\' | '\'' | '"' | '^' => ".".to_owned(),
        _ if character.is_ascii_graphic() => format!("[{character}]"),
        _ => BLANK.to_owned(),
    };
    text.chars().map(piece).collect()
}
