//! Waiting for a runner as if it had been started directly.

use std::io;
use std::process::Command;

use e2e_impactd_proto::{Error, Result};

pub struct Ending {
    /// As a shell reports it: 128 plus the signal, for a process that one ended.
    pub code: u8,
    /// Whether we were asked to stop meanwhile, so that nothing more should be started.
    pub interrupted: bool,
}

/// Starts the command, passes on the signals that ask us to stop, and waits for it to end.
pub fn wait(command: &mut Command) -> Result<Ending> {
    supervise(command).map_err(|error| {
        Error::failed(
            format!("could not run {}: {error}", command.get_program().display()),
            "check that it is executable, and that Node.js is on PATH",
        )
    })
}

#[cfg(unix)]
fn supervise(command: &mut Command) -> io::Result<Ending> {
    use std::os::unix::process::ExitStatusExt;

    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let mut child = command.spawn()?;
    let mut stopped_by = None;
    loop {
        let requests: Vec<i32> = signals.wait().filter(|signal| *signal != SIGCHLD).collect();
        for signal in requests {
            stopped_by = Some(signal);
            // SAFETY: the child has not been reaped, so its id is still its own.
            unsafe { libc::kill(child.id() as libc::pid_t, signal) };
        }
        if let Some(status) = child.try_wait()? {
            // A run that was cut short is never green.
            let signal = status.signal().or(stopped_by.filter(|_| status.success()));
            let code = signal.map(|signal| 128 + signal).or(status.code()).unwrap_or(1);
            return Ok(Ending { code: code as u8, interrupted: stopped_by.is_some() });
        }
    }
}

/// Windows sends Ctrl-C to every process on the console.
#[cfg(not(unix))]
fn supervise(command: &mut Command) -> io::Result<Ending> {
    let mut child = command.spawn()?;
    let code = child.wait()?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1);
    Ok(Ending { code, interrupted: false })
}
