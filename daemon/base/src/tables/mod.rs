//! Immutable tables of memos that record their own reads.
//!
//! A revision is a struct of tables. An [`Update`] makes the next one from it, table by table in a fixed order: it
//! redoes the rows that read something which has changed, and notes a row as changed only if its value differs.
//! Building is updating an empty revision, so there is no second way that could give another answer.
//!
//! Rows are private, and every way of reading one (finding none included) is recorded for the memo being computed on
//! this thread. So the code that fills a table must not hand work to another thread, and no crate that holds such code
//! depends on rayon.

mod index;
mod listing;
mod notes;
mod parts;
mod reads;
mod table;
mod table_set;
#[cfg(test)]
mod tests;
mod update;

pub use self::index::{Bucket, ByName, Index, hash_of, named};
pub use self::listing::{Listing, with_prefix};
pub use self::notes::Notes;
pub use self::parts::Parts;
pub use self::reads::record;
pub use self::table::{Cell, Slot, Table};
pub use self::table_set::TableId;
pub use self::update::{Update, Work};
