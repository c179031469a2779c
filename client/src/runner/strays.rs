//! Files on disk that look like a suite's tests but are none of its known specs, such as generated ones.
//!
//! A wrong guess costs little: a runner runs only what its own config selects.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use e2e_impactd_proto::terms::Framework;
use walkdir::{DirEntry, WalkDir};

use super::paths::{SPEC_EXTENSIONS, slashed, split_name};
use super::{Runner, playwright};

/// Large folders that only tools write to.
const NOT_ENTERED: [&str; 10] =
    ["node_modules", ".git", ".yarn", ".next", ".nuxt", ".svelte-kit", ".turbo", ".cache", ".venv", "__pycache__"];
const TEST_WORDS: [&str; 5] = ["spec", "test", "e2e", "cy", "pw"];

/// Sorted. `known` holds the files of every suite.
pub fn find(runner: Runner, known: &BTreeSet<&str>) -> Vec<String> {
    let spec_folders: BTreeSet<&str> = runner.known_files().map(|file| split_name(file).0).collect();
    let start = runner.folder();
    let outside = spec_folders.iter().copied().filter(|folder| !Path::new(folder).starts_with(&start));
    let is_entered = |entry: &DirEntry| !NOT_ENTERED.iter().any(|name| entry.file_name() == *name);
    let features = known.iter().filter(|spec| playwright::is_feature(spec));
    let generated: BTreeSet<String> = features.map(|feature| playwright::as_loaded(feature)).collect();
    let mut strays = BTreeSet::new();
    for top in outside.chain([start.as_str()]) {
        for entry in WalkDir::new(runner.root.join(top)).into_iter().filter_entry(is_entered).flatten() {
            let is_runnable =
                entry.path().extension().is_some_and(|found| SPEC_EXTENSIONS.iter().any(|wanted| found == *wanted));
            if !is_runnable || entry.file_type().is_dir() {
                continue;
            }
            let path = slashed(entry.path().strip_prefix(runner.root).unwrap_or(entry.path()));
            if !known.contains(path.as_str())
                && !generated.contains(split_name(&path).1)
                && is_test(runner, &path, &spec_folders)
            {
                strays.insert(path);
            }
        }
    }
    Vec::from_iter(strays)
}

fn is_test(runner: Runner, path: &str, spec_folders: &BTreeSet<&str>) -> bool {
    let (folder, name) = split_name(path);
    let framework = runner.suite.framework;
    if name.contains(".cy.") || name.ends_with(".feature") {
        return framework == Framework::Cypress;
    }
    let is_named_so = name.split(['.', '-', '_']).any(|word| TEST_WORDS.contains(&word));
    let is_placed_so = spec_folders.contains(folder) || folder.split('/').any(|part| matches!(part, "cypress" | "e2e"));
    if !is_named_so && !is_placed_so {
        return false;
    }
    let Ok(bytes) = fs::read(runner.root.join(path)) else { return false };
    let text = String::from_utf8_lossy(&bytes);
    let holds = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    match framework {
        Framework::Playwright => {
            holds(&["test(", "test.describe"]) && holds(&["playwright", "test.describe", "({ page", "({page"])
        }
        Framework::Cypress => {
            let is_declaration = |(at, _)| !text[..at].ends_with(|before: char| before.is_alphanumeric());
            text.match_indices("it(").any(is_declaration) && (holds(&["cy."]) || is_placed_so)
        }
    }
}
