//! Binds each suite to the apps that it drives, so that a sibling app in the same repository selects nothing.

use std::collections::{BTreeMap, BTreeSet};

use base::repo_path::{below, file_name, folder_if_index, join, parent};
use base::tables::Table;
use facts::packages::{runs_script, words};
use facts::url::Url;
use facts::{FileId, Method, PackageId, Project, Purpose, Purview, Setup, Trace, spell};

use crate::FootprintId;
use crate::embedding::Handles;
use crate::graph::routes::RouteKind;
use crate::graph::{Graph, Standing};

type Packages = BTreeSet<PackageId>;

/// URLs, each with the packages that have a route of that very name.
pub type Served = BTreeMap<String, Packages>;

#[derive(Debug, PartialEq)]
pub struct Binding {
    /// The apps that the suite drives.
    pub apps: Packages,
    /// The other apps, and the packages that only those use.
    pub siblings: Packages,
}

pub struct Binder<'a> {
    pub project: &'a Project,
    pub graph: &'a Graph,
    pub apps: &'a Packages,
    pub needs: &'a BTreeMap<PackageId, Packages>,
    pub handles: &'a BTreeMap<PackageId, Handles>,
    pub visited: &'a Table<FootprintId, Served>,
    pub manuals: &'a Table<FootprintId, Packages>,
    pub requested: &'a Table<FileId, Served>,
}

pub fn apps(project: &Project, graph: &Graph) -> Packages {
    let with_screens = graph.routes.screens().iter().filter(|screen| !screen.is_in_table).map(|screen| screen.package);
    let is_declared = |&package: &PackageId| {
        project.package(package).is_app || graph.frameworks(package).iter().any(|(_, purview)| *purview == Purview::App)
    };
    with_screens.chain(project.packages.keys().filter(is_declared)).collect()
}

/// For each package, the others that it imports, depends on or takes in.
pub fn needs(
    project: &Project,
    graph: &Graph,
    apps: &Packages,
    embedded: &Table<FileId, Packages>,
) -> BTreeMap<PackageId, Packages> {
    let declared = |id: PackageId| {
        project.package(id).dependencies.iter().filter_map(|name| project.package_named(name)).collect()
    };
    let mut needs: BTreeMap<_, Packages> = project.packages.keys().map(|id| (id, declared(id))).collect();
    for &(file, foreign) in graph.package_imports() {
        if !matches!(graph.standing(file), Standing::Inert(_)) {
            needs.entry(project.package_of(file)).or_default().insert(foreign);
        }
    }
    for (file, apps) in embedded.all().into_iter().filter(|(_, apps)| !apps.is_empty()) {
        needs.entry(project.package_of(file)).or_default().extend(apps);
    }
    // An app inside another's folder is mostly built into it. The top of a repository holds them all, so
    // there only a layer is.
    for &inner in apps {
        let around = project.packages_around(inner.folder()).into_iter();
        let is_a_layer = file_name(parent(inner.folder())) == "layers";
        for outer in around.filter(|outer| apps.contains(outer) && (is_a_layer || !outer.folder().is_empty())) {
            needs.entry(outer).or_default().insert(inner);
        }
    }
    // Which part loads which is settled at run time.
    let parts: Packages = project.packages.keys().filter(|&id| project.package(id).is_federated).collect();
    for &part in &parts {
        needs.entry(part).or_default().extend(&parts);
    }
    needs
}

pub fn visited(project: &Project, graph: &Graph, trace: &Trace) -> Served {
    let opened = trace.urls.iter().filter(|url| matches!(url.purpose, Purpose::Visit | Purpose::Request(_)));
    served(project, graph, opened.map(|url| url.pattern.to_string()).collect())
}

/// The sites of documentation that have a page at a URL which a spec opens or expects, and no known route serves. Their
/// routes are not known, but follow their files.
pub fn visited_manuals(project: &Project, graph: &Graph, trace: &Trace) -> Packages {
    let urls = trace.urls.iter().filter(|url| matches!(url.purpose, Purpose::Visit | Purpose::Expect));
    let manuals = |pattern: &str| -> Packages {
        let path = pattern.split(['?', '#']).next().unwrap_or(pattern).trim_end_matches('/').trim_end_matches(".html");
        // One word is too little to tell by, unless it follows an origin.
        let is_on_its_own = path.split_once("://").is_some_and(|(_, rest)| rest.matches('/').count() == 1);
        let is_its_page = |&file: &FileId| {
            project.package(project.package_of(file)).publishes_docs
                && (is_on_its_own || file_name(parent(folder_if_index(&file))) == file_name(parent(path)))
        };
        let is_open = || {
            served(project, graph, BTreeSet::from([pattern.to_owned()])).values().all(Packages::is_empty)
                && Url::parse(pattern).is_none_or(|url| !url.is_foreign(&[]))
        };
        let pages = project.namesakes(file_name(path)).filter(is_its_page);
        let sites: Packages = pages.map(|page| project.package_of(page)).collect();
        if !sites.is_empty() && is_open() { sites } else { Packages::new() }
    };
    urls.flat_map(|url| manuals(&url.pattern)).collect()
}

pub fn requested(project: &Project, graph: &Graph, file: FileId) -> Served {
    let marks = project.facts(file).decls.iter().flat_map(|decl| &decl.marks);
    let requests = marks.filter(|mark| mark.kind.is_request());
    served(project, graph, requests.flat_map(|mark| spell(project, file, &mark.value)).collect())
}

fn served(project: &Project, graph: &Graph, patterns: BTreeSet<String>) -> Served {
    let servers = |pattern: &str| -> Option<Packages> {
        let url = Url::parse(pattern).filter(|url| !url.is_foreign(&[]))?;
        let found = graph.routes.find(&url, Method::Any, &|_| true);
        let servers = found.routes.iter().filter(|route| route.has_name()).map(|route| route.package);
        found.is_exact.then(|| servers.collect())
    };
    let recall = |pattern: String| {
        let servers = project.notes.recall(("servers", &pattern), || servers(&pattern));
        Some((pattern, Option::clone(&servers)?))
    };
    patterns.into_iter().filter_map(recall).collect()
}

impl Binder<'_> {
    pub fn bind(&self, setup: &Setup) -> Binding {
        let (project, suite) = (self.project, setup.suite);
        let own = project.package_at(&format!("{}/config", suite.folder));
        let mut bound = self.started(setup, own);
        bound.extend(self.apps.get(&own));
        let at_base_url =
            self.handles.iter().filter(|(_, handles)| setup.base_urls.iter().any(|url| handles.serves(url)));
        let at_base_url: Packages = at_base_url.map(|(app, _)| *app).collect();
        if bound.is_disjoint(&at_base_url) && !bound.is_empty() {
            bound.extend(at_base_url);
        }
        let visited = self.visited.all().into_iter().filter(|(footprint, _)| footprint.suite == suite);
        self.add_serving(&mut bound, visited.flat_map(|(_, served)| served).collect());
        // A suite that lies beside screens is for those, and for any other app but a site of documentation.
        let has_screens = || self.graph.routes.screens().iter().any(|screen| screen.package == own);
        if bound.is_empty() && !own.folder().is_empty() && has_screens() {
            bound.extend(self.apps.iter().copied().filter(|&app| !project.package(app).publishes_docs).chain([own]));
        }
        if bound.is_empty() || bound == *self.apps {
            return Binding { apps: self.apps.clone(), siblings: Packages::new() };
        }
        let manuals = self.manuals.all().into_iter().filter(|(footprint, _)| footprint.suite == suite);
        bound.extend(manuals.flat_map(|(_, manuals)| manuals));
        let running = self.closure(bound.iter().copied());
        let requested = self.requested.all().into_iter().filter(|(_, served)| !served.is_empty());
        let requested = requested.filter(|(file, _)| running.contains(&project.package_of(*file)));
        self.add_serving(&mut bound, requested.flat_map(|(_, served)| served).collect());

        // A backend, or a package of an unknown kind, may serve any app.
        let for_siblings = self.closure(self.apps.difference(&bound).copied());
        let endpoints = self.graph.routes.ids().iter().filter(|route| matches!(route.kind, RouteKind::Endpoint(_)));
        let backends = endpoints.map(|route| route.package).filter(|package| !self.apps.contains(package));
        let standalone = project.packages.keys().filter(|package| !for_siblings.contains(package));
        let needed =
            self.closure(bound.iter().copied().chain(backends).chain(standalone).chain([own, project.package_at("")]));
        Binding { apps: bound, siblings: &for_siblings - &needed }
    }

    /// The apps that the suite's web server, or a script that runs the suite, names.
    fn started(&self, setup: &Setup, own: PackageId) -> Packages {
        let project = self.project;
        let mut commands = Vec::new();
        for (command, folder) in &setup.servers {
            let package = project.package_at(&format!("{folder}/config"));
            let scripts = project.package(package).commands_from(|script| runs_script(command, script));
            commands.push((command.as_str(), folder.as_str()));
            commands.extend(scripts.into_values().map(|command| (command, package.value().folder())));
        }
        if commands.is_empty() {
            let scripts = &project.package(own).scripts;
            let runs_suite =
                |script: &str| ["playwright", "cypress"].iter().any(|runner| scripts[script].contains(runner));
            let users = scripts.iter().filter(|(name, command)| {
                runs_suite(name) || scripts.keys().any(|other| runs_suite(other) && runs_script(command, other))
            });
            commands.extend(users.map(|(_, command)| (command.as_str(), own.value().folder())));
        }
        let is_named = |&app: &PackageId| {
            let names = |word: &str, folder: &str| {
                let word = word.trim_end_matches("...").split(':').next().unwrap_or(word);
                word == project.package(app).name
                    || word == file_name(app.folder())
                    || join(folder, word).is_some_and(|path| below(app.folder(), &format!("{path}/")).is_some())
            };
            !app.folder().is_empty()
                && commands.iter().any(|&(command, folder)| words(command).any(|word| names(word, folder)))
        };
        self.apps.iter().copied().filter(is_named).collect()
    }

    /// Adds the apps that serve a URL which none of those bound already does, the one that serves most first.
    fn add_serving(&self, bound: &mut Packages, mut unserved: BTreeMap<&String, &Packages>) {
        loop {
            unserved.retain(|_, servers| servers.is_disjoint(bound) && servers.is_subset(self.apps));
            let count = |app: &PackageId| unserved.values().filter(|servers| servers.contains(app)).count();
            let Some(most) = self.apps.iter().map(count).max().filter(|&most| most > 0) else { return };
            bound.extend(self.apps.iter().filter(|app| count(app) == most));
        }
    }

    fn closure(&self, roots: impl Iterator<Item = PackageId>) -> Packages {
        let (mut pending, mut found): (Vec<_>, _) = (roots.collect(), Packages::new());
        while let Some(package) = pending.pop() {
            if found.insert(package) {
                pending.extend(self.needs.get(&package).into_iter().flatten());
            }
        }
        found
    }
}
