//! The command line: arguments, rendering, and starting the daemon and the runners.

mod audit;
mod budget;
mod change_args;
mod cli;
mod commands;
mod connection;
mod debug;
mod escape;
mod format_args;
mod gate;
mod git;
mod heal_report;
mod hook;
mod output;
mod page;
mod playwright_report;
mod progress;
mod prose;
mod provider;
mod pull_request;
mod quarantine;
mod record;
mod report;
mod runner;
mod session;
mod workflow;

use std::process::ExitCode;

/// Analysis makes many small values, and with the C library's allocator a sixth of its time goes to them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// A prompt is mostly process start, and each shared library adds to that.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> ExitCode {
    cli::Cli::from_arguments().run().unwrap_or_else(|error| output::fail(&error))
}
