//! The routes that a link or a redirect written in the app leads to.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::extract::ROUTE_NAME;
use crate::extract::facts::Method;
use crate::graph::Graph;
use crate::graph::routes::{RouteId, RouteKind};
use crate::graph::url::{Url, score};
use crate::pattern::{HOLE, HOLE_STR, letter_count};

/// A target, and for a relative one the route that holds it.
type Key = (String, Option<RouteId>);

/// Many specs meet the same links, so each is looked up once.
#[derive(Default)]
pub struct Destinations(RwLock<FxHashMap<Key, Arc<[RouteId]>>>);

impl Destinations {
    pub fn of(&self, graph: &Graph, target: &str, from: Option<RouteId>) -> Arc<[RouteId]> {
        let is_relative =
            target == HOLE_STR || !target.starts_with(['/', '#', HOLE, ROUTE_NAME]) && !target.contains(':');
        let key = (target.to_owned(), from.filter(|_| is_relative));
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        known.unwrap_or_else(|| {
            let near = key.1.map(|from| relative(graph, target, from)).filter(|near| !near.is_empty());
            let found: Arc<[_]> = near.unwrap_or_else(|| absolute(graph, target)).into();
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, found.clone());
            found
        })
    }
}

fn absolute(graph: &Graph, target: &str) -> Vec<RouteId> {
    match (target.strip_prefix(ROUTE_NAME), Url::parse(target)) {
        (Some(name), _) if letter_count(name) > 0 => graph.lookup.named(name),
        (None, Some(url)) if !url.is_foreign(&[]) && (url.has_name() || url.is_rooted && url.segments.is_empty()) => {
            let found = graph.lookup.find(&graph.routes, &url, Method::Get, &|_| true);
            found.routes.iter().copied().filter(|&route| found.is_exact || graph.routes.all[route].has_name()).collect()
        }
        _ => Vec::new(),
    }
}

/// A relative target is taken from the route that holds it, and from each of that route's layouts.
fn relative(graph: &Graph, target: &str, from: RouteId) -> Vec<RouteId> {
    let (routes, Some(url)) = (&graph.routes, Url::parse(&format!("./{target}"))) else { return Vec::new() };
    let mut found = Vec::new();
    for base in routes.lineage(from).into_iter().map(|base| &routes.all[base].segments) {
        let kept = base.len().saturating_sub(target.matches("..").count());
        let below = routes
            .all
            .iter()
            .enumerate()
            .filter(|(_, route)| route.kind == RouteKind::Screen && route.segments.starts_with(&base[..kept]));
        let fitting = below.filter(|(_, route)| {
            score(&route.segments[kept..], &url.segments, false)
                .is_some_and(|score| !score.is_catch_all() && !score.is_guess())
        });
        found.extend(fitting.map(|(id, _)| id));
    }
    found
}
