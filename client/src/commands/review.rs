//! `review`: the selection, once a person has confirmed it.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::Query;

use crate::budget::StageArgs;
use crate::change_args::ChangeArgs;
use crate::format_args::{Detail, FormatArgs};
use crate::gate::{self, Unconfirmed};
use crate::output;
use crate::session::Session;

/// Confirm a selection before anything is skipped. Unconfirmed, print every spec and exit 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd review --format markdown > selection.md")]
pub struct Args {
    /// Confirm without being asked
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    change: ChangeArgs,

    #[command(flatten)]
    stage: StageArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    args.output.check()?;
    let query = Query { is_for_runners: args.output.is_for_runners(), ..args.change.query()? };
    let stage = args.stage.read(session)?;
    let query = stage.prepare(query, args.output.is_report());
    let (mut selection, timings) = super::query::select_for(&stage, query, session)?;
    let outcome = gate::pass(&mut selection, args.yes, &args.change, timings.as_ref());
    if let Err(Unconfirmed(why)) = outcome {
        output::warn(&format!("{why}, so every spec runs"));
    }
    args.output.print(selection, Detail::EverySection, timings.as_ref(), session)?;
    Ok(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
