//! The app's requests whose whole URL is computed, followed back to the code that holds the unknown.

use base::pattern::is_blank;
use base::tables::{Index, Table, Update};
use facts::{At, DeclId, FileId, Line, MODULE, MarkKind, Method, Node, spell};
use rustc_hash::FxHashSet;

use crate::Model;
use crate::graph::routes::is_api_root;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Requests {
    computed: Table<FileId, Vec<(DeclId, Line, Method)>>,
    all_computed: Index<(), (Node, Line, Method)>,
    /// The declarations that hold a path, and those that request one.
    naming: Table<FileId, Vec<(DeclId, Naming)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Holds,
    Requests,
}

/// A request that may be for any endpoint.
#[derive(Debug)]
pub struct OpenRequest {
    pub at: At,
    pub method: Method,
    /// The outermost callers, none of which says what the URL is.
    pub holders: Vec<Node>,
}

impl Requests {
    pub(super) fn updated(&self, update: &mut Update, model: &Model) -> Self {
        let (project, files) = (&model.project, &model.scope.under_test);
        let marks =
            |file| project.facts(file).numbered().flat_map(|(id, decl)| decl.marks.iter().map(move |mark| (id, mark)));
        let computed = update.derive("computed requests", &self.computed, files, |file| {
            let mut found = Vec::new();
            for (decl, mark) in marks(file) {
                if let MarkKind::Request(method) = mark.kind
                    && spell(project, file, &mark.value).iter().any(|url| is_nameless(url))
                {
                    found.push((decl, mark.line, method));
                }
            }
            found
        });
        let naming = update.derive("named URLs", &self.naming, files, |file| {
            let mut found = Vec::new();
            for (decl, mark) in marks(file) {
                let naming = match mark.kind {
                    MarkKind::Path => Naming::Holds,
                    MarkKind::Request(_) => Naming::Requests,
                    _ => continue,
                };
                if !found.contains(&(decl, naming))
                    && spell(project, file, &mark.value).iter().any(|url| names_a_path(url))
                {
                    found.push((decl, naming));
                }
            }
            found
        });
        let all_computed = update.invert("all computed requests", &self.all_computed, &computed, |file, found| {
            found.iter().map(|&(decl, line, method)| ((), (Node { file, decl }, line, method))).collect()
        });
        Self { computed, all_computed, naming }
    }

    pub fn open(&self, model: &Model) -> Vec<OpenRequest> {
        let requests = self.all_computed.items(()).iter().filter(|(node, ..)| model.graph.is_app_code(node.file));
        let open = requests.map(|&(node, line, method)| OpenRequest {
            at: At { file: node.file, line },
            method,
            holders: self.holders(model, node),
        });
        open.filter(|request| !request.holders.is_empty()).collect()
    }

    /// Follows a parameter to its callers. One that names a URL is joined to its endpoint by that, and excuses no other.
    fn holders(&self, model: &Model, request: Node) -> Vec<Node> {
        let (project, edges) = (&model.project, &model.graph.edges);
        let does = |node: Node, naming: Naming| self.naming.items(node.file).contains(&(node.decl, naming));
        let is_constant = |node: Node| edges.uses(node).next().is_none() && does(node, Naming::Holds);
        let holds_url = |node: Node| does(node, Naming::Holds) || edges.uses(node).any(is_constant);
        let (mut pending, mut seen, mut holders) = (vec![request], FxHashSet::from_iter([request]), Vec::new());
        while let Some(node) = pending.pop() {
            if holds_url(node) || node != request && does(node, Naming::Requests) {
                continue;
            }
            if node.decl == MODULE
                || model.graph.routes.at(project, node).next().is_some()
                || edges.users(project, node).next().is_none()
            {
                holders.push(node);
            } else {
                pending.extend(edges.users(project, node).filter(|&user| seen.insert(user)));
            }
        }
        holders
    }
}

/// A general client's `/${kind}/${id}` tells as little as a wholly computed URL.
fn is_nameless(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    is_blank(path) && !url.contains("#/")
}

/// A client's base, such as `/api/v1`, does not.
fn names_a_path(url: &str) -> bool {
    let is_a_base =
        url.starts_with('/') && url.len() > 1 && url.split('/').all(|name| name.is_empty() || is_api_root(name));
    url.contains('/') && !is_a_base
}
