//! A recording on disk: a line that names the format, a checksum, and the compressed [`Recording`].

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use base::lock;
use bincode::config::{Configuration, Limit, LittleEndian, Varint, standard};
use e2e_impactd_proto::{Error, Result};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use repo::stamp::Stamp;
use xxhash_rust::xxh3::xxh3_64;

use super::data::Recording;
use crate::files::{take_turn, write_atomically};
use crate::workspace::Workspace;

const FORMAT: &str = "e2e-impactd recording ";
const VERSION: u32 = 1;
/// The most that a recording may take, on disk or in memory.
const MAX_BYTES: usize = 1 << 30;
pub const ENCODING: Configuration<LittleEndian, Varint, Limit<MAX_BYTES>> = standard().with_limit();

/// Where `record` keeps a recording unless told otherwise. The worktrees of a clone share it.
pub fn own_path(workspace: &Workspace) -> Result<PathBuf> {
    let git_dir = workspace.git()?.git_dir();
    let common = fs::read_to_string(git_dir.join("commondir")).unwrap_or_default();
    Ok(git_dir.join(common.trim()).join("e2e-impactd").join("recording"))
}

/// The recordings that the user names, as one; or else the clone's own, if it has one.
///
/// It is the same `Arc` for as long as the files are the same.
pub fn find(workspace: &Workspace, named: &[String]) -> Result<Option<Arc<Recording>>> {
    /// A stamp vouches for a file once the clock has moved on. Until then its bytes do.
    type Version = (PathBuf, Option<Stamp>, u64);
    static LAST: Mutex<Option<(Vec<Version>, Arc<Recording>)>> = Mutex::new(None);

    let mut paths: Vec<_> = named.iter().map(|name| workspace.context().directory.join(name)).collect();
    if named.is_empty() {
        paths.extend(own_path(workspace).ok().filter(|own| own.exists()));
    }
    if paths.is_empty() {
        return Ok(None);
    }
    let mut last = lock(&LAST);
    let mut versions = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let stamp = Stamp::of(&fs::metadata(path).map_err(|error| unreadable(path, &error))?);
        let settled = stamp.is_settled(SystemTime::now()).then_some(stamp);
        versions.push(match last.as_ref().and_then(|(known, _)| known.get(index)) {
            Some(known) if known.0 == *path && known.1 == Some(stamp) => known.clone(),
            _ => (path.clone(), settled, xxh3_64(&read_bytes(path)?)),
        });
    }
    let recording = match last.take() {
        Some((known, recording)) if known.iter().map(|one| one.2).eq(versions.iter().map(|one| one.2)) => recording,
        _ => Arc::new(read_all(&paths)?),
    };
    *last = Some((versions, recording.clone()));
    Ok(Some(recording))
}

pub fn read_all(paths: &[PathBuf]) -> Result<Recording> {
    let mut all = Recording::default();
    for path in paths {
        all.merge(decode(path, &read_bytes(path)?)?);
    }
    Ok(all)
}

/// An empty recording where there is no file yet, or an empty one.
pub fn read_or_start(path: &Path) -> Result<Recording> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Recording::default()),
        Ok(metadata) if metadata.is_file() && metadata.len() == 0 => Ok(Recording::default()),
        _ => decode(path, &read_bytes(path)?),
    }
}

/// Changes the recording at `path`. Writers take turns, and readers see the old file or the new.
pub fn update(path: &Path, change: impl FnOnce(&mut Recording)) -> Result<()> {
    let _turn = take_turn(prepare_folder(path)?);
    let mut recording = read_or_start(path)?;
    change(&mut recording);
    let write = || -> io::Result<()> {
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
        packer.write_all(&bincode::encode_to_vec(&recording, ENCODING).map_err(io::Error::other)?)?;
        let body = packer.finish()?;
        let mut bytes = format!("{FORMAT}{VERSION}\n").into_bytes();
        bytes.extend(xxh3_64(&body).to_le_bytes());
        bytes.extend(body);
        write_atomically(path, &bytes)
    };
    write().map_err(|error| unwritable(path, &error))
}

/// Makes the folder that will hold `path`, and checks that it can.
pub fn prepare_folder(path: &Path) -> Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(|_| folder).map_err(|error| unwritable(path, &error))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || match fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MAX_BYTES as u64 => {
            Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)))
        }
        _ => fs::read(path),
    };
    read().map_err(|error| unreadable(path, &error))
}

fn decode(path: &Path, bytes: &[u8]) -> Result<Recording> {
    let name = path.display();
    let damaged = || {
        Error::input(
            format!("the recording {name} is damaged"),
            "restore it; or delete it, and run `e2e-impactd record` again",
        )
    };
    let Some(rest) = bytes.strip_prefix(FORMAT.as_bytes()) else {
        let cure = "give a file that `e2e-impactd record` wrote; if this was one, delete it and record again";
        return Err(Error::input(format!("{name} is not a recording"), cure));
    };
    let (line, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?);
    let version: u32 = str::from_utf8(line).ok().and_then(|line| line.parse().ok()).ok_or_else(damaged)?;
    if version != VERSION {
        let cause = format!("the recording {name} has version {version}, and this e2e-impactd reads version {VERSION}");
        return Err(Error::input(cause, "upgrade e2e-impactd"));
    }
    let (checksum, body) = rest[1..].split_first_chunk().ok_or_else(damaged)?;
    let mut unpacked = Vec::new();
    if u64::from_le_bytes(*checksum) != xxh3_64(body)
        || DeflateDecoder::new(body).take(MAX_BYTES as u64).read_to_end(&mut unpacked).is_err()
    {
        return Err(damaged());
    }
    let decoded = bincode::decode_from_slice(&unpacked, ENCODING).ok();
    decoded.map(|(recording, _)| recording).filter(Recording::is_sound).ok_or_else(damaged)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let cure = "give a file that `e2e-impactd record` wrote";
    Error::input(format!("cannot read the recording {}: {error}", path.display()), cure)
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let cure = "give --output a writable place, or free some space; what was recorded before is kept";
    Error::failed(format!("cannot write the recording {}: {error}", path.display()), cure)
}
