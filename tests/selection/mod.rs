//! Which specs a change reaches. One string holds a tiny app, and one row each change to it.

mod contents;
mod discovery;
pub mod fixture;
mod footprints;
mod helpers;
mod signals;
