//! What a web framework makes of a package's files, with no import to show it.

use std::fmt;

use base::repo_path::below;

use crate::{FileId, Form, Method, Name, Node, Package, PackageId, Project};

pub trait Framework: Sync {
    fn name(&self) -> &'static str;

    /// Whether a package uses it. If so, its conventions have been added.
    fn apply(&self, _app: &mut App) -> bool {
        false
    }

    fn purview(&self) -> Purview {
        Purview::Routes
    }

    /// The names by which extraction knows its calls. Facts depend on no package, so these hold in every file.
    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[]
    }
}

/// How much a framework's presence says about a package.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purview {
    /// It has components, as a library or a documentation site may.
    Components,
    /// It is an app if it has screens.
    Routes,
    /// It is an app, even if none of its screens is found.
    App,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallRole {
    /// Makes something that takes handlers and mounts.
    MakesServer,
    /// A variable that is taken for a server wherever its value came from.
    NamesServer,
    /// `app.use(path, …)`.
    Mounts,
    /// `app.all(path, …)`, or a decorator to that effect.
    HandlesAnyMethod,
    /// A decorator that gives the paths of a class's handlers their prefix.
    MarksController,
    /// Takes an object whose keys are procedures.
    MakesProcedures,
    /// Takes a route table.
    MakesRouter,
    /// Starts a server, or puts an app on the page.
    StartsApp,
}

/// One package's.
#[derive(Debug, Default, PartialEq)]
pub struct Conventions {
    pub frameworks: Vec<(&'static str, Purview)>,
    pub routes: Vec<FileRoute>,
    /// The files among them whose screens run in the browser alone, so that no request reaches their code. Sorted.
    pub client_only: Vec<FileId>,
    /// Files that run for every page or request.
    pub shell: Vec<(FileId, ShellPart)>,
    /// Components that templates may use by name.
    pub components: Vec<(String, FileId)>,
    /// Declarations that the package's code may use without an import.
    pub ambient: Vec<(Name, Node)>,
    /// Files that code picks by a bare string, as in `layout: 'admin'`.
    pub named: Vec<(String, FileId)>,
    /// Generated lists of the route files, which use none of them.
    pub registries: Vec<FileId>,
}

#[derive(Debug, PartialEq)]
pub struct FileRoute {
    pub file: FileId,
    pub role: FileRole,
    pub path: String,
    /// Its place in the tree of layouts, starting and ending in `/`.
    pub nest: String,
    /// Those by which links can refer to it.
    pub names: Vec<Name>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FileRole {
    Screen,
    /// A screen that is also the layout of those below it.
    Parent,
    Layout,
    /// A layout that also runs for the endpoints below it.
    Middleware,
    /// The screen for whatever no other route serves.
    NotFound,
    Endpoint(Method),
}

/// Why a file runs for every page or request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShellPart {
    /// Its redirects apply to any visit.
    Guard,
    RootLayout,
    Startup,
    RouteTable,
    PartOfRouteTable,
    IndexPage,
    MainScript,
    EntryPoint,
    BuildConfig,
    RunnerConfig,
    Run,
}

/// One package, as a framework sees it.
pub struct App<'a> {
    pub project: &'a Project,
    pub id: PackageId,
    pub package: &'a Package,
    pub found: Conventions,
}

impl Conventions {
    pub fn of(project: &Project, id: PackageId) -> Self {
        let mut app = App { project, id, package: project.package(id), found: Self::default() };
        for framework in project.languages.iter().flat_map(|language| language.frameworks()) {
            if framework.apply(&mut app) {
                app.found.frameworks.push((framework.name(), framework.purview()));
            }
        }
        app.found
    }
}

impl<'a> App<'a> {
    /// Whether the package declares a dependency, or declares none and lives on its workspace's.
    pub fn uses(&self, dependency: &str) -> bool {
        let mut around =
            self.project.packages_around(&self.id.path("manifest")).into_iter().map(|id| self.project.package(id));
        around
            .find(|package| !package.dependencies.is_empty())
            .is_some_and(|package| package.dependencies.contains(dependency))
    }

    /// The package's source files named `stem` with any one extension.
    pub fn named(&self, stem: &str) -> Vec<FileId> {
        self.project.with_stem(&self.id.path(stem)).filter(|&file| self.form(file).is_some()).collect()
    }

    pub fn has(&self, stem: &str) -> bool {
        !self.named(stem).is_empty()
    }

    /// The package's files below `folder`, unit tests aside, each with its path from there.
    pub fn files(&self, folder: &str) -> Vec<(FileId, &'static str)> {
        let (project, folder) = (self.project, self.id.path(folder));
        let folder = folder.trim_end_matches('/');
        let is_app_file = |&file: &FileId| {
            let nature = project.nature(file);
            project.package_of(file) == self.id
                && (matches!(nature.form, None | Some(Form::Prose)) || nature.inert.is_none())
        };
        let own = project.under(folder).iter().copied().filter(is_app_file);
        own.filter_map(|file| Some((file, below(folder, file.path())?))).collect()
    }

    pub fn code(&self, folder: &str) -> Vec<(FileId, &'static str)> {
        let mut files = self.files(folder);
        files.retain(|&(file, _)| self.form(file).is_some_and(|form| !form.is_stylesheet()));
        files.retain(|(_, relative)| !relative.ends_with(".md"));
        files
    }

    /// Programs say for themselves what they serve, so conventions pass them by.
    fn form(&self, file: FileId) -> Option<Form> {
        self.project.nature(file).form.filter(|form| *form != Form::Program)
    }

    pub fn shell(&mut self, stems: &[&str], part: ShellPart) {
        let files: Vec<_> = stems.iter().flat_map(|stem| self.named(stem)).collect();
        self.found.shell.extend(files.into_iter().map(|file| (file, part)));
    }

    pub fn route(&mut self, file: FileId, role: FileRole, path: &str, nest: &str) {
        self.named_route(file, role, path, nest, Vec::new());
    }

    pub fn named_route(&mut self, file: FileId, role: FileRole, path: &str, nest: &str, names: Vec<Name>) {
        let nest = format!("/{nest}/").replace("//", "/");
        self.found.routes.push(FileRoute { file, role, path: path.to_owned(), nest, names });
    }
}

impl fmt::Display for ShellPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Guard => "middleware that runs for every request",
            Self::RootLayout => "the root layout, which wraps every screen",
            Self::Startup => "code that the framework runs at start-up or for every page",
            Self::RouteTable => "the route table",
            Self::PartOfRouteTable => "part of the route table",
            Self::IndexPage => "the page that loads the whole app",
            Self::MainScript => "the app's entry point",
            Self::EntryPoint => "an entry point of the app",
            Self::BuildConfig => "build configuration",
            Self::RunnerConfig => "a runner's config",
            Self::Run => "used by a command that runs with the suite",
        })
    }
}
