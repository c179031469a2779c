//! `record`: runs the Playwright suites, and keeps the functions that each spec executed.

use std::ffi::OsString;
use std::io;
use std::process::{self, ExitCode, Stdio};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::record::Record;
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;
use serde_json::json;

use crate::budget::{PastRuns, Verdict, Verdicts};
use crate::output::{self, Format};
use crate::record::{Studio, report};
use crate::runner::{self, Runner};
use crate::session::{Session, wrong_answer};

/// Run the Playwright suite, keep the functions that each spec executed, and exit as the runner does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  e2e-impactd record
  e2e-impactd record --output shard-1.rec -- --shard=1/4
  e2e-impactd record --serve npm start")]
pub struct Args {
    /// Keep the recording in FILE, and not where queries in this clone find it
    #[arg(long, value_name = "FILE")]
    output: Option<String>,

    /// Keep to the suite of this Playwright config
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    /// Run no test, but add these recordings to the one that is kept
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["config", "runner_args"])]
    merge: Vec<String>,

    /// Run no test, but start a server so that a `record` in this working tree measures it
    #[arg(long, value_name = "COMMAND", num_args = 1.., allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["output", "config", "merge", "runner_args"])]
    serve: Vec<OsString>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Given to every runner that is started
    #[arg(last = true, value_name = "RUNNER ARGS")]
    runner_args: Vec<OsString>,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    if !args.merge.is_empty() {
        return merge(args, session);
    }
    let studio = Studio::enter(session)?;
    if let [program, arguments @ ..] = &args.serve[..] {
        return Ok(runner::wait(studio.equip(process::Command::new(program).args(arguments)))?.code.into());
    }
    let _turn = studio.reserve()?;
    let record = Record { output: args.output, folder: studio.folder.clone() };
    let begin = Command::RecordBegin { record: record.clone(), config: args.config };
    let Answer::RecordBegin(plan) = session.ask(begin)? else { return Err(wrong_answer()) };

    let root = session.root();
    for suite in &plan.to_run {
        if let Some(mut generator) = (Runner { root, suite }).generator()? {
            if matches!(args.format, Format::Json) {
                generator.stdout(io::stderr());
            }
            let ending = runner::wait(&mut generator)?;
            if ending.code != 0 || ending.interrupted {
                output::note("the tests were not generated, so the recording is as it was");
                return Ok(ending.code.into());
            }
        }
    }
    let command = |suite: &Share| Runner { root, suite }.whole_suite();
    let mut reporter = OsString::from("--reporter=");
    reporter.push(studio.reporter());
    // Only the runner knows every test of a spec, whatever the user's arguments leave out.
    for suite in &plan.to_list {
        let ending = runner::wait(command(suite)?.arg("--list").arg(&reporter).stdout(Stdio::null()))?;
        if ending.interrupted {
            return Ok(ending.code.into());
        }
    }
    // A filter may be meant for one of the suites.
    let may_leave_a_suite_out = plan.to_run.len() > 1 && !args.runner_args.is_empty();
    let mut code = 0;
    for suite in &plan.to_run {
        let mut command = command(suite)?;
        command.args(may_leave_a_suite_out.then_some(runner::MAY_FIND_NONE));
        command.args(&args.runner_args).env(runner::EXTRA_REPORTER, studio.reporter());
        if matches!(args.format, Format::Json) {
            command.stdout(io::stderr());
        }
        let ending = runner::wait(studio.equip(&mut command))?;
        if ending.interrupted {
            output::note("interrupted, so the recording is as it was");
            return Ok(ending.code.into());
        }
        code = if code == 0 { ending.code } else { code };
    }

    let Answer::RecordFinish(recorded) = session.ask(Command::RecordFinish(record))? else {
        return Err(wrong_answer());
    };
    let mut verdicts = Verdicts::default();
    recorded.seconds.iter().for_each(|(spec, &seconds)| verdicts.add(spec, Verdict::Passed(Some(seconds))));
    PastRuns::remember(session, &verdicts);
    if recorded.specs.is_empty() {
        output::warn("no spec ran, so the recording is as it was");
        // Playwright takes an empty shard for no failure.
        let allows_that =
            |word: &OsString| word == runner::MAY_FIND_NONE || word.as_encoded_bytes().starts_with(b"--shard");
        if may_leave_a_suite_out && !args.runner_args.iter().any(allows_that) {
            code = code.max(1);
        }
    }
    args.format.print(&recorded, || report::text(&recorded))?;
    Ok(code.into())
}

fn merge(args: Args, session: &Session) -> Result<ExitCode> {
    let request = Command::RecordMerge { inputs: args.merge, output: args.output };
    let Answer::RecordMerge(specs) = session.ask(request)? else { return Err(wrong_answer()) };
    args.format.print(&json!({ "specs": specs }), || format!("The recording has {}.\n", count(specs, "spec")))?;
    Ok(ExitCode::SUCCESS)
}
