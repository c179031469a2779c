//! Watching and signalling the processes that a test starts.

use std::thread;
use std::time::{Duration, Instant};

use super::Repo;

impl Repo {
    /// Sends a signal to this repository's daemon, whose process id it returns.
    pub fn signal_daemon(&self, signal: i32) -> i32 {
        let pid = self.daemon()["pid"].as_i64().unwrap() as i32;
        // SAFETY: `kill` takes plain numbers.
        assert_eq!(unsafe { libc::kill(pid, signal) }, 0);
        pid
    }
}

/// Waits for something that another process does in its own time.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A process that has exited but that nobody has waited for counts as gone.
pub fn is_alive(pid: impl std::fmt::Display) -> bool {
    // SAFETY: `kill` takes plain numbers, and signal 0 only asks whether the process exists.
    let exists = unsafe { libc::kill(pid.to_string().trim().parse().unwrap(), 0) } == 0;
    exists && !std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}
