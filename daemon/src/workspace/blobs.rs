//! The library of one request: content from memory, the working tree or git, and always the blob that was asked for.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use base::library::{Extracted, Extractor, Library, max_bytes};
use base::lock;
use base::repo_path::{RepoPath, on_disk};
use base::snapshot::BlobId;
use repo::git::Git;
use repo::snapshot::blob_id;
use repo::store::Unavailable;
use rustc_hash::FxHashMap;

use super::memory::Memory;

pub struct Blobs<'a> {
    memory: &'a Memory,
    git: Option<Arc<Git>>,
    added: Mutex<FxHashMap<BlobId, Vec<u8>>>,
    missed: Mutex<Vec<RepoPath>>,
}

impl<'a> Blobs<'a> {
    pub fn new(memory: &'a Memory, git: Option<Arc<Git>>) -> Self {
        Self { memory, git, added: Mutex::default(), missed: Mutex::default() }
    }

    pub fn add(&self, content: Vec<u8>) -> BlobId {
        let blob = blob_id(self.git.as_deref(), &content);
        lock(&self.added).insert(blob, content);
        blob
    }

    /// The files whose content could not be had so far: overwritten meanwhile, say, or on a remote that is down.
    pub fn missed(&self) -> Vec<RepoPath> {
        lock(&self.missed).clone()
    }

    fn content(&self, path: &RepoPath, blob: BlobId) -> Result<Vec<u8>, Unavailable> {
        let found = self.find(path, blob).and_then(|content| {
            if content.len() as u64 <= max_bytes(path) { Ok(content) } else { Err(Unavailable::TooLarge) }
        });
        // A submodule has no content, now or later.
        if found == Err(Unavailable::Missing) && !on_disk(&self.memory.location.root, path).is_dir() {
            lock(&self.missed).push(path.clone());
        }
        found
    }

    fn find(&self, path: &RepoPath, blob: BlobId) -> Result<Vec<u8>, Unavailable> {
        if let Some(content) = lock(&self.added).get(&blob) {
            return Ok(content.clone());
        }
        let git = self.git.as_deref();
        let is_the_blob = |content: &Vec<u8>| blob_id(git, content) == blob;
        let file = on_disk(&self.memory.location.root, path);
        let metadata = fs::symlink_metadata(&file).ok();
        let on_disk = match &metadata {
            Some(link) if link.is_symlink() => {
                fs::read_link(&file).ok().map(|to| to.into_os_string().into_encoded_bytes())
            }
            Some(plain) if plain.is_file() && plain.len() <= max_bytes(path) => fs::read(&file).ok(),
            _ => None,
        };
        let on_disk = match on_disk {
            Some(content) if is_the_blob(&content) => return Ok(content),
            other => other,
        };
        if let Some(git) = git {
            if git.blob_size(blob).is_some_and(|size| size > max_bytes(path)) {
                return Err(Unavailable::TooLarge);
            }
            let cleaned = || git.cleaned(path, &on_disk?[..], None).ok().filter(is_the_blob);
            if let Some(content) = git.blob(blob).or_else(cleaned).or_else(|| git.promised_blob(blob)) {
                return Ok(content);
            }
        }
        let is_huge = metadata.is_some_and(|metadata| metadata.len() > max_bytes(path));
        Err(if is_huge { Unavailable::TooLarge } else { Unavailable::Missing })
    }
}

impl Library for Blobs<'_> {
    fn bytes(&self, path: &RepoPath, blob: BlobId) -> Option<Arc<[u8]>> {
        self.content(path, blob).ok().map(Arc::from)
    }

    fn extracted(&self, path: &RepoPath, blob: BlobId, extractor: &dyn Extractor) -> Extracted {
        let extracted = self.memory.facts.get(blob, extractor, || self.content(path, blob));
        self.memory.files_indexed.fetch_add(u64::from(extractor.is_first_reading()), Relaxed);
        extracted
    }
}
