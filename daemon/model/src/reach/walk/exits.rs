//! The redirects, navigations and links that lead on from where a spec is.

use std::sync::Arc;

use base::pattern::has_hole;
use facts::{At, Drive, Node, SoughtKind};
use rustc_hash::FxHashSet;

use super::{MAX_FORWARDS, Walk};
use crate::graph::routes::RouteId;
use crate::reach::exits::{Exit, ExitKind, destinations};
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means, Owner};

/// How many uses below a clicked component, or its parent, a navigation may lie.
const NAVIGATION_DEPTH: usize = 2;
const MAX_NEIGHBOURS: usize = 64;

impl<'a> Walk<'a> {
    pub(super) fn take_exits(&mut self, exits: &[Arc<Exit>], from: Option<RouteId>, at: At, forwards: u32) {
        let stage = from.map(|from| (from, &self.reach.stages[from]));
        // What a page's own code does may need no click that is seen here.
        let acts = self.clicks || stage.is_none_or(|(_, stage)| stage.shows_nothing);
        for exit in exits.iter().take_while(|exit| exit.kind <= ExitKind::Navigation) {
            let is_own = stage.is_none_or(|(route, stage)| stage.is_own(route, exit));
            if exit.kind == ExitKind::Redirect || !exit.is_labelled && is_own && acts {
                // A redirect deep in shared code is a doubt already, and what might follow it a greater one.
                self.take(exit, from, at, if is_own { forwards } else { MAX_FORWARDS });
            }
        }
    }

    fn take(&mut self, exit: &Exit, from: Option<RouteId>, at: At, forwards: u32) {
        for &route in exit.destinations(self.model, from).iter() {
            if !self.is_ours(&route) || !self.taken.insert((route, forwards)) {
                continue;
            }
            let arrival = Arrival { means: Means::Redirect, cause: Cause::Route(from), at };
            // A route that has nothing to show and one way on surely takes it.
            let is_sure = |from: RouteId| {
                let stage = &self.reach.stages[from];
                self.sure.contains(from) && stage.shows_nothing && stage.exits.len() == 1
            };
            if from.is_some_and(is_sure) { self.arrive(route, arrival) } else { self.pass_by(route, arrival, forwards) }
        }
    }

    pub(super) fn note_links(&mut self, exits: &'a [Arc<Exit>], from: Option<RouteId>) {
        for exit in exits {
            match exit.kind {
                ExitKind::Navigation => self.navigations.push((from, exit)),
                ExitKind::Link => self.links.push((from, exit)),
                ExitKind::Redirect | ExitKind::UnlabelledLink => {}
            }
            let is_from_data =
                exit.kind == ExitKind::UnlabelledLink || exit.kind == ExitKind::Navigation && has_hole(&exit.target);
            for &route in exit.destinations(self.model, from).iter() {
                if self.is_ours(&route) {
                    self.linked.add(route, || self.model.graph.routes.lineage(route));
                    self.unlabelled.extend(is_from_data.then_some(route));
                }
            }
        }
    }

    /// Takes the navigations in the code around what the spec clicks: a form's handler, or the hook that it calls.
    pub(super) fn navigate(&mut self, drive: &Drive) {
        let mut owners: Vec<_> = self.clicked(drive).into_iter().map(|owner| owner.node).collect();
        owners.dedup();
        // A nameless link inside something that has a name may be any of its links.
        if !drive.may_be_link && self.clicks_any_link {
            for (from, exit) in self.links.extract_if(.., |(_, exit)| owners.contains(&exit.node)).collect::<Vec<_>>() {
                self.take(exit, from, drive.at, 0);
            }
        }
        // A class around what is clicked belongs to a card or a button that is used everywhere.
        if drive.sought.kind == SoughtKind::Class && !drive.may_be_link || self.navigations.is_empty() {
            return;
        }
        if owners.iter().any(|&owner| !self.is_in_shell(owner)) {
            owners.retain(|&owner| self.reach.hosts(owner).next().is_some());
        }
        let near = self.code_around(owners);
        for (from, exit) in self.navigations.extract_if(.., |(_, exit)| near.contains(&exit.node)).collect::<Vec<_>>() {
            self.take(exit, from, drive.at, 0);
        }
    }

    fn code_around(&self, owners: Vec<Node>) -> FxHashSet<Node> {
        let (project, edges) = (&self.model.project, &self.model.graph.edges);
        let parents = owners.iter().flat_map(|&owner| edges.users(project, owner).take(MAX_NEIGHBOURS));
        let mut near: FxHashSet<_> = parents.chain(owners.iter().copied()).collect();
        let mut level: Vec<_> = near.iter().copied().collect();
        for _ in 0..NAVIGATION_DEPTH {
            let methods =
                |node: Node| project.outline(node.file).members(node.decl).map(move |(decl, _)| Node { decl, ..node });
            let used = level.iter().flat_map(|&node| edges.uses(node).chain(methods(node)));
            // Another component's navigations wait for a click of their own.
            level = used.filter(|&node| !project.heading(node).has_markup && near.insert(node)).collect();
        }
        near
    }

    pub(super) fn click(&mut self, drive: &Drive) {
        for owner in self.clicked(drive).into_iter().filter(|owner| !owner.links.is_empty()) {
            let on_screen = self
                .reach
                .hosts(owner.node)
                .filter(|&route| self.sure.contains(route) || self.arrivals.contains_key(&route));
            let places: Vec<_> = on_screen.map(Some).chain(self.is_in_shell(owner.node).then_some(None)).collect();
            for (from, target) in
                places.into_iter().flat_map(|from| owner.links.iter().map(move |target| (from, target)))
            {
                for &route in destinations(self.model, target, from).iter() {
                    if self.is_ours(&route) {
                        self.arrive(
                            route,
                            Arrival { means: Means::Link, cause: Cause::Sought(drive.sought), at: drive.at },
                        );
                    }
                }
            }
        }
    }

    /// The firmest owners of something, among those on the screens reached so far.
    fn clicked(&self, drive: &Drive) -> Vec<&'a Owner> {
        let is_on_screen = |route: RouteId| self.sure.contains(route) || self.redirected.parts.contains_key(&route);
        let is_in_sight =
            |owner: &&Owner| self.is_in_shell(owner.node) || self.reach.hosts(owner.node).any(is_on_screen);
        let owners = self.reach.owners(drive.sought).iter();
        let firm: Vec<_> =
            owners.clone().filter(|owner| owner.firmness >= Firmness::String).filter(is_in_sight).collect();
        if firm.is_empty() {
            owners.filter(|owner| owner.firmness == Firmness::Part).filter(is_in_sight).collect()
        } else {
            firm
        }
    }

    fn is_in_shell(&self, owner: Node) -> bool {
        self.shell.owners.binary_search(&owner).is_ok()
    }
}
