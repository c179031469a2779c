//! The commands, and the flags that all of them share.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, FromArgMatches, Parser, Subcommand};
use e2e_impactd_proto::Result;

use crate::commands;
use crate::session::Session;

/// Says which Playwright and Cypress specs a change reaches, and why
#[derive(Parser)]
#[command(name = "e2e-impactd", version, after_help = "Example:\n  e2e-impactd query")]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    directory: Option<PathBuf>,

    /// Answer in this process, and leave no daemon behind
    #[arg(long, global = true, help_heading = "Global options")]
    no_daemon: bool,

    #[command(subcommand)]
    command: Command,
}

/// Each command's help is on its `Args`.
#[derive(Subcommand)]
enum Command {
    Query(commands::query::Args),
    Review(commands::review::Args),
    Run(commands::run::Args),
    Specs(commands::specs::Args),
    Why(commands::why::Args),
    Check(commands::check::Args),
    Map(commands::map::Args),
    Replay(commands::replay::Args),
    Audit(commands::audit::Args),
    Record(commands::record::Args),
    Learn(commands::learn::Args),
    Heal(commands::heal::Args),
    Drift(commands::drift::Args),
    Debug(commands::debug::Args),
    Init(commands::init::Args),
    Hook(commands::hook::Args),
    Completions(commands::completions::Args),
    Prompt(commands::prompt::Args),
    Doctor(commands::doctor::Args),
    Daemon(commands::daemon::Args),
}

impl Command {
    /// What shells and hooks run all the time, read without setting up every other command's parser.
    fn frequent() -> Option<Self> {
        let arguments: Vec<_> = env::args_os().skip(1).collect();
        match arguments.first()?.to_str()? {
            "prompt" if arguments.len() == 1 => Some(Self::Prompt(commands::prompt::Args {})),
            "query" => {
                let parser = commands::query::Args::augment_args(clap::Command::new("query"));
                commands::query::Args::from_arg_matches(&parser.try_get_matches_from(arguments).ok()?)
                    .ok()
                    .map(Self::Query)
            }
            _ => None,
        }
    }
}

impl Cli {
    pub fn from_arguments() -> Self {
        Command::frequent().map_or_else(Self::parse, |command| Self { directory: None, no_daemon: false, command })
    }

    pub fn run(self) -> Result<ExitCode> {
        let session = &match Session::enter(self.directory.as_deref(), self.no_daemon) {
            Err(_) if matches!(self.command, Command::Prompt(_)) => return Ok(ExitCode::SUCCESS),
            entered => entered?,
        };
        match self.command {
            Command::Query(args) => commands::query::run(args, session),
            Command::Review(args) => commands::review::run(args, session),
            Command::Why(args) => commands::why::run(args, session),
            Command::Check(args) => commands::check::run(args, session),
            Command::Map(args) => commands::map::run(args, session),
            Command::Replay(args) => commands::replay::run(args, session),
            Command::Run(args) => commands::run::run(args, session),
            Command::Specs(args) => commands::specs::run(args, session),
            Command::Audit(args) => commands::audit::run(args, session),
            Command::Record(args) => commands::record::run(args, session),
            Command::Learn(args) => commands::learn::run(args, session),
            Command::Heal(args) => commands::heal::run(args, session),
            Command::Drift(args) => commands::drift::run(args, session),
            Command::Debug(args) => commands::debug::run(args, session),
            Command::Init(args) => commands::init::run(args, session),
            Command::Hook(args) => commands::hook::run(args, session),
            Command::Completions(args) => commands::completions::run(&args),
            Command::Prompt(_) => Ok(commands::prompt::run(session)),
            Command::Doctor(args) => commands::doctor::run(args, session),
            Command::Daemon(args) => commands::daemon::run(args, session),
        }
    }
}
