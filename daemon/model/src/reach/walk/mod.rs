//! Works out which routes one piece of test code reaches, from its URLs and from what it looks for.

mod evidence;
mod exits;
mod urls;

use std::collections::{BTreeMap, BTreeSet};

use base::ids::IdSet;
use base::pattern::letter_count;
use facts::url::Url;
use facts::{Drive, Purpose, SoughtKind, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use self::evidence::Whereabouts;
use super::contents::Contents;
use super::exits::Exit;
use super::owners::Firmness;
use super::{Arrival, Blindness, Cause, Means, Reach, Walked};
use crate::binding::Binding;
use crate::graph::routes::{Route, RouteId};
use crate::{FootprintId, Model};

/// How many redirects in a row are followed through routes that show nothing.
const MAX_FORWARDS: u32 = 4;
/// What one search explains may explain another, so they are gone through several times.
const ROUNDS: usize = 4;

struct Walk<'a> {
    /// Its own reach is not up to date.
    model: &'a Model,
    reach: &'a Reach,
    shell: &'a Contents,
    binding: &'a Binding,
    own_hosts: Vec<String>,
    trace: &'a Trace,
    clicks: bool,
    /// Whether it clicks a link that has no name here.
    clicks_any_link: bool,

    arrivals: BTreeMap<RouteId, Arrival>,
    /// The routes that it is surely on, with their layouts.
    sure: IdSet<Route>,
    /// Those that a redirect or a link from there could lead to.
    redirected: Near,
    linked: Near,
    unlabelled: BTreeSet<RouteId>,
    /// Those not taken so far, each with the route that holds it.
    navigations: Vec<(Option<RouteId>, &'a Exit)>,
    links: Vec<(Option<RouteId>, &'a Exit)>,
    /// The routes that redirects have led to, to cut loops.
    taken: FxHashSet<(RouteId, u32)>,
    blindness: Vec<Blindness>,
}

/// Routes that a spec may get to.
#[derive(Default)]
struct Near {
    routes: IdSet<Route>,
    /// Those and their layouts, each with the routes on which it is shown.
    parts: FxHashMap<RouteId, Vec<RouteId>>,
}

pub fn run(model: &Model, reach: &Reach, footprint: FootprintId) -> Walked {
    let (trace, setup) = (&model.suites.traces[footprint], &model.suites.setups[footprint.suite]);
    let walk = Walk {
        model,
        reach,
        shell: reach.shell.value(),
        binding: model.scope.binding(footprint.suite),
        own_hosts: setup.base_urls.iter().filter_map(|url| Url::parse(url)?.host).collect(),
        trace,
        clicks: trace.drives.iter().any(|drive| drive.is_clicked),
        clicks_any_link: trace.drives.iter().any(|drive| drive.may_be_link && letter_count(&drive.sought.pattern) == 0),
        arrivals: BTreeMap::new(),
        sure: IdSet::default(),
        redirected: Near::default(),
        linked: Near::default(),
        unlabelled: BTreeSet::new(),
        navigations: Vec::new(),
        links: Vec::new(),
        taken: FxHashSet::default(),
        blindness: Vec::new(),
    };
    walk.run()
}

impl<'a> Walk<'a> {
    fn run(mut self) -> Walked {
        let trace = self.trace;
        trace.urls.iter().for_each(|url| self.follow_url(url));
        if let Some(visit) = trace.urls.iter().find(|url| url.purpose == Purpose::Visit) {
            self.take_exits(self.reach.guard_exits.value(), None, visit.at, 0);
            self.note_links(&self.shell.exits, None);
        } else if let Some(drive) = trace.drives.iter().find(|drive| !drive.is_shared && drive.is_required) {
            self.blindness.push(Blindness {
                at: drive.at,
                what: "drives a page, but no visit was found".into(),
                is_request: false,
            });
        }
        let searches = self.searches();
        let blind_clicks: Vec<_> =
            searches.iter().map(|(drive, _)| *drive).filter(|drive| self.is_blind_click(drive)).collect();
        let (mut settled, mut is_settled) = (BTreeSet::new(), vec![false; searches.len()]);
        for round in 1..=ROUNDS {
            for ((drive, whereabouts), is_settled) in searches.iter().zip(&mut is_settled) {
                if !*is_settled && self.settle(drive, whereabouts, round == ROUNDS) {
                    *is_settled = settled.insert(drive.sought);
                }
                if *is_settled && drive.is_clicked {
                    self.click(drive);
                    self.navigate(drive);
                }
            }
            blind_clicks.iter().for_each(|drive| self.click_data(drive));
        }
        let lost = trace.lost_at.map(|at| Blindness {
            at,
            what: "has code that could not be followed".into(),
            is_request: false,
        });
        self.blindness.extend(lost);
        Walked { arrivals: self.arrivals, settled, blindness: self.blindness }
    }

    /// One drive for each thing sought. The most telling evidence goes first, so that it explains the rest.
    fn searches(&self) -> Vec<(&'a Drive, Whereabouts)> {
        let of_each = self.trace.drives.chunk_by(|a, b| a.sought == b.sought);
        let boldest =
            of_each.filter_map(|drives| drives.iter().min_by_key(|drive| (!drive.may_be_link, !drive.is_clicked)));
        let mut searches: Vec<_> = boldest.map(|drive| (drive, self.whereabouts(drive.sought))).collect();
        searches.sort_by_key(|(_, whereabouts)| whereabouts.homes.len());
        searches
    }

    /// A click on something that no file owns is a click on data, such as a row that links to its record.
    fn is_blind_click(&self, drive: &Drive) -> bool {
        let enough = if drive.sought.kind == SoughtKind::Text { Firmness::String } else { Firmness::Part };
        drive.may_be_link && self.reach.owners(drive.sought).iter().all(|owner| owner.firmness < enough)
    }

    /// Data that has a name leads to a record; a nameless click may hit any link without a label.
    fn click_data(&mut self, drive: &Drive) {
        let is_nameless = letter_count(&drive.sought.pattern) == 0;
        for route in self.unlabelled.extract_if(.., |route| is_nameless || route.has_parameter()).collect::<Vec<_>>() {
            self.pass_by(
                route,
                Arrival { means: Means::DataLink, cause: Cause::Sought(drive.sought), at: drive.at },
                0,
            );
        }
    }

    fn is_ours(&self, route: &Route) -> bool {
        !self.binding.siblings.contains(&route.package)
    }

    fn record(&mut self, route: RouteId, arrival: Arrival) {
        if self.arrivals.get(&route).is_none_or(|known| arrival.means < known.means) {
            self.arrivals.insert(route, arrival);
        }
    }

    /// The spec is surely there, so the route's own redirects may happen too.
    fn arrive(&mut self, route: RouteId, arrival: Arrival) {
        let (at, stages) = (arrival.at, &self.reach.stages);
        self.record(route, arrival);
        for &part in &stages[route].lineage {
            if self.sure.insert(part) {
                self.take_exits(&stages[part].exits, Some(route), at, 0);
                self.note_links(&stages[part].exits, Some(route));
            }
        }
    }

    /// The spec may be there. Following every redirect from here on would connect the whole app.
    fn pass_by(&mut self, route: RouteId, arrival: Arrival, forwards: u32) {
        let (at, stage) = (arrival.at, &self.reach.stages[route]);
        self.record(route, arrival);
        self.redirected.add(route, || &stage.lineage);
        if stage.shows_nothing && forwards < MAX_FORWARDS {
            self.take_exits(&stage.exits, Some(route), at, forwards + 1);
        }
    }
}

impl Near {
    fn add<L: AsRef<[RouteId]>>(&mut self, route: RouteId, lineage: impl FnOnce() -> L) {
        if self.routes.insert(route) {
            lineage().as_ref().iter().for_each(|&part| self.parts.entry(part).or_default().push(route));
        }
    }

    /// Those on which any of `parts` is shown, sorted.
    fn showing(&self, parts: &[RouteId]) -> Vec<RouteId> {
        let mut routes: Vec<_> = parts.iter().filter_map(|part| self.parts.get(part)).flatten().copied().collect();
        routes.sort_unstable();
        routes.dedup();
        routes
    }
}
