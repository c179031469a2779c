//! Path to blob id, for the working tree, git's index or a commit. Knows no language.

mod checkout;
mod files;
mod hash;
mod ignores;
mod scan;
mod stamp;

pub use self::checkout::Checkout;
pub use self::files::{BlobId, Mode, Snapshot, differences, paired, remove_tree};
pub use self::hash::blob_id;
pub use self::stamp::Stamp;
