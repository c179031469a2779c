//! What a climb finds at one declaration, whichever way it came there.

use std::fmt;

use base::repo_path::{extension, stem};
use facts::program::{Sort, Unnamed};
use facts::url::Segment;
use facts::{EntryKind, FileId, Form, MODULE, Mark, MarkKind, Node, Role, ShellPart};
use model::Model;
use model::graph::routes::{RouteId, RouteKind};
use model::graph::{Doubt, Standing};
use rustc_hash::FxHashSet;

use super::{commands, dead_ends, hidden_users};
use crate::config::Config;
use crate::policy::LIBRARY_PATHS;

/// Where the fields have no word here, [`super::climb::Climb`] has one.
#[derive(Default)]
pub struct Step {
    /// The declarations to go on to.
    pub onward: Vec<Node>,
    /// The routes to whose callers the climb goes on too.
    pub called: Vec<RouteId>,
    pub routes: Vec<RouteId>,
    pub shell: Vec<Everywhere>,
    pub rules: Vec<usize>,
    pub doubts: Vec<Doubt>,
    pub is_frame: bool,
    pub is_lost: bool,
    pub ends_in_another_app: bool,
    pub ends_in_dead_code: bool,
    pub unclaimed: Option<Node>,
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

impl Step {
    /// With `is_certain`, guesses are listed and not followed.
    pub fn at(model: &Model, config: &Config, node: Node, is_start: bool, is_certain: bool) -> Self {
        let Model { project, graph, scope, .. } = model;
        let (path, standing, mut step) = (node.file.path(), graph.standing(node.file), Self::default());
        if !is_start {
            let is_inert = matches!(standing, Standing::Inert(_))
                || standing == Standing::Orphan && project.profile(node.file).traits.needs_an_importer;
            step.ends_in_another_app =
                !is_inert && scope.is_sibling(project.package_of(node.file)) || config.inert.is_match(path);
            if is_inert || step.ends_in_another_app {
                return step;
            }
        }
        step.rules.extend((0..config.rules.len()).filter(|&rule| config.rules[rule].sources.is_match(path)));
        if step.rules.iter().any(|&rule| config.rules[rule].only) {
            return step;
        }
        step.routes.extend(graph.routes.at(project, node));
        let everywhere = everywhere(model, config, node, &step.routes, step.is_ruled());
        step.shell.extend(everywhere);
        if project.heading(node).role == Role::Effect {
            step.onward.extend(loaders(model, node.file));
            return step;
        }
        if step.routes.is_empty() {
            step.look_for_a_dead_end(model, node);
        }
        step.onward.extend(table_of_a_page(model, node, &step.routes));
        step.account_for_unnamed(model, node);
        step.is_frame = !is_start && is_frame(model, node);
        if step.is_frame {
            return step;
        }
        if everywhere.is_none() || standing != Standing::Test {
            step.go_on_to_users(model, node, is_certain);
        }
        if everywhere.is_none() && standing != Standing::Test && !step.is_ruled() {
            let callers = step.routes.iter().flat_map(|&route| scope.untraced.callers(route));
            step.onward.extend(callers.chain(scope.untraced.loaders(node.file)).map(|&user| Node::module(user)));
        }
        if standing == Standing::Test && project.nature(node.file).is_script() {
            step.onward.extend(starters(model, node.file));
            // Where no spec runs a file itself, any part of it may act for whoever loads it.
            let whole = Node::module(node.file);
            step.onward.extend(model.reach.touching(whole).next().is_none().then_some(whole));
        }
        for &route in &step.routes {
            let is_group = route.is_backend() || route.kind == RouteKind::Layout;
            step.called.extend(if is_group { graph.routes.family(route) } else { vec![route] });
        }
        step
    }

    /// Whether no rule, route or part of the shell ends at a declaration, so that a climb may pass it by.
    pub fn only_leads_on(model: &Model, config: &Config, node: Node) -> bool {
        !config.rules.iter().any(|rule| rule.sources.is_match(node.file.path()))
            && model.graph.routes.at(&model.project, node).next().is_none()
            && everywhere(model, config, node, &[], false).is_none()
    }

    pub fn is_ruled(&self) -> bool {
        !self.rules.is_empty()
    }

    /// Whether a rule already says what a user that is itself unused would lead to.
    pub fn covers(&self, model: &Model, user: Node) -> bool {
        self.is_ruled() && model.graph.standing(user.file) == Standing::Orphan
    }

    fn look_for_a_dead_end(&mut self, model: &Model, node: Node) {
        let project = &model.project;
        match model.graph.standing(node.file) {
            Standing::Orphan if !self.is_ruled() => {
                let is_dead = *project.notes.recall(("dead", node.file), || dead_ends::is_dead_file(model, node.file));
                (self.ends_in_dead_code, self.is_lost) = (is_dead, !is_dead);
                self.unclaimed = is_dead.then(|| Node::module(node.file));
                if is_dead && project.nature(node.file).form != Some(Form::Program) {
                    self.onward.extend(loose_barrels(model, node.file).map(Node::module));
                }
            }
            Standing::App => {
                let is_unused = is_unused(model, node);
                self.ends_in_dead_code = is_unused && dead_ends::is_dead_declaration(model, node)
                    || dead_ends::has_only_idle_users(model, node);
                if (is_unused || self.ends_in_dead_code)
                    && !self.is_ruled()
                    && let Some(export) = export_holding(model, node)
                {
                    self.is_lost = hidden_users::may_be_taken(model, export);
                    self.unclaimed = Some(export);
                }
                if is_unused && dead_ends::is_there_for_its_effect(model, node) {
                    self.onward.push(Node::module(node.file));
                }
            }
            _ => {}
        }
    }

    fn go_on_to_users(&mut self, model: &Model, node: Node, is_certain: bool) {
        let (edges, is_test_code) = (&model.graph.edges, model.graph.standing(node.file) == Standing::Test);
        if is_certain {
            self.doubts = edges.guesses_at(node).filter(|doubt| !self.covers(model, doubt.holder)).cloned().collect();
        }
        self.onward.extend(model.graph.entries_exporting(node).map(Node::module));
        let guessing: FxHashSet<_> = self.doubts.iter().map(|doubt| doubt.holder).collect();
        // Outside the app, an effect is only a part of its module.
        let counts =
            |user: &Node| model.project.heading(*user).role != Role::Effect || model.graph.is_app_code(user.file);
        for user in edges.dependants(&model.project, node).filter(|user| !guessing.contains(user)).filter(counts) {
            if !self.covers(model, user) && (!is_test_code || leads_on_from_test_code(model, node.file, user)) {
                self.onward.push(user);
            }
        }
    }

    /// A framework calls code that nothing names.
    fn account_for_unnamed(&mut self, model: &Model, node: Node) {
        let Model { project, graph, .. } = model;
        for unnamed in graph.edges.unnamed(node) {
            let is_member = |user: &Node| {
                let owner = project.heading(*user).name.split_once('.').map(|(owner, _)| owner);
                user.file == node.file && owner == Some(&project.heading(node).name)
            };
            let names_it = |user: &Node| {
                !is_member(user) && !project.heading(*user).is(Sort::Registry) && !graph.edges.is_guessed(*user, node)
            };
            let mut users = graph.edges.users(project, node).filter(names_it).peekable();
            let is_named = users.peek().is_some();
            let is_judged = !self.is_ruled()
                && graph.is_app_code(node.file)
                && project.nature(node.file).inert != Some(facts::Inert::UnitTest);
            match unnamed {
                Unnamed::Command if is_judged => self.account_for_command(model, node),
                _ if users.any(|user| !matches!(graph.standing(user.file), Standing::Inert(_))) => {}
                Unnamed::PartOf(whole) => self.onward.push(whole),
                _ if !is_judged => {}
                Unnamed::UnmappedUnlessTested if is_named => {}
                _ => self.is_lost = true,
            }
        }
    }

    fn account_for_command(&mut self, model: &Model, command: Node) {
        if commands::is_part_of_the_run(model, command) {
            return self.shell.push(Everywhere::Shell(ShellPart::Run));
        }
        self.ends_in_dead_code = true;
        self.onward.extend(commands::starters(model, command));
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

/// Where files are the routes, a page's own table of paths has no URL to choose by, unless the page takes every path
/// below it. The page may then show any entry.
fn table_of_a_page(model: &Model, node: Node, routes: &[RouteId]) -> Option<Node> {
    let entry = model.project.heading(node).entry().filter(|entry| entry.kind == EntryKind::Screen)?;
    let mut holders = routes.iter().flat_map(|&route| &model.graph.routes.nesting(route).parents);
    holders
        .any(|holder| {
            !holder.is_in_table && holder.kind == RouteKind::Screen && !holder.segments.contains(&Segment::Rest)
        })
        .then_some(Node { decl: entry.owner, ..node })
}

/// A module that only hands a file's exports on uses none of them, and may be loaded all the same.
fn loose_barrels(model: &Model, file: FileId) -> impl Iterator<Item = FileId> {
    model.project.imported_by(file).iter().copied().filter(|&importer| {
        let mut roles = model.project.outline(importer).numbered().map(|(_, heading)| &heading.role);
        model.graph.standing(importer) == Standing::Orphan
            && roles.any(|role| matches!(role, Role::Alias | Role::Star(_)))
    })
}

/// The export by which whatever loads a script gets a declaration. A route's file is loaded for its route alone.
fn export_holding(model: &Model, node: Node) -> Option<Node> {
    let project = &model.project;
    let whole = if let Role::Member(owner) = project.heading(node).role { owner } else { node.decl };
    let is_on_offer = project.nature(node.file).is_script()
        && project.outline(node.file).exports.iter().any(|&(_, decl)| decl == whole)
        && !model.graph.routes.is_route_file(node.file);
    is_on_offer.then_some(Node { decl: whole, ..node })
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
    let imports_it = || project.imported_files(user.file).any(|imported| imported == file);
    match model.graph.standing(user.file) {
        // Which specs run a test script is known exactly. What none runs may be part of a program that one starts.
        Standing::Test => !project.nature(file).is_script() || model.reach.touching(user).next().is_none(),
        // Merely naming a test file does not run it.
        Standing::Orphan => !project.is_source(file) || imports_it(),
        // Nor does a runner's config do more with a spec that it lists than with one that fits its pattern.
        Standing::Shell(ShellPart::RunnerConfig) if model.suites.spec_id(file).is_some() => imports_it(),
        _ => true,
    }
}

/// The app's modules that import a file, at any depth. What a route loads is for that route, and not for its table.
fn loaders(model: &Model, file: FileId) -> Vec<Node> {
    let Model { project, graph, scope, .. } = model;
    let loads = |loader: FileId, loaded: FileId| {
        graph.is_app_code(loader)
            && scope.under_test.contains(loader)
            && !project.profile(loader).has_entries
            && project.loads(loader, loaded)
    };
    [file].into_iter().chain(project.importer_closure([file], loads)).map(Node::module).collect()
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

pub(super) fn is_unused(model: &Model, node: Node) -> bool {
    let (project, is_test_code) = (&model.project, model.graph.standing(node.file) == Standing::Test);
    let mut users = model.graph.edges.users(project, node);
    match project.heading(node).role {
        _ if node.decl == MODULE || model.graph.edges.unnamed(node).next().is_some() => false,
        Role::Entry(_) | Role::GlobalStyle | Role::Startup | Role::Effect => false,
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
