//! Climbs from changed declarations through their users, until every branch has ended somewhere.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::extract::facts::{EntryKind, MODULE, Role};
use crate::graph::ENTRY_POINT;
use crate::graph::Standing;
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::graph::url::Segment;
use crate::model::Model;
use crate::project::{FileId, Node};

/// Paths that client libraries call by themselves, from any page, with no URL in the app's code.
const LIBRARY_PATHS: &[&str] = &["auth", "trpc", "graphql", "rpc"];

#[derive(Default)]
pub struct Climb {
    /// Each declaration reached, with the one that it was reached from.
    steps: FxHashMap<Node, Option<Node>>,
    /// In the order reached, nearest first.
    pub reached: Vec<Node>,
    /// The routes at which branches ended, each with the declaration that is the route.
    pub routes: Vec<(RouteId, Node)>,
    /// Where a branch met something that reaches every spec, and what that is.
    pub shell: Vec<(Node, &'static str)>,
    /// Components that are rendered around a part of the route table.
    pub frames: Vec<Node>,
    /// Files at which a branch was lost.
    pub lost: Vec<Node>,
    /// Whether a branch ended in code that no suite runs.
    pub ends_in_another_app: bool,
    /// The configured rules that cover a file on the way, by index.
    pub rules: Vec<(usize, Node)>,
}

impl Climb {
    pub fn new(model: &Model, config: &Config, starts: &[Node]) -> Self {
        let mut climb = Self::default();
        let mut pending = VecDeque::new();
        for &start in starts {
            climb.step(&mut pending, start, None);
        }
        // What nothing names may still run, or be read in a way that is not seen: it counts as the module's own.
        for &start in starts.iter().filter(|&&start| is_unused(model, start)) {
            climb.step(&mut pending, Node::module(start.file), None);
        }
        while let Some(node) = pending.pop_front() {
            climb.reached.push(node);
            for next in climb.visit(model, config, node) {
                climb.step(&mut pending, next, Some(node));
            }
        }
        climb
    }

    fn step(&mut self, pending: &mut VecDeque<Node>, node: Node, from: Option<Node>) {
        if let Entry::Vacant(slot) = self.steps.entry(node) {
            slot.insert(from);
            pending.push_back(node);
        }
    }

    /// Notes what ends here, and gives the declarations to go on to.
    fn visit(&mut self, model: &Model, config: &Config, node: Node) -> Vec<Node> {
        let (project, graph) = (&model.project, model.graph());
        let (file, decl, standing) = (&project[node.file], project.decl(node), graph.standing(node.file));
        let is_start = self.steps[&node].is_none();
        if !is_start
            && (graph.is_sibling(file.package)
                || config.inert.is_match(file.path.as_str())
                || matches!(standing, Standing::Inert(_)))
        {
            self.ends_in_another_app |= graph.is_sibling(file.package) && !matches!(standing, Standing::Inert(_))
                || config.inert.is_match(file.path.as_str());
            return Vec::new();
        }
        let rules = self.rules.len();
        self.rules.extend(
            config
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| rule.sources.is_match(file.path.as_str()))
                .map(|(index, _)| (index, node)),
        );
        let is_ruled = self.rules.len() > rules;
        let routes = graph.routes.at(node);
        let shell = match standing {
            _ if config.global.is_match(file.path.as_str()) => Some("listed under `global` in e2e-impact.toml"),
            Standing::Test => None,
            _ if decl.role == Role::GlobalStyle || graph.is_global_style(node.file) => {
                Some("a style that is not scoped, and so applies to every screen")
            }
            _ if routes.iter().any(|&route| is_called_by_library(model, route)) => {
                Some("an endpoint that a client library may call from any screen")
            }
            // A rule is how a team says what a worker or another server reaches.
            Standing::Shell(what)
                if decl.entry().is_none() && decl.role != Role::Provider && !(is_ruled && what == ENTRY_POINT) =>
            {
                Some(what)
            }
            _ => None,
        };
        self.shell.extend(shell.map(|what| (node, what)));
        self.routes.extend(routes.iter().map(|&route| (route, node)));
        if standing == Standing::Orphan && !is_ruled && routes.is_empty() {
            self.lost.push(node);
        }
        if !is_start && is_frame(model, node) {
            self.frames.push(node);
            return Vec::new();
        }
        let family = |&route: &RouteId| {
            if graph.routes.all[route].is_backend() { graph.routes.family(route) } else { vec![route] }
        };
        let callers = routes.iter().flat_map(family).flat_map(|route| graph.callers[route].iter().copied());
        let users = graph.edges.dependants(project, node).filter(|_| shell.is_none() || standing != Standing::Test);
        // Which specs run a piece of test code is known exactly, so the climb does not go on through other test code.
        let is_onward = |user: &Node| {
            standing != Standing::Test
                || file.grammar.is_none_or(|grammar| !grammar.is_script())
                || graph.standing(user.file) != Standing::Test
        };
        let is_covered = |user: &Node| is_ruled && graph.standing(user.file) == Standing::Orphan;
        let only_names_it = |user: &Node| {
            standing == Standing::Test
                && graph.standing(user.file) == Standing::Orphan
                && file.grammar.is_some()
                && project.imported_files(user.file).all(|imported| imported != node.file)
        };
        users
            .filter(is_onward)
            .filter(|user| !only_names_it(user))
            .chain(callers)
            .filter(|user| !is_covered(user))
            .collect()
    }

    /// The declarations from a start to `node`.
    pub fn chain(&self, node: Node) -> Vec<Node> {
        let mut chain: Vec<_> =
            std::iter::successors(Some(node), |step| self.steps.get(step).copied().flatten()).collect();
        chain.reverse();
        chain
    }

    /// The files on the way to `node`, each once, without the first and the last.
    pub fn files_between(&self, node: Node) -> Vec<FileId> {
        let mut files: Vec<_> = self.chain(node).iter().map(|step| step.file).collect();
        files.dedup();
        files.pop();
        files.into_iter().skip(1).collect()
    }
}

fn is_unused(model: &Model, node: Node) -> bool {
    let decl = model.project.decl(node);
    let is_test_code = model.graph().standing(node.file) == Standing::Test;
    match decl.role {
        _ if node.decl == MODULE => false,
        Role::Entry(_) | Role::GlobalStyle => false,
        Role::Member(_) | Role::Command if is_test_code => false,
        _ if is_test_code => {
            !model.reach().touched.contains_key(&node) && model.graph().edges.users(node).next().is_none()
        }
        _ => model
            .graph()
            .edges
            .users(node)
            .all(|user| model.project.decl(user).role == Role::Member(node.decl) && user.file == node.file),
    }
}

/// Whether a component renders `<Route>`s of its own inside one that has others: it frames screens, not the whole app.
fn is_frame(model: &Model, node: Node) -> bool {
    let renders_routes = |node: Node| {
        let mut entries = model.project[node.file].facts.decls.iter().filter_map(|decl| decl.entry());
        entries.any(|entry| entry.kind == EntryKind::RenderedScreen && entry.owner == node.decl)
    };
    let is_outer_table =
        |user: Node| user != node && model.project.decl(user).entry().is_none() && renders_routes(user);
    model.project.decl(node).entry().is_none()
        && renders_routes(node)
        && model.graph().edges.users(node).any(is_outer_table)
}

fn is_called_by_library(model: &Model, id: RouteId) -> bool {
    let Route { kind, segments, children, .. } = &model.graph().routes.all[id];
    let is_library_path =
        |segment: &Segment| matches!(segment, Segment::Literal(name) if LIBRARY_PATHS.contains(&&**name));
    match (kind, &segments[..]) {
        (RouteKind::Mount, []) => {
            children.is_empty() || children.iter().all(|&child| model.graph().routes.all[child].parents.len() > 1)
        }
        (RouteKind::Mount, [.., last]) => children.is_empty() && is_library_path(last),
        (RouteKind::Endpoint(_), [.., before, Segment::Rest]) => is_library_path(before),
        (RouteKind::Endpoint(_), [.., Segment::Literal(name), Segment::Param(_)]) => &**name == "trpc",
        _ => false,
    }
}
