//! The functions that an edit to one file bears on.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use base::repo_path::RepoPath;
use facts::{Binding, MODULE, Role};
use facts::{FileId, Node, Target};
use impact::Tracer;
use model::Model;
use model::graph::Standing;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::recording::outline::{Outline, Parsed, TOP, name_hash};

/// A climb through more declarations than this is left to tracing.
const MAX_DECLARATIONS: usize = 400;

#[derive(Default)]
pub struct Edit {
    /// By file and place.
    pub functions: BTreeMap<(RepoPath, u64), Touched>,
    /// The names of methods that were added or removed where they may override another.
    pub overrides: BTreeSet<u32>,
    /// Whether it may also matter to a spec that runs none of these functions.
    pub is_open_ended: bool,
}

pub struct Touched {
    pub label: String,
    pub how: How,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum How {
    /// Its own code differs.
    Edited,
    /// It is part of a declaration that differs, or uses one.
    Affected,
}

impl Edit {
    /// `file` is in the tracer's model. Without `old`, all of it counts as changed.
    pub fn of(tracer: &Tracer, file: FileId, old: Option<&Outline>) -> Self {
        let project = &tracer.model.project;
        let path = file.value();
        let Some(new) = Parsed::read(path, project.blob(file), tracer.library) else {
            return Self::of_lost_file(path, old);
        };
        let mut search = Search { tracer, edit: Self::default(), seen: FxHashSet::default(), pending: Vec::new() };
        search.edit.is_open_ended = project.targets(file).contains(&Target::Missing);
        if let Some(old) = old {
            search.edit.compare_functions(path, old, &new);
            search.edit.is_open_ended |= loses_a_statement(old, &new);
        }
        let known: FxHashSet<u64> = old.iter().flat_map(|old| &old.statements).map(|one| one.hash).collect();
        for (statement, span) in new.outline.statements.iter().zip(&new.statement_spans) {
            if !known.contains(&statement.hash) {
                search.edit.is_open_ended |= statement.has_effects;
                search.start_at(file, &new, span.clone());
            }
        }
        if let (None, Some(component)) = (old, new.component) {
            search.edit.touch(path, &new, component, How::Affected);
            search.start_at(file, &new, 0..usize::MAX);
        }
        search.climb();
        search.edit
    }

    /// A file that was removed or moved, or that no longer parses.
    pub fn of_lost_file(path: &RepoPath, old: Option<&Outline>) -> Self {
        let touched = || Touched { label: "code of this file".to_owned(), how: How::Affected };
        let places = old.iter().flat_map(|old| old.functions.iter().skip(TOP + 1)).map(|function| function.place);
        let functions = places.map(|place| ((path.clone(), place), touched())).collect();
        Self { functions, overrides: BTreeSet::new(), is_open_ended: true }
    }

    fn compare_functions(&mut self, path: &RepoPath, old: &Outline, new: &Parsed) {
        let mut before: FxHashMap<_, _> = old.functions.iter().map(|function| (function.place, function)).collect();
        for (index, function) in new.outline.functions.iter().enumerate() {
            match before.remove(&function.place) {
                Some(known) if known.hash != function.hash => self.touch(path, new, index, How::Edited),
                None if function.may_override && !old.functions.is_empty() => self.overrides.extend(function.method),
                _ => {}
            }
        }
        for removed in before.into_values() {
            let touched = Touched { label: "a function that is gone".to_owned(), how: How::Affected };
            self.functions.insert((path.clone(), removed.place), touched);
        }
    }

    fn touch(&mut self, path: &RepoPath, parsed: &Parsed, function: usize, how: How) {
        let key = (path.clone(), parsed.outline.functions[function].place);
        self.functions.entry(key).or_insert_with(|| Touched { label: parsed.label(function), how });
    }
}

/// Whether something that loading the file did, or that other code may name, is gone or out of order.
fn loses_a_statement(old: &Outline, new: &Parsed) -> bool {
    let effects = |outline: &Outline| -> Vec<u64> {
        outline.statements.iter().filter(|statement| statement.has_effects).map(|statement| statement.hash).collect()
    };
    let now = &new.outline.statements;
    let is_mentioned = |name| new.mentions_in(0..usize::MAX).any(|(mention, _)| name_hash(mention) == name);
    let mut gone = old.statements.iter().filter(|old| now.iter().all(|new| new.hash != old.hash));
    effects(old) != effects(&new.outline)
        || gone.any(|old| match now.iter().find(|new| new.name.is_some() && new.name == old.name) {
            Some(edited) => old.is_exported && !edited.is_exported,
            None => old.is_exported || old.name.is_none_or(is_mentioned),
        })
}

/// Climbs from top-level declarations that differ, until each branch is inside a function.
struct Search<'a> {
    tracer: &'a Tracer<'a>,
    edit: Edit,
    seen: FxHashSet<Node>,
    pending: Vec<Node>,
}

impl Search<'_> {
    fn start_at(&mut self, file: FileId, parsed: &Parsed, span: Range<usize>) {
        for function in parsed.functions_in(span.clone()) {
            self.edit.touch(&file, parsed, function, How::Affected);
        }
        let inside = self.tracer.model.project.facts(file).numbered().filter(|(_, decl)| {
            let (start, end) = (decl.span.start as usize, decl.span.end as usize);
            start < end && span.start <= start && end <= span.end
        });
        let nodes: Vec<_> = inside.map(|(decl, _)| Node { file, decl }).collect();
        self.edit.is_open_ended |= nodes.is_empty();
        nodes.into_iter().for_each(|node| self.push(node));
    }

    fn push(&mut self, node: Node) {
        if self.seen.insert(node) {
            self.pending.push(node);
        }
    }

    fn climb(&mut self) {
        let Model { project, graph, scope, .. } = self.tracer.model;
        while let Some(node) = self.pending.pop() {
            self.edit.is_open_ended |= self.acts_by_itself(node) || self.seen.len() > MAX_DECLARATIONS;
            if node.decl == MODULE || self.seen.len() > MAX_DECLARATIONS {
                continue;
            }
            for user in graph.edges.users(project, node) {
                // Tracing knows exactly which specs run test code.
                let is_app = !matches!(graph.standing(user.file), Standing::Test | Standing::Inert(_));
                if is_app && !scope.is_sibling(project.package_of(user.file)) {
                    self.enter(node, user);
                }
            }
        }
    }

    /// Whether a declaration runs on loading, or is read by a framework and not by code that can be followed.
    fn acts_by_itself(&self, node: Node) -> bool {
        let Model { project, graph, .. } = self.tracer.model;
        let role = &project.decl(node).role;
        let is_exported = project.facts(node.file).exports.iter().any(|&(_, decl)| decl == node.decl);
        let is_conventional =
            graph.routes.is_route_file(node.file) || matches!(graph.standing(node.file), Standing::Shell(_));
        let is_unused =
            || graph.edges.users(project, node).all(|user| project.decl(user).role == Role::Member(node.decl));
        node.decl == MODULE
            || !matches!(role, Role::Plain | Role::Member(_) | Role::Alias | Role::Star(_))
            || is_exported && is_conventional
            || !matches!(role, Role::Member(_)) && is_unused()
    }

    /// Finds where in `user` the declaration `used` is named.
    fn enter(&mut self, used: Node, user: Node) {
        let project = &self.tracer.model.project;
        let (facts, decl) = (project.facts(user.file), project.decl(user));
        if matches!(decl.role, Role::Alias | Role::Star(_)) {
            return self.push(user);
        }
        let Some(parsed) = self.parsed(user.file) else {
            self.edit.is_open_ended = true;
            return;
        };
        let names = self.names_for(used, user.file);
        let named = parsed.mentions_in(0..usize::MAX).filter(|(name, _)| names.contains(name));
        let inside = named.filter(|(_, mention)| facts.decl_at(mention.span.start as u32) == user.decl);
        let mut functions: BTreeSet<_> = inside.map(|(_, mention)| mention.function).collect();
        // A template names things in ways of its own.
        functions.extend(parsed.component);
        if functions.is_empty() || functions.contains(&TOP) {
            functions.extend(parsed.functions_in(decl.span.start as usize..decl.span.end as usize));
            self.push(user);
        }
        for function in functions.into_iter().filter(|&function| function != TOP) {
            self.edit.touch(&user.file, &parsed, function, How::Affected);
        }
    }

    /// The names by which a file may know a declaration. None where it comes through another file.
    fn names_for(&self, used: Node, file: FileId) -> Vec<&str> {
        let project = &self.tracer.model.project;
        let owner = if let Role::Member(owner) = project.decl(used).role { owner } else { used.decl };
        let exports = project.facts(used.file);
        let means_it = |binding: &Binding| match binding {
            Binding::Local(decl) => file == used.file && *decl == owner,
            Binding::Import { specifier, imported } => {
                project.targets(file)[*specifier as usize].files().contains(&used.file)
                    && exports.export(imported).is_none_or(|decl| decl == owner || decl == used.decl)
            }
        };
        project.facts(file).bindings.iter().filter(|(_, binding)| means_it(binding)).map(|(name, _)| &**name).collect()
    }

    fn parsed(&self, file: FileId) -> Option<Arc<Parsed>> {
        Parsed::read(&file, self.tracer.model.project.blob(file), self.tracer.library)
    }
}
