//! What analysis may ask about a blob, wherever its bytes and what was extracted from them are kept.

use std::any::Any;
use std::sync::Arc;

use bincode::{Decode, Encode};

use crate::repo_path::{RepoPath, file_name};
use crate::snapshot::BlobId;

/// A larger source file is not parsed, and runs everything when it changes.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// A lockfile is read in linear time, and may be this large.
const MAX_LOCKFILE_BYTES: u64 = 64 << 20;

/// How large a file may be and still be read.
pub fn max_bytes(path: &str) -> u64 {
    let mut words = file_name(path).split(['.', '-']);
    if words.any(|word| matches!(word, "lock" | "shrinkwrap" | "sum")) { MAX_LOCKFILE_BYTES } else { MAX_FILE_BYTES }
}

pub type Extracted = Arc<dyn Any + Send + Sync>;

/// Called from many threads at once. `path` only says where the bytes may be found on disk.
pub trait Library: Sync {
    /// None where the content cannot be had, or is larger than [`max_bytes`].
    fn bytes(&self, path: &RepoPath, blob: BlobId) -> Option<Arc<[u8]>>;

    /// What the extractor makes of the blob, cached. [`Recipe::of`] gives it its type.
    fn extracted(&self, path: &RepoPath, blob: BlobId, extractor: &dyn Extractor) -> Extracted;
}

/// A pure function of a file's bytes.
pub struct Recipe<T> {
    /// Tells its results from those of every other recipe, in the index too.
    pub name: &'static str,
    /// Whether it is the first reading of a file, and so counts as a parse.
    pub is_first_reading: bool,
    pub extract: fn(&[u8]) -> (T, Option<Byproduct>),
    /// What stands for content that cannot be had, for the reason given.
    pub unreadable: fn(&str) -> T,
}

/// What another recipe would make of the same bytes: made on the way, and likely to be asked for.
pub type Byproduct = (&'static dyn Extractor, Extracted);

/// A [`Recipe`] of any type.
pub trait Extractor: Sync {
    fn name(&self) -> &'static str;
    fn is_first_reading(&self) -> bool;
    fn extract(&self, bytes: &[u8]) -> (Extracted, Option<Byproduct>);
    fn unreadable(&self, problem: &str) -> Extracted;
    fn encode(&self, value: &Extracted) -> Option<Vec<u8>>;
    fn decode(&self, encoded: &[u8]) -> Option<Extracted>;
}

impl<T: Encode + Decode<()> + Send + Sync + 'static> Recipe<T> {
    pub fn of(&self, library: &dyn Library, path: &RepoPath, blob: BlobId) -> Arc<T> {
        library.extracted(path, blob, self).downcast().expect("no two recipes have one name")
    }
}

impl<T: Encode + Decode<()> + Send + Sync + 'static> Extractor for Recipe<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_first_reading(&self) -> bool {
        self.is_first_reading
    }

    fn extract(&self, bytes: &[u8]) -> (Extracted, Option<Byproduct>) {
        let (value, byproduct) = (self.extract)(bytes);
        (Arc::new(value), byproduct)
    }

    fn unreadable(&self, problem: &str) -> Extracted {
        Arc::new((self.unreadable)(problem))
    }

    fn encode(&self, value: &Extracted) -> Option<Vec<u8>> {
        bincode::encode_to_vec(value.downcast_ref::<T>()?, bincode::config::standard()).ok()
    }

    fn decode(&self, encoded: &[u8]) -> Option<Extracted> {
        let (value, _): (T, _) = bincode::decode_from_slice(encoded, bincode::config::standard()).ok()?;
        Some(Arc::new(value))
    }
}
