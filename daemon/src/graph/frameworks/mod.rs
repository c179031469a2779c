//! Web frameworks' conventions. Each framework is one module and one row, and is detected per package.

mod angular;
mod astro;
mod html;
mod next;
mod nuxt;
mod remix;
mod sveltekit;
mod tanstack;

use crate::extract::Grammar;
use crate::extract::facts::Method;
use crate::project::packages::{Package, PackageId};
use crate::project::{FileId, Project, kinds};
use crate::repo_path::below;

/// Says whether the framework is there, having added what it means.
type Reader = fn(&mut App) -> bool;

const FRAMEWORKS: &[(&str, Reader)] = &[
    ("next", next::read),
    ("react-router", remix::read),
    ("tanstack-router", tanstack::read),
    ("sveltekit", sveltekit::read),
    ("nuxt", nuxt::read),
    ("vue", nuxt::read_vue),
    ("astro", astro::read),
    ("angular", angular::read),
    ("html", html::read),
];

/// What the frameworks make of files, with no import to show it.
#[derive(Default)]
pub struct Conventions {
    pub frameworks: Vec<(PackageId, &'static str)>,
    pub routes: Vec<FileRoute>,
    /// Files that run for every page or request, each with what it is.
    pub shell: Vec<(FileId, &'static str)>,
    /// Shell files whose redirects apply to any visit.
    pub guards: Vec<FileId>,
    /// Components that templates may use by name.
    pub components: Vec<(String, FileId)>,
    /// Packages whose exports need no import.
    pub auto_importing: Vec<PackageId>,
    /// Files that code picks by a bare string, as in `layout: 'admin'`.
    pub named: Vec<(String, FileId)>,
    /// Generated lists of the route files, which use none of them.
    pub registries: Vec<FileId>,
}

pub struct FileRoute {
    pub file: FileId,
    pub role: FileRole,
    pub path: String,
    /// Its place in the tree of layouts, ending in `/`.
    pub nest: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileRole {
    Screen,
    /// A screen that is also the layout of those below it.
    Parent,
    Layout,
    Endpoint(Method),
}

/// One package, as a framework's reader sees it.
struct App<'a> {
    project: &'a Project,
    id: PackageId,
    package: &'a Package,
    found: &'a mut Conventions,
}

pub fn read(project: &Project) -> Conventions {
    let mut found = Conventions::default();
    for (id, package) in project.packages.iter() {
        for &(name, read) in FRAMEWORKS {
            if read(&mut App { project, id, package, found: &mut found }) {
                found.frameworks.push((id, name));
            }
        }
    }
    found
}

impl<'a> App<'a> {
    fn uses(&self, dependency: &str) -> bool {
        self.project.packages.uses(self.id, dependency)
    }

    /// The package's files named `stem` with any one extension.
    fn named(&self, stem: &str) -> Vec<FileId> {
        self.project.with_stem(&self.package.path(stem)).filter(|&file| self.project[file].grammar.is_some()).collect()
    }

    fn has(&self, stem: &str) -> bool {
        !self.named(stem).is_empty()
    }

    /// The package's files below `folder`, unit tests aside, each with its path from there.
    fn files(&self, folder: &str) -> Vec<(FileId, &'a str)> {
        let (project, folder) = (self.project, self.package.path(folder));
        let folder = folder.trim_end_matches('/');
        let own = project.under(folder).filter(|&file| project[file].package == self.id);
        let is_app_file = |path: &str| {
            project.id(path).is_some_and(|file| project[file].grammar.is_none()) || kinds::inert_kind(path).is_none()
        };
        own.filter(|&file| is_app_file(&project[file].path))
            .filter_map(|file| Some((file, below(folder, &project[file].path)?)))
            .collect()
    }

    fn code(&self, folder: &str) -> Vec<(FileId, &'a str)> {
        let mut files = self.files(folder);
        files.retain(|&(file, _)| self.project[file].grammar.is_some_and(|grammar| grammar != Grammar::Css));
        files
    }

    fn shell(&mut self, stems: &[&str], what: &'static str) {
        let files: Vec<_> = stems.iter().flat_map(|stem| self.named(stem)).collect();
        self.found.shell.extend(files.into_iter().map(|file| (file, what)));
    }

    fn guard(&mut self, file: FileId) {
        self.found.shell.push((file, "middleware that runs for every request"));
        self.found.guards.push(file);
    }

    fn guards(&mut self, stems: &[&str]) {
        stems
            .iter()
            .flat_map(|stem| self.named(stem))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|file| self.guard(file));
    }

    fn route(&mut self, file: FileId, role: FileRole, path: &str, nest: &str) {
        let nest = format!("{}/{nest}/", self.id).replace("//", "/");
        self.found.routes.push(FileRoute { file, role, path: path.to_owned(), nest });
    }
}

const ROOT_LAYOUT: &str = "the root layout, which wraps every screen";
const STARTUP: &str = "code that the framework runs at start-up or for every page";

/// A path without its extension, and without a last `index`.
fn page_path(relative: &str) -> &str {
    let bare = without_extension(relative);
    if bare == "index" { "" } else { bare.strip_suffix("/index").unwrap_or(bare) }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(bare, _)| bare)
}

/// A folder path without its `(groups)`.
fn without_groups(path: &str) -> String {
    path.split('/').filter(|part| !(part.starts_with('(') && part.ends_with(')'))).collect::<Vec<_>>().join("/")
}
