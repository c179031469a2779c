//! Each blob's facts: in memory, else in the database, else extracted.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use base::library::{Extracted, Extractor, MAX_FILE_BYTES};
use base::lock;
use base::snapshot::BlobId;
use redb::{ReadableTable, ReadableTableMetadata, TableDefinition};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definition, Store, Table, delete_other_tables, row};

const TABLE_PREFIX: &str = "facts ";
/// How many facts that nothing uses may gather in memory, and in the database, before they are pruned.
const SPARE_IN_MEMORY: usize = 256;
const SPARE_ROWS: usize = 2_000;

/// Why a blob's content cannot be had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unavailable {
    TooLarge,
    Missing,
}

/// A blob, and the name of what reads it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(BlobId, &'static str);

impl Key {
    fn bytes(self) -> Vec<u8> {
        [self.0.as_bytes(), self.1.as_bytes()].concat()
    }
}

struct Entry {
    value: Extracted,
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
    /// `version` covers everything that extraction depends on.
    pub fn new(store: Store, version: &str) -> Self {
        Self {
            store,
            table_name: format!("{TABLE_PREFIX}{version}"),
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

    pub fn get(
        &self,
        blob: BlobId,
        extractor: &dyn Extractor,
        content: impl FnOnce() -> Result<Vec<u8>, Unavailable>,
    ) -> Extracted {
        let key = Key(blob, extractor.name());
        if let Some(entry) = lock(&self.memory).get_mut(&key) {
            entry.used = true;
            return entry.value.clone();
        }
        let value =
            match self.load(key, extractor).ok_or(()).or_else(|()| Ok(self.extract(key, extractor, &content()?))) {
                Ok(value) => value,
                Err(Unavailable::TooLarge) => {
                    extractor.unreadable(&format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20))
                }
                Err(Unavailable::Missing) => return extractor.unreadable("its content could not be read"),
            };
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

    fn table(&self) -> Definition<'_> {
        TableDefinition::new(&self.table_name)
    }

    fn extract(&self, key: Key, extractor: &dyn Extractor, bytes: &[u8]) -> Extracted {
        let (value, byproduct) = extractor.extract(bytes);
        self.parsed.fetch_add(u64::from(extractor.is_first_reading()), Relaxed);
        self.save_later(key, extractor, &value);
        if let Some((extractor, value)) = byproduct {
            let key = Key(key.0, extractor.name());
            self.save_later(key, extractor, &value);
            lock(&self.memory).insert(key, Entry { value, used: false });
        }
        value
    }

    fn save_later(&self, key: Key, extractor: &dyn Extractor, value: &Extracted) {
        let row = extractor.encode(value).map(|encoded| (key, row::sealed(encoded)));
        lock(&self.unsaved).extend(row);
    }

    fn load(&self, key: Key, extractor: &dyn Extractor) -> Option<Extracted> {
        let table = lock(&self.reader).get_or_insert_with(|| self.store.read(self.table()).map(Arc::new)).clone()?;
        self.store.with(|_| {
            Ok(table.get(&key.bytes()[..])?.and_then(|found| extractor.decode(row::unsealed(found.value())?)))
        })?
    }
}

#[cfg(test)]
mod tests {
    use base::library::Recipe;

    use super::*;

    #[test]
    fn a_byproduct_is_had_without_reading_the_file_again() {
        static LAST: Recipe<u8> =
            Recipe { name: "last", is_first_reading: false, extract: |_| (0, None), unreadable: |_| 0 };
        static FIRST: Recipe<u8> = Recipe {
            name: "first",
            is_first_reading: true,
            extract: |bytes| (bytes[0], Some((&LAST, Arc::new(bytes[1])))),
            unreadable: |_| 0,
        };
        let cache = FactCache::new(Store::new(None), "test");
        let blob = BlobId::null(gix::hash::Kind::Sha1);
        cache.get(blob, &FIRST, || Ok(vec![1, 2]));
        assert_eq!(cache.get(blob, &LAST, || Err(Unavailable::Missing)).downcast_ref(), Some(&2u8));
    }
}
