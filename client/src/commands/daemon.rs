//! `daemon`: the lifecycle, which no user has to manage.

use std::fmt::Write;
use std::process::{self, ExitCode};
use std::{env, io};

use e2e_impactd_daemon::Server;
use e2e_impactd_proto::request::Command;
use e2e_impactd_proto::wording::count;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use crate::connection::{self, Daemon, NoAnswer, State};
use crate::output::{self, Format};
use crate::progress::Progress;
use crate::session::{NO_DAEMON, Session};

/// Start, stop or inspect this working tree's daemon
///
/// You never have to: the first query starts it, and it exits when idle.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd daemon status")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// What to print
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start the daemon, and wait until it has indexed the working tree
    #[command(after_help = "Example:\n  e2e-impactd daemon start")]
    Start,
    /// Stop the daemon, and wait until it has exited
    #[command(after_help = "Example:\n  e2e-impactd daemon stop")]
    Stop,
    /// Say whether a daemon is running, without starting one
    #[command(after_help = "Example:\n  e2e-impactd daemon status --format json")]
    Status,
    /// Be the daemon, in the foreground
    #[command(after_help = "Example:\n  e2e-impactd daemon run")]
    Run {
        /// Started by a client, whose open files it must not keep
        #[arg(long, hide = true)]
        detached: bool,
    },
}

#[derive(Default, Serialize)]
pub struct Status {
    pub running: bool,
    pub responding: bool,
    pub pid: Option<u32>,
    version: Option<String>,
    socket: Option<String>,
    pub log: Option<String>,
    pub index: Option<String>,
    pub index_problem: Option<String>,
    files_parsed: u64,
    pub watched_folders: u64,
    pub watch_problem: Option<String>,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    if session.off_switch() == Some(NO_DAEMON) && matches!(args.action, Action::Start | Action::Run { .. }) {
        return Err(Error::input(format!("{NO_DAEMON} forbids starting a daemon"), "leave that flag out"));
    }
    match args.action {
        Action::Start => start(session)?,
        Action::Stop => stop(session)?,
        Action::Status => {}
        Action::Run { detached } => return serve(session, detached),
    }
    let status = Status::of(session);
    args.format.print(&status, || status.text())?;
    Ok(ExitCode::SUCCESS)
}

fn start(session: &Session) -> Result<()> {
    let progress = Progress::of(&Command::Index);
    match daemon_of(session)?.ask(&session.request(Command::Index), &|files| progress.show(files, None)) {
        Ok(answer) => answer.map(drop),
        Err(NoAnswer::TurnedOff) => Err(turned_off()),
        Err(NoAnswer::Frozen) => {
            Err(Error::failed("the daemon is running but does not respond", "run `e2e-impactd daemon stop` first"))
        }
        Err(NoAnswer::Unavailable(error)) => Err(cannot_start(&error)),
    }
}

fn stop(session: &Session) -> Result<()> {
    let Ok(daemon) = Daemon::of(session.location()) else { return Ok(()) };
    daemon.stop().map_err(|error| {
        let cure = format!("end the process whose id is in {}", daemon.address.lock.display());
        Error::failed(format!("cannot stop the daemon: {error}"), cure)
    })
}

fn serve(session: &Session, detached: bool) -> Result<ExitCode> {
    if detached {
        connection::close_inherited_descriptors();
    }
    let (location, address) = (session.location().clone(), daemon_of(session)?.address);
    if !session.engine().may_be_a_daemon() {
        return Err(turned_off());
    }
    let server = Server::claim(location, address)?;
    // A current directory would keep its disk from being unmounted.
    let _ = session.root().ancestors().last().map(env::set_current_dir);
    output::note(&format!("serving {} as process {}", session.root().display(), process::id()));
    let ending = server.serve()?;
    output::note(&format!("process {} exits, because {ending}", process::id()));
    Ok(ExitCode::SUCCESS)
}

fn daemon_of(session: &Session) -> Result<Daemon<'_>> {
    if session.location().git_dir.is_none() {
        return Err(Error::input(
            format!("{} is not in a git repository", session.directory().display()),
            "a daemon serves one repository; elsewhere every command answers in its own process",
        ));
    }
    Daemon::of(session.location()).map_err(|error| cannot_start(&error))
}

fn cannot_start(error: &io::Error) -> Error {
    Error::failed(
        format!("cannot start the daemon: {error}"),
        "every command also answers without it, only more slowly",
    )
}

fn turned_off() -> Error {
    Error::input("e2e-impact.toml turns the daemon off", "remove `daemon = false` from it")
}

impl Status {
    pub fn of(session: &Session) -> Self {
        let index = session.location().index_file().map(|file| file.display().to_string());
        let Ok(daemon) = Daemon::of(session.location()) else { return Self { index, ..Self::default() } };
        let stopped = Self {
            index,
            socket: Some(daemon.address.socket.display().to_string()),
            log: Some(daemon.address.log.display().to_string()),
            ..Self::default()
        };
        match daemon.state() {
            State::Stopped => stopped,
            State::Frozen { pid } => Self { running: true, pid, ..stopped },
            State::Running(health) => Self {
                running: true,
                responding: true,
                pid: Some(health.pid),
                version: Some(health.version),
                index: Some(health.index),
                index_problem: health.index_problem,
                files_parsed: health.files_parsed,
                watched_folders: health.watched_folders,
                watch_problem: health.watch_problem,
                ..stopped
            },
        }
    }

    fn text(&self) -> String {
        let pid = self.pid.map_or_else(|| "unknown".to_owned(), |pid| pid.to_string());
        if !self.running {
            return "The daemon is not running.\n".to_owned();
        }
        if !self.responding {
            return format!("The daemon (process {pid}) does not respond. `e2e-impactd daemon stop` ends it.\n");
        }
        let watching = match &self.watch_problem {
            Some(why) => format!("nothing, so each query sweeps the working tree: {why}"),
            None => count(self.watched_folders as usize, "folder"),
        };
        let rows = [
            ("watching", Some(watching)),
            ("parsed", Some(format!("{} since it started", count(self.files_parsed as usize, "file")))),
            ("index", self.index_problem.as_ref().map(|why| format!("not saved: {why}")).or(self.index.clone())),
            ("socket", self.socket.clone()),
            ("log", self.log.clone()),
        ];
        let mut text = format!("The daemon is running as process {pid}.\n");
        for (label, value) in rows {
            let _ = writeln!(text, "  {label:<9} {}", value.unwrap_or_default());
        }
        text
    }
}
