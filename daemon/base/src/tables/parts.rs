//! Lets a memo depend on less than a whole row.

use std::hash::Hash;

use super::index::with_hash;
use super::{ByName, Slot, Table, TableId, Update, named, reads};

/// Stands for parts of other tables' rows, each known by a number. It has no rows of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parts {
    id: TableId,
}

impl Parts {
    pub fn id(self) -> TableId {
        self.id
    }

    /// A row, of which the caller may look only at what `part` stands for.
    pub fn of<K: Slot, V>(self, table: &Table<K, V>, key: K, part: u64) -> Option<&V> {
        self.depend_on(part);
        table.row(key).map(|row| &*row.value)
    }

    /// [`ByName::named`], where the part is the name's [`super::hash_of`].
    pub fn named<T: Copy, N: Hash>(self, index: &ByName<T>, name: N) -> impl Iterator<Item = T> + use<'_, T, N> {
        let (bucket, (hash, ())) = named(name, ());
        with_hash(self.of(index, bucket, hash).map_or(&[], Vec::as_slice), hash)
    }

    pub fn depend_on(self, part: u64) {
        reads::read_row(self.id, part as usize, usize::MAX);
    }
}

impl Default for Parts {
    fn default() -> Self {
        Self { id: TableId::UNSET }
    }
}

impl Update {
    /// `changed` must hold every part that is not as it was in the revision before.
    pub fn parts(&mut self, changed: impl IntoIterator<Item = u64>) -> Parts {
        let id = self.next_table();
        changed.into_iter().for_each(|part| self.changes.insert(id, part as usize));
        Parts { id }
    }
}
