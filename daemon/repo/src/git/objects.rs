//! Blobs.

use std::io;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use base::lock;
use base::snapshot::BlobId;
use gix::ObjectId;
use gix::objs::Find;
use gix::worktree::stack::state::attributes::Source;

use super::Git;

/// So that a remote that is down costs one wait, and not one for each file.
const FETCH_PAUSE: Duration = Duration::from_secs(10);

impl Git {
    pub fn hash_kind(&self) -> gix::hash::Kind {
        self.shared.objects.object_hash()
    }

    pub fn has_object(&self, id: ObjectId) -> bool {
        self.with_repo(|repo| repo.has_object(id))
    }

    /// The size of a blob that is stored here.
    pub fn blob_size(&self, blob: BlobId) -> Option<u64> {
        self.with_repo(|repo| Some(repo.try_find_header(blob).ok()??.size()))
    }

    /// The content of a blob that is stored here.
    pub fn blob(&self, blob: BlobId) -> Option<Vec<u8>> {
        self.with_repo(|repo| Some(repo.find_blob(blob).ok()?.take_data()))
    }

    /// The content of a blob that a partial clone left on its remote, which git fetches as `git diff` would.
    pub fn promised_blob(&self, blob: BlobId) -> Option<Vec<u8>> {
        if !self.opened.partial || lock(&self.last_failed_fetch).is_some_and(|when| when.elapsed() < FETCH_PAUSE) {
            return None;
        }
        let content = self.run(&["cat-file", "blob", &blob.to_string()]).ok().flatten();
        *lock(&self.last_failed_fetch) = content.is_none().then(Instant::now);
        content
    }

    /// What `git add` would store for this content: line endings converted, and clean filters applied.
    /// `staged` is the file's blob in git's index, whose own line endings git takes into account.
    pub fn cleaned(&self, path: &str, content: impl Read, staged: Option<BlobId>) -> io::Result<Vec<u8>> {
        self.with_repo(|repo| {
            let no_index = gix::index::State::new(repo.object_hash());
            let attributes =
                repo.attributes_only(&no_index, Source::WorktreeThenIdMapping).map_err(io::Error::other)?;
            let pipeline = gix::filter::Pipeline::new(repo, attributes.detach()).map_err(io::Error::other)?;
            let (mut filters, mut attributes) = pipeline.into_parts();
            let entry = attributes.at_path(Path::new(path), None, &repo.objects).map_err(io::Error::other)?;
            let mut cleaned = Vec::new();
            filters
                .convert_to_git(
                    content,
                    Path::new(path),
                    &mut |_, found| {
                        entry.matching_attributes(found);
                    },
                    &mut |buffer| Ok(staged.and_then(|blob| repo.objects.try_find(&blob, buffer).ok()?.map(drop))),
                )
                .map_err(io::Error::other)?
                .read_to_end(&mut cleaned)?;
            Ok(cleaned)
        })
    }
}
