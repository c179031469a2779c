//! What the heal ledger knows of each commit, by the commit's id.

use bincode::{Decode, Encode};
use redb::{ReadOnlyTable, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition, TableError};

use super::{Store, delete_other_tables, row};
use crate::git::CommitId;

/// Raise the number when a row would hold something else.
const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("commits 1");
const TABLE_PREFIX: &str = "commits ";
/// The rows are checked against the repository whenever their number passes a multiple of this.
const PRUNE_EVERY: u64 = 1_024;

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

    /// Now and then this also drops the rows of commits that no longer `exist`, as after a rebase and `git gc`.
    pub fn save_commits<T: Encode>(&self, mut commits: Vec<(CommitId, T)>, exists: impl Fn(CommitId) -> bool) {
        if commits.is_empty() {
            return;
        }
        commits.sort_by_key(|(id, _)| *id);
        self.with(|database| {
            let mut transaction = database.begin_write()?;
            transaction.set_quick_repair(true);
            delete_other_tables(&transaction, TABLE_PREFIX, TABLE)?;
            let mut table = transaction.open_table(TABLE)?;
            let before = table.len()?;
            for (id, commit) in commits {
                let Some(row) = row::encode(&commit) else { continue };
                table.insert(id.as_bytes(), &row[..])?;
            }
            if before > 0 && before / PRUNE_EVERY != table.len()? / PRUNE_EVERY {
                table.retain(|id, _| gix::oid::try_from_bytes(id).is_ok_and(|id| exists(id.to_owned())))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_commits_that_are_gone_are_pruned() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path().join("index.redb")));
        let id = |number: u64| CommitId::from_hex(format!("{number:040x}").as_bytes()).unwrap();
        let save = |numbers: std::ops::Range<u64>| {
            store.save_commits(numbers.map(|number| (id(number), number)).collect(), |commit| commit != id(1));
            [0, 1].map(|number| store.commit_rows().get::<u64>(id(number)))
        };
        assert_eq!(save(0..2), [Some(0), Some(1)]);
        assert_eq!(save(2..PRUNE_EVERY), [Some(0), None]);
    }
}
