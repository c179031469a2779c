//! Turns the ends of a climb into specs, each with its reason.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::ids::IdSet;
use base::pattern::HOLE;
use e2e_impactd_proto::terms::{Confidence, Signal, Tier};
use facts::{At, DEFAULT, FileId, Node, PackageId, Purpose, SoughtId, SoughtKind};
use model::graph::routes::{PlaceId, RouteKind};
use model::reach::owners::Firmness;
use model::reach::{Means, Visit};
use model::{FootprintId, Model};

use super::climb::Climb;
use super::{Edge, Lead, coverage, requests};
use crate::config::Config;
use crate::policy::{GENERIC_TEXT, MAX_SPECIFIC_OWNERS};

/// Collects the edges of one changed file.
pub struct Finder<'a> {
    /// The model that was climbed, which may be the old one.
    pub model: &'a Model,
    /// The model whose specs are to run.
    pub current: &'a Model,
    pub changed: &'a str,
    pub climb: &'a Climb<'a>,
    pub edges: &'a mut Vec<Edge>,
}

impl Finder<'_> {
    fn add<'s>(&mut self, specs: impl IntoIterator<Item = &'s FileId>, tier: Tier, reason: &Arc<Lead>, at: At) {
        let specs = specs.into_iter().filter_map(|&file| self.current.suites.spec_id(file));
        self.edges.extend(specs.map(|spec| Edge { spec, tier, reason: reason.clone(), at }));
    }

    fn add_footprint(&mut self, footprint: FootprintId, tier: Tier, reason: &Arc<Lead>, at: At) {
        self.add(&self.model.suites.footprints[footprint], tier, reason, at);
    }

    fn lead(&self, signal: Signal, value: impl Into<String>, confidence: Confidence, end: Option<Node>) -> Lead {
        let via = end.map_or_else(Vec::new, |end| self.climb.files_between(end));
        Lead { via, ..Lead::direct(signal, value, confidence, self.changed) }
    }

    /// The specs that run changed test code, or import changed app code.
    pub fn imports(&mut self) {
        let Model { project, suites, reach, .. } = self.model;
        let mut found: BTreeMap<FootprintId, (Node, At)> = BTreeMap::new();
        for &node in &self.climb.reached {
            for (footprint, at) in reach.touching(node) {
                let known = found.entry(footprint).or_insert((node, at));
                if known.0.file == node.file && project.heading(known.0).name.is_empty() {
                    *known = (node, at);
                }
            }
        }
        // Code that could not be followed may run anything that it loads.
        for &footprint in reach.lost() {
            let trace = &suites.traces[footprint];
            let loaded = self.climb.reached.iter().find(|node| trace.read.contains(&node.file));
            if let (Some(&node), Some(at)) = (loaded, trace.lost_at) {
                found.entry(footprint).or_insert((node, at));
            }
        }
        // A runner's config runs everything, which says more than an edge from itself.
        let configs: Vec<_> = suites.setups.keys().filter_map(|suite| suite.config).collect();
        found.retain(|_, (node, _)| !configs.contains(&node.file));
        for (footprint, (node, at)) in found {
            let (name, changed) = (&*project.heading(node).name, self.changed);
            let is_changed_file = node.file.path() == changed;
            let value = if is_changed_file && !matches!(name, "" | DEFAULT) { name } else { changed };
            let mut lead = self.lead(Signal::Import, value, Confidence::High, Some(node));
            lead.via.extend((!is_changed_file && node.file != at.file).then_some(node.file));
            let others = suites.footprints[footprint].iter().filter(|spec| spec.path() != changed);
            self.add(others, Tier::MustRun, &Arc::new(lead), at);
        }
    }

    /// The specs that reach the routes at which the climb ended. Gives those routes' places.
    pub fn routes(&mut self) -> Vec<(PlaceId, bool)> {
        let (model, routes) = (self.model, &self.model.graph.routes);
        let (mut seen, mut places) = (IdSet::default(), Vec::new());
        for &(end, node) in &self.climb.routes {
            if seen.contains(end) {
                continue;
            }
            // A page declares its route, even where a table in another file spells the path.
            let is_declared =
                self.climb.chain(node).skip(usize::from(end.is_in_table)).all(|step| step.file.path() == self.changed);
            let via = LazyCell::new(|| self.climb.files_between(node));
            for route in routes.family(end).into_iter().filter(|&route| seen.insert(route)) {
                let work_out = || coverage::is_covered(model, route);
                let is_covered = || self.climb.sweep.map_or_else(work_out, |sweep| sweep.is_covered(route, work_out));
                places.extend(routes.place(route).map(|place| (place, is_covered())));
                let visits = model.reach.visitors(route);
                if visits.is_empty() {
                    continue;
                }
                let signal = if route.is_backend() { Signal::Api } else { Signal::Route };
                let lead =
                    Arc::new(Lead { via: via.clone(), ..self.lead(signal, route.path(), Confidence::Medium, None) });
                for &Visit { footprint, means, at } in visits {
                    let tier = if is_declared && means < Means::DataLink { Tier::MustRun } else { Tier::ShouldRun };
                    self.add_footprint(footprint, tier, &lead, at);
                }
            }
        }
        places
    }

    /// Every spec that opens the app passes through a frame around its routes.
    pub fn frames(&mut self) {
        let Some(&frame) = self.climb.frames.first() else { return };
        let (model, lead) = (self.model, Arc::new(self.lead(Signal::Route, "/*", Confidence::Medium, Some(frame))));
        let package = model.project.package_of(frame.file);
        for (footprint, trace) in model.suites.traces.all() {
            if let Some(visit) = trace.urls.iter().find(|url| url.purpose == Purpose::Visit)
                && model.scope.drives(footprint.suite, package)
            {
                self.add_footprint(footprint, Tier::ShouldRun, &lead, visit.at);
            }
        }
    }

    pub fn rules(&mut self, config: &Config) {
        let mut seen = BTreeSet::new();
        for &(index, node) in self.climb.rules.iter().filter(|(index, _)| seen.insert(*index)) {
            let (mut via, is_direct) = (self.climb.files_between(node), node.file.path() == self.changed);
            via.extend((!is_direct).then_some(node.file));
            let tier = if is_direct { Tier::MustRun } else { Tier::ShouldRun };
            self.edges.extend(super::rule_edges(self.current, &config.rules[index], self.changed, via, tier));
        }
    }

    /// The specs that look for what the changed declarations of `file` carry.
    pub fn signals(&mut self, file: FileId, owned: &[(SoughtId, Firmness)]) {
        if owned.is_empty() {
            return;
        }
        let Model { project, graph, scope, reach, .. } = self.model;
        let hit: BTreeSet<_> = self.climb.routes.iter().flat_map(|&(route, _)| graph.routes.family(route)).collect();
        let on_screen: IdSet<_> =
            hit.into_iter().flat_map(|route| reach.visitors(route)).map(|visit| visit.footprint).collect();
        let is_everywhere = self.climb.is_everywhere() || !self.climb.lost.is_empty();
        let firmest: BTreeMap<_, _> = owned.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        for (sought, firmness) in firmest {
            let confidence = self.confidence(file, sought, firmness);
            let tier = if confidence == Confidence::Low { Tier::ShouldRun } else { Tier::MustRun };
            let lead = Arc::new(self.lead(sought.kind.signal(), sought.shown(), confidence, None));
            let is_telling = firmness >= Firmness::String || sought.kind != SoughtKind::Text;
            let holders = || reach.owners(sought).iter().filter(|owner| owner.firmness >= Firmness::String);
            for &(footprint, at) in reach.seekers(sought) {
                // The route selects the spec. What it looks for is another file's, and here only part of a longer text.
                let is_held_elsewhere = || {
                    let is_shown = reach.shown_to(footprint, sought);
                    holders().any(|owner| owner.node.file != file && is_shown(owner.node))
                };
                if !is_telling && on_screen.contains(footprint) && is_held_elsewhere() {
                    continue;
                }
                let is_meant = on_screen.contains(footprint)
                    || is_everywhere && firmness > Firmness::PartOfString
                    // Where a screen that the spec reaches owns the same thing, that is the one meant.
                    || is_telling && !reach.walks[footprint].settled.contains(&sought);
                if is_meant && scope.drives(footprint.suite, project.package_of(file)) {
                    self.add_footprint(footprint, tier, &lead, at);
                }
            }
        }
    }

    fn confidence(&self, file: FileId, sought: SoughtId, firmness: Firmness) -> Confidence {
        let owners = self.model.reach.owners(sought).chunk_by(|a, b| a.node.file == b.node.file);
        let rivals = owners
            .filter(|owners| owners[0].node.file != file && owners.iter().any(|owner| owner.firmness >= firmness));
        let rivals = rivals.take(MAX_SPECIFIC_OWNERS).count();
        let is_loose = sought.pattern.starts_with(HOLE)
            || sought.pattern.ends_with(HOLE) && firmness < Firmness::Whole
            || firmness == Firmness::Part;
        let is_generic = || GENERIC_TEXT.contains(&sought.shown().to_lowercase().as_str());
        match sought.kind {
            SoughtKind::TestId if rivals == 0 && !is_loose => Confidence::High,
            SoughtKind::Id if rivals == 0 && firmness == Firmness::Whole => Confidence::High,
            SoughtKind::TestId | SoughtKind::Id => Confidence::Medium,
            SoughtKind::Text if firmness == Firmness::PartOfString || is_generic() => Confidence::Low,
            _ if rivals == MAX_SPECIFIC_OWNERS => Confidence::Low,
            _ => Confidence::Medium,
        }
    }

    /// The specs on the screens whose code requests a computed URL, if the climb ended at an endpoint.
    fn computed_requests(&mut self) {
        let ends = self.climb.routes.iter().flat_map(|&(end, _)| self.model.graph.routes.family(end));
        let methods =
            ends.filter_map(|route| if let RouteKind::Endpoint(method) = route.kind { Some(method) } else { None });
        let methods: BTreeSet<_> = methods.collect();
        if methods.is_empty() {
            return;
        }
        let lead = Arc::new(Lead::doubt(requests::WHY, self.changed));
        for request in requests::computed(self.model).iter().filter(|request| request.selects) {
            if methods.iter().any(|method| method.allows(request.method)) {
                self.add(&request.specs, Tier::ShouldRun, &lead, request.at);
            }
        }
    }

    /// The specs that may reach the routes at which the climb ended, or anything in their app.
    pub fn blind_specs(&mut self, package: PackageId) {
        let Model { graph, scope, reach, .. } = self.model;
        let (mut seen, mut doubting) = (IdSet::default(), IdSet::default());
        for &(end, node) in &self.climb.routes {
            if seen.contains(end) {
                continue;
            }
            for route in graph.routes.family(end).into_iter().filter(|&route| seen.insert(route)) {
                for (footprint, doubt) in
                    reach.doubters(route).iter().filter(|(footprint, _)| doubting.insert(*footprint))
                {
                    let lead = self.lead(Signal::Doubt, doubt.why.to_string(), Confidence::Low, Some(node));
                    self.add_footprint(*footprint, Tier::ShouldRun, &Arc::new(lead), doubt.at);
                }
            }
        }
        self.computed_requests();
        let mut ends = self.climb.routes.iter().map(|(route, _)| route);
        let is_served = ends.any(|route| route.answers_requests && route.kind != RouteKind::Forward);
        for &footprint in reach.blind().iter().filter(|footprint| scope.drives(footprint.suite, package)) {
            if let Some(blindness) =
                reach.walks[footprint].blindness.iter().find(|blindness| is_served || !blindness.is_request)
            {
                let lead = Lead::doubt(&blindness.what, self.changed);
                self.add_footprint(footprint, Tier::ShouldRun, &Arc::new(lead), blindness.at);
            }
        }
    }
}
