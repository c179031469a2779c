//! The ways in which a table follows from those before it.

use std::any::Any;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::{cancel, patched};
use super::reads::{self, Changes, EMPTINESS, Reads};
use super::table::Row;
use super::table_set::{TableId, TableSet};
use super::{Cell, Index, Slot, Table};

/// One pass over a revision's tables, which must come in the same order every time.
pub struct Update {
    pub(super) changes: Changes,
    /// For each table so far, its rows that changed: a `Vec<Changed<K, V>>`.
    changed_rows: Vec<Box<dyn Any + Send + Sync>>,
    is_first: bool,
    work: Work,
}

/// How many computations an update ran for each table.
#[derive(Debug, Clone, Default)]
pub struct Work(Vec<(&'static str, usize)>);

struct Changed<K, V> {
    key: K,
    old: Option<Arc<V>>,
    new: Option<Arc<V>>,
}

/// A row's new value, which is the old `Arc` if nothing differs, and its reads.
type Outcome<K, V> = (K, Option<(Arc<V>, Option<Arc<Reads>>)>);

impl Update {
    /// `is_first` says that the revision is empty, so that nothing can have read what changes.
    pub fn new(is_first: bool) -> Self {
        Self { changes: Changes::new(), changed_rows: Vec::new(), is_first, work: Work::default() }
    }

    pub fn into_work(self) -> Work {
        self.work
    }

    /// Rows that come from outside. Each of `keys` counts as changed, and loses its row if `read` gives none.
    pub fn set<K: Slot, I: Sync, V: Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        table: &Table<K, V>,
        keys: &[(K, I)],
        read: impl Fn(K, &I) -> Option<V> + Sync,
    ) -> Table<K, V> {
        let outcomes = each(keys, |(key, input)| (*key, read(*key, input).map(|value| (Arc::new(value), None))));
        self.apply(name, table, keys.len(), outcomes)
    }

    /// One memo for each key of `domain`.
    pub fn derive<K: Slot, D, V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        table: &Table<K, V>,
        domain: &Table<K, D>,
        compute: impl Fn(K) -> V + Sync,
    ) -> Table<K, V> {
        let stale = self.stale(table, domain, TableSet::ALL);
        let outcomes = each(&stale, |&key| self.memo(table, key, || compute(key)));
        self.apply(name, table, stale.len(), outcomes.into_iter().chain(dropped(table, domain)))
    }

    /// [`Self::derive`], where up to `batch` neighbouring keys share most of their work, which `prepare` does. Its reads
    /// are no row's, so `compute` must read again all that its own part of that work depends on. It is given the
    /// place of its key in the batch.
    pub fn derive_in_batches<K: Slot, D, P, V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        (table, domain): (&Table<K, V>, &Table<K, D>),
        batch: usize,
        prepare: impl Fn(&[K]) -> P + Sync,
        compute: impl Fn(&P, usize, K) -> V + Sync,
    ) -> Table<K, V> {
        let mut stale = self.stale(table, domain, TableSet::ALL);
        stale.sort_unstable();
        let batches: Vec<_> = stale.chunks(batch.min(stale.len() / rayon::current_num_threads() + 1)).collect();
        let outcomes = each(&batches, |keys| {
            let prepared = prepare(keys);
            Vec::from_iter(
                keys.iter().enumerate().map(|(at, &key)| self.memo(table, key, || compute(&prepared, at, key))),
            )
        });
        self.apply(name, table, stale.len(), outcomes.into_iter().flatten().chain(dropped(table, domain)))
    }

    /// [`Self::derive`], where there is a short way from a row's old value to its new one, given that nothing that it
    /// read has changed but `amended_for`. `amend` must give what `compute` would.
    pub fn derive_or_amend<K: Slot, D, V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        (table, domain): (&Table<K, V>, &Table<K, D>),
        compute: impl Fn(K) -> V + Sync,
        amended_for: TableId,
        amend: impl Fn(K, &V) -> V + Sync,
    ) -> Table<K, V> {
        let stale = self.stale(table, domain, TableSet::ALL);
        let others = TableSet::ALL.without(amended_for);
        let amendable = |key: K| {
            let row = table.row(key)?;
            row.reads.as_ref().filter(|reads| !reads.are_hit(&self.changes, others)).map(|reads| (&row.value, reads))
        };
        let outcomes = each(&stale, |&key| {
            let Some((old, old_reads)) = amendable(key) else { return Some(self.memo(table, key, || compute(key))) };
            let (value, reads) = self.record(|| amend(key, old));
            let reads = if reads == Reads::default() { old_reads.clone() } else { Arc::new(reads.union(old_reads)) };
            let is_unchanged = value == **old && reads == *old_reads;
            (!is_unchanged).then(|| (key, Some((kept_if_equal(table, key, value), Some(reads)))))
        });
        let computed = stale.iter().filter(|&&key| amendable(key).is_none()).count();
        self.apply(name, table, computed, outcomes.into_iter().flatten().chain(dropped(table, domain)))
    }

    /// A part of each row of `source`. `part` is a plain function, so it can read nothing else.
    pub fn project<K: Slot, S: Send + Sync + 'static, V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        table: &Table<K, V>,
        source: &Table<K, S>,
        part: fn(&S) -> V,
    ) -> Table<K, V> {
        let changed = self.changed_rows_of(source);
        let outcomes = each(changed, |Changed { key, new, .. }| {
            (*key, new.as_ref().map(|row| (kept_if_equal(table, *key, part(row)), None)))
        });
        self.apply(name, table, outcomes.len(), outcomes)
    }

    /// One memo that gives every row. Only the rows that differ count as changed.
    pub fn scatter<K: Slot, V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        table: &Table<K, V>,
        compute: impl FnOnce() -> Vec<(K, V)>,
    ) -> Table<K, V> {
        if table.reads.as_ref().is_some_and(|reads| !reads.are_hit(&self.changes, TableSet::ALL)) {
            return self.apply(name, table, 0, []);
        }
        let (rows, reads) = self.record(compute);
        let mut is_kept = vec![false; rows.iter().map(|(key, _)| key.slot() + 1).max().unwrap_or(0)];
        let mut outcomes = Vec::new();
        for (key, value) in rows {
            is_kept[key.slot()] = true;
            if table.row(key).is_none_or(|row| *row.value != value) {
                outcomes.push((key, Some((Arc::new(value), None))));
            }
        }
        let gone = table.rows().map(|row| row.key).filter(|key| is_kept.get(key.slot()) != Some(&true));
        outcomes.extend(gone.map(|key| (key, None)));
        let mut new = self.apply(name, table, 1, outcomes);
        new.reads = Some(Arc::new(reads));
        new
    }

    /// One memo.
    pub fn compute<V: PartialEq + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        cell: &Cell<V>,
        compute: impl FnOnce() -> V,
    ) -> Cell<V> {
        self.scatter(name, cell, || vec![((), compute())])
    }

    /// What the rows of `source` give, grouped by key and sorted. `items` is a plain function, so it can read nothing else.
    pub fn invert<K: Slot, T: Ord + Clone + Send + Sync + 'static, S: Slot, V: Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        index: &Index<K, T>,
        source: &Table<S, V>,
        items: fn(S, &V) -> Vec<(K, T)>,
    ) -> Index<K, T> {
        let changed = self.changed_rows_of(source);
        let deltas = each(changed, |Changed { key, old, new }| {
            let [mut removed, mut added] =
                [old, new].map(|row| row.as_ref().map_or(Vec::new(), |row| items(*key, row)));
            if !removed.is_empty() {
                removed.sort();
                added.sort();
                cancel(&mut removed, &mut added);
            }
            (removed, added)
        });
        let mut by_key: FxHashMap<usize, (K, Vec<T>, Vec<T>)> = FxHashMap::default();
        for (removed, added) in deltas {
            let marked =
                removed.into_iter().map(|item| (item, false)).chain(added.into_iter().map(|item| (item, true)));
            for ((key, item), is_added) in marked {
                let (_, removed, added) = by_key.entry(key.slot()).or_insert_with(|| (key, Vec::new(), Vec::new()));
                if is_added { added } else { removed }.push(item);
            }
        }
        let patch = |(key, mut removed, mut added): (K, Vec<T>, Vec<T>)| {
            removed.sort();
            added.sort();
            let mut items = patched(index.row(key).map_or(&[], |row| &row.value[..]), removed, added);
            items.shrink_to_fit();
            (key, (!items.is_empty()).then(|| (kept_if_equal(index, key, items), None)))
        };
        let patches: Vec<_> = by_key.into_values().collect();
        let outcomes: Vec<_> = patches.into_par_iter().with_min_len(256).map(patch).collect();
        self.apply(name, index, outcomes.len(), outcomes)
    }

    /// The rows of a table that this update has changed, before and after. None where nothing can have read them.
    pub fn differences<K: Slot, V: 'static>(
        &self,
        table: &Table<K, V>,
    ) -> impl Iterator<Item = (K, Option<&V>, Option<&V>)> {
        let changed = if self.is_first { &[] } else { self.changed_rows_of(table) };
        changed.iter().map(|Changed { key, old, new }| (*key, old.as_deref(), new.as_deref()))
    }

    pub(super) fn is_first(&self) -> bool {
        self.is_first
    }

    /// For a table that keeps its own rows.
    pub(super) fn next_table(&mut self) -> TableId {
        let id = self.current_table();
        self.changed_rows.push(Box::new(()));
        id
    }

    fn changed_rows_of<K: Slot, V: 'static>(&self, source: &Table<K, V>) -> &[Changed<K, V>] {
        let changed = self.changed_rows[usize::from(source.id.0)].downcast_ref::<Vec<_>>();
        changed.expect("the source is a table of this update")
    }

    pub(super) fn current_table(&self) -> TableId {
        let id = TableId(self.changed_rows.len() as u8);
        assert!(id < TableId::UNSET, "a revision has too many tables");
        id
    }

    /// The keys of `domain` that have no row yet, or one that read something changed.
    fn stale<K: Slot, D, V>(&self, table: &Table<K, V>, domain: &Table<K, D>, among: TableSet) -> Vec<K> {
        assert!(domain.id < self.current_table(), "a table's domain must come before it");
        let is_hit = |row: &&Row<K, V>| row.reads.as_ref().is_some_and(|reads| reads.are_hit(&self.changes, among));
        let hit = table.rows_at_risk(&self.changes).filter(is_hit).map(|row| row.key);
        hit.filter(|&key| domain.row(key).is_some()).chain(domain.keys_beyond(table)).collect()
    }

    fn record<V>(&self, compute: impl FnOnce() -> V) -> (V, Reads) {
        let (value, reads) = reads::record(compute);
        assert!(reads.are_all_before(self.current_table()), "a phase read a table that comes after it");
        (value, reads)
    }

    fn memo<K: Slot, V: PartialEq>(&self, table: &Table<K, V>, key: K, compute: impl FnOnce() -> V) -> Outcome<K, V> {
        let (value, reads) = self.record(compute);
        (key, Some((kept_if_equal(table, key, value), Some(Arc::new(reads)))))
    }

    fn apply<K: Slot, V: Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        old: &Table<K, V>,
        computed: usize,
        outcomes: impl IntoIterator<Item = Outcome<K, V>>,
    ) -> Table<K, V> {
        let mut new = old.clone();
        new.id = self.current_table();
        let mut changed = Vec::new();
        for (key, outcome) in outcomes {
            let (before, after) = (old.row(key).map(|row| &row.value), outcome.as_ref().map(|(value, _)| value));
            if before.map(Arc::as_ptr) != after.map(Arc::as_ptr) {
                changed.push(Changed { key, old: before.cloned(), new: after.cloned() });
            }
            new.put(key, outcome.map(|(value, reads)| Row { key, value, reads }));
        }
        if !self.is_first {
            changed.iter().for_each(|row| self.changes.insert(new.id, row.key.slot()));
            if (old.rows == 0) != (new.rows == 0) {
                self.changes.insert(new.id, EMPTINESS);
            }
        }
        self.changed_rows.push(Box::new(changed));
        self.work.0.push((name, computed));
        new
    }
}

impl Work {
    /// None if no table has that name.
    pub fn on(&self, table: &str) -> Option<usize> {
        self.0.iter().find(|(name, _)| *name == table).map(|&(_, computed)| computed)
    }
}

fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Rows differ a thousandfold in cost, and a run that one thread has begun cannot be shared any more.
    items.par_iter().with_max_len((items.len() / 256).clamp(1, 16)).map(&work).collect()
}

fn dropped<K: Slot, V, D>(table: &Table<K, V>, domain: &Table<K, D>) -> impl Iterator<Item = Outcome<K, V>> {
    table.keys_beyond(domain).into_iter().map(|key| (key, None))
}

fn kept_if_equal<K: Slot, V: PartialEq>(table: &Table<K, V>, key: K, value: V) -> Arc<V> {
    table.row(key).filter(|row| *row.value == value).map_or_else(|| Arc::new(value), |row| row.value.clone())
}
