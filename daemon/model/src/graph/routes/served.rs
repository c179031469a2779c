//! The routes that languages put together themselves, and which of their handlers render pages.

use std::collections::BTreeSet;

use base::library::Library;
use base::repo_path::stem;
use base::tables::{Cell, Index, Table, Update};
use facts::program::{Served, ServedRole};
use facts::{DeclId, EntryKind, FileId, Form, Method, Node, Project};
use rustc_hash::FxHashMap;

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
    templates: Index<(), FileId>,
    /// The declarations that may render a page.
    near_pages: Table<FileId, Vec<DeclId>>,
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
            by_file(lists.value().iter().flatten().filter(|served| is_wanted(served.role)).map(|served| served.entry))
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
        let templates = update.invert("templates", &self.templates, &project.natures, |file, nature| {
            Vec::from_iter((nature.form == Some(Form::Page)).then_some(((), file)))
        });
        let near_pages = update.scatter("code near pages", &self.near_pages, || {
            by_file(near_pages(graph, templates.items(()).iter().copied().filter(|&file| is_page(project, file))))
        });
        let rendering = update.derive("rendering routes", &self.rendering, &openable, |file| {
            openable[file].iter().copied().filter(|decl| near_pages.items(file).contains(decl)).collect()
        });
        Self { lists, openable, templates, near_pages, rendering, guards }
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

fn by_file(nodes: impl IntoIterator<Item = Node>) -> Vec<(FileId, Vec<DeclId>)> {
    let mut by_file: FxHashMap<FileId, Vec<DeclId>> = FxHashMap::default();
    for node in nodes {
        by_file.entry(node.file).or_default().push(node.decl);
    }
    by_file.into_iter().collect()
}

/// Pages have few users, and handlers use much, so the search starts at the pages.
fn near_pages(graph: &Graph, pages: impl Iterator<Item = FileId>) -> BTreeSet<Node> {
    let mut near = BTreeSet::new();
    let users = pages.flat_map(|page| graph.edges.callers_into(page));
    let mut level: Vec<_> = users.filter(|&user| near.insert(user)).collect();
    for _ in 1..MAX_RENDER_DEPTH {
        let users = level.into_iter().flat_map(|node| graph.edges.callers(node));
        level = users.filter(|&user| near.insert(user)).collect();
    }
    near
}

/// A mail is no screen, and a single-page app's index has screens of its own.
fn is_page(project: &Project, file: FileId) -> bool {
    !file.contains("mail") && (stem(&file) != "index" || project.outline(file).interface.is_some())
}
