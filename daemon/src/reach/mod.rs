//! Where the two sides meet: the routes that each spec reaches, and the files that own what it looks for.

pub mod contents;
mod destinations;
pub mod footprints;
pub mod owners;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::contents::Contents;
use self::destinations::Destinations;
use self::footprints::Footprint;
use self::owners::{Firmness, Matcher, Owned, SoughtId};
use self::walk::Walk;
use crate::graph::routes::RouteId;
use crate::graph::url::Url;
use crate::graph::values::spell;
use crate::graph::{Graph, catalogue};
use crate::library::Library;
use crate::project::runners::Plan;
use crate::project::{At, FileId, Node, Project};

/// An index into [`Reach::footprints`].
pub type FootprintId = usize;

pub struct Reach {
    pub footprints: Vec<Footprint>,
    /// For each footprint.
    pub walked: Vec<Walked>,
    pub index: Index,
    /// For each route, the footprints that reach it.
    pub visitors: Vec<Vec<FootprintId>>,
    /// For each route, those and the ones that reach it through the screens that call it; worked out on demand.
    pub all_visitors: Vec<OnceLock<BTreeSet<FootprintId>>>,
    /// For each sought thing, the footprints that look for it, and where.
    pub seekers: Vec<Vec<(FootprintId, At)>>,
    pub touched: FxHashMap<Node, Vec<(FootprintId, At)>>,
}

pub struct Index {
    pub matcher: Matcher,
    /// For each sought thing.
    pub owners: Vec<Vec<Owner>>,
    pub owned: FxHashMap<FileId, Vec<Owned>>,
    destinations: Destinations,
}

pub struct Owner {
    pub node: Node,
    pub firmness: Firmness,
    pub links: Vec<String>,
}

pub struct Walked {
    pub arrivals: BTreeMap<RouteId, Arrival>,
    /// What it looks for that the shell or a screen that it reaches owns.
    pub settled: BTreeSet<SoughtId>,
    pub blindness: Vec<Blindness>,
}

/// How test code comes to be on a route.
#[derive(Debug, Clone)]
pub struct Arrival {
    pub means: Means,
    /// The URL, the thing clicked or found, or the route that redirects.
    pub value: String,
    pub at: At,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Means {
    Visit,
    Request,
    Mention,
    Link,
    /// It finds something that the screen owns.
    Evidence,
    /// It clicks something that no file owns, on a screen with links made from data.
    DataLink,
    Redirect,
}

/// Why test code may reach more than was found.
#[derive(Debug, Clone)]
pub struct Blindness {
    pub at: At,
    pub what: String,
    /// Whether only what a server answers is in doubt.
    pub is_request: bool,
}

impl Reach {
    pub fn forget_indirect_visitors(&mut self) {
        self.all_visitors.fill_with(OnceLock::new);
    }

    pub fn new(
        project: &Project,
        library: &dyn Library,
        graph: &Graph,
        plans: &[Plan],
        footprints: Vec<Footprint>,
    ) -> Self {
        let index = Index::new(project, library, graph, &footprints);
        let contents = Contents::new(project, graph, &index.owners.iter().flatten().map(|owner| owner.node).collect());
        let hosts = |plan: &Plan| plan.base_urls.iter().filter_map(|url| Url::parse(url)?.host).collect::<Vec<_>>();
        let walk = |footprint: &Footprint| {
            let (binding, own_hosts) = (&graph.bindings[footprint.suite], &hosts(&plans[footprint.suite]));
            Walk { project, graph, index: &index, contents: &contents, binding, own_hosts, trace: &footprint.trace }
                .run()
        };
        let walked: Vec<_> = footprints.par_iter().map(walk).collect();
        let (mut visitors, mut seekers) =
            (vec![Vec::new(); graph.routes.all.len()], vec![Vec::new(); index.owners.len()]);
        let mut touched: FxHashMap<Node, Vec<_>> = FxHashMap::default();
        for (id, Footprint { trace, .. }) in footprints.iter().enumerate() {
            walked[id].arrivals.keys().for_each(|&route| visitors[route].push(id));
            trace.touched.iter().for_each(|(&node, &at)| touched.entry(node).or_default().push((id, at)));
            for (sought, at) in
                trace.drives.iter().filter_map(|drive| Some((index.matcher.id(&drive.sought)?, drive.at)))
            {
                if seekers[sought].last().is_none_or(|&(last, _)| last != id) {
                    seekers[sought].push((id, at));
                }
            }
        }
        let all_visitors = visitors.iter().map(|_| OnceLock::new()).collect();
        Self { footprints, walked, index, visitors, all_visitors, seekers, touched }
    }
}

impl Index {
    fn new(project: &Project, library: &dyn Library, graph: &Graph, footprints: &[Footprint]) -> Self {
        let soughts: BTreeSet<_> =
            footprints.iter().flat_map(|footprint| &footprint.trace.drives).map(|drive| &drive.sought).collect();
        let is_seen = |file: &FileId| {
            graph.is_default_catalogue(project, &project[*file].path) && !graph.is_sibling(project[*file].package)
        };
        let read = |file: FileId| {
            Some((
                project[file].path.as_str(),
                catalogue::messages(&project[file].path, &project.text(file, library)?)?,
            ))
        };
        let catalogues: Vec<_> =
            project.ids().filter(|&file| project[file].grammar.is_none()).filter(is_seen).filter_map(read).collect();
        let matcher = Matcher::new(soughts.into_iter().cloned().collect(), &catalogues);
        let mut index = Self {
            owners: matcher.soughts.iter().map(|_| Vec::new()).collect(),
            matcher,
            owned: FxHashMap::default(),
            destinations: Destinations::default(),
        };
        let owned: Vec<_> =
            graph.files_under_test(project).into_par_iter().map(|file| (file, index.owned_by(project, file))).collect();
        for (file, owned) in owned.into_iter().filter(|(_, owned)| !owned.is_empty()) {
            for Owned { sought, decl, firmness, links } in owned.iter().cloned() {
                index.owners[sought].push(Owner { node: Node { file, decl }, firmness, links });
            }
            index.owned.insert(file, owned);
        }
        index
    }

    pub fn owned_by(&self, project: &Project, file: FileId) -> Vec<Owned> {
        self.matcher.owned(&project[file].facts, &|value| spell(project, file, value))
    }
}
