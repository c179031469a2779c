//! Works out which routes one piece of test code reaches, from its URLs and from what it looks for.

mod evidence;
mod exits;
mod urls;

use std::collections::{BTreeMap, BTreeSet};

use super::contents::{Contents, Exit};
use super::owners::{Firmness, SoughtId};
use super::{Arrival, Blindness, Index, Means, Walked};
use crate::eval::{Drive, Purpose, SoughtKind, Trace};
use crate::graph::Graph;
use crate::graph::binding::Binding;
use crate::graph::routes::{Route, RouteId};
use crate::pattern::letter_count;
use crate::project::Project;

/// How many redirects in a row are followed through routes that show nothing.
const MAX_FORWARDS: u32 = 4;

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
}

fn add_once(routes: &mut Vec<RouteId>, route: RouteId) {
    if !routes.contains(&route) {
        routes.push(route);
    }
}
