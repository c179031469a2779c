//! Git is the only ledger. Refs are read on every request; only what a commit's id stands for is remembered.

mod commit;
mod timeline;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use base::library::Library;
use base::snapshot::BlobId;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::heal::Bucket;
use rayon::prelude::*;
use repo::git::{CommitId, Git, Revision};
use repo::store::{CommitTable, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use self::commit::{Commit, Id};
use self::timeline::{Entry, Timeline};
use super::compare::{Change, compare};

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
/// How many commits in a row, all older than the window, end a [`Depth::Recent`] walk.
const OLD_COMMITS_IN_A_ROW: u32 = 1_000;

/// Where the ledger is read from.
pub struct Source<'a> {
    pub git: &'a Git,
    pub store: &'a Store,
    pub library: &'a dyn Library,
    pub default_branch: Option<Revision>,
}

/// What is kept between requests.
#[derive(Default)]
pub struct Ledger {
    commits: FxHashMap<CommitId, Arc<Commit>>,
    /// The latest for each [`Depth`].
    views: [View; 2],
    changes: FxHashMap<(BlobId, BlobId), Arc<[Change]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Every commit, since one with an old date can hide newer ancestors.
    Whole,
    /// Stops well past the window, so that the cost of a query does not grow with the age of the repository.
    Recent,
}

#[derive(Default)]
struct View {
    key: Key,
    timeline: Timeline,
    has_touches: bool,
    /// How many of its commits carry a bucket.
    heals: usize,
}

#[derive(Default, PartialEq, Eq)]
struct Key {
    tips: Vec<CommitId>,
    cut_off: FxHashSet<CommitId>,
    window_days: u32,
}

/// The history that the refs show now.
pub struct Reader<'a> {
    source: Source<'a>,
    ledger: &'a mut Ledger,
    depth: Depth,
    since: i64,
    pub refs: Vec<String>,
    pub shallow: bool,
}

/// A commit in the window that edited a spec.
pub struct Record {
    pub id: CommitId,
    pub commit: Arc<Commit>,
    pub path: String,
    blobs: (BlobId, BlobId),
}

impl Record {
    pub fn bucket(&self) -> Option<Bucket> {
        self.commit.bucket
    }
}

impl Ledger {
    pub fn read<'a>(&'a mut self, source: Source<'a>, window_days: u32, depth: Depth) -> Result<Reader<'a>> {
        let git = source.git;
        let (trunk, head) = (remote_trunk(&source)?, git.head()?);
        let cut_off = git.repo().shallow_commits().ok().flatten();
        let key = Key {
            tips: trunk.iter().map(|trunk| trunk.commit).chain(head).collect(),
            cut_off: cut_off.iter().flat_map(|commits| commits.iter().copied()).collect(),
            window_days,
        };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64);
        // The window only moves forward, so a view that was made earlier still holds all of it.
        let since = now - i64::from(window_days) * SECONDS_PER_DAY;
        let shallow = !key.cut_off.is_empty();
        if self.views[depth as usize].key != key {
            let timeline = Timeline::new(self.walk(&source, &key, since, depth)?, since);
            let heals = timeline.entries.iter().filter(|entry| entry.commit.bucket.is_some()).count();
            self.views[depth as usize] = View { key, timeline, has_touches: false, heals };
        }
        let refs = trunk.map(|trunk| trunk.name).into_iter().chain(["HEAD".to_owned()]).collect();
        Ok(Reader { source, ledger: self, depth, since, refs, shallow })
    }

    /// All that the tips reach, parents first.
    fn walk(&mut self, source: &Source, key: &Key, since: i64, depth: Depth) -> Result<Vec<Entry>> {
        let repo = source.git.repo();
        let rows = source.store.commit_rows(CommitTable::Ledger);
        let mut unsaved = Vec::new();
        let mut entries = Vec::new();
        let mut positions: FxHashMap<CommitId, usize> = FxHashMap::default();
        // Each commit comes up twice: to put its parents on the stack, and to take its place after them.
        let mut pending: Vec<_> = key.tips.iter().map(|tip| (*tip, 0, false)).collect();
        while let Some((id, old_children, has_waited)) = pending.pop() {
            if positions.contains_key(&id) {
                continue;
            }
            let commit = match self.commits.get(&id) {
                Some(commit) => commit.clone(),
                None => {
                    let stored = rows.get(id);
                    let is_new = stored.is_none();
                    let commit = Arc::new(stored.map_or_else(|| Commit::read(&repo, id), Ok)?);
                    unsaved.extend(is_new.then(|| (id, commit.clone())));
                    self.commits.entry(id).or_insert(commit).clone()
                }
            };
            let is_cut_off = key.cut_off.contains(&id);
            let old_in_a_row = if commit.seconds < since { old_children + 1 } else { 0 };
            let parents = commit.parents.iter().map(Id::object).filter(|_| !is_cut_off);
            if has_waited {
                let parents = parents.filter_map(|parent| positions.get(&parent).copied()).collect();
                let tips = key.tips.iter().enumerate().map(|(bit, tip)| u8::from(*tip == id) << bit).sum();
                positions.insert(id, entries.len());
                entries.push(Entry { id, commit, parents, tips, is_cut_off });
            } else {
                pending.push((id, old_children, true));
                if depth == Depth::Whole || old_in_a_row < OLD_COMMITS_IN_A_ROW {
                    pending.extend(parents.map(|parent| (parent, old_in_a_row, false)));
                }
            }
        }
        drop(rows);
        source.store.save_commits(CommitTable::Ledger, unsaved, |id| repo.has_object(id));
        Ok(entries)
    }
}

impl Reader<'_> {
    /// At least as many as the heals of any one spec, and known without comparing any trees.
    pub fn heals_at_most(&self) -> usize {
        self.ledger.views[self.depth as usize].heals
    }

    /// Newest first. `path` is the spec's name at HEAD.
    pub fn records(&mut self, path: &str) -> Result<Vec<Record>> {
        self.load_touches()?;
        let edits = self.ledger.views[self.depth as usize].timeline.edits(path);
        let in_window = edits.into_iter().filter(|(entry, _)| entry.commit.seconds >= self.since);
        let mut records: Vec<Record> = in_window
            .filter_map(|(entry, touch)| {
                let ((_, old), (path, new)) = touch.old.as_ref().zip(touch.new.as_ref())?;
                let blobs = (old.object(), new.object());
                Some(Record { id: entry.id, commit: entry.commit.clone(), path: path.clone(), blobs })
            })
            .collect();
        records.sort_by_key(|record| std::cmp::Reverse(record.commit.seconds));
        Ok(records)
    }

    /// What each commit changed in the spec; nothing where a partial clone lacks the content.
    pub fn changes(&mut self, records: &[Record]) -> Vec<Arc<[Change]>> {
        let git = self.source.git;
        let known = &mut self.ledger.changes;
        let unknown = records.par_iter().filter(|record| !known.contains_key(&record.blobs));
        let compared: Vec<_> = unknown
            .filter_map(|Record { path, blobs, .. }| {
                Some((*blobs, compare(path, &git.blob(blobs.0)?, &git.blob(blobs.1)?).into()))
            })
            .collect();
        known.extend(compared);
        records.iter().map(|record| known.get(&record.blobs).cloned().unwrap_or_default()).collect()
    }

    fn load_touches(&mut self) -> Result<()> {
        let (source, git) = (&self.source, self.source.git);
        let Ledger { commits, views, .. } = &mut *self.ledger;
        let view = &mut views[self.depth as usize];
        if view.has_touches {
            return Ok(());
        }
        let loaded = view.timeline.entries.par_iter_mut().filter(|entry| !entry.is_cut_off).map_init(
            || git.tree_reader(),
            |repo, entry| {
                entry.commit = commits[&entry.id].clone();
                if entry.commit.touches.is_some() {
                    return Ok(None);
                }
                let (touches, is_complete) = commit::touches(source.library, repo, entry.id, &entry.commit.parents)?;
                entry.commit = Arc::new(Commit { touches: Some(touches), ..Commit::clone(&entry.commit) });
                Ok(is_complete.then(|| (entry.id, entry.commit.clone())))
            },
        );
        let unsaved: Vec<_> = loaded.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        commits.extend(unsaved.iter().cloned());
        source.store.save_commits(CommitTable::Ledger, unsaved, |id| git.has_object(id));
        view.timeline.index_paths();
        view.has_touches = true;
        Ok(())
    }
}

/// The default branch as the remote had it at the last fetch.
fn remote_trunk(source: &Source) -> Result<Option<Revision>> {
    let git = source.git;
    let Some(default) = &source.default_branch else { return Ok(None) };
    for name in [default.name.clone(), format!("origin/{}", default.name)] {
        if let Some(commit) = git.resolve(&format!("refs/remotes/{name}"))? {
            return Ok(Some(Revision { name, commit }));
        }
    }
    Ok(None)
}
