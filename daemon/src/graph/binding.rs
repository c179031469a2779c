//! Binds each suite to the apps that it drives, so that a sibling app in the same repository selects nothing.

use std::collections::BTreeSet;

use super::Graph;
use super::routes::RouteKind;
use super::url::Url;
use crate::eval::{Purpose, UrlUse};
use crate::extract::facts::{MarkKind, Method};
use crate::project::Project;
use crate::project::packages::Package;
use crate::project::packages::{DOCS_GENERATORS, DOCS_MARKERS, PackageId, runs_script, words};
use crate::project::runners::Plan;
use crate::repo_path::below;
use crate::repo_path::{file_name, join};

/// Dependencies that make a package an app of its own, though none of its screens is understood.
const OTHER_APPS: &[&str] = &["expo", "react-native"];

pub struct Binding {
    /// The apps that the suite drives.
    pub apps: Vec<PackageId>,
    /// The other apps, and the packages that only those use.
    pub siblings: BTreeSet<PackageId>,
}

pub struct Binder<'a> {
    project: &'a Project,
    graph: &'a Graph,
    apps: BTreeSet<PackageId>,
    /// For each package, the others that it imports or depends on.
    needs: Vec<BTreeSet<PackageId>>,
}

impl<'a> Binder<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph) -> Self {
        let with_screens = graph
            .routes
            .all
            .iter()
            .filter(|route| route.kind == RouteKind::Screen && route.entry.is_none())
            .map(|route| route.package);
        let with_page = graph
            .conventions
            .frameworks
            .iter()
            .filter(|(_, name)| matches!(*name, "html" | "react-router" | "nuxt"))
            .map(|&(package, _)| package);
        let others = project.packages.iter().filter(|(_, package)| {
            let is_docs_site = package.folder.ends_with("docs")
                && DOCS_MARKERS.iter().any(|marker| project.id(&package.path(marker)).is_some());
            is_docs_site || OTHER_APPS.iter().chain(DOCS_GENERATORS).any(|name| package.dependencies.contains(*name))
        });
        let apps = with_screens.chain(with_page).chain(others.map(|(id, _)| id)).collect();
        let declared = |(_, package): (_, &Package)| {
            package.dependencies.iter().filter_map(|name| project.packages.named(name)).collect()
        };
        let mut needs: Vec<BTreeSet<_>> = project.packages.iter().map(declared).collect();
        for file in project.ids().filter(|&file| !matches!(graph.standing(file), super::Standing::Inert(_))) {
            needs[project[file].package].extend(project.imported_files(file).map(|target| project[target].package));
        }
        Self { project, graph, apps, needs }
    }

    pub fn bind(&self, plan: &Plan, urls: &[&UrlUse]) -> Binding {
        let own = self.project.packages.of(&format!("{}/config", plan.folder));
        let mut bound = self.started(plan, own);
        bound.extend(self.apps.get(&own));
        let visited: BTreeSet<_> = urls
            .iter()
            .filter(|url| matches!(url.purpose, Purpose::Visit | Purpose::Request(_)))
            .map(|url| url.pattern.to_string())
            .collect();
        self.add_serving(&mut bound, visited.iter());
        if bound.is_empty() {
            bound = self.apps.clone();
        }
        if bound.len() < self.apps.len() {
            let requested = self.requests(&self.closure(bound.iter().copied()));
            self.add_serving(&mut bound, requested.iter());
        }
        // A backend, or a package of an unknown kind, may serve any app.
        let for_siblings = self.closure(self.apps.difference(&bound).copied());
        let serves = |package: &PackageId| {
            !self.apps.contains(package)
                && self
                    .graph
                    .routes
                    .all
                    .iter()
                    .any(|route| route.package == *package && matches!(route.kind, RouteKind::Endpoint(_)))
        };
        let standalone =
            self.project.packages.iter().map(|(id, _)| id).filter(|id| !for_siblings.contains(id) || serves(id));
        let needed = self.closure(bound.iter().copied().chain(standalone).chain([own, 0]));
        Binding { apps: bound.into_iter().collect(), siblings: for_siblings.difference(&needed).copied().collect() }
    }

    /// The apps that the suite's web server, or a script that runs the suite, names.
    fn started(&self, plan: &Plan, own: PackageId) -> BTreeSet<PackageId> {
        let packages = &self.project.packages;
        let mut commands: Vec<(&str, &str)> =
            plan.servers.iter().map(|(command, folder)| (command.as_str(), folder.as_str())).collect();
        for &(command, folder) in &commands.clone() {
            let package = &packages[packages.of(&format!("{folder}/config"))];
            commands.extend(
                package
                    .commands_from(|script| runs_script(command, script))
                    .into_values()
                    .map(|command| (command, package.folder.as_str())),
            );
        }
        if commands.is_empty() {
            let runs_suite = |script: &str| {
                ["playwright", "cypress"].iter().any(|runner| packages[own].scripts[script].contains(runner))
            };
            let users = packages[own].scripts.iter().filter(|(name, command)| {
                runs_suite(name)
                    || packages[own].scripts.keys().any(|other| runs_suite(other) && runs_script(command, other))
            });
            commands.extend(users.map(|(_, command)| (command.as_str(), packages[own].folder.as_str())));
        }
        let is_named = |app: PackageId| {
            let app = &packages[app];
            let names = |word: &str, folder: &str| {
                let word = word.trim_end_matches("...").split(':').next().unwrap_or(word);
                word == app.name
                    || word == file_name(&app.folder)
                    || join(folder, word).is_some_and(|path| below(&app.folder, &format!("{path}/")).is_some())
            };
            !app.folder.is_empty()
                && commands.iter().any(|&(command, folder)| words(command).any(|word| names(word, folder)))
        };
        self.apps.iter().copied().filter(|&app| is_named(app)).collect()
    }

    /// Adds the apps that serve a URL which none of those bound already does, the one that serves most first.
    fn add_serving<'u>(&self, bound: &mut BTreeSet<PackageId>, urls: impl Iterator<Item = &'u String>) {
        let routes = &self.graph.routes;
        let servers = |url: Url| -> BTreeSet<_> {
            let found = self.graph.lookup.find(routes, &url, Method::Any, &|_| true);

            found
                .routes
                .iter()
                .map(|&route| &routes.all[route])
                .filter(|route| found.is_exact && route.has_name())
                .map(|route| route.package)
                .collect()
        };
        let mut unserved: Vec<_> =
            urls.filter_map(|url| Url::parse(url)).filter(|url| !url.is_foreign(&[])).map(servers).collect();
        loop {
            unserved.retain(|servers| servers.is_disjoint(bound) && servers.is_subset(&self.apps));
            let count = |app: &PackageId| unserved.iter().filter(|servers| servers.contains(app)).count();
            let Some(most) = self.apps.iter().map(count).max().filter(|&most| most > 0) else { return };
            bound.extend(self.apps.iter().filter(|app| count(app) == most));
        }
    }

    fn requests(&self, packages: &BTreeSet<PackageId>) -> BTreeSet<String> {
        let project = self.project;
        let files =
            project.ids().filter(|&file| packages.contains(&project[file].package) && self.graph.is_app_code(file));
        let requests = |file| {
            let marks = project[file]
                .facts
                .decls
                .iter()
                .flat_map(|decl| &decl.marks)
                .filter(|mark| matches!(mark.kind, MarkKind::Request(_)));
            marks.flat_map(move |mark| super::values::spell(project, file, &mark.value))
        };
        files.flat_map(requests).collect()
    }

    fn closure(&self, roots: impl Iterator<Item = PackageId>) -> BTreeSet<PackageId> {
        let (mut pending, mut found): (Vec<_>, _) = (roots.collect(), BTreeSet::new());
        while let Some(package) = pending.pop() {
            if found.insert(package) {
                pending.extend(&self.needs[package]);
            }
        }
        found
    }
}
