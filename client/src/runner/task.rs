//! What one suite's runner is to run: its share of a selection, and whatever tests it has that we did not find.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::terms::Framework;

use super::{Runner, cypress, playwright, strays};

/// `npx` joins all arguments into one, which Linux limits to 128 KiB. Windows' `cmd` takes 8,191 characters.
const MAX_ARGUMENT_BYTES: usize = if cfg!(windows) { 7_000 } else { 100_000 };

#[derive(Clone)]
pub struct Task<'a> {
    pub runner: Runner<'a>,
    pub specs: Vec<String>,
    unknown: Unknown,
}

/// What becomes of the runner's tests that are none of the suite's known specs.
#[derive(Clone)]
enum Unknown {
    LeftOut,
    /// They run. These files on disk may be some.
    Run(Vec<String>),
}

impl<'a> Task<'a> {
    /// One for each suite, idle ones included.
    pub fn all(root: &'a Path, selection: &'a Selection) -> Vec<Self> {
        let runners = selection.suites.iter().map(|suite| Runner { root, suite });
        let known: BTreeSet<&str> = runners.clone().flat_map(Runner::known_files).collect();
        let task = |runner: Runner<'a>| {
            let specs = runner.suite.run.clone();
            let unknown = if selection.is_for_no_change() {
                Unknown::LeftOut
            } else {
                Unknown::Run(strays::find(runner, &known))
            };
            Self { runner, specs, unknown }
        };
        runners.map(task).collect()
    }

    /// Whether there is no reason to start the runner.
    pub fn is_idle(&self) -> bool {
        match &self.unknown {
            Unknown::LeftOut => self.specs.is_empty(),
            Unknown::Run(strays) => self.specs.is_empty() && strays.is_empty() && !self.is_whole(),
        }
    }

    /// A task for each of these parts of `specs`, or one if there is no part. Unknown tests go with the first.
    pub fn split(&self, parts: Vec<Vec<String>>) -> Vec<Self> {
        let mut parts = parts.into_iter();
        let first = Self { specs: parts.next().unwrap_or_default(), ..self.clone() };
        let rest = parts.map(|specs| Self { runner: self.runner, specs, unknown: Unknown::LeftOut });
        [first].into_iter().chain(rest).collect()
    }

    pub fn without_unknown_tests(self) -> Self {
        Self { unknown: Unknown::LeftOut, ..self }
    }

    /// One command, unless no command line holds the selection.
    pub fn commands(&self) -> Result<Vec<Command>> {
        let starts = self.arguments(&self.runner.folder());
        starts.iter().map(|arguments| self.runner.command_with(arguments)).collect()
    }

    /// The arguments of each start of a runner in the folder `from`.
    pub fn arguments(&self, from: &str) -> Vec<Vec<String>> {
        let framework = self.runner.suite.framework;
        let filters = match &self.unknown {
            Unknown::Run(_) if self.is_whole() => vec![Vec::new()],
            Unknown::Run(strays) => match self.leaving_out(strays) {
                Some(filters) => vec![filters],
                None => self.naming(&[&self.specs[..], strays].concat(), from),
            },
            Unknown::LeftOut => self.naming(&self.specs, from),
        };
        let complete = |filters: Vec<String>| {
            let mut arguments = self.runner.config_arguments(from);
            // The config's own `grep` may leave no test in these files, which is no failure.
            if framework == Framework::Playwright && (!filters.is_empty() || self.specs.is_empty()) {
                arguments.push(super::MAY_FIND_NONE.to_owned());
            }
            arguments.extend(filters);
            arguments
        };
        filters.into_iter().map(complete).collect()
    }

    fn is_whole(&self) -> bool {
        self.runner.others(&self.specs).is_empty()
    }

    /// Naming what to leave out also runs the tests that are generated later. Cypress has no way to say it.
    fn leaving_out(&self, strays: &[String]) -> Option<Vec<String>> {
        match self.runner.suite.framework {
            Framework::Playwright => {
                let filters = playwright::leaving_out(self.runner, &self.specs, strays);
                fits(&filters).then_some(filters)
            }
            Framework::Cypress => None,
        }
    }

    fn naming(&self, files: &[String], from: &str) -> Vec<Vec<String>> {
        let plain = self.runner.filters(files, from);
        if fits(&plain) || files.len() < 2 {
            return vec![plain];
        }
        let others = self.runner.others(files);
        let packed = match self.runner.suite.framework {
            Framework::Playwright => playwright::packed(self.runner, files, &others),
            Framework::Cypress => cypress::packed(files, &others, from),
        };
        if fits(&packed) {
            return vec![packed];
        }
        let (first, second) = files.split_at(files.len() / 2);
        [self.naming(first, from), self.naming(second, from)].concat()
    }
}

fn fits(arguments: &[String]) -> bool {
    // Each may gain a space and quotes.
    arguments.iter().map(|argument| argument.len() + 3).sum::<usize>() <= MAX_ARGUMENT_BYTES
}
