//! `specs`: the E2E specs found, with their signals.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{SpecEntry, SpecList};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::escape::terminal;
use crate::output::Format;
use crate::page::{BOLD, DIM, Length, Page, noted};
use crate::session::{Session, wrong_answer};

/// List the E2E specs found, with what each drives and visits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd specs --format json")]
pub struct Args {
    /// Keep to the suite of this Playwright or Cypress config
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Specs(list) = session.ask(Command::Specs { config: args.config })? else { return Err(wrong_answer()) };
    super::query::warn(&list.warnings);
    args.format.print(&list, || text(&list, args.length))?;
    Ok(ExitCode::SUCCESS)
}

fn text(list: &SpecList, length: Length) -> String {
    let mut page = Page::default();
    page.line(format!("{BOLD}{}{BOLD:#}", count(list.specs.len(), "spec")));
    let mut suites: BTreeMap<_, Vec<&SpecEntry>> = BTreeMap::new();
    for spec in &list.specs {
        suites.entry((spec.configs.join(", "), spec.framework)).or_default().push(spec);
    }
    for ((configs, framework), specs) in &suites {
        let title = if configs.is_empty() { "No config" } else { configs };
        page.heading(title, &format!("{framework}, {}", count(specs.len(), "spec")));
        for spec in specs {
            page.line(format!("  {}", noted(&spec.path, &spec.tags.join(" "))));
            signals(&mut page, spec, length);
        }
    }
    page.into_text()
}

/// One line for each kind of signal, with what the whole suite shares last.
fn signals(page: &mut Page, spec: &SpecEntry, length: Length) {
    let mut kinds: BTreeMap<_, BTreeSet<(bool, &str)>> = BTreeMap::new();
    for entry in &spec.signals {
        kinds.entry(entry.signal).or_default().insert((entry.shared, &entry.value));
    }
    for (signal, values) in kinds {
        let mut seen = BTreeSet::new();
        let values: Vec<_> = values.into_iter().map(|(_, value)| value).filter(|value| seen.insert(*value)).collect();
        let (shown, rest) = values.split_at(length.at_most(6).min(values.len()));
        let more = if rest.is_empty() { String::new() } else { format!(" {DIM}(+{} more){DIM:#}", rest.len()) };
        page.line(format!("    {DIM}{signal:<9}{DIM:#}{}{more}", terminal(&shown.join(", "))));
    }
}
