//! The scripts that measure a run, and the folder in which they work.

pub mod report;

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use e2e_impactd_daemon::write_atomically;
use e2e_impactd_proto::address::Address;
use e2e_impactd_proto::{Error, Result};
use serde_json::json;

use crate::session::Session;

macro_rules! hooks {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("hooks/", $name)))),+] };
}

const HOOKS: &[(&str, &str)] = hooks![
    "browser.cjs",
    "log.cjs",
    "pipe.cjs",
    "preload.cjs",
    "python/sitecustomize.py",
    "reporter.cjs",
    "runner.cjs",
    "scripts.cjs",
    "server.cjs",
    "sockets.cjs"
];
/// They hold copies of the app's scripts, and last no longer than the processes that write to them.
const SCRATCH: [&str; 2] = ["logs", "scripts"];

/// One for each working tree, so that a server which is started first finds the run that comes later.
pub struct Studio {
    pub folder: PathBuf,
    root: PathBuf,
    sockets: PathBuf,
    /// Shared by all that use the scratch folders. The last to leave clears them.
    presence: File,
}

impl Studio {
    pub fn enter(session: &Session) -> Result<Self> {
        let Some(git_dir) = &session.location().git_dir else {
            let cause = format!("{} is not in a git repository", session.directory().display());
            return Err(Error::input(cause, "run this inside one"));
        };
        let folder = git_dir.join("e2e-impactd").join("studio");
        let enter = || -> io::Result<Self> {
            // Shorter than the daemon's socket, to leave room for a server's name.
            let daemon = Address::of(session.root(), git_dir)?.socket;
            let sockets = daemon.with_file_name(&daemon.file_name().unwrap_or_default().to_string_lossy()[..8]);
            create_private(&folder)?;
            let presence = File::create(folder.join("presence"))?;
            let studio =
                Self { folder: dunce::canonicalize(&folder)?, root: session.root().to_owned(), sockets, presence };
            studio.clear_if_alone();
            studio.presence.lock_shared()?;
            studio.furnish()?;
            Ok(studio)
        };
        enter().map_err(|error| {
            Error::failed(
                format!("cannot prepare {}: {error}", folder.display()),
                "make it writable, or free some space",
            )
        })
    }

    /// Held while a suite is recorded, since two runs could not tell their servers' work apart.
    pub fn reserve(&self) -> Result<File> {
        let failed =
            |error| Error::failed(format!("cannot lock {}: {error}", self.folder.display()), "make it writable");
        let turn = File::create(self.folder.join("turn")).map_err(failed)?;
        match turn.try_lock() {
            Ok(()) => Ok(turn),
            Err(TryLockError::WouldBlock) => Err(Error::input(
                "another `e2e-impactd record` is running in this working tree",
                "wait for it, or give each shard a checkout of its own",
            )),
            Err(TryLockError::Error(error)) => Err(failed(error)),
        }
    }

    /// Has the command, and all that it starts, measured.
    pub fn equip<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let preload = self.hook("preload.cjs").to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        let mut options = OsString::from(format!("--require \"{preload}\" "));
        options.extend(env::var_os("NODE_OPTIONS"));
        let inherited = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let folders = [self.hook("python")].into_iter().chain(inherited.iter().flat_map(env::split_paths));
        command.env("NODE_OPTIONS", options).envs(env::join_paths(folders).map(|path| ("PYTHONPATH", path)))
    }

    pub fn reporter(&self) -> PathBuf {
        self.hook("reporter.cjs")
    }

    fn hook(&self, name: &str) -> PathBuf {
        self.folder.join("hooks").join(name)
    }

    fn furnish(&self) -> io::Result<()> {
        let [logs, scripts] = SCRATCH.map(|name| self.folder.join(name));
        [&logs, &scripts, &self.sockets, &self.hook("python")]
            .into_iter()
            .try_for_each(|folder| create_private(folder))?;
        let paths = [&self.root, &logs, &scripts, &self.sockets].map(|path| path.to_string_lossy());
        let settings =
            json!({ "root": paths[0], "logs": paths[1], "scripts": paths[2], "sockets": paths[3] }).to_string();
        for (name, text) in HOOKS.iter().copied().chain([("settings.json", settings.as_str())]) {
            // A server that is starting may be reading it.
            if !fs::read(self.hook(name)).is_ok_and(|present| present == text.as_bytes()) {
                write_atomically(&self.hook(name), text.as_bytes())?;
            }
        }
        Ok(())
    }

    fn clear_if_alone(&self) {
        let _ = self.presence.unlock();
        if self.presence.try_lock().is_ok() {
            for folder in SCRATCH.map(|name| self.folder.join(name)).iter().chain([&self.sockets]) {
                let _ = fs::remove_dir_all(folder);
            }
            let _ = self.presence.unlock();
        }
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.clear_if_alone();
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
