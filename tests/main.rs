//! The real binary on real repositories.

mod ci_base;
mod daemon;
mod doctor;
mod freshness;
mod git;
mod limits;
mod prompt;
mod support;
