//! The daemon, and the commands that it answers. Internal: the public interface is the command line.

mod commands;
mod engine;
mod files;
mod intake;
mod languages;
mod losses;
mod order;
mod recording;
mod search;
mod server;
mod threads;
mod workspace;

pub use e2e_impactd_proto::CONFIG_FILE;
pub use engine::Engine;
pub use files::write_atomically;
pub use languages::LANGUAGES;
pub use repo::Location;
pub use server::Server;
