//! `audit`: what the selection would have missed, and saved, in a full run.

use std::path::PathBuf;
use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::order::OrderRequest;
use e2e_impactd_proto::query::Query;
use e2e_impactd_proto::wording::{count, duration};

use crate::audit::{Audit, reports};
use crate::change_args::ChangeArgs;
use crate::escape::terminal;
use crate::output::Format;
use crate::page::{BOLD, Length, Page, noted};
use crate::session::Session;

/// After a full run, report the failures that the selection would have missed. Exit 1 if there is one
#[derive(clap::Args)]
// The reports come first, since `--files` takes every word after it.
#[command(override_usage = "e2e-impactd audit <REPORT>... [OPTIONS]")]
#[command(after_help = "Example:
  PLAYWRIGHT_JSON_OUTPUT_FILE=/tmp/report.json npx playwright test --reporter=json
  e2e-impactd audit /tmp/report.json")]
pub struct Args {
    /// Playwright JSON reports, JUnit XML reports, or folders of the latter
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let mut read = Vec::new();
    for path in &args.reports {
        read.extend(reports::read(path)?);
    }
    // What failed last time is left out, since that may be the very run that is judged.
    let selection =
        super::query::select(Query { order: Some(OrderRequest::default()), ..args.change.query()? }, session)?;
    let headline = super::run::summary(&selection);
    let audit = Audit::new(selection, &read)?;
    super::query::warn(&audit.warnings);
    args.format.print(&audit, || text(&audit, &headline, args.length))?;
    Ok(if audit.missed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn text(audit: &Audit, selection: &str, length: Length) -> String {
    let limit = length.at_most(20);
    let failed = count(audit.failed.len(), "failed spec");
    let verdict = match (audit.failed.len(), audit.missed.len()) {
        (0, _) => "No spec failed, so none could be missed.".to_owned(),
        (_, 0) => format!("The selection would have missed none of {failed}."),
        (_, missed) => format!("The selection would have missed {missed} of {failed}."),
    };
    let mut page = Page::default();
    page.line(format!("{BOLD}{verdict}{BOLD:#}"));
    page.line(format!("It had {}", terminal(selection)));
    if audit.total_seconds > 0.0 {
        let (saved, total) = (audit.saved_seconds, audit.total_seconds);
        let share = 100.0 * saved / total;
        page.line(format!(
            "It would have saved {} of {} of test time ({share:.0}%).",
            duration(saved),
            duration(total)
        ));
    }
    if !audit.misses.is_empty() {
        page.heading("Missed", "if the change broke these, add a [[rule]] or run `e2e-impactd learn`");
        page.list(&audit.misses, limit, |miss| {
            let tests: String = miss.tests.iter().map(|test| format!("\n    {}", terminal(test))).collect();
            noted(&miss.spec, &format!("skipped: {}", miss.reason)) + &tests
        });
    }
    let caught: Vec<_> = audit.places.iter().filter_map(|standing| Some((&standing.spec, standing.place?))).collect();
    if !caught.is_empty() {
        page.heading("Caught", "with each one's place in the order");
        page.list(&caught, limit, |(spec, place)| {
            let budget = (100 * place).div_ceil(audit.suite_size);
            noted(spec, &format!("{place} of {}, so within a budget of {budget}%", audit.suite_size))
        });
    }
    if !audit.flaky.is_empty() {
        page.heading("Flaky", "passed on a retry, so not counted");
        page.list(&audit.flaky, limit, |spec| noted(spec, ""));
    }
    page.into_text()
}
