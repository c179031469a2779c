//! Looking for literal text: in a snapshot, a file or a path.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use base::library::Library;
use base::repo_path::RepoPath;
use base::snapshot::{BlobId, Snapshot};
use lang_js::{Grammar, parse};
use rayon::prelude::*;

use crate::workspace::Workspace;

/// The text files that hold any of `needles`, sorted, each with its text.
pub fn files_holding(workspace: &Workspace, snapshot: &Snapshot, needles: &[&str]) -> Vec<(RepoPath, String)> {
    if needles.is_empty() {
        return Vec::new();
    }
    let Ok(searcher) = AhoCorasick::new(needles) else { return Vec::new() };
    let library = workspace.library();
    let holding = Vec::from_iter(snapshot).into_par_iter().filter_map(|(path, blob)| {
        let bytes = library.bytes(path, *blob).filter(|bytes| searcher.is_match(&**bytes) && !bytes.contains(&0))?;
        Some((path.clone(), base::decode(&bytes)))
    });
    holding.collect()
}

/// Empty where there is no content, or it cannot be had.
pub fn text_of(library: &dyn Library, path: &RepoPath, blob: Option<BlobId>) -> String {
    blob.and_then(|blob| library.bytes(path, blob)).map(|bytes| base::decode(&bytes)).unwrap_or_default()
}

/// Whether what was `found` in `text` has no letter on either side that `joins` it to a longer word.
pub fn stands_alone(text: &str, found: Range<usize>, joins: impl Fn(char) -> bool + Copy) -> bool {
    !text[..found.start].ends_with(joins) && !text[found.end..].starts_with(joins)
}

/// `a/b/c`, `b/c`, `c`.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.split_once('/').map(|(_, rest)| rest))
}

/// A script with its comments emptied and its lines kept. Other files stay as they are.
pub fn without_comments(path: &str, mut text: String) -> String {
    let grammar = Grammar::of(path).filter(|grammar| matches!(grammar, Grammar::TypeScript | Grammar::Tsx));
    let Some(tree) = grammar.and_then(|grammar| parse::parse(grammar, &text).ok()) else { return text };
    // From the end, so that each replacement leaves the places of the rest as they were.
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if node.kind() == "comment" {
            text.replace_range(node.byte_range(), &"\n".repeat(node.end_position().row - node.start_position().row));
        }
        pending.extend(node.children(&mut node.walk()));
    }
    text
}
