//! Follows the tasks of each suite from where its run starts.
//!
//! | Starts from | When |
//! |---|---|
//! | The config's servers, and every task or CI job that ends up starting the runner | Always |
//! | Install hooks, conventional scripts, and the commands that the app and the tests start | Always |
//! | Jobs that only speak of end-to-end tests; compose files and the like | No CI job starts the runner |
//! | Scripts with such names as `start:api` | Nor does the config start a server |

use std::collections::{BTreeMap, BTreeSet};

use base::pattern::HOLE_STR;
use base::repo_path::{file_name, parent};
use facts::symbols::without_symbols;
use facts::tasks::{COMMON, Cue, Launch, Link, Sign, Start, Step, Task};
use facts::url::Url;
use facts::{FileId, Inert, Kind, Mark, Project, Setup, SuiteId};

use super::link::{self, Linked, TaskId};
use super::{Naming, Outcome, Run, SuiteSet, configures_a_tool, is_tooling};
use crate::Suites;

struct Tasks<'a> {
    by_id: BTreeMap<TaskId, &'a Linked>,
    /// For each script, the tasks of the files that it imports.
    imported: BTreeMap<FileId, Vec<TaskId>>,
    /// The tasks of source files that the app or a spec may load.
    in_code: Vec<TaskId>,
    /// The suites that each task ends up starting.
    launching: BTreeMap<TaskId, SuiteSet>,
}

/// One suite's walk.
struct Walk<'a> {
    tasks: &'a Tasks<'a>,
    suite: SuiteId,
    outcome: &'a mut Outcome,
    reached: BTreeSet<TaskId>,
    awaited: BTreeSet<TaskId>,
    pending: Vec<TaskId>,
    signs: BTreeSet<Sign>,
}

pub fn outcome(project: &Project, run: &Run, suites: &Suites) -> Outcome {
    let tasks = Tasks::of(project, run, suites);
    // A tool may find its config by another name than its own, so those commands may be run unseen.
    let scripts = tasks.by_id.iter().filter(|((file, _), _)| !configures_a_tool(project, *file));
    let scripted = scripts.flat_map(|(_, task)| &task.files).copied();
    let scripted = scripted.filter(|&file| project.nature(file).is_script()).collect();
    let mut outcome = Outcome { scripted, ..Outcome::default() };
    for (suite, setup) in suites.setups.all() {
        let (reached, awaited, pending, signs) = Default::default();
        let walk = Walk { tasks: &tasks, suite, outcome: &mut outcome, reached, awaited, pending, signs };
        walk.run(project, run, setup);
    }
    outcome
}

impl<'a> Tasks<'a> {
    fn of(project: &Project, run: &'a Run, suites: &Suites) -> Self {
        let files = run.linked.all().into_iter();
        let by_id = files.flat_map(|(file, tasks)| tasks.iter().enumerate().map(move |(at, task)| ((file, at), task)));
        let (imported, in_code, launching) = Default::default();
        let mut tasks = Self { by_id: by_id.collect(), imported, in_code, launching };
        tasks.place_code(project, suites);
        tasks.find_launching(&Vec::from_iter(suites.setups.keys()));
        tasks
    }

    /// The commands in a script count once something runs the script, and those in any other code count always.
    fn place_code(&mut self, project: &Project, suites: &Suites) {
        let is_idle = |file: FileId| {
            let is_inert = project.nature(file).inert.is_some();
            let waits_for_its_tool = configures_a_tool(project, file) && !project.profile(file).traits.starts_programs;
            (is_inert || is_tooling(project, file) || waits_for_its_tool) && suites.spec_id(file).is_none()
        };
        for &id in self.by_id.keys().filter(|(file, _)| project.is_source(*file)) {
            let (mut loaders, mut pending) = (BTreeSet::from([id.0]), vec![id.0]);
            while let Some(file) = pending.pop() {
                if !is_idle(file) {
                    self.in_code.push(id);
                    break;
                }
                self.imported.entry(file).or_default().push(id);
                pending.extend(project.imported_by(file).iter().filter(|&&importer| loaders.insert(importer)));
            }
        }
    }

    fn find_launching(&mut self, suites: &[SuiteId]) {
        let mut callers: BTreeMap<TaskId, Vec<TaskId>> = BTreeMap::new();
        let mut pending = Vec::new();
        for (&id, task) in &self.by_id {
            let called = task.calls.iter().filter(|(link, _)| *link != Link::Awaits).map(|(_, called)| called);
            for &called in called.chain(task.files.iter().filter_map(|file| self.imported.get(file)).flatten()) {
                callers.entry(called).or_default().push(id);
            }
            pending.extend(task.launches.iter().flat_map(|launch| started(launch, suites)).map(|suite| (id, suite)));
        }
        while let Some((id, suite)) = pending.pop() {
            if self.launching.entry(id).or_default().insert(suite) {
                pending.extend(callers.get(&id).into_iter().flatten().map(|&caller| (caller, suite)));
            }
        }
    }

    fn with(&self, is_wanted: impl Fn(TaskId, &Linked) -> bool) -> Vec<TaskId> {
        self.by_id.iter().filter(|(id, task)| is_wanted(**id, task)).map(|(id, _)| *id).collect()
    }
}

fn started(launch: &Launch, suites: &[SuiteId]) -> Vec<SuiteId> {
    let of_runner =
        suites.iter().copied().filter(|suite| launch.framework.is_none_or(|named| named == suite.framework));
    if launch.config.is_some() {
        return of_runner.filter(|suite| suite.config == launch.config).collect();
    }
    let is_there = |suite: &SuiteId| suite.config.is_some_and(|config| parent(&config) == launch.config_folder);
    // Of several configs in a folder, the default one has the plainest name.
    let default =
        of_runner.clone().filter(is_there).min_by_key(|suite| suite.config.map(|config| file_name(&config).len()));
    match default {
        Some(suite) if launch.framework.is_some() => vec![suite],
        _ => of_runner.collect(),
    }
}

/// Whether a suite has no address, and test code that starts a program picks a port on this machine.
fn starts_its_own_server(project: &Project, setup: &Setup) -> bool {
    let picks_a_port = |mark: &Mark| {
        let address = without_symbols(&mark.value);
        ["http://localhost:", "http://127.0.0.1:"].iter().any(|host| address.strip_prefix(host) == Some(HOLE_STR))
    };
    let serves = |&file: &FileId| {
        project.profile(file).traits.starts_programs
            && project.nature(file).is(Kind::IN_TEST_FOLDER)
            && project.nature(file).inert.is_none()
            && project.facts(file).decls.iter().flat_map(|decl| &decl.marks).any(picks_a_port)
    };
    setup.base_urls.is_empty() && project.notable_files().iter().any(serves)
}

impl Walk<'_> {
    fn run(mut self, project: &Project, run: &Run, setup: &Setup) {
        let (tasks, suite) = (self.tasks, self.suite);
        let launches = |id: TaskId| tasks.launching.get(&id).is_some_and(|suites| suites.contains(&suite));
        let jobs = tasks.with(|id, task| task.cue.is_job() && launches(id));
        self.follow(&jobs);
        let is_served_in_ci =
            self.signs.contains(&Sign::Serves) || !jobs.is_empty() && starts_its_own_server(project, setup);
        if let Some(config) = suite.config {
            let server = |(command, folder): &(String, String)| {
                Step::Apart([vec![Step::Enter(folder.clone())], project.languages.steps(command)].concat())
            };
            // A base URL may be a page of the repository that only the suite opens.
            let paths = setup.base_urls.iter().filter_map(|url| Some(url.split_once("://")?.1.split_once('/')?.1));
            let pages =
                paths.filter(|path| !path.is_empty()).flat_map(|path| [path.to_owned(), format!("{path}/index.html")]);
            let pages = pages.filter(|page| page.ends_with(".html")).map(Step::Word);
            let steps = setup.servers.iter().map(server).chain(pages).collect();
            let servers = Task { name: COMMON.to_owned(), cue: Cue::Called, start: Start::Root, hash: 0, steps };
            self.take(config, &link::task(project, &run.tasks, config, &servers));
        }
        let conventional = tasks.with(|_, task| task.cue == Cue::StartsApp);
        self.follow(&conventional);
        // That a script could start any task is no sign that anyone starts the suite by it.
        let starts_it = |id: TaskId, task: &Linked| launches(id) && (!task.guesses || !task.launches.is_empty());
        self.follow(&tasks.with(|id, task| task.cue == Cue::Always || starts_it(id, task)));

        let has_servers = !setup.servers.is_empty();
        let is_elsewhere = |url: &String| Url::parse(url).is_some_and(|url| url.is_foreign(&[]));
        let is_remote = !jobs.is_empty() || !setup.base_urls.is_empty() && setup.base_urls.iter().all(is_elsewhere);
        if self.signs.contains(&Sign::Deploys) || is_remote && !has_servers && !is_served_in_ci {
            self.outcome.deployed.insert(suite);
        }
        self.outcome.is_start_unknown |= !has_servers && !is_served_in_ci && conventional.is_empty();
        if jobs.is_empty() || self.outcome.deployed.contains(&suite) {
            self.outcome.scripted.clear();
        }
        self.follow(&tasks.in_code);
        self.follow(&tasks.with(|(file, _), task| match task.cue {
            // An editor's container is no part of a run.
            Cue::Environment => jobs.is_empty() && project.nature(file).inert != Some(Inert::ToolSettings),
            Cue::MayStartApp => !has_servers && !is_served_in_ci,
            _ => jobs.is_empty() && task.signs.contains(&Sign::MayLaunch),
        }));
    }

    fn follow(&mut self, roots: &[TaskId]) {
        self.pending.extend(roots);
        while let Some(id @ (file, _)) = self.pending.pop() {
            if self.reached.insert(id) {
                let task = self.tasks.by_id[&id];
                let suites = self.outcome.tasks.entry(file).or_default().entry(task.name.clone()).or_default();
                suites.insert(self.suite);
                let first = self.tasks.by_id[&(file, 0)];
                self.pending.extend((first.name == COMMON).then_some((file, 0)));
                self.take(file, task);
            }
        }
    }

    fn take(&mut self, holder: FileId, task: &Linked) {
        for &(link, called) in &task.calls {
            match link {
                Link::Runs => self.pending.push(called),
                Link::Awaits => self.wait_for(called),
                // Those of the jobs that start the runner are starts themselves.
                Link::Includes => {}
            }
        }
        for &file in &task.files {
            let naming = self.outcome.named.entry(file).or_insert(Naming { by: holder, suites: SuiteSet::new() });
            naming.suites.insert(self.suite);
            self.pending.extend(self.tasks.imported.get(&file).into_iter().flatten());
        }
        self.signs.extend(&task.signs);
        self.outcome.taken.extend(task.taken.iter().map(|path| (path.clone(), holder)));
        self.outcome.words.extend(task.words.iter().cloned());
    }

    /// A job that only has to pass first, such as a linter's, is no part of the run.
    fn wait_for(&mut self, job: TaskId) {
        let mut waiting = vec![job];
        while let Some(id) = waiting.pop() {
            if self.awaited.insert(id) {
                let task = self.tasks.by_id[&id];
                self.pending.extend((task.cue == Cue::SupplyingJob).then_some(id));
                waiting.extend(task.calls.iter().filter(|(link, _)| *link != Link::Runs).map(|(_, other)| *other));
            }
        }
    }
}
