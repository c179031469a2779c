//! `query`: the selection for a change.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Query, Selection};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::terms::Warning;

use crate::budget::{Stage, StageArgs, Timings};
use crate::change_args::ChangeArgs;
use crate::format_args::{Detail, FormatArgs};
use crate::output;
use crate::session::{Session, wrong_answer};

/// Say which specs a change reaches, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd query
  e2e-impactd query --files src/Pay.tsx --format paths
  e2e-impactd query --budget 33% --format playwright
  gh pr diff 123 | e2e-impactd query --diff - --format markdown
  e2e-impactd query --describe \"we changed how checkout validates the promo code\"")]
pub struct Args {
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
    if args.output.is_bare() {
        let Answer::RunList(mut list) = session.ask(Command::RunList(query))? else { return Err(wrong_answer()) };
        stage.narrow_list(&mut list)?;
        warn(&list.warnings);
        args.output.print_bare(&list.run)?;
    } else {
        let (selection, timings) = select_for(&stage, query, session)?;
        args.output.print(selection, Detail::Brief, timings.as_ref(), session)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The whole selection. Its warnings go to stderr.
pub fn select(query: Query, session: &Session) -> Result<Selection> {
    let Answer::Query(selection) = session.ask(Command::Query(query))? else { return Err(wrong_answer()) };
    warn(&selection.warnings);
    Ok(*selection)
}

/// The part of the selection that `stage` runs, and the specs' durations where any is known.
pub fn select_for(stage: &Stage, query: Query, session: &Session) -> Result<(Selection, Option<Timings>)> {
    let mut selection = select(query, session)?;
    let told = selection.warnings.len();
    let timings = stage.narrow(&mut selection)?;
    warn(&selection.warnings[told..]);
    Ok((selection, timings))
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| output::warn(&warning.message));
}
