//! A unified diff's text, as a list of patches to files.

use diffy::Patch;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use e2e_impactd_proto::{Error, Result};

const CURE: &str = "pass the uncoloured output of `git diff`, `git format-patch`, `gh pr diff` or `diff -u`; \
                    for plain language, use --describe";

/// One file's part of a diff.
pub struct Step<'a> {
    /// None for a file that the step creates.
    pub from: Option<String>,
    /// None for a file that the step deletes.
    pub to: Option<String>,
    /// None where the diff does not hold the content, as for a binary file.
    pub patch: Option<Patch<'a, str>>,
    /// Whether the paths are git's own, from the repository root. Otherwise they start wherever `diff` was run.
    pub is_exact: bool,
    pub is_mode_changed: bool,
}

/// Text in the one form in which diffs and files are compared.
pub fn normal_text(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace('\u{feff}', "");
    // A diff of a CRLF file that was saved on Windows has two carriage returns.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n")
}

/// `text` must start and end with a line break. The first keeps diffy from skipping to a mail's `---` line.
pub fn steps<'a>(name: &str, text: &'a str) -> Result<Vec<Step<'a>>> {
    if text.trim().is_empty() {
        let cure = "check the command that made it: one that fails prints nothing too";
        return Err(Error::input(format!("{name} is empty, so it names no change"), cure));
    }
    if text.contains("\ndiff --cc ") || text.contains("\ndiff --combined ") {
        let cure = "compare the merge with one parent instead: `git diff COMMIT^ COMMIT`";
        return Err(Error::input(format!("{name} is the combined diff of a merge, which leaves files out"), cure));
    }
    let is_git = text.contains("\ndiff --git ");
    let headers = file_headers(text);
    let mut steps = Vec::new();
    if is_git || headers > 0 {
        let options = if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
        let patches = PatchSet::parse(text, options)
            .collect::<std::result::Result<Vec<_>, _>>()
            .map_err(|error| Error::input(format!("{name} is a damaged or cut-off diff: {error}"), CURE))?;
        let prefix = usize::from(is_git && has_prefixes(&patches));
        steps.extend(patches.into_iter().map(|patch| step(patch, prefix, is_git)));
    }
    let hunks = steps.iter().filter_map(|step| step.patch.as_ref()).map(|patch| patch.hunks().len());
    if hunks.sum::<usize>() < text.matches("\n@@ -").count() {
        return Err(Error::input(format!("{name} has hunks that belong to no file, so it is damaged or mixed"), CURE));
    }
    steps.extend(text.lines().filter_map(|line| remark(line, is_git)));
    if steps.is_empty() {
        return Err(Error::input(format!("{name} is not a unified diff"), CURE));
    }
    Ok(steps)
}

fn file_headers(text: &str) -> usize {
    text.lines()
        .zip(text.lines().skip(1))
        .filter(|(old, new)| old.starts_with("--- ") && new.starts_with("+++ "))
        .count()
}

/// Whether git put `a/` and `b/`, or the like, before each path.
fn has_prefixes(patches: &[FilePatch<str>]) -> bool {
    let is_prefixed = |path: &str| path.as_bytes().get(1) == Some(&b'/');
    patches.iter().all(|patch| match patch.operation() {
        FileOperation::Modify { original, modified } => original != modified,
        FileOperation::Create(path) | FileOperation::Delete(path) => is_prefixed(path),
        FileOperation::Rename { .. } | FileOperation::Copy { .. } => true,
    })
}

fn step(patch: FilePatch<str>, prefix: usize, is_git: bool) -> Step {
    let stripped = |path: &str| Some(path.splitn(prefix + 1, '/').last().unwrap_or(path).to_owned());
    let content = patch.patch().as_text().cloned();
    // A step with no hunk changes a mode, or creates or deletes an empty file.
    let with_hunks = content.clone().filter(|content| !content.hunks().is_empty());
    let is_mode_changed = patch.old_mode().zip(patch.new_mode()).is_some_and(|(old, new)| old != new);
    let (from, to, patch) = match patch.operation() {
        FileOperation::Create(path) => (None, stripped(path), content),
        FileOperation::Delete(path) => (stripped(path), None, content),
        FileOperation::Modify { original, modified } => (stripped(original), stripped(modified), with_hunks),
        FileOperation::Rename { from, to } => (Some(from.to_string()), Some(to.to_string()), content),
        FileOperation::Copy { to, .. } => (None, Some(to.to_string()), None),
    };
    Step { from, to, patch, is_exact: is_git, is_mode_changed }
}

/// The files that a diff only mentions.
fn remark<'a>(line: &str, is_git: bool) -> Option<Step<'a>> {
    let path = if is_git {
        let (path, range) = line.strip_prefix("Submodule ")?.split_once(' ')?;
        range.contains("..").then(|| path.to_owned())?
    } else if let Some(rest) = line.strip_prefix("Only in ") {
        let (folder, name) = rest.split_once(": ")?;
        format!("{}/{name}", folder.trim_end_matches('/'))
    } else {
        line.strip_prefix("Binary files ")?.strip_suffix(" differ")?.split_once(" and ")?.1.to_owned()
    };
    Some(Step { from: Some(path.clone()), to: Some(path), patch: None, is_exact: is_git, is_mode_changed: false })
}
