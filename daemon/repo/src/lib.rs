//! Git, watching, the checkout and the index. Knows no language, and never writes to a repository.

pub mod git;
mod location;
pub mod snapshot;
pub mod stamp;
pub mod store;
mod watch;

pub use self::location::Location;
pub use self::watch::Bell;
