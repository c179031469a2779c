//! `run`: the review gate, then each suite's own runner on its share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Intake, Quarantine, Query, Selection};
use e2e_impactd_proto::wording::{count, some};

use crate::budget::{Observer, PastRuns, StageArgs, Verdicts, ran_list};
use crate::change_args::ChangeArgs;
use crate::gate::{self, Unconfirmed};
use crate::quarantine::{self, Standing};
use crate::runner::{self, Job, Task};
use crate::session::Session;
use crate::{output, report};

/// Run the selection with each suite's own runner, and exit as they do. Unconfirmed, run every spec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd run
  e2e-impactd run --yes -- --project=chromium
  e2e-impactd run --yes --budget 33% --ran /tmp/ran.txt
  e2e-impactd run --yes --except /tmp/ran.txt")]
pub struct Args {
    /// Confirm the selection without being asked
    #[arg(long, short)]
    yes: bool,

    /// Write the specs that passed to FILE, for a later --except on the same code
    #[arg(long, value_name = "FILE")]
    ran: Option<PathBuf>,

    /// Run one job of the matrix that --format github printed, which has been confirmed there
    #[arg(long, value_name = "JSON", conflicts_with_all = ["intake", "config", "budget", "except"])]
    job: Option<Job>,

    /// Given to every runner that is started
    #[arg(last = true, value_name = "RUNNER ARGS")]
    runner_args: Vec<OsString>,

    #[command(flatten)]
    change: ChangeArgs,

    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let stage = args.stage.read(session)?;
    let own_files = args.ran.iter().map(|list| list.display().to_string()).collect();
    let mut query = Query { is_for_runners: true, own_files, ..args.change.query()? };
    if args.job.is_some() {
        query.intake = Intake::Everything;
    }
    let (mut selection, timings) = super::query::select_for(&stage, stage.prepare(query, false), session)?;
    runner::require_one(&selection.suites)?;
    let write_list =
        |verdicts: &Verdicts| args.ran.iter().try_for_each(|list| ran_list::write(list, verdicts.passed()));
    // An older list must not outlive a run that is cut short, and a bad path is better known now.
    write_list(&Verdicts::default())?;
    let tasks = if let Some(job) = &args.job {
        job.narrow(&mut selection)?;
        Task::all(session.root(), &selection).into_iter().map(|task| job.own_part(task)).collect()
    } else {
        let is_confirmed = args.yes || selection.leaves_nothing_out();
        if let Err(Unconfirmed(why)) = gate::pass(&mut selection, is_confirmed, &args.change, timings.as_ref()) {
            output::warn(&format!("{why}, so every spec runs"));
        }
        output::note(&summary(&selection));
        report::time_note(&selection).inspect(|note| output::note(note));
        Task::all(session.root(), &selection)
    };
    let (code, verdicts) =
        start_and_observe(tasks, &selection.quarantine, session, |runner| runner.args(&args.runner_args))?;
    write_list(&verdicts)?;
    Ok(code)
}

/// One suite after another, red or not. The exit code is that of the first that fails.
pub fn start(
    selection: &Selection,
    session: &Session,
    prepare: impl Fn(&mut Command) -> &mut Command,
) -> Result<ExitCode> {
    Ok(start_and_observe(Task::all(session.root(), selection), &selection.quarantine, session, prepare)?.0)
}

fn start_and_observe(
    tasks: Vec<Task>,
    quarantine: &Quarantine,
    session: &Session,
    prepare: impl Fn(&mut Command) -> &mut Command,
) -> Result<(ExitCode, Verdicts)> {
    let mut tasks: Vec<_> = tasks.into_iter().flat_map(|task| quarantine::set_apart(quarantine, task)).collect();
    tasks.retain(|(task, _)| !task.is_idle());
    let starts = tasks.iter().map(|(task, standing)| Ok((task, *standing, task.runner.generator()?, task.commands()?)));
    let (mut code, mut interrupted, mut verdicts) = (0, false, Verdicts::default());
    for (task, standing, generator, commands) in starts.collect::<Result<Vec<_>>>()? {
        if let (Some(mut generator), false) = (generator, interrupted) {
            let ending = runner::wait(&mut generator)?;
            interrupted = ending.interrupted;
            if ending.code != 0 {
                code = if code == 0 || interrupted { ending.code } else { code };
                continue;
            }
        }
        let (mut observer, mut is_green) = (Observer::new(task), !interrupted);
        for mut command in commands {
            if interrupted {
                break;
            }
            observer.before(&mut command);
            let ending = runner::wait(prepare(&mut command))?;
            let troubles = observer.after();
            interrupted = ending.interrupted;
            is_green &= ending.code == 0 && !interrupted;
            if interrupted {
                code = ending.code;
            } else if ending.code != 0 && standing == Standing::Quarantined {
                quarantine::report_failure(task);
            } else if ending.code != 0 && !quarantine::forgives(quarantine, &troubles) && code == 0 {
                code = ending.code;
            }
        }
        observer.finish(is_green, &mut verdicts);
    }
    PastRuns::remember(session, &verdicts);
    Ok((code.into(), verdicts))
}

/// The selection in one line.
pub fn summary(selection: &Selection) -> String {
    const NAMED: usize = 4;
    let suite = count(selection.suite_size(), "spec");
    if let (Some(cause), []) = (selection.run_all_causes.first(), &selection.deferred[..]) {
        return format!("all {suite} to run: {} is {} ({})", cause.path, cause.kind, cause.reason);
    }
    let names = if selection.run.is_empty() { String::new() } else { format!(": {}", some(&selection.run, NAMED)) };
    format!("{} of {suite} to run{names}{}", selection.run.len(), report::deferral_note(selection))
}
