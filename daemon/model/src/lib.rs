//! One snapshot, understood: its suites, its graph and each spec's footprint. Knows no change, and names no language.

mod binding;
mod callers;
mod embedding;
pub mod graph;
pub mod messages;
mod named_calls;
mod path_tables;
pub mod reach;
pub mod run;
mod scope;
mod spec_id;
mod suites;
mod untraced;
mod variables;
mod views;

use std::sync::Arc;

use base::library::Library;
use base::repo_path::RepoPath;
use base::snapshot::{Snapshot, differences};
use base::tables::{Cell, Notes, Update, Work};
use facts::{FileId, Languages, Project};

use self::graph::Graph;
use self::reach::Reach;
use self::run::Run;
pub use self::scope::Scope;
pub use self::spec_id::SpecId;
pub use self::suites::{Footprint, FootprintId, Spec, Suite, Suites};
pub use self::views::{Blind, SpecSignal};

/// A revision. It never changes, and shares all that it can with the one that it was made from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Model {
    snapshot: Arc<Snapshot>,
    pub project: Project,
    pub suites: Suites,
    pub run: Run,
    pub graph: Graph,
    pub scope: Scope,
    pub reach: Reach,
    catalogue: Cell<suites::Catalogue>,
}

/// A revision that lacks only where its specs go. That is the costliest part of most saves, and no help once a change
/// is known to run everything.
pub struct Draft {
    /// Its reach is blank, so no change may be traced on it.
    pub model: Arc<Model>,
    reach: Reach,
    old_notes: Notes,
    update: Update,
}

impl Draft {
    /// With the work that all of the update took. Runs on the current rayon pool.
    pub fn finished(mut self) -> (Model, Work) {
        let mut new = Model::clone(&self.model);
        new.reach = self.reach.with_walks(&mut self.update, &new);
        new.project.notes = self.update.carry_over(&self.old_notes, &new.project.notes);
        (new, self.update.into_work())
    }
}

impl Model {
    /// Of a repository with no files. Every other model is an update of it.
    pub fn empty(languages: Languages, is_excluded_suite: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { project: Project::empty(languages), suites: Suites::excluding(is_excluded_suite), ..Self::default() }
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// The model of any other snapshot, with the work that it took. The `unread` files are read again even if their
    /// content is the same. Runs on the current rayon pool.
    pub fn updated(&self, snapshot: &Arc<Snapshot>, unread: &[RepoPath], library: &dyn Library) -> (Self, Work) {
        self.drafted(snapshot, unread, library).finished()
    }

    /// The first part of [`Self::updated`].
    pub fn drafted(&self, snapshot: &Arc<Snapshot>, unread: &[RepoPath], library: &dyn Library) -> Draft {
        let differing = differences(&self.snapshot, snapshot).into_iter().map(|(path, _, blob)| (path, blob));
        let retried = unread.iter().filter_map(|path| Some((path.clone(), Some(*snapshot.get(path)?))));
        let mut edits: Vec<_> = differing.chain(retried).map(|(path, blob)| (FileId::of(path), blob)).collect();
        edits.sort();
        edits.dedup();

        let mut update = Update::new(self.project.is_blank());
        let mut new = Self { snapshot: snapshot.clone(), reach: Reach::default(), ..self.clone() };
        new.project = self.project.updated(&mut update, &edits, library);
        new.run.read(&mut update, &new.project, library);
        new.suites.discover(&mut update, &new.project, &new.run, library);
        new.run.follow(&mut update, &new.project, &new.suites, library);
        new.graph.update(&mut update, &new.project, &new.run, &new.suites, library);
        new.suites.trace(&mut update, &new.project, &new.graph, library);
        new.scope.update(&mut update, &new.project, &new.graph, &new.suites, library);
        new.catalogue = update.compute("specs", &new.catalogue, || suites::Catalogue::of(&new));
        let reach = self.reach.with_owners(&mut update, &new, library);
        new.project.notes = update.carry_over(&self.project.notes, &Notes::default());
        Draft { model: Arc::new(new), reach, old_notes: self.project.notes.clone(), update }
    }

    pub fn suites(&self) -> &[Suite] {
        &self.catalogue.value().suites
    }

    /// Sorted by path.
    pub fn specs(&self) -> &[Spec] {
        &self.catalogue.value().specs
    }

    pub fn spec_id(&self, path: &str) -> Option<SpecId> {
        self.suites.spec_id(self.project.id(path)?)
    }
}
