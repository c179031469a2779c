//! Playwright's arguments. It reads each positional as a case-blind regular expression over absolute paths.
//!
//! No filter holds a backslash, a quote or a space, so all survive `$(…)` and `xargs`.

use super::Runner;
use super::paths::{BLANK, families, is_plain, relative, split_name};

pub fn config(runner: Runner, from: &str) -> Vec<String> {
    let folder = (runner.suite.config.is_none() && runner.suite.folder != from).then_some(runner.suite.folder.as_str());
    let target = runner.config_to_name(from).or(folder);
    target.map(|target| format!("--config={}", relative(from, target))).into_iter().collect()
}

/// Filters that match `specs` and none of the `others`.
pub fn filters(runner: Runner, specs: &[String], others: &[&str]) -> Vec<String> {
    if specs.is_empty() {
        return vec!["^$".to_owned()];
    }
    let unwanted = Unwanted::new(runner, others);
    specs.iter().map(|spec| unwanted.filter(&as_loaded(spec))).collect()
}

/// The same as [`filters`], in less room.
pub fn packed(runner: Runner, specs: &[String], others: &[&str]) -> Vec<String> {
    let unwanted = Unwanted::new(runner, others);
    let specs: Vec<String> = specs.iter().map(|spec| as_loaded(spec)).collect();
    let (simple, awkward): (Vec<_>, Vec<_>) = specs.iter().partition(|spec| unwanted.loose_pattern(spec).is_some());
    let mut filters: Vec<String> = awkward.iter().map(|spec| unwanted.exact_filter(spec)).collect();
    if !simple.is_empty() {
        filters.push(format!("/{}/", any_of(simple.into_iter().map(String::as_str))));
    }
    filters
}

/// Filters that match `specs`, and every file that is none of the suite's other specs or setup files.
pub fn leaving_out(runner: Runner, specs: &[String], strays: &[String]) -> Vec<String> {
    let unwanted = Unwanted::new(runner, &runner.others(specs));
    let mut filters: Vec<String> = specs.iter().map(|spec| unwanted.filter(&as_loaded(spec))).collect();
    // On Windows the path is also tried with backslashes, in which form nothing would be left out.
    filters.push(format!("/^(?=.*/)(?!.*{})/", any_of(unwanted.files.iter().map(String::as_str))));
    // The filter holds in any checkout, so it also leaves out a file whose path only ends like one of those.
    let patterns: Vec<String> = unwanted.files.iter().map(|file| loose(file)).collect();
    for file in strays {
        let absolute = format!("{}/{file}", unwanted.root);
        if patterns.iter().any(|pattern| ends_like(&absolute, pattern)) {
            filters.push(unwanted.exact_filter(file));
        }
    }
    filters
}

/// The end of the path that Playwright loads. playwright-bdd writes a file for each feature, in a folder of its own.
pub fn as_loaded(spec: &str) -> String {
    if is_feature(spec) { format!("{}.spec.js", split_name(spec).1) } else { spec.to_owned() }
}

pub fn is_feature(spec: &str) -> bool {
    spec.ends_with(".feature")
}

/// The files that a filter must not match. Setup files are among them, as projects that need them run them anyway.
struct Unwanted {
    root: String,
    files: Vec<String>,
    absolute: Vec<String>,
}

impl Unwanted {
    fn new(runner: Runner, specs: &[&str]) -> Self {
        let root = runner.root.to_string_lossy().replace('\\', "/");
        let files: Vec<String> =
            specs.iter().map(|spec| as_loaded(spec)).chain(runner.suite.setup_files.iter().cloned()).collect();
        Self { absolute: files.iter().map(|file| format!("{root}/{file}")).collect(), root, files }
    }

    fn filter(&self, spec: &str) -> String {
        match self.loose_pattern(spec) {
            Some(pattern) => format!("{pattern}$"),
            None => self.exact_filter(spec),
        }
    }

    /// A pattern for `spec` that is easy to read, unless it would match one of these too.
    fn loose_pattern(&self, spec: &str) -> Option<String> {
        let pattern = loose(spec);
        let is_enough = !spec.contains(['\n', '\r']) && !self.absolute.iter().any(|other| ends_like(other, &pattern));
        is_enough.then_some(pattern)
    }

    /// Between slashes, a filter is case-sensitive. It names the root only where it must, so as to hold in any checkout.
    fn exact_filter(&self, spec: &str) -> String {
        let tail = format!("/{spec}");
        let twins: Vec<String> =
            self.files.iter().filter_map(|other| Some(format!("/{}", other.strip_suffix(&tail)?))).collect();
        let head = if twins.iter().any(|folder| self.root.ends_with(folder)) {
            format!("^{}", literal(&self.root))
        } else {
            twins.iter().map(|folder| format!("(?<!{})", literal(folder))).collect()
        };
        format!("/{head}{}$/", literal(&tail))
    }
}

fn loose(path: &str) -> String {
    format!("/{path}").chars().map(|character| if is_plain(character) { character } else { '.' }).collect()
}

/// Whether `path` ends with `pattern`, in any case, where a dot stands for any character.
fn ends_like(path: &str, pattern: &str) -> bool {
    let mut found = path.chars().rev();
    pattern.chars().rev().all(|wanted| {
        found.next().is_some_and(|character| {
            wanted == '.' || wanted == character || wanted.to_lowercase().eq(character.to_lowercase())
        })
    })
}

/// A pattern for the paths that end with one of `files`.
fn any_of<'a>(files: impl Iterator<Item = &'a str>) -> String {
    let family = |((folder, ending), stems): ((&str, &str), Vec<&str>)| {
        let stems: Vec<String> = stems.into_iter().map(literal).collect();
        format!("{}({}){}", literal(folder), stems.join("|"), literal(ending))
    };
    format!("/({})$", families(files).into_iter().map(family).collect::<Vec<_>>().join("|"))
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
