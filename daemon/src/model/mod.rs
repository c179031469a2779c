//! One snapshot, understood: its suites, its graph and each spec's footprint. Knows no change.

use e2e_impactd_proto::terms::{Framework, Place, Signal, Warning};

use crate::library::Library;
use crate::repo_path::RepoPath;
use crate::snapshot::Snapshot;

/// An index into [`Model::specs`].
pub type SpecId = usize;

/// One runner config, or a runner's defaults where it has none.
#[derive(Debug, Clone)]
pub struct Suite {
    pub framework: Framework,
    pub config: Option<RepoPath>,
    /// The folder that the runner is started in.
    pub folder: String,
    /// Setup and teardown files: the runner runs them, but they are not specs.
    pub setup_files: Vec<RepoPath>,
    /// The folders of the apps that it drives.
    pub apps: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Spec {
    pub path: RepoPath,
    pub framework: Framework,
    /// Indexes into [`Model::suites`].
    pub suites: Vec<usize>,
    pub projects: Vec<String>,
    /// Each with its `@`.
    pub tags: Vec<String>,
    /// Of its tests and groups.
    pub titles: Vec<String>,
}

/// Something that a spec drives or visits.
#[derive(Debug, Clone)]
pub struct SpecSignal {
    pub signal: Signal,
    pub value: String,
    /// `path:line`.
    pub at: String,
    /// Whether it comes from a setup file or hook that the whole suite shares.
    pub shared: bool,
}

/// What could not be understood, each as `(path:line, detail)`.
#[derive(Debug, Default)]
pub struct Blind {
    pub unparsed: Vec<(String, String)>,
    pub unresolved_imports: Vec<(String, String)>,
    pub unresolved_visits: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Model { suites: Vec<Suite>, specs: Vec<Spec> }

impl Model {
    /// Asks the library for facts in parallel, on the current rayon pool.
    pub fn build(snapshot: &Snapshot, _library: &dyn Library) -> Self {
        let specs = snapshot.keys().filter(|path| path.ends_with(".spec.ts")).map(|path| Spec { path: path.clone(), framework: Framework::Playwright, suites: vec![0], projects: vec![], tags: vec![], titles: vec![] }).collect();
        let config = snapshot.keys().find(|path| path.ends_with("playwright.config.ts")).cloned();
        Self { suites: vec![Suite { framework: Framework::Playwright, config, folder: String::new(), setup_files: vec![], apps: vec![] }], specs }
    }

    /// Catches up with `snapshot`, in which only the `changed` paths differ (edited, added or removed).
    pub fn advance(&mut self, snapshot: &Snapshot, _changed: &[RepoPath], library: &dyn Library) {
        *self = Self::build(snapshot, library);
    }

    pub fn suites(&self) -> &[Suite] { &self.suites }

    /// Sorted by path.
    pub fn specs(&self) -> &[Spec] { &self.specs }

    pub fn spec_id(&self, path: &str) -> Option<SpecId> { self.specs.binary_search_by(|spec| spec.path.as_str().cmp(path)).ok() }

    /// What the configs compute at run time, and the like.
    pub fn warnings(&self) -> Vec<Warning> { vec![] }

    pub fn spec_signals(&self, _spec: SpecId) -> Vec<SpecSignal> { vec![] }

    /// The screens and endpoints that a spec reaches.
    pub fn spec_places(&self, _spec: SpecId) -> Vec<Place> { vec![] }

    /// The test-side files whose code a spec runs, itself included.
    pub fn spec_files(&self, _spec: SpecId) -> Vec<RepoPath> { vec![] }

    /// Every screen and endpoint of the apps under test, with the specs that reach it.
    pub fn places(&self) -> Vec<(Place, Vec<SpecId>)> { vec![] }

    /// The screens and endpoints that serve a URL seen in a real run.
    pub fn places_at(&self, _method: &str, _url: &str) -> Vec<Place> { vec![] }

    /// The names that a source file declares at its top level.
    pub fn declared_names(&self, _path: &str) -> Vec<&str> { vec![] }

    /// The strings and visible text that a source file holds; for a translation catalogue, none.
    pub fn declared_text(&self, _path: &str) -> Vec<&str> { vec![] }

    /// Each app's folder with its web frameworks, such as `("apps/web", ["next"])`.
    pub fn apps(&self) -> Vec<(String, Vec<&'static str>)> { vec![] }

    pub fn blind_spots(&self) -> Blind { Blind::default() }
}
