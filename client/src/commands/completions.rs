//! `completions`: a script that teaches a shell the commands and flags.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use e2e_impactd_proto::Result;

use crate::cli::Cli;
use crate::output;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd completions fish > ~/.config/fish/completions/e2e-impactd.fish")]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // Given a hyphen in the program's name, clap_complete writes a bash script that completes no subcommand's flags.
    const STAND_IN: &str = "e2eimpactd";
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command().name(STAND_IN), STAND_IN, &mut script);
    output::print(String::from_utf8_lossy(&script).replace(STAND_IN, "e2e-impactd"))?;
    Ok(ExitCode::SUCCESS)
}
