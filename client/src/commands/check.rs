//! `check`: the selectors and routes that the change broke.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::check::{Check, Finding};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::change_args::ChangeArgs;
use crate::escape::{markdown, markdown_code, terminal};
use crate::output;
use crate::page::{BOLD, DIM, Page};
use crate::session::{Session, wrong_answer};

/// A comment has a limit, and shares it with the selection.
const ROWS_SHOWN: usize = 50;

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a script
    Json,
    /// For a pull request comment
    Markdown,
    /// Annotations on the specs' lines, for GitHub Actions
    Github,
}

/// Find the test ids, routes and text that specs depend on and that the change removed
///
/// Exits 1 on a finding. What it cannot judge, it only counts.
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
    match args.format {
        Format::Text => output::print_styled(&text(&check))?,
        Format::Json => output::print_json(&check)?,
        Format::Markdown => output::print(as_markdown(&check))?,
        Format::Github => output::print(annotations(&check))?,
    }
    Ok(ExitCode::from(u8::from(!check.findings.is_empty())))
}

pub fn text(check: &Check) -> String {
    let mut page = Page::default();
    let style = if check.findings.is_empty() { anstyle::Style::new() } else { BOLD };
    page.line(format!("{style}{}{style:#}", summary(check)));
    for finding in &check.findings {
        let line = format!("{}: {}", finding.at, message(finding));
        page.line(format!("  {}  {DIM}{}{DIM:#}", terminal(&line), count(finding.specs.len(), "spec")));
    }
    page.into_text()
}

fn as_markdown(check: &Check) -> String {
    let mut page = Page::default();
    page.line(format!("## Selectors and routes\n\n{}\n", markdown(&summary(check))));
    if !check.findings.is_empty() {
        page.line("| Needed at | Kind | Gone | Now | From | Specs |\n|---|---|---|---|---|--:|");
        for Finding { at, kind, value, suggestion, source, specs } in check.findings.iter().take(ROWS_SHOWN) {
            let [at, value, source] = [at, value, source].map(|text| markdown_code(text));
            let now = suggestion.as_deref().map(markdown_code).unwrap_or_default();
            page.line(format!("| {at} | {kind} | {value} | {now} | {source} | {} |", specs.len()));
        }
        page.line("");
    }
    if check.findings.len() > ROWS_SHOWN {
        page.line(format!("`e2e-impactd check` lists {} more.\n", check.findings.len() - ROWS_SHOWN));
    }
    page.into_text()
}

/// GitHub's workflow commands.
fn annotations(check: &Check) -> String {
    let data = |text: &str| terminal(text).replace('%', "%25");
    let mut page = Page::default();
    for finding in &check.findings {
        let (file, line) = finding.at.rsplit_once(':').unwrap_or((&finding.at, "1"));
        let file = data(file).replace(':', "%3A").replace(',', "%2C");
        page.line(format!(
            "::error file={file},line={line},title=Broken {}::{}",
            finding.kind,
            data(&message(finding))
        ));
    }
    page.line(summary(check));
    page.into_text()
}

fn summary(check: &Check) -> String {
    let found = match check.findings.len() {
        0 => "No broken selector or route was found.".to_owned(),
        found => format!("The change removes {} that specs depend on.", count(found, "thing")),
    };
    match check.unjudged.len() {
        0 => found,
        unjudged => format!("{found} {} could not be judged; --format json names them.", count(unjudged, "selector")),
    }
}

pub fn message(Finding { kind, value, suggestion, source, .. }: &Finding) -> String {
    let renamed = suggestion.as_ref().map_or(String::new(), |new| format!("; it is now \"{new}\""));
    format!("{kind} \"{value}\" is gone from {source}{renamed}")
}
