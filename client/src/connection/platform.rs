//! What starting and ending a process needs of the operating system.

pub use self::system::*;

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::{fs, io};

    /// Gives the daemon a session of its own, so that neither Ctrl-C nor a closed terminal reaches it.
    pub fn detach(command: &mut Command) {
        let leave_session = || {
            // SAFETY: `setsid` takes nothing, and may be called between fork and exec.
            unsafe { libc::setsid() };
            Ok(())
        };
        // SAFETY: the closure neither allocates nor locks.
        unsafe { command.pre_exec(leave_session) };
    }

    /// A shell prompt or hook waits until every copy of its pipe is closed. Call this before anything is opened.
    pub fn close_inherited_descriptors() {
        let listing = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let open: Vec<i32> = listing.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        for descriptor in open.into_iter().filter(|descriptor| *descriptor > libc::STDERR_FILENO) {
            // SAFETY: nothing in this process owns a descriptor yet.
            unsafe { libc::close(descriptor) };
        }
    }

    /// Under `ulimit -f`, writing the index then fails as it does on a full disk, instead of ending the process.
    pub fn survive_file_size_limit() {
        let _ = signal_hook::flag::register(libc::SIGXFSZ, Default::default());
    }

    /// For a prompt, which has flushed its word. The allocator would first give back memory, while the shell waits.
    pub fn exit_at_once() -> ! {
        // SAFETY: `_exit` takes a plain number, and runs nothing more in this process.
        unsafe { libc::_exit(0) }
    }

    pub fn kill(pid: u32) -> io::Result<()> {
        let pid = i32::try_from(pid).map_err(io::Error::other)?;
        // SAFETY: `kill` takes plain numbers.
        if unsafe { libc::kill(pid, libc::SIGKILL) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{
        CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS, OpenProcess, PROCESS_TERMINATE, TerminateProcess,
    };

    /// A child inherits our own streams beside those that it is given, and a caller would wait for it to close them.
    pub fn detach(command: &mut Command) {
        for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            // SAFETY: this only clears a flag, and fails harmlessly for a stream that we lack.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
    }

    /// [`detach`] has kept them back.
    pub fn close_inherited_descriptors() {}

    /// Windows has no such limit.
    pub fn survive_file_size_limit() {}

    pub fn exit_at_once() -> ! {
        std::process::exit(0)
    }

    pub fn kill(pid: u32) -> io::Result<()> {
        // SAFETY: `OpenProcess` takes plain numbers.
        let process = unsafe { OpenProcess(PROCESS_TERMINATE, 0, pid) };
        if process.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is open, and nothing else owns it.
        let has_ended = unsafe { TerminateProcess(OwnedHandle::from_raw_handle(process).as_raw_handle(), 1) } != 0;
        if has_ended { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}
