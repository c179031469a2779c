//! The app's side: uses between declarations, routes, callers and the shell. Knows no change.

pub mod binding;
pub mod callers;
pub mod catalogue;
mod edges;
mod frameworks;
mod link;
mod lookup;
mod named;
pub mod routes;
mod sides;
pub mod url;
pub mod values;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use self::binding::Binding;
use self::edges::Edges;
use self::frameworks::Conventions;
pub use self::link::FileLinks;
use self::link::Linker;
use self::lookup::Lookup;
use self::named::Names;
use self::routes::Routes;
pub use self::sides::{ENTRY_POINT, STARTING_SCRIPTS, Standing};
use self::url::Url;
use crate::extract::facts::{DeclId, MarkKind};
use crate::project::packages::PackageId;
use crate::project::runners::Plan;
use crate::project::{FileId, Node, Project};
use crate::repo_path::ancestors;

pub struct Graph {
    pub conventions: Conventions,
    linker: Linker,
    pub edges: Edges,
    standings: Vec<Standing>,
    pub routes: Routes,
    pub lookup: Lookup,
    /// For each suite. Empty until [`Self::bind`].
    pub bindings: Vec<Binding>,
    /// For each route, the app code that calls it.
    pub callers: Vec<Vec<Node>>,
    global_styles: FxHashSet<FileId>,
    default_languages: BTreeSet<String>,
}

impl Graph {
    pub fn new(project: &Project, plans: &[Plan]) -> Self {
        let conventions = frameworks::read(project);
        let fixture_folders =
            plans.iter().filter_map(|plan| Some((plan.folder.clone(), plan.fixture_folder.clone()?))).collect();
        let linker = Linker::new(project, &conventions, Names::new(project, fixture_folders));
        let edges = Edges::new(project, &linker);
        Self::from_edges(project, plans, conventions, linker, edges)
    }

    /// The graph after edits that left every file's declarations and exports in place.
    pub fn relinked(mut self, project: &Project, plans: &[Plan], changed: Vec<(FileId, FileLinks)>) -> Self {
        self.edges.replace(project, changed);
        Self::from_edges(project, plans, self.conventions, self.linker, self.edges)
    }

    fn from_edges(project: &Project, plans: &[Plan], conventions: Conventions, linker: Linker, edges: Edges) -> Self {
        let standings = sides::standings(project, &edges, &conventions, plans);
        let is_app_code = |file: FileId| matches!(standings[file as usize], Standing::App | Standing::Shell(_));
        let routes = Routes::new(project, &edges, &conventions.routes, is_app_code);
        let marks = project
            .ids()
            .filter(|&file| is_app_code(file))
            .flat_map(|file| &project[file].facts.decls)
            .flat_map(|decl| &decl.marks);
        let (base_paths, locales): (Vec<_>, Vec<_>) = marks
            .filter(|mark| matches!(mark.kind, MarkKind::BasePath | MarkKind::DefaultLocale))
            .partition(|mark| mark.kind == MarkKind::BasePath);
        let base_urls = base_paths
            .iter()
            .map(|mark| &*mark.value)
            .chain(plans.iter().flat_map(|plan| &plan.base_urls).map(String::as_str));
        let base_paths = base_urls.filter_map(Url::parse).filter(Url::has_name).map(|url| url.segments).collect();
        let lookup = Lookup::new(project, &routes, base_paths);
        let default_languages = locales.iter().map(|mark| catalogue::language(&mark.value).to_owned()).collect();
        let (bindings, callers, global_styles) = Default::default();
        Self {
            conventions,
            linker,
            edges,
            standings,
            routes,
            lookup,
            bindings,
            callers,
            global_styles,
            default_languages,
        }
    }

    /// Completes the graph, once it is known which apps are under test.
    pub fn bind(&mut self, project: &Project, bindings: Vec<Binding>) {
        self.bindings = bindings;
        let files = self.files_under_test(project);
        self.callers = callers::join(project, self, &files);
        self.global_styles = files.iter().flat_map(|&file| &self.edges.links(file).global_styles).copied().collect();
    }

    /// Takes in new uses, by which the `adopted` files become part of the app.
    pub fn add_uses(&mut self, file: FileId, links: FileLinks, added: &[(DeclId, Node)], adopted: &[FileId]) {
        self.edges.add(file, links, added);
        adopted.iter().for_each(|&orphan| self.standings[orphan as usize] = Standing::App);
    }

    pub fn link(&self, project: &Project, file: FileId) -> FileLinks {
        self.linker.link(project, file)
    }

    /// Whether declarations that are new to a file can have no user yet.
    pub fn is_used_only_by_name(&self, project: &Project, file: FileId) -> bool {
        let is_auto_imported = self.conventions.auto_importing.contains(&project[file].package);
        !is_auto_imported && !self.routes.is_route_file(file) && !self.edges.is_taken_whole(file)
    }

    pub fn standing(&self, file: FileId) -> Standing {
        self.standings[file as usize]
    }

    pub fn is_app_code(&self, file: FileId) -> bool {
        matches!(self.standing(file), Standing::App | Standing::Shell(_))
    }

    /// Whether a package belongs only to apps that no suite drives.
    pub fn is_sibling(&self, package: PackageId) -> bool {
        !self.bindings.is_empty() && self.bindings.iter().all(|binding| binding.siblings.contains(&package))
    }

    /// The app's files, with those that nothing known uses: something unknown may.
    pub fn files_under_test(&self, project: &Project) -> Vec<FileId> {
        project.ids().filter(|&file| self.is_under_test(project, file)).collect()
    }

    pub fn is_under_test(&self, project: &Project, file: FileId) -> bool {
        let is_source = self.is_app_code(file) || self.standing(file) == Standing::Orphan;
        is_source && project[file].grammar.is_some() && !self.is_sibling(project[file].package)
    }

    pub fn is_global_style(&self, file: FileId) -> bool {
        self.global_styles.contains(&file)
    }

    /// Whether specs see a catalogue's text without asking for its locale.
    pub fn is_default_catalogue(&self, project: &Project, path: &str) -> bool {
        let Some(language) = catalogue::locale_of(path).map(catalogue::language) else { return false };
        let has_english = || {
            let folder = ancestors(path).find(|folder| !folder.split('/').any(url::is_locale)).unwrap_or("");
            project
                .under(folder)
                .any(|file| catalogue::locale_of(&project[file].path).map(catalogue::language) == Some("en"))
        };
        // Code that lists every locale says nothing about the default.
        let is_declared = self.default_languages.len() <= 2 && self.default_languages.contains(language);
        language == "en" || is_declared || !has_english()
    }
}
