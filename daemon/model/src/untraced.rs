//! The endpoints, served files and modules that untraced code names, such as a template of EJS or ERB, data that the app
//! imports, or the environment of a service that the run starts. Each has a user there.

use base::library::Library;
use base::pattern::HOLE_STR;
use base::repo_path::{extension, file_name, folder_if_index, join, parent, stem};
use base::tables::{Index, Table, Update};
use facts::nature::is_in;
use facts::url::Url;
use facts::{FileId, Kind, Method, Project, ShellPart};

use crate::graph::routes::{RouteId, RouteKind};
use crate::graph::{DATA_EXTENSIONS, Graph, Standing, last_steps};
use crate::variables;

const SERVED_FOLDERS: &[&str] = &["public", "static", "assets"];
/// What names every endpoint, and requests none.
const DESCRIPTIONS: &[&str] = &["openapi", "swagger"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Untraced {
    files: Table<FileId, ()>,
    named: Table<FileId, Named>,
    callers: Index<RouteId, FileId>,
    loaders: Index<FileId, FileId>,
}

#[derive(Debug, Default, PartialEq)]
struct Named {
    endpoints: Vec<RouteId>,
    files: Vec<FileId>,
}

impl Untraced {
    /// The code that no language reads, and that may run.
    pub fn code<'a>(&'a self, project: &'a Project) -> impl Iterator<Item = FileId> {
        self.files.keys().filter(|&file| project.nature(file).is(Kind::UNTRACED_CODE | Kind::DIALECT))
    }

    pub fn callers(&self, endpoint: RouteId) -> &[FileId] {
        self.callers.items(endpoint)
    }

    pub fn loaders(&self, file: FileId) -> &[FileId] {
        self.loaders.items(file)
    }

    pub(crate) fn update(&mut self, update: &mut Update, project: &Project, graph: &Graph, library: &dyn Library) {
        self.files = update.scatter("untraced code", &self.files, || {
            let is_live = |&file: &FileId| {
                !project.is_source(file) && !matches!(graph.standing(file), Standing::Inert(_) | Standing::Test)
            };
            let is_no_test = |&file: &FileId| {
                !project.nature(file).is(Kind::IN_TEST_FOLDER | Kind::TEST_NAMED) && !is_in(&file, &["spec"])
            };
            let dialects = project.of_kind(Kind::DIALECT).iter().copied().filter(is_no_test);
            let code = project.of_kind(Kind::UNTRACED_CODE).iter().copied().chain(dialects).filter(is_live);
            let data = DATA_EXTENSIONS.iter().flat_map(|extension| project.assets(extension));
            let is_imported = |&file: &FileId| {
                project
                    .imported_by(file)
                    .iter()
                    .any(|&importer| graph.is_app_code(importer) && !project.is_build_config(importer))
                    && is_plain_data(project, file)
            };
            let is_started = |&file: &FileId| {
                graph.standing(file) == Standing::Shell(ShellPart::Run) && holds_services(project, file)
            };
            let services = project.of_kind(Kind::VARIABLES).iter().copied().filter(is_started);
            code.chain(data.filter(is_imported)).chain(services).map(|file| (file, ())).collect()
        });
        self.named = update
            .derive("named by untraced code", &self.named, &self.files, |file| named(project, graph, library, file));
        self.callers = update.invert("untraced callers", &self.callers, &self.named, |file, named| {
            named.endpoints.iter().map(|&endpoint| (endpoint, file)).collect()
        });
        self.loaders = update.invert("untraced loaders", &self.loaders, &self.named, |file, named| {
            named.files.iter().map(|&loaded| (loaded, file)).collect()
        });
    }
}

/// Whether it is data in which a path may be meant for use.
pub fn is_plain_data(project: &Project, file: FileId) -> bool {
    DATA_EXTENSIONS.contains(&extension(&file))
        && !project.nature(file).is(Kind::MANIFEST | Kind::CATALOGUE | Kind::UNTRACED_CODE)
        && !DESCRIPTIONS.iter().any(|word| file.contains(word))
}

fn holds_services(project: &Project, file: FileId) -> bool {
    project.nature(file).kinds.contains(Kind::VARIABLES | Kind::TASKS)
}

/// Those that a service may call whenever it likes. A bare path there is a file's or a prefix.
fn given_to_services(project: &Project, graph: &Graph, library: &dyn Library, file: FileId) -> Vec<RouteId> {
    let urls =
        variables::set_in(project, library, file).into_iter().map(|(_, url)| url).filter(|url| url.host.is_some());
    let found =
        urls.map(|url| graph.routes.find(&url, Method::Any, &|route| matches!(route.kind, RouteKind::Endpoint(_))));
    found.filter(|found| found.is_exact).flat_map(|found| found.routes).filter(|route| route.has_name()).collect()
}

/// The modules that a dialect's import may mean, with those whose exports they hand on. Its aliases are not known, so
/// a path that is not relative means each module that ends as it does.
fn imported(project: &Project, graph: &Graph, from: FileId, written: &str) -> Vec<FileId> {
    let Some((_, rest)) = written.split_once('/') else { return Vec::new() };
    let relative = join(parent(&from), written).filter(|_| written.starts_with('.'));
    let is_meant = |&module: &FileId| {
        let name = folder_if_index(&module);
        match &relative {
            Some(path) => parent(path) == parent(name) || parent(path) == parent(&module),
            None if rest.contains('/') => last_steps(name) == last_steps(written),
            None => project.package_of(module) == project.package_of(from),
        }
    };
    let named = [file_name(written), stem(written)].into_iter().flat_map(|name| project.namesakes(name));
    let modules = named.filter(|&module| project.is_source(module)).filter(is_meant);
    modules.flat_map(|module| graph.handed_on(project, module).map(|node| node.file).chain([module])).collect()
}

fn named(project: &Project, graph: &Graph, library: &dyn Library, file: FileId) -> Named {
    let mut named = Named::default();
    if holds_services(project, file) {
        return Named { endpoints: given_to_services(project, graph, library, file), ..named };
    }
    let Some(recipe) = project.languages.iter().find_map(|language| language.mentions(&file)) else { return named };
    for path in recipe.of(library, &file, project.blob(file)).iter() {
        if !extension(path).is_empty() {
            let tail = path.rsplit(['}', '%']).next().unwrap_or(path).trim_start_matches(['.', '/']);
            named.files.extend(project.ending_in(tail).filter(|other| is_in(other, SERVED_FOLDERS)));
        }
        if project.nature(file).is(Kind::DIALECT) {
            named.files.extend(imported(project, graph, file, path));
        }
        // A tag that fills in the rest has cut the word short.
        let fixed = path.split(['{', '#', '$']).next().unwrap_or(path);
        let whole = if fixed.ends_with('/') { format!("{fixed}{HOLE_STR}") } else { fixed.to_owned() };
        if let Some(url) = Url::parse(&whole).filter(|url| url.is_rooted && url.has_name()) {
            let found = graph.routes.find(&url, Method::Any, &|route| route.is_backend());
            named.endpoints.extend(found.routes.iter().filter(|route| route.has_name() && !route.is_catch_all()));
        }
    }
    named.endpoints.sort_unstable();
    named.endpoints.dedup();
    named.files.sort_unstable();
    named.files.dedup();
    named
}
