//! Works out which routes one piece of test code reaches, from its URLs and from what it looks for.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::{Contents, Exit, ExitKind};
use super::owners::{Firmness, SoughtId};
use super::{Arrival, Blindness, Index, Means, Walked};
use crate::eval::{Drive, Purpose, SoughtKind, Trace, UrlUse};
use crate::extract::facts::Method;
use crate::graph::Graph;
use crate::graph::binding::Binding;
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::graph::url::Url;
use crate::pattern::{HOLE, has_hole, letter_count, shown};
use crate::project::{At, Node, Project};

/// Weak evidence that fits more screens than this is taken for data, not for a sign of where the spec is.
const MAX_WEAK_SCREENS: usize = 2;
/// How many redirects in a row are followed through routes that show nothing.
const MAX_FORWARDS: u32 = 4;
/// How many uses below a clicked component, or its parent, a navigation may lie.
const NAVIGATION_DEPTH: usize = 2;
const MAX_NEIGHBOURS: usize = 64;

pub struct Walk<'a> {
    pub project: &'a Project,
    pub graph: &'a Graph,
    pub index: &'a Index,
    pub contents: &'a Contents,
    pub binding: &'a Binding,
    pub own_hosts: &'a [String],
    pub trace: &'a Trace,
}

#[derive(Default)]
struct State {
    arrivals: BTreeMap<RouteId, Arrival>,
    /// The routes that it is surely on, with their layouts.
    sure: BTreeSet<RouteId>,
    /// Those that a redirect or a link from there could lead to, with their layouts.
    redirected: BTreeMap<RouteId, Vec<RouteId>>,
    linked: BTreeMap<RouteId, Vec<RouteId>>,
    unlabelled: BTreeSet<RouteId>,
    /// Those not taken so far, each with the route that holds it.
    navigations: Vec<(Option<RouteId>, Exit)>,
    links: Vec<(Option<RouteId>, Exit)>,
    /// The routes that redirects have led to, to cut loops.
    taken: BTreeSet<(RouteId, u32)>,
    homes: BTreeMap<SoughtId, (BTreeSet<RouteId>, Firmness)>,
    blindness: Vec<Blindness>,
}

impl Walk<'_> {
    pub fn run(&self) -> Walked {
        let mut state = State::default();
        self.trace.urls.iter().for_each(|url| self.follow_url(&mut state, url));
        let opens_app = self.trace.urls.iter().any(|url| url.purpose == Purpose::Visit);
        let mut drives: Vec<_> =
            self.trace.drives.iter().filter_map(|drive| Some((drive, self.index.matcher.id(&drive.sought)?))).collect();
        if let Some((drive, _)) = drives.iter().find(|(drive, _)| !opens_app && !drive.is_shared && drive.is_required) {
            state.blindness.push(Blindness {
                at: drive.at,
                what: "drives a page, but no visit was found".into(),
                is_request: false,
            });
        }
        if let Some(at) = self.trace.urls.iter().find(|url| url.purpose == Purpose::Visit).map(|url| url.at) {
            self.take_exits(&mut state, &self.contents.guard_exits, None, at, 0);
            self.note_links(&mut state, &self.contents.shell_exits, None);
        }
        // The most telling evidence goes first, so that it explains the rest.
        for &(_, sought) in &drives {
            state.homes.entry(sought).or_insert_with(|| self.homes(sought));
        }
        drives.sort_by_key(|&(drive, sought)| {
            (state.homes[&sought].0.len(), drive.sought.clone(), !drive.may_be_link, !drive.is_clicked)
        });
        drives.dedup_by_key(|(_, sought)| *sought);
        let mut settled = BTreeSet::new();
        for is_last_round in [false, false, false, true] {
            for &(drive, sought) in &drives {
                if settled.contains(&sought) || self.settle(&mut state, drive, sought, is_last_round) {
                    settled.insert(sought);
                    if drive.is_clicked {
                        self.click(&mut state, drive, sought);
                        self.navigate(&mut state, drive, sought);
                    }
                }
            }
            // A click on something that no file owns is a click on data, such as a row that links to its record.
            let is_blind_click = |&&(drive, sought): &&(&Drive, SoughtId)| {
                let enough = if drive.sought.kind == SoughtKind::Text { Firmness::String } else { Firmness::Part };
                drive.may_be_link && self.index.owners[sought].iter().all(|owner| owner.firmness < enough)
            };
            for &(drive, _) in drives.iter().filter(is_blind_click) {
                // Data that has a name leads to a record; a nameless click may hit any link without a label.
                let fits = |&route: &RouteId| {
                    self.graph.routes.all[route].has_parameter() || letter_count(&drive.sought.pattern) == 0
                };
                for route in state.unlabelled.extract_if(.., fits).collect::<Vec<_>>() {
                    self.pass_by(
                        &mut state,
                        route,
                        Arrival { means: Means::DataLink, value: String::new(), at: drive.at },
                        0,
                    );
                }
            }
        }
        state.blindness.extend(self.trace.lost_at.map(|at| Blindness {
            at,
            what: "has code that could not be followed".into(),
            is_request: false,
        }));
        Walked { arrivals: state.arrivals, settled, blindness: state.blindness }
    }

    fn is_ours(&self, route: &Route) -> bool {
        !self.binding.siblings.contains(&route.package)
    }

    fn follow_url(&self, state: &mut State, used: &UrlUse) {
        let (method, means) = match used.purpose {
            Purpose::Visit => (Method::Get, Means::Visit),
            Purpose::Expect | Purpose::Mention => (Method::Any, Means::Mention),
            Purpose::Request(method) | Purpose::Intercept(method) => (method, Means::Request),
        };
        let is_request = matches!(used.purpose, Purpose::Request(_));
        let blind = |state: &mut State, what: String| state.blindness.push(Blindness { at: used.at, what, is_request });
        let url = match Url::parse(&used.pattern) {
            _ if ["about:", "data:", "file:", "blob:"].iter().any(|scheme| used.pattern.starts_with(scheme)) => return,
            Some(url) if url.has_name() || url.segments.is_empty() && (means != Means::Request || is_request) => url,
            _ if used.purpose == Purpose::Visit => {
                return blind(state, "visits a URL that is computed at run time".into());
            }
            _ if is_request => return blind(state, "requests a URL that is computed at run time".into()),
            _ => return,
        };
        // Only a server's own pages answer a request; a client's router never sees one.
        let answers = |route: &Route| {
            self.is_ours(route) && (means != Means::Request || route.is_backend() || route.entry.is_none())
        };
        let found = self.graph.lookup.find(&self.graph.routes, &url, method, &answers);
        let is_foreign = url.is_foreign(self.own_hosts);
        let mut routes = found.routes;
        if is_foreign && !(found.is_exact && (used.purpose != Purpose::Mention || url.has_name())) {
            return;
        }
        if !matches!(used.purpose, Purpose::Visit | Purpose::Expect)
            && !found.is_exact
            && !(is_request && url.is_rooted && url.host.is_none())
        {
            routes.retain(|&route| self.graph.routes.all[route].has_name());
        }
        if !found.is_exact
            && routes.iter().any(|&route| self.graph.routes.all[route].has_name())
            && used.purpose != Purpose::Visit
        {
            routes.retain(|&route| self.graph.routes.all[route].has_name());
        }
        // A section with no page of its own sends its visitors on to one of the pages in it.
        let below = if used.purpose == Purpose::Visit && !found.is_exact {
            self.graph.lookup.below(&self.graph.routes, &url, |route| route.kind == RouteKind::Screen)
        } else {
            Vec::new()
        };
        for &route in below.iter().filter(|&&route| self.is_ours(&self.graph.routes.all[route])) {
            self.pass_by(state, route, Arrival { means: Means::Redirect, value: url.to_string(), at: used.at }, 0);
        }
        if routes.is_empty()
            && below.is_empty()
            && used.purpose == Purpose::Visit
            && !self.is_served_file(&url)
            && !self.is_bare_shell(&url)
        {
            blind(state, format!("visits {url}, which no known route serves"));
        }
        for route in routes {
            let arrival = Arrival { means, value: url.to_string(), at: used.at };
            match means {
                Means::Request => self.record(state, route, arrival),
                _ if found.is_exact || self.graph.routes.all[route].has_name() => self.arrive(state, route, arrival),
                _ => self.pass_by(state, route, arrival, 0),
            }
        }
    }

    fn is_served_file(&self, url: &Url) -> bool {
        url.segments
            .last()
            .is_some_and(|name| !matches!(crate::repo_path::extension(name), "" | "html" | "php" | "aspx"))
    }

    /// A single-page app may show only its shell at the root.
    fn is_bare_shell(&self, url: &Url) -> bool {
        url.segments.is_empty() && self.graph.routes.all.iter().all(|route| route.entry.is_some())
    }

    fn record(&self, state: &mut State, route: RouteId, arrival: Arrival) {
        if state.arrivals.get(&route).is_none_or(|known| arrival.means < known.means) {
            state.arrivals.insert(route, arrival);
        }
    }

    /// The spec is surely there, so the route's own redirects may happen too.
    fn arrive(&self, state: &mut State, route: RouteId, arrival: Arrival) {
        let at = arrival.at;
        self.record(state, route, arrival);
        for part in self.graph.routes.lineage(route) {
            if state.sure.insert(part) {
                self.take_exits(state, &self.contents.exits[part], Some(route), at, 0);
                self.note_links(state, &self.contents.exits[part], Some(route));
            }
        }
    }

    /// The spec may be there. Following every redirect from here on would connect the whole app.
    fn pass_by(&self, state: &mut State, route: RouteId, arrival: Arrival, forwards: u32) {
        let at = arrival.at;
        self.record(state, route, arrival);
        self.graph
            .routes
            .lineage(route)
            .into_iter()
            .for_each(|part| add_once(state.redirected.entry(part).or_default(), route));
        if self.shows_nothing(route) && forwards < MAX_FORWARDS {
            self.take_exits(state, &self.contents.exits[route], Some(route), at, forwards + 1);
        }
    }

    fn shows_nothing(&self, route: RouteId) -> bool {
        let route = &self.graph.routes.all[route];
        let has_markup = |node: Node| self.project.decl(node).has_markup();
        match route.entry {
            _ if route.kind != RouteKind::Screen => true,
            Some(entry) => self.graph.edges.uses(entry).next().is_none(),
            None => self
                .project
                .nodes(route.file)
                .all(|node| !has_markup(node) && self.graph.edges.uses(node).all(|used| used.file == route.file)),
        }
    }

    fn take_exits(&self, state: &mut State, exits: &[Exit], from: Option<RouteId>, at: At, forwards: u32) {
        let acts =
            self.trace.drives.iter().any(|drive| drive.is_clicked) || from.is_none_or(|from| self.shows_nothing(from));
        // What a page's own code does may need no click that is seen here.
        let is_own = |exit: &Exit| {
            from.map(|from| &self.graph.routes.all[from]).is_none_or(|route| match route.entry {
                Some(entry) => exit.node == entry || self.graph.edges.uses(entry).any(|used| used == exit.node),
                None => exit.node.file == route.file,
            })
        };
        for exit in exits.iter().filter(|exit| {
            exit.kind == ExitKind::Redirect
                || exit.kind == ExitKind::Navigation && !exit.is_labelled && is_own(exit) && acts
        }) {
            // A redirect deep in shared code is a doubt already, and what might follow it a greater one.
            self.take(state, exit, from, at, if is_own(exit) { forwards } else { MAX_FORWARDS });
        }
    }

    fn take(&self, state: &mut State, exit: &Exit, from: Option<RouteId>, at: At, forwards: u32) {
        let value = from.map_or("the shell or a guard".to_owned(), |from| self.graph.routes.all[from].shown());
        for route in self.destinations(&exit.target, from) {
            if state.taken.insert((route, forwards)) {
                let arrival = Arrival { means: Means::Redirect, value: value.clone(), at };
                // A route that has nothing to show and one way on surely takes it.
                let is_sure = |from: RouteId| {
                    state.sure.contains(&from) && self.shows_nothing(from) && self.contents.exits[from].len() == 1
                };
                if from.is_some_and(is_sure) {
                    self.arrive(state, route, arrival)
                } else {
                    self.pass_by(state, route, arrival, forwards)
                }
            }
        }
    }

    fn note_links(&self, state: &mut State, exits: &[Exit], from: Option<RouteId>) {
        for exit in exits {
            match exit.kind {
                ExitKind::Navigation => state.navigations.push((from, exit.clone())),
                ExitKind::Link => state.links.push((from, exit.clone())),
                ExitKind::Redirect | ExitKind::UnlabelledLink => {}
            }
            let is_from_data =
                exit.kind == ExitKind::UnlabelledLink || exit.kind == ExitKind::Navigation && has_hole(&exit.target);
            for route in self.destinations(&exit.target, from) {
                self.graph
                    .routes
                    .lineage(route)
                    .into_iter()
                    .for_each(|part| add_once(state.linked.entry(part).or_default(), route));
                state.unlabelled.extend(is_from_data.then_some(route));
            }
        }
    }

    fn destinations(&self, target: &str, from: Option<RouteId>) -> Vec<RouteId> {
        let found = self.index.destinations.of(self.graph, target, from);
        found.iter().copied().filter(|&route| self.is_ours(&self.graph.routes.all[route])).collect()
    }

    /// Takes the navigations in the code around what the spec clicks: a form's handler, or the hook that it calls.
    fn navigate(&self, state: &mut State, drive: &Drive, sought: SoughtId) {
        let edges = &self.graph.edges;
        let mut near: BTreeSet<_> = self.clicked(state, sought).map(|owner| owner.node).collect();
        // A nameless link inside something that has a name may be any of its links.
        let is_nameless = |other: &Drive| other.may_be_link && letter_count(&other.sought.pattern) == 0;
        if !drive.may_be_link && self.trace.drives.iter().any(is_nameless) {
            for (from, exit) in state.links.extract_if(.., |(_, exit)| near.contains(&exit.node)).collect::<Vec<_>>() {
                self.take(state, &exit, from, drive.at, 0);
            }
        }
        // A class around what is clicked belongs to a card or a button that is used everywhere.
        if drive.sought.kind == SoughtKind::Class && !drive.may_be_link {
            return;
        }
        if near.iter().any(|owner| !self.contents.in_shell.contains(owner)) {
            near.retain(|owner| self.contents.routes_of.contains_key(owner));
        }
        near.extend(near.clone().into_iter().flat_map(|owner| edges.users(owner).take(MAX_NEIGHBOURS)));
        for _ in 0..NAVIGATION_DEPTH {
            let methods = |node: Node| {
                self.project[node.file].facts.members(node.decl).map(move |(decl, _)| Node { decl, ..node })
            };
            let used = near.iter().flat_map(|&node| edges.uses(node).chain(methods(node)));
            // Another component's navigations wait for a click of their own.
            near.extend(used.filter(|&node| !self.project.decl(node).has_markup()).collect::<Vec<_>>());
        }
        for (from, exit) in state.navigations.extract_if(.., |(_, exit)| near.contains(&exit.node)).collect::<Vec<_>>()
        {
            self.take(state, &exit, from, drive.at, 0);
        }
    }

    /// The firmest owners of something, among those on the screens reached so far.
    fn clicked(&self, state: &State, sought: SoughtId) -> std::vec::IntoIter<&super::Owner> {
        let is_on_screen = |routes: &Vec<RouteId>| {
            routes.iter().any(|route| state.sure.contains(route) || state.redirected.contains_key(route))
        };
        let is_in_sight = |owner: &&super::Owner| {
            self.contents.in_shell.contains(&owner.node)
                || self.contents.routes_of.get(&owner.node).is_some_and(is_on_screen)
        };
        let mut owners: Vec<_> = self.index.owners[sought].iter().filter(is_in_sight).collect();
        let firmest = owners.iter().map(|owner| owner.firmness).fold(Firmness::Part, Ord::max);
        owners.retain(|owner| owner.firmness >= firmest.min(Firmness::String));
        owners.into_iter()
    }

    /// The screens and layouts that hold the firmest owners of something, and how firm those are.
    fn homes(&self, sought: SoughtId) -> (BTreeSet<RouteId>, Firmness) {
        let owners = &self.index.owners[sought];
        let is_shown = |route: &RouteId| {
            self.is_ours(&self.graph.routes.all[*route]) && !self.graph.routes.all[*route].is_backend()
        };
        let routes_of = |owner: &super::Owner| {
            self.contents.routes_of.get(&owner.node).into_iter().flatten().copied().filter(is_shown)
        };
        let placed = owners
            .iter()
            .filter(|owner| routes_of(owner).next().is_some() || self.contents.in_shell.contains(&owner.node));
        let firmest = placed.map(|owner| owner.firmness).max().unwrap_or(Firmness::PartOfString);
        (
            owners.iter().filter(|owner| owner.firmness >= firmest.min(Firmness::String)).flat_map(routes_of).collect(),
            firmest,
        )
    }

    /// Whether it is now known where the spec finds this. If only a new screen explains it, the spec reaches that one.
    fn settle(&self, state: &mut State, drive: &Drive, sought: SoughtId, is_last_round: bool) -> bool {
        let (homes, firmest) = state.homes[&sought].clone();
        let is_at_hand = |owner: &super::Owner| {
            let is_on_screen = self
                .contents
                .routes_of
                .get(&owner.node)
                .is_some_and(|routes| routes.iter().any(|route| state.sure.contains(route)));
            is_on_screen && owner.firmness >= firmest.min(Firmness::Part)
                || self.contents.in_shell.contains(&owner.node) && owner.firmness >= firmest
        };
        if self.index.owners[sought].iter().any(is_at_hand) {
            return true;
        }
        let through = |ways: &BTreeMap<RouteId, Vec<RouteId>>| {
            homes.iter().filter_map(|home| ways.get(home)).flatten().copied().collect::<BTreeSet<_>>()
        };
        let is_firm = firmest >= Firmness::String || drive.sought.kind != SoughtKind::Text;
        // Part of a longer text may be anything, data included. It counts only on a screen that is near.
        let is_last_round = is_last_round && (is_firm || drive.sought.pattern.contains(' '));
        let mut reached = [through(&state.redirected), through(&state.linked)]
            .into_iter()
            .find(|routes| !routes.is_empty())
            .unwrap_or_default();
        if reached.is_empty() && (is_last_round || is_firm && homes.len() == 1) {
            reached = homes;
        }
        if !is_firm && reached.len() > MAX_WEAK_SCREENS {
            return false;
        }
        let value = shown(drive.sought.pattern.trim_matches(HOLE));
        for &route in &reached {
            let arrival = Arrival { means: Means::Evidence, value: value.clone(), at: drive.at };
            if reached.len() <= MAX_WEAK_SCREENS && is_firm {
                self.arrive(state, route, arrival)
            } else {
                self.pass_by(state, route, arrival, 0)
            }
        }
        !reached.is_empty()
    }

    fn click(&self, state: &mut State, drive: &Drive, sought: SoughtId) {
        for owner in self.clicked(state, sought).filter(|owner| !owner.links.is_empty()) {
            let on_screen = self
                .contents
                .routes_of
                .get(&owner.node)
                .into_iter()
                .flatten()
                .copied()
                .filter(|route| state.sure.contains(route) || state.arrivals.contains_key(route));
            let places: Vec<_> =
                on_screen.map(Some).chain(self.contents.in_shell.contains(&owner.node).then_some(None)).collect();
            for (from, target) in
                places.into_iter().flat_map(|from| owner.links.iter().map(move |target| (from, target)))
            {
                for route in self.destinations(target, from) {
                    self.arrive(
                        state,
                        route,
                        Arrival {
                            means: Means::Link,
                            value: shown(drive.sought.pattern.trim_matches(HOLE)),
                            at: drive.at,
                        },
                    );
                }
            }
        }
    }
}

fn add_once(routes: &mut Vec<RouteId>, route: RouteId) {
    if !routes.contains(&route) {
        routes.push(route);
    }
}
