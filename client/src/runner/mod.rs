//! Finding a suite's own runner, telling it exactly which specs to run, and waiting for it.

mod cypress;
pub mod formats;
mod playwright;
mod process;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};

pub use self::process::wait;

/// What git sets for a hook. A test that ran git with these would write into the commit being made.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_WORK_TREE"];

/// One suite's runner. All paths but `root` are relative to the repository root.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub root: &'a Path,
    pub suite: &'a Share,
}

impl Runner<'_> {
    /// `playwright test` or `cypress run`, in the suite's folder and set to run exactly `specs`.
    pub fn command(self, specs: &[String]) -> Result<Command> {
        let folder = self.root.join(&self.suite.folder);
        let mut command = self.program(&folder)?;
        command.arg(match self.suite.framework {
            Framework::Playwright => "test",
            Framework::Cypress => "run",
        });
        command.args(self.arguments(specs, &self.suite.folder)).current_dir(&folder);
        // A config's web server is often a bare `vite` or `next`.
        if let Ok(path) = env::join_paths(search_path(&folder)) {
            command.env("PATH", path);
        }
        for variable in HOOK_VARIABLES {
            command.env_remove(variable);
        }
        Ok(command)
    }

    /// The arguments that make a runner started in the folder `from` run exactly `specs`.
    pub fn arguments(self, specs: &[String], from: &str) -> Vec<String> {
        let known = self.suite.run.iter().chain(&self.suite.skipped);
        let others: Vec<&str> = known.filter(|spec| !specs.contains(spec)).map(String::as_str).collect();
        let (mut arguments, filters) = match self.suite.framework {
            Framework::Playwright => (playwright::config(self, from), playwright::filters(self, specs, &others)),
            Framework::Cypress => (cypress::config(self, from), cypress::filters(specs, &others, from)),
        };
        // Unfiltered, a whole suite also runs whatever its config finds only at run time.
        if !others.is_empty() || specs.is_empty() {
            arguments.extend(filters);
        }
        arguments
    }

    /// What to call the suite in a message.
    pub fn name(self) -> String {
        self.suite.config.clone().unwrap_or_else(|| format!("the {} suite", self.suite.framework))
    }

    fn program(self, folder: &Path) -> Result<Command> {
        let name = self.suite.framework.as_str();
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
    let file = if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() };
    search_path(folder).into_iter().map(|programs| programs.join(&file)).find(|program| program.is_file())
}

fn search_path(folder: &Path) -> Vec<PathBuf> {
    let installed =
        folder.ancestors().map(|above| above.join("node_modules/.bin")).filter(|programs| programs.is_dir());
    installed.chain(env::var_os("PATH").iter().flat_map(env::split_paths)).collect()
}

/// `path` as seen from the folder `from`.
fn relative(from: &str, path: &str) -> String {
    let [from, path] = [from, path].map(|text| text.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&path).take_while(|(left, right)| left == right).count();
    let parts = [&vec![".."; from.len() - shared], &path[shared..]].concat();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// Whether a character means itself to a shell, a regular expression and a glob alike.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "/_-".contains(character)
        || !(character.is_ascii() || character.is_whitespace())
}

/// Whitespace, as a class that a shell does not split. Regular expressions and globs read it alike.
const BLANK: &str = "[^!-~]";
