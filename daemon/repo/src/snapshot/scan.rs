//! Looks at the disk: which files count, and what each one holds.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use base::repo_path;
use base::repo_path::{RepoPath, child};
use base::snapshot::{BlobId, Mode};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::hash;
use super::ignores::{IGNORE_FILE, Ignores};
use crate::git::{Git, Index};
use crate::stamp::Stamp;

pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// A file as it was last seen.
#[derive(Clone, Copy)]
pub struct Record {
    pub blob: BlobId,
    pub mode: Mode,
    /// None where the file was so fresh that another write could leave the same stamp.
    pub stamp: Option<Stamp>,
}

/// A folder to be listed.
pub struct Folder {
    pub path: RepoPath,
    pub on_disk: PathBuf,
    /// The rules that reach it from above.
    pub ignores: Arc<Ignores>,
}

/// What governs the files inside a folder.
pub struct Rules {
    pub ignores: Arc<Ignores>,
    /// A digest of its attributes file, which git obeys even where it is ignored.
    pub attributes: Option<u64>,
}

pub enum Found {
    File(RepoPath, Record),
    Folder(Folder),
}

pub struct Scanner<'a> {
    pub root: &'a Path,
    pub git: Option<&'a Git>,
    pub index: &'a Index,
    /// Earlier records, believed while their stamps hold.
    pub known: &'a BTreeMap<RepoPath, Record>,
    /// Our own index, where it lies in the working tree.
    pub own_file: Option<&'a str>,
    pub started: SystemTime,
}

impl Scanner<'_> {
    /// The rules inside `folder`, and what it holds.
    pub fn list(&self, folder: &Folder) -> (Rules, Vec<Found>) {
        let entries: Vec<_> = match fs::read_dir(&folder.on_disk) {
            Ok(entries) => entries.flatten().map(|entry| (entry.file_name(), entry)).collect(),
            Err(_) => Vec::new(),
        };
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let is_another_repository =
            !folder.path.is_empty() && holds(".git") && !self.index.tracks_files_below(&folder.path);
        let ignores = if is_another_repository {
            Arc::new(Ignores::Everything)
        } else if holds(IGNORE_FILE) {
            folder.ignores.with_file_in(self.root, &folder.on_disk)
        } else {
            folder.ignores.clone()
        };
        let attributes = holds(ATTRIBUTES_FILE).then(|| digest(&folder.on_disk.join(ATTRIBUTES_FILE))).flatten();
        let found = entries.par_iter().with_min_len(64).filter_map(|(name, entry)| {
            let is_folder = entry.file_type().ok()?.is_dir();
            self.examine(&child(&folder.path, name), is_folder, &ignores, || entry.path(), || entry.metadata())
        });
        let found = found.collect();
        (Rules { ignores, attributes }, found)
    }

    /// What is at one path, in a folder whose rules are `ignores`.
    pub fn look_at(&self, path: &str, ignores: &Arc<Ignores>) -> Option<Found> {
        let on_disk = repo_path::on_disk(self.root, path);
        let metadata = fs::symlink_metadata(&on_disk).ok()?;
        self.examine(path, metadata.is_dir(), ignores, || on_disk, || Ok(metadata))
    }

    fn examine(
        &self,
        path: &str,
        is_folder: bool,
        ignores: &Arc<Ignores>,
        on_disk: impl FnOnce() -> PathBuf,
        metadata: impl FnOnce() -> io::Result<Metadata>,
    ) -> Option<Found> {
        if repo_path::file_name(path) == ".git" {
            return None;
        }
        let tracked = self.index.entries.get_key_value(path);
        if is_folder {
            if tracked.is_some_and(|(_, entry)| entry.is_submodule) {
                return None;
            }
            let ignores = match ignores.cover(path, true) {
                false => ignores.clone(),
                true => self.index.tracks_files_below(path).then(|| Arc::new(Ignores::Everything))?,
            };
            return Some(Found::Folder(Folder { path: RepoPath::new(path), on_disk: on_disk(), ignores }));
        }
        if tracked.is_none() && (self.own_file == Some(path) || ignores.cover(path, false)) {
            return None;
        }
        let metadata = metadata().ok().filter(|metadata| metadata.is_file() || metadata.is_symlink())?;
        let stamp = Stamp::of(&metadata);
        let staged = tracked.map(|(_, entry)| entry);
        let blob = staged
            .filter(|entry| entry.stamp == Some(stamp))
            .map(|entry| entry.blob)
            .or_else(|| self.known.get(path).filter(|known| known.stamp == Some(stamp)).map(|known| known.blob))
            .or_else(|| hash::of_file(self.git, path, &on_disk(), &metadata, staged))?;
        let path = tracked.map_or_else(|| RepoPath::new(path), |(path, _)| path.clone());
        let mode = self.mode(&metadata, staged.map(|entry| entry.mode).unwrap_or_default());
        Some(Found::File(path, Record { blob, mode, stamp: stamp.is_settled(self.started).then_some(stamp) }))
    }

    /// What `git add` would record. Where git is told that the file system cannot keep a mode, the staged one stays.
    fn mode(&self, metadata: &Metadata, staged: Mode) -> Mode {
        match staged {
            _ if metadata.is_symlink() => Mode::Link,
            Mode::Link if !self.git.is_none_or(Git::trusts_links) => Mode::Link,
            Mode::Executable if !self.git.is_none_or(Git::trusts_executable_bit) => Mode::Executable,
            _ if self.git.is_none_or(Git::trusts_executable_bit) && is_executable(metadata) => Mode::Executable,
            _ => Mode::Plain,
        }
    }
}

fn digest(file: &Path) -> Option<u64> {
    if file.is_file() { fs::read(file).ok().map(|bytes| xxh3_64(&bytes)) } else { None }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_metadata: &Metadata) -> bool {
    false
}
