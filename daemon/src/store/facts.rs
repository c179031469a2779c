//! Each blob's facts: in memory, else in the database, else extracted.

use std::any::Any;
use std::mem;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bincode::{Decode, Encode};
use redb::{ReadOnlyTable, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition, TableError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Store, delete_other_tables, row};
use crate::extract::{self, Facts, Grammar, Script};
use crate::snapshot::BlobId;
use crate::threads::lock;

const TABLE_PREFIX: &str = "facts ";
/// How many facts that nothing uses may gather in memory, and in the database, before they are pruned.
const SPARE_IN_MEMORY: usize = 256;
const SPARE_ROWS: usize = 2_000;

type Table = ReadOnlyTable<&'static [u8], &'static [u8]>;

/// Why a blob's content cannot be had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unavailable {
    TooLarge,
    Missing,
}

/// Something that is extracted from a blob.
pub trait Extracted: Encode + Decode<()> + Send + Sync + 'static {
    const KIND: u8;
    /// With a script that was made on the way, and is likely to be asked for.
    fn extract(grammar: Grammar, bytes: &[u8]) -> (Self, Option<Script>);
    fn unreadable(problem: &str) -> Self;
}

impl Extracted for Facts {
    const KIND: u8 = 0;

    fn extract(grammar: Grammar, bytes: &[u8]) -> (Self, Option<Script>) {
        extract::facts_and_likely_script(grammar, bytes)
    }

    fn unreadable(problem: &str) -> Self {
        Self::unreadable(problem)
    }
}

impl Extracted for Script {
    const KIND: u8 = 1;

    fn extract(grammar: Grammar, bytes: &[u8]) -> (Self, Option<Script>) {
        (extract::script(grammar, bytes), None)
    }

    fn unreadable(problem: &str) -> Self {
        Self::unreadable(problem)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(BlobId, Grammar, u8);

impl Key {
    fn bytes(self) -> Vec<u8> {
        [self.0.as_bytes(), &[self.1 as u8, self.2]].concat()
    }
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    /// Whether it was asked for since the last pruning.
    used: bool,
}

pub struct FactCache {
    pub store: Store,
    /// Names the extractor, whose facts no other extractor may read.
    table_name: String,
    memory: Mutex<FxHashMap<Key, Entry>>,
    size_when_pruned: AtomicUsize,
    /// One read transaction serves a whole request. The inner none says that there is nothing to read.
    reader: Mutex<Option<Option<Arc<Table>>>>,
    unsaved: Mutex<Vec<(Key, Vec<u8>)>>,
    /// Held while saving, so that whoever saves last knows that all is on disk.
    saving: Mutex<()>,
    parsed: AtomicU64,
}

impl FactCache {
    pub fn new(store: Store) -> Self {
        let extractor = concat!(env!("CARGO_PKG_VERSION"), " ", env!("EXTRACTOR_FINGERPRINT"));
        Self {
            store,
            table_name: format!("{TABLE_PREFIX}{extractor}"),
            memory: Mutex::default(),
            size_when_pruned: AtomicUsize::new(0),
            reader: Mutex::default(),
            unsaved: Mutex::default(),
            saving: Mutex::default(),
            parsed: AtomicU64::new(0),
        }
    }

    /// How many files this process has parsed.
    pub fn files_parsed(&self) -> u64 {
        self.parsed.load(Relaxed)
    }

    pub fn get<T: Extracted>(
        &self,
        blob: BlobId,
        grammar: Grammar,
        content: impl FnOnce() -> Result<Vec<u8>, Unavailable>,
    ) -> Arc<T> {
        let key = Key(blob, grammar, T::KIND);
        if let Some(entry) = lock(&self.memory).get_mut(&key)
            && let Ok(value) = entry.value.clone().downcast()
        {
            entry.used = true;
            return value;
        }
        let value =
            Arc::new(match self.load(key).ok_or(()).or_else(|()| content().map(|bytes| self.extract(key, &bytes))) {
                Ok(value) => value,
                Err(Unavailable::TooLarge) => {
                    T::unreadable(&format!("it is larger than {} MiB", extract::MAX_FILE_BYTES >> 20))
                }
                Err(Unavailable::Missing) => return Arc::new(T::unreadable("its content could not be read")),
            });
        lock(&self.memory).insert(key, Entry { value: value.clone(), used: true });
        value
    }

    /// Ends a request: lets go of the read transaction, and of facts that nothing has wanted for a while.
    pub fn release(&self) {
        *lock(&self.reader) = None;
        let mut memory = lock(&self.memory);
        if memory.len() > self.size_when_pruned.load(Relaxed) + SPARE_IN_MEMORY {
            memory.retain(|_, entry| mem::take(&mut entry.used) || Arc::strong_count(&entry.value) > 1);
            self.size_when_pruned.store(memory.len(), Relaxed);
        }
    }

    pub fn has_unsaved(&self) -> bool {
        !lock(&self.unsaved).is_empty()
    }

    /// Writes what was extracted since the last call, and prunes the database once most of it is out of use.
    pub fn save(&self) {
        let _saving = lock(&self.saving);
        let mut rows: Vec<_> =
            mem::take(&mut *lock(&self.unsaved)).into_iter().map(|(key, row)| (key.bytes(), row)).collect();
        if rows.is_empty() {
            return;
        }
        rows.sort_unstable();
        self.store.close_if_deleted();
        self.store.with(|database| {
            let mut transaction = database.begin_write()?;
            transaction.set_quick_repair(true);
            delete_other_tables(&transaction, TABLE_PREFIX, self.table())?;
            let mut table = transaction.open_table(self.table())?;
            for (key, row) in rows {
                table.insert(&key[..], &row[..])?;
            }
            let in_use = lock(&self.memory).len();
            if table.len()? as usize > 2 * in_use + SPARE_ROWS {
                let wanted: FxHashSet<_> = lock(&self.memory).keys().map(|key| key.bytes()).collect();
                table.retain(|key, _| wanted.contains(key))?;
            }
            drop(table);
            Ok(transaction.commit()?)
        });
    }

    fn table(&self) -> TableDefinition<'_, &'static [u8], &'static [u8]> {
        TableDefinition::new(&self.table_name)
    }

    fn extract<T: Extracted>(&self, key: Key, bytes: &[u8]) -> T {
        let (value, script) = T::extract(key.1, bytes);
        self.parsed.fetch_add(u64::from(T::KIND == Facts::KIND), Relaxed);
        self.save_later(key, &value);
        if let Some(script) = script {
            let key = Key(key.0, key.1, Script::KIND);
            self.save_later(key, &script);
            lock(&self.memory).insert(key, Entry { value: Arc::new(script), used: false });
        }
        value
    }

    fn save_later(&self, key: Key, value: &impl Encode) {
        let row = row::encode(value);
        lock(&self.unsaved).extend(row.map(|row| (key, row)));
    }

    fn load<T: Extracted>(&self, key: Key) -> Option<T> {
        let table = lock(&self.reader).get_or_insert_with(|| self.begin_reading()).clone()?;
        self.store.with(|_| Ok(table.get(&key.bytes()[..])?.and_then(|found| row::decode(found.value()))))?
    }

    fn begin_reading(&self) -> Option<Arc<Table>> {
        self.store.with(|database| match database.begin_read()?.open_table(self.table()) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            opened => Ok(Some(Arc::new(opened?))),
        })?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_code_is_read_once_for_its_facts_and_its_script() {
        let cache = FactCache::new(Store::new(None));
        let blob = BlobId::null(gix::hash::Kind::Sha1);
        let spec = b"test('home', async ({ page }) => { await page.goto('/'); });";
        cache.get::<Facts>(blob, Grammar::TypeScript, || Ok(spec.to_vec()));
        let script = cache.get::<Script>(blob, Grammar::TypeScript, || Err(Unavailable::Missing));
        assert_eq!((script.items.len(), &script.problem), (1, &None));
    }
}
