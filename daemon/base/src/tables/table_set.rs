//! Tables by their places in an update, and sets of them.

use std::array;
use std::ops::{BitAnd, BitOr};

/// A fourth would still fit a [`TableId`], and cost every memo 16 bytes.
const WORDS: usize = 3;
pub const MAX_TABLES: usize = WORDS * 64;

/// A table's place in the order of an update.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId(pub(super) u8);

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TableSet([u64; WORDS]);

impl TableId {
    /// Of a table that no update has reached yet. Reading it is a fault in the order of the phases.
    pub(super) const UNSET: Self = Self((MAX_TABLES - 1) as u8);

    fn word_and_bit(self) -> (usize, u64) {
        (usize::from(self.0 / 64), 1 << (self.0 % 64))
    }
}

impl TableSet {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    pub fn without(mut self, table: TableId) -> Self {
        let (word, bit) = table.word_and_bit();
        self.0[word] &= !bit;
        self
    }

    pub fn insert(&mut self, table: TableId) {
        let (word, bit) = table.word_and_bit();
        self.0[word] |= bit;
    }

    pub fn contains(&self, table: TableId) -> bool {
        let (word, bit) = table.word_and_bit();
        self.0[word] & bit != 0
    }

    pub fn are_all_before(self, table: TableId) -> bool {
        let (word, bit) = table.word_and_bit();
        self.0[word] < bit && self.0[word + 1..].iter().all(|later| *later == 0)
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (word, bits) = self.0.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
            let lowest = bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            Some(word * 64 + lowest)
        })
    }
}

impl BitOr for TableSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for TableSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
