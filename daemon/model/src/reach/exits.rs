//! The links and redirects written in the app, and the routes that they lead to.

use std::sync::Arc;

use base::pattern::{HOLE, HOLE_STR, has_hole, letter_count};
use facts::symbols::ROUTE_NAME;
use facts::url::{Url, score};
use facts::{FileId, MarkKind, Method, Node, spell};

use crate::Model;
use crate::graph::routes::{RouteId, Routes};

/// A way to another URL.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit {
    pub kind: ExitKind,
    pub target: String,
    /// Whether it is written on an element with wording, by which a click on it is known.
    pub is_labelled: bool,
    /// The declaration that holds it.
    pub node: Node,
    /// Where it leads from anywhere. None for a relative target.
    destinations: Option<Arc<Vec<RouteId>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitKind {
    Redirect,
    /// Taken only by a spec that uses the code around it.
    Navigation,
    /// A link whose label comes from data, so that no search of a spec can be matched to it.
    UnlabelledLink,
    Link,
}

impl Exit {
    pub fn destinations(&self, model: &Model, from: Option<RouteId>) -> Arc<Vec<RouteId>> {
        self.destinations.clone().unwrap_or_else(|| destinations(model, &self.target, from))
    }
}

/// In the order of their declarations.
pub fn exits_in(model: &Model, file: FileId) -> Vec<Arc<Exit>> {
    let mut exits = Vec::new();
    for (id, decl) in model.project.facts(file).numbered() {
        for (at, mark) in decl.marks.iter().enumerate() {
            let labels = &decl.marks[at - usize::from(mark.label_marks)..at];
            let is_labelled = labels.iter().any(|label| matches!(label.kind, MarkKind::Text | MarkKind::String));
            let kind = match mark.kind {
                MarkKind::Redirect => ExitKind::Redirect,
                MarkKind::Navigation => ExitKind::Navigation,
                MarkKind::Link if is_labelled && !has_hole(&mark.value) => ExitKind::Link,
                MarkKind::Link => ExitKind::UnlabelledLink,
                _ => continue,
            };
            for target in spell(&model.project, file, &mark.value) {
                let destinations = (!is_relative(&target)).then(|| destinations(model, &target, None));
                exits.push(Arc::new(Exit { kind, target, is_labelled, node: Node { file, decl: id }, destinations }));
            }
        }
    }
    exits
}

/// `from` is the route that holds the link, if one does. Many files and specs meet the same links.
pub fn destinations(model: &Model, target: &str, from: Option<RouteId>) -> Arc<Vec<RouteId>> {
    let (routes, from) = (&model.graph.routes, if is_relative(target) { from } else { None });
    model.project.notes.recall(("destinations", target, from), || {
        let near = from.map(|from| relative(routes, target, from)).filter(|near| !near.is_empty());
        near.unwrap_or_else(|| absolute(routes, target))
    })
}

fn is_relative(target: &str) -> bool {
    target == HOLE_STR || !target.starts_with(['/', '#', HOLE, ROUTE_NAME]) && !target.contains(':')
}

fn absolute(routes: &Routes, target: &str) -> Vec<RouteId> {
    match (target.strip_prefix(ROUTE_NAME), Url::parse(target)) {
        (Some(name), _) if letter_count(name) > 0 => routes.named(name),
        (None, Some(url)) if !url.is_foreign(&[]) && (url.has_name() || url.is_rooted && url.segments.is_empty()) => {
            let found = routes.find(&url, Method::Get, &|_| true);
            found.routes.iter().copied().filter(|route| found.is_exact || route.has_name()).collect()
        }
        _ => Vec::new(),
    }
}

/// A relative target is taken from the route that holds it, and from each of that route's layouts.
fn relative(routes: &Routes, target: &str, from: RouteId) -> Vec<RouteId> {
    let Some(url) = Url::parse(&format!("./{target}")) else { return Vec::new() };
    let mut found = Vec::new();
    for base in routes.lineage(from) {
        let kept = &base.segments[..base.segments.len().saturating_sub(target.matches("..").count())];
        found.extend(routes.screens().iter().filter(|screen| {
            let fit = screen.segments.strip_prefix(kept).and_then(|rest| score(rest, &url.segments, false));
            fit.is_some_and(|score| !score.is_catch_all() && !score.is_guess())
        }));
    }
    found
}
