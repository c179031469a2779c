//! Constant tables of paths. An endpoint is called by the code that reads its path from one.

use std::cell::LazyCell;

use facts::symbols::ANY_MEMBER;
use facts::url::Url;
use facts::{Decl, Facts, Mark, MarkKind, Method, Name, Node, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::callers::called;
use crate::graph::Graph;
use crate::graph::routes::{RouteId, RouteKind};

/// For each route that a table leads to by its keys alone, the code that may read one of those keys.
pub fn readers(project: &Project, graph: &Graph, table: Node) -> FxHashMap<RouteId, Vec<Node>> {
    let (facts, decl) = (project.facts(table.file), project.decl(table));
    let users = graph.edges.users(project, table).map(|user| (user, graph.members_read(project, user, table)));
    let users = LazyCell::new(|| Vec::from_iter(users));
    let (mut readers, mut unexplained) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    for mark in &decl.marks {
        let routes = called(project, graph, table.file, mark, &|| true);
        let Some(keys) = (!routes.is_empty()).then(|| keys_holding(facts, decl, mark)).flatten() else {
            unexplained.extend(routes);
            continue;
        };
        let leads_there = |read: &Vec<Name>| keys.iter().any(|key| may_read(decl, read, key));
        let reading =
            users.iter().filter(|(_, reads)| reads.as_ref().is_none_or(|reads| reads.iter().any(leads_there)));
        let reading = Vec::from_iter(reading.map(|(user, _)| *user));
        routes.into_iter().for_each(|route| readers.entry(route).or_default().extend(&reading));
    }
    readers.retain(|route, readers| !unexplained.contains(route) && !readers.is_empty());
    readers
}

/// None if the value also stands where no key leads, as in a list, or if the table itself does something with it.
fn keys_holding<'a>(facts: &'a Facts, table: &Decl, mark: &Mark) -> Option<Vec<Vec<&'a str>>> {
    let holding = facts.constants.iter().filter(|(_, value)| *value == mark.value);
    let keys = holding.filter_map(|(path, _)| path.strip_prefix(&*table.name)?.strip_prefix('.'));
    let keys: Vec<Vec<_>> = keys.map(|key| key.split('.').collect()).collect();
    // One string may be marked both as a path and as a link.
    let copies = table.marks.iter().filter(|other| other.value == mark.value);
    let lines = FxHashSet::from_iter(copies.clone().map(|copy| copy.line)).len();
    let is_explained = matches!(mark.kind, MarkKind::Path | MarkKind::Link)
        && lines.max(copies.filter(|copy| copy.kind == mark.kind).count()) <= keys.len()
        && keys.iter().flatten().all(|&name| name != ANY_MEMBER);
    is_explained.then_some(keys)
}

/// A member that is no key may be a method that reads any beside it.
fn may_read(table: &Decl, read: &[Name], key: &[&str]) -> bool {
    let shared = key.iter().zip(read).take_while(|(key, read)| **key == &***read).count();
    shared == key.len().min(read.len()) || table.keys.iter().all(|(known, _)| **known != read[..=shared].join("."))
}

/// The endpoints, other than pages, to which a view may send a form or a visitor, given a path from a table.
pub fn posted_to(project: &Project, graph: &Graph, holder: Node, value: &str) -> Vec<RouteId> {
    let (routes, mut called) = (&graph.routes, Vec::new());
    for url in project.handed_paths(holder.file, value).iter().filter_map(|path| Url::parse(path)) {
        let is_a_page = routes.find(&url, Method::Get, &|route| route.kind == RouteKind::Screen).is_exact;
        let found =
            routes.find(&url, Method::Any, &|route| route.is_backend() && (!is_a_page || route.only_takes_forms()));
        called.extend(found.routes.iter().filter(|_| found.is_exact));
    }
    // Who reads a table of paths is known by the member that they name.
    called.retain(|_| project.outline(holder.file).constants_in(&project.heading(holder).name).next().is_none());
    called
}
