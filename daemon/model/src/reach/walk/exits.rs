//! The redirects, navigations and links that lead on from where a spec is.

use std::sync::Arc;

use base::pattern::has_hole;
use facts::url::is_computed;
use facts::{At, Drive, Node, Role, SoughtKind};
use rustc_hash::FxHashSet;

use super::{Onward, Walk};
use crate::Model;
use crate::graph::routes::RouteId;
use crate::reach::exits::{Exit, ExitKind, destinations};
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means, Owner, Why};

/// How many uses below a clicked component, or its parent, a navigation is taken. A deeper one is in doubt.
const NAVIGATION_DEPTH: usize = 2;

impl<'a> Walk<'a> {
    pub(super) fn take_exits(&mut self, exits: &[Arc<Exit>], from: Option<RouteId>, at: At) {
        let stage = from.map(|from| (from, &self.reach.stages[from]));
        // What a page's own code does may need no click that is seen here.
        let acts = self.clicks || stage.is_none_or(|(_, stage)| stage.shows_nothing);
        for exit in exits.iter().take_while(|exit| exit.kind <= ExitKind::Navigation) {
            let is_own = stage.is_none_or(|(route, stage)| stage.is_own(route, exit));
            if exit.kind < ExitKind::Navigation || !exit.is_labelled && is_own && acts {
                // A redirect deep in shared code is a doubt already, and what might follow it a greater one.
                self.take(exit, from, at, if is_own { Onward::Follow } else { Onward::Stop });
            }
        }
    }

    pub(super) fn take(&mut self, exit: &Exit, from: Option<RouteId>, at: At, onward: Onward) {
        for &route in exit.destinations(self.model, from).iter() {
            if !self.is_ours(&route) || !self.taken.insert((route, onward)) {
                continue;
            }
            let arrival = Arrival { means: Means::Redirect, cause: Cause::Route(from), at };
            // A route that has nothing to show and one way on surely takes it.
            let is_sure = |from: RouteId| {
                let stage = &self.reach.stages[from];
                self.sure.contains(from)
                    && stage.shows_nothing
                    && stage.exits.iter().filter(|exit| exit.kind != ExitKind::Mention).count() == 1
            };
            if from.is_some_and(is_sure) { self.arrive(route, arrival) } else { self.pass_by(route, arrival, onward) }
        }
    }

    pub(super) fn note_links(&mut self, exits: &'a [Arc<Exit>], from: Option<RouteId>) {
        for exit in exits {
            match exit.kind {
                ExitKind::Navigation => self.navigations.push((from, exit)),
                ExitKind::Link => self.links.push((from, exit)),
                // The shell names paths to match them, and what it hands on would connect everything.
                ExitKind::Mention if from.is_none() => continue,
                ExitKind::Redirect | ExitKind::Rewrite | ExitKind::UnlabelledLink | ExitKind::Mention => {}
            }
            let is_from_data =
                exit.kind == ExitKind::UnlabelledLink || exit.kind == ExitKind::Navigation && has_hole(&exit.target);
            for &route in exit.destinations(self.model, from).iter() {
                if self.is_ours(&route) {
                    self.linked.add(route, || self.model.graph.routes.lineage(route));
                    match exit.kind {
                        ExitKind::Mention if exit.is_by_name() => self.handed_names.insert(route),
                        ExitKind::Mention => !exit.is_published && self.handed_paths.insert(route),
                        _ => is_from_data && self.unlabelled.insert(route),
                    };
                }
            }
        }
    }

    /// Takes the navigations in the code around what the spec clicks: a form's handler, or the hook that it calls.
    pub(super) fn navigate(&mut self, drive: &Drive) {
        // A nameless link inside something that has a name may be any of its links.
        if self.around_nameless_links.contains(&drive.sought) {
            let owners: Vec<_> = self.clicked(drive).into_iter().map(|owner| owner.node).collect();
            for (from, exit) in self.links.extract_if(.., |(_, exit)| owners.contains(&exit.node)).collect::<Vec<_>>() {
                self.take(exit, from, drive.at, Onward::Follow);
            }
        }
        for owner in self.handlers(drive) {
            let near = self.model.project.notes.recall(("code around", owner), || code_around(self.model, owner));
            for (from, exit) in
                self.navigations.extract_if(.., |(_, exit)| near.contains(&exit.node)).collect::<Vec<_>>()
            {
                self.take(exit, from, drive.at, Onward::Follow);
            }
        }
    }

    /// The navigations that are left, and that the clicked component may call at any depth.
    pub(super) fn doubt_navigations(&mut self, drive: &Drive) {
        let (model, handlers) = (self.model, self.handlers(drive));
        if handlers.is_empty() {
            return;
        }
        let is_behind = |(_, exit): &mut (Option<RouteId>, &Exit)| {
            !model.project.heading(exit.node).has_markup && {
                let callers = model.project.notes.recall(("callers", exit.node), || callers(model, exit.node));
                handlers.iter().any(|handler| callers.contains(handler))
            }
        };
        for (from, exit) in self.navigations.extract_if(.., is_behind).collect::<Vec<_>>() {
            for &route in exit.destinations(model, from).iter() {
                self.doubt(route, drive.at, Why::MayNavigate(drive.sought));
            }
        }
    }

    /// The declarations whose code may handle a click, if there is any navigation for them to make.
    fn handlers(&self, drive: &Drive) -> Vec<Node> {
        // A class around what is clicked belongs to a card or a button that is used everywhere.
        if drive.sought.kind == SoughtKind::Class && !drive.may_be_link || self.navigations.is_empty() {
            return Vec::new();
        }
        let mut owners: Vec<_> = self.clicked(drive).into_iter().map(|owner| owner.node).collect();
        owners.dedup();
        if owners.iter().any(|&owner| !self.is_in_shell(owner)) {
            owners.retain(|&owner| self.reach.hosts(owner).next().is_some());
        }
        owners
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
                if is_computed(target) {
                    self.click_computed_link(drive);
                    continue;
                }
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

    /// A link whose target comes from a property or from data may lead to whatever the screen hands on.
    fn click_computed_link(&mut self, drive: &Drive) {
        let handed = [std::mem::take(&mut self.handed_names), std::mem::take(&mut self.handed_paths)];
        for route in handed.into_iter().flatten() {
            let arrival = Arrival { means: Means::DataLink, cause: Cause::Sought(drive.sought), at: drive.at };
            self.pass_by(route, arrival, Onward::Follow);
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

fn code_around(model: &Model, owner: Node) -> FxHashSet<Node> {
    let (project, edges) = (&model.project, &model.graph.edges);
    let mut near: FxHashSet<_> = edges.users(project, owner).chain([owner]).collect();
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

/// The code that calls a helper, up to the first components.
fn callers(model: &Model, helper: Node) -> FxHashSet<Node> {
    let (project, edges) = (&model.project, &model.graph.edges);
    let (mut pending, mut found) = (vec![helper], FxHashSet::default());
    while let Some(node) = pending.pop() {
        let heading = project.heading(node);
        if !heading.has_markup && !matches!(heading.role, Role::Entry(_)) {
            pending.extend(edges.users(project, node).filter(|&user| found.insert(user)));
        }
    }
    found
}
