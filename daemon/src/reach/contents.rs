//! What each route, and the shell, is made of: where it leads, and which sought things it owns.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::facts::MarkKind;
use crate::graph::routes::{Route, RouteId};
use crate::graph::values::spell;
use crate::graph::{Graph, Standing};
use crate::pattern::has_hole;
use crate::project::{FileId, Node, Project};

/// A way to another URL.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit {
    pub kind: ExitKind,
    pub target: String,
    /// Whether it is written on an element with wording, by which a click on it is known.
    pub is_labelled: bool,
    /// The declaration that holds it.
    pub node: Node,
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

#[derive(Default)]
pub struct Contents {
    /// For each route, without its layouts'.
    pub exits: Vec<Vec<Exit>>,
    pub shell_exits: Vec<Exit>,
    pub guard_exits: Vec<Exit>,
    /// The routes that each owner of something sought is part of.
    pub routes_of: FxHashMap<Node, Vec<RouteId>>,
    pub in_shell: FxHashSet<Node>,
}

impl Contents {
    pub fn new(project: &Project, graph: &Graph, owners: &FxHashSet<Node>) -> Self {
        let files = graph.files_under_test(project);
        let exits: FxHashMap<_, _> = files.par_iter().flat_map_iter(|&file| exits_in(project, file)).collect();
        let gather = |roots: Vec<Node>| {
            let nodes = graph.edges.closure(roots);
            let mut found: Vec<_> = nodes.iter().filter_map(|node| exits.get(node)).flatten().cloned().collect();
            found.sort_unstable();
            found.dedup();
            (found, nodes.into_iter().filter(|node| owners.contains(node)).collect::<Vec<_>>())
        };
        let whole = |file: FileId| project.nodes(file).filter(move |&node| project.decl(node).entry().is_none());
        let roots = |route: &Route| match route.entry {
            _ if graph.is_sibling(route.package) => Vec::new(),
            Some(entry) => vec![entry],
            None => whole(route.file).collect(),
        };
        let per_route: Vec<_> = graph.routes.all.par_iter().map(|route| gather(roots(route))).collect();
        let shell = files.iter().copied().filter(|&file| matches!(graph.standing(file), Standing::Shell(_)));
        let (shell_exits, in_shell) = gather(shell.flat_map(whole).collect());
        let (guard_exits, _) = gather(graph.conventions.guards.iter().copied().flat_map(whole).collect());
        let mut contents =
            Self { shell_exits, guard_exits, in_shell: in_shell.into_iter().collect(), ..Self::default() };
        for (route, (exits, owners)) in per_route.into_iter().enumerate() {
            contents.exits.push(exits);
            owners.into_iter().for_each(|owner| contents.routes_of.entry(owner).or_default().push(route));
        }
        contents
    }
}

pub fn exits_in(project: &Project, file: FileId) -> Vec<(Node, Vec<Exit>)> {
    let each = project.nodes(file).map(|node| (node, exits_of(project, node)));
    each.filter(|(_, exits)| !exits.is_empty()).collect()
}

fn exits_of(project: &Project, node: Node) -> Vec<Exit> {
    let (decl, mut exits) = (project.decl(node), Vec::new());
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
        exits.extend(spell(project, node.file, &mark.value).into_iter().map(|target| Exit {
            kind,
            target,
            is_labelled,
            node,
        }));
    }
    exits
}
