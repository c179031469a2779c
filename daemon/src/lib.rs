//! Everything that knows about repositories. Internal: the public interface is the command line.

mod change;
mod config;
mod extract;
mod impact;
mod library;
mod model;
mod repo_path;
mod snapshot;
