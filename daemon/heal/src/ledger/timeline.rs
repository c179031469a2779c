//! The commits that matter to one window, and one file's way through them. Knows no git.

use std::sync::Arc;

use repo::git::CommitId;
use rustc_hash::FxHashMap;

use super::commit::{Commit, Touch};

/// A file with more former names is followed through this many.
const NAMES_AT_MOST: usize = u64::BITS as usize;

/// Parents come before their children.
#[derive(Default)]
pub struct Timeline {
    pub entries: Vec<Entry>,
    /// For each path, the entries that touch it.
    by_path: FxHashMap<String, Vec<usize>>,
}

pub struct Entry {
    pub id: CommitId,
    pub commit: Arc<Commit>,
    /// Positions in the timeline.
    pub parents: Vec<usize>,
    /// One bit for each ref that points at it.
    pub tips: u8,
    /// A shallow clone holds no parent to compare it with.
    pub is_cut_off: bool,
}

impl Timeline {
    /// Keeps the commits made `since` or held by only one ref, their parents, and all that descends from those.
    /// Old commits among them are needed for the renames that they made.
    pub fn new(all: Vec<Entry>, since: i64) -> Self {
        let mut refs: Vec<u8> = all.iter().map(|entry| entry.tips).collect();
        let every_ref = refs.iter().fold(0, |all, tips| all | tips);
        let mut kept = vec![false; all.len()];
        for (at, entry) in all.iter().enumerate().rev() {
            let matters = entry.commit.seconds >= since || refs[at] != every_ref;
            kept[at] |= matters;
            for parent in &entry.parents {
                refs[*parent] |= refs[at];
                kept[*parent] |= matters;
            }
        }
        let mut positions: Vec<Option<usize>> = Vec::with_capacity(all.len());
        let mut entries = Vec::new();
        for (entry, kept) in all.into_iter().zip(kept) {
            let parents: Vec<usize> = entry.parents.iter().filter_map(|parent| positions[*parent]).collect();
            let is_kept = kept || !parents.is_empty();
            positions.push(is_kept.then_some(entries.len()));
            entries.extend(is_kept.then_some(Entry { parents, ..entry }));
        }
        Self { entries, by_path: FxHashMap::default() }
    }

    /// Call once every entry has its touches.
    pub fn index_paths(&mut self) {
        for (at, entry) in self.entries.iter().enumerate() {
            for (path, _) in entry.touches().iter().flat_map(|touch| touch.old.iter().chain(&touch.new)) {
                match self.by_path.get_mut(path) {
                    Some(known) if known.last() == Some(&at) => {}
                    Some(known) => known.push(at),
                    None => drop(self.by_path.insert(path.clone(), vec![at])),
                }
            }
        }
    }

    /// The edits to the file that the refs call `path`, children first.
    ///
    /// Its name is carried back from the refs and then forward again, so a rename on one branch does not hide the
    /// edits that another made under the old name. A file that merely took over a name is not confused with it.
    pub fn edits(&self, path: &str) -> Vec<(&Entry, &Touch)> {
        let (names, touches) = self.names_of(path);
        let bit = |side: &Option<(String, _)>| {
            side.as_ref().and_then(|(path, _)| names.iter().position(|name| name == path)).map_or(0, |at| 1u64 << at)
        };
        let touches_at = |at: usize| touches.get(&at).into_iter().flatten();
        let carried = |held: u64, at: usize, forward: bool| {
            let ends = |touch: &&Touch| {
                if forward { (bit(&touch.old), bit(&touch.new)) } else { (bit(&touch.new), bit(&touch.old)) }
            };
            let moves = touches_at(at).map(ends).filter(|(from, _)| held & from != 0);
            let (gone, come) = moves.fold((0, 0), |(gone, come), (from, to)| (gone | from, come | to));
            held & !gone | come
        };

        let mut held: Vec<u64> = self.entries.iter().map(|entry| u64::from(entry.tips != 0)).collect();
        for (at, entry) in self.entries.iter().enumerate().rev() {
            let in_first = carried(held[at], at, false);
            for (order, parent) in entry.parents.iter().enumerate() {
                held[*parent] |= if order == 0 { in_first } else { held[at] };
            }
        }
        let mut edits = Vec::new();
        for (at, entry) in self.entries.iter().enumerate() {
            let inherited = entry.parents.iter().fold(0, |names, parent| names | held[*parent]);
            let created =
                touches_at(at).filter(|touch| touch.old.is_none()).fold(0, |names, touch| names | bit(&touch.new));
            held[at] |= carried(inherited, at, true) & !created;
            edits.extend(
                touches_at(at)
                    .find(|touch| touch.is_edit && held[at] & bit(&touch.new) != 0)
                    .map(|touch| (entry, *touch)),
            );
        }
        edits.reverse();
        edits
    }

    /// `path` and every name that renames connect it with, and each entry's touches of those.
    fn names_of<'a: 'n, 'n>(&'a self, path: &'n str) -> (Vec<&'n str>, FxHashMap<usize, Vec<&'a Touch>>) {
        let mut names = vec![path];
        let mut touches: FxHashMap<usize, Vec<&Touch>> = FxHashMap::default();
        let mut next = 0;
        while let Some(name) = names.get(next).copied() {
            for at in self.by_path.get(name).into_iter().flatten() {
                for touch in self.entries[*at].touches() {
                    let paths = touch.old.iter().chain(&touch.new).map(|(path, _)| path.as_str());
                    if paths.clone().any(|path| path == name) {
                        touches.entry(*at).or_default().push(touch);
                        let unknown = paths.filter(|path| !names.contains(path)).take(NAMES_AT_MOST - names.len());
                        names.extend(unknown.collect::<Vec<_>>());
                    }
                }
            }
            next += 1;
        }
        (names, touches)
    }
}

impl Entry {
    fn touches(&self) -> &[Touch] {
        self.commit.touches.as_deref().unwrap_or_default()
    }
}
