//! What a route, or the shell, is made of: where it leads, and which sought things it owns.

use std::cmp::Reverse;
use std::sync::Arc;

use base::pattern::has_hole;
use facts::url::{Segment, is_computed, segments};
use facts::{EntryKind, FileId, MarkKind, Node, SoughtId};
use rustc_hash::FxHashSet;

use super::exits::{Exit, ExitKind};
use super::owners::Firmness;
use super::{Reach, sources};
use crate::Model;
use crate::graph::Standing;
use crate::graph::closure::{Closures, Members};
use crate::graph::routes::{RouteId, RouteKind};

/// How many uses below the shell a redirect may apply to every visit. A deeper one is some action's.
const SHELL_DEPTH: usize = 2;

#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub exits: Vec<Arc<Exit>>,
    /// The declarations that own something sought. Sorted, like the rest.
    pub owners: Vec<Node>,
    /// Each thing that they own, as firmly as any of them does.
    pub shown: Vec<(SoughtId, Firmness)>,
}

/// The contents below several lists of roots, with each item marked by the closures that it is in.
pub struct Batch<'a> {
    closures: Closures<'a>,
    exits: Vec<(&'a Arc<Exit>, Members)>,
    owners: Vec<(Node, Members)>,
    shown: Vec<((SoughtId, Reverse<Firmness>), Members)>,
}

/// What a spec meets on a route, its layouts aside.
#[derive(Debug, PartialEq)]
pub struct Stage {
    pub exits: Vec<Arc<Exit>>,
    /// The route, its companions and all around it.
    pub lineage: Vec<RouteId>,
    pub companions: Vec<RouteId>,
    pub shows_nothing: bool,
    /// Whether its own code has no markup, though it may use some.
    pub may_show_nothing: bool,
    /// Where it may send a visitor at once, with `None` for a target that is computed.
    pub forwards_to: Vec<Option<RouteId>>,
    /// The handlers at its own path, to which its forms are posted.
    pub submits_to: Vec<RouteId>,
    /// For an entry of a route table, itself and what it uses directly.
    own_code: Option<Vec<Node>>,
}

/// Middleware that may send any visitor elsewhere.
#[derive(Debug, PartialEq)]
pub struct Guard {
    /// The paths to which it is limited, if any.
    pub matchers: Vec<Vec<Segment>>,
    pub exits: Vec<Arc<Exit>>,
    /// Whether it makes a request, and so may ask a server which record a URL stands for.
    pub looks_urls_up: bool,
}

impl Guard {
    fn of_file(model: &Model, reach: &Reach, file: FileId) -> Self {
        let marks = model.project.profile(file).marks.iter().filter(|(_, kind, _)| *kind == MarkKind::Guards);
        let matchers = marks.map(|(.., path)| segments(path)).collect();
        let (mut pending, mut seen) = (all_but_routes(model, &[file]), FxHashSet::default());
        let mut code = std::iter::from_fn(|| {
            let node = pending.pop()?;
            pending.extend(model.graph.edges.uses(node).filter(|&used| seen.insert(used)));
            Some(model.project.decl(node))
        });
        let looks_urls_up = code.any(|decl| decl.marks.iter().any(|mark| matches!(mark.kind, MarkKind::Request(_))));
        Self { matchers, exits: Contents::of_files(model, reach, &[file]).exits, looks_urls_up }
    }
}

/// What every screen has around it.
#[derive(Debug, Default, PartialEq)]
pub struct Shell {
    pub contents: Contents,
    pub guards: Vec<Guard>,
    /// Those that its own code makes, or code close to it, but for the guards'.
    pub redirects: Vec<Arc<Exit>>,
}

impl Shell {
    pub fn of_files(model: &Model, reach: &Reach, files: &[FileId]) -> Self {
        let guards = files.iter().filter(|&&file| model.graph.is_guard(file));
        let guards = guards.map(|&file| Guard::of_file(model, reach, file)).collect();
        let contents = Contents::of_files(model, reach, files);
        let others: Vec<_> = files.iter().copied().filter(|&file| !model.graph.is_guard(file)).collect();
        let mut close = FxHashSet::from_iter(all_but_routes(model, &others));
        for _ in 0..SHELL_DEPTH {
            close.extend(Vec::from_iter(close.iter().flat_map(|&node| model.graph.edges.uses(node))));
        }
        let redirects =
            contents.exits.iter().filter(|exit| exit.kind == ExitKind::Redirect && close.contains(&exit.node));
        Self { redirects: redirects.cloned().collect(), contents, guards }
    }
}

impl Contents {
    /// Where a route's begin. Its layouts' are not among them.
    pub fn roots(model: &Model, route: RouteId) -> Vec<Node> {
        match model.graph.routes.entries[route] {
            _ if model.scope.is_sibling(route.package) => Vec::new(),
            // A procedure shows nothing and leads nowhere, and an app may have a thousand.
            Some(entry) if model.project.heading(entry).entry().is_some_and(|it| it.kind == EntryKind::Procedure) => {
                Vec::new()
            }
            Some(entry) => vec![entry],
            None => all_but_routes(model, &[route.file]),
        }
    }

    /// Of everything in the files but their routes.
    pub fn of_files(model: &Model, reach: &Reach, files: &[FileId]) -> Self {
        Batch::below(model, reach, &[all_but_routes(model, files)]).contents(model, reach, 0)
    }
}

impl<'a> Batch<'a> {
    pub fn below(model: &'a Model, reach: &'a Reach, roots: &[Vec<Node>]) -> Self {
        let closures = model.graph.edges.closures(roots);
        let (mut exits, mut owners, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        for share in closures.shares() {
            exits.extend(reach.exits.items(share.file).iter().map(|exit| (exit, share.members(exit.node.decl))));
            for owned in reach.owned.items(share.file) {
                owners.push((Node { file: share.file, decl: owned.decl }, share.members(owned.decl)));
                shown.push(((owned.sought, Reverse(owned.firmness)), share.members(owned.decl)));
            }
        }
        Self { closures, exits: gathered(exits), owners: gathered(owners), shown: gathered(shown) }
    }

    /// Of one list of roots. This reads all that they depend on, whoever made the batch.
    pub fn contents(&self, model: &Model, reach: &Reach, closure: usize) -> Contents {
        let files = self.closures.files(closure);
        reach.owned.depend_on_each(&files);
        reach.exits.depend_on_each(&files);
        let mut exits: Vec<_> = part(&self.exits, closure).cloned().collect();
        resolve_computed(model, &mut exits);
        exits.sort();
        exits.dedup();
        let mut shown: Vec<_> = part(&self.shown, closure).map(|(sought, firmness)| (sought, firmness.0)).collect();
        shown.dedup_by_key(|(sought, _)| *sought);
        shown.shrink_to_fit();
        Contents { exits, owners: part(&self.owners, closure).collect(), shown }
    }
}

/// Sorted, with each item once, and without those that are in no closure.
fn gathered<T: Ord>(mut items: Vec<(T, Members)>) -> Vec<(T, Members)> {
    items.retain(|(_, members)| *members != 0);
    items.sort_unstable();
    items.dedup_by(|(item, members), (kept, all)| (item == kept).then(|| *all |= *members).is_some());
    items
}

fn part<T: Copy>(items: &[(T, Members)], closure: usize) -> impl Iterator<Item = T> {
    items.iter().filter(move |(_, members)| members >> closure & 1 == 1).map(|&(item, _)| item)
}

fn all_but_routes(model: &Model, files: &[FileId]) -> Vec<Node> {
    let nodes = files.iter().flat_map(|&file| model.project.nodes(file));
    nodes.filter(|&node| model.project.heading(node).entry().is_none()).collect()
}

/// A computed redirect or navigation may lead to any screen that its own code, its helpers or its callers name. A
/// mention that leads nowhere new is an echo.
fn resolve_computed(model: &Model, exits: &mut Vec<Arc<Exit>>) {
    let mentions: Vec<_> = exits.extract_if(.., |exit| exit.kind == ExitKind::Mention).collect();
    let mut resolved = redirects_into_lists(model, exits);
    if mentions.is_empty() {
        return exits.append(&mut resolved);
    }
    let is_open = |exit: &Exit| is_computed(exit.target.trim_start_matches('/'));
    for exit in exits.iter().filter(|exit| exit.kind <= ExitKind::Navigation && is_open(exit)) {
        let near = sources::of_navigation(model, exit.node);
        let named = mentions.iter().filter(|mention| near.contains(&mention.node));
        resolved.extend(named.map(|mention| Arc::new(exit.leading_to(mention))));
    }
    exits.append(&mut resolved);
    // A link by name does not account for a path, which something else must then be given.
    let ways = |exit: &Arc<Exit>| Vec::from_iter(exit.fixed_destinations().iter().map(|&to| (to, exit.is_by_name())));
    let known: FxHashSet<_> = exits.iter().filter(|exit| exit.kind < ExitKind::Mention).flat_map(ways).collect();
    let is_new = |(to, is_by_name)| !known.contains(&(to, is_by_name)) && !known.contains(&(to, false));
    let kept = |mention| if ways(&mention).into_iter().any(is_new) { mention } else { Arc::new(mention.as_an_echo()) };
    exits.extend(mentions.into_iter().map(kept));
}

/// A computed redirect may lead to any entry of a list that it uses.
fn redirects_into_lists(model: &Model, exits: &[Arc<Exit>]) -> Vec<Arc<Exit>> {
    let is_an_entry = |exit: &&Arc<Exit>| {
        matches!(exit.kind, ExitKind::Link | ExitKind::UnlabelledLink) && exit.is_labelled && !has_hole(&exit.target)
    };
    let mut resolved = Vec::new();
    for redirect in exits.iter().filter(|exit| exit.kind == ExitKind::Redirect && exit.is_computed()) {
        let lists = sources::of_redirect(model, redirect.node);
        let listed = exits.iter().filter(is_an_entry).filter(|exit| lists.contains(&exit.node));
        resolved.extend(listed.map(|link| Arc::new(redirect.leading_to(link))));
    }
    resolved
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
        let is_plain = |node: Node| !project.heading(node).has_markup;
        let may_show_nothing = match &own_code {
            Some(nodes) => nodes.iter().copied().all(is_plain),
            None => project.nodes(route.file).all(is_plain),
        };
        let stays_in_its_file = |node: Node| graph.edges.uses(node).all(|used| used.file == route.file);
        let shows_nothing = match &own_code {
            _ if route.kind != RouteKind::Screen => true,
            Some(nodes) => nodes.len() == 1,
            None => may_show_nothing && project.nodes(route.file).all(stays_in_its_file),
        };
        let (exits, companions) = (contents.exits.clone(), graph.routes.nesting(route).companions.clone());
        let lineage = [graph.routes.lineage(route), companions.clone()].concat();
        let has_form = route.kind == RouteKind::Screen && exits.iter().any(|exit| exit.kind == ExitKind::Submission);
        let submits_to = if has_form { graph.routes.taking_forms_of(route) } else { Vec::new() };
        let mut stage = Self {
            exits,
            lineage,
            companions,
            shows_nothing,
            may_show_nothing,
            forwards_to: Vec::new(),
            submits_to,
            own_code,
        };
        for exit in contents.exits.iter().take_while(|exit| exit.kind <= ExitKind::Navigation) {
            let is_own = stage.is_own(route, exit);
            if exit.kind < ExitKind::Navigation || is_own && !exit.is_labelled {
                stage.forwards_to.extend(exit.destinations(model, Some(route)).iter().copied().map(Some));
                stage.forwards_to.extend((is_own && exit.is_computed()).then_some(None));
            }
        }
        stage.forwards_to.sort_unstable();
        stage.forwards_to.dedup();
        stage
    }

    /// Whether an exit is written in the page itself, and not in some component below it.
    pub fn is_own(&self, route: RouteId, exit: &Exit) -> bool {
        self.own_code.as_ref().map_or(exit.node.file == route.file, |nodes| nodes.contains(&exit.node))
    }
}
