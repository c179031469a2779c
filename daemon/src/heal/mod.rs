//! What kind of green a heal was, and how often a spec has needed one.

mod baseline;
mod classify;
mod compare;
mod history;
mod ledger;

pub use self::classify::{classify, trailers};
pub use self::history::{history, hotspots, mark_repeat_heals};
pub use self::ledger::Ledger;
