//! Every screen, layout, endpoint and procedure, with whole paths composed across files.

mod compose;
mod forwards;
mod lookup;
mod served;

use base::ids::{Id, IdSet};
use base::library::Library;
use base::tables::{ByName, Cell, Index, Table, Update, named};
use e2e_impactd_proto::terms::{Place, PlaceKind};
use facts::url::{Segment, Url};
use facts::{DeclId, FileId, MarkKind, Method, Name, Node, PackageId, Project};

pub use self::lookup::Found;
pub use self::lookup::is_api_root;
use self::served::ServedRoutes;
use super::Graph;
use crate::Suites;

pub type RouteId = Id<Route>;
pub type PlaceId = Id<Place>;

/// What makes a route the same one from one revision to the next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Route {
    /// False where a whole file is the route.
    pub is_in_table: bool,
    pub file: FileId,
    pub segments: Vec<Segment>,
    pub kind: RouteKind,
    pub package: PackageId,
    /// Whether a server knows of it. A client's router never sees a request.
    pub answers_requests: bool,
    /// Whether it is a framework's page for what no route serves.
    pub is_not_found_page: bool,
    /// [`facts::Entry::condition`], for a screen.
    condition: Option<u32>,
    /// How many routes before it are alike in all of the above.
    twins_before: u32,
}

base::interned!(Route);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// Where a route is written.
#[derive(Debug, PartialEq)]
pub struct Origin {
    /// None where the whole file is the route.
    pub entry: Option<Node>,
    /// Its place among the routes of that entry or file.
    order: usize,
    link_names: Vec<Name>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Nesting {
    pub parents: Vec<RouteId>,
    pub children: Vec<RouteId>,
    /// The other files that make up the same screen or layout, such as the one that loads its data.
    pub companions: Vec<RouteId>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Routes {
    pub served: ServedRoutes,
    composed: Table<RouteId, (Origin, Nesting)>,
    pub entries: Table<RouteId, Option<Node>>,
    nesting: Table<RouteId, Nesting>,
    places: Table<RouteId, Option<PlaceId>>,
    ids: Index<(), RouteId>,
    screens: Index<(), RouteId>,
    by_file: Index<FileId, (Option<DeclId>, usize, RouteId)>,
    /// By each fixed part of the path in lower case, and by the empty string if there is none.
    by_literal: ByName<RouteId>,
    by_procedure: ByName<RouteId>,
    by_link_name: Index<(), (Name, RouteId)>,
    by_exact_name: ByName<RouteId>,
    /// Where each configured redirect or rewrite leads, as written.
    forwards: Table<RouteId, Vec<String>>,
    base_paths: Cell<Vec<Vec<String>>>,
}

impl Routes {
    /// Sorted.
    pub fn ids(&self) -> &[RouteId] {
        self.ids.items(())
    }

    /// Sorted.
    pub fn screens(&self) -> &[RouteId] {
        self.screens.items(())
    }

    pub fn nesting(&self, route: RouteId) -> &Nesting {
        &self.nesting[route]
    }

    /// The routes that a declaration is, or is part of.
    pub fn at(&self, project: &Project, node: Node) -> impl Iterator<Item = RouteId> + Clone {
        let in_file = self.by_file.items(node.file);
        let is_entry = !in_file.is_empty() && project.heading(node).entry().is_some();
        let wanted = is_entry.then_some(node.decl);
        let own = in_file[in_file.partition_point(|(entry, ..)| *entry < wanted)..].iter();
        own.take_while(move |(entry, ..)| *entry == wanted).map(|&(.., route)| route)
    }

    /// The endpoints that have exactly this name.
    pub fn endpoints_named(&self, name: &str) -> impl Iterator<Item = RouteId> {
        self.by_exact_name.named(name).filter(|route| route.is_backend())
    }

    pub fn is_route_file(&self, file: FileId) -> bool {
        self.by_file.items(file).first().is_some_and(|(entry, ..)| entry.is_none())
    }

    /// A route and all below it.
    pub fn family(&self, route: RouteId) -> Vec<RouteId> {
        self.closure(route, |nesting| &nesting.children)
    }

    /// A route and all around it.
    pub fn lineage(&self, route: RouteId) -> Vec<RouteId> {
        self.closure(route, |nesting| &nesting.parents)
    }

    /// None for what only holds other routes.
    pub fn place(&self, route: RouteId) -> Option<PlaceId> {
        self.places[route]
    }

    fn closure(&self, start: RouteId, next: fn(&Nesting) -> &Vec<RouteId>) -> Vec<RouteId> {
        if next(self.nesting(start)).is_empty() {
            return vec![start];
        }
        let (mut found, mut seen, mut at) = (vec![start], IdSet::from_iter([start]), 0);
        while let Some(&route) = found.get(at) {
            found.extend(next(self.nesting(route)).iter().filter(|&&other| seen.insert(other)));
            at += 1;
        }
        found
    }

    pub(super) fn updated(
        &self,
        update: &mut Update,
        project: &Project,
        graph: &Graph,
        suites: &Suites,
        library: &dyn Library,
    ) -> Self {
        let served = self.served.updated(update, project, graph, library);
        let composed = update.scatter("routes", &self.composed, || compose::routes(project, graph, &served));
        let nesting = update.project("nesting", &self.nesting, &composed, |(_, nesting)| nesting.clone());
        Self {
            entries: update.project("route entries", &self.entries, &composed, |(origin, _)| origin.entry),
            places: update.derive("places", &self.places, &nesting, |route| route.place(&nesting[route]).map(Id::of)),
            ids: update.invert("route ids", &self.ids, &composed, |route, _| vec![((), route)]),
            screens: update.invert("screens", &self.screens, &composed, |route, _| {
                Vec::from_iter((route.kind == RouteKind::Screen).then_some(((), route)))
            }),
            by_file: update.invert("routes by file", &self.by_file, &composed, |route, (origin, _)| {
                vec![(route.file, (origin.entry.map(|entry| entry.decl), origin.order, route))]
            }),
            by_literal: update.invert("routes by literal", &self.by_literal, &composed, |route, _| {
                lookup::literals(&route).into_iter().map(|literal| named(literal, route)).collect()
            }),
            by_procedure: update.invert("procedures", &self.by_procedure, &composed, |route, _| {
                Vec::from_iter((route.kind == RouteKind::Procedure).then(|| named(route.shown(), route)))
            }),
            by_link_name: update.invert("route names", &self.by_link_name, &composed, |route, (origin, _)| {
                origin.link_names.iter().map(|name| ((), (name.clone(), route))).collect()
            }),
            by_exact_name: update.invert("routes by name", &self.by_exact_name, &composed, |route, (origin, _)| {
                origin.link_names.iter().map(|name| named(&**name, route)).collect()
            }),
            forwards: update.derive("forwards", &self.forwards, &composed, |route| match route.kind {
                RouteKind::Forward => forwards::targets(project, composed[route].0.entry),
                _ => Vec::new(),
            }),
            base_paths: update.compute("base paths", &self.base_paths, || {
                let configured = suites.setups.all().into_iter().flat_map(|(_, setup)| &setup.base_urls);
                let written = graph.app_wide_values(project, MarkKind::BasePath).chain(configured.map(String::as_str));
                written.filter_map(Url::parse).filter(Url::has_name).map(|url| url.segments).collect()
            }),
            composed,
            nesting,
            served,
        }
    }
}

impl Route {
    pub fn only_takes_forms(&self) -> bool {
        matches!(self.kind, RouteKind::Endpoint(method) if !method.allows(Method::Get))
    }

    pub fn is_backend(&self) -> bool {
        matches!(self.kind, RouteKind::Endpoint(_) | RouteKind::Mount | RouteKind::Procedure)
    }

    /// Whether any part of its path is fixed.
    pub fn has_name(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Literal(_)))
    }

    /// Whether it is a configured redirect or rewrite whose target depends on the URL.
    pub fn forwards_by_parameter(&self) -> bool {
        self.kind == RouteKind::Forward && self.has_parameter()
    }

    /// Whether it takes any URL at all.
    pub fn is_catch_all(&self) -> bool {
        self.segments.contains(&Segment::Rest) && !self.has_name()
    }

    pub fn has_parameter(&self) -> bool {
        !self.segments.iter().all(is_fixed)
    }

    /// As `/stories/:slug` does: a parameter comes last, and is no secret that a mail brings.
    pub fn shows_one_record(&self) -> bool {
        match &self.segments[..] {
            [.., Segment::Param(name)] if name.to_lowercase().contains("token") => false,
            [.., Segment::Param(_) | Segment::Rest] => true,
            _ => false,
        }
    }

    /// Whether its path is a named screen's and one more fixed word.
    pub fn is_a_tab_of(&self, screen: &Self) -> bool {
        screen.kind == RouteKind::Screen
            && matches!(self.segments.strip_prefix(&screen.segments[..]), Some([Segment::Literal(_)]))
            && screen.has_name()
    }

    /// `/users/:id`, `/api/orders`, `users.list`.
    pub fn path(&self) -> String {
        let (start, separator) = if self.kind == RouteKind::Procedure { ("", ".") } else { ("/", "/") };
        let mut path = start.to_owned();
        for (at, segment) in self.segments.iter().enumerate() {
            path += if at == 0 { "" } else { separator };
            match segment {
                Segment::Literal(name) => path += name,
                other => path += &other.to_string(),
            }
        }
        path
    }

    fn place(&self, nesting: &Nesting) -> Option<Place> {
        let kind = match self.kind {
            RouteKind::Screen => PlaceKind::Screen,
            RouteKind::Endpoint(_) => PlaceKind::Endpoint,
            RouteKind::Mount | RouteKind::Procedure if nesting.children.is_empty() => PlaceKind::Endpoint,
            _ => return None,
        };
        Some(Place { kind, route: self.shown(), file: self.file.path().to_owned() })
    }

    /// With an endpoint's method: `POST /api/orders`.
    pub fn shown(&self) -> String {
        match self.kind {
            RouteKind::Endpoint(method) if method != Method::Any => format!("{} {}", method.as_str(), self.path()),
            _ => self.path(),
        }
    }
}

fn is_fixed(segment: &Segment) -> bool {
    matches!(segment, Segment::Literal(_) | Segment::Locale(_))
}
