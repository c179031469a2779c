//! Joins endpoints and procedures to the app code that calls them.

use rayon::prelude::*;

use super::lookup::Lookup;
use super::routes::{Route, RouteId, RouteKind, Routes};
use super::url::Url;
use super::values::spell;
use crate::extract::facts::{Mark, MarkKind, Method};
use crate::project::{FileId, Node, Project};

const SERVER_EXPORTS: &[&str] = &["loader", "action", "actions", "clientLoader", "clientAction"];

/// For each route, its callers.
pub fn join(project: &Project, routes: &Routes, lookup: &Lookup, files: &[FileId]) -> Vec<Vec<Node>> {
    let mut callers = vec![Vec::new(); routes.all.len()];
    let calls: Vec<_> = files.par_iter().flat_map_iter(|&file| calls(project, routes, lookup, file)).collect();
    calls.into_iter().for_each(|(route, caller)| callers[route].push(caller));
    callers
}

/// Sorted.
pub fn calls(project: &Project, routes: &Routes, lookup: &Lookup, file: FileId) -> Vec<(RouteId, Node)> {
    let mut calls = Vec::new();
    for node in project.nodes(file) {
        calls.extend(
            project
                .decl(node)
                .marks
                .iter()
                .flat_map(|mark| called(project, routes, lookup, file, mark))
                .map(|route| (route, node)),
        );
    }
    calls.sort_unstable();
    calls.dedup();
    calls
}

fn called(project: &Project, routes: &Routes, lookup: &Lookup, file: FileId, mark: &Mark) -> Vec<RouteId> {
    let method = match mark.kind {
        MarkKind::Chain => return lookup.procedures(routes, &mark.value.split('.').skip(1).collect::<Vec<_>>()),
        MarkKind::Request(method) => method,
        MarkKind::Path | MarkKind::Link | MarkKind::Redirect | MarkKind::Navigation => Method::Any,
        _ => return Vec::new(),
    };
    let is_request = matches!(mark.kind, MarkKind::Request(_));
    let mut called = Vec::new();
    for url in spell(project, file, &mark.value)
        .iter()
        .filter(|value| is_request || !value.starts_with('.'))
        .filter_map(|value| Url::parse(value))
    {
        if !url.has_name() && (!is_request || url.segments.is_empty()) {
            continue;
        }
        // Loaders and actions of file routes answer requests too.
        let answers = |route: &Route| {
            route.is_backend()
                || is_request
                    && route.kind == RouteKind::Screen
                    && route.entry.is_none()
                    && SERVER_EXPORTS.iter().any(|name| project[route.file].facts.export(name).is_some())
        };
        let found = lookup.find(routes, &url, method, &answers);
        let is_screen = || lookup.find(routes, &url, method, &|route| route.kind == RouteKind::Screen).is_exact;
        let counts = match mark.kind {
            _ if url.is_foreign(&[]) => found.is_exact && url.segments.len() > 1,
            MarkKind::Request(_) => true,
            MarkKind::Path => found.is_exact || !is_screen(),
            _ => found.is_exact && !is_screen(),
        };
        let is_certain = |&route: &RouteId| match &routes.all[route] {
            screen if screen.kind == RouteKind::Screen => found.is_exact && url.has_name() && screen.has_name(),
            endpoint => endpoint.has_name() || is_request && found.is_exact,
        };
        called.extend(found.routes.iter().copied().filter(|_| counts).filter(is_certain));
        if !found.is_exact && !url.is_foreign(&[]) && (is_request || mark.kind == MarkKind::Path) {
            called.extend(lookup.behind(routes, &url));
        }
    }
    called
}
