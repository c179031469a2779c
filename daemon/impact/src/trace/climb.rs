//! Climbs from changed declarations through their users, until every branch has ended somewhere.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use base::ids::IdSet;
use facts::{FileId, Node, Role};
use model::graph::routes::{Route, RouteId};
use model::graph::{Doubt, Meaning, Standing};
use model::{Model, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::step::{Everywhere, Step, is_unused};
use super::sweep::Sweep;
use super::{dead_ends, mentions};
use crate::config::Config;

/// For some starts, the users that the change to them does not concern.
pub type Spared = FxHashMap<Node, Vec<Node>>;

#[derive(Default)]
pub struct Climb<'a> {
    pub sweep: Option<&'a Sweep>,
    /// In the order reached, nearest first.
    pub reached: Vec<Node>,
    /// The place of each among those.
    places: FxHashMap<Node, u32>,
    /// For each, the place of the one that it was reached from.
    sources: Vec<Option<u32>>,
    spared: Spared,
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
    /// The unused modules and exports that a setting may yet name, each with the declaration at which it was reached.
    pub unclaimed: BTreeMap<Node, Node>,
    /// The guesses that were not followed. They are, unless the climb keeps to what is certain.
    pub doubts: Vec<Doubt>,
    is_certain: bool,
    /// The code that holds the path of an endpoint on the way, and was not taken for its caller.
    pub idle_mentions: Vec<(Node, RouteId)>,
    follows_every_mention: bool,
    /// The configured rules that cover a file on the way, by index.
    pub rules: Vec<(usize, Node)>,
}

impl<'a> Climb<'a> {
    pub fn new(model: &Model, config: &Config, starts: &[Node]) -> Self {
        let mut climb = Self::start(model, starts);
        while climb.step(model, config) {}
        climb
    }

    /// A climb that leaves guesses to its caller.
    pub fn certain(model: &Model, config: &Config, sweep: Option<&'a Sweep>, starts: &[Node]) -> Self {
        Self::certain_until(model, config, sweep, starts, Spared::default(), |_| false)
    }

    /// [`Self::certain`], broken off at the first end in the shell that `is_enough`.
    pub fn certain_until(
        model: &Model,
        config: &Config,
        sweep: Option<&'a Sweep>,
        starts: &[Node],
        spared: Spared,
        is_enough: impl Fn(Node) -> bool,
    ) -> Self {
        let ends_in_dead_code = spared.values().any(|users| !users.is_empty());
        let mut climb = Self { sweep, spared, ends_in_dead_code, is_certain: true, ..Self::start(model, starts) };
        let mut ends = 0;
        while climb.step(model, config) {
            if climb.shell[std::mem::replace(&mut ends, climb.shell.len())..].iter().any(|&(end, _)| is_enough(end)) {
                return climb;
            }
        }
        // A value that nothing reads is still worked out for whoever loads its file.
        if climb.routes.is_empty() && climb.lost.is_empty() && !climb.is_everywhere() {
            let is_unread = |&(_, node): &(usize, Node)| {
                model.graph.standing(node.file) == Standing::App
                    && model.project.heading(node).role == Role::Computed
                    && is_unused(model, node)
            };
            for (place, node) in climb.reached.iter().copied().enumerate().filter(is_unread).collect::<Vec<_>>() {
                climb.reach(Node::module(node.file), Some(place));
            }
            while climb.step(model, config) {}
        }
        if !climb.is_everywhere() {
            let is_an_end = |node: Node| climb.routes.is_empty() || is_unused(model, node);
            let found =
                climb.reached.iter().find(|&&node| dead_ends::may_be_registered(model, node) && is_an_end(node));
            climb.lost.extend(found);
        }
        climb
    }

    /// Whether the way by which a certain climb came to an end in the shell holds by itself. This reads far less than
    /// the search for it did, so an answer that rests on it outlives more saves.
    pub fn holds_alone(&self, model: &Model, config: &Config, starts: &[Node], end: Node) -> bool {
        let mut again = Self { is_certain: true, ..Self::start(model, starts) };
        for node in Vec::from_iter(self.chain(end)).into_iter().rev() {
            let Some(&place) = again.places.get(&node) else { return false };
            again.visit(model, config, place as usize);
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
        if self.visited == self.reached.len() {
            return false;
        }
        self.visit(model, config, self.visited);
        self.visited += 1;
        true
    }

    pub fn is_everywhere(&self) -> bool {
        !self.shell.is_empty() || !self.frames.is_empty()
    }

    pub fn has_reached(&self, node: Node) -> bool {
        self.places.contains_key(&node)
    }

    /// Those of the declarations reached, each once.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let mut seen = IdSet::default();
        self.reached.iter().map(|node| node.file).filter(move |&file| seen.insert(file))
    }

    /// The declarations from `node` back to a start.
    pub fn chain(&self, node: Node) -> impl Iterator<Item = Node> {
        let places = std::iter::successors(Some(self.places[&node]), |&place| self.sources[place as usize]);
        places.map(|place| self.reached[place as usize])
    }

    /// The files on the way to `node`, each once, without the first and the last.
    pub fn files_between(&self, node: Node) -> Vec<FileId> {
        let mut files: Vec<_> = self.chain(node).map(|step| step.file).collect();
        files.dedup();
        files.pop();
        files.into_iter().skip(1).rev().collect()
    }

    fn reach(&mut self, node: Node, from: Option<usize>) {
        if let Entry::Vacant(slot) = self.places.entry(node) {
            slot.insert(self.reached.len() as u32);
            self.sources.push(from.map(|place| place as u32));
            self.reached.push(node);
        } else if !self.spared.is_empty() {
            // Something that it uses has changed too, and that may be behind any of its keys.
            for user in self.spared.remove(&node).into_iter().flatten() {
                self.reach(user, Some(self.places[&node] as usize));
            }
        }
    }

    /// Notes what ends at a declaration that has been reached, and reaches those to go on to.
    fn visit(&mut self, model: &Model, config: &Config, place: usize) {
        let (node, is_start) = (self.reached[place], self.sources[place].is_none());
        let work_out = || Step::at(model, config, node, is_start, self.is_certain);
        let own;
        let step = match self.sweep.filter(|_| !is_start) {
            Some(sweep) => sweep.step(node, work_out),
            None => {
                own = work_out();
                &own
            }
        };
        self.rules.extend(step.rules.iter().map(|&rule| (rule, node)));
        self.shell.extend(step.shell.iter().map(|&what| (node, what)));
        self.routes.extend(step.routes.iter().map(|&route| (route, node)));
        self.frames.extend(step.is_frame.then_some(node));
        self.lost.extend(step.is_lost.then_some(node));
        self.doubts.extend_from_slice(&step.doubts);
        self.ends_in_another_app |= step.ends_in_another_app;
        self.ends_in_dead_code |= step.ends_in_dead_code;
        if let Some(unused) = step.unclaimed {
            self.unclaimed.entry(unused).or_insert(node);
        }
        let spared: FxHashSet<_> = self.spared.get(&node).into_iter().flatten().copied().collect();
        step.onward.iter().filter(|user| !spared.contains(user)).for_each(|&user| self.reach(user, Some(place)));
        for &called in &step.called {
            if step.is_ruled() || self.called.insert(called) {
                for caller in model.scope.callers(called).iter().filter(|caller| !step.covers(model, caller.node)) {
                    if caller.is_a_guess {
                        self.guess_caller(model, caller.node, called, place);
                    } else {
                        self.reach_caller(model, config, caller.node, called, place);
                    }
                }
            }
        }
    }

    fn reach_caller(&mut self, model: &Model, config: &Config, caller: Node, called: RouteId, from: usize) {
        let readers = Scope::readers_of_path(&model.project, &model.graph, caller, called);
        let readers = readers.filter(|_| Step::only_leads_on(model, config, caller));
        for &holder in readers.as_deref().unwrap_or(&[caller]) {
            if !self.has_reached(holder) && self.is_idle(model, holder) && self.is_idle(model, caller) {
                self.idle_mentions.push((holder, called));
            } else {
                self.reach(holder, Some(from));
            }
        }
    }

    fn guess_caller(&mut self, model: &Model, holder: Node, called: RouteId, from: usize) {
        if self.is_idle(model, holder) {
            self.idle_mentions.push((holder, called));
        } else if self.is_certain {
            let why = format!("holds a URL that may lead to {}", called.shown()).into();
            self.doubts.push(Doubt { holder, line: model.project.decl(holder).line, why, meaning: Meaning::Request });
        } else if !self.follows_every_mention {
            // That search is for what floods, and a guess must not make a plain caller count as idle.
            self.reach(holder, Some(from));
        }
    }

    fn is_idle(&self, model: &Model, holder: Node) -> bool {
        let work_out = || mentions::is_idle(model, holder);
        !self.follows_every_mention && self.sweep.map_or_else(work_out, |sweep| sweep.is_idle(holder, work_out))
    }
}
