//! Works out which routes one piece of test code reaches, from its URLs and from what it looks for.

mod data_links;
mod evidence;
mod exits;
mod fillings;
mod guards;
mod landings;
mod urls;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use base::ids::IdSet;
use facts::url::Url;
use facts::{At, Drive, Node, PackageFolder, PackageId, Purpose, SoughtId, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use self::evidence::Whereabouts;
use self::landings::Stray;
use super::Owner;
use super::addresses::Address;
use super::contents::{Contents, Guard};
use super::exits::Exit;
use super::{Arrival, Blindness, Doubt, Reach, Walked, Why};
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::{FootprintId, Model};

/// Whether the redirects of a route that is only passed by are followed too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Onward {
    Follow,
    Stop,
}

struct Walk<'a> {
    /// Its own reach is not up to date.
    model: &'a Model,
    reach: &'a Reach,
    shell: &'a Contents,
    /// The packages that its suite does not drive.
    siblings: IdSet<PackageFolder>,
    own_hosts: Vec<String>,
    trace: &'a Trace,
    clicks: bool,
    /// The things inside which it clicks a link, or a button, that has no name here.
    around_nameless_links: Vec<SoughtId>,
    around_nameless_buttons: Vec<SoughtId>,

    arrivals: BTreeMap<RouteId, Arrival>,
    /// The routes that it is taken to be on, with their layouts.
    sure: IdSet<Route>,
    /// Those of them that more than a guess, or evidence with rivals, leads to.
    firm: IdSet<Route>,
    sure_count: usize,
    /// Those that a redirect or a link from there could lead to.
    redirected: Near,
    linked: Near,
    /// Those of them that more than a guess leads to.
    firmly_near: IdSet<Route>,
    unlabelled: BTreeSet<RouteId>,
    named_by_data: BTreeSet<RouteId>,
    /// Those that a screen hands to code that is not seen, by name and by path.
    handed_names: BTreeSet<RouteId>,
    handed_paths: BTreeSet<RouteId>,
    /// The apps in which a screen that it is surely on has a link of whose target nothing is known.
    with_computed_links: BTreeSet<PackageId>,
    /// Those of them in which such a link has its wording from data too.
    with_links_from_data: BTreeSet<PackageId>,
    /// The routes whose answers a screen puts into itself.
    fragments: BTreeSet<RouteId>,
    /// Whether it is surely on a page whose template is not traced.
    shows_a_view: bool,
    /// The guards that it has not met so far.
    guards: Vec<&'a Guard>,
    /// The rewrites to a record's page that apply once the spec asks for a URL that may be a record's.
    rewrites: Vec<&'a Exit>,
    /// Whether it goes to a URL that comes from data, and nothing shows which page that is.
    goes_by_data: bool,
    strays: Vec<Stray<'a>>,
    doubts: BTreeMap<RouteId, Doubt>,
    /// Those not taken so far, each with the route that holds it.
    navigations: Vec<(Option<RouteId>, &'a Exit)>,
    links: Vec<(Option<RouteId>, &'a Exit)>,
    unlabelled_links: Vec<(Option<RouteId>, &'a Exit)>,
    /// The screens' paths and names that are given to code that is not seen.
    handed: Vec<(Option<RouteId>, &'a Exit)>,
    /// The routes that redirects have led to, to cut loops, each with whether one surely did, and whether by a guess.
    taken: FxHashSet<(RouteId, Onward, bool, bool)>,
    /// The holders of links whose targets are in doubt already, each with whether a link itself was clicked, and with
    /// how many routes were sure then.
    doubted_holders: FxHashSet<(Node, bool, usize)>,
    blindness: Vec<Blindness>,
    /// The owners of what is clicked, by how many routes were in sight.
    clicked: RefCell<FxHashMap<(SoughtId, Sight), Vec<&'a Owner>>>,
}

type Sight = (usize, usize);

/// Routes that a spec may get to.
#[derive(Default)]
struct Near {
    routes: IdSet<Route>,
    /// Those and their layouts, each with the routes on which it is shown.
    parts: FxHashMap<RouteId, Vec<RouteId>>,
    /// The keys of `parts`, for the many times that only they are asked for.
    shown: IdSet<Route>,
}

pub fn run(model: &Model, reach: &Reach, footprint: FootprintId) -> Walked {
    let (trace, setup) = (&model.suites.traces[footprint], &model.suites.setups[footprint.suite]);
    let sought_by =
        |is_meant: fn(&&Drive) -> bool| trace.drives.iter().filter(is_meant).map(|drive| drive.sought).collect();
    let walk = Walk {
        model,
        reach,
        shell: &reach.shell.value().contents,
        siblings: model.scope.binding(footprint.suite).siblings.iter().copied().collect(),
        own_hosts: setup.base_urls.iter().filter_map(|url| Url::parse(url)?.host).collect(),
        trace,
        clicks: trace.first_click().is_some(),
        around_nameless_links: sought_by(|drive| drive.holds_nameless_link && !drive.may_be_link),
        around_nameless_buttons: sought_by(|drive| drive.holds_nameless_button),
        arrivals: BTreeMap::new(),
        sure: IdSet::default(),
        firm: IdSet::default(),
        sure_count: 0,
        redirected: Near::default(),
        linked: Near::default(),
        firmly_near: IdSet::default(),
        unlabelled: BTreeSet::new(),
        named_by_data: BTreeSet::new(),
        handed_names: BTreeSet::new(),
        handed_paths: BTreeSet::new(),
        with_computed_links: BTreeSet::new(),
        with_links_from_data: BTreeSet::new(),
        fragments: BTreeSet::new(),
        shows_a_view: false,
        guards: Vec::new(),
        rewrites: Vec::new(),
        goes_by_data: false,
        strays: Vec::new(),
        doubts: BTreeMap::new(),
        navigations: Vec::new(),
        links: Vec::new(),
        unlabelled_links: Vec::new(),
        handed: Vec::new(),
        taken: FxHashSet::default(),
        doubted_holders: FxHashSet::default(),
        blindness: Vec::new(),
        clicked: RefCell::default(),
    };
    walk.run(&reach.addresses[footprint])
}

impl<'a> Walk<'a> {
    fn run(mut self, addresses: &[Address]) -> Walked {
        let (trace, searches) = (self.trace, self.searches());
        let drives = searches.iter().map(|(drive, _)| *drive);
        let blind_clicks = Vec::from_iter(drives.filter(|drive| drive.is_clicked && self.may_be_data(drive)));
        self.goes_by_data = blind_clicks.iter().any(|drive| drive.may_be_link);
        trace.urls.iter().zip(addresses).for_each(|(url, address)| self.follow_url(url, address));
        let first_visit = trace.urls.iter().find(|url| url.purpose == Purpose::Visit).map(|visit| visit.at);
        if first_visit.is_some() {
            self.guards.extend(&self.reach.shell.value().guards);
            self.note_links(&self.shell.exits, None);
        } else if let Some(drive) = trace.drives.iter().find(|drive| !drive.is_shared && drive.is_required) {
            self.go_blind(drive.at, "drives a page, but no visit was found");
        } else if let Some(at) = trace.hands_page_at {
            self.go_blind(at, "hands the page to a library, and no visit was found");
        }
        first_visit.into_iter().for_each(|at| self.meet_guards(at));
        self.land_strays();

        // What one search explains may explain another. Those that nothing near explains wait until nothing else is new.
        let (mut settled, mut is_last_resort) = (BTreeSet::<SoughtId>::new(), false);
        let mut clicked_at = vec![None; searches.len()];
        loop {
            let known = (self.arrivals.len(), self.sure_count, settled.len());
            for ((drive, whereabouts), clicked_at) in searches.iter().zip(&mut clicked_at) {
                if !settled.contains(&drive.sought) && self.settle(drive, whereabouts, is_last_resort) {
                    settled.insert(drive.sought);
                }
                // A click leads nowhere new while the same screens are in sight.
                let sight = Some((self.arrivals.len(), self.sure_count, self.redirected.parts.len()));
                if drive.is_clicked && settled.contains(&drive.sought) && std::mem::replace(clicked_at, sight) != sight
                {
                    self.click(drive);
                    self.navigate(drive);
                }
            }
            blind_clicks.iter().for_each(|drive| self.click_unowned(drive));
            first_visit.into_iter().for_each(|at| self.meet_guards(at));
            if known == (self.arrivals.len(), self.sure_count, settled.len())
                && std::mem::replace(&mut is_last_resort, true)
            {
                break;
            }
        }
        for (drive, whereabouts) in &searches {
            if !settled.contains(&drive.sought) {
                self.doubt_owners(drive, whereabouts);
                continue;
            }
            self.doubt_markup_nearby(drive, whereabouts);
            if drive.is_clicked {
                self.doubt_navigations(drive);
            } else if drive.is_typed_in {
                self.doubt_handlers_of_a_field(drive);
            }
        }
        self.doubt_filled(searches.iter().map(|(drive, _)| *drive), &blind_clicks);
        self.doubt_tabs(&blind_clicks);
        self.doubt_passed_sections();
        self.doubt_records_behind_redirects(&blind_clicks);
        self.doubt_computed_links();
        self.doubt_named_tabs(&searches);
        self.doubt_presses();
        self.doubt_wordless_clicks();
        self.doubt_hotkeys();
        self.doubt_redirects_of_the_shell();
        self.doubt_links_of_views();
        self.doubt_redirects_of_fragments();
        if let Some(at) = trace.clicks_by_data_at {
            self.go_blind(at, "clicks something that a step's data names");
        }
        if let Some(at) = trace.lost_at {
            self.go_blind(at, "has code that could not be followed");
        }
        self.doubts.retain(|route, _| !self.arrivals.contains_key(route));
        // A doubt selects the spec too, but does not make the route count as covered.
        let guessed = self.arrivals.extract_if(.., |_, arrival| arrival.guess.is_some());
        let assumed = |Arrival { at, guess, .. }| Some(Doubt { at, why: guess?, is_assumed: true });
        self.doubts.extend(guessed.filter_map(|(route, arrival)| Some((route, assumed(arrival)?))));
        Walked { arrivals: self.arrivals, doubts: self.doubts, settled, blindness: self.blindness }
    }

    fn go_blind(&mut self, at: At, what: impl Into<String>) {
        self.blindness.push(Blindness { at, what: what.into(), is_request: false });
    }

    /// Nothing is followed from a route that is only in doubt, but where it forwards to without showing anything.
    fn doubt(&mut self, route: RouteId, at: At, why: Why) {
        let (mut first, mut pending) = (Some(route), Vec::new());
        while let Some(route) = first.take().or_else(|| pending.pop()) {
            if self.is_ours(&route) && !self.doubts.contains_key(&route) {
                self.doubts.insert(route, Doubt { at, why, is_assumed: false });
                let stage = &self.reach.stages[route];
                pending.extend(stage.submits_to.iter().chain(&stage.companions));
                // A rewrite with parameters may lead anywhere, but the next steps say where such a visit went.
                if stage.shows_nothing && !(route.forwards_by_parameter() && why == Why::UnknownVisit) {
                    pending.extend(stage.forwards_to.iter().flatten());
                }
            }
        }
    }

    /// The click may take any of these exits, each with the route that holds it.
    fn doubt_taken<'e>(&mut self, drive: &Drive, exits: impl IntoIterator<Item = (Option<RouteId>, &'e Exit)>) {
        for (from, exit) in exits {
            for &route in exit.destinations(self.model, from).iter() {
                self.doubt(route, drive.at, Why::MayNavigate(drive.sought));
            }
        }
    }

    /// Whatever follows from a guess is one too.
    fn is_guessed(&self, route: RouteId) -> bool {
        self.arrivals.get(&route).is_some_and(|arrival| arrival.guess.is_some())
    }

    /// One drive for each thing sought. The most telling evidence goes first, so that it explains the rest.
    fn searches(&self) -> Vec<(&'a Drive, Whereabouts)> {
        let of_each = self.trace.drives.chunk_by(|a, b| a.sought == b.sought);
        let boldest = of_each.filter_map(|drives| {
            drives
                .iter()
                .min_by_key(|drive| (!drive.may_be_link, !drive.is_clicked, !drive.is_link, !drive.is_typed_in))
        });
        let mut searches: Vec<_> = boldest.map(|drive| (drive, self.whereabouts(drive.sought))).collect();
        searches.sort_by_key(|(_, whereabouts)| whereabouts.homes.len());
        searches
    }

    fn is_ours(&self, route: &Route) -> bool {
        !self.siblings.contains(route.package)
    }

    fn record(&mut self, route: RouteId, arrival: Arrival) {
        for part in self.reach.stages[route].companions.iter().copied().chain([route]) {
            if self.arrivals.get(&part).is_none_or(|known| arrival.rank() < known.rank()) {
                self.arrivals.insert(part, arrival.clone());
            }
        }
    }

    /// The spec is surely there, so the route's own redirects may happen too.
    fn arrive(&mut self, route: RouteId, arrival: Arrival) {
        let (at, stages) = (arrival.at, &self.reach.stages);
        if self.clicks {
            stages[route].submits_to.iter().for_each(|&handler| self.arrive(handler, arrival.clone()));
        }
        if arrival.guess.is_none() && !arrival.has_rivals {
            stages[route].lineage.iter().for_each(|&part| _ = self.firm.insert(part));
        }
        self.record(route, arrival);
        for &part in &stages[route].lineage {
            if self.sure.insert(part) {
                self.sure_count += 1;
                self.take_exits(&stages[part].exits, Some(route), at);
                self.note_links(&stages[part].exits, Some(route));
            }
        }
    }

    /// The spec may be there. Following every redirect from here on would connect the whole app.
    fn pass_by(&mut self, route: RouteId, arrival: Arrival, onward: Onward) {
        let (at, stage) = (arrival.at, &self.reach.stages[route]);
        if self.clicks {
            stage.submits_to.iter().for_each(|&handler| self.record(handler, arrival.clone()));
        }
        if arrival.guess.is_none() {
            self.firmly_near.insert(route);
        }
        self.record(route, arrival);
        self.redirected.add(route, || &stage.lineage);
        if stage.shows_nothing && onward == Onward::Follow {
            self.take_exits(&stage.exits, Some(route), at);
        } else if stage.may_show_nothing && route.kind == RouteKind::Screen {
            stage.forwards_to.iter().flatten().for_each(|&next| self.doubt(next, at, Why::MayBeForwarded));
        }
    }
}

impl Near {
    fn add<L: AsRef<[RouteId]>>(&mut self, route: RouteId, lineage: impl FnOnce() -> L) {
        if self.routes.insert(route) {
            for &part in lineage().as_ref() {
                self.shown.insert(part);
                self.parts.entry(part).or_default().push(route);
            }
        }
    }

    /// Those on which any of `parts` is shown, sorted.
    fn showing(&self, parts: &[RouteId]) -> Vec<RouteId> {
        let shown = parts.iter().filter(|&&part| self.shown.contains(part));
        let mut routes: Vec<_> = shown.flat_map(|part| &self.parts[part]).copied().collect();
        routes.sort_unstable();
        routes.dedup();
        routes
    }
}
