//! The index: what is known about blobs and commits, by their ids. Holds nothing that can go stale, and may be lost.

pub mod answers;
mod commits;
mod facts;
mod row;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use base::lock;
use redb::{
    Database, DatabaseError, ReadOnlyTable, ReadableDatabase, TableDefinition, TableError, TableHandle,
    WriteTransaction,
};

pub use self::commits::CommitTable;
pub use self::facts::{FactCache, Unavailable};
use crate::location::{Location, create_folder, share_as_its_folder_is};

/// Decoded facts are kept elsewhere, so redb's own cache need hold little more than its inner pages.
const CACHE_BYTES: usize = 4 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(10);

type Table = ReadOnlyTable<&'static [u8], &'static [u8]>;
type Definition<'a> = TableDefinition<'a, &'static [u8], &'static [u8]>;

/// The redb database, opened on first use. Every user must be able to do without it.
pub struct Store {
    file: Option<PathBuf>,
    /// A folder that the user names may lie anywhere. To make the parents of our own would bring a deleted repository back.
    may_make_parents: bool,
    state: Mutex<State>,
}

enum State {
    Closed,
    Open(Arc<Database>),
    Unavailable { since: Instant, why: String },
}

impl Store {
    fn new(file: Option<PathBuf>) -> Self {
        Self { file, may_make_parents: false, state: Mutex::new(State::Closed) }
    }

    pub fn at(location: &Location) -> Self {
        let mut store = Self::new(location.index_file());
        store.may_make_parents = location.cache != location.own_folder();
        store
    }

    /// Runs `work` on the database. None where there is none to be had (another process holds it, or the disk is
    /// full or read-only), or where `work` fails: the file then counts as damaged, and is started afresh.
    fn with<T>(&self, work: impl FnOnce(&Database) -> Result<T, redb::Error>) -> Option<T> {
        let database = self.database()?;
        // redb panics on a page that was damaged after it was opened.
        let why = match catch_unwind(AssertUnwindSafe(|| work(&database))) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it is damaged".to_owned(),
        };
        let mut state = lock(&self.state);
        if matches!(&*state, State::Open(open) if Arc::ptr_eq(open, &database)) {
            self.file.iter().for_each(|file| drop(fs::remove_file(file)));
            *state = State::Unavailable { since: Instant::now(), why };
        }
        let _ = catch_unwind(AssertUnwindSafe(|| drop(database)));
        None
    }

    /// Begins a read transaction. A table that does not exist yet is none, and no damage.
    fn read(&self, table: Definition<'_>) -> Option<Table> {
        self.with(|database| match database.begin_read()?.open_table(table) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            opened => Ok(Some(opened?)),
        })?
    }

    pub fn close(&self) {
        let state = std::mem::replace(&mut *lock(&self.state), State::Closed);
        // Closing writes to the file, which may have been damaged meanwhile.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(state)));
    }

    /// So that the next use starts a new file, where somebody has deleted the open one.
    fn close_if_deleted(&self) {
        if self.problem().is_none() && self.file.as_ref().is_some_and(|file| !file.exists()) {
            self.close();
        }
    }

    /// Why nothing is being saved, if that is so.
    pub fn problem(&self) -> Option<String> {
        match &*lock(&self.state) {
            State::Unavailable { why, .. } => Some(why.clone()),
            _ => None,
        }
    }

    fn database(&self) -> Option<Arc<Database>> {
        let file = self.file.as_ref()?;
        let mut state = lock(&self.state);
        match &*state {
            State::Open(database) => return Some(database.clone()),
            State::Unavailable { since, .. } if since.elapsed() < RETRY_AFTER => return None,
            _ => {}
        }
        let opened = open_or_replace(file, self.may_make_parents).map(Arc::new);
        *state = match opened.clone() {
            Ok(database) => State::Open(database),
            Err(why) => State::Unavailable { since: Instant::now(), why },
        };
        opened.ok()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

/// Deletes what other versions of this program have stored under `prefix`.
fn delete_other_tables(transaction: &WriteTransaction, prefix: &str, own: impl TableHandle) -> Result<(), redb::Error> {
    let tables: Vec<_> = transaction.list_tables()?.collect();
    for table in tables.into_iter().filter(|table| table.name().starts_with(prefix) && table.name() != own.name()) {
        transaction.delete_table(table)?;
    }
    Ok(())
}

fn open_or_replace(file: &Path, may_make_parents: bool) -> Result<Database, String> {
    if let Some(folder) = file.parent()
        && (create_folder(folder).is_ok() || may_make_parents && fs::create_dir_all(folder).is_ok())
        && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
    {
        // Some CI caches must lie inside the working tree, where the index would otherwise be a change.
        let _ = fs::write(folder.join(".gitignore"), "*\n");
    }
    let open = || {
        let opened = Database::builder().set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true).create(file);
        opened.inspect(|_| share_as_its_folder_is(file))
    };
    match catch_unwind(open) {
        Ok(Ok(database)) => Ok(database),
        Ok(Err(DatabaseError::DatabaseAlreadyOpen)) => Err("another process holds it".to_owned()),
        _ => {
            let _ = fs::remove_file(file);
            open().map_err(|error| error.to_string())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_the_user_names_gets_its_parents() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("deleted");
        let opens = |cache: &str| {
            let location =
                Location { root: root.clone(), git_dir: Some(root.join(".git")), cache: Some(root.join(cache)) };
            Store::at(&location).database().is_some()
        };
        assert!(!opens(".git/e2e-impactd") && !root.exists());
        assert!(opens("caches/index"));
    }
}
