//! Asking questions, of the daemon where there may be one and in this process otherwise.

use std::env;
use std::path::{Path, PathBuf};

use e2e_impactd_daemon::{Engine, Location};
use e2e_impactd_proto::request::{Answer, Command, Context, Request};
use e2e_impactd_proto::{Error, Result};

pub struct Session {
    location: Location,
    context: Context,
}

impl Session {
    /// Makes `directory` the current one, so that every relative path starts there.
    pub fn enter(directory: Option<&Path>, _no_daemon: bool) -> Result<Self> {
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
        Ok(Self { location: Location::discover(&context.directory), context })
    }

    /// The top of the working tree, or of the plain folder. Paths in answers start here.
    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// The current directory, with symbolic links resolved.
    pub fn directory(&self) -> &Path {
        &self.context.directory
    }

    pub fn ask(&self, command: Command) -> Result<Answer> {
        Engine::new(self.location.clone()).answer(&Request { context: self.context.clone(), command })
    }
}

/// The error for an answer of another kind than its question.
pub fn wrong_answer() -> Error {
    Error::failed("the daemon answered another question", "run `e2e-impactd daemon stop`, and try again")
}
