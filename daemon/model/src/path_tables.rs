//! Constant tables of paths. An endpoint is called by the code that reads its path from one.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use facts::symbols::ANY_MEMBER;
use facts::{Decl, Facts, Mark, MarkKind, Node, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::callers::called;
use crate::graph::Graph;
use crate::graph::routes::RouteId;

/// For each route that a table leads to by its keys alone, the code that may read one of those keys.
pub fn readers(project: &Project, graph: &Graph, table: Node) -> FxHashMap<RouteId, Vec<Node>> {
    let (decl, by_key) = (project.decl(table), LazyCell::new(|| readers_by_key(project, graph, table)));
    let mut by_value: BTreeMap<&str, Vec<&Mark>> = BTreeMap::new();
    decl.marks.iter().for_each(|mark| by_value.entry(&mark.value).or_default().push(mark));
    let holders = keys_by_value(project.facts(table.file), decl);
    let (mut readers, mut unexplained) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    for (value, marks) in by_value {
        let routes = marks.iter().flat_map(|mark| called(project, graph, table.file, mark, &|| true));
        let Some(keys) = holders.get(value).filter(|keys| stand_for(keys, &marks)) else {
            unexplained.extend(routes);
            continue;
        };
        // A key is read with any object around it.
        let around = keys.iter().flat_map(|key| key.match_indices('.').map(|(end, _)| &key[..end]).chain([*key, ""]));
        for route in routes {
            readers.entry(route).or_default().extend(around.clone().filter_map(|key| by_key.get(key)).flatten());
        }
    }
    readers.retain(|route, readers| !unexplained.contains(route) && !readers.is_empty());
    readers
}

/// The table's users, by the deepest key in each of their reads. The empty key is the whole table.
fn readers_by_key(project: &Project, graph: &Graph, table: Node) -> FxHashMap<String, Vec<Node>> {
    let keys = &project.decl(table).keys;
    let mut readers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for user in graph.edges.users(project, table) {
        for read in graph.all_members_read(project, user, table).unwrap_or_else(|| vec![Vec::new()]) {
            let mut paths = (1..=read.len()).rev().map(|length| read[..length].join("."));
            let deepest = paths.find(|path| keys.binary_search_by(|(key, _)| (**key).cmp(path)).is_ok());
            readers.entry(deepest.unwrap_or_default()).or_default().push(user);
        }
    }
    readers
}

fn keys_by_value<'a>(facts: &'a Facts, table: &Decl) -> FxHashMap<&'a str, Vec<&'a str>> {
    let mut keys: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (path, value) in &facts.constants {
        let key = path.strip_prefix(&*table.name).and_then(|rest| rest.strip_prefix('.'));
        keys.entry(&**value).or_default().extend(key);
    }
    keys
}

/// False if the value also stands where no key leads, as in a list, or if the table itself does something with it.
fn stand_for(keys: &[&str], marks: &[&Mark]) -> bool {
    // One string may be marked both as a path and as a link.
    let count = |kind: MarkKind| marks.iter().filter(|mark| mark.kind == kind).count();
    let (paths, links) = (count(MarkKind::Path), count(MarkKind::Link));
    let lines = FxHashSet::from_iter(marks.iter().map(|mark| mark.line)).len();
    paths + links == marks.len()
        && lines.max(paths).max(links) <= keys.len()
        && keys.iter().all(|key| !key.contains(ANY_MEMBER))
}
