//! Turns the ends of a climb into specs, each with its reason.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::terms::{Confidence, Place, Reason, Signal, Tier};

use super::Edge;
use super::climb::Climb;
use crate::config::Config;
use crate::eval::{Purpose, SoughtKind};
use crate::graph::routes::{RouteId, RouteKind};
use crate::model::Model;
use crate::pattern::HOLE;
use crate::project::{At, FileId, Node};
use crate::reach::owners::{Firmness, SoughtId};
use crate::reach::{Arrival, FootprintId, Means};

/// Labels that say little about which screen they are on.
const GENERIC_TEXT: &[&str] = &[
    "ok",
    "yes",
    "no",
    "save",
    "submit",
    "cancel",
    "close",
    "delete",
    "remove",
    "edit",
    "add",
    "create",
    "update",
    "next",
    "back",
    "continue",
    "confirm",
    "done",
    "open",
    "search",
    "name",
    "title",
    "email",
    "password",
    "description",
    "home",
    "menu",
    "more",
    "send",
    "apply",
    "loading",
    "error",
];
/// Text that more files than this carry is generic.
const MAX_SPECIFIC_OWNERS: usize = 3;

/// Collects the edges of one changed file.
pub struct Finder<'a> {
    /// The model that was climbed, which may be the old one.
    pub model: &'a Model,
    /// The model whose specs are to run.
    pub current: &'a Model,
    pub changed: &'a str,
    pub climb: &'a Climb,
    pub edges: &'a mut Vec<Edge>,
}

impl Finder<'_> {
    fn add(&mut self, specs: &[FileId], tier: Tier, reason: &Reason) {
        let specs = specs.iter().filter_map(|&file| self.current.spec_id(&self.model.project[file].path));
        self.edges.extend(specs.map(|spec| Edge { spec, tier, reason: reason.clone() }));
    }

    fn add_footprint(&mut self, footprint: FootprintId, tier: Tier, reason: &Reason) {
        self.add(&self.model.reach().footprints[footprint].specs, tier, reason);
    }

    fn reason(&self, signal: Signal, value: String, confidence: Confidence, end: Option<Node>, at: At) -> Reason {
        let project = &self.model.project;
        let via = end
            .map_or_else(Vec::new, |end| self.climb.files_between(end))
            .into_iter()
            .map(|file| project[file].path.to_string())
            .collect();
        Reason { signal, value, confidence, changed: self.changed.to_owned(), via, at: project.show(at) }
    }

    /// The specs that run changed test code, or import changed app code.
    pub fn imports(&mut self) {
        let (project, reach) = (&self.model.project, self.model.reach());
        let mut found: BTreeMap<FootprintId, (Node, At)> = BTreeMap::new();
        for &node in &self.climb.reached {
            for &(footprint, at) in reach.touched.get(&node).into_iter().flatten() {
                let is_named = |node: Node| !project.decl(node).name.is_empty();
                found
                    .entry(footprint)
                    .and_modify(|known| {
                        *known = if !is_named(known.0) && known.0.file == node.file { (node, at) } else { *known }
                    })
                    .or_insert((node, at));
            }
        }
        // Code that could not be followed may run anything that it loads.
        for (id, footprint) in reach.footprints.iter().enumerate() {
            let loaded = footprint.trace.lost_at.and_then(|at| {
                Some((*self.climb.reached.iter().find(|node| footprint.trace.read.contains(&node.file))?, at))
            });
            found.extend(loaded.filter(|_| !found.contains_key(&id)).map(|loaded| (id, loaded)));
        }
        // A runner's config runs everything, which says more than an edge from itself.
        found.retain(|_, (node, _)| self.model.plans.iter().all(|plan| plan.config != Some(node.file)));
        for (footprint, (node, at)) in found {
            let name = &*project.decl(node).name;
            let is_changed_file = *project[node.file].path == *self.changed;
            let value = if is_changed_file && !matches!(name, "" | "default") { name } else { self.changed };
            let mut reason = self.reason(Signal::Import, value.to_owned(), Confidence::High, Some(node), at);
            reason.via.extend((!is_changed_file && node.file != at.file).then(|| project[node.file].path.to_string()));
            let others: Vec<_> = reach.footprints[footprint]
                .specs
                .iter()
                .copied()
                .filter(|&spec| *project[spec].path != *self.changed)
                .collect();
            self.add(&others, Tier::MustRun, &reason);
        }
    }

    /// The specs that reach the routes at which the climb ended. Gives those routes' places.
    pub fn routes(&mut self) -> Vec<(Place, bool)> {
        let (project, routes, reach) = (&self.model.project, &self.model.graph().routes, self.model.reach());
        let (mut seen, mut places) = (BTreeSet::new(), Vec::new());
        for &(end, node) in &self.climb.routes {
            let chain = self.climb.chain(node);
            // A page declares its route, even where a table in another file spells the path.
            let is_declared = chain
                .iter()
                .rev()
                .skip(usize::from(routes.all[end].entry.is_some()))
                .all(|step| *project[step.file].path == *self.changed);
            for id in routes.family(end).into_iter().filter(|&id| seen.insert(id)) {
                let route = &routes.all[id];
                places
                    .extend(route.place(project).map(|place| (place, !super::visitors_of(self.model, id).is_empty())));
                for &footprint in &reach.visitors[id] {
                    let Arrival { means, at, .. } = &reach.walked[footprint].arrivals[&id];
                    let signal = if route.is_backend() { Signal::Api } else { Signal::Route };
                    let value = route.shown();
                    let value = value.split_once(' ').map_or(value.as_str(), |(_, path)| path).to_owned();
                    let tier = if is_declared && *means < Means::DataLink { Tier::MustRun } else { Tier::ShouldRun };
                    self.add_footprint(
                        footprint,
                        tier,
                        &self.reason(signal, value, Confidence::Medium, Some(node), *at),
                    );
                }
            }
        }
        places
    }

    /// Every spec that opens the app passes through a frame around its routes.
    pub fn frames(&mut self) {
        let Some(&frame) = self.climb.frames.first() else { return };
        let package = self.model.project[frame.file].package;
        for (id, footprint) in self
            .model
            .reach()
            .footprints
            .iter()
            .enumerate()
            .filter(|(_, footprint)| !self.model.graph().bindings[footprint.suite].siblings.contains(&package))
        {
            if let Some(visit) = footprint.trace.urls.iter().find(|url| url.purpose == Purpose::Visit) {
                self.add_footprint(
                    id,
                    Tier::ShouldRun,
                    &self.reason(Signal::Route, "/*".to_owned(), Confidence::Medium, Some(frame), visit.at),
                );
            }
        }
    }

    pub fn rules(&mut self, config: &Config) {
        let mut seen = BTreeSet::new();
        for &(index, node) in self.climb.rules.iter().filter(|(index, _)| seen.insert(*index)) {
            let mut reason =
                self.reason(Signal::Rule, String::new(), Confidence::High, Some(node), At { file: node.file, line: 1 });
            let is_direct = *self.model.project[node.file].path == *self.changed;
            reason.via.extend((!is_direct).then(|| self.model.project[node.file].path.to_string()));
            self.edges.extend(super::rule_edges(
                self.current,
                &config.rules[index],
                &reason,
                if is_direct { Tier::MustRun } else { Tier::ShouldRun },
            ));
        }
    }

    /// The specs that look for what the changed declarations carry.
    pub fn signals(&mut self, file: Option<FileId>, owned: &[(SoughtId, Firmness)]) {
        let (reach, routes) = (self.model.reach(), &self.model.graph().routes);
        let hit: BTreeSet<RouteId> = self.climb.routes.iter().flat_map(|&(route, _)| routes.family(route)).collect();
        let is_everywhere =
            !self.climb.shell.is_empty() || !self.climb.frames.is_empty() || !self.climb.lost.is_empty();
        let package = file.map(|file| self.model.project[file].package);
        let firmest: BTreeMap<_, _> = owned.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        for (id, firmness) in firmest {
            let sought = &reach.index.matcher.soughts[id];
            let rivals = reach.index.owners[id]
                .iter()
                .filter(|owner| Some(owner.node.file) != file && owner.firmness >= firmness.min(Firmness::Whole));
            let rivals = rivals.map(|owner| owner.node.file).collect::<BTreeSet<_>>().len();
            let is_loose = sought.pattern.starts_with(HOLE)
                || sought.pattern.ends_with(HOLE) && firmness < Firmness::Whole
                || firmness == Firmness::Part;
            let confidence = match sought.kind {
                SoughtKind::TestId if rivals == 0 && !is_loose => Confidence::High,
                SoughtKind::Id if rivals == 0 && firmness == Firmness::Whole => Confidence::High,
                SoughtKind::TestId | SoughtKind::Id => Confidence::Medium,
                SoughtKind::Text
                    if GENERIC_TEXT.contains(&sought.shown().to_lowercase().as_str())
                        || firmness == Firmness::PartOfString =>
                {
                    Confidence::Low
                }
                _ if rivals >= MAX_SPECIFIC_OWNERS => Confidence::Low,
                _ => Confidence::Medium,
            };
            for &(footprint, at) in &reach.seekers[id] {
                let walked = &reach.walked[footprint];
                let is_on_screen = walked.arrivals.keys().any(|route| hit.contains(route));
                // Where a screen that the spec reaches owns the same thing, that is the one meant.
                let is_unexplained =
                    !walked.settled.contains(&id) && (firmness >= Firmness::String || sought.kind != SoughtKind::Text);
                let is_its_app = package.is_none_or(|package| {
                    !self.model.graph().bindings[reach.footprints[footprint].suite].siblings.contains(&package)
                });
                if is_its_app && (is_on_screen || is_unexplained || is_everywhere && firmness > Firmness::PartOfString)
                {
                    let tier = if confidence == Confidence::Low { Tier::ShouldRun } else { Tier::MustRun };
                    self.add_footprint(
                        footprint,
                        tier,
                        &self.reason(sought.kind.signal(), sought.shown(), confidence, None, at),
                    );
                }
            }
        }
    }

    /// The specs that may reach anything in their app.
    pub fn blind_specs(&mut self, package: usize) {
        let (graph, reach) = (self.model.graph(), self.model.reach());
        let is_served = self.climb.routes.iter().any(|&(route, _)| {
            graph.routes.all[route].is_backend()
                || graph.routes.all[route].entry.is_none() && graph.routes.all[route].kind != RouteKind::Forward
        });
        for (id, walked) in reach
            .walked
            .iter()
            .enumerate()
            .filter(|&(id, _)| !graph.bindings[reach.footprints[id].suite].siblings.contains(&package))
        {
            if let Some(blindness) = walked.blindness.iter().find(|blindness| is_served || !blindness.is_request) {
                let signal = if blindness.is_request { Signal::Api } else { Signal::Route };
                let value = format!("unknown: the spec {}", blindness.what);
                self.add_footprint(
                    id,
                    Tier::ShouldRun,
                    &self.reason(signal, value, Confidence::Low, None, blindness.at),
                );
            }
        }
    }
}
