//! Asking questions, of the daemon where there may be one and in this process otherwise.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, mpsc};
use std::{env, thread};

use e2e_impactd_daemon::{Engine, Location};
use e2e_impactd_proto::request::{Answer, Command, Context, Request};
use e2e_impactd_proto::wire::HEARTBEAT;
use e2e_impactd_proto::{Error, ErrorKind, Result};

use crate::connection::{self, Daemon, NoAnswer};
use crate::output;
use crate::progress::Progress;

pub const NO_DAEMON: &str = "--no-daemon";

pub struct Session {
    location: Location,
    context: Context,
    /// What turns the daemon off, if a flag or a variable does.
    off_switch: Option<&'static str>,
    /// Never dropped: freeing a large model takes longer than exiting does.
    engine: OnceLock<ManuallyDrop<Engine>>,
}

impl Session {
    /// Makes `directory` the current one, so that every relative path starts there.
    pub fn enter(directory: Option<&Path>, no_daemon: bool) -> Result<Self> {
        let entered = directory.map_or(Ok(()), env::set_current_dir).and_then(|()| env::current_dir());
        let directory = entered.map_err(|error| {
            let name = directory.map_or("the current directory".into(), Path::to_string_lossy);
            Error::input(format!("cannot enter {name}: {error}"), "give -C a folder that exists")
        })?;
        let variable = |name: &&str| Some((name.to_string(), env::var(name).ok().filter(|value| !value.is_empty())?));
        let context = Context {
            environment: Context::VARIABLES.iter().filter_map(variable).collect(),
            git_index: env::var_os("GIT_INDEX_FILE").filter(|file| !file.is_empty()).map(PathBuf::from),
            directory,
        };
        let off_switch = match env::var("E2E_IMPACT_DAEMON").as_deref() {
            _ if no_daemon => Some(NO_DAEMON),
            Ok("0" | "false") => Some("E2E_IMPACT_DAEMON=0"),
            Ok("1" | "true") => None,
            _ => context.in_ci().then_some("CI"),
        };
        Ok(Self { location: Location::discover(&context.directory), context, off_switch, engine: OnceLock::new() })
    }

    /// The top of the working tree, or of the plain folder. Paths in answers start here.
    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// The current directory, with symbolic links resolved.
    pub fn directory(&self) -> &Path {
        &self.context.directory
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What keeps questions in this process, if a flag or a variable does.
    pub fn off_switch(&self) -> Option<&'static str> {
        self.off_switch
    }

    pub fn request(&self, command: Command) -> Request {
        Request { context: self.context.clone(), command }
    }

    pub fn ask(&self, command: Command) -> Result<Answer> {
        let progress = Progress::of(&command);
        let request = self.request(command);
        match self.ask_daemon(&request, &|files| progress.show(files, None)) {
            // The fault may lie in the daemon's state or surroundings, which this process does not share.
            Ok(Err(error)) if error.kind == ErrorKind::Failed => {}
            Ok(answer) => return answer,
            Err(NoAnswer::Frozen) => output::warn(
                "the daemon does not respond, so this is answered without it; `e2e-impactd daemon stop` ends it",
            ),
            Err(_) => {}
        }
        let engine = self.engine();
        let answer = thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                while done.recv_timeout(HEARTBEAT) == Err(mpsc::RecvTimeoutError::Timeout) {
                    progress.show(engine.progress(), engine.commits_replayed());
                }
            });
            engine.answer(&request)
        });
        engine.close();
        answer
    }

    pub fn ask_daemon(
        &self,
        request: &Request,
        on_progress: &dyn Fn(Option<(u64, u64)>),
    ) -> std::result::Result<Result<Answer>, NoAnswer> {
        if self.off_switch.is_some() {
            return Err(NoAnswer::TurnedOff);
        }
        Daemon::of(&self.location)?.ask(request, on_progress)
    }

    /// The engine of this process.
    pub fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| {
            connection::survive_file_size_limit();
            ManuallyDrop::new(Engine::new(self.location.clone()))
        })
    }
}

/// The error for an answer of another kind than its question.
pub fn wrong_answer() -> Error {
    Error::failed("the daemon answered another question", "run `e2e-impactd daemon stop`, and try again")
}
