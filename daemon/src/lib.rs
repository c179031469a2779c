//! Everything that knows about repositories. Internal: the public interface is the command line.

mod change;
mod config;
mod debug;
mod doctor;
mod engine;
mod eval;
mod extract;
mod git;
mod graph;
mod heal;
mod impact;
mod intake;
mod learn;
mod library;
mod location;
mod map;
mod model;
mod prompt;
mod query;
mod reach;
mod replay;
mod pattern;
mod project;
mod repo_path;
mod search;
mod select;
mod server;
mod snapshot;
mod store;
mod syntax;
mod threads;
mod watch;

pub use engine::Engine;
pub use location::Location;
pub use server::Server;
