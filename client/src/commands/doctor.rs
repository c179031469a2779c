//! `doctor`: what was detected, what was not, and what to do about it.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::doctor::{Checkup, Problem, ProblemKind};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;
use serde::Serialize;

use super::daemon::Status;
use crate::escape::terminal;
use crate::output::Format;
use crate::page::{Length, Page, noted};
use crate::session::{Session, wrong_answer};

const PROBLEMS_SHOWN: usize = 10;

/// Show what was detected, what was not, and what to do about it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd doctor")]
pub struct Args {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    checkup: Checkup,
    daemon: Status,
    /// What keeps the daemon from being used, where that is intended.
    daemon_off: Option<&'static str>,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Doctor(checkup) = session.ask(Command::Doctor)? else { return Err(wrong_answer()) };
    let daemon_off = session
        .off_switch()
        .or_else(|| session.location().git_dir.is_none().then_some("no git repository"))
        .or_else(|| (!session.engine().may_be_a_daemon()).then_some("daemon = false"));
    let mut report = Report { checkup, daemon: Status::of(session), daemon_off };
    if daemon_off.is_none() {
        report.checkup.problems.extend(daemon_problems(&report.daemon));
    }
    report.checkup.problems.sort_by_key(|problem| problem.kind);
    args.format.print(&report, || text(&report, args.length))?;
    Ok(ExitCode::SUCCESS)
}

fn daemon_problems(status: &Status) -> Vec<Problem> {
    let mut problems = Vec::new();
    if !status.running {
        let cure = "run `e2e-impactd daemon start` to see why; answers are right without it, only slower";
        problems.push(Problem::new(ProblemKind::Daemon, "the daemon could not be started", cure));
    } else if !status.responding {
        let cure = "run `e2e-impactd daemon stop`; the next query starts a new one";
        problems.push(Problem::new(ProblemKind::Daemon, "the daemon does not respond", cure));
    }
    if let Some(why) = &status.watch_problem {
        let cure = "answers are right, but each costs about as much as `git status`; lift the cause if you can, \
                    then run `e2e-impactd daemon stop`";
        problems.push(Problem::new(ProblemKind::Watcher, format!("files are not watched: {why}"), cure));
    }
    if let Some(why) = &status.index_problem {
        let cure = "a restart will parse every file again; free some space, or point E2E_IMPACT_CACHE_DIR at a \
                    folder that can be written";
        problems.push(Problem::new(ProblemKind::Index, format!("the index is not saved: {why}"), cure));
    }
    problems
}

fn text(report: &Report, length: Length) -> String {
    let Report { checkup, daemon, daemon_off } = report;
    let mut page = Page::default();
    let mut row = |label: &str, value: &str, note: &str| page.line(format!("{label:<8}{}", noted(value, note)));
    row("Root", &checkup.root, &count(checkup.files, "file"));
    for suite in &checkup.suites {
        let driving =
            if suite.apps.is_empty() { String::new() } else { format!(", driving {}", suite.apps.join(", ")) };
        let specs = count(suite.specs, "spec");
        row("Suite", suite.config.as_deref().unwrap_or("no config"), &format!("{}, {specs}{driving}", suite.framework));
    }
    for app in &checkup.apps {
        row("App", &app.folder, &app.frameworks.join(", "));
    }
    let merge_base = checkup.merge_base.as_ref().map(|commit| format!("merge base {commit:.7}"));
    row("Base", checkup.base.as_deref().unwrap_or("none"), &merge_base.unwrap_or_default());
    match (daemon_off, daemon.pid) {
        (Some(why), _) => row("Daemon", "off", why),
        (None, Some(pid)) => row(
            "Daemon",
            "running",
            &format!("process {pid}, watching {}", count(daemon.watched_folders as usize, "folder")),
        ),
        (None, None) => row("Daemon", "not running", ""),
    }
    row("Index", daemon.index.as_deref().unwrap_or("none"), "");

    list_problems(&mut page, &checkup.problems, length);
    page.into_text()
}

/// `problems` are sorted by kind.
fn list_problems(page: &mut Page, problems: &[Problem], length: Length) {
    if problems.is_empty() {
        page.line("\nNo problems found.");
    }
    for section in problems.chunk_by(|one, other| one.kind == other.kind) {
        page.heading(heading(section[0].kind), &section.len().to_string());
        for group in section.chunk_by(|one, other| one.cure == other.cure) {
            page.list(group, length.at_most(PROBLEMS_SHOWN), |problem| match &problem.at {
                Some(at) => noted(at, &problem.message),
                None => terminal(&problem.message).into_owned(),
            });
            page.line(format!("  To do: {}", terminal(&group[0].cure)));
        }
    }
}

fn heading(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::Config => "Configuration",
        ProblemKind::Suite => "Suites",
        ProblemKind::App => "Apps",
        ProblemKind::Base => "Base",
        ProblemKind::Recording => "Recording",
        ProblemKind::Untraced => "Executed, but not traced",
        ProblemKind::Daemon => "Daemon",
        ProblemKind::Watcher => "Watcher",
        ProblemKind::Index => "Index",
        ProblemKind::Unparsed => "Files that did not parse",
        ProblemKind::UnresolvedImport => "Unresolved imports",
        ProblemKind::Doubt => "Doubts that cost most",
        ProblemKind::UnresolvedVisit => "Unresolved visits",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_not_repeated_for_each_cure() {
        let doubts = ["spell it", "spell it", "assert it"].map(|cure| Problem::new(ProblemKind::Doubt, "unsure", cure));
        let mut page = Page::default();
        list_problems(&mut page, &doubts, Length::SHORT);
        let text = page.into_text();
        let counts = [heading(ProblemKind::Doubt), "unsure", "To do:"].map(|part| text.matches(part).count());
        assert_eq!(counts, [1, 3, 2], "{text}");
    }
}
