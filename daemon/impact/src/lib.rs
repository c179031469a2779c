//! From a change to the specs to run: what differs, what that reaches, and all policy. Names no language, and reads
//! neither disk nor git.

pub mod change;
pub mod config;
mod policy;
pub mod select;
mod trace;

pub use self::trace::{Edge, FileImpact, Lead, Tracer, coverage, requests};
