//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses its own part")]

pub mod sandbox;
pub mod subject;
pub mod times;

use std::env;

pub const QUERY: &[&str] = &["query", "--format", "paths"];
pub const STAGED_QUERY: &[&str] = &["query", "--staged", "--format", "paths"];

/// The command line, without the flag that Cargo adds.
pub fn arguments() -> impl Iterator<Item = String> {
    env::args().filter(|argument| argument != "--bench")
}
