//! What the heal ledger knows of each commit, by the commit's id.

use bincode::{Decode, Encode};
use redb::{ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition, TableError};
use xxhash_rust::xxh3::xxh3_64;

use super::Store;
use crate::git::CommitId;

/// Raise the number when a row would hold something else.
const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("commits 1");

/// One read transaction.
pub struct CommitRows<'a> {
    store: &'a Store,
    table: Option<ReadOnlyTable<&'static [u8], &'static [u8]>>,
}

impl Store {
    pub fn commit_rows(&self) -> CommitRows<'_> {
        let table = self.with(|database| match database.begin_read()?.open_table(TABLE) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            opened => Ok(Some(opened?)),
        });
        CommitRows { store: self, table: table.flatten() }
    }

    pub fn save_commits<T: Encode>(&self, mut commits: Vec<(CommitId, T)>) {
        if commits.is_empty() {
            return;
        }
        commits.sort_by_key(|(id, _)| *id);
        self.with(|database| {
            let mut transaction = database.begin_write()?;
            transaction.set_quick_repair(true);
            let mut table = transaction.open_table(TABLE)?;
            for (id, commit) in commits {
                let Ok(mut row) = bincode::encode_to_vec(commit, bincode::config::standard()) else { continue };
                row.extend(xxh3_64(&row).to_le_bytes());
                table.insert(id.as_bytes(), &row[..])?;
            }
            drop(table);
            Ok(transaction.commit()?)
        });
    }
}

impl CommitRows<'_> {
    pub fn get<T: Decode<()>>(&self, id: CommitId) -> Option<T> {
        let table = self.table.as_ref()?;
        let decode = |row: &[u8]| {
            let (encoded, checksum) = row.split_last_chunk()?;
            (xxh3_64(encoded) == u64::from_le_bytes(*checksum)).then_some(())?;
            Some(bincode::decode_from_slice(encoded, bincode::config::standard()).ok()?.0)
        };
        self.store.with(|_| Ok(table.get(id.as_bytes())?.and_then(|row| decode(row.value()))))?
    }
}
