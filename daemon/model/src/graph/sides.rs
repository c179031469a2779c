//! Which files are the app, which are test code, and which nothing known uses.
//!
//! Four kinds of root each claim all that they use: the app's (the shell and the route files), the suites', the source
//! files that are neither and may be run by something unknown, and the files whose name makes them inert. The first of
//! these that fits a file decides:
//!
//! | It is | Standing |
//! |---|---|
//! | Run for every page: by a framework's convention, a command of the run, or as a config | `Shell` |
//! | Used by the app, and no file that a runner starts from | `App` |
//! | Data that a suite reads, with no sign in its path that it is for tests | `Orphan` |
//! | Used by a suite and by nothing unknown; or in a test folder, and used by or written for a suite | `Test` |
//! | Inert by name, and imported or shown by nothing unknown; or in a folder of tests or fixtures, and used only by such files | `Inert` |
//! | Anything else | `Orphan` |

use base::ids::IdSet;
use base::repo_path::{RepoPath, below, parent};
use facts::nature::is_in;
use facts::{FileId, Form, Inert, Kind, Plan, Project, ShellPart};

use super::Graph;
use super::roots::Roots;
use crate::Suites;

const FIXTURE_FOLDERS: &[&str] = &["fixtures", "__fixtures__"];
const TEST_DATA_WORDS: &[&str] =
    &["test", "tests", "testdata", "e2e", "spec", "fixture", "fixtures", "sample", "samples", "mock", "mocks", "stubs"];

type Files = IdSet<RepoPath>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It runs for every page or request.
    Shell(ShellPart),
    /// The app uses it.
    App,
    /// Only end-to-end tests use it.
    Test,
    /// It is of a kind that cannot matter, and nothing that matters uses it.
    Inert(Inert),
    /// Nothing known uses it.
    Orphan,
}

impl Standing {
    pub fn is_app_code(self) -> bool {
        matches!(self, Self::App | Self::Shell(_))
    }
}

pub fn standings(project: &Project, graph: &Graph, suites: &Suites) -> Vec<(FileId, Standing)> {
    let (plans, Roots { presumed, candidates, shell, app, .. }) = (suites.plans(), graph.roots.value());
    graph.edges.neighbours.depend_on_all();
    project.natures.depend_on_all();
    let used_by = |file: FileId| graph.edges.neighbours[file].files.iter().copied();
    let test_roots: Files = plans.iter().flat_map(Plan::roots).collect();
    let configs = || plans.iter().filter_map(|plan| plan.setup.suite.config);
    let for_app = closure(app.iter().copied(), used_by);

    // All that the app's files use is the app's, so the other roots need not look there.
    let is_open = |file: &FileId| !for_app.contains(*file);
    let used_by = |file: FileId| used_by(file).filter(is_open);
    let for_tests = closure(plans.iter().flat_map(Plan::roots).chain(configs()), used_by);
    let is_unknown = |&file: &FileId| !for_tests.contains(file) && project.is_source(file);
    let unknown = || candidates.iter().copied().filter(is_open).filter(is_unknown);
    let for_unknown = closure(unknown(), used_by);
    // A page that is served as it is loads what it shows.
    let shown_by = |file: FileId| (project.nature(file).form == Some(Form::Page)).then(|| used_by(file));
    let imported_by_unknown = closure(unknown(), |file| {
        project.imported_files(file).filter(is_open).chain(shown_by(file).into_iter().flatten())
    });
    // What a side script reads or imports, such as a schema, some tool of the run may find by itself.
    let claims = |kind: Inert| kind != Inert::Tooling;
    let unit_tests = presumed.iter().filter(|(file, inert)| inert.is_some_and(claims) && !for_tests.contains(*file));
    let for_unit_tests = closure(unit_tests.map(|(file, _)| *file), used_by);

    let is_a_suites_fixture = |file: FileId| {
        plans.iter().flat_map(|plan| &plan.setup.fixture_folder).any(|folder| below(folder, &file).is_some())
    };
    // That a spec reads a file does not show that the app has no way of its own to find it.
    let is_for_specs = |file: FileId| {
        let is_beside = |root: FileId| !parent(&root).is_empty() && below(parent(&root), &file).is_some();
        file.split(['/', '.', '-', '_']).any(|word| TEST_DATA_WORDS.contains(&word))
            || project.nature(file).is(Kind::IN_TEST_FOLDER | Kind::MANIFEST | Kind::LOCKFILE)
            || plans.iter().flat_map(Plan::roots).any(is_beside)
            || is_a_suites_fixture(file)
    };

    let standing = |file: FileId, inert: Option<Inert>| {
        let is_test_like = || test_roots.contains(file) || project.nature(file).is(Kind::IN_TEST_FOLDER);
        if let Some(&part) = shell.get(&file) {
            return Standing::Shell(part);
        }
        match inert {
            _ if for_app.contains(file) && !test_roots.contains(file) => Standing::App,
            None if for_tests.contains(file) && !project.is_source(file) && !is_for_specs(file) => Standing::Orphan,
            _ if for_tests.contains(file) && (!for_unknown.contains(file) || is_test_like()) => Standing::Test,
            None if is_test_like() && project.profile(file).traits.is_spec_helper => Standing::Test,
            Some(Inert::Tooling) if for_unknown.contains(file) || is_a_suites_fixture(file) => Standing::Orphan,
            // A script that nothing runs does not make documentation part of the app by naming it.
            Some(kind) if !imported_by_unknown.contains(file) => Standing::Inert(kind),
            None if is_a_suites_fixture(file) => Standing::Orphan,
            None if for_unit_tests.contains(file) && !for_unknown.contains(file) && may_be_a_fixture(project, file) => {
                Standing::Inert(Inert::UnitTestSupport)
            }
            _ => Standing::Orphan,
        }
    };
    presumed.iter().map(|&(file, inert)| (file, standing(file, inert))).collect()
}

/// That a unit test reads a lockfile, a setting or a served file does not show that nothing else does.
fn may_be_a_fixture(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    (nature.is(Kind::IN_TEST_FOLDER) || is_in(&file, FIXTURE_FOLDERS)) && !nature.is(Kind::MANIFEST | Kind::LOCKFILE)
}

fn closure<I: Iterator<Item = FileId>>(roots: impl Iterator<Item = FileId>, next: impl Fn(FileId) -> I) -> Files {
    let mut seen = Files::default();
    let mut pending: Vec<_> = roots.filter(|&file| seen.insert(file)).collect();
    while let Some(file) = pending.pop() {
        pending.extend(next(file).filter(|&target| seen.insert(target)));
    }
    seen
}
