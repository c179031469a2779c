//! Where the app starts, and what each file is presumed to be. A new import seldom changes either.

use base::ids::IdSet;
use facts::{FileId, Inert, Kind, Plan, Project, ShellPart};
use rustc_hash::FxHashMap;

use super::presumptions::{Objection, Presumer};
use super::{Duty, Graph};
use crate::Suites;
use crate::run::Run;

#[derive(Debug, PartialEq)]
pub struct Roots {
    /// Every file.
    pub presumed: Vec<(FileId, Option<Inert>)>,
    pub objections: FxHashMap<FileId, Objection>,
    /// Those that may be the app's.
    pub candidates: Vec<FileId>,
    pub shell: FxHashMap<FileId, ShellPart>,
    /// The shell but for the runners' configs, the route files and the servers. Sorted.
    pub app: Vec<FileId>,
}

impl Roots {
    pub fn of(project: &Project, graph: &Graph, run: &Run, suites: &Suites) -> Self {
        project.natures.depend_on_all();
        let plans = suites.plans();
        let test_roots: IdSet<_> = plans.iter().flat_map(Plan::roots).collect();
        let configs = || plans.iter().filter_map(|plan| plan.setup.suite.config);
        let presumer = Presumer::new(project, graph, run, plans);
        let mut objections = FxHashMap::default();
        let mut presume = |file| {
            let presumed = presumer.presume(file);
            objections.extend(presumed.and_then(Result::err).map(|objection| (file, objection)));
            presumed.and_then(Result::ok).or_else(|| suites.is_excluded(project, file).then_some(Inert::ToolSettings))
        };
        let presumed: Vec<_> = project.files().iter().map(|&file| (file, presume(file))).collect();
        let may_be_app = |&(file, inert): &(FileId, Option<Inert>)| {
            (inert.is_none() && !test_roots.contains(file) && !project.nature(file).is(Kind::IN_TEST_FOLDER))
                .then_some(file)
        };
        let candidates: Vec<_> = presumed.iter().filter_map(may_be_app).collect();
        let mut shell = shell(project, graph, &presumer, &candidates);
        for (file, part) in in_the_run(project, run) {
            if !test_roots.contains(file)
                && !presumer.is_unit_test_setup(file)
                && configs().all(|config| config != file)
            {
                shell.entry(file).or_insert(part);
            }
        }
        let route_files = graph.duties.all().into_iter().filter(|(_, duties)| duties.contains(&Duty::Route));
        let servers = candidates.iter().copied().filter(|&file| project.profile(file).traits.is_server);
        let mut app: Vec<_> = shell.keys().copied().chain(route_files.map(|(file, _)| file)).chain(servers).collect();
        app.sort_unstable();
        for config in configs() {
            shell.entry(config).or_insert(ShellPart::RunnerConfig);
        }
        Self { presumed, objections, candidates, shell, app }
    }
}

/// Of `candidates`, those that start something and that no other imports are entry points.
fn shell(project: &Project, graph: &Graph, presumer: &Presumer, candidates: &[FileId]) -> FxHashMap<FileId, ShellPart> {
    let by_convention = graph.duties.all().into_iter().filter_map(|(file, duties)| match duties[0] {
        Duty::Shell(part) => Some((file, part)),
        _ => None,
    });
    let is_candidate: IdSet<_> = candidates.iter().copied().collect();
    let is_imported = |&file: &FileId| {
        let mut users = project.imported_by(file).iter().copied().chain(graph.edges.using_files(file));
        users.any(|user| user != file && is_candidate.contains(user))
    };
    let starts = |&file: &FileId| {
        let profile = project.profile(file);
        (profile.traits.is_entry_point || profile.has_entries && !profile.has_wires)
            && !graph.duties.items(file).contains(&Duty::Route)
    };
    let entry_points = candidates.iter().copied().filter(starts).filter(|file| !is_imported(file));
    let named_as_configs = project.named_as_build_configs();
    let configs = named_as_configs.filter(|&&file| project.is_build_config(file) && !presumer.is_unit_test_setup(file));
    // Of two reasons, the one added later counts.
    let mut shell: FxHashMap<_, _> = configs.map(|&file| (file, ShellPart::BuildConfig)).collect();
    shell.extend(entry_points.map(|file| (file, ShellPart::EntryPoint)));
    shell.extend(by_convention);
    // A platform's own tool may start the app, at a file that only its settings name.
    if shell.values().all(|&part| part == ShellPart::BuildConfig) {
        let tables = candidates.iter().copied().filter(|&file| project.profile(file).has_screens);
        let tops =
            project.importer_closure(tables, |file, _| is_candidate.contains(file)).filter(|file| !is_imported(file));
        shell.extend(tops.map(|file| (file, ShellPart::EntryPoint)));
    }
    shell
}

/// The files that the suites' commands run or read, and those that hold the commands.
fn in_the_run(project: &Project, run: &Run) -> impl Iterator<Item = (FileId, ShellPart)> {
    let holders = run.task_files().keys().filter(|&&file| !project.is_source(file));
    let files = holders.chain(run.named_files().keys()).copied();
    let part = |file: FileId| if project.nature(file).is_script() { ShellPart::EntryPoint } else { ShellPart::Run };
    // A server says by itself which of its declarations run for every spec.
    files
        .filter(|&file| !project.nature(file).is(Kind::MANIFEST) && !project.profile(file).traits.is_server)
        .map(move |file| (file, part(file)))
}
