//! Which routes serve a URL, a route's name or a procedure's path.

use base::pattern::{HOLE, fits, has_hole};
use facts::url::{Score, Segment, Url, is_locale, score};
use facts::{FileId, Method, Project, provided_name};
use rustc_hash::FxHashMap;

use super::{Route, RouteId, RouteKind, Routes};

/// How many leading segments a screen's unknown base path may have. A longer URL is one that no known screen serves.
const MAX_UNKNOWN_BASE: usize = 2;
/// The segment of a URL after which procedures are named.
const PROCEDURE_GATEWAY: &str = "trpc";

#[derive(Debug, Default, PartialEq)]
pub struct Found {
    pub routes: Vec<RouteId>,
    /// Whether some route fits the URL as it stands, and is no catch-all.
    pub is_exact: bool,
}

/// As `line-items` has two.
const MAX_SEGMENT_WORDS: usize = 3;
const SEPARATORS: [&str; 3] = ["-", "_", ""];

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
        let fitting = |fit: &dyn Fn(&str) -> bool| {
            self.by_link_name.items(()).iter().filter(|(own, _)| fit(own)).map(|&(_, route)| route).collect::<Vec<_>>()
        };
        let mut found = fitting(&|own| fits(name, own));
        // A name that is computed may be any that no other route has.
        if found.is_empty() || has_hole(name) {
            found.extend(fitting(&|own| has_hole(own) && fits(own, name)));
        }
        found
    }

    /// The screens whose path ends in these words, however they are joined.
    pub fn screens_ending_in(&self, words: &[&str]) -> Vec<RouteId> {
        let spellings = SEPARATORS.map(|separator| words.join(separator));
        let is_last = |route: &RouteId| match route.segments.last() {
            Some(Segment::Literal(last)) => spellings.iter().any(|word| last.eq_ignore_ascii_case(word)),
            _ => false,
        };
        let holding = spellings.iter().flat_map(|word| self.by_literal.named(word));
        holding.filter(|route| route.kind == RouteKind::Screen).filter(is_last).collect()
    }

    /// The endpoints whose paths have no word but these, and an API's root.
    pub fn endpoints_within(&self, words: &[&str]) -> Vec<RouteId> {
        let (joined, runs) = (words.concat(), (1..=MAX_SEGMENT_WORDS).flat_map(|length| words.windows(length)));
        let spellings = runs.flat_map(|run| SEPARATORS.map(|separator| run.join(separator)));
        let is_spelled = |route: &RouteId| {
            literals(route).iter().all(|literal| is_api_root(literal) || joined.contains(&*provided_name(literal)))
        };
        let holding = spellings.filter(|word| !is_api_root(word)).flat_map(|word| self.by_literal.named(word));
        holding.filter(|route| route.is_backend()).filter(is_spelled).collect()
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

    /// Among the routes that `is_wanted` lets in, and through the redirects and rewrites that a config sets.
    pub fn find(&self, url: &Url, method: Method, is_wanted: &dyn Fn(&Route) -> bool) -> Found {
        let mut found = Found::default();
        let mut pending = vec![url.clone()];
        while let Some(url) = pending.pop() {
            let served = self.serving(&url, method, is_wanted);
            let forwards = served.routes.iter().filter(|route| route.kind == RouteKind::Forward);
            // Each is followed once, which cuts loops.
            let forwards = forwards.filter(|route| !found.routes.contains(route));
            pending.extend(forwards.flat_map(|&forward| self.forwarded(forward, &url)));
            found.is_exact |= served.is_exact;
            found.routes.extend(served.routes);
        }
        found.routes.sort_unstable();
        found.routes.dedup();
        found
    }

    /// Where none fits as it stands, a base path or a prefix may be missing.
    fn serving(&self, url: &Url, method: Method, is_wanted: &dyn Fn(&Route) -> bool) -> Found {
        let candidates = self.candidates(url, |route| match route.kind {
            RouteKind::Endpoint(own) => own.allows(method) && is_wanted(route),
            _ => is_wanted(route),
        });
        let as_it_stands = |segments| most_specific(&candidates, &|route| score(&route.segments, segments, false));
        let mut paths = vec![&url.segments[..]];
        paths.extend(self.base_paths.value().iter().filter_map(|base| url.segments.strip_prefix(&base[..])));
        let mut scored: Vec<_> = paths.iter().flat_map(|path| as_it_stands(path)).collect();
        let is_named = |scored: &[(RouteId, Score)]| scored.iter().any(|(_, score)| score.is_by_name());
        if !is_named(&scored) {
            // Internationalisation puts a language before routes that have no parameter for it.
            let translated = paths.iter().filter_map(|path| path.split_first().filter(|(first, _)| is_locale(first)));
            let unprefixed: Vec<_> = translated.map(|(_, rest)| rest).collect();
            scored.extend(unprefixed.iter().flat_map(|path| as_it_stands(path)));
            paths.extend(unprefixed);
        }
        let (is_named, is_exact) = (is_named(&scored), scored.iter().any(|(_, score)| !score.is_catch_all()));
        let applies = |route: &RouteId| paths.iter().any(|path| applies_beside(route, path, is_named));
        let beside: Vec<_> = candidates.iter().copied().filter(applies).collect();
        // A server's own folder of files is not handed to the client's router.
        let is_mounted = beside.iter().any(|route| route.kind == RouteKind::Mount);
        let is_a_served_file = is_mounted && url.segments.last().is_some_and(|name| name.contains('.'));
        let takers = scored.iter().filter(|(_, score)| !score.is_catch_all() && !score.may_refuse());
        let takers: Vec<_> = takers.map(|(route, _)| *route).collect();
        let is_taken_from = |route: &Route| is_a_served_file || takers.iter().any(|taker| is_there_with(taker, route));
        scored.retain(|(route, score)| !score.is_catch_all() || !is_taken_from(route));
        let is_gateway = |(route, score): &(RouteId, Score)| route.is_backend() && score.takes_rest();
        if url.has_name() && !is_named {
            scored.extend(misplaced(&candidates, url, is_exact && url.is_rooted));
        } else if scored.iter().any(is_gateway) {
            // A route such as `/api/[...rest]` hands the rest to another router.
            let inner: Vec<_> =
                candidates.iter().copied().filter(|route| route.is_in_table && route.is_backend()).collect();
            scored.extend(most_specific(&inner, &|route| after_a_base(route, url)));
            // A server's `/console/*` may answer with a single-page app, whose router then takes the rest.
            let bases = scored.iter().filter(|row| is_gateway(row)).filter_map(|(gateway, _)| base_of_pages(gateway));
            let rests: Vec<_> = bases.filter_map(|length| url.segments.get(length..)).collect();
            for rest in rests {
                scored.extend(most_specific(&candidates, &|route| {
                    let is_the_apps = route.is_in_table && route.kind == RouteKind::Screen;
                    score(&route.segments, rest, false).filter(|score| is_the_apps && score.is_by_name())
                }));
            }
        }
        let mut found: Vec<_> = scored.into_iter().map(|(route, _)| route).collect();
        found.extend(beside);
        if let Some(at) = url.segments.iter().position(|segment| segment.trim_matches(HOLE) == PROCEDURE_GATEWAY) {
            let batch = url.segments[at + 1..].iter().flat_map(|names| names.trim_matches(HOLE).split(','));
            let called = batch.flat_map(|name| self.procedures(&name.split('.').collect::<Vec<_>>()));
            found.extend(called.filter(|route| is_wanted(route)));
        }
        Found { routes: found, is_exact }
    }

    /// The handlers at `/` or `/:id` of routers whose mount was not found. They may answer a URL that no other does.
    pub fn unmounted(&self, project: &Project, url: &Url, method: Method) -> Vec<RouteId> {
        let is_meant = |route: &RouteId| {
            matches!(route.kind, RouteKind::Endpoint(own) if own.allows(method))
                && route.is_in_table
                && !route.is_catch_all()
                && (1..=url.segments.len()).any(|start| score(&route.segments, &url.segments[start..], false).is_some())
                && !self.lineage(*route).iter().any(|around| around.has_name())
                && !project.profile(route.file).traits.is_entry_point
        };
        self.by_literal.named("").filter(is_meant).collect()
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

    /// The endpoints that a path means if a client puts `/api/v1` or the like before it. A route that takes the path
    /// as it stands does not rule them out.
    pub fn below_an_api_root(&self, url: &Url, method: Method) -> Vec<RouteId> {
        if url.host.is_some() || !url.has_name() || is_api_root(&url.segments[0]) {
            return Vec::new();
        }
        let after_the_root = |route: &Route| {
            let is_root = |segment: &Segment| matches!(segment, Segment::Literal(name) if is_api_root(name));
            let prefix = route.segments.iter().take_while(|part| is_root(part) || !matches!(part, Segment::Literal(_)));
            let ends = prefix.enumerate().filter(|(_, segment)| is_root(segment)).map(|(at, _)| at + 1);
            ends.filter_map(|end| score(&route.segments[end..], &url.segments, false)).filter(Score::is_by_name).max()
        };
        let candidates =
            self.candidates(url, |route| matches!(route.kind, RouteKind::Endpoint(own) if own.allows(method)));
        most_specific(&candidates, &after_the_root).into_iter().map(|(route, _)| route).collect()
    }

    /// The endpoints at a screen's own path that cannot be opened.
    pub fn taking_forms_of(&self, screen: RouteId) -> Vec<RouteId> {
        let is_alike = |(a, b): (&Segment, &Segment)| a == b || a.parameter().is_some() && b.parameter().is_some();
        let is_meant = |route: &RouteId| {
            matches!(route.kind, RouteKind::Endpoint(_))
                && route.segments.len() == screen.segments.len()
                && route.segments.iter().zip(&screen.segments).all(is_alike)
                && route.only_takes_forms()
        };
        literals(&screen).first().map_or_else(Vec::new, |name| self.by_literal.named(name).filter(is_meant).collect())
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
        // Each name's routes are in order already, which this sort makes use of.
        candidates.sort();
        candidates.dedup();
        candidates
    }
}

pub fn is_api_root(name: &str) -> bool {
    matches!(name, "api" | "rest") || name.strip_prefix('v').is_some_and(|version| version.parse::<u8>().is_ok())
}

/// How many segments stand before the rest that a route takes, unless they are an API's.
fn base_of_pages(route: &Route) -> Option<usize> {
    let base = route.segments.strip_suffix(&[Segment::Rest])?;
    base.iter().all(|segment| matches!(segment, Segment::Literal(name) if !is_api_root(name))).then_some(base.len())
}

fn is_addressable(route: &Route) -> bool {
    !matches!(route.kind, RouteKind::Layout | RouteKind::Procedure)
}

fn fits_by_name(route: &[Segment], url: &[String]) -> bool {
    score(route, url, false).is_some_and(|score| score.is_by_name())
}

/// The routes that fit a URL if a part of either is not known. Where some route takes the URL as it stands, only
/// parameters may be missing from it, as when middleware adds a tenant, or the prefix that a client gives to endpoints.
fn misplaced(candidates: &[RouteId], url: &Url, is_taken: bool) -> Vec<(RouteId, Score)> {
    let as_tail = |route: &Route| {
        let is_skippable = |segment: &&Segment| !is_taken || route.is_backend() || segment.parameter().is_some();
        let last_start = route.segments.iter().take_while(is_skippable).count();
        let scores = (1..route.segments.len().min(last_start + 1))
            .filter_map(|start| score(&route.segments[start..], &url.segments, false));
        scores.filter(Score::is_by_name).max()
    };
    let mut scored = most_specific(candidates, &as_tail);
    if !is_taken {
        scored.extend(most_specific(candidates, &|route| after_a_base(route, url)));
        let spanning = |route: &Route| score(&route.segments, &url.segments, true).filter(Score::is_by_name);
        scored.extend(most_specific(candidates, &spanning));
    }
    scored
}

fn after_a_base(route: &Route, url: &Url) -> Option<Score> {
    let end = if route.is_backend() { url.segments.len() } else { url.segments.len().min(MAX_UNKNOWN_BASE + 1) };
    (1..end).filter_map(|start| score(&route.segments, &url.segments[start..], false)).filter(Score::is_by_name).max()
}

/// The winners in each table. Tables do not compete: a page's tabs must not hide the page, nor one app another.
fn most_specific(candidates: &[RouteId], fit: &dyn Fn(&Route) -> Option<Score>) -> Vec<(RouteId, Score)> {
    let competing = candidates.iter().filter(|route| matches!(route.kind, RouteKind::Screen | RouteKind::Endpoint(_)));
    let mut scored: Vec<_> = competing.filter_map(|route| Some((*route, fit(route)?))).collect();
    if scored.len() < 2 {
        return scored;
    }
    // A hole that could be a fixed name is as likely to be what a rest parameter takes.
    let certain = scored.iter().map(|(_, score)| score).filter(|score| !score.is_guess() && !score.may_refuse());
    let has_rest_match = certain.max().is_some_and(Score::takes_rest);
    let standing = |(route, score): &(RouteId, Score)| {
        let is_ordered = route.is_in_table && route.is_backend();
        let is_underrated = score.takes_rest() && score.is_by_name() && has_an_unknown_prefix(route);
        let table = (route.package, route.is_in_table, is_ordered, has_rest_match && score.is_guess(), is_underrated);
        (table, if is_ordered { score.firmness() } else { *score })
    };
    let mut best = FxHashMap::default();
    for row in scored.iter().filter(|(_, score)| !score.may_refuse()) {
        let (table, rank) = standing(row);
        let known: &mut Score = best.entry((table, condition(&row.0))).or_default();
        *known = rank.max(*known);
    }
    scored.retain(|row| {
        let (table, rank) = standing(row);
        [None, condition(&row.0)]
            .iter()
            .filter_map(|&condition| best.get(&(table, condition)))
            .all(|best| rank >= *best)
    });
    scored
}

fn condition(route: &Route) -> Option<(FileId, u32)> {
    Some((route.file, route.condition?))
}

/// Whether a route is surely there whenever another is, and so can hide it.
fn is_there_with(route: &Route, other: &Route) -> bool {
    route.condition.is_none() || condition(route) == condition(other)
}

/// Such a prefix may be empty, and the route then fits better than its score says.
fn has_an_unknown_prefix(route: &Route) -> bool {
    let mut rest = route.segments.iter().skip_while(|segment| **segment != Segment::Unknown);
    rest.any(|segment| matches!(segment, Segment::Literal(_)))
}

/// Mounts and configured redirects apply whichever route answers, but `/:user` does not take a page's own name.
fn applies_beside(route: &Route, url: &[String], is_named: bool) -> bool {
    match route.kind {
        RouteKind::Forward => score(&route.segments, url, false).is_some_and(|score| score.is_by_name() || !is_named),
        RouteKind::Mount => (1..=url.len()).any(|end| fits_by_name(&route.segments, &url[..end])),
        _ => false,
    }
}
