//! Ids that last for the life of the process, so that one new file leaves every other id as it was.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Bound, Deref};
use std::sync::Mutex;

use e2e_impactd_proto::terms::Place;

use crate::lock;
use crate::repo_path::RepoPath;
use crate::tables::Slot;

/// The room left after a rank, for the values that may later sort between it and the next.
const RANK_STEP: u64 = 1 << 32;

/// The one copy of a value. Ids sort as their values do, whatever the order in which they were made, so nothing that
/// is worked out from them depends on what the process saw before.
pub struct Id<T: 'static>(&'static Entry<T>);

pub type FileId = Id<RepoPath>;

pub trait Interned: Ord + Sync + Sized + 'static {
    fn interner() -> &'static Interner<Self>;
}

pub struct Interner<T: 'static>(Mutex<BTreeMap<&'static T, Id<T>>>);

/// A set with no order and no iteration, for quick tests of membership.
pub struct IdSet<T>(Vec<u64>, PhantomData<T>);

struct Entry<T> {
    /// Never less than the rank of a lesser value, so that most comparisons need not read the values.
    rank: u64,
    slot: u32,
    value: T,
}

/// Gives a type its [`Interner`].
#[macro_export]
macro_rules! interned {
    ($value:ty) => {
        impl $crate::ids::Interned for $value {
            fn interner() -> &'static $crate::ids::Interner<Self> {
                static INTERNER: $crate::ids::Interner<$value> = $crate::ids::Interner::empty();
                &INTERNER
            }
        }
    };
}

interned!(RepoPath);
interned!(Place);

impl<T> Interner<T> {
    pub const fn empty() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }
}

impl<T: Interned> Id<T> {
    pub fn of(value: T) -> Self {
        let mut known = lock(&T::interner().0);
        let below = known.range::<T, _>((Bound::Unbounded, Bound::Included(&value))).next_back().map(|(_, id)| *id);
        if let Some(id) = below.filter(|id| **id == value) {
            return id;
        }
        let above = known.range::<T, _>((Bound::Excluded(&value), Bound::Unbounded)).next().map(|(_, id)| *id);
        let (low, high) = (below.map_or(0, |id| id.0.rank), above.map_or(u64::MAX, |id| id.0.rank));
        // Values mostly come in ascending order, so most of the room is left above.
        let rank = low + ((high - low) / 8).min(RANK_STEP);
        let entry = Box::leak(Box::new(Entry { rank, slot: known.len() as u32, value }));
        known.insert(&entry.value, Self(entry));
        Self(entry)
    }
}

impl<T> Id<T> {
    pub fn value(self) -> &'static T {
        &self.0.value
    }
}

impl FileId {
    /// Whether or not there is such a file.
    pub fn named(path: &str) -> Self {
        Self::of(RepoPath::new(path))
    }

    pub fn path(self) -> &'static str {
        self.value()
    }
}

impl<T> IdSet<T> {
    /// Whether it was new.
    pub fn insert(&mut self, id: Id<T>) -> bool {
        let (word, bit) = (id.0.slot as usize / 64, 1 << (id.0.slot % 64));
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        let is_new = self.0[word] & bit == 0;
        self.0[word] |= bit;
        is_new
    }

    pub fn contains(&self, id: Id<T>) -> bool {
        self.0.get(id.0.slot as usize / 64).is_some_and(|word| word >> (id.0.slot % 64) & 1 == 1)
    }
}

impl<T> Default for IdSet<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T> FromIterator<Id<T>> for IdSet<T> {
    fn from_iter<I: IntoIterator<Item = Id<T>>>(ids: I) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}

impl<T: Ord + Sync> Slot for Id<T> {
    fn slot(self) -> usize {
        self.0.slot as usize
    }
}

impl<T> Deref for Id<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Id<T> {}

impl<T: Ord> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        self.0.rank.cmp(&other.0.rank).then_with(|| self.0.value.cmp(&other.0.value))
    }
}

impl<T: Ord> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Number(u32);
    interned!(Number);

    #[test]
    fn ids_sort_as_their_values_even_once_ranks_run_out() {
        let closing_in = (0..500).flat_map(|step| [step, 1_000 - step]);
        let mut ids: Vec<_> = closing_in.map(|number| Id::of(Number(number))).collect();
        ids.sort();
        assert!(ids.is_sorted_by_key(|id| id.value().0));
        assert!(ids.windows(2).any(|pair| pair[0].0.rank == pair[1].0.rank));
        assert_eq!(Id::of(Number(7)), ids[7]);
    }
}
