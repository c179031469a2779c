//! What the suites run besides their specs: the scripts, CI jobs and containers that build and start the app, with the
//! programs and files that those use. A file that is inert by its name stays so only if it is none of these.

mod link;
mod mentions;
mod tooling;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use base::library::Library;
use base::repo_path::{ancestors, without_extension};
use base::tables::{Cell, Index, Table, Update};
use facts::tasks::{Aside, COMMON, Cue, Launch, Start, Step, Task};
use facts::{FileId, Kind, Project, SuiteId};

use self::link::Linked;
use self::tooling::configures_a_tool;
pub use self::tooling::is_tooling;
use crate::Suites;

pub type SuiteSet = BTreeSet<SuiteId>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    holders: Table<FileId, ()>,
    tasks: Table<FileId, Vec<Task>>,
    linked: Table<FileId, Vec<Linked>>,
    launches: Cell<Vec<Launch>>,
    outcome: Cell<Outcome>,
    configs: Table<FileId, ()>,
    /// For each build config, the files that it names without making them part of every page.
    pub(crate) asides: Table<FileId, Vec<(FileId, Aside)>>,
    untraced: Table<FileId, ()>,
    mentions: Table<FileId, Vec<FileId>>,
    mentioners: Index<FileId, FileId>,
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    /// The tasks that are run, by file and name.
    tasks: BTreeMap<FileId, BTreeMap<String, SuiteSet>>,
    named: BTreeMap<FileId, Naming>,
    /// The files and folders that are copied or mounted, each with a file whose command does so.
    taken: BTreeMap<String, FileId>,
    words: BTreeSet<String>,
    /// The files that any task runs, if every suite has a CI job to show which of those tasks it needs.
    scripted: BTreeSet<FileId>,
    deployed: SuiteSet,
    is_start_unknown: bool,
}

/// How a file comes to be run or read.
#[derive(Debug, PartialEq)]
pub struct Naming {
    /// A file whose command names it.
    pub by: FileId,
    pub suites: SuiteSet,
}

impl Run {
    /// Whether, for every suite, a config, a CI job or a conventional script says how the app starts.
    pub fn is_known(&self) -> bool {
        !self.outcome.value().is_start_unknown
    }

    /// Whether some command has this word, as a program or as an argument. Linters and unit-test runners never count.
    pub fn uses_program(&self, name: &str) -> bool {
        self.outcome.value().words.contains(name)
    }

    /// Whether some command names a file by the end of its path, with dots for slashes and no extension.
    pub fn uses_module(&self, path: &str) -> bool {
        let dotted = without_extension(path).replace('/', ".");
        dotted.match_indices('.').any(|(at, _)| self.uses_program(&dotted[at + 1..])) || self.uses_program(&dotted)
    }

    /// The files that commands run or read, their programs' configs included. Those that hold tasks are not among them.
    pub fn named_files(&self) -> &BTreeMap<FileId, Naming> {
        &self.outcome.value().named
    }

    /// The files of which some task is run, each with those tasks by name.
    pub fn task_files(&self) -> &BTreeMap<FileId, BTreeMap<String, SuiteSet>> {
        &self.outcome.value().tasks
    }

    pub fn holds_tasks(&self, file: FileId) -> bool {
        !self.tasks_of(file).is_empty()
    }

    pub fn tasks_of(&self, file: FileId) -> &[Task] {
        self.tasks.items(file)
    }

    /// The suites that run against a deployment, which any deploy file may shape.
    pub fn deployed(&self) -> &SuiteSet {
        &self.outcome.value().deployed
    }

    /// The files that only such tasks run as the suites' CI jobs do without.
    pub(crate) fn side_scripts(&self) -> impl Iterator<Item = FileId> {
        let Outcome { scripted, named, .. } = self.outcome.value();
        scripted.iter().copied().filter(|file| !named.contains_key(file))
    }

    /// Its own path if it is copied or mounted, else that of a folder which is, holds it and `counts`; and by what.
    pub(crate) fn taken_with(&self, file: FileId, counts: impl Fn(&str) -> bool) -> Option<(&'static str, FileId)> {
        let taken = &self.outcome.value().taken;
        // A job checks out or hashes the CI's own folder for its actions, which are followed as tasks.
        let paths = [file.path()].into_iter().chain(ancestors(file.path()).filter(|&folder| folder != ".github"));
        let mut taken = paths.filter_map(|path| Some((path, *taken.get(path)?)));
        taken.find(|&(path, _)| path == file.path() || counts(path))
    }

    /// The untraced files and build configs that name a file which is inert by its own name.
    pub(crate) fn mentioners(&self, file: FileId) -> &[FileId] {
        self.mentioners.items(file)
    }

    pub(crate) fn launches(&self) -> &[Launch] {
        self.launches.value()
    }

    /// The part that discovery needs.
    pub(crate) fn read(&mut self, update: &mut Update, project: &Project, library: &dyn Library) {
        self.configs = update.scatter("named configs", &self.configs, || {
            let named_so = project.named_as_build_configs();
            let configs = named_so.filter(|&&file| project.nature(file).is_script() && project.is_build_config(file));
            rows(configs.copied())
        });
        self.holders = update.scatter("task files", &self.holders, || {
            let starters = project.notable_files().iter().filter(|&&file| project.profile(file).traits.starts_programs);
            let by_name = project.of_kind(Kind::TASKS).iter().chain(project.of_kind(Kind::BARE_NAME));
            let of_tools = project.of_kind(Kind::TOOL_CONFIG).iter().filter(|&&file| configures_a_tool(project, file));
            rows(by_name.chain(starters).chain(of_tools).copied().chain(self.configs.keys()))
        });
        self.tasks = update.derive("tasks", &self.tasks, &self.holders, |file| tasks(project, library, file));
        self.linked = update.derive("linked tasks", &self.linked, &self.holders, |file| {
            self.tasks[file].iter().map(|task| link::task(project, &self.tasks, file, task)).collect()
        });
        self.launches = update.compute("launches", &self.launches, || {
            let tasks = self.linked.all().into_iter().flat_map(|(_, tasks)| tasks);
            BTreeSet::from_iter(tasks.flat_map(|task| &task.launches)).into_iter().cloned().collect()
        });
    }

    pub(crate) fn follow(&mut self, update: &mut Update, project: &Project, suites: &Suites, library: &dyn Library) {
        self.outcome = update.compute("run", &self.outcome, || walk::outcome(project, self, suites));
        self.asides =
            update.derive("asides", &self.asides, &self.configs, |config| mentions::asides(project, library, config));
        self.untraced = update.scatter("untraced files", &self.untraced, || {
            let untraced = [Kind::UNTRACED_CODE, Kind::SETTINGS].into_iter().flat_map(|kind| project.of_kind(kind));
            rows(untraced.copied().filter(|&file| mentions::is_untraced(project, file)).chain(self.configs.keys()))
        });
        self.mentions =
            update.derive("mentions", &self.mentions, &self.untraced, |file| mentions::of(project, library, file));
        self.mentioners = update.invert("mentioners", &self.mentioners, &self.mentions, |file, mentioned| {
            mentioned.iter().map(|&target| (target, file)).collect()
        });
    }
}

fn rows(files: impl Iterator<Item = FileId>) -> Vec<(FileId, ())> {
    BTreeSet::from_iter(files).into_iter().map(|file| (file, ())).collect()
}

fn tasks(project: &Project, library: &dyn Library, file: FileId) -> Vec<Task> {
    let languages = project.languages;
    if !project.is_source(file) {
        return project.text(file, library).and_then(|text| languages.tasks(&file, &text)).unwrap_or_default();
    }
    let commands = languages.iter().flat_map(|language| language.commands(project, file));
    let steps: Vec<_> = commands.map(|command| Step::Apart(languages.steps(&command))).collect();
    let has_steps = !steps.is_empty();
    let task = Task { name: COMMON.to_owned(), cue: Cue::Called, start: Start::Around, hash: 0, steps };
    Vec::from_iter(has_steps.then_some(task))
}
