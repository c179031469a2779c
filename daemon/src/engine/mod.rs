//! Answers requests, for the socket and for `--no-daemon` alike.

mod memo;

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base::lock;
use e2e_impactd_proto::query::Intake;
use e2e_impactd_proto::request::{Answer, Command, Context, GitIntake, Request};
use e2e_impactd_proto::wire::{self, Health};
use e2e_impactd_proto::{Error, Result};
use repo::store::answers;
use repo::{Bell, Location};

use self::memo::{Inputs, Memo};
use crate::commands;
use crate::threads::with_deep_stack;
use crate::workspace::{Memory, Workspace};

/// The change that a command selects specs for, if its answer depends on nothing but [`Inputs`].
fn memoisable_intake(command: &Command) -> Option<GitIntake> {
    match command {
        Command::Prompt => Some(GitIntake::Default),
        Command::Query(query) | Command::RunList(query) => match &query.intake {
            Intake::Git { base } if query.rtm.is_none() => {
                Some(base.clone().map_or(GitIntake::Default, GitIntake::Base))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Answers for one working tree, from any number of threads at once.
pub struct Engine {
    memory: Memory,
    memo: Mutex<Memo>,
    /// Of the last question about a change.
    last_context: Mutex<Option<Context>>,
    /// Set by an answer that needed no model, since the next one will.
    owes_a_model: AtomicBool,
}

impl Engine {
    /// An engine for one process's own questions: it watches nothing, and sweeps for each.
    pub fn new(location: Location) -> Self {
        Self::create(location, None)
    }

    pub fn answer(&self, request: &Request) -> Result<Answer> {
        with_deep_stack(|| {
            self.in_workspace(&request.context, &AtomicBool::new(false), |workspace| {
                commands::answer(workspace, &request.command)
            })
        })
    }

    /// Saves what has been learned, and lets other processes have the index until the next request.
    pub fn close(&self) {
        lock(&self.memo).bequeath(&self.memory.location);
        self.tidy();
        self.save();
        self.memory.facts.store.close();
    }

    /// How many files of how many have been indexed, while that is going on.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.memory.progress()
    }

    /// How many commits of how many the latest `replay` has been through.
    pub fn commits_replayed(&self) -> Option<(u64, u64)> {
        *lock(&self.memory.commits_replayed)
    }

    /// False where the configuration says `daemon = false`.
    pub fn may_be_a_daemon(&self) -> bool {
        self.memory.read_config().map_or(true, |config| config.daemon)
    }

    pub(crate) fn watching(location: Location, bell: Bell) -> Self {
        Self::create(location, Some(bell))
    }

    /// Drafts the working tree's model before anyone asks. The calling thread must have a deep stack.
    pub(crate) fn anticipate(&self) {
        // While git holds its lock, the files are those of no commit.
        let is_git_at_work = self.memory.location.git_dir.iter().any(|folder| folder.join("index.lock").exists());
        let context = lock(&self.last_context).clone();
        if let Some(context) = context.filter(|_| !is_git_at_work) {
            let _ = self.guarded(|| {
                Workspace::open(&self.memory, &context, &AtomicBool::new(false)).map(Workspace::work_ahead)
            });
        }
    }

    /// [`Self::answer`] for the socket. The calling thread must have a deep stack. A long command
    /// ends early once `abandoned` is set.
    pub(crate) fn answer_encoded(
        &self,
        request: &Request,
        encoded_request: &[u8],
        abandoned: &AtomicBool,
    ) -> io::Result<Vec<u8>> {
        let answer = |workspace: &Workspace| {
            if matches!(request.command, Command::Prompt | Command::Query(_) | Command::RunList(_)) {
                *lock(&self.last_context) = Some(request.context.clone());
            }
            let inputs = memoisable_intake(&request.command)
                .and_then(|intake| Inputs::read(workspace, &intake, &request.command));
            if let Some(known) = inputs.as_ref().and_then(|inputs| lock(&self.memo).recall(encoded_request, inputs)) {
                return Ok(Ok(known));
            }
            let inherited = inputs.as_ref().and_then(|inputs| lock(&self.memo).inherit(encoded_request, inputs));
            self.owes_a_model.fetch_or(inherited.is_some(), Relaxed);
            let encoded = match inherited {
                Some(known) => Ok(known),
                None => wire::encode(&Result::Ok(commands::answer(workspace, &request.command)?)),
            };
            if let (Some(inputs), Ok(encoded)) = (inputs, &encoded)
                && workspace.has_read_all()
            {
                lock(&self.memo).remember(encoded_request, inputs, encoded);
            }
            Ok(encoded)
        };
        self.in_workspace(&request.context, abandoned, answer)
            .unwrap_or_else(|error| wire::encode(&Result::<Answer>::Err(error)))
    }

    /// Drafts the model that an inherited answer did without. The calling thread must have a deep stack.
    pub(crate) fn warm_up(&self) {
        if self.owes_a_model.swap(false, Relaxed) {
            self.anticipate();
        }
    }

    /// Housekeeping after a request. Returns whether there is anything to [`Self::save`].
    pub(crate) fn tidy(&self) -> bool {
        if catch_unwind(AssertUnwindSafe(|| self.memory.tidy())).is_err() {
            self.memory.start_over();
        }
        self.memory.facts.has_unsaved()
    }

    pub(crate) fn save(&self) {
        self.memory.facts.save();
    }

    pub(crate) fn health(&self) -> Health {
        let watching = lock(&self.memory.watching).clone();
        Health {
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            index: self.memory.location.index_file().unwrap_or_default().display().to_string(),
            index_problem: self.memory.facts.store.problem(),
            files_parsed: self.memory.facts.files_parsed(),
            watched_folders: watching.as_ref().map_or(0, |folders| *folders as u64),
            watch_problem: watching.err(),
        }
    }

    fn create(location: Location, bell: Option<Bell>) -> Self {
        // Without a daemon every answer is worked out, so that it can be held against the daemon's.
        let inherited = if bell.is_some() { answers::read(&location) } else { Vec::new() };
        Self {
            memory: Memory::new(location, bell),
            memo: Mutex::new(Memo::new(inherited)),
            last_context: Mutex::default(),
            owes_a_model: AtomicBool::new(false),
        }
    }

    fn in_workspace<T>(
        &self,
        context: &Context,
        abandoned: &AtomicBool,
        work: impl FnOnce(&Workspace) -> Result<T>,
    ) -> Result<T> {
        self.guarded(|| work(&Workspace::open(&self.memory, context, abandoned)?))
    }

    /// A panic becomes an error.
    fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.memory.start_over();
            Err(internal_error(&*panic))
        })
    }
}

fn internal_error(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Error::failed(
        format!("internal error: {}", message.unwrap_or("no message")),
        "run the whole suite, and report this as a bug in e2e-impactd",
    )
}
