//! Which files are the app, which are test code, and which nothing known uses.

use super::edges::Edges;
use super::frameworks::Conventions;
use crate::project::packages::{DOCS_GENERATORS, words};
use crate::project::runners::Plan;
use crate::project::{FileId, Project, kinds};
use crate::repo_path::join;

pub const ENTRY_POINT: &str = "an entry point of the app";
/// Scripts that start or build the app.
pub const STARTING_SCRIPTS: &[&str] = &["start", "dev", "serve", "build", "preview"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It runs for every page or request, and this says what it is.
    Shell(&'static str),
    /// The app uses it.
    App,
    /// Only end-to-end tests use it.
    Test,
    /// It is of a kind that cannot matter, and nothing that matters uses it.
    Inert(&'static str),
    /// Nothing known uses it.
    Orphan,
}

pub fn standings(project: &Project, edges: &Edges, conventions: &Conventions, plans: &[Plan]) -> Vec<Standing> {
    let closure = |roots: Vec<FileId>| closure(project, edges, roots);
    let path = |file: FileId| project[file].path.as_str();
    let test_roots = plans.iter().flat_map(|plan| {
        plan.specs
            .iter()
            .map(|spec| &spec.file)
            .chain(&plan.setup_files)
            .chain(&plan.global_files)
            .chain(&plan.support_files)
    });
    let test_roots: Vec<_> = test_roots.copied().collect();
    let configs: Vec<_> = plans.iter().filter_map(|plan| plan.config).collect();
    let for_tests = closure([&test_roots[..], &configs].concat());
    let mut inert: Vec<_> = project
        .ids()
        .map(|file| inert_kind(project, file).filter(|kind| !is_served(project, conventions, plans, file, kind)))
        .collect();
    test_roots.iter().for_each(|&file| inert[file as usize] = Some("a spec"));
    let may_be_app = |file: FileId| inert[file as usize].is_none() && !kinds::is_in_test_folder(path(file));

    let mut shell = conventions.shell.clone();
    let is_imported = imported_by(project, edges, may_be_app);
    let starts = |file: FileId| {
        project[file].facts.is_entry_point || project[file].facts.decls.iter().any(|decl| decl.entry().is_some())
    };
    let entry_points = project.ids().filter(|&file| may_be_app(file) && !is_imported[file as usize] && starts(file));
    let is_route_file = |file: FileId| conventions.routes.iter().any(|route| route.file == file);
    shell.extend(
        entry_points
            .filter(|&file| !is_route_file(file))
            .chain(started_files(project, plans))
            .map(|file| (file, ENTRY_POINT)),
    );
    shell.extend(
        project
            .ids()
            .filter(|&file| kinds::is_build_config(project, path(file)))
            .map(|file| (file, "build configuration")),
    );

    let roots = shell.iter().map(|&(file, _)| file).chain(conventions.routes.iter().map(|route| route.file));
    let for_app = closure(roots.collect());
    let unknown: Vec<_> = project
        .ids()
        .filter(|&file| may_be_app(file) && !for_tests[file as usize] && project[file].grammar.is_some())
        .collect();
    let mut is_imported_by_unknown = vec![false; project.ids().len()];
    project
        .import_closure(unknown.iter().copied(), |_| true)
        .into_iter()
        .for_each(|file| is_imported_by_unknown[file as usize] = true);
    let for_unknown = closure(unknown);
    let for_unit_tests =
        closure(project.ids().filter(|&file| inert[file as usize].is_some() && !for_tests[file as usize]).collect());
    let uses_runner = |file: FileId| project[file].facts.imports(|specifier| specifier == "@playwright/test");
    // A default export may be a global setup that a config names in a way that is not seen.
    let is_written_for_runner = |file: FileId| {
        uses_runner(file) && project[file].facts.export("default").is_none() && !project[file].facts.exports.is_empty()
    };
    let standing = |file: FileId| {
        let at = file as usize;
        let is_test_like = kinds::is_in_test_folder(path(file)) || test_roots.contains(&file);
        match inert[at] {
            _ if for_app[at] && !(for_tests[at] && test_roots.contains(&file)) => Standing::App,
            _ if for_tests[at] && (!for_unknown[at] || is_test_like) => Standing::Test,
            None if is_test_like && is_written_for_runner(file) => Standing::Test,
            // A script that nothing runs does not make documentation part of the app by naming it.
            Some(kind) if !is_imported_by_unknown[at] => Standing::Inert(kind),
            None if for_unit_tests[at] && !for_unknown[at] => Standing::Inert("part of the unit tests"),
            _ => Standing::Orphan,
        }
    };
    let mut standings: Vec<_> = project.ids().map(standing).collect();
    shell.extend(configs.into_iter().map(|config| (config, "a runner's config")));
    shell.into_iter().rev().for_each(|(file, what)| standings[file as usize] = Standing::Shell(what));
    standings
}

fn script_named(project: &Project, folder: &str, word: &str) -> Option<FileId> {
    let path = join(folder, word)?;
    project.id(&path).or_else(|| project.with_stem(&path).next().filter(|_| word.contains('/')))
}

/// Documentation and stories are the app where a suite drives the site that is made from them.
fn is_served(project: &Project, conventions: &Conventions, plans: &[Plan], file: FileId, kind: &str) -> bool {
    let package = project[file].package;
    match kind {
        kinds::DOCUMENTATION => {
            let has_another_app = conventions.frameworks.iter().any(|&(other, name)| other == package && name != "vue");
            !has_another_app
                && DOCS_GENERATORS.iter().any(|name| project.packages[package].dependencies.contains(*name))
        }
        kinds::STORY => plans.iter().any(|plan| {
            plan.servers.iter().any(|(command, _)| command.contains("storybook"))
                || plan.base_urls.iter().any(|url| url.contains(":6006"))
        }),
        _ => false,
    }
}

fn inert_kind(project: &Project, file: FileId) -> Option<&'static str> {
    kinds::inert_kind(&project[file].path)
        .or(kinds::imports_unit_runner(&project[file].facts).then_some("part of the unit tests"))
}

fn used_files(project: &Project, edges: &Edges, file: FileId) -> impl Iterator<Item = FileId> {
    project
        .imported_files(file)
        .chain(edges.links(file).uses.iter().map(|(_, target)| target.file))
        .filter(move |&target| target != file)
}

fn closure(project: &Project, edges: &Edges, mut pending: Vec<FileId>) -> Vec<bool> {
    let mut seen = vec![false; project.ids().len()];
    pending.iter().for_each(|&file| seen[file as usize] = true);
    while let Some(file) = pending.pop() {
        pending.extend(
            used_files(project, edges, file).filter(|&target| !std::mem::replace(&mut seen[target as usize], true)),
        );
    }
    seen
}

fn imported_by(project: &Project, edges: &Edges, counts: impl Fn(FileId) -> bool) -> Vec<bool> {
    let mut is_imported = vec![false; project.ids().len()];
    project
        .ids()
        .filter(|&file| counts(file))
        .flat_map(|file| used_files(project, edges, file))
        .for_each(|target| is_imported[target as usize] = true);
    is_imported
}

/// The scripts that a start command or a suite's web server names.
fn started_files(project: &Project, plans: &[Plan]) -> Vec<FileId> {
    let is_starting = |name: &str| STARTING_SCRIPTS.contains(&name.split(':').next().unwrap_or(name));
    let scripts = project.packages.iter().flat_map(|(_, package)| {
        package.commands_from(is_starting).into_values().map(|command| (command, package.folder.as_str()))
    });
    let servers =
        plans.iter().flat_map(|plan| &plan.servers).map(|(command, folder)| (command.as_str(), folder.as_str()));
    let named = scripts
        .chain(servers)
        .flat_map(|(command, folder)| words(command).filter_map(move |word| script_named(project, folder, word)));
    named.filter(|&file| project[file].grammar.is_some_and(|grammar| grammar.is_script())).collect()
}
