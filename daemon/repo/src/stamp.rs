//! What the file system says about a file, which changes whenever its content does.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The fields have the widths that git's index gives them, so that its records compare with ours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub size: u32,
    pub modified: (u32, u32),
    pub changed: (u32, u32),
    pub inode: u32,
}

impl Stamp {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len() as u32,
            modified: (metadata.mtime() as u32, metadata.mtime_nsec() as u32),
            changed: (metadata.ctime() as u32, metadata.ctime_nsec() as u32),
            inode: metadata.ino() as u32,
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let time = |time: std::io::Result<SystemTime>| time.map_or((0, 0), parts);
        Self {
            size: metadata.len() as u32,
            modified: time(metadata.modified()),
            changed: time(metadata.created()),
            inode: 0,
        }
    }

    /// Whether the file was last touched strictly before `record` was written.
    pub fn is_older_than(&self, record: &Self) -> bool {
        self.last_touched() < record.modified
    }

    /// Whether the clock has moved on far enough since, that another write would give another stamp.
    pub fn is_settled(&self, now: SystemTime) -> bool {
        let whole_seconds_only = self.modified.1 == 0 && self.changed.1 == 0;
        let tick = Duration::from_millis(if whole_seconds_only { 2_000 } else { 50 });
        self.last_touched() < parts(now - tick)
    }

    fn last_touched(&self) -> (u32, u32) {
        self.modified.max(self.changed)
    }
}

fn parts(time: SystemTime) -> (u32, u32) {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    (since.as_secs() as u32, since.subsec_nanos())
}
