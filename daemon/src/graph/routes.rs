//! Every screen, layout, endpoint and procedure, with whole paths composed across files.

use e2e_impactd_proto::terms::{Place, PlaceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::Edges;
use super::frameworks::{FileRole, FileRoute};
use super::url::{Segment, segments};
use super::values::spell;
use crate::extract::facts::{Binding, Entry, EntryKind, MarkKind, Method, Use};
use crate::project::packages::PackageId;
use crate::project::{FileId, Node, Project};

pub type RouteId = usize;

const ROUTER_FACTORIES: &[&str] = &[
    "createRouter",
    "createBrowserRouter",
    "createHashRouter",
    "VueRouter",
    "provideRouter",
    "RouterModule.forRoot",
    "BrowserRouter",
    "HashRouter",
];
/// An entry that is mounted in more ways than this keeps the first ones.
const MAX_MOUNTINGS: usize = 32;
/// How many declarations lie between a procedure and its OpenAPI metadata, at most.
const METADATA_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RouteKind {
    Screen,
    /// Reached only through the routes below it.
    Layout,
    /// A redirect from a framework's config.
    Forward,
    Endpoint(Method),
    Mount,
    Procedure,
}

pub struct Route {
    pub kind: RouteKind,
    pub segments: Vec<Segment>,
    pub file: FileId,
    pub package: PackageId,
    /// None where the whole file is the route.
    pub entry: Option<Node>,
    pub parents: Vec<RouteId>,
    pub children: Vec<RouteId>,
}

#[derive(Default)]
pub struct Routes {
    pub all: Vec<Route>,
    by_file: FxHashMap<FileId, Vec<RouteId>>,
    by_entry: FxHashMap<Node, Vec<RouteId>>,
}

struct Composer<'a> {
    project: &'a Project,
    edges: &'a Edges,
    routes: Routes,
    parents_of_owner: FxHashMap<(Node, u8), Vec<Node>>,
}

impl Routes {
    /// Entries count only in the files that `is_app_code` lets in.
    pub fn new(
        project: &Project,
        edges: &Edges,
        file_routes: &[FileRoute],
        is_app_code: impl Fn(FileId) -> bool,
    ) -> Self {
        let mut composer = Composer { project, edges, routes: Self::default(), parents_of_owner: FxHashMap::default() };
        composer.add_file_routes(file_routes);
        let nodes: Vec<_> =
            project.ids().filter(|&file| is_app_code(file)).flat_map(|file| project.nodes(file)).collect();
        for &node in nodes.iter().filter(|&&node| project.decl(node).entry().is_some()) {
            composer.routes_of(node);
        }
        nodes.iter().for_each(|&node| composer.add_rest_paths(node));
        composer.adopt_by_prefix();
        let mut routes = composer.routes;
        for child in 0..routes.all.len() {
            routes.all[child].parents.clone().into_iter().for_each(|parent| routes.all[parent].children.push(child));
        }
        for route in routes.all.iter_mut().filter(|route| route.kind == RouteKind::Screen && !route.children.is_empty())
        {
            if route
                .entry
                .and_then(|node| project.decl(node).entry())
                .is_some_and(|entry| entry.paths.iter().all(|path| path.is_empty()))
            {
                route.kind = RouteKind::Layout;
            }
        }
        routes
    }

    /// The routes that a declaration is, or is part of.
    pub fn at(&self, node: Node) -> &[RouteId] {
        self.by_entry.get(&node).or_else(|| self.by_file.get(&node.file)).map_or(&[], Vec::as_slice)
    }

    pub fn is_route_file(&self, file: FileId) -> bool {
        self.by_file.contains_key(&file)
    }

    /// A route and all below it.
    pub fn family(&self, route: RouteId) -> Vec<RouteId> {
        self.closure(route, |route| &route.children)
    }

    /// A route and all around it.
    pub fn lineage(&self, route: RouteId) -> Vec<RouteId> {
        self.closure(route, |route| &route.parents)
    }

    fn closure(&self, start: RouteId, next: impl Fn(&Route) -> &Vec<RouteId>) -> Vec<RouteId> {
        let (mut found, mut seen, mut at) = (vec![start], FxHashSet::from_iter([start]), 0);
        while let Some(&route) = found.get(at) {
            found.extend(next(&self.all[route]).iter().filter(|&&other| seen.insert(other)));
            at += 1;
        }
        found
    }
}

impl Route {
    pub fn is_backend(&self) -> bool {
        matches!(self.kind, RouteKind::Endpoint(_) | RouteKind::Mount | RouteKind::Procedure)
    }

    /// Whether any part of its path is fixed.
    pub fn has_name(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Literal(_)))
    }

    pub fn has_parameter(&self) -> bool {
        self.segments.iter().any(|segment| !matches!(segment, Segment::Literal(_) | Segment::Locale(_)))
    }

    /// `/users/:id`, `POST /api/orders`, `users.list`.
    pub fn shown(&self) -> String {
        let parts: Vec<_> = self.segments.iter().map(Segment::to_string).collect();
        match self.kind {
            RouteKind::Procedure => parts.join("."),
            RouteKind::Endpoint(method) if method != Method::Any => format!("{} /{}", method.as_str(), parts.join("/")),
            _ => format!("/{}", parts.join("/")),
        }
    }

    /// None for what only holds other routes.
    pub fn place(&self, project: &Project) -> Option<Place> {
        let kind = match self.kind {
            RouteKind::Screen => PlaceKind::Screen,
            RouteKind::Endpoint(_) => PlaceKind::Endpoint,
            RouteKind::Mount | RouteKind::Procedure if self.children.is_empty() => PlaceKind::Endpoint,
            _ => return None,
        };
        Some(Place { kind, route: self.shown(), file: project[self.file].path.to_string() })
    }
}

/// Pages and stores import the router to navigate, and that does not put its table below them.
fn creates_router(used: &Use) -> bool {
    matches!(used, Use::Name(name) if ROUTER_FACTORIES.contains(&&**name))
}

impl Composer<'_> {
    fn add(
        &mut self,
        kind: RouteKind,
        segments: Vec<Segment>,
        file: FileId,
        entry: Option<Node>,
        parents: Vec<RouteId>,
    ) {
        let id = self.routes.all.len();
        self.routes.all.push(Route {
            kind,
            segments,
            file,
            package: self.project[file].package,
            entry,
            parents,
            children: Vec::new(),
        });
        match entry {
            Some(node) => self.routes.by_entry.entry(node).or_default().push(id),
            None => self.routes.by_file.entry(file).or_default().push(id),
        }
    }

    fn add_file_routes(&mut self, file_routes: &[FileRoute]) {
        let mut wrappers: FxHashMap<&str, Vec<RouteId>> = FxHashMap::default();
        for (id, route) in file_routes
            .iter()
            .enumerate()
            .filter(|(_, route)| matches!(route.role, FileRole::Layout | FileRole::Parent))
        {
            wrappers.entry(&route.nest).or_default().push(id);
        }
        for (id, route) in file_routes.iter().enumerate() {
            let kind = match route.role {
                FileRole::Screen | FileRole::Parent => RouteKind::Screen,
                FileRole::Layout => RouteKind::Layout,
                FileRole::Endpoint(method) => RouteKind::Endpoint(method),
            };
            let nests =
                route.nest.match_indices('/').map(|(at, _)| &route.nest[..=at]).filter(|_| kind == RouteKind::Screen);
            let parents =
                nests.filter_map(|nest| wrappers.get(nest)).flatten().copied().filter(|&parent| parent != id).collect();
            self.add(kind, segments(&route.path), route.file, None, parents);
        }
    }

    fn routes_of(&mut self, node: Node) -> Vec<RouteId> {
        if let Some(known) = self.routes.by_entry.get(&node) {
            return known.clone();
        }
        let project = self.project;
        let Some(entry) = project.decl(node).entry() else { return self.routes.at(node).to_vec() };
        self.routes.by_entry.insert(node, Vec::new());
        let kind = match entry.kind {
            // It may be a menu's, and must not win a URL from the real route.
            _ if entry.only_groups && project.decl(node).uses.is_empty() => RouteKind::Layout,
            EntryKind::Screen | EntryKind::RenderedScreen => RouteKind::Screen,
            EntryKind::Forward => RouteKind::Forward,
            EntryKind::Handler(method) => RouteKind::Endpoint(method),
            EntryKind::Mount => RouteKind::Mount,
            EntryKind::Procedure => RouteKind::Procedure,
        };
        let holders = self.holders(node, entry);
        let is_written_inside = holders == [Node { file: node.file, decl: entry.owner }];
        let parents: Vec<_> =
            holders.into_iter().flat_map(|holder| self.routes_of(holder)).take(MAX_MOUNTINGS).collect();
        for path in entry.paths.iter().flat_map(|path| spell(project, node.file, path)) {
            let own = segments(&path);
            // A screen's leading slash means the root, except in React Router's descendant routes.
            let is_absolute = entry.is_screen() && path.starts_with('/');
            if parents.is_empty() || is_absolute {
                self.add(kind, own.clone(), node.file, Some(node), parents.clone());
            }
            for &parent in &parents {
                let mut prefix = self.routes.all[parent].segments.clone();
                let is_open = prefix.pop_if(|last| *last == Segment::Rest).is_some();
                if !is_absolute || is_open && !is_written_inside {
                    self.add(kind, [prefix, own.clone()].concat(), node.file, Some(node), vec![parent]);
                }
            }
        }
        self.routes.by_entry[&node].clone()
    }

    /// The entries, or the route files, that an entry lies below.
    fn holders(&mut self, node: Node, entry: &Entry) -> Vec<Node> {
        let (project, owner) = (self.project, Node { file: node.file, decl: entry.owner });
        if entry.kind == EntryKind::Forward {
            return Vec::new();
        }
        if project.decl(owner).entry().is_some() {
            return vec![owner];
        }
        if let Some(name) = &entry.parent_name {
            return self.entries_named(node, name);
        }
        let family = if entry.is_screen() { 0 } else { 1 + u8::from(entry.kind == EntryKind::Procedure) };
        if let Some(known) = self.parents_of_owner.get(&(owner, family)) {
            return known.clone();
        }
        let can_hold = |other: &Entry| {
            [other.is_screen(), other.kind == EntryKind::Mount, other.kind == EntryKind::Procedure][usize::from(family)]
        };
        let (mut pending, mut seen, mut found) = (vec![owner], FxHashSet::from_iter([owner]), Vec::new());
        while let Some(current) = pending.pop() {
            match project.decl(current).entry() {
                Some(other) => found.extend(can_hold(other).then_some(current)),
                None if self.routes.is_route_file(current.file) && entry.kind != EntryKind::Procedure => {
                    found.push(Node::module(current.file))
                }
                None if project.decl(current).uses.iter().any(creates_router) => {}
                None => pending.extend(self.edges.users(current).filter(|&user| seen.insert(user))),
            }
        }
        // A page may read the table that it is in, for a menu, without holding it.
        let table_of = |holder: Node| {
            std::iter::successors(Some(holder), |&node| Some(Node { decl: project.decl(node).entry()?.owner, ..node }))
                .last()
        };
        found.retain(|&holder| table_of(holder) != Some(owner));
        found.sort_unstable();
        found.dedup();
        self.parents_of_owner.insert((owner, family), found.clone());
        found
    }

    /// The entries written in the declaration that a name refers to, as in `getParentRoute: () => posts`.
    fn entries_named(&self, from: Node, name: &str) -> Vec<Node> {
        let project = self.project;
        let declared = match project[from.file].facts.binding(name) {
            Some(&Binding::Local(decl)) => Some(Node { file: from.file, decl }),
            Some(Binding::Import { specifier, imported }) => project.targets(from.file)[*specifier as usize]
                .files()
                .iter()
                .find_map(|&file| project.find_export(file, imported, &mut Vec::new())),
            None => None,
        };
        let written_in = |owner: Node| {
            project
                .nodes(owner.file)
                .filter(move |&node| project.decl(node).entry().is_some_and(|entry| entry.owner == owner.decl))
        };
        declared.into_iter().flat_map(written_in).collect()
    }

    /// Gives a procedure the REST path that its OpenAPI metadata names.
    fn add_rest_paths(&mut self, node: Node) {
        let project = self.project;
        for mark in &project.decl(node).marks {
            let MarkKind::Serves(method) = mark.kind else { continue };
            let mut level = vec![node];
            for _ in 0..=METADATA_DEPTH {
                let (entries, others): (Vec<_>, Vec<_>) =
                    level.into_iter().partition(|&node| project.decl(node).entry().is_some());
                for entry in entries {
                    let parents = self
                        .routes
                        .at(entry)
                        .first()
                        .map_or_else(Vec::new, |&procedure| self.routes.all[procedure].parents.clone());
                    for path in spell(project, node.file, &mark.value) {
                        self.add(
                            RouteKind::Endpoint(method),
                            segments(&path),
                            entry.file,
                            Some(entry),
                            parents.clone(),
                        );
                    }
                }
                level = others.into_iter().flat_map(|node| self.edges.users(node)).collect();
            }
        }
    }

    /// Middleware on a path runs for every endpoint below that path.
    fn adopt_by_prefix(&mut self) {
        let all = &mut self.routes.all;
        for mount in (0..all.len()).filter(|&route| all[route].kind == RouteKind::Mount).collect::<Vec<_>>() {
            let prefix: Vec<_> =
                all[mount].segments.iter().take_while(|segment| **segment != Segment::Rest).cloned().collect();
            let is_below = |segments: &[Segment]| {
                let agree = |(a, b): (&Segment, &Segment)| {
                    a == b || !matches!((a, b), (Segment::Literal(_), Segment::Literal(_)))
                };
                segments.len() >= prefix.len() && prefix.iter().zip(segments).all(agree)
            };
            let has_router = all.iter().any(|route| route.parents.contains(&mount));
            for route in all.iter_mut().filter(|route| {
                !has_router && matches!(route.kind, RouteKind::Endpoint(_)) && is_below(&route.segments)
            }) {
                route.parents.push(mount);
            }
        }
    }
}
