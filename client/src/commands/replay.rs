//! `replay`: what the last commits would have run, and what forced run-all.

use std::process::ExitCode;

use anstyle::AnsiColor;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::replay::{Replay, ReplayedCommit};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::escape::terminal;
use crate::output::Format;
use crate::page::{BOLD, DIM, Length, Page, bar, noted};
use crate::session::{Session, wrong_answer};

const SUBJECT_WIDTH: usize = 56;

/// Show what the last commits would have run, and what forced run-all
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd replay -n 100")]
pub struct Args {
    /// How many commits, following first parents from HEAD
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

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
    let command = Command::Replay { count: args.count as usize, config: args.config };
    let Answer::Replay(replay) = session.ask(command)? else { return Err(wrong_answer()) };
    super::query::warn(&replay.warnings);
    args.format.print(&replay, || text(&replay, args.length))?;
    Ok(ExitCode::SUCCESS)
}

fn text(replay: &Replay, length: Length) -> String {
    let mut page = Page::default();
    let (commits, share) = (count(replay.commits.len(), "commit"), percent(replay.share_run));
    let run_all = replay.commits.iter().filter(|commit| commit.run_all).count();
    page.line(format!(
        "{BOLD}{commits} would have run {share} of the suite on average; {run_all} ran everything{BOLD:#}\n"
    ));
    let digits = replay.commits.iter().map(|commit| commit.specs.to_string().len()).max().unwrap_or(1);
    page.list(&replay.commits, usize::MAX, |commit| chart_row(commit, digits));
    if !replay.files.is_empty() {
        let kinds: Vec<_> =
            replay.kinds.iter().map(|kind| format!("{} in {}", kind.kind, count(kind.commits, "commit"))).collect();
        page.heading("What forced run-all", &kinds.join(", "));
        page.list(&replay.files, length.at_most(10), |file| {
            format!("{:>3}×  {}", file.commits, noted(&file.path, &format!("{}: {}", file.kind, file.reason)))
        });
    }
    if !replay.suggestions.is_empty() {
        page.heading("What would help", "in e2e-impact.toml");
        page.list(&replay.suggestions, usize::MAX, |suggestion| {
            let (commits, after) = (count(suggestion.commits, "commit"), percent(suggestion.share_run));
            let config = suggestion.config.lines().map(terminal).collect::<Vec<_>>().join("\n  ");
            let condition = terminal(&suggestion.condition);
            format!("{config}\n    saves {commits} from run-all: {share} → {after}\n    {DIM}{condition}{DIM:#}")
        });
    } else if run_all > 0 {
        page.line("\nNo single setting would have saved a commit from run-all.");
    }
    page.into_text()
}

fn chart_row(commit: &ReplayedCommit, digits: usize) -> String {
    let colour = if commit.run_all { AnsiColor::Yellow } else { AnsiColor::Green };
    let mut subject: String = commit.subject.chars().take(SUBJECT_WIDTH).collect();
    if subject.len() < commit.subject.len() {
        subject.push('…');
    }
    let run = if commit.run_all { "all".to_owned() } else { format!("{}/{}", commit.run, commit.specs) };
    let (bar, width) = (bar(commit.run, commit.specs, colour), 2 * digits + 1);
    format!("{DIM}{:.7}{DIM:#}  {bar}  {run:>width$}  {}", commit.commit, terminal(&subject))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}
