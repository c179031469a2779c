//! Where one working tree's daemon can be reached.

use std::io;
use std::path::{Path, PathBuf};

use interprocess::local_socket::Name;
use xxhash_rust::xxh3::Xxh3;

/// Files in a folder that is its user's alone, outside the repository, whose own path may be too long for a socket.
#[derive(Debug, Clone)]
pub struct Address {
    pub socket: PathBuf,
    /// The daemon holds a lock on this file for as long as it lives.
    pub lock: PathBuf,
    /// Holds the daemon's process id. It is the lock's own file, but on Windows, where a locked file cannot be read.
    pub pid: PathBuf,
    /// A client holds a lock on this file while it starts a daemon.
    pub turn: PathBuf,
    /// The daemon's stderr.
    pub log: PathBuf,
}

impl Address {
    pub fn of(root: &Path, git_dir: &Path) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        hasher.update(root.as_os_str().as_encoded_bytes());
        hasher.update(git_dir.as_os_str().as_encoded_bytes());
        let stem = platform::private_folder()?.join(format!("{:016x}", hasher.digest()));
        Ok(Self {
            socket: stem.with_extension("sock"),
            lock: stem.with_extension("lock"),
            pid: stem.with_extension(if cfg!(windows) { "pid" } else { "lock" }),
            turn: stem.with_extension("turn"),
            log: stem.with_extension("log"),
        })
    }

    pub fn name(&self) -> io::Result<Name<'_>> {
        platform::name(&self.socket)
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::path::{Path, PathBuf};
    use std::{env, fs, io};

    use interprocess::local_socket::{GenericFilePath, Name, ToFsName};

    /// macOS allows a socket's path 103 bytes, and the file's own name takes 22.
    const FOLDER_BYTES_AT_MOST: usize = 81;

    pub fn private_folder() -> io::Result<PathBuf> {
        // SAFETY: `geteuid` takes nothing and cannot fail.
        let user = unsafe { libc::geteuid() };
        let name = format!("e2e-impactd-{user}");
        let preferred = ["XDG_RUNTIME_DIR", "TMPDIR"].into_iter().filter_map(env::var_os);
        preferred
            .map(|parent| Path::new(&parent).join(&name))
            .filter(|folder| folder.is_absolute() && folder.as_os_str().len() <= FOLDER_BYTES_AT_MOST)
            .find_map(|folder| claim(folder, user).ok())
            .map_or_else(|| claim(Path::new("/tmp").join(&name), user), Ok)
    }

    fn claim(folder: PathBuf, user: u32) -> io::Result<PathBuf> {
        let metadata = fs::symlink_metadata(&folder).or_else(|_| {
            let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
            fs::symlink_metadata(&folder)
        })?;
        if metadata.is_dir() && metadata.uid() == user && metadata.mode() & 0o077 == 0 {
            return Ok(folder);
        }
        Err(io::Error::other(format!("{} is not a folder that only you can use", folder.display())))
    }

    pub fn name(socket: &Path) -> io::Result<Name<'_>> {
        socket.to_fs_name::<GenericFilePath>()
    }
}

#[cfg(windows)]
mod platform {
    use std::path::{Path, PathBuf};
    use std::{env, fs, io};

    use interprocess::local_socket::{GenericNamespaced, Name, ToNsName};

    pub fn private_folder() -> io::Result<PathBuf> {
        let folder = env::temp_dir().join("e2e-impactd");
        fs::create_dir_all(&folder).map(|()| folder)
    }

    pub fn name(socket: &Path) -> io::Result<Name<'_>> {
        socket.file_name().unwrap_or_default().to_ns_name::<GenericNamespaced>()
    }
}
