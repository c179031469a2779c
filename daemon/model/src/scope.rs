//! What is under test: the apps that the suites drive, their files, and which of those call each endpoint.

use std::collections::{BTreeMap, BTreeSet};

use base::library::Library;
use base::tables::{Cell, Index, Table, Update};
use facts::{FileId, Node, PackageId, Project, SuiteId};

use crate::binding::{self, Binder, Binding, Served};
use crate::callers::Caller;
use crate::embedding::{self, Handles};
use crate::graph::routes::RouteId;
use crate::graph::{Graph, Standing};
use crate::untraced::Untraced;
use crate::{FootprintId, Suites, callers, path_tables};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scope {
    pub untraced: Untraced,
    apps: Cell<BTreeSet<PackageId>>,
    needs: Cell<BTreeMap<PackageId, BTreeSet<PackageId>>>,
    handles: Cell<BTreeMap<PackageId, Handles>>,
    embedded: Table<FileId, BTreeSet<PackageId>>,
    visited: Table<FootprintId, Served>,
    manuals: Table<FootprintId, BTreeSet<PackageId>>,
    /// The app's and the suites' code, where there is more than one app for it to send requests to.
    requesting: Table<FileId, ()>,
    requested: Table<FileId, Served>,
    bindings: Table<SuiteId, Binding>,
    siblings: Cell<BTreeSet<PackageId>>,
    /// The app's source files, with those that nothing known uses: something unknown may.
    pub under_test: Table<FileId, ()>,
    calls: Table<FileId, Vec<(RouteId, Caller)>>,
    callers: Index<RouteId, Caller>,
}

impl Scope {
    pub fn binding(&self, suite: SuiteId) -> &Binding {
        &self.bindings[suite]
    }

    /// Whether a suite may run a package's code.
    pub fn drives(&self, suite: SuiteId, package: PackageId) -> bool {
        !self.binding(suite).siblings.contains(&package)
    }

    /// Whether a package belongs only to apps that no suite drives.
    pub fn is_sibling(&self, package: PackageId) -> bool {
        self.siblings.value().contains(&package)
    }

    /// The app code that calls an endpoint.
    pub fn callers(&self, route: RouteId) -> &[Caller] {
        self.callers.items(route)
    }

    /// Where one of [`Self::callers`] is a table of paths, the code that reads this route's path from it.
    pub fn readers_of_path(project: &Project, graph: &Graph, table: Node, route: RouteId) -> Option<Vec<Node>> {
        if project.decl(table).keys.is_empty() {
            return None;
        }
        let readers = || path_tables::readers(project, graph, table);
        project.notes.recall(("readers of paths", table), readers).get(&route).cloned()
    }

    /// Whether code under test loads a stylesheet for the whole page.
    pub fn is_global_style(&self, graph: &Graph, sheet: FileId) -> bool {
        graph.style_loaders(sheet).iter().any(|&loader| self.under_test.contains(loader))
    }

    pub(crate) fn update(
        &mut self,
        update: &mut Update,
        project: &Project,
        graph: &Graph,
        suites: &Suites,
        library: &dyn Library,
    ) {
        self.bind(update, project, graph, suites, library);
        self.under_test = update.scatter("files under test", &self.under_test, || {
            let has_siblings = !self.siblings.value().is_empty();
            let is_under_test = |&(file, standing): &(FileId, &Standing)| {
                (standing.is_app_code() || *standing == Standing::Orphan)
                    && project.is_source(file)
                    && !(has_siblings && self.is_sibling(project.package_of(file)))
            };
            graph.standings.all().into_iter().filter(is_under_test).map(|(file, _)| (file, ())).collect()
        });
        self.calls =
            update.derive("calls", &self.calls, &self.under_test, |file| callers::calls(project, graph, library, file));
        self.callers = update.invert("callers", &self.callers, &self.calls, |_, calls| calls.clone());
        self.untraced.update(update, project, graph, library);
    }

    fn bind(&mut self, update: &mut Update, project: &Project, graph: &Graph, suites: &Suites, library: &dyn Library) {
        self.apps = update.compute("apps", &self.apps, || binding::apps(project, graph));
        // With one app there is nothing to choose, and these tables stay empty.
        let has_choice = || self.apps.value().len() > 1;
        self.visited = update.derive("apps visited", &self.visited, &suites.footprints, |footprint| {
            if has_choice() { binding::visited(project, graph, &suites.traces[footprint]) } else { Served::new() }
        });
        self.manuals = update.derive("manuals visited", &self.manuals, &suites.footprints, |footprint| {
            let has_manuals = has_choice() && self.apps.value().iter().any(|&app| project.package(app).publishes_docs);
            if has_manuals {
                binding::visited_manuals(project, graph, &suites.traces[footprint])
            } else {
                BTreeSet::new()
            }
        });
        self.requesting = update.scatter("requesting files", &self.requesting, || {
            let standings = if has_choice() { graph.standings.all() } else { Vec::new() };
            let runs = |standing: Standing| standing.is_app_code() || standing == Standing::Test;
            standings.into_iter().filter(|(_, standing)| runs(**standing)).map(|(file, _)| (file, ())).collect()
        });
        self.requested = update.derive("apps requested", &self.requested, &self.requesting, |file| {
            if graph.is_app_code(file) { binding::requested(project, graph, file) } else { Served::new() }
        });
        self.handles = update.compute("app handles", &self.handles, || {
            let apps = if has_choice() { self.apps.value().clone() } else { BTreeSet::new() };
            apps.into_iter().map(|app| (app, Handles::of(project, library, app))).collect()
        });
        self.embedded = update.derive("apps embedded", &self.embedded, &self.requesting, |file| {
            embedding::embedded(project, self.handles.value(), file)
        });
        self.needs = update.compute("needs", &self.needs, || {
            if has_choice() {
                binding::needs(project, graph, self.apps.value(), &self.embedded)
            } else {
                BTreeMap::new()
            }
        });
        self.bindings = update.derive("bindings", &self.bindings, &suites.setups, |suite| {
            let (apps, needs, handles) = (self.apps.value(), self.needs.value(), self.handles.value());
            Binder {
                project,
                graph,
                apps,
                needs,
                handles,
                visited: &self.visited,
                manuals: &self.manuals,
                requested: &self.requested,
            }
            .bind(&suites.setups[suite])
        });
        self.siblings = update.compute("siblings", &self.siblings, || {
            let each = self.bindings.all().into_iter().map(|(_, binding)| binding.siblings.clone());
            each.reduce(|common, siblings| &common & &siblings).unwrap_or_default()
        });
    }
}
