//! The working tree as a snapshot, kept up to date. Knows no language.

mod checkout;
mod hash;
mod ignores;
mod scan;
mod stamp;

pub use self::checkout::Checkout;
pub use self::hash::blob_id;
pub use self::stamp::Stamp;
