//! A spec's place among those of one revision.

use std::ops::Index;

/// An index into [`crate::Model::specs`], and into any list that has one item for each of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpecId(usize);

impl SpecId {
    pub fn at(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// Without end.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..).map(Self)
    }
}

impl<T> Index<SpecId> for [T] {
    type Output = T;

    fn index(&self, id: SpecId) -> &T {
        &self[id.0]
    }
}
