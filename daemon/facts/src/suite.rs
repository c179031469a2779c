//! What a runner's config says.

use base::ids::Id;
use e2e_impactd_proto::terms::{Framework, Warning};

use crate::{FileId, Trace};

pub type SuiteId = Id<SuiteKey>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SuiteKey {
    /// None where the runner goes by its defaults.
    pub config: Option<FileId>,
    pub framework: Framework,
    /// The folder that its config's paths start from.
    pub folder: String,
}

base::interned!(SuiteKey);

/// What one config selects, and what it runs around its specs.
#[derive(Debug, PartialEq)]
pub struct Plan {
    pub setup: Setup,
    pub specs: Vec<PlannedSpec>,
    /// Setup and teardown files: the runner runs them, but they are not specs.
    pub setup_files: Vec<FileId>,
    pub warnings: Vec<Warning>,
}

/// What holds for a suite whichever specs it has.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub suite: SuiteId,
    /// The folder in which the team starts the runner. Specs read files relative to it.
    pub start_folder: String,
    /// Global setup and the like: files whose code runs once, for every spec.
    pub global_files: Vec<FileId>,
    /// Files that are loaded with each spec.
    pub support_files: Vec<FileId>,
    /// Files that define the steps of specs in Gherkin, and are loaded with those.
    pub step_files: Vec<FileId>,
    pub fixture_folder: Option<String>,
    pub test_id_attributes: Vec<String>,
    pub base_urls: Vec<String>,
    /// Each value that the config gives to an option, by name, with holes.
    pub options: Vec<(String, String)>,
    /// The commands that start the app, and the folders that they run in.
    pub servers: Vec<(String, String)>,
    /// What the config's own code does.
    pub trace: Trace,
}

#[derive(Debug, PartialEq)]
pub struct PlannedSpec {
    pub file: FileId,
    pub projects: Vec<String>,
    /// The test files of the projects that this one depends on.
    pub after: Vec<FileId>,
}

impl Plan {
    pub fn empty(suite: SuiteId) -> Self {
        let setup = Setup {
            suite,
            start_folder: suite.folder.clone(),
            global_files: Vec::new(),
            support_files: Vec::new(),
            step_files: Vec::new(),
            fixture_folder: None,
            test_id_attributes: Vec::new(),
            base_urls: Vec::new(),
            options: Vec::new(),
            servers: Vec::new(),
            trace: Trace::default(),
        };
        Self { setup, specs: Vec::new(), setup_files: Vec::new(), warnings: Vec::new() }
    }

    /// The files that the runner starts from, its config aside.
    pub fn roots(&self) -> impl Iterator<Item = FileId> {
        let Setup { global_files, support_files, step_files, .. } = &self.setup;
        let specs = self.specs.iter().map(|spec| &spec.file);
        specs.chain(&self.setup_files).chain(global_files).chain(support_files).chain(step_files).copied()
    }
}
