//! `prompt`: one word for a shell prompt, in time and without complaint.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{io, thread};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::{Answer, Command, Impact, Request};

use crate::connection::{Daemon, NoAnswer, exit_at_once};
use crate::output;
use crate::session::Session;

const PATIENCE: Duration = Duration::from_millis(100);
const NO_ANSWER: &str = "…\n";

/// Print the number of specs to run, for a shell prompt
///
/// Prints `all` when everything runs, and nothing where there is no change, no suite or no repository. With no fresh
/// answer after 100 ms it prints `…`. It always exits 0, and writes nothing to stderr.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  PS1='$(e2e-impactd prompt) \\$ '")]
pub struct Args {}

pub fn run(session: &Session) -> ExitCode {
    if session.location().git_dir.is_none() {
        return ExitCode::SUCCESS;
    }
    panic::set_hook(Box::new(|_| ()));
    match panic::catch_unwind(AssertUnwindSafe(|| ask(session))) {
        Ok(Some(Impact::Nothing)) => say(""),
        Ok(Some(Impact::Specs(count))) => say(&format!("{count}\n")),
        Ok(Some(Impact::All)) => say("all\n"),
        _ => say(NO_ANSWER),
    }
}

/// Whichever thread gets here first has the last word.
fn say(line: &str) -> ! {
    let _held_until_exit = io::stdout().lock();
    let _ = output::print(line);
    exit_at_once()
}

fn ask(session: &Session) -> Option<Impact> {
    let (request, started) = (session.request(Command::Prompt), Instant::now());
    // Mostly a daemon is there, and then no thread need keep the time.
    let daemon = Daemon::of(session.location()).ok().filter(|_| session.off_switch().is_none());
    let answer = match daemon.and_then(|daemon| daemon.ask_briefly(&request, PATIENCE, || say(NO_ANSWER)).ok()) {
        Some(answer) => answer,
        None => ask_within(session, &request, PATIENCE.checked_sub(started.elapsed())?)?,
    };
    let Ok(Answer::Prompt(impact)) = answer else { return None };
    Some(impact)
}

/// A daemon that has been started meanwhile goes on indexing.
fn ask_within(session: &Session, request: &Request, patience: Duration) -> Option<Result<Answer>> {
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(patience);
        say(NO_ANSWER)
    });
    match session.ask_daemon(request, &|_| ()) {
        Ok(answer) => Some(answer),
        Err(NoAnswer::Frozen) => None,
        Err(_) => Some(session.engine().answer(request)),
    }
}
