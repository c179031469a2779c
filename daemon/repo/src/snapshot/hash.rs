//! The id that git would give a file on disk.

use std::fs::Metadata;
use std::path::Path;
use std::{fs, io};

use base::library::max_bytes;
use base::snapshot::BlobId;

use crate::git::{Git, IndexEntry};
use crate::stamp::Stamp;

pub fn blob_id(git: Option<&Git>, content: &[u8]) -> BlobId {
    let kind = git.map_or(gix::hash::Kind::Sha1, Git::hash_kind);
    // Hashing fails only for content crafted to collide, which must not share an id with its twin.
    gix::objs::compute_hash(kind, gix::objs::Kind::Blob, content)
        .unwrap_or_else(|_| blob_id(git, &xxhash_rust::xxh3::xxh3_128(content).to_le_bytes()))
}

/// None if the file has vanished. One that cannot be read gets an id that nothing else has, so it counts as changed.
pub fn of_file(
    git: Option<&Git>,
    path: &str,
    file: &Path,
    metadata: &Metadata,
    staged: Option<&IndexEntry>,
) -> Option<BlobId> {
    let stand_in = || blob_id(git, format!("{path} {:?}", Stamp::of(metadata)).as_bytes());
    // A huge file is never parsed, so it is read only if it may still be what git has.
    if metadata.len() > max_bytes(path) && staged.is_none_or(|entry| ![0, metadata.len() as u32].contains(&entry.size))
    {
        return Some(stand_in());
    }
    match read_and_hash(git, path, file, metadata, staged.map(|entry| entry.blob)) {
        Ok(blob) => Some(blob),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(_) => Some(stand_in()),
    }
}

fn read_and_hash(
    git: Option<&Git>,
    path: &str,
    file: &Path,
    metadata: &Metadata,
    staged: Option<BlobId>,
) -> io::Result<BlobId> {
    if metadata.is_symlink() {
        return Ok(blob_id(git, fs::read_link(file)?.as_os_str().as_encoded_bytes()));
    }
    let content = fs::read(file)?;
    let as_it_is = blob_id(git, &content);
    if staged != Some(as_it_is)
        && let Some(Ok(cleaned)) = git.map(|git| git.cleaned(path, &content[..], staged))
        && cleaned != content
    {
        return Ok(blob_id(git, &cleaned));
    }
    Ok(as_it_is)
}
