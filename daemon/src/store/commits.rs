//! What the heal ledger knows of each commit, by the commit's id.

use bincode::{Decode, Encode};
use redb::{ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition, TableError};

use super::{Store, row};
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
                let Some(row) = row::encode(&commit) else { continue };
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
        self.store.with(|_| Ok(table.get(id.as_bytes())?.and_then(|found| row::decode(found.value()))))?
    }
}
