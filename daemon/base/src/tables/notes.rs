//! Memos that are made on demand. Whoever recalls one takes on its reads.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Update;
use super::index::hash_of;
use super::reads::{self, Reads};
use super::table_set::TableSet;
use crate::lock;

/// A note is dropped once this many revisions in a row have had no use for it.
const REVISIONS_UNUSED: u8 = 8;

/// One revision's. A clone shares them.
#[derive(Clone)]
pub struct Notes {
    revision: u64,
    notes: Arc<Mutex<FxHashMap<u64, Note>>>,
}

#[derive(Clone)]
struct Note {
    value: Arc<dyn Any + Send + Sync>,
    reads: Arc<Reads>,
    unused_for: u8,
}

impl Default for Notes {
    fn default() -> Self {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);
        Self { revision: REVISIONS.fetch_add(1, Relaxed), notes: Arc::default() }
    }
}

impl Notes {
    /// Tells this revision from every other, for a question that depends on two.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn forget(&self) {
        lock(&self.notes).clear();
    }

    /// `compute` must depend on nothing but `question` and the revision's tables.
    pub fn recall<V: Any + Send + Sync>(&self, question: impl Hash, compute: impl FnOnce() -> V) -> Arc<V> {
        let key = hash_of((TypeId::of::<V>(), question));
        self.find(key).unwrap_or_else(|| {
            let (value, reads) = reads::record(compute);
            let value = Arc::new(value);
            reads.pass_on();
            lock(&self.notes).insert(key, Note { value: value.clone(), reads: Arc::new(reads), unused_for: 0 });
            value
        })
    }

    /// The answer, if it is known without any work.
    pub fn known<V: Any + Send + Sync>(&self, question: impl Hash) -> Option<Arc<V>> {
        self.find(hash_of((TypeId::of::<V>(), question)))
    }

    fn find<V: Any + Send + Sync>(&self, key: u64) -> Option<Arc<V>> {
        let mut notes = lock(&self.notes);
        let note = notes.get_mut(&key)?;
        note.unused_for = 0;
        note.reads.pass_on();
        note.value.clone().downcast().ok()
    }
}

impl Update {
    /// The notes that are known to hold by now: those that read only tables which are up to date, and nothing that has
    /// changed. The `newer` ones were carried over earlier in this update.
    pub fn carry_over(&self, old: &Notes, newer: &Notes) -> Notes {
        let holds = |note: &Note| {
            note.unused_for < REVISIONS_UNUSED
                && note.reads.are_all_before(self.current_table())
                && !note.reads.are_hit(&self.changes, TableSet::ALL)
        };
        let mut notes = lock(&newer.notes).clone();
        for (key, note) in lock(&old.notes).iter() {
            if !notes.contains_key(key) && holds(note) {
                notes.insert(*key, Note { unused_for: note.unused_for + 1, ..note.clone() });
            }
        }
        Notes { notes: Arc::new(Mutex::new(notes)), ..Notes::default() }
    }
}

/// What happens to be noted is no part of what a revision says.
impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Notes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Notes")
    }
}
