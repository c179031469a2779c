//! Looks for literal text in every file of a snapshot.

use aho_corasick::AhoCorasick;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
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
    let holding = snapshot.par_iter().filter_map(|(path, blob)| {
        let bytes = library.bytes(path, *blob).filter(|bytes| searcher.is_match(&**bytes) && !bytes.contains(&0))?;
        Some((path.clone(), base::decode(&bytes)))
    });
    holding.collect()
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
