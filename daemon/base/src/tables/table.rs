//! Rows by id, in chunks that revisions share.

use std::fmt;
use std::sync::Arc;

use super::TableId;
use super::reads::{self, Changes, EMPTINESS, Filter, Reads};

const CHUNK_ROWS: usize = 32;

/// What a table can be keyed by: something with a small number of its own.
pub trait Slot: Copy + Ord + Send + Sync + 'static {
    fn slot(self) -> usize;
}

pub struct Table<K, V> {
    pub(super) id: TableId,
    chunks: Arc<Chunks<K, V>>,
    pub(super) rows: usize,
    /// What was read by the one computation that gave every row, where that is how they came about.
    pub(super) reads: Option<Arc<Reads>>,
}

type Chunks<K, V> = Vec<Option<Arc<Chunk<K, V>>>>;

/// A table of one value.
pub type Cell<V> = Table<(), V>;

pub(super) struct Row<K, V> {
    pub key: K,
    pub value: Arc<V>,
    pub reads: Option<Arc<Reads>>,
}

struct Chunk<K, V> {
    rows: [Option<Row<K, V>>; CHUNK_ROWS],
    /// A bit for each row that is there.
    present: u32,
    filter: Option<Arc<Filter>>,
}

impl Slot for () {
    fn slot(self) -> usize {
        0
    }
}

impl<K: Slot> Slot for Option<K> {
    fn slot(self) -> usize {
        self.map_or(0, |key| key.slot() + 1)
    }
}

impl<K: Slot, V> Table<K, V> {
    pub fn id(&self) -> TableId {
        self.id
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.depend_on(key);
        self.row(key).map(|row| &*row.value)
    }

    pub fn depend_on(&self, key: K) {
        reads::read_row(self.id, key.slot(), self.rows / 2);
    }

    /// [`Self::depend_on`], for many keys that all differ.
    pub fn depend_on_each(&self, keys: &[K]) {
        reads::read_rows(self.id, keys.iter().map(|key| key.slot()), self.rows / 2);
    }

    pub fn contains(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    pub fn is_empty(&self) -> bool {
        reads::read_row(self.id, EMPTINESS, usize::MAX);
        self.rows == 0
    }

    /// For code that goes on to read most rows, which then need not be noted one by one.
    pub fn depend_on_all(&self) {
        reads::read_whole(self.id);
    }

    /// Every row, sorted by key.
    pub fn all(&self) -> Vec<(K, &V)> {
        reads::read_whole(self.id);
        let mut rows: Vec<_> = self.rows().map(|row| (row.key, &*row.value)).collect();
        rows.sort_by_key(|(key, _)| *key);
        rows
    }

    /// Sorted.
    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.all().into_iter().map(|(key, _)| key)
    }

    pub(super) fn row(&self, key: K) -> Option<&Row<K, V>> {
        self.chunks.get(key.slot() / CHUNK_ROWS)?.as_ref()?.rows[key.slot() % CHUNK_ROWS].as_ref()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row<K, V>> {
        self.chunks.iter().flatten().flat_map(|chunk| chunk.rows.iter().flatten())
    }

    /// Every row whose reads are hit, and some others.
    pub(super) fn rows_at_risk<'a>(&'a self, changes: &'a Changes) -> impl Iterator<Item = &'a Row<K, V>> {
        let is_at_risk = |chunk: &&Arc<Chunk<K, V>>| chunk.filter.as_ref().is_some_and(|all| all.may_be_hit(changes));
        self.chunks.iter().flatten().filter(is_at_risk).flat_map(|chunk| chunk.rows.iter().flatten())
    }

    /// The keys that `other` lacks.
    pub(super) fn keys_beyond<W>(&self, other: &Table<K, W>) -> Vec<K> {
        let mut keys = Vec::new();
        for (at, chunk) in self.chunks.iter().enumerate().filter_map(|(at, chunk)| Some((at, chunk.as_ref()?))) {
            let beyond = chunk.present & !other.chunk(at).map_or(0, |other| other.present);
            if beyond != 0 {
                let rows = chunk.rows.iter().enumerate().filter(|(bit, _)| beyond >> bit & 1 == 1);
                keys.extend(rows.flat_map(|(_, row)| row).map(|row| row.key));
            }
        }
        keys
    }

    /// Gives a key a row, or none.
    pub(super) fn put(&mut self, key: K, row: Option<Row<K, V>>) {
        let (at, bit) = (key.slot() / CHUNK_ROWS, key.slot() % CHUNK_ROWS);
        let chunks = Arc::make_mut(&mut self.chunks);
        if at >= chunks.len() {
            chunks.resize(at + 1, None);
        }
        let empty = || Arc::new(Chunk { rows: [const { None }; CHUNK_ROWS], present: 0, filter: None });
        let chunk = Arc::make_mut(chunks[at].get_or_insert_with(empty));
        if let Some(reads) = row.as_ref().and_then(|row| row.reads.as_ref()) {
            Arc::make_mut(chunk.filter.get_or_insert_with(|| Arc::new(Filter::EMPTY))).add(reads);
        }
        self.rows = self.rows + usize::from(row.is_some()) - usize::from(chunk.rows[bit].is_some());
        chunk.present = chunk.present & !(1 << bit) | u32::from(row.is_some()) << bit;
        chunk.rows[bit] = row;
    }

    fn chunk(&self, at: usize) -> Option<&Chunk<K, V>> {
        self.chunks.get(at)?.as_deref()
    }
}

impl<V> Cell<V> {
    pub fn value(&self) -> &V {
        &self[()]
    }
}

/// For a key that is known to have a row.
impl<K: Slot, V> std::ops::Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        self.get(key).expect("the id is one of this revision's")
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { id: TableId::UNSET, chunks: Arc::default(), rows: 0, reads: None }
    }
}

impl<K, V> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        Self { id: self.id, chunks: self.chunks.clone(), rows: self.rows, reads: self.reads.clone() }
    }
}

impl<K: Copy, V> Clone for Row<K, V> {
    fn clone(&self) -> Self {
        Self { key: self.key, value: self.value.clone(), reads: self.reads.clone() }
    }
}

impl<K: Copy, V> Clone for Chunk<K, V> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), present: self.present, filter: self.filter.clone() }
    }
}

/// By keys and values, however they came about.
impl<K: Slot, V: PartialEq> PartialEq for Table<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.all() == other.all()
    }
}

impl<K: Slot + fmt::Debug, V: fmt::Debug> fmt::Debug for Table<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.all()).finish()
    }
}
