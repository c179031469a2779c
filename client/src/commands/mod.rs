//! One module for each command, with its `Args` and its `run`.

pub mod audit;
pub mod check;
pub mod completions;
pub mod daemon;
pub mod debug;
pub mod doctor;
pub mod drift;
pub mod heal;
pub mod hook;
pub mod init;
pub mod learn;
pub mod map;
pub mod prompt;
pub mod query;
pub mod record;
pub mod replay;
pub mod review;
pub mod run;
pub mod specs;
pub mod why;
