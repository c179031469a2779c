//! `query`: the selection for a change.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Query, Selection};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::terms::Warning;

use crate::change_args::ChangeArgs;
use crate::format_args::FormatArgs;
use crate::output;
use crate::session::{Session, wrong_answer};

/// Say which specs a change reaches, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd query
  e2e-impactd query --files src/Pay.tsx --format paths
  gh pr diff 123 | e2e-impactd query --diff - --format markdown
  e2e-impactd query --describe \"we changed how checkout validates the promo code\"")]
pub struct Args {
    #[command(flatten)]
    change: ChangeArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    args.output.check()?;
    let query = Query { is_for_runners: args.output.is_for_runners(), ..args.change.query()? };
    if args.output.is_bare() {
        let Answer::RunList(list) = session.ask(Command::RunList(query))? else { return Err(wrong_answer()) };
        warn(&list.warnings);
        args.output.print_bare(&list.run)?;
    } else {
        args.output.print(select(query, session)?, session)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The whole selection. Its warnings go to stderr.
pub fn select(query: Query, session: &Session) -> Result<Selection> {
    let Answer::Query(selection) = session.ask(Command::Query(query))? else { return Err(wrong_answer()) };
    warn(&selection.warnings);
    Ok(*selection)
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| output::warn(&warning.message));
}
