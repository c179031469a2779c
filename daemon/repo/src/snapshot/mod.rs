//! The working tree as a snapshot, kept up to date. Knows no language.

mod checkout;
mod hash;
mod ignores;
mod scan;

pub use self::checkout::Checkout;
pub use self::hash::blob_id;
