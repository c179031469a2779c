//! The redirects, navigations and links that lead on from where a spec is.

use std::sync::Arc;

use base::pattern::has_hole;
use base::repo_path::{file_name, parent, stem};
use facts::symbols::has_symbol;
use facts::url::is_computed;
use facts::{At, DEFAULT, Drive, Filling, Node, Role, SoughtKind, provided_name};
use rustc_hash::FxHashSet;

use super::{Onward, Walk};
use crate::Model;
use crate::graph::routes::{RouteId, RouteKind};
use crate::reach::exits::{Exit, ExitKind, destinations, is_only_a_shape, is_only_carried};
use crate::reach::owners::Firmness;
use crate::reach::triggers::Distance;
use crate::reach::{Arrival, Cause, Means, Owner, Why, sources};

/// How many declarations may lie between a component's name and its link or navigation.
const MAX_WRAPPERS: usize = 2;

impl<'a> Walk<'a> {
    pub(super) fn take_exits(&mut self, exits: &[Arc<Exit>], from: Option<RouteId>, at: At) {
        let stage = from.map(|from| (from, &self.reach.stages[from]));
        // What a page's own code does may need no click that is seen here.
        let acts = self.clicks || stage.is_none_or(|(_, stage)| stage.shows_nothing);
        // Finding a configured redirect has followed it, with the URL's own parameters. Without them it leads anywhere.
        let is_followed = from.is_some_and(|from| from.forwards_by_parameter());
        for exit in exits.iter().take_while(|exit| exit.kind <= ExitKind::Navigation) {
            if is_followed && exit.kind == ExitKind::Redirect && exit.target.starts_with('/') {
                continue;
            }
            let is_own = stage.is_none_or(|(route, stage)| stage.is_own(route, exit));
            // A plain function that a route's entry names is a guard or a resolver, which runs on every visit.
            let is_a_guard = || {
                let heading = self.model.project.heading(exit.node);
                from.is_some_and(|from| from.is_in_table)
                    && !heading.has_markup
                    && heading.role == Role::Plain
                    && self.model.project.nature(exit.node.file).is_script()
                    && heading.name.starts_with(char::is_lowercase)
                    && &*heading.name != DEFAULT
            };
            if exit.kind < ExitKind::Navigation || !exit.is_labelled && is_own && (acts || is_a_guard()) {
                // A redirect deep in shared code is a doubt already, and what might follow it a greater one.
                self.take(exit, from, at, if is_own { Onward::Follow } else { Onward::Stop });
            }
        }
    }

    pub(super) fn take(&mut self, exit: &Exit, from: Option<RouteId>, at: At, onward: Onward) {
        let destinations = exit.destinations(self.model, from);
        let is_open = exit.is_computed() || destinations.iter().any(|route| route.is_catch_all());
        self.goes_by_data |= is_open && from.is_some() && onward == Onward::Follow;
        if let Some(from) =
            from.filter(|_| exit.kind == ExitKind::Redirect && exit.is_computed() && onward == Onward::Follow)
        {
            self.doubt_pages_below(from, at);
        }
        // A route that has nothing to show and one way on surely takes it.
        let is_sure = from.is_some_and(|from| {
            let stage = &self.reach.stages[from];
            self.sure.contains(from)
                && stage.shows_nothing
                && stage.exits.iter().filter(|exit| exit.kind < ExitKind::Mention).count() == 1
        });
        let is_a_guess = exit.is_a_guess || from.is_some_and(|from| self.is_guessed(from));
        for &route in destinations.iter() {
            let is_a_guess = is_a_guess || is_only_carried(self.model, &exit.target, from, route);
            if !self.is_ours(&route) || !self.taken.insert((route, onward, is_sure, is_a_guess)) {
                continue;
            }
            let arrival = Arrival::new(Means::Redirect, Cause::Route(from), at).guessed_if(is_a_guess, Why::Guessed);
            if is_sure { self.arrive(route, arrival) } else { self.pass_by(route, arrival, onward) }
        }
    }

    /// A section that redirects to a computed target may open any of its own pages, such as the tab that was last used.
    fn doubt_pages_below(&mut self, section: RouteId, at: At) {
        let screens = self.model.graph.routes.screens().iter().filter(|screen| screen.is_a_tab_of(&section));
        screens.for_each(|&page| self.doubt(page, at, Why::MayBeForwardedBelow));
    }

    /// The same for one that a screen of the spec's may redirect to, unless the spec is seen on one of those pages.
    pub(super) fn doubt_passed_sections(&mut self) {
        let is_open = |&(section, arrival): &(&RouteId, &Arrival)| {
            let stage = &self.reach.stages[*section];
            matches!(arrival.cause, Cause::Route(Some(from)) if self.sure.contains(from))
                && stage.may_show_nothing
                && stage.forwards_to.contains(&None)
                && !self.arrivals.keys().any(|known| known.is_a_tab_of(section))
        };
        let open =
            Vec::from_iter(self.arrivals.iter().filter(is_open).map(|(&section, arrival)| (section, arrival.at)));
        open.into_iter().for_each(|(section, at)| self.doubt_pages_below(section, at));
    }

    pub(super) fn note_links(&mut self, exits: &'a [Arc<Exit>], from: Option<RouteId>) {
        for exit in exits {
            match exit.kind {
                ExitKind::Navigation => self.navigations.push((from, exit)),
                ExitKind::Link => self.links.push((from, exit)),
                // The shell names paths to match them, and what it hands on would connect everything.
                ExitKind::Mention | ExitKind::Echo if from.is_none() => continue,
                ExitKind::Mention | ExitKind::Echo => {
                    self.handed.extend((!exit.is_published && exit.leads_to_a_screen()).then_some((from, &**exit)));
                    if exit.kind == ExitKind::Echo {
                        continue;
                    }
                }
                ExitKind::Submission => continue,
                ExitKind::Fragment => {
                    for &fragment in exit.fixed_destinations() {
                        if self.fragments.insert(fragment) {
                            self.note_links(&self.reach.stages[fragment].exits, from);
                        }
                    }
                    continue;
                }
                ExitKind::View => {
                    self.shows_a_view |= from.is_some();
                    continue;
                }
                ExitKind::UnlabelledLink => self.unlabelled_links.push((from, exit)),
                ExitKind::Redirect | ExitKind::Rewrite => {}
            }
            if exit.kind == ExitKind::UnlabelledLink && exit.is_computed() {
                let app = from.map(|screen| screen.package);
                self.with_computed_links.extend(app);
                self.with_links_from_data.extend(app.filter(|_| exit.is_named_by_data));
            }
            let is_from_data =
                exit.kind == ExitKind::UnlabelledLink || exit.kind == ExitKind::Navigation && has_hole(&exit.target);
            for &route in exit.destinations(self.model, from).iter() {
                if self.is_ours(&route) {
                    self.linked.add(route, || self.model.graph.routes.lineage(route));
                    // A click on data may lead further than a link that has other wording.
                    let is_a_guess = exit.is_a_guess || is_only_carried(self.model, &exit.target, from, route);
                    if !(is_a_guess || exit.kind == ExitKind::Link && self.goes_by_data) {
                        self.firmly_near.insert(route);
                    }
                    let shows_data =
                        !exit.is_on_a_button && exit.filling.is_some_and(|filling| filling < Filling::Slot);
                    self.named_by_data.extend((exit.is_named_by_data || shows_data).then_some(route));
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
        for (from, exit) in self.set_off(drive, Distance::Near) {
            self.take(exit, from, drive.at, Onward::Follow);
        }
    }

    /// The navigations that are left, and that the clicked component may call at any depth. A path that the component
    /// itself hands to other code may be given to a router that is not known.
    pub(super) fn doubt_navigations(&mut self, drive: &Drive) {
        let plain = self.clicked(drive).into_iter().filter(|owner| owner.links.iter().all(|to| is_only_a_shape(to)));
        let is_handed = |exit: &&Exit| exit.kind == ExitKind::Mention && exit.leads_to_a_screen();
        let handed = plain.flat_map(|owner| self.exits_of(owner.node)).filter(is_handed);
        let mut exits = Vec::from_iter(handed.map(|exit| (None, exit)));
        exits.extend(self.set_off(drive, Distance::Behind));
        exits.extend(self.exits_inside(drive));
        exits.extend(self.exits_of_inner_components(drive));
        self.doubt_taken(drive, exits);
    }

    /// Code may navigate as soon as a field is filled in, as for a search or a one-time code.
    pub(super) fn doubt_handlers_of_a_field(&mut self, drive: &Drive) {
        let mut owners = self.clicked(drive);
        // A layout's menu may have an entry of the field's name.
        let is_a_screens = |owner: &&Owner| {
            self.reach.hosts(owner.node).any(|route| route.kind == RouteKind::Screen && self.sure.contains(route))
        };
        if owners.iter().any(is_a_screens) {
            owners.retain(is_a_screens);
        }
        let handlers = owners.into_iter().flat_map(|owner| self.own_handlers(owner.node));
        self.doubt_navigations_in(&handlers.collect(), drive.at, Why::FillsIn(drive.sought));
    }

    /// A component, its helpers, and for a template the methods of its class.
    pub(super) fn own_handlers(&self, node: Node) -> impl Iterator<Item = Node> + use<'a> {
        self.triggered_at(node, Distance::Near)
            .filter(move |&other| sources::are_halves(node, other))
            .chain(sources::helpers(self.model, node))
            .chain([node])
    }

    /// But for those that are written on an element with all its wording.
    pub(super) fn doubt_navigations_in(&mut self, handlers: &FxHashSet<Node>, at: At, why: Why) {
        let may_be_taken = |exit: &Exit| !exit.is_labelled || exit.filling.is_some() || matches!(why, Why::FillsIn(_));
        let navigations = self.navigations.iter().copied().take_while(|_| !handlers.is_empty());
        for (from, exit) in
            Vec::from_iter(navigations.filter(|(_, it)| handlers.contains(&it.node) && may_be_taken(it)))
        {
            // An endpoint that fits beside a screen, or whose path only stands near, does so by chance.
            let is_meant =
                |route: &&RouteId| route.kind == RouteKind::Screen || !(exit.is_a_guess || exit.leads_to_a_screen());
            exit.destinations(self.model, from).iter().filter(is_meant).for_each(|&route| self.doubt(route, at, why));
        }
    }

    /// What answers a page's request may send the browser on, as htmx lets it.
    pub(super) fn doubt_redirects_of_fragments(&mut self) {
        let Some(at) = self.trace.first_click() else { return };
        for fragment in std::mem::take(&mut self.fragments) {
            for exit in self.reach.stages[fragment].exits.iter().take_while(|exit| exit.kind <= ExitKind::Navigation) {
                if !self.model.project.heading(exit.node).has_markup {
                    exit.fixed_destinations().iter().for_each(|&route| self.doubt(route, at, Why::MayBeForwarded));
                }
            }
        }
    }

    /// A nameless button or link in something that has a name may be a child component's.
    fn exits_inside(&self, drive: &Drive) -> Vec<(Option<RouteId>, &'a Exit)> {
        let mut exits = Vec::new();
        if self.around_nameless_buttons.contains(&drive.sought) {
            exits.extend(&self.navigations);
        }
        if self.around_nameless_links.contains(&drive.sought) {
            exits.extend(&self.links);
        }
        if !exits.is_empty() {
            let owners = self.clicked(drive).into_iter();
            let children: FxHashSet<_> = owners.flat_map(|owner| self.model.graph.edges.uses(owner.node)).collect();
            exits.retain(|(_, exit)| children.contains(&exit.node));
        }
        exits
    }

    /// An id may stand on a component, or on a box around one, that has the link or the button.
    fn exits_of_inner_components(&self, drive: &Drive) -> Vec<(Option<RouteId>, &'a Exit)> {
        let Model { project, graph, .. } = self.model;
        let mut inner = FxHashSet::default();
        let owners = self.clicked(drive).into_iter().filter(|owner| drive.may_be_link && owner.links.is_empty());
        for (owner, tag) in owners.flat_map(|owner| owner.inner.iter().map(move |tag| (owner, tag))) {
            // A default export goes by its file or its folder, and a selector or an import may add a word.
            let is_meant = |child: &Node| {
                let names = [&*project.heading(*child).name, stem(&child.file), file_name(parent(&child.file))];
                let names = names.map(|name| provided_name(name.trim_end_matches("Component")));
                names.iter().any(|name| !name.is_empty() && (tag.ends_with(&**name) || tag.starts_with(&**name)))
            };
            inner.extend(graph.edges.uses(owner.node).filter(is_meant));
        }
        // It may be wrapped, have its template apart, or navigate through a hook. Its own children are not clicked.
        let has_markup = |node: Node| project.heading(node).has_markup;
        for _ in 0..MAX_WRAPPERS {
            let parts =
                |&node: &Node| graph.edges.uses(node).filter(move |&used| !has_markup(node) || !has_markup(used));
            inner.extend(Vec::from_iter(inner.iter().flat_map(parts)));
        }
        let navigations = self.navigations.iter().copied().filter(|(_, exit)| inner.contains(&exit.node));
        let is_a_link = |exit: &&Exit| matches!(exit.kind, ExitKind::Link | ExitKind::UnlabelledLink);
        let links = inner.iter().flat_map(|&node| self.exits_of(node)).filter(is_a_link);
        navigations.chain(links.map(|exit| (None, exit))).collect()
    }

    /// A template that is not traced may take a link's target from the constants that give the routes their paths.
    /// Any other path it has to spell, or be handed by its route.
    pub(super) fn doubt_links_of_views(&mut self) {
        let Model { project, graph, .. } = self.model;
        let Some(at) = self.trace.first_click().filter(|_| self.shows_a_view) else { return };
        for &route in graph.routes.ids().iter().filter(|route| route.is_backend()) {
            let entry = graph.routes.entries[route].and_then(|node| project.heading(node).entry());
            if entry.is_some_and(|entry| entry.paths.iter().any(|path| has_symbol(path))) {
                self.doubt(route, at, Why::ClicksInAView);
            }
        }
    }

    /// Removes the navigations that a click may set off from those not taken so far.
    fn set_off(&mut self, drive: &Drive, distance: Distance) -> Vec<(Option<RouteId>, &'a Exit)> {
        let nodes =
            FxHashSet::from_iter(self.handlers(drive).into_iter().flat_map(|at| self.triggered_at(at, distance)));
        if nodes.is_empty() {
            return Vec::new();
        }
        self.navigations.extract_if(.., |(_, exit)| nodes.contains(&exit.node)).collect()
    }

    /// The declarations that navigate on a click in this one.
    pub(super) fn triggered_at(&self, owner: Node, distance: Distance) -> impl Iterator<Item = Node> + use<'a> {
        let in_file = self.reach.triggered.items(owner.file);
        let first = in_file.partition_point(|it| (it.owner.decl, it.distance) < (owner.decl, distance));
        in_file[first..]
            .iter()
            .take_while(move |it| (it.owner, it.distance) == (owner, distance))
            .map(|it| it.navigation)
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
        let linking = Vec::from_iter(self.clicked(drive).into_iter().filter(|owner| !owner.links.is_empty()));
        if linking.is_empty() {
            return self.click_label(drive);
        }
        let landings = self.landings_of(drive.sought);
        for owner in linking {
            let places = self.places_of(owner.node);
            for (from, target) in
                places.into_iter().flat_map(|from| owner.links.iter().map(move |target| (from, target)))
            {
                if is_computed(target) {
                    self.click_computed_link(drive, owner.node);
                    continue;
                }
                let is_a_guess = is_only_a_shape(target) || from.is_some_and(|from| self.is_guessed(from));
                let arrival = Arrival::new(Means::Link, Cause::Sought(drive.sought), drive.at);
                for &route in self.on_the_way(&destinations(self.model, target, from), landings.as_ref()) {
                    if self.is_ours(&route) {
                        let is_a_guess = is_a_guess || is_only_carried(self.model, target, from, route);
                        self.arrive(route, arrival.clone().guessed_if(is_a_guess, Why::Guessed));
                    }
                }
            }
        }
    }

    /// The routes reached so far that hold a declaration, with `None` for the shell.
    pub(super) fn places_of(&self, node: Node) -> Vec<Option<RouteId>> {
        let is_reached = |route: &RouteId| self.is_on_screen(*route) || self.arrivals.contains_key(route);
        self.reach.hosts(node).filter(is_reached).map(Some).chain(self.is_in_shell(node).then_some(None)).collect()
    }

    /// The firmest owners of something, among those on the screens reached so far.
    pub(super) fn clicked(&self, drive: &Drive) -> Vec<&'a Owner> {
        let is_in_sight = |owner: &&Owner| self.is_in_sight(owner.node);
        let find = || {
            let owners = self.reach.owners(drive.sought).iter();
            let firm: Vec<_> =
                owners.clone().filter(|owner| owner.firmness >= Firmness::String).filter(is_in_sight).collect();
            if firm.is_empty() {
                owners.filter(|owner| owner.firmness == Firmness::Part).filter(is_in_sight).collect()
            } else {
                firm
            }
        };
        let sight = (self.sure_count, self.redirected.parts.len());
        self.clicked.borrow_mut().entry((drive.sought, sight)).or_insert_with(find).clone()
    }

    pub(super) fn is_in_sight(&self, node: Node) -> bool {
        self.reach.hosts(node).any(|route| self.is_on_screen(route)) || self.is_in_shell(node)
    }

    fn is_on_screen(&self, route: RouteId) -> bool {
        self.sure.contains(route) || self.redirected.shown.contains(route)
    }

    pub(super) fn exits_of(&self, node: Node) -> impl Iterator<Item = &'a Exit> + use<'a> {
        self.reach.exits.items(node.file).iter().filter(move |exit| exit.node == node).map(Arc::as_ref)
    }

    pub(super) fn is_in_shell(&self, owner: Node) -> bool {
        self.shell.owners.binary_search(&owner).is_ok()
    }
}
