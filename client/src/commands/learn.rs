//! `learn`: measured edges from a real run.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::learn::{Learn, Lesson, Measured};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::output::Format;
use crate::page::{BOLD, Length, Page, noted};
use crate::session::{Session, wrong_answer};

/// Record what specs really reached, from Playwright traces or from coverage
#[derive(clap::Args)]
#[command(after_help = "Examples:
  npx playwright test --trace=on; e2e-impactd learn test-results
  e2e-impactd learn coverage/lcov.info --spec e2e/checkout.spec.ts")]
pub struct Args {
    /// Trace zips, lcov or Istanbul JSON files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,

    /// The spec that the coverage measured; a trace names its own
    #[arg(long)]
    spec: Option<String>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let request = Learn { paths: args.paths, spec: args.spec };
    let Answer::Learn(lesson) = session.ask(Command::Learn(request))? else { return Err(wrong_answer()) };
    super::query::warn(&lesson.warnings);
    args.format.print(&lesson, || text(&lesson, args.length))?;
    Ok(ExitCode::SUCCESS)
}

fn text(lesson: &Lesson, length: Length) -> String {
    let mut page = Page::default();
    let specs = count(lesson.specs.len(), "spec");
    page.line(format!("{BOLD}Measured {specs}.{BOLD:#} Commit {} to share the edges.", lesson.file));
    page.list(&lesson.specs, length.at_most(20), |measured| noted(&measured.spec, &summary(measured)));
    let news: Vec<&Measured> = lesson.specs.iter().filter(|measured| !measured.beyond_static.is_empty()).collect();
    if !news.is_empty() {
        page.heading("Beyond static tracing", "");
        page.list(&news, length.at_most(20), |measured| noted(&measured.spec, &measured.beyond_static.join(", ")));
    }
    page.into_text()
}

fn summary(measured: &Measured) -> String {
    let sizes = [(&measured.screens, "screen"), (&measured.endpoints, "endpoint"), (&measured.files, "file")];
    let found: Vec<String> =
        sizes.iter().filter(|(items, _)| !items.is_empty()).map(|(items, noun)| count(items.len(), noun)).collect();
    if found.is_empty() { "reached nothing known".to_owned() } else { found.join(", ") }
}
