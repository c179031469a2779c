//! Which specs a change reaches. One string holds a tiny app, and one row each change to it.

mod backends;
mod contents;
mod dependencies;
mod discovery;
mod file_routers;
pub mod fixture;
mod footprints;
mod generated;
mod helpers;
mod hostile_sizes;
mod incremental;
mod languages;
mod memory;
mod modules;
mod monorepos;
mod presumptions;
mod redone;
mod route_tables;
mod runs;
mod safety;
mod selectors;
mod siblings;
mod signals;
mod translations;
mod wander;
