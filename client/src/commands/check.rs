//! `check`: the selectors and routes that the change broke.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::check::Finding;
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::change_args::ChangeArgs;
use crate::escape::terminal;
use crate::output::Format;
use crate::page::{BOLD, DIM, Page};
use crate::session::{Session, wrong_answer};

/// Find the test ids, routes and text that specs depend on and that the change removed
///
/// Exits 1 on a finding. Where it is unsure, it says nothing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd check --staged")]
pub struct Args {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Check(check) = session.ask(Command::Check(args.change.query()?))? else { return Err(wrong_answer()) };
    super::query::warn(&check.warnings);
    args.format.print(&check, || text(&check.findings))?;
    Ok(ExitCode::from(u8::from(!check.findings.is_empty())))
}

pub fn text(findings: &[Finding]) -> String {
    let mut page = Page::default();
    if findings.is_empty() {
        page.line("No broken selector or route was found.");
        return page.into_text();
    }
    page.line(format!("{BOLD}The change removes {} that specs depend on{BOLD:#}", count(findings.len(), "thing")));
    for Finding { at, kind, value, suggestion, source, specs } in findings {
        let renamed = suggestion.as_ref().map_or(String::new(), |new| format!("; it is now \"{new}\""));
        let finding = format!("{at}: {kind} \"{value}\" is gone from {source}{renamed}");
        page.line(format!("  {}  {DIM}{}{DIM:#}", terminal(&finding), count(specs.len(), "spec")));
    }
    page.into_text()
}
