//! The redirects, navigations and links that lead on from where a spec is.

use std::collections::BTreeSet;

use super::{MAX_FORWARDS, State, Walk, add_once};
use crate::eval::{Drive, SoughtKind};
use crate::graph::routes::{RouteId, RouteKind};
use crate::pattern::{HOLE, has_hole, letter_count, shown};
use crate::project::{At, Node};
use crate::reach::contents::{Exit, ExitKind};
use crate::reach::owners::{Firmness, SoughtId};
use crate::reach::{Arrival, Means, Owner};

/// How many uses below a clicked component, or its parent, a navigation may lie.
const NAVIGATION_DEPTH: usize = 2;
const MAX_NEIGHBOURS: usize = 64;

impl Walk<'_> {
    pub(super) fn shows_nothing(&self, route: RouteId) -> bool {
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

    pub(super) fn take_exits(&self, state: &mut State, exits: &[Exit], from: Option<RouteId>, at: At, forwards: u32) {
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

    pub(super) fn note_links(&self, state: &mut State, exits: &[Exit], from: Option<RouteId>) {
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
    pub(super) fn navigate(&self, state: &mut State, drive: &Drive, sought: SoughtId) {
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

    pub(super) fn click(&self, state: &mut State, drive: &Drive, sought: SoughtId) {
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

    /// The firmest owners of something, among those on the screens reached so far.
    fn clicked(&self, state: &State, sought: SoughtId) -> std::vec::IntoIter<&Owner> {
        let is_on_screen = |routes: &Vec<RouteId>| {
            routes.iter().any(|route| state.sure.contains(route) || state.redirected.contains_key(route))
        };
        let is_in_sight = |owner: &&Owner| {
            self.contents.in_shell.contains(&owner.node)
                || self.contents.routes_of.get(&owner.node).is_some_and(is_on_screen)
        };
        let mut owners: Vec<_> = self.index.owners[sought].iter().filter(is_in_sight).collect();
        let firmest = owners.iter().map(|owner| owner.firmness).fold(Firmness::Part, Ord::max);
        owners.retain(|owner| owner.firmness >= firmest.min(Firmness::String));
        owners.into_iter()
    }
}
