//! One module for each command, with its `Args` and its `run`.

pub mod daemon;
pub mod query;
pub mod review;
pub mod specs;
