//! Which routes serve a URL, a route's name or a procedure's path.

use rustc_hash::FxHashMap;

use super::routes::{Route, RouteId, RouteKind, Routes};
use super::url::{Score, Segment, Url, score};
use crate::extract::facts::Method;
use crate::pattern::{HOLE, fits, has_hole};
use crate::project::Project;

/// How many leading segments an unknown base path may have.
const MAX_UNKNOWN_BASE: usize = 2;

pub struct Lookup {
    by_literal: FxHashMap<String, Vec<RouteId>>,
    without_literal: Vec<RouteId>,
    by_link_name: Vec<(Box<str>, RouteId)>,
    by_procedure: FxHashMap<String, Vec<RouteId>>,
    base_paths: Vec<Vec<String>>,
}

#[derive(Default)]
pub struct Found {
    pub routes: Vec<RouteId>,
    /// Whether some route fits the URL as it stands, and is no catch-all.
    pub is_exact: bool,
}

impl Lookup {
    pub fn new(project: &Project, routes: &Routes, base_paths: Vec<Vec<String>>) -> Self {
        let mut lookup = Self {
            by_literal: FxHashMap::default(),
            without_literal: Vec::new(),
            by_link_name: Vec::new(),
            by_procedure: FxHashMap::default(),
            base_paths,
        };
        for (id, route) in routes.all.iter().enumerate() {
            let name = route.entry.and_then(|node| project.decl(node).entry()?.link_name.clone());
            lookup.by_link_name.extend(name.map(|name| (name, id)));
            let literals: Vec<_> = route
                .segments
                .iter()
                .filter_map(
                    |segment| if let Segment::Literal(name) = segment { Some(name.to_lowercase()) } else { None },
                )
                .collect();
            match route.kind {
                RouteKind::Layout => {}
                RouteKind::Procedure => lookup.by_procedure.entry(route.shown()).or_default().push(id),
                _ if literals.is_empty() => lookup.without_literal.push(id),
                _ => literals.into_iter().for_each(|literal| lookup.by_literal.entry(literal).or_default().push(id)),
            }
        }
        lookup
    }

    pub fn named(&self, name: &str) -> Vec<RouteId> {
        self.by_link_name.iter().filter(|(own, _)| fits(name, own)).map(|&(_, route)| route).collect()
    }

    /// The procedure in a chain such as `trpc.users.list.useQuery`, or the router at which the chain ends.
    pub fn procedures(&self, routes: &Routes, chain: &[&str]) -> Vec<RouteId> {
        let mut found = Vec::new();
        for start in (0..chain.len()).filter(|_| !self.by_procedure.is_empty()) {
            for end in start + 1..=chain.len() {
                let Some(known) = self.by_procedure.get(&chain[start..end].join(".")) else { break };
                let is_whole = |&&route: &&RouteId| routes.all[route].children.is_empty() || end == chain.len();
                found.extend(known.iter().filter(is_whole).flat_map(|&route| routes.family(route)));
            }
        }
        found
    }

    /// Among the routes that `is_wanted` lets in. Where none fits as it stands, a base path or a prefix may be missing.
    pub fn find(&self, routes: &Routes, url: &Url, method: Method, is_wanted: &dyn Fn(&Route) -> bool) -> Found {
        let candidates = self.candidates(routes, url, |route| match route.kind {
            RouteKind::Endpoint(own) => own.allows(method) && is_wanted(route),
            _ => is_wanted(route),
        });
        let best = |fit: &dyn Fn(&Route) -> Option<Score>| most_specific(routes, &candidates, fit);
        let without_base = self.base_paths.iter().filter_map(|base| url.segments.strip_prefix(&base[..]));
        let mut scored = Vec::new();
        for segments in std::iter::once(&url.segments[..]).chain(without_base) {
            scored.extend(best(&|route| score(&route.segments, segments, false)));
        }
        let is_exact = scored.iter().any(|(_, score)| !score.is_catch_all());
        let beside: Vec<_> =
            candidates.iter().copied().filter(|&route| applies_beside(&routes.all[route], url)).collect();
        // A server's own folder of files is not handed to the client's router.
        let is_mounted = beside.iter().any(|&route| routes.all[route].kind == RouteKind::Mount);
        if is_exact || is_mounted && url.segments.last().is_some_and(|name| name.contains('.')) {
            scored.retain(|(_, score)| !score.is_catch_all());
        }
        let is_named = scored.iter().any(|(_, score)| score.is_by_name());
        if url.has_name() && !is_named && !(is_exact && url.is_rooted) {
            let by_name = |score: Option<Score>| score.filter(Score::is_by_name);
            let as_tail = |route: &Route| {
                (1..route.segments.len())
                    .filter_map(|start| by_name(score(&route.segments[start..], &url.segments, false)))
                    .max()
            };
            let with_base = |route: &Route| {
                (1..url.segments.len().min(MAX_UNKNOWN_BASE + 1))
                    .filter_map(|start| by_name(score(&route.segments, &url.segments[start..], false)))
                    .max()
            };
            let spanning = |route: &Route| by_name(score(&route.segments, &url.segments, true));
            scored.extend(
                [&as_tail as &dyn Fn(&Route) -> Option<Score>, &with_base, &spanning].into_iter().flat_map(best),
            );
        }
        let mut found: Vec<_> = scored.into_iter().map(|(route, _)| route).collect();
        found.extend(beside);
        if let Some(at) = url.segments.iter().position(|segment| segment.trim_matches(HOLE) == "trpc") {
            let batch = url.segments[at + 1..].iter().flat_map(|names| names.trim_matches(HOLE).split(','));
            found.extend(
                batch
                    .flat_map(|name| self.procedures(routes, &name.split('.').collect::<Vec<_>>()))
                    .filter(|&route| is_wanted(&routes.all[route])),
            );
        }
        found.sort_unstable();
        found.dedup();
        Found { routes: found, is_exact }
    }

    /// The endpoints that a base URL such as `/api/auth` stands before, where the rest of their path is all parameters.
    pub fn behind(&self, routes: &Routes, url: &Url) -> Vec<RouteId> {
        let is_behind = |route: &Route| {
            let fixed = route
                .segments
                .iter()
                .rposition(|segment| matches!(segment, Segment::Literal(_)))
                .map_or(0, |last| last + 1);
            matches!(route.kind, RouteKind::Endpoint(_))
                && score(&route.segments[..fixed], &url.segments, false).is_some_and(|score| score.is_by_name())
        };
        if url.has_name() { self.candidates(routes, url, is_behind) } else { Vec::new() }
    }

    /// The routes whose paths start with a URL.
    pub fn below(&self, routes: &Routes, url: &Url, is_wanted: fn(&Route) -> bool) -> Vec<RouteId> {
        let starts_so = |route: &Route| {
            (1..route.segments.len())
                .any(|end| score(&route.segments[..end], &url.segments, false).is_some_and(|score| score.is_by_name()))
        };
        if url.has_name() {
            self.candidates(routes, url, |route| is_wanted(route) && starts_so(route))
        } else {
            Vec::new()
        }
    }

    fn candidates(&self, routes: &Routes, url: &Url, is_wanted: impl Fn(&Route) -> bool) -> Vec<RouteId> {
        let mut candidates = self.without_literal.clone();
        if url.segments.iter().any(|segment| has_hole(segment) && (segment.len() > 1 || !url.has_name())) {
            candidates.extend(self.by_literal.values().flatten());
        }
        candidates
            .extend(url.segments.iter().filter_map(|segment| self.by_literal.get(&segment.to_lowercase())).flatten());
        candidates.retain(|&route| is_wanted(&routes.all[route]));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

/// The winners in each table. Tables do not compete: a page's tabs must not hide the page, nor one app another.
fn most_specific(
    routes: &Routes,
    candidates: &[RouteId],
    fit: &dyn Fn(&Route) -> Option<Score>,
) -> Vec<(RouteId, Score)> {
    let competing = candidates
        .iter()
        .map(|&id| (id, &routes.all[id]))
        .filter(|(_, route)| matches!(route.kind, RouteKind::Screen | RouteKind::Endpoint(_)));
    let scored: Vec<_> = competing.filter_map(|(id, route)| Some((id, fit(route)?))).collect();
    // A hole that could be a fixed name is as likely to be what a rest parameter takes.
    let has_rest_match =
        scored.iter().map(|(_, score)| score).filter(|score| !score.is_guess()).max().is_some_and(Score::takes_rest);
    let standing = |(id, score): &(RouteId, Score)| {
        let route = &routes.all[*id];
        let is_ordered = route.entry.is_some() && route.is_backend();
        (
            (route.package, route.entry.is_some(), is_ordered, has_rest_match && score.is_guess()),
            if is_ordered { score.firmness() } else { score.clone() },
        )
    };
    let mut best = FxHashMap::default();
    for (table, rank) in scored.iter().map(standing) {
        let known: &mut Score = best.entry(table).or_default();
        *known = rank.max(known.clone());
    }
    scored.into_iter().filter(|row| best.get(&standing(row).0) == Some(&standing(row).1)).collect()
}

/// Mounts and configured redirects apply whichever route answers.
fn applies_beside(route: &Route, url: &Url) -> bool {
    match route.kind {
        RouteKind::Forward => score(&route.segments, &url.segments, false).is_some_and(|score| score.is_by_name()),
        RouteKind::Mount => (1..=url.segments.len())
            .any(|end| score(&route.segments, &url.segments[..end], false).is_some_and(|score| score.is_by_name())),
        _ => false,
    }
}
