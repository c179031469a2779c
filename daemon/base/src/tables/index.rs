//! Tables that are another table turned around: for each key, the sorted items that its rows give.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::{Slot, Table};

const BUCKETS: u64 = 1 << 14;

pub type Index<K, T> = Table<K, Vec<T>>;

/// An index by anything that can be hashed. Items come from [`named`].
pub type ByName<T> = Index<Bucket, (u64, T)>;

/// Names that share one are read and changed together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bucket(u16);

impl Slot for Bucket {
    fn slot(self) -> usize {
        self.0.into()
    }
}

pub fn named<T>(name: impl Hash, item: T) -> (Bucket, (u64, T)) {
    let hash = hash_of(name);
    (Bucket((hash % BUCKETS) as u16), (hash, item))
}

/// Wide enough to stand for the value.
pub fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<K: Slot, T> Index<K, T> {
    pub fn items(&self, key: K) -> &[T] {
        self.get(key).map_or(&[], Vec::as_slice)
    }
}

impl<T: Copy> ByName<T> {
    /// Sorted.
    pub fn named<N: Hash>(&self, name: N) -> impl Iterator<Item = T> + use<'_, T, N> {
        let (bucket, (hash, ())) = named(name, ());
        with_hash(self.items(bucket), hash)
    }
}

/// The items of one name, among those of its bucket.
pub(super) fn with_hash<T: Copy>(bucket: &[(u64, T)], hash: u64) -> impl Iterator<Item = T> {
    bucket.iter().filter(move |(own, _)| *own == hash).map(|&(_, item)| item)
}

/// `old` without `removed` and with `added`. All are sorted, and an item may be there more than once.
pub(super) fn patched<T: Ord + Clone>(old: &[T], removed: Vec<T>, added: Vec<T>) -> Vec<T> {
    if old.is_empty() {
        return added;
    }
    let mut removed = removed.into_iter().peekable();
    let mut items: Vec<_> = old.iter().filter(|item| removed.next_if_eq(item).is_none()).cloned().collect();
    items.extend(added);
    // The standard sort merges two sorted runs in linear time.
    items.sort();
    items
}

/// Takes out of two sorted lists the items that both have.
pub(super) fn cancel<T: Ord>(one: &mut Vec<T>, other: &mut Vec<T>) {
    let mut others = std::mem::take(other).into_iter().peekable();
    one.retain(|item| {
        other.extend(std::iter::from_fn(|| others.next_if(|next| next < item)));
        others.next_if_eq(item).is_none()
    });
    other.extend(others);
}
