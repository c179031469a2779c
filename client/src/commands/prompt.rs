//! `prompt`: one word for a shell prompt, in time and without complaint.

use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use e2e_impactd_proto::request::{Answer, Command, Impact};

use crate::connection::NoAnswer;
use crate::output;
use crate::session::Session;

const PATIENCE: Duration = Duration::from_millis(100);
const NO_ANSWER: &str = "…";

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
    let session = session.clone();
    panic::set_hook(Box::new(|_| ()));
    let (send, answer) = mpsc::channel();
    // Returning from `main` ends this thread. A daemon that it has started goes on indexing.
    let _ = thread::Builder::new().spawn(move || send.send(ask(&session)));
    let word = match answer.recv_timeout(PATIENCE) {
        Ok(Some(Impact::Nothing)) => return ExitCode::SUCCESS,
        Ok(Some(Impact::Specs(count))) => count.to_string(),
        Ok(Some(Impact::All)) => "all".to_owned(),
        _ => NO_ANSWER.to_owned(),
    };
    let _ = output::print(word + "\n");
    ExitCode::SUCCESS
}

fn ask(session: &Session) -> Option<Impact> {
    let request = session.request(Command::Prompt);
    let answer = match session.ask_daemon(&request, &|_| ()) {
        Ok(answer) => answer,
        Err(NoAnswer::Frozen) => return None,
        Err(_) => session.engine().answer(&request),
    };
    let Ok(Answer::Prompt(impact)) = answer else { return None };
    Some(impact)
}
