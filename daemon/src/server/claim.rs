//! The lock that picks one daemon. The system releases it however the process ends.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, mem, process, thread};

use e2e_impactd_proto::address::Address;

/// How long a daemon that is on its way out may take to go.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Claim {
    file: File,
    path: PathBuf,
}

impl Claim {
    /// None if another daemon keeps it.
    pub fn take(address: &Address) -> io::Result<Option<Self>> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let file = File::options().write(true).create(true).truncate(false).open(&address.lock)?;
            match file.try_lock() {
                Ok(()) => {
                    let claim = Self { file, path: address.lock.clone() };
                    if claim.is_intact() {
                        fs::write(&address.pid, process::id().to_string())?;
                        return Ok(Some(claim));
                    }
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(5)),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// False once the file has been removed, after which another daemon can lock a new one.
    pub fn is_intact(&self) -> bool {
        super::platform::is_linked(&self.file)
    }

    pub fn hold_until_exit(self) {
        if self.is_intact() {
            let _ = fs::remove_file(&self.path);
        }
        mem::forget(self.file);
    }
}
