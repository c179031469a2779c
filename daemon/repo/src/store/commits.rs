//! What is known of each commit, by the commit's id.

use bincode::{Decode, Encode};
use redb::{ReadableTable, ReadableTableMetadata, TableDefinition};

use super::{Definition, Store, Table, delete_other_tables, row};
use crate::git::CommitId;

/// The rows are checked against the repository whenever their number passes a multiple of this.
const PRUNE_EVERY: u64 = 1_024;

#[derive(Clone, Copy)]
pub enum CommitTable {
    Ledger,
    ChangedPaths,
}

impl CommitTable {
    /// Raise a name's number when its rows would hold something else.
    fn name(self) -> &'static str {
        match self {
            Self::Ledger => "commits 1",
            Self::ChangedPaths => "changed paths 1",
        }
    }

    fn definition(self) -> Definition<'static> {
        TableDefinition::new(self.name())
    }
}

/// One read transaction.
pub struct CommitRows<'a> {
    store: &'a Store,
    table: Option<Table>,
}

impl Store {
    pub fn commit_rows(&self, which: CommitTable) -> CommitRows<'_> {
        CommitRows { store: self, table: self.read(which.definition()) }
    }

    /// Now and then this also drops the rows of commits that no longer `exist`, as after a rebase and `git gc`.
    pub fn save_commits<T: Encode>(
        &self,
        which: CommitTable,
        mut commits: Vec<(CommitId, T)>,
        exists: impl Fn(CommitId) -> bool,
    ) {
        if commits.is_empty() {
            return;
        }
        commits.sort_by_key(|(id, _)| *id);
        self.with(|database| {
            let mut transaction = database.begin_write()?;
            transaction.set_quick_repair(true);
            delete_other_tables(&transaction, which.name().trim_end_matches(char::is_numeric), which.definition())?;
            let mut table = transaction.open_table(which.definition())?;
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
            store.save_commits(CommitTable::Ledger, numbers.map(|number| (id(number), number)).collect(), |commit| {
                commit != id(1)
            });
            [0, 1].map(|number| store.commit_rows(CommitTable::Ledger).get::<u64>(id(number)))
        };
        assert_eq!(save(0..2), [Some(0), Some(1)]);
        assert_eq!(save(2..PRUNE_EVERY), [Some(0), None]);
    }
}
