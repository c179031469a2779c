//! Climbs from changed declarations through their users, until every branch has ended somewhere.

use std::collections::hash_map::Entry;
use std::fmt;

use base::ids::IdSet;
use base::repo_path::{extension, stem};
use facts::program::Unnamed;
use facts::url::Segment;
use facts::{EntryKind, FileId, Form, MODULE, Mark, MarkKind, Node, Role, ShellPart};
use model::Model;
use model::graph::routes::{Route, RouteId, RouteKind};
use model::graph::{Doubt, Standing};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{commands, dead_ends, mentions};
use crate::config::Config;
use crate::policy::LIBRARY_PATHS;

#[derive(Default)]
pub struct Climb {
    /// Each declaration reached, with the one that it was reached from.
    steps: FxHashMap<Node, Option<Node>>,
    /// In the order reached, nearest first.
    pub reached: Vec<Node>,
    /// How many of those have been gone on from.
    visited: usize,
    /// The routes whose callers have been reached.
    called: IdSet<Route>,
    /// The routes at which branches ended, each with the declaration that is the route.
    pub routes: Vec<(RouteId, Node)>,
    /// Where a branch met something that reaches every spec, and what that is.
    pub shell: Vec<(Node, Everywhere)>,
    /// Components that are rendered around a part of the route table.
    pub frames: Vec<Node>,
    /// Files at which a branch was lost.
    pub lost: Vec<Node>,
    /// Whether a branch ended in code that no suite runs.
    pub ends_in_another_app: bool,
    /// Whether a branch ended in code that is provably unused.
    pub ends_in_dead_code: bool,
    /// The servers' modules among that code, each once.
    pub dead_modules: Vec<Node>,
    /// The guesses that were not followed. They are, unless the climb keeps to what is certain.
    pub doubts: Vec<Doubt>,
    is_certain: bool,
    /// The code that holds the path of an endpoint on the way, and was not taken for its caller.
    pub idle_mentions: Vec<(Node, RouteId)>,
    follows_every_mention: bool,
    /// The configured rules that cover a file on the way, by index.
    pub rules: Vec<(usize, Node)>,
}

/// Something that reaches every spec.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Everywhere {
    Configured,
    UnscopedStyle,
    LibraryEndpoint,
    OutermostLayout,
    Shell(ShellPart),
}

impl Climb {
    pub fn new(model: &Model, config: &Config, starts: &[Node]) -> Self {
        let mut climb = Self::start(model, starts);
        while climb.step(model, config) {}
        climb
    }

    /// A climb that leaves guesses to its caller.
    pub fn certain(model: &Model, config: &Config, starts: &[Node]) -> Self {
        Self::certain_until(model, config, starts, |_| false)
    }

    /// [`Self::certain`], broken off at the first end in the shell that `is_enough`.
    pub fn certain_until(model: &Model, config: &Config, starts: &[Node], is_enough: impl Fn(Node) -> bool) -> Self {
        let mut climb = Self { is_certain: true, ..Self::start(model, starts) };
        let mut ends = 0;
        while climb.step(model, config) {
            if climb.shell[std::mem::replace(&mut ends, climb.shell.len())..].iter().any(|&(end, _)| is_enough(end)) {
                return climb;
            }
        }
        // A value that nothing reads is still worked out for whoever loads its file.
        if climb.routes.is_empty() && climb.lost.is_empty() && !climb.is_everywhere() {
            let is_unread = |node: &Node| {
                model.graph.standing(node.file) == Standing::App
                    && model.project.heading(*node).role == Role::Computed
                    && is_unused(model, *node)
            };
            for node in climb.reached.iter().copied().filter(is_unread).collect::<Vec<_>>() {
                climb.reach(Node::module(node.file), Some(node));
            }
            while climb.step(model, config) {}
        }
        climb
    }

    /// Whether the way by which a certain climb came to an end in the shell holds by itself. This reads far less than
    /// the search for it did, so an answer that rests on it outlives more saves.
    pub fn holds_alone(&self, model: &Model, config: &Config, starts: &[Node], end: Node) -> bool {
        let mut again = Self { is_certain: true, ..Self::start(model, starts) };
        for node in Vec::from_iter(self.chain(end)).into_iter().rev() {
            if !again.has_reached(node) {
                return false;
            }
            again.visit(model, config, node);
        }
        again.shell.iter().any(|&(node, _)| node == end)
    }

    /// The same as [`Self::start`], but whatever holds an endpoint's path is taken to call it.
    pub fn credulous(model: &Model, start: Node) -> Self {
        Self { follows_every_mention: true, ..Self::start(model, &[start]) }
    }

    /// A climb that goes only as far as [`Self::step`] takes it.
    pub fn start(model: &Model, starts: &[Node]) -> Self {
        let mut climb = Self::default();
        starts.iter().for_each(|&start| climb.reach(start, None));
        // What nothing names may still run, or be read in a way that is not seen: it counts as the module's own.
        for &start in starts.iter().filter(|&&start| is_unused(model, start)) {
            if !dead_ends::is_dead_declaration(model, start) && !dead_ends::is_only_its_routes(model, start) {
                climb.reach(Node::module(start.file), None);
            }
        }
        climb
    }

    /// Goes on from one more declaration. False once there is none.
    pub fn step(&mut self, model: &Model, config: &Config) -> bool {
        let Some(&node) = self.reached.get(self.visited) else { return false };
        self.visited += 1;
        self.visit(model, config, node);
        true
    }

    pub fn is_everywhere(&self) -> bool {
        !self.shell.is_empty() || !self.frames.is_empty()
    }

    pub fn has_reached(&self, node: Node) -> bool {
        self.steps.contains_key(&node)
    }

    /// The declarations from `node` back to a start.
    pub fn chain(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |step| self.steps.get(step).copied().flatten())
    }

    /// The files on the way to `node`, each once, without the first and the last.
    pub fn files_between(&self, node: Node) -> Vec<FileId> {
        let mut files: Vec<_> = self.chain(node).map(|step| step.file).collect();
        files.dedup();
        files.pop();
        files.into_iter().skip(1).rev().collect()
    }

    fn reach(&mut self, node: Node, from: Option<Node>) {
        if let Entry::Vacant(slot) = self.steps.entry(node) {
            slot.insert(from);
            self.reached.push(node);
        }
    }

    /// Notes what ends here, and reaches the declarations to go on to.
    fn visit(&mut self, model: &Model, config: &Config, node: Node) {
        let Model { project, graph, scope, .. } = model;
        let (path, standing, is_start) = (node.file.path(), graph.standing(node.file), self.steps[&node].is_none());
        if !is_start {
            let is_inert = matches!(standing, Standing::Inert(_))
                || standing == Standing::Orphan && project.profile(node.file).traits.needs_an_importer;
            let is_elsewhere =
                !is_inert && scope.is_sibling(project.package_of(node.file)) || config.inert.is_match(path);
            self.ends_in_another_app |= is_elsewhere;
            if is_inert || is_elsewhere {
                return;
            }
        }
        let rules_before = self.rules.len();
        let covering = config.rules.iter().enumerate().filter(|(_, rule)| rule.sources.is_match(path));
        self.rules.extend(covering.map(|(index, _)| (index, node)));
        let is_ruled = self.rules.len() > rules_before;
        if self.rules[rules_before..].iter().any(|&(rule, _)| config.rules[rule].only) {
            return;
        }
        let routes: Vec<_> = graph.routes.at(project, node).collect();
        let everywhere = everywhere(model, config, node, &routes, is_ruled);
        self.shell.extend(everywhere.map(|what| (node, what)));
        self.routes.extend(routes.iter().map(|&route| (route, node)));
        if standing == Standing::Orphan && !is_ruled && routes.is_empty() {
            match *project.notes.recall(("dead", node.file), || dead_ends::is_dead_file(model, node.file)) {
                true => self.end_in_dead_file(model, node),
                false => self.lost.push(node),
            }
        } else if standing == Standing::App && routes.is_empty() {
            let is_unused = is_unused(model, node);
            self.ends_in_dead_code |=
                is_unused && dead_ends::is_dead_declaration(model, node) || dead_ends::has_only_idle_users(model, node);
            if is_unused && dead_ends::is_there_for_its_effect(model, node) {
                self.reach(Node::module(node.file), Some(node));
            }
        }
        self.visit_unnamed(model, node, is_ruled);
        if !is_start && is_frame(model, node) {
            return self.frames.push(node);
        }
        let is_covered = |user: &Node| is_ruled && graph.standing(user.file) == Standing::Orphan;
        if everywhere.is_none() || standing != Standing::Test {
            let first_doubt = self.doubts.len();
            if self.is_certain {
                self.doubts.extend(graph.edges.guesses_at(node).filter(|doubt| !is_covered(&doubt.holder)).cloned());
            }
            let guessing: FxHashSet<_> = self.doubts[first_doubt..].iter().map(|doubt| doubt.holder).collect();
            let users =
                graph.edges.dependants(project, node).filter(|user| !is_covered(user) && !guessing.contains(user));
            let onward =
                users.filter(|&user| standing != Standing::Test || leads_on_from_test_code(model, node.file, user));
            onward.for_each(|user| self.reach(user, Some(node)));
        }
        if everywhere.is_none() && standing != Standing::Test && !is_ruled {
            let callers = routes.iter().flat_map(|&route| scope.untraced.callers(route));
            let users = callers.chain(scope.untraced.loaders(node.file));
            users.for_each(|&user| self.reach(Node::module(user), Some(node)));
        }
        if standing == Standing::Test && project.nature(node.file).is_script() {
            starters(model, node.file).for_each(|starter| self.reach(starter, Some(node)));
        }
        for route in routes {
            let is_group = route.is_backend() || route.kind == RouteKind::Layout;
            for called in if is_group { graph.routes.family(route) } else { vec![route] } {
                if is_ruled || self.called.insert(called) {
                    let callers = scope.callers(called).iter().filter(|user| !is_covered(user));
                    callers.for_each(|&caller| self.reach_caller(model, caller, called, node));
                }
            }
        }
    }

    fn end_in_dead_file(&mut self, model: &Model, node: Node) {
        self.ends_in_dead_code = true;
        let is_module = model.project.nature(node.file).form == Some(Form::Program);
        if is_module && self.dead_modules.iter().all(|known| known.file != node.file) {
            self.dead_modules.push(node);
        }
    }

    fn reach_caller(&mut self, model: &Model, caller: Node, called: RouteId, from: Node) {
        if !self.follows_every_mention && !self.has_reached(caller) && mentions::is_idle(model, caller) {
            self.idle_mentions.push((caller, called));
        } else {
            self.reach(caller, Some(from));
        }
    }

    /// A framework calls code that nothing names.
    fn visit_unnamed(&mut self, model: &Model, node: Node, is_ruled: bool) {
        let Model { project, graph, .. } = model;
        for unnamed in graph.edges.unnamed(node) {
            let is_member = |user: &Node| {
                let owner = project.heading(*user).name.split_once('.').map(|(owner, _)| owner);
                user.file == node.file && owner == Some(&project.heading(node).name)
            };
            let mut users = graph.edges.users(project, node).filter(|user| !is_member(user)).peekable();
            let is_named = users.peek().is_some();
            let is_judged = !is_ruled
                && graph.is_app_code(node.file)
                && project.nature(node.file).inert != Some(facts::Inert::UnitTest);
            match unnamed {
                Unnamed::Command if is_judged => self.visit_command(model, node),
                _ if users.any(|user| !matches!(graph.standing(user.file), Standing::Inert(_))) => {}
                Unnamed::PartOf(whole) => self.reach(whole, Some(node)),
                _ if !is_judged => {}
                Unnamed::UnmappedUnlessTested if is_named => {}
                _ => self.lost.push(node),
            }
        }
    }

    fn visit_command(&mut self, model: &Model, command: Node) {
        if commands::is_part_of_the_run(model, command) {
            return self.shell.push((command, Everywhere::Shell(ShellPart::Run)));
        }
        self.ends_in_dead_code = true;
        commands::starters(model, command).into_iter().for_each(|starter| self.reach(starter, Some(command)));
    }
}

impl fmt::Display for Everywhere {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Configured => "listed under `global` in e2e-impact.toml",
            Self::UnscopedStyle => "a style that is not scoped, and so applies to every screen",
            Self::LibraryEndpoint => "an endpoint that a client library may call from any screen",
            Self::OutermostLayout => "where the layout around every screen is set",
            Self::Shell(part) => return part.fmt(f),
        })
    }
}

fn everywhere(model: &Model, config: &Config, node: Node, routes: &[RouteId], is_ruled: bool) -> Option<Everywhere> {
    let heading = model.project.heading(node);
    let role = &heading.role;
    match model.graph.standing(node.file) {
        _ if config.global.is_match(node.file.path()) => Some(Everywhere::Configured),
        Standing::Test => None,
        _ if *role == Role::GlobalStyle || model.scope.is_global_style(&model.graph, node.file) => {
            Some(Everywhere::UnscopedStyle)
        }
        _ if routes.iter().any(|&route| is_called_by_library(model, route)) => Some(Everywhere::LibraryEndpoint),
        Standing::App if *role == Role::Startup && !is_ruled => Some(Everywhere::Shell(ShellPart::Startup)),
        _ if !routes.is_empty() && model.graph.routes.served.is_guard(node) => {
            Some(Everywhere::Shell(ShellPart::Guard))
        }
        // A rule is how a team says what a worker or another server reaches.
        Standing::Shell(ShellPart::EntryPoint | ShellPart::Run) if is_ruled => None,
        Standing::Shell(ShellPart::EntryPoint | ShellPart::MainScript) if is_only_for_screens(model, node) => None,
        Standing::Shell(part) if !heading.is_provider() && heading.entry().is_none() => Some(Everywhere::Shell(part)),
        _ => None,
    }
}

/// `const Cart = lazy(…)` beside a route table, which nothing else names.
fn is_only_for_screens(model: &Model, node: Node) -> bool {
    let project = &model.project;
    let is_screen = |user: Node| {
        let kind = project.heading(user).entry().map(|entry| entry.kind);
        user.file == node.file && matches!(kind, Some(EntryKind::Screen | EntryKind::RenderedScreen))
    };
    let mut users = model.graph.edges.users(project, node).peekable();
    let is_exported = || project.outline(node.file).exports.iter().any(|&(_, decl)| decl == node.decl);
    node.decl != MODULE && users.peek().is_some() && users.all(is_screen) && !is_exported()
}

fn leads_on_from_test_code(model: &Model, file: FileId, user: Node) -> bool {
    let project = &model.project;
    match model.graph.standing(user.file) {
        // Which specs run a test script is known exactly.
        Standing::Test => !project.nature(file).is_script(),
        // Merely naming a test file does not run it.
        Standing::Orphan => {
            !project.is_source(file) || project.imported_files(user.file).any(|imported| imported == file)
        }
        _ => true,
    }
}

/// The test code that hands a script's path to a process or a page. What runs there is in no footprint.
fn starters(model: &Model, script: FileId) -> impl Iterator<Item = Node> {
    let names_it = move |mark: &Mark| {
        matches!(mark.kind, MarkKind::Path | MarkKind::Folder)
            && !extension(&mark.value).is_empty()
            && stem(&mark.value) == stem(&script)
    };
    model.graph.edges.users(&model.project, Node::module(script)).filter(move |&user| {
        model.graph.standing(user.file) == Standing::Test && model.project.decl(user).marks.iter().any(names_it)
    })
}

fn is_unused(model: &Model, node: Node) -> bool {
    let (project, is_test_code) = (&model.project, model.graph.standing(node.file) == Standing::Test);
    let mut users = model.graph.edges.users(project, node);
    match project.heading(node).role {
        _ if node.decl == MODULE || model.graph.edges.unnamed(node).next().is_some() => false,
        Role::Entry(_) | Role::GlobalStyle | Role::Startup => false,
        Role::Member(_) | Role::Command if is_test_code => false,
        _ if is_test_code => model.reach.touching(node).next().is_none() && users.next().is_none(),
        _ => users.all(|user| user.file == node.file && project.heading(user).role == Role::Member(node.decl)),
    }
}

/// Whether a component renders `<Route>`s of its own inside one that has others: it frames screens, not the whole app.
fn is_frame(model: &Model, node: Node) -> bool {
    let project = &model.project;
    let renders_routes = |node: Node| {
        project.profile(node.file).has_screens
            && project.heading(node).entry().is_none()
            && project
                .outline(node.file)
                .entries()
                .any(|(_, entry)| entry.kind == EntryKind::RenderedScreen && entry.owner == node.decl)
    };
    renders_routes(node) && model.graph.edges.users(project, node).any(|user| user != node && renders_routes(user))
}

fn is_called_by_library(model: &Model, route: RouteId) -> bool {
    let routes = &model.graph.routes;
    let children = || routes.nesting(route).children.iter();
    let is_library_path =
        |segment: &Segment| matches!(segment, Segment::Literal(name) if LIBRARY_PATHS.contains(&&**name));
    match (route.kind, &route.segments[..]) {
        (RouteKind::Mount, []) => children().all(|&child| routes.nesting(child).parents.len() > 1),
        (RouteKind::Mount, [.., last]) => children().len() == 0 && is_library_path(last),
        (RouteKind::Endpoint(_), [.., before, Segment::Rest]) => is_library_path(before),
        (RouteKind::Endpoint(_), [.., Segment::Literal(name), Segment::Param(_)]) => &**name == "trpc",
        _ => false,
    }
}
