//! What the client and the daemon say to each other. Internal: the public interface is the command line.

pub mod address;
pub mod check;
pub mod debug;
pub mod doctor;
pub mod error;
pub mod heal;
pub mod learn;
pub mod map;
pub mod order;
pub mod query;
pub mod record;
pub mod replay;
pub mod request;
pub mod terms;
pub mod why;
pub mod wire;
pub mod wording;

pub use error::{Error, ErrorKind, Result};

pub const CONFIG_FILE: &str = "e2e-impact.toml";
