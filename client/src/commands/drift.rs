//! `drift`: did any change reach this red spec?

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::{Answer, Command};

use super::query::warn;
use crate::debug::report;
use crate::prose::Format;
use crate::session::{Session, wrong_answer};

/// Say whether any change reaches a red spec, without running it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd drift e2e/login.spec.ts
  e2e-impactd drift e2e/login.spec.ts --base 9fceb02")]
pub struct Args {
    /// The spec that is red
    spec: String,

    /// Read the change since the merge base with REF, such as the last green commit
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let question = Command::Drift { spec: args.spec, base: args.base };
    let Answer::Drift(drift) = session.ask(question)? else { return Err(wrong_answer()) };
    warn(&drift.warnings);
    args.format.print(&drift, |prose| {
        prose.title(&drift.spec, drift.verdict.as_str());
        report::drift(prose, &drift);
    })?;
    Ok(ExitCode::SUCCESS)
}
