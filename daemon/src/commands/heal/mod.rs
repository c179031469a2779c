//! What kind of green a heal was.

mod baseline;
mod classify;

pub use self::classify::{classify, trailers};
