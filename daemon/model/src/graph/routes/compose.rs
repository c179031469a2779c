//! Puts the routes together from the frameworks' route files and the entries of route tables.

use base::ids::Id;
use base::pattern::fits;
use facts::symbols::without_symbols;
use facts::url::{Segment, segments};
use facts::{
    Binding, DEFAULT, Entry, EntryKind, FileId, FileRole, FileRoute, MODULE, MarkKind, Method, Name, Node, Project,
    spell,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::served::ServedRoutes;
use super::{Nesting, Origin, Route, RouteId, RouteKind};
use crate::graph::Graph;

/// An entry that is mounted in more ways than this is taken to lie below an unknown path.
const MAX_MOUNTINGS: usize = 32;

/// A route whose kind and relatives may still change. Others refer to it by its place in [`Composer::drafts`].
struct Draft {
    kind: RouteKind,
    segments: Vec<Segment>,
    file: FileId,
    entry: Option<Node>,
    order: usize,
    parents: Vec<usize>,
    companions: Vec<usize>,
    /// Beside its entry's.
    names: Vec<Name>,
    is_not_found_page: bool,
}

/// An entry lies only below its own kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Screens,
    Handlers,
    Procedures,
}

struct Composer<'a> {
    project: &'a Project,
    graph: &'a Graph,
    drafts: Vec<Draft>,
    by_file: FxHashMap<FileId, Vec<usize>>,
    by_entry: FxHashMap<Node, Vec<usize>>,
    holders_of_owner: FxHashMap<(Node, Family), Vec<Node>>,
}

pub fn routes(project: &Project, graph: &Graph, served: &ServedRoutes) -> Vec<(RouteId, (Origin, Nesting))> {
    let (drafts, by_file, by_entry, holders_of_owner) = Default::default();
    let mut composer = Composer { project, graph, drafts, by_file, by_entry, holders_of_owner };
    graph.conventions.all().into_iter().for_each(|(_, conventions)| composer.add_file_routes(&conventions.routes));
    composer.add_served(served);
    let files: Vec<_> = project.notable_files().iter().copied().filter(|&file| graph.is_app_code(file)).collect();
    for &file in files.iter().filter(|&&file| project.profile(file).has_entries && !project.profile(file).has_wires) {
        for (decl, _) in project.outline(file).entries() {
            composer.routes_of(Node { file, decl });
        }
    }
    files.iter().for_each(|&file| composer.add_rest_paths(file));
    composer.adopt_by_prefix();
    composer.add_rendered_pages(served);
    composer.finish()
}

impl Composer<'_> {
    fn add(&mut self, kind: RouteKind, segments: Vec<Segment>, file: FileId, entry: Option<Node>, parents: Vec<usize>) {
        let siblings = match entry {
            Some(node) => self.by_entry.entry(node).or_default(),
            None => self.by_file.entry(file).or_default(),
        };
        siblings.push(self.drafts.len());
        self.drafts.push(Draft {
            kind,
            segments,
            file,
            entry,
            order: siblings.len(),
            parents,
            companions: Vec::new(),
            names: Vec::new(),
            is_not_found_page: false,
        });
    }

    fn at(&self, node: Node) -> &[usize] {
        self.by_entry.get(&node).or_else(|| self.by_file.get(&node.file)).map_or(&[], Vec::as_slice)
    }

    /// One package's.
    fn add_file_routes(&mut self, file_routes: &[FileRoute]) {
        let first = self.drafts.len();
        let placed = (first..).zip(file_routes);
        let mut wrappers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (place, route) in placed
            .clone()
            .filter(|(_, route)| matches!(route.role, FileRole::Layout | FileRole::Parent | FileRole::Middleware))
        {
            wrappers.entry(&route.nest).or_default().push(place);
        }
        let mut together: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (place, route) in placed {
            let nests = route.nest.match_indices('/').filter_map(|(at, _)| wrappers.get(&route.nest[..=at]));
            let around = nests.flatten().copied().filter(|&parent| parent != place);
            let (kind, parents) = match route.role {
                FileRole::Screen | FileRole::Parent | FileRole::NotFound => (RouteKind::Screen, around.collect()),
                FileRole::Layout | FileRole::Middleware => (RouteKind::Layout, Vec::new()),
                FileRole::Endpoint(method) => {
                    let is_middleware = |parent: &usize| file_routes[parent - first].role == FileRole::Middleware;
                    (RouteKind::Endpoint(method), around.filter(is_middleware).collect())
                }
            };
            self.add(kind, segments(&route.path), route.file, None, parents);
            self.drafts[place].is_not_found_page = route.role == FileRole::NotFound;
            self.drafts[place].names.clone_from(&route.names);
            if matches!(route.role, FileRole::Screen | FileRole::Layout) {
                together.entry((&route.nest, &route.path, kind)).or_default().push(place);
            }
        }
        for places in together.values() {
            for &place in places {
                self.drafts[place].companions = places.iter().copied().filter(|&other| other != place).collect();
            }
        }
    }

    fn add_served(&mut self, served: &ServedRoutes) {
        for list in served.lists() {
            let mut places = Vec::new();
            for route in list {
                places.push(self.drafts.len());
                for kind in served.kinds(route) {
                    let parents = route.parents.iter().map(|&parent| places[parent]).collect();
                    self.add(kind, segments(&route.path), route.entry.file, Some(route.entry), parents);
                    self.drafts.last_mut().expect("one was just added").names = route.names.clone();
                }
            }
        }
    }

    fn routes_of(&mut self, node: Node) -> Vec<usize> {
        if let Some(known) = self.by_entry.get(&node) {
            return known.clone();
        }
        let (project, heading) = (self.project, self.project.heading(node));
        let Some(entry) = heading.entry() else { return self.at(node).to_vec() };
        self.by_entry.insert(node, Vec::new());
        let kind = match entry.kind {
            // It may be a menu's, and must not win a URL from the real route.
            _ if entry.only_groups && heading.is_empty_entry => RouteKind::Layout,
            EntryKind::Screen | EntryKind::RenderedScreen | EntryKind::ServedScreen => RouteKind::Screen,
            EntryKind::Forward => RouteKind::Forward,
            EntryKind::Handler(method) => RouteKind::Endpoint(method),
            EntryKind::Mount => RouteKind::Mount,
            EntryKind::Procedure => RouteKind::Procedure,
        };
        let holders = self.holders(node, entry);
        let is_written_inside = holders == [Node { file: node.file, decl: entry.owner }];
        let is_loose = |holder: &Node| project.heading(*holder).entry().is_none() && self.at(*holder).is_empty();
        let is_mounted_somewhere = holders.iter().any(is_loose);
        let parents: Vec<_> = holders.into_iter().flat_map(|holder| self.routes_of(holder)).collect();
        for path in entry.paths.iter().flat_map(|path| spell(project, node.file, path)) {
            let own = segments(&path);
            // A screen's leading slash means the root, except among the descendants of a route that ends in `*`.
            let is_absolute = entry.is_screen() && path.starts_with('/');
            if parents.is_empty() || is_absolute {
                self.add(kind, own.clone(), node.file, Some(node), parents.clone());
            }
            if is_mounted_somewhere && !parents.is_empty() {
                self.add(kind, [vec![Segment::Unknown], own.clone()].concat(), node.file, Some(node), Vec::new());
            }
            if parents.len() > MAX_MOUNTINGS {
                self.add(kind, [vec![Segment::Unknown], own].concat(), node.file, Some(node), parents.clone());
                continue;
            }
            for &parent in &parents {
                let mut prefix = self.drafts[parent].segments.clone();
                let is_open = prefix.pop_if(|last| *last == Segment::Rest).is_some();
                // A router inside a route file is handed the whole URL, so its base path repeats the file's.
                if self.drafts[parent].entry.is_none() && !entry.is_screen() && own.starts_with(&prefix) {
                    prefix.clear();
                }
                if !is_absolute || is_open && !is_written_inside {
                    self.add(kind, [prefix, own.clone()].concat(), node.file, Some(node), vec![parent]);
                }
            }
        }
        self.by_entry[&node].clone()
    }

    /// The entries, or the route files, that an entry lies below.
    fn holders(&mut self, node: Node, entry: &Entry) -> Vec<Node> {
        let owner = Node { file: node.file, decl: entry.owner };
        let family = match entry.kind {
            EntryKind::Forward => return Vec::new(),
            _ if self.project.heading(owner).entry().is_some() => return vec![owner],
            // A page that registers itself when it is loaded lies below no importer.
            EntryKind::Screen
                if entry.owner == MODULE
                    && entry.parent_name.is_none()
                    && entry.paths.iter().all(|path| path.starts_with('/')) =>
            {
                return Vec::new();
            }
            EntryKind::Screen | EntryKind::RenderedScreen | EntryKind::ServedScreen => Family::Screens,
            EntryKind::Handler(_) | EntryKind::Mount => Family::Handlers,
            EntryKind::Procedure => Family::Procedures,
        };
        if let Some(name) = &entry.parent_name {
            return self.entries_named(node.file, name);
        }
        if !self.holders_of_owner.contains_key(&(owner, family)) {
            let holders = self.climb_to_holders(owner, family);
            self.holders_of_owner.insert((owner, family), holders);
        }
        self.holders_of_owner[&(owner, family)].clone()
    }

    fn climb_to_holders(&self, owner: Node, family: Family) -> Vec<Node> {
        let project = self.project;
        let can_hold = |other: &Entry| match family {
            Family::Screens => other.is_screen(),
            Family::Handlers => other.kind == EntryKind::Mount,
            Family::Procedures => other.kind == EntryKind::Procedure,
        };
        let (mut pending, mut seen, mut found) = (vec![owner], FxHashSet::from_iter([owner]), Vec::new());
        while let Some(current) = pending.pop() {
            let heading = project.heading(current);
            match heading.entry() {
                Some(other) => found.extend(can_hold(other).then_some(current)),
                None if self.by_file.contains_key(&current.file) && family != Family::Procedures => {
                    found.push(Node::module(current.file))
                }
                // Pages and stores import the router to navigate, and that does not put its table below them.
                None if heading.makes_router => {}
                // A server's own code takes the router, at a path that was not read.
                None if family == Family::Handlers
                    && self.is_top_of_a_server(current)
                    && current.file != owner.file =>
                {
                    found.push(current)
                }
                None => pending.extend(self.graph.edges.users(project, current).filter(|&user| seen.insert(user))),
            }
        }
        // A page may read the table that it is in, for a menu, without holding it.
        let table_of = |holder: Node| {
            std::iter::successors(Some(holder), |&node| {
                Some(Node { decl: project.heading(node).entry()?.owner, ..node })
            })
            .last()
        };
        found.retain(|&holder| table_of(holder) != Some(owner));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn is_top_of_a_server(&self, node: Node) -> bool {
        self.project.profile(node.file).has_entries
            && self.graph.is_app_code(node.file)
            && self.graph.edges.users(self.project, node).all(|user| user.file == node.file)
            && node.decl == MODULE
    }

    /// The entries written in the declaration that a name refers to, as in `getParentRoute: () => posts`.
    fn entries_named(&self, file: FileId, name: &str) -> Vec<Node> {
        let project = self.project;
        let declared = match project.facts(file).binding(name) {
            Some(&Binding::Local(decl)) => Some(Node { file, decl }),
            Some(Binding::Import { specifier, imported }) => {
                let mut targets = project.targets(file)[*specifier as usize].files().iter();
                targets.find_map(|&target| project.find_export(target, imported, &mut Vec::new()))
            }
            None => None,
        };
        let Some(owner) = declared else { return Vec::new() };
        let inside = project.outline(owner.file).entries().filter(|(_, entry)| entry.owner == owner.decl);
        inside.map(|(decl, _)| Node { decl, ..owner }).collect()
    }

    /// Gives each procedure the REST path that OpenAPI metadata in `file` names for it.
    fn add_rest_paths(&mut self, file: FileId) {
        let project = self.project;
        for (decl, kind, path) in &project.profile(file).marks {
            let MarkKind::Serves(method) = *kind else { continue };
            let mut level = vec![Node { file, decl: *decl }];
            let mut seen = FxHashSet::default();
            while !level.is_empty() {
                let (entries, others): (Vec<_>, Vec<_>) =
                    level.into_iter().partition(|&node| project.heading(node).entry().is_some());
                for entry in entries {
                    let parents = self
                        .at(entry)
                        .first()
                        .map_or_else(Vec::new, |&procedure| self.drafts[procedure].parents.clone());
                    for path in spell(project, file, path) {
                        self.add(
                            RouteKind::Endpoint(method),
                            segments(&path),
                            entry.file,
                            Some(entry),
                            parents.clone(),
                        );
                    }
                }
                let users = others.into_iter().flat_map(|node| self.graph.edges.users(project, node));
                level = users.filter(|&user| seen.insert(user)).collect();
            }
        }
    }

    /// Middleware on a path runs for every endpoint below that path. So may a handler of a wildcard that comes earlier.
    fn adopt_by_prefix(&mut self) {
        let with_router: FxHashSet<_> = self.drafts.iter().flat_map(|draft| &draft.parents).copied().collect();
        for place in (0..self.drafts.len()).filter(|place| !with_router.contains(place)) {
            let Draft { kind, entry, ref segments, .. } = self.drafts[place];
            let (method, handler) = match (kind, entry) {
                (RouteKind::Mount, _) => (Method::Any, None),
                (RouteKind::Endpoint(method), Some(_)) if segments.last() == Some(&Segment::Rest) => (method, entry),
                _ => continue,
            };
            let prefix: Vec<_> = segments.iter().take_while(|segment| **segment != Segment::Rest).cloned().collect();
            let is_named = prefix.iter().any(|segment| matches!(segment, Segment::Literal(_)));
            // Between files the order is not known, but a bare `*` is mostly the last resort.
            let may_come_later = |other: Option<Node>| match (handler, other) {
                (None, _) => true,
                (Some(handler), Some(other)) if handler.file == other.file => handler.decl < other.decl,
                (Some(_), other) => other.is_some() && (is_named || self.precedes_a_mount(handler)),
            };
            let is_below = |draft: &Draft| {
                matches!(draft.kind, RouteKind::Endpoint(own) if own.allows(method))
                    && may_start_with(&draft.segments, &prefix)
                    && may_come_later(draft.entry)
            };
            let below: Vec<_> = (0..self.drafts.len()).filter(|&other| is_below(&self.drafts[other])).collect();
            below.into_iter().for_each(|other| self.drafts[other].parents.push(place));
        }
    }

    /// A handler that renders a template is a screen too, and its forms are sent to the handlers of the same path.
    fn add_rendered_pages(&mut self, served: &ServedRoutes) {
        for place in 0..self.drafts.len() {
            let Draft { kind, file, entry, ref segments, ref parents, .. } = self.drafts[place];
            let is_page = kind == RouteKind::Endpoint(Method::Get)
                && entry.is_some_and(|entry| served.renders(entry))
                && !self.project.profile(file).has_wires;
            if is_page {
                let takes_its_forms = |other: &Draft| {
                    matches!(other.kind, RouteKind::Endpoint(method) if method != Method::Get)
                        && other.file == file
                        && other.segments == *segments
                };
                let forms = (0..self.drafts.len()).filter(|&other| takes_its_forms(&self.drafts[other]));
                let (segments, parents) = (segments.clone(), parents.iter().copied().chain(forms).collect());
                self.add(RouteKind::Screen, segments, file, entry, parents);
            }
        }
    }

    fn precedes_a_mount(&self, handler: Option<Node>) -> bool {
        handler.is_some_and(|handler| {
            let mut entries = self.project.outline(handler.file).entries();
            entries.any(|(decl, entry)| decl > handler.decl && entry.kind == EntryKind::Mount)
        })
    }

    /// Whether the module that an entry lists has server code, and nothing to show.
    fn lists_a_resource(&self, entry: Node) -> bool {
        let project = self.project;
        let mut modules = self.graph.edges.uses(entry).filter(|used| used.file != entry.file && used.decl == MODULE);
        modules.next().is_some_and(|first| {
            let mut modules = modules.chain([first]);
            modules.all(|module| {
                project.profile(module.file).traits.answers_requests
                    && project.outline(module.file).export(DEFAULT).is_none()
            })
        })
    }

    fn finish(self) -> Vec<(RouteId, (Origin, Nesting))> {
        let mut children = vec![Vec::new(); self.drafts.len()];
        for (child, draft) in self.drafts.iter().enumerate() {
            draft.parents.iter().for_each(|&parent| children[parent].push(child));
        }
        let entry_of = |draft: &Draft| self.project.heading(draft.entry?).entry();
        let mut twins: FxHashMap<_, u32> = FxHashMap::default();
        let mut ids = Vec::new();
        for (draft, children) in self.drafts.iter().zip(&children) {
            let is_pathless = || entry_of(draft).is_some_and(|entry| entry.paths.iter().all(|path| path.is_empty()));
            let only_wraps = draft.kind == RouteKind::Screen && !children.is_empty() && is_pathless();
            let is_served = entry_of(draft).is_some_and(|entry| entry.kind == EntryKind::ServedScreen);
            let is_resource = || children.is_empty() && draft.entry.is_some_and(|entry| self.lists_a_resource(entry));
            let kind = match draft.kind {
                _ if only_wraps => RouteKind::Layout,
                RouteKind::Screen if is_served && is_resource() => RouteKind::Endpoint(Method::Any),
                kind => kind,
            };
            let (is_in_table, file) = (draft.entry.is_some(), draft.file);
            let twins_before =
                *twins.entry((is_in_table, file, &draft.segments, kind)).and_modify(|count| *count += 1).or_default();
            let package = self.project.package_of(file);
            let has_server = !is_in_table && self.graph.conventions[package].client_only.binary_search(&file).is_err();
            ids.push(Id::of(Route {
                is_in_table,
                file,
                segments: draft.segments.clone(),
                kind,
                package,
                answers_requests: has_server || is_served || !matches!(kind, RouteKind::Screen | RouteKind::Layout),
                is_not_found_page: draft.is_not_found_page,
                condition: entry_of(draft).filter(|entry| entry.is_screen()).and_then(|entry| entry.condition),
                twins_before,
            }));
        }
        let identified = |places: &Vec<usize>| places.iter().map(|&place| ids[place]).collect();
        let row = |((draft, children), id): ((&Draft, Vec<usize>), &RouteId)| {
            let written = entry_of(draft).and_then(|entry| entry.link_name.as_deref());
            let link_name = written.map(|name| match &spell(self.project, draft.file, name)[..] {
                [only] => only.as_str().into(),
                _ => without_symbols(name).into(),
            });
            let link_names = link_name.into_iter().chain(draft.names.iter().cloned()).collect();
            let [parents, children, companions] = [&draft.parents, &children, &draft.companions].map(identified);
            let nesting = Nesting { parents, children, companions };
            (*id, (Origin { entry: draft.entry, order: draft.order, link_names }, nesting))
        };
        self.drafts.iter().zip(children).zip(&ids).map(row).collect()
    }
}

/// Whether some URL of `path` lies below some URL of `prefix`.
fn may_start_with(path: &[Segment], prefix: &[Segment]) -> bool {
    let Some((wanted, prefix_rest)) = prefix.split_first() else { return true };
    let Some((own, path_rest)) = path.split_first() else { return false };
    let agree = match (own, wanted) {
        (Segment::Literal(own), Segment::Literal(wanted)) => own == wanted,
        (Segment::Shaped { shape, .. }, Segment::Literal(name)) => fits(shape, name),
        _ => true,
    };
    let is_optional = |segment: &Segment| matches!(segment, Segment::Locale(_) | Segment::Optional(_));
    agree && may_start_with(path_rest, prefix_rest)
        || is_optional(own) && may_start_with(path_rest, prefix)
        || is_optional(wanted) && may_start_with(path, prefix_rest)
}
