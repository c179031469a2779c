//! `audit`: what the selection would have missed, and saved, in a full run or in a log of many.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use e2e_impactd_proto::order::OrderRequest;
use e2e_impactd_proto::query::Query;
use e2e_impactd_proto::{Error, Result};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::audit::log::{self, Entry};
use crate::audit::summary::Summary;
use crate::audit::{Audit, report, reports};
use crate::budget::Budget;
use crate::change_args::ChangeArgs;
use crate::git::Git;
use crate::page::Length;
use crate::prose::Format;
use crate::session::Session;

/// After a full run, report the failures that the selection would have missed. Exit 1 if there is one
#[derive(clap::Args)]
// The reports come first, since `--files` takes every word after it.
#[command(override_usage = "e2e-impactd audit [REPORT]... [OPTIONS]")]
#[command(after_help = "Examples:
  PLAYWRIGHT_JSON_OUTPUT_FILE=/tmp/report.json npx playwright test --reporter=json
  e2e-impactd audit /tmp/report.json --log /tmp/audit-log
  e2e-impactd audit --log /tmp/audit-log --budget 20%")]
pub struct Args {
    /// Playwright JSON, JUnit XML or mochawesome reports, or folders of them
    #[arg(required_unless_present = "log", value_name = "REPORT")]
    reports: Vec<PathBuf>,

    /// Add this run to the log in FOLDER, and sum the log up. With no report, only sum it up
    #[arg(long, value_name = "FOLDER")]
    log: Option<PathBuf>,

    /// The budget that the log's summary tries out: a share, a number of specs or a time
    #[arg(long, value_name = "LIMIT", default_value = "33%", requires = "log", allow_hyphen_values = true)]
    budget: Budget,

    /// Sum up only the runs of the last N days
    #[arg(long, value_name = "N", requires = "log", value_parser = clap::value_parser!(u16).range(1..))]
    days: Option<u16>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    change: ChangeArgs,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    audit: Option<&'a Audit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Summary>,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let audited = if args.reports.is_empty() { None } else { Some(audit(&args, session)?) };
    let log = args.log.as_deref().map(|folder| sum_up(folder, &args)).transpose()?;
    let answer = Answer { audit: audited.as_ref().map(|(audit, _)| audit), log };
    args.format.print(&answer, |prose| {
        if let Some((audit, headline)) = &audited {
            report::run(prose, audit, headline, args.length);
        }
        if let Some(summary) = &answer.log {
            report::summary(prose, summary, args.length);
        }
    })?;
    Ok(ExitCode::from(u8::from(answer.audit.is_some_and(|audit| !audit.missed.is_empty()))))
}

/// With the selection in a line.
fn audit(args: &Args, session: &Session) -> Result<(Audit, String)> {
    let read = reports::read_all(&args.reports)?;
    let (commit, earlier): (_, Vec<Entry>) = match &args.log {
        Some(folder) if folder.exists() => (tested_commit(session), log::read(folder)?),
        Some(_) => (tested_commit(session), Vec::new()),
        None => (None, Vec::new()),
    };
    let logged = args.log.iter().flat_map(|folder| earlier.iter().map(|entry| entry.file_in(folder)));
    let own_files = read.iter().map(|report| report.name.clone()).chain(logged.map(|file| file.display().to_string()));
    // What failed last time is left out of the order, since that may be the very run that is judged.
    let query = Query { order: Some(OrderRequest::default()), own_files: own_files.collect(), ..args.change.query()? };
    let selection = super::query::select(query, session)?;
    let audit = Audit::new(&selection, &read, commit, &earlier)?;
    super::query::warn(&audit.warnings);
    if let Some(folder) = &args.log {
        audit.entry.save(folder)?;
    }
    Ok((audit, super::run::summary(&selection)))
}

fn sum_up(folder: &Path, args: &Args) -> Result<Summary> {
    let start =
        args.days.map_or(Timestamp::MIN, |days| Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)));
    let summary = Summary::new(&log::read(folder)?, start, args.budget)?;
    if summary.runs == 0 {
        let cause =
            format!("{} holds no run{}", folder.display(), if args.days.is_some() { " that recent" } else { "" });
        return Err(Error::input(cause, "add one with `e2e-impactd audit REPORT --log FOLDER`"));
    }
    Ok(summary)
}

/// HEAD, unless a tracked file differs from it.
fn tested_commit(session: &Session) -> Option<String> {
    let git = Git { root: session.root() };
    let status = git.ask(&["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"]).ok()?;
    if status.is_empty() { git.ask(&["rev-parse", "HEAD"]).ok() } else { None }
}
