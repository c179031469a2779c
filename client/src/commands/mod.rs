//! One module for each command, with its `Args` and its `run`.

pub mod daemon;
pub mod map;
pub mod query;
pub mod replay;
pub mod review;
pub mod specs;
