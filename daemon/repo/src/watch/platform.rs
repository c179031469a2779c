//! Where a marker's event proves that every earlier event has arrived.

use std::path::Path;

/// A folder's device and inode.
pub type Identity = (u64, u64);

/// Which folder `path` leads to now.
#[cfg(unix)]
pub fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub fn identity(_path: &Path) -> Option<Identity> {
    None
}

/// inotify keeps one ordered queue, but hears only of the writes that pass through this kernel.
#[cfg(target_os = "linux")]
pub fn check_events_are_reliable(root: &Path) -> Result<(), String> {
    use std::ffi::CString;
    use std::mem::MaybeUninit;

    /// The magic numbers of statfs(2).
    const SHARED: [(u32, &str); 9] = [
        (0x0000_6969, "NFS"),
        (0x0000_517b, "SMB"),
        (0xfe53_4d42, "SMB"),
        (0xff53_4d42, "CIFS"),
        (0x0102_1997, "9p"),
        (0x6573_5546, "FUSE"),
        (0x00c3_6400, "Ceph"),
        (0x5346_414f, "AFS"),
        (0x786f_4256, "VirtualBox"),
    ];

    let path = CString::new(root.as_os_str().as_encoded_bytes()).map_err(|error| error.to_string())?;
    let mut about = MaybeUninit::<libc::statfs>::zeroed();
    // SAFETY: `path` ends with NUL, `about` has room for the answer, and all zeroes is a valid `statfs`.
    let about = unsafe {
        libc::statfs(path.as_ptr(), about.as_mut_ptr());
        about.assume_init()
    };
    match SHARED.iter().find(|(magic, _)| *magic == about.f_type as u32) {
        Some((_, name)) => Err(format!("a {name} folder can change without an event")),
        None => Ok(()),
    }
}

/// FSEvents may reorder events, and Windows keeps one queue for each watched folder.
#[cfg(not(target_os = "linux"))]
pub fn check_events_are_reliable(_root: &Path) -> Result<(), String> {
    Err("this system does not deliver file events in order".to_owned())
}
