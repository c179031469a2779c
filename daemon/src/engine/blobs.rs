//! The library of one request: content from memory, the working tree or git, and always the blob that was asked for.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Engine;
use crate::extract::{Facts, Grammar, MAX_FILE_BYTES, Script};
use crate::git::Git;
use crate::library::Library;
use crate::repo_path::{RepoPath, on_disk};
use crate::snapshot::{BlobId, blob_id};
use crate::store::Unavailable;
use crate::threads::lock;

pub struct Blobs<'a> {
    engine: &'a Engine,
    git: Option<Arc<Git>>,
    added: Mutex<FxHashMap<BlobId, Vec<u8>>>,
    missed: Mutex<Vec<RepoPath>>,
}

impl<'a> Blobs<'a> {
    pub fn new(engine: &'a Engine, git: Option<Arc<Git>>) -> Self {
        Self { engine, git, added: Mutex::default(), missed: Mutex::default() }
    }

    pub fn add(&self, content: Vec<u8>) -> BlobId {
        let blob = blob_id(self.git.as_deref(), &content);
        lock(&self.added).insert(blob, content);
        blob
    }

    /// The source files whose content could not be had so far: overwritten meanwhile, say, or on a remote that is down.
    pub fn missed(&self) -> Vec<RepoPath> {
        lock(&self.missed).clone()
    }

    fn content(&self, path: &RepoPath, blob: BlobId) -> Result<Vec<u8>, Unavailable> {
        let found = self.find(path, blob).and_then(|content| match content.len() as u64 {
            0..=MAX_FILE_BYTES => Ok(content),
            _ => Err(Unavailable::TooLarge),
        });
        if found == Err(Unavailable::Missing) && Grammar::of(path).is_some() {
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
        let file = on_disk(&self.engine.location.root, path);
        let metadata = fs::symlink_metadata(&file).ok();
        let on_disk = match &metadata {
            Some(link) if link.is_symlink() => {
                fs::read_link(&file).ok().map(|to| to.into_os_string().into_encoded_bytes())
            }
            Some(plain) if plain.is_file() && plain.len() <= MAX_FILE_BYTES => fs::read(&file).ok(),
            _ => None,
        };
        let on_disk = match on_disk {
            Some(content) if is_the_blob(&content) => return Ok(content),
            other => other,
        };
        if let Some(git) = git {
            if git.blob_size(blob).is_some_and(|size| size > MAX_FILE_BYTES) {
                return Err(Unavailable::TooLarge);
            }
            let cleaned = || git.cleaned(path, &on_disk?[..], None).ok().filter(is_the_blob);
            if let Some(content) = git.blob(blob).or_else(cleaned).or_else(|| git.promised_blob(blob)) {
                return Ok(content);
            }
        }
        let is_huge = metadata.is_some_and(|metadata| metadata.len() > MAX_FILE_BYTES);
        Err(if is_huge { Unavailable::TooLarge } else { Unavailable::Missing })
    }
}

impl Library for Blobs<'_> {
    fn bytes(&self, path: &RepoPath, blob: BlobId) -> Option<Arc<[u8]>> {
        self.content(path, blob).ok().map(Arc::from)
    }

    fn facts(&self, path: &RepoPath, blob: BlobId, grammar: Grammar) -> Arc<Facts> {
        let facts = self.engine.facts.get(blob, grammar, || self.content(path, blob));
        self.engine.files_indexed.fetch_add(1, Relaxed);
        facts
    }

    fn script(&self, path: &RepoPath, blob: BlobId, grammar: Grammar) -> Arc<Script> {
        self.engine.facts.get(blob, grammar, || self.content(path, blob))
    }
}
