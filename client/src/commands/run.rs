//! `run`: the review gate, then each suite's own runner on its share.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Query, Selection};
use e2e_impactd_proto::wording::{count, some};

use crate::change_args::ChangeArgs;
use crate::gate::{self, Unconfirmed};
use crate::output;
use crate::runner::{self, Task};
use crate::session::Session;

/// Run the selection with each suite's own runner, and exit as they do. Unconfirmed, run every spec
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  e2e-impactd run\n  e2e-impactd run --yes -- --project=chromium")]
pub struct Args {
    /// Confirm the selection without being asked
    #[arg(long, short)]
    yes: bool,

    /// Given to every runner that is started
    #[arg(last = true, value_name = "RUNNER ARGS")]
    runner_args: Vec<OsString>,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let mut selection = super::query::select(Query { is_for_runners: true, ..args.change.query()? }, session)?;
    runner::require_one(&selection.suites)?;
    let skips_nothing = selection.skipped.is_empty();
    if let Err(Unconfirmed(why)) = gate::pass(&mut selection, args.yes || skips_nothing, &args.change) {
        output::warn(&format!("{why}, so every spec runs"));
    }
    output::note(&summary(&selection));
    start(&selection, session, |runner| runner.args(&args.runner_args))
}

/// One suite after another, red or not. The exit code is that of the first that fails.
pub fn start(
    selection: &Selection,
    session: &Session,
    prepare: impl Fn(&mut Command) -> &mut Command,
) -> Result<ExitCode> {
    let mut commands = Vec::new();
    for task in Task::all(session.root(), selection).iter().filter(|task| !task.is_idle()) {
        commands.extend(task.commands()?);
    }
    let mut code = 0;
    for mut command in commands {
        let ending = runner::wait(prepare(&mut command))?;
        if ending.interrupted {
            return Ok(ending.code.into());
        }
        code = if code == 0 { ending.code } else { code };
    }
    Ok(code.into())
}

/// The selection in one line.
pub fn summary(selection: &Selection) -> String {
    const NAMED: usize = 4;
    let suite = count(selection.suite_size(), "spec");
    if let Some(cause) = selection.run_all_causes.first() {
        return format!("all {suite} to run: {} is {} ({})", cause.path, cause.kind, cause.reason);
    }
    let names = if selection.run.is_empty() { String::new() } else { format!(": {}", some(&selection.run, NAMED)) };
    format!("{} of {suite} to run{names}", selection.run.len())
}
