//! The paths that each recent commit changed. Only what a commit's id stands for is remembered, so nothing goes stale.

use std::sync::Arc;

use gix::diff::tree::recorder::Change;
use gix::diff::tree::{Recorder, State};
use gix::objs::TreeRefIter;
use rayon::prelude::*;
use repo::git::{CommitId, Git};
use repo::store::{CommitTable, Store};
use rustc_hash::FxHashMap;

use super::policy::{HISTORY_COMMITS, MAX_COMMIT_FILES};

/// The commits of the last line that was read.
#[derive(Default)]
pub struct History(FxHashMap<CommitId, Step>);

#[derive(Clone)]
struct Step {
    parent: CommitId,
    paths: Arc<[String]>,
}

impl History {
    /// What `tip` and its first parents changed, newest first. It ends where a shallow or partial clone does.
    pub fn read(&mut self, git: &Git, store: &Store, tip: CommitId) -> Vec<Arc<[String]>> {
        let repo = git.repo();
        let (mut line, mut commit) = (Vec::new(), tip);
        while line.len() < HISTORY_COMMITS {
            let read = || repo.find_commit(commit).ok()?.parent_ids().next().map(gix::Id::detach);
            let Some(parent) = self.0.get(&commit).map(|step| step.parent).or_else(read) else { break };
            line.push((commit, parent));
            commit = parent;
        }
        let unknown: Vec<_> = line.iter().copied().filter(|(commit, _)| !self.0.contains_key(commit)).collect();
        if !unknown.is_empty() {
            self.learn(git, store, unknown);
        }
        self.0 = line.iter().filter_map(|(commit, _)| self.0.remove_entry(commit)).collect();
        line.iter().map_while(|(commit, _)| Some(self.0.get(commit)?.paths.clone())).collect()
    }

    fn learn(&mut self, git: &Git, store: &Store, mut unknown: Vec<(CommitId, CommitId)>) {
        let rows = store.commit_rows(CommitTable::ChangedPaths);
        unknown.retain(|&(commit, parent)| {
            let Some(paths) = rows.get::<Vec<String>>(commit) else { return true };
            self.0.insert(commit, Step { parent, paths: paths.into() });
            false
        });
        drop(rows);
        let compare = |repo: &mut gix::Repository, (commit, parent)| {
            Some((commit, Step { parent, paths: changed_paths(repo, parent, commit)?.into() }))
        };
        let compared: Vec<_> = unknown.into_par_iter().map_init(|| git.tree_reader(), compare).flatten().collect();
        let rows = compared.iter().map(|(commit, step)| (*commit, &step.paths[..])).collect();
        store.save_commits(CommitTable::ChangedPaths, rows, |commit| git.has_object(commit));
        self.0.extend(compared);
    }
}

/// Empty for a sweep. None where an object is missing: nothing is fetched for a guess.
fn changed_paths(repo: &gix::Repository, parent: CommitId, commit: CommitId) -> Option<Vec<String>> {
    let tree = |commit: CommitId| repo.find_commit(commit).ok()?.tree().ok();
    let (old, new) = (tree(parent)?, tree(commit)?);
    let [old, new] = [&old, &new].map(|tree| TreeRefIter::from_bytes(&tree.data, repo.object_hash()));
    let mut recorder = Recorder::default();
    gix::diff::tree(old, new, State::default(), &repo.objects, &mut recorder).ok()?;
    let mut paths = Vec::new();
    for change in recorder.records {
        let (Change::Addition { entry_mode, path, .. }
        | Change::Deletion { entry_mode, path, .. }
        | Change::Modification { entry_mode, path, .. }) = change;
        if !entry_mode.is_tree() {
            paths.push(path.to_string());
        }
    }
    Some(if paths.len() > MAX_COMMIT_FILES { Vec::new() } else { paths })
}
