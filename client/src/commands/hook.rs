//! `hook`: installing the git hooks, and what they call.

use std::path::{Path, PathBuf};
use std::process::{self, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::{Intake, Query, Selection};
use e2e_impactd_proto::request::{Answer, Command};

use crate::escape::terminal;
use crate::hook::{self, Duties, trailers};
use crate::output;
use crate::session::{Session, wrong_answer};

/// How long a commit may wait for an answer that it can do without. A daemon goes on indexing meanwhile.
const PATIENCE: Duration = Duration::from_secs(10);

/// Install or remove the git hooks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd hook install")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the staged selection before each commit. Replaces what an earlier call installed
    #[command(after_help = "Example:\n  e2e-impactd hook install --check --trailers")]
    Install {
        #[command(flatten)]
        duties: Duties,

        /// Offer heal trailers in the message of a commit that edits a spec
        #[arg(long)]
        trailers: bool,
    },
    /// Remove the hooks, and restore what was there
    #[command(after_help = "Example:\n  e2e-impactd hook uninstall")]
    Uninstall,
    /// What the pre-commit hook calls
    #[command(after_help = "Example:\n  e2e-impactd hook pre-commit --check")]
    PreCommit(Duties),
    /// What the prepare-commit-msg hook calls
    #[command(after_help = "Example:\n  e2e-impactd hook prepare-commit-msg .git/COMMIT_EDITMSG")]
    PrepareCommitMsg {
        /// The file that holds the message
        file: PathBuf,
    },
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let root = session.root();
    match args.action {
        Action::Install { duties, trailers } => list("Installed in", &hook::install(root, duties, trailers)?, root)?,
        Action::Uninstall => list("Removed from", &hook::uninstall(root)?, root)?,
        Action::PreCommit(duties) => return pre_commit(duties, session),
        Action::PrepareCommitMsg { file } => drop(without_blocking(|| offer_trailers(&file, session))),
    }
    Ok(ExitCode::SUCCESS)
}

fn list(what_happened: &str, files: &[PathBuf], root: &Path) -> Result<()> {
    let line = |file: &PathBuf| {
        format!("{what_happened} {}\n", terminal(&file.strip_prefix(root).unwrap_or(file).to_string_lossy()))
    };
    output::print(if files.is_empty() {
        "No hook was installed.\n".to_owned()
    } else {
        files.iter().map(line).collect()
    })
}

fn pre_commit(duties: Duties, session: &Session) -> Result<ExitCode> {
    let check = || Ok(duties.check && has_findings(session)?);
    if !duties.run {
        let is_broken = without_blocking(|| announce(session).and_then(|_| check()));
        return Ok(if is_broken == Some(true) { ExitCode::FAILURE } else { ExitCode::SUCCESS });
    }
    // A team that asked for the tests must not take a failed selection for a green run.
    let selection = announce(session)?;
    if check()? {
        return Ok(ExitCode::FAILURE);
    }
    // After a failure Playwright would serve its report and wait for a key, which no hook receives.
    super::run::start(&selection, session, |runner| runner.stdin(Stdio::null()).env("PLAYWRIGHT_HTML_OPEN", "never"))
}

/// Warnings about the repository are left to `query`: at every commit, they would be noise.
fn announce(session: &Session) -> Result<Selection> {
    let Answer::Query(selection) = session.ask(Command::Query(staged()))? else { return Err(wrong_answer()) };
    output::print(format!("e2e-impactd: {}\n", terminal(&super::run::summary(&selection))))?;
    Ok(*selection)
}

/// Silent unless it finds something.
fn has_findings(session: &Session) -> Result<bool> {
    let Answer::Check(check) = session.ask(Command::Check(staged()))? else { return Err(wrong_answer()) };
    if !check.findings.is_empty() {
        output::print_styled(&super::check::text(&check))?;
    }
    Ok(!check.findings.is_empty())
}

fn staged() -> Query {
    Query { intake: Intake::Staged, ..Query::default() }
}

fn offer_trailers(message_file: &Path, session: &Session) -> Result<()> {
    if trailers::is_replaying(session.root())? {
        return Ok(());
    }
    let offered = super::heal::trailers(session, true)?;
    if offered.is_empty() { Ok(()) } else { trailers::offer(session.root(), message_file, &offered) }
}

/// Lets the commit go on, with a warning, if `work` fails or is slow.
fn without_blocking<T>(work: impl FnOnce() -> Result<T>) -> Option<T> {
    let (_working, done) = mpsc::channel::<()>();
    thread::spawn(move || {
        if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            output::warn(&format!("e2e-impactd has no answer after {} s, so the commit goes on", PATIENCE.as_secs()));
            process::exit(0);
        }
    });
    work().map_err(|error| output::warn(&format!("e2e-impactd has no answer: {}; {}", error.cause, error.cure))).ok()
}
