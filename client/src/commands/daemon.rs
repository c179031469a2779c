//! `daemon`: the lifecycle, which no user has to manage.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::{Answer, Command};

use crate::session::Session;

/// Start, stop or inspect this working tree's daemon
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd daemon status")]
pub struct Args {}

pub fn run(_args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Index = session.ask(Command::Index)? else { return Err(crate::session::wrong_answer()) };
    Ok(ExitCode::SUCCESS)
}
