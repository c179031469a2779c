//! `debug`: diagnoses one red test.

use std::process::ExitCode;

use e2e_impactd_proto::Result;

use super::query::warn;
use crate::debug::{self, Options, report};
use crate::prose::Format;
use crate::session::Session;

/// Diagnose one red test: a flake, drift, a fault in the test, or work for a healer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd debug e2e/login.spec.ts
  e2e-impactd debug -g \"pays with a saved card\" --heal -- --project=chromium
  e2e-impactd debug e2e/login.spec.ts --report results.json")]
pub struct Args {
    #[command(flatten)]
    options: Options,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let outcome = debug::debug(session, &args.options)?;
    warn(&outcome.warnings);
    args.format.print(&outcome, |prose| report::outcome(prose, &outcome))?;
    Ok(ExitCode::SUCCESS)
}
