//! Joins endpoints and procedures to the app code that calls them.

use rayon::prelude::*;

use super::routes::{Route, RouteId, RouteKind};
use super::url::Url;
use super::values::spell;
use super::{Graph, Standing};
use crate::extract::facts::{Mark, MarkKind, Method};
use crate::pattern::HOLE;
use crate::project::{FileId, Node, Project, kinds};

const SERVER_EXPORTS: &[&str] = &["loader", "action", "actions", "clientLoader", "clientAction"];

/// For each route, its callers.
pub fn join(project: &Project, graph: &Graph, files: &[FileId]) -> Vec<Vec<Node>> {
    let mut callers = vec![Vec::new(); graph.routes.all.len()];
    let calls: Vec<_> = files.par_iter().flat_map_iter(|&file| calls(project, graph, file)).collect();
    calls.into_iter().for_each(|(route, caller)| callers[route].push(caller));
    callers
}

/// Sorted.
pub fn calls(project: &Project, graph: &Graph, file: FileId) -> Vec<(RouteId, Node)> {
    let marks = project.nodes(file).flat_map(|node| project.decl(node).marks.iter().map(move |mark| (node, mark)));
    let makes_requests = marks.clone().any(|(_, mark)| matches!(mark.kind, MarkKind::Request(_)));
    // Middleware and configs name paths to match them, not to call them.
    let is_config =
        matches!(graph.standing(file), Standing::Shell(_)) && kinds::is_build_config(project, &project[file].path);
    let only_matches = graph.conventions.guards.contains(&file);
    let mut calls = Vec::new();
    for (node, mark) in marks.filter(|(_, mark)| !(is_config || only_matches && mark.kind == MarkKind::Path)) {
        calls.extend(called(project, graph, file, mark, makes_requests).into_iter().map(|route| (route, node)));
    }
    calls.sort_unstable();
    calls.dedup();
    calls
}

fn called(project: &Project, graph: &Graph, file: FileId, mark: &Mark, makes_requests: bool) -> Vec<RouteId> {
    let (routes, lookup) = (&graph.routes, &graph.lookup);
    let method = match mark.kind {
        MarkKind::Chain => return lookup.procedures(routes, &mark.value.split('.').skip(1).collect::<Vec<_>>()),
        MarkKind::Request(method) => method,
        kind if kind == MarkKind::Path || kind.leads_away() => Method::Any,
        _ => return Vec::new(),
    };
    let is_request = matches!(mark.kind, MarkKind::Request(_));
    // Loaders and actions of file routes answer requests too.
    let has_server_code = |route: &Route| {
        route.entry.is_none() && SERVER_EXPORTS.iter().any(|name| project[route.file].facts.export(name).is_some())
    };
    let answers =
        |route: &Route| route.is_backend() || is_request && route.kind == RouteKind::Screen && has_server_code(route);
    let mut called = Vec::new();
    let values = spell(project, file, &mark.value);
    for url in values.iter().filter(|value| is_request || !value.starts_with('.')).filter_map(|value| Url::parse(value))
    {
        if !url.has_name() && (!is_request || url.segments.is_empty()) {
            continue;
        }
        let found = lookup.find(routes, &url, method, &answers);
        let is_screen = || lookup.find(routes, &url, method, &|route| route.kind == RouteKind::Screen).is_exact;
        let counts = match mark.kind {
            _ if found.routes.is_empty() => false,
            _ if url.is_foreign(&[]) => found.is_exact && url.has_name() && url.segments.len() > 1,
            MarkKind::Request(_) => true,
            // A page that the server renders is reached by the click that leads to it, like any screen.
            MarkKind::Navigation if url.segments.len() == 1 => false,
            MarkKind::Path => found.is_exact || makes_requests || !is_screen(),
            _ => found.is_exact && !is_screen(),
        };
        let is_certain = |&route: &RouteId| match &routes.all[route] {
            screen if screen.kind == RouteKind::Screen => found.is_exact && url.has_name() && screen.has_name(),
            endpoint => endpoint.has_name() || is_request && found.is_exact,
        };
        called.extend(found.routes.iter().copied().filter(|_| counts).filter(is_certain));
        if !found.is_exact && !url.is_foreign(&[]) && !mark.kind.leads_away() {
            called.extend(lookup.behind(routes, &url));
        }
        // In `/items${path}` the hole may be more of the path.
        if is_request && url.segments.last().is_some_and(|last| last.len() > 1 && last.ends_with(HOLE)) {
            called.extend(lookup.below(routes, &url, Route::is_backend));
        }
    }
    called
}
