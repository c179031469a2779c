//! `audit`: what the selection would have missed, and saved, in a full run.

use std::path::PathBuf;
use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::wording::count;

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
    let selection = super::query::select(args.change.query()?, session)?;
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
    let caught: Vec<String> = audit.failed.iter().filter(|spec| !audit.missed.contains(spec)).cloned().collect();
    for (title, note, specs) in [("Caught", "", &caught), ("Flaky", "passed on a retry, so not counted", &audit.flaky)]
    {
        if !specs.is_empty() {
            page.heading(title, note);
            page.list(specs, limit, |spec| noted(spec, ""));
        }
    }
    page.into_text()
}

fn duration(seconds: f64) -> String {
    if seconds < 120.0 { format!("{seconds:.1} s") } else { format!("{:.1} min", seconds / 60.0) }
}
