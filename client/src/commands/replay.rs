//! `replay`: what the last commits would have run, and what forced run-all.

use std::process::ExitCode;

use anstyle::AnsiColor;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::replay::{Catch, Replay, ReplayedCommit, Saving};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::{count, duration, percent};

use crate::budget::{PastRuns, Timings, TimingsArgs};
use crate::escape::terminal;
use crate::output::Format;
use crate::page::{BOLD, DIM, Length, Page, bar, noted};
use crate::session::{Session, wrong_answer};

const SUBJECT_WIDTH: usize = 56;

/// Show what the last commits would have run, what forced run-all, and what a budget would catch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd replay -n 100")]
pub struct Args {
    /// How many commits, following first parents from HEAD
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

    /// Keep to the suite of this Playwright or Cypress config
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    #[command(flatten)]
    timings: TimingsArgs,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let command = Command::Replay { count: args.count as usize, config: args.config };
    let reports = args.timings.read()?;
    let Answer::Replay(mut replay) = session.ask(command)? else { return Err(wrong_answer()) };
    let suite = replay.specs.iter().map(String::as_str).collect();
    let timings = Timings::find(&suite, &reports, &PastRuns::load(session), &mut replay.warnings);
    replay.time = timings.map(|timings| Saving {
        suite_seconds: timings.total(&replay.specs),
        saved_seconds: timings.total(replay.commits.iter().flat_map(|commit| &commit.skipped)),
    });
    super::query::warn(&replay.warnings);
    args.format.print(&replay, || text(&replay, args.length))?;
    Ok(ExitCode::SUCCESS)
}

fn text(replay: &Replay, length: Length) -> String {
    let mut page = Page::default();
    let (commits, share) = (count(replay.commits.len(), "commit"), percent(replay.share_run));
    let run_all = replay.commits.iter().filter(|commit| commit.run_all).count();
    page.line(format!(
        "{BOLD}{commits} would have run {share} of the suite on average; {run_all} ran everything{BOLD:#}"
    ));
    if let Some(Saving { suite_seconds, saved_seconds }) = replay.time {
        let [all, each, suite] =
            [saved_seconds, saved_seconds / replay.commits.len() as f64, suite_seconds].map(duration);
        page.line(format!(
            "That saves about {all} of test time: {each} a commit, where the whole suite takes {suite}."
        ));
    }
    page.line("");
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
    match &replay.catch {
        Some(catch) => curve(&mut page, catch),
        None => page.line("\nNo commit changed both the app and a spec, so what a budget would catch is unknown."),
    }
    page.into_text()
}

fn curve(page: &mut Page, catch: &Catch) {
    let source = format!("an estimate, from {} that changed both the app and a spec", count(catch.commits, "commit"));
    page.heading("What a budget would catch", &source);
    page.list(&catch.curve, usize::MAX, |point| {
        let bar = bar((point.caught * 100.0).round() as usize, 100, AnsiColor::Green);
        format!("--budget {:<4}  {bar}  {:>4} of those specs", percent(point.budget), percent(point.caught))
    });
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
