//! What a route, or the shell, is made of: where it leads, and which sought things it owns.

use std::sync::Arc;

use facts::{FileId, Node, SoughtId};
use rustc_hash::FxHashMap;

use super::Reach;
use super::exits::Exit;
use super::owners::Firmness;
use crate::Model;
use crate::graph::Standing;
use crate::graph::routes::{RouteId, RouteKind};

#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub exits: Vec<Arc<Exit>>,
    /// The declarations that own something sought. Sorted, like the rest.
    pub owners: Vec<Node>,
    /// Each thing that they own, as firmly as any of them does.
    pub shown: Vec<(SoughtId, Firmness)>,
}

/// What a spec meets on a route, its layouts aside.
#[derive(Debug, PartialEq)]
pub struct Stage {
    pub exits: Vec<Arc<Exit>>,
    /// The route and all around it.
    pub lineage: Vec<RouteId>,
    pub shows_nothing: bool,
    /// For an entry of a route table, itself and what it uses directly.
    own_code: Option<Vec<Node>>,
}

impl Contents {
    /// Without its layouts'.
    pub fn of_route(model: &Model, reach: &Reach, route: RouteId) -> Self {
        match model.graph.routes.entries[route] {
            _ if model.scope.is_sibling(route.package) => Self::default(),
            Some(entry) => Self::below(model, reach, vec![entry]),
            None => Self::of_files(model, reach, &[route.file]),
        }
    }

    /// Of everything in the files but their routes.
    pub fn of_files(model: &Model, reach: &Reach, files: &[FileId]) -> Self {
        let nodes = files.iter().flat_map(|&file| model.project.nodes(file));
        Self::below(model, reach, nodes.filter(|&node| model.project.heading(node).entry().is_none()).collect())
    }

    fn below(model: &Model, reach: &Reach, roots: Vec<Node>) -> Self {
        let (mut contents, mut shown) = (Self::default(), FxHashMap::default());
        for node in model.graph.edges.closure(roots) {
            let exits = reach.exits.items(node.file);
            let own = exits[exits.partition_point(|exit| exit.node.decl < node.decl)..].iter();
            contents.exits.extend(own.take_while(|exit| exit.node == node).cloned());
            let owned = reach.owned.items(node.file);
            for owned in owned[owned.partition_point(|owned| owned.decl < node.decl)..]
                .iter()
                .take_while(|owned| owned.decl == node.decl)
            {
                let firmest = shown.entry(owned.sought).or_insert(owned.firmness);
                *firmest = owned.firmness.max(*firmest);
                if contents.owners.last() != Some(&node) {
                    contents.owners.push(node);
                }
            }
        }
        contents.exits.sort_unstable();
        contents.exits.dedup();
        contents.owners.sort_unstable();
        contents.shown = shown.into_iter().collect();
        contents.shown.sort_unstable();
        contents
    }
}

pub fn shell_files(model: &Model) -> Vec<FileId> {
    let shell = model.graph.standings.all().into_iter().filter(|(_, standing)| matches!(standing, Standing::Shell(_)));
    shell.map(|(file, _)| file).filter(|&file| model.scope.under_test.contains(file)).collect()
}

impl Stage {
    pub fn of(model: &Model, contents: &Contents, route: RouteId) -> Self {
        let (project, graph) = (&model.project, &model.graph);
        let own_code =
            graph.routes.entries[route].map(|entry| graph.edges.uses(entry).chain([entry]).collect::<Vec<_>>());
        let is_bare = |node: Node| {
            !project.heading(node).has_markup && graph.edges.uses(node).all(|used| used.file == route.file)
        };
        let shows_nothing = match &own_code {
            _ if route.kind != RouteKind::Screen => true,
            Some(nodes) => nodes.len() == 1,
            None => project.nodes(route.file).all(is_bare),
        };
        Self { exits: contents.exits.clone(), lineage: graph.routes.lineage(route), shows_nothing, own_code }
    }

    /// Whether an exit is written in the page itself, and not in some component below it.
    pub fn is_own(&self, route: RouteId, exit: &Exit) -> bool {
        self.own_code.as_ref().map_or(exit.node.file == route.file, |nodes| nodes.contains(&exit.node))
    }
}
