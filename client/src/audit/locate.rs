//! Which of the repository's test files the names in one report stand for.

use std::collections::{BTreeMap, BTreeSet};

use crate::playwright_report::find_file;

/// Each name, with every file that it may mean.
pub fn files<'a>(names: &BTreeSet<&'a str>, files: &[&'a str]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let is_absolute = |name: &str| name.starts_with('/') || name.get(1..3) == Some(":/");
    let paths: BTreeMap<&str, &str> = names.iter().map(|&name| (name, without_prefix(name, files))).collect();
    let bases = likeliest_bases(&paths.values().copied().collect(), files);
    let candidates = |name: &'a str| -> Vec<&'a str> {
        let endings: Vec<_> = files.iter().filter_map(|file| Some((base_of(file, name)?, *file))).collect();
        let is_likely = |base: &str| bases.contains(base) || !endings.iter().any(|(other, _)| bases.contains(other));
        if endings.is_empty() || is_absolute(name) {
            return find_file(name, files.iter().copied())
                .map_or_else(|| longest_endings(name, files), |file| vec![file]);
        }
        endings.iter().filter(|(base, _)| is_likely(base)).map(|(_, file)| *file).collect()
    };
    paths.into_iter().map(|(name, path)| (name, candidates(path))).collect()
}

/// Hosted runners put a browser or a project first: `Chrome - orders.cy.js`. A path may hold spaces too.
fn without_prefix<'a>(name: &'a str, files: &[&str]) -> &'a str {
    let is_known = |path: &&str| files.iter().any(|file| base_of(file, path).or_else(|| base_of(path, file)).is_some());
    let tails = name.match_indices([' ', ':', '[', ']', '(']).map(|(at, _)| &name[at + 1..]);
    [name].into_iter().chain(tails).find(is_known).unwrap_or(name)
}

/// JUnit names start at a folder that the report leaves out: the outermost of those that explain the most names.
fn likeliest_bases<'a>(names: &BTreeSet<&str>, files: &[&'a str]) -> BTreeSet<&'a str> {
    let mut explained: BTreeMap<&str, usize> = BTreeMap::new();
    for base in names.iter().flat_map(|name| files.iter().filter_map(move |file| base_of(file, name))) {
        *explained.entry(base).or_default() += 1;
    }
    let most = explained.values().max().copied();
    let best: Vec<&str> =
        explained.into_iter().filter(|(_, count)| Some(*count) == most).map(|(base, _)| base).collect();
    best.iter().copied().filter(|base| !best.iter().any(|outer| outer != base && base.starts_with(outer))).collect()
}

/// What `file` has before `name`, with its closing slash.
fn base_of<'a>(file: &'a str, name: &str) -> Option<&'a str> {
    file.strip_suffix(name).filter(|base| base.is_empty() || base.ends_with('/'))
}

/// For a run in a container that held only a part of the repository: the files that share a folder and name with it.
fn longest_endings<'a>(name: &str, files: &[&'a str]) -> Vec<&'a str> {
    let shared =
        |file: &str| file.rsplit('/').zip(name.rsplit('/')).take_while(|(ours, theirs)| ours == theirs).count();
    let most = files.iter().map(|file| shared(file)).max().unwrap_or(0).max(2);
    files.iter().copied().filter(|file| shared(file) == most).collect()
}
