//! The routes that languages put together themselves, and which of their handlers render pages.

use base::library::Library;
use base::repo_path::stem;
use base::tables::{Cell, Table, Update};
use facts::program::{Served, ServedRole};
use facts::{DeclId, EntryKind, FileId, Form, Method, Node, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteKind;
use crate::graph::Graph;

/// How many uses may lie between a route's entry and the template that makes it a screen.
const MAX_RENDER_DEPTH: usize = 5;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ServedRoutes {
    /// One list for each language.
    lists: Cell<Vec<Vec<Served>>>,
    /// The entries that a browser can open.
    openable: Table<FileId, Vec<DeclId>>,
    rendering: Table<FileId, Vec<DeclId>>,
    guards: Table<FileId, Vec<DeclId>>,
}

impl ServedRoutes {
    pub(super) fn updated(&self, update: &mut Update, project: &Project, graph: &Graph, library: &dyn Library) -> Self {
        let lists = update.compute("served routes", &self.lists, || {
            let mut files = project.notable_files().to_vec();
            files.retain(|&file| project.profile(file).has_wires && graph.is_app_code(file));
            project.languages.iter().map(|language| language.routes(project, library, &files)).collect()
        });
        let entries = |is_wanted: fn(ServedRole) -> bool| {
            let mut by_file: FxHashMap<FileId, Vec<DeclId>> = FxHashMap::default();
            for served in lists.value().iter().flatten().filter(|served| is_wanted(served.role)) {
                by_file.entry(served.entry.file).or_default().push(served.entry.decl);
            }
            by_file.into_iter().collect()
        };
        let guards = update.scatter("served guards", &self.guards, || entries(|role| role == ServedRole::Guard));
        let openable = update.scatter("openable routes", &self.openable, || {
            let mut openable: Vec<_> = entries(|role| matches!(role, ServedRole::Handler(Method::Get | Method::Any)));
            for &file in project.notable_files().iter().filter(|&&file| !project.profile(file).has_wires) {
                let handlers =
                    project.outline(file).entries().filter(|(_, entry)| entry.kind == EntryKind::Handler(Method::Get));
                let handlers: Vec<_> = handlers.map(|(decl, _)| decl).collect();
                openable.extend((!handlers.is_empty()).then_some((file, handlers)));
            }
            openable
        });
        let rendering = update.derive("rendering routes", &self.rendering, &openable, |file| {
            openable[file].iter().copied().filter(|&decl| renders(project, graph, Node { file, decl })).collect()
        });
        Self { lists, openable, rendering, guards }
    }

    /// Whether it registers middleware for every request.
    pub fn is_guard(&self, node: Node) -> bool {
        self.guards.items(node.file).contains(&node.decl)
    }

    pub(super) fn renders(&self, entry: Node) -> bool {
        self.rendering.items(entry.file).contains(&entry.decl)
    }

    pub(super) fn lists(&self) -> &[Vec<Served>] {
        self.lists.value()
    }

    /// A page is an endpoint too: forms and scripts send requests to it.
    pub(super) fn kinds(&self, served: &Served) -> Vec<RouteKind> {
        let is_rendering = || self.renders(served.entry);
        match served.role {
            ServedRole::Group | ServedRole::Guard => vec![RouteKind::Layout],
            ServedRole::Page => vec![RouteKind::Screen, RouteKind::Endpoint(Method::Any)],
            ServedRole::Handler(method) if method.allows(Method::Get) && is_rendering() => {
                vec![RouteKind::Screen, RouteKind::Endpoint(method)]
            }
            ServedRole::Handler(method) => vec![RouteKind::Endpoint(method)],
        }
    }
}

fn renders(project: &Project, graph: &Graph, entry: Node) -> bool {
    let (mut level, mut seen) = (vec![entry], FxHashSet::default());
    for _ in 0..MAX_RENDER_DEPTH {
        level = level.into_iter().flat_map(|node| graph.edges.uses(node)).filter(|&used| seen.insert(used)).collect();
        if level.iter().any(|node| is_page(project, node.file)) {
            return true;
        }
    }
    false
}

/// A mail is no screen, and a single-page app's index has screens of its own.
fn is_page(project: &Project, file: FileId) -> bool {
    project.nature(file).form == Some(Form::Page)
        && !file.contains("mail")
        && (stem(&file) != "index" || project.outline(file).interface.is_some())
}
