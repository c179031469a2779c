//! Which routes serve a URL, a route's name or a procedure's path.

use base::pattern::{HOLE, fits, has_hole};
use facts::Method;
use facts::url::{Score, Segment, Url, score};
use rustc_hash::FxHashMap;

use super::{Route, RouteId, RouteKind, Routes};

/// How many leading segments an unknown base path may have.
const MAX_UNKNOWN_BASE: usize = 2;
/// The segment of a URL after which procedures are named.
const PROCEDURE_GATEWAY: &str = "trpc";

#[derive(Default)]
pub struct Found {
    pub routes: Vec<RouteId>,
    /// Whether some route fits the URL as it stands, and is no catch-all.
    pub is_exact: bool,
}

/// The names under which a route is indexed.
pub fn literals(route: &Route) -> Vec<String> {
    if !is_addressable(route) {
        return Vec::new();
    }
    let literal =
        |segment: &Segment| if let Segment::Literal(name) = segment { Some(name.to_lowercase()) } else { None };
    let literals: Vec<_> = route.segments.iter().filter_map(literal).collect();
    if literals.is_empty() { vec![String::new()] } else { literals }
}

impl Routes {
    pub fn named(&self, name: &str) -> Vec<RouteId> {
        self.by_link_name.items(()).iter().filter(|(own, _)| fits(name, own)).map(|&(_, route)| route).collect()
    }

    /// The procedure in a chain such as `trpc.users.list.useQuery`, or the router at which the chain ends.
    pub fn procedures(&self, chain: &[&str]) -> Vec<RouteId> {
        let mut found = Vec::new();
        if self.by_procedure.is_empty() {
            return found;
        }
        for start in 0..chain.len() {
            for end in start + 1..=chain.len() {
                let mut known = self.by_procedure.named(chain[start..end].join(".")).peekable();
                if known.peek().is_none() {
                    break;
                }
                let is_whole = |&route: &RouteId| end == chain.len() || self.nesting(route).children.is_empty();
                found.extend(known.filter(is_whole).flat_map(|route| self.family(route)));
            }
        }
        found
    }

    /// Among the routes that `is_wanted` lets in. Where none fits as it stands, a base path or a prefix may be missing.
    pub fn find(&self, url: &Url, method: Method, is_wanted: &dyn Fn(&Route) -> bool) -> Found {
        let candidates = self.candidates(url, |route| match route.kind {
            RouteKind::Endpoint(own) => own.allows(method) && is_wanted(route),
            _ => is_wanted(route),
        });
        let best = |fit: &dyn Fn(&Route) -> Option<Score>| most_specific(&candidates, fit);
        let without_base = self.base_paths.value().iter().filter_map(|base| url.segments.strip_prefix(&base[..]));
        let mut scored = Vec::new();
        for segments in std::iter::once(&url.segments[..]).chain(without_base) {
            scored.extend(best(&|route| score(&route.segments, segments, false)));
        }
        let is_exact = scored.iter().any(|(_, score)| !score.is_catch_all());
        let beside: Vec<_> = candidates.iter().copied().filter(|route| applies_beside(route, url)).collect();
        // A server's own folder of files is not handed to the client's router.
        let is_mounted = beside.iter().any(|route| route.kind == RouteKind::Mount);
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
                let starts = 1..url.segments.len().min(MAX_UNKNOWN_BASE + 1);
                starts.filter_map(|start| by_name(score(&route.segments, &url.segments[start..], false))).max()
            };
            let spanning = |route: &Route| by_name(score(&route.segments, &url.segments, true));
            scored.extend(
                [&as_tail as &dyn Fn(&Route) -> Option<Score>, &with_base, &spanning].into_iter().flat_map(best),
            );
        }
        let mut found: Vec<_> = scored.into_iter().map(|(route, _)| route).collect();
        found.extend(beside);
        if let Some(at) = url.segments.iter().position(|segment| segment.trim_matches(HOLE) == PROCEDURE_GATEWAY) {
            let batch = url.segments[at + 1..].iter().flat_map(|names| names.trim_matches(HOLE).split(','));
            let called = batch.flat_map(|name| self.procedures(&name.split('.').collect::<Vec<_>>()));
            found.extend(called.filter(|route| is_wanted(route)));
        }
        found.sort_unstable();
        found.dedup();
        Found { routes: found, is_exact }
    }

    /// The endpoints that a base URL such as `/api/auth` stands before, where the rest of their path is all parameters.
    pub fn behind(&self, url: &Url) -> Vec<RouteId> {
        let is_behind = |route: &Route| {
            let last_literal = route.segments.iter().rposition(|segment| matches!(segment, Segment::Literal(_)));
            let fixed = &route.segments[..last_literal.map_or(0, |last| last + 1)];
            matches!(route.kind, RouteKind::Endpoint(_)) && fits_by_name(fixed, &url.segments)
        };
        if url.has_name() { self.candidates(url, is_behind) } else { Vec::new() }
    }

    /// The routes whose paths start with a URL.
    pub fn below(&self, url: &Url, is_wanted: fn(&Route) -> bool) -> Vec<RouteId> {
        let starts_so =
            |route: &Route| (1..route.segments.len()).any(|end| fits_by_name(&route.segments[..end], &url.segments));
        if url.has_name() { self.candidates(url, |route| is_wanted(route) && starts_so(route)) } else { Vec::new() }
    }

    fn candidates(&self, url: &Url, is_wanted: impl Fn(&Route) -> bool) -> Vec<RouteId> {
        if url.segments.iter().any(|segment| has_hole(segment) && (segment.len() > 1 || !url.has_name())) {
            return self.ids().iter().copied().filter(|route| is_addressable(route) && is_wanted(route)).collect();
        }
        let names = url.segments.iter().map(|segment| segment.to_lowercase()).chain([String::new()]);
        let mut candidates: Vec<_> =
            names.flat_map(|name| self.by_literal.named(name)).filter(|route| is_wanted(route)).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

fn is_addressable(route: &Route) -> bool {
    !matches!(route.kind, RouteKind::Layout | RouteKind::Procedure)
}

fn fits_by_name(route: &[Segment], url: &[String]) -> bool {
    score(route, url, false).is_some_and(|score| score.is_by_name())
}

/// The winners in each table. Tables do not compete: a page's tabs must not hide the page, nor one app another.
fn most_specific(candidates: &[RouteId], fit: &dyn Fn(&Route) -> Option<Score>) -> Vec<(RouteId, Score)> {
    let competing = candidates.iter().filter(|route| matches!(route.kind, RouteKind::Screen | RouteKind::Endpoint(_)));
    let mut scored: Vec<_> = competing.filter_map(|route| Some((*route, fit(route)?))).collect();
    if scored.len() < 2 {
        return scored;
    }
    // A hole that could be a fixed name is as likely to be what a rest parameter takes.
    let has_rest_match =
        scored.iter().map(|(_, score)| score).filter(|score| !score.is_guess()).max().is_some_and(Score::takes_rest);
    let standing = |(route, score): &(RouteId, Score)| {
        let is_ordered = route.is_in_table && route.is_backend();
        let table = (route.package, route.is_in_table, is_ordered, has_rest_match && score.is_guess());
        (table, if is_ordered { score.firmness() } else { *score })
    };
    let mut best = FxHashMap::default();
    for (table, rank) in scored.iter().map(standing) {
        let known: &mut Score = best.entry(table).or_default();
        *known = rank.max(*known);
    }
    scored.retain(|row| {
        let (table, rank) = standing(row);
        best[&table] == rank
    });
    scored
}

/// Mounts and configured redirects apply whichever route answers.
fn applies_beside(route: &Route, url: &Url) -> bool {
    match route.kind {
        RouteKind::Forward => fits_by_name(&route.segments, &url.segments),
        RouteKind::Mount => (1..=url.segments.len()).any(|end| fits_by_name(&route.segments, &url.segments[..end])),
        _ => false,
    }
}
