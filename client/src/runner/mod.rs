//! Finding a suite's own runner, telling it exactly which specs to run, and waiting for it.

mod cypress;
pub mod formats;
mod job;
pub mod paths;
mod playwright;
mod process;
mod strays;
mod task;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};

pub use self::job::Job;
use self::paths::relative;
pub use self::process::wait;
pub use self::task::Task;

/// Playwright adds the reporter that this variable names to those of the config and the command line.
pub const EXTRA_REPORTER: &str = "PW_TEST_REPORTER";
/// Both runners have this flag.
pub const MAY_FIND_NONE: &str = "--pass-with-no-tests";

/// What git sets for a hook. A test that ran git with these would write into the commit being made.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_WORK_TREE"];

/// One suite's runner. All paths but `root` are relative to the repository root.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub root: &'a Path,
    pub suite: &'a Share,
}

impl<'a> Runner<'a> {
    /// `playwright test` or `cypress run`, set to run exactly `specs`. For a selection, see [`Task`].
    pub fn command(self, specs: &[String]) -> Result<Command> {
        self.command_with(&self.arguments(specs, &self.folder()))
    }

    /// The same with no filter, so that the user's own arguments can choose.
    pub fn whole_suite(self) -> Result<Command> {
        self.command_with(&self.config_arguments(&self.folder()))
    }

    /// The arguments that make a runner started in the folder `from` run exactly `specs`.
    pub fn arguments(self, specs: &[String], from: &str) -> Vec<String> {
        [self.config_arguments(from), self.filters(specs, from)].concat()
    }

    /// The folder that it is started in.
    pub fn folder(self) -> String {
        self.suite.folder.clone()
    }

    /// What to call the suite in a message.
    pub fn name(self) -> String {
        self.suite.config.clone().unwrap_or_else(|| format!("the {} suite", self.suite.framework))
    }

    /// What must run first, so that the runner finds today's tests: playwright-bdd's generator.
    pub fn generator(self) -> Result<Option<Command>> {
        if self.suite.framework != Framework::Playwright || !self.known_specs().any(playwright::is_feature) {
            return Ok(None);
        }
        self.tool("bddgen", "test", &self.config_arguments(&self.folder())).map(Some)
    }

    fn command_with(self, arguments: &[String]) -> Result<Command> {
        match self.suite.framework {
            Framework::Playwright => self.tool("playwright", "test", arguments),
            Framework::Cypress => self.tool("cypress", "run", arguments),
        }
    }

    fn tool(self, program: &str, verb: &str, arguments: &[String]) -> Result<Command> {
        let folder = self.root.join(self.folder());
        let mut command = self.program(&folder, program)?;
        command.arg(verb);
        command.args(arguments).current_dir(&folder);
        // A config's web server is often a bare `vite` or `next`.
        if let Ok(path) = env::join_paths(search_path(&folder)) {
            command.env("PATH", path);
        }
        for variable in HOOK_VARIABLES {
            command.env_remove(variable);
        }
        Ok(command)
    }

    fn config_arguments(self, from: &str) -> Vec<String> {
        match self.suite.framework {
            Framework::Playwright => playwright::config(self, from),
            Framework::Cypress => cypress::config(self, from),
        }
    }

    fn filters(self, files: &[String], from: &str) -> Vec<String> {
        let others = self.others(files);
        match self.suite.framework {
            Framework::Playwright => playwright::filters(self, files, &others),
            Framework::Cypress => cypress::filters(files, &others, from),
        }
    }

    fn known_specs(self) -> impl Iterator<Item = &'a str> {
        self.suite.run.iter().chain(&self.suite.deferred).chain(&self.suite.skipped).map(String::as_str)
    }

    pub fn known_files(self) -> impl Iterator<Item = &'a str> {
        self.known_specs().chain(self.suite.setup_files.iter().map(String::as_str))
    }

    /// The known specs that are not among `files`.
    fn others(self, files: &[String]) -> Vec<&'a str> {
        let files: BTreeSet<&str> = files.iter().map(String::as_str).collect();
        self.known_specs().filter(|spec| !files.contains(spec)).collect()
    }

    fn program(self, folder: &Path, name: &str) -> Result<Command> {
        let through_yarn = || {
            let mut yarn = Command::new(find_program(folder, "yarn")?);
            yarn.arg(name);
            Some(yarn)
        };
        let is_plug_and_play = folder.ancestors().any(|above| above.join(".pnp.cjs").is_file());
        let program = if is_plug_and_play { through_yarn() } else { find_program(folder, name).map(Command::new) };
        program.ok_or_else(|| {
            Error::failed(
                format!("{name} is not installed for {}", self.name()),
                "install the project's packages, for example with `npm ci`",
            )
        })
    }

    /// The config, unless it is the one file that a runner started in `from` would load by itself.
    fn config_to_name(&self, from: &str) -> Option<&str> {
        let config = self.suite.config.as_deref()?;
        let defaults = ["ts", "js", "mts", "mjs", "cts", "cjs"]
            .map(|extension| format!("{}.config.{extension}", self.suite.framework))
            .into_iter()
            .chain((self.suite.framework == Framework::Cypress).then(|| "cypress.json".to_owned()));
        let present: Vec<String> = defaults.filter(|name| self.root.join(from).join(name).is_file()).collect();
        (present != [relative(from, config)]).then_some(config)
    }
}

/// A matrix alone gives a selection that no runner can run, which must not pass for nothing to run.
pub fn require_one(suites: &[Share]) -> Result<()> {
    if suites.is_empty() {
        let cure = "use `query` with --format text, markdown or json to list the matrix's tests";
        return Err(Error::input("no Playwright or Cypress suite was found to run the selection", cure));
    }
    Ok(())
}

/// The program that `npx` would start in `folder`, if it needs no download.
pub fn find_program(folder: &Path, name: &str) -> Option<PathBuf> {
    // On Windows, npm writes scripts and Bun writes programs.
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let in_folder = |programs: PathBuf| endings.iter().map(move |ending| programs.join(format!("{name}{ending}")));
    search_path(folder).into_iter().flat_map(in_folder).find(|program| program.is_file())
}

fn search_path(folder: &Path) -> Vec<PathBuf> {
    let installed =
        folder.ancestors().map(|above| above.join("node_modules/.bin")).filter(|programs| programs.is_dir());
    installed.chain(env::var_os("PATH").iter().flat_map(env::split_paths)).collect()
}
