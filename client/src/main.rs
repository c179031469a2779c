//! The command line: arguments, rendering, and starting the daemon and the runners.

mod cli;
mod commands;
mod connection;
mod output;
mod progress;
mod session;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| output::fail(&error))
}
