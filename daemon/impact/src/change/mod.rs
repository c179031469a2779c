//! What differs between the old and the new contents. Knows no spec.

pub(crate) mod decls;
pub(crate) mod locks;
pub(crate) mod types;

pub use base::change::ChangedFile;
