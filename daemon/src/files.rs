//! Writing files that other processes may be reading or writing too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Creates or replaces the file, and makes its folder. Readers see the old file or the new, never a part of one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // Made as any other file is, so that the user's umask decides who may read it.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Makes the writers in a folder take turns while it is held, where the platform can lock a folder.
pub fn take_turn(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}
