//! The real binary on real repositories.

mod support;
