//! The suites, their specs, and what each file that a runner starts from does.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use base::ids::Id;
use base::library::Library;
use base::repo_path::RepoPath;
use base::tables::{Cell, Index, Table, Update};
use e2e_impactd_proto::terms::Framework;
use facts::{FileId, Kind, Plan, Project, Setup, SuiteId, Trace};

use crate::graph::{Graph, Standing};
use crate::run::Run;
use crate::{Model, SpecId};

pub type FootprintId = Id<Footprint>;

/// One file that a runner starts from.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Footprint {
    pub suite: SuiteId,
    pub file: FileId,
}

base::interned!(Footprint);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Suites {
    exclusion: Exclusion,
    plans: Cell<Vec<Plan>>,
    pub setups: Table<SuiteId, Setup>,
    spec_files: Cell<Vec<FileId>>,
    spec_ids: Table<FileId, SpecId>,
    /// The specs that each footprint is, or precedes.
    pub footprints: Table<FootprintId, Vec<FileId>>,
    by_spec: Index<FileId, FootprintId>,
    pub traces: Table<FootprintId, Trace>,
}

/// Which runner configs are no suite, by a team's word. It is the same for every revision of one line.
#[derive(Clone)]
struct Exclusion(Arc<dyn Fn(&str) -> bool + Send + Sync>);

/// One runner config, or a runner's defaults where it has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Suite {
    pub id: SuiteId,
    pub framework: Framework,
    pub config: Option<RepoPath>,
    /// The folder that the runner is started in.
    pub folder: String,
    /// Setup and teardown files: the runner runs them, but they are not specs.
    pub setup_files: Vec<RepoPath>,
    /// The folders of the apps that it drives.
    pub apps: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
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

/// The suites and specs as commands list them.
#[derive(Debug, PartialEq)]
pub struct Catalogue {
    pub suites: Vec<Suite>,
    pub specs: Vec<Spec>,
}

impl Suites {
    pub(crate) fn excluding(is_excluded: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { exclusion: Exclusion(Arc::new(is_excluded)), ..Self::default() }
    }

    /// Whether it is a runner's config that the team leaves out.
    pub fn is_excluded(&self, project: &Project, file: FileId) -> bool {
        project.nature(file).is(Kind::RUNNER_CONFIG) && self.exclusion.0(&file)
    }

    pub fn plans(&self) -> &[Plan] {
        self.plans.value()
    }

    /// Sorted, so that a [`SpecId`] is a place in it.
    pub fn spec_files(&self) -> &[FileId] {
        self.spec_files.value()
    }

    pub fn spec_ids(&self) -> impl Iterator<Item = (SpecId, FileId)> {
        SpecId::all().zip(self.spec_files().iter().copied())
    }

    pub fn spec_id(&self, file: FileId) -> Option<SpecId> {
        self.spec_ids.get(file).copied()
    }

    /// A spec's own footprints, and those of what precedes it.
    pub fn footprints_of(&self, spec: SpecId) -> &[FootprintId] {
        self.by_spec.items(self.spec_files()[spec])
    }

    pub(crate) fn discover(&mut self, update: &mut Update, project: &Project, run: &Run, library: &dyn Library) {
        self.plans = update.compute("plans", &self.plans, || {
            let found = project.languages.iter().flat_map(|language| language.suites(project, library, run.launches()));
            found.filter(|plan| !plan.setup.suite.config.is_some_and(|config| self.exclusion.0(&config))).collect()
        });
        self.setups = update.scatter("setups", &self.setups, || {
            self.plans().iter().map(|plan| (plan.setup.suite, plan.setup.clone())).collect()
        });
        self.spec_files = update.compute("spec files", &self.spec_files, || {
            let mut files: Vec<_> = self.plans().iter().flat_map(|plan| &plan.specs).map(|spec| spec.file).collect();
            files.sort_unstable();
            files.dedup();
            files
        });
        self.spec_ids =
            update.scatter("spec ids", &self.spec_ids, || self.spec_ids().map(|(id, file)| (file, id)).collect());
        self.footprints = update.scatter("footprints", &self.footprints, || footprints(self.plans()));
        self.by_spec = update.invert("footprints by spec", &self.by_spec, &self.footprints, |footprint, specs| {
            specs.iter().map(|&spec| (spec, footprint)).collect()
        });
    }

    pub(crate) fn trace(&mut self, update: &mut Update, project: &Project, graph: &Graph, library: &dyn Library) {
        // Helpers that the app's own mocks or seeds share are still followed.
        let is_test_code = |file: FileId| {
            graph.standing(file) == Standing::Test
                || project.nature(file).is(Kind::IN_TEST_FOLDER)
                || project.profile(file).traits.drives_browser
        };
        self.traces = update.derive("traces", &self.traces, &self.footprints, |footprint| {
            let setup = &self.setups[footprint.suite];
            if footprint.suite.config == Some(footprint.file) {
                return setup.trace.clone();
            }
            let mut languages = project.languages.iter();
            let trace =
                languages.find_map(|language| language.trace(project, library, setup, footprint.file, &is_test_code));
            trace.expect("the language that found a suite traces its files")
        });
    }
}

fn footprints(plans: &[Plan]) -> Vec<(FootprintId, Vec<FileId>)> {
    let mut starts: BTreeMap<Footprint, Vec<FileId>> = BTreeMap::new();
    for Plan { setup: Setup { suite, global_files, .. }, specs, .. } in plans {
        for spec in specs {
            for &file in [spec.file].iter().chain(&spec.after).chain(global_files).chain(&suite.config) {
                let specs = starts.entry(Footprint { suite: *suite, file }).or_default();
                if specs.last() != Some(&spec.file) {
                    specs.push(spec.file);
                }
            }
        }
    }
    starts.into_iter().map(|(footprint, specs)| (Id::of(footprint), specs)).collect()
}

impl Catalogue {
    pub fn of(model: &Model) -> Self {
        let suite = |plan: &Plan| {
            let id = plan.setup.suite;
            Suite {
                id,
                framework: id.framework,
                config: id.config.map(|config| config.value().clone()),
                folder: plan.setup.start_folder.clone(),
                setup_files: plan.setup_files.iter().map(|file| file.value().clone()).collect(),
                apps: model.scope.binding(id).apps.iter().map(|app| app.folder().to_owned()).collect(),
            }
        };
        Self { suites: model.suites.plans().iter().map(suite).collect(), specs: specs(&model.suites) }
    }
}

fn specs(suites: &Suites) -> Vec<Spec> {
    let mut specs = BTreeMap::new();
    for (place, plan) in suites.plans().iter().enumerate() {
        for planned in &plan.specs {
            let spec = specs.entry(planned.file).or_insert_with(|| Spec {
                path: planned.file.value().clone(),
                framework: plan.setup.suite.framework,
                suites: Vec::new(),
                projects: Vec::new(),
                tags: Vec::new(),
                titles: Vec::new(),
            });
            let trace = &suites.traces[Id::of(Footprint { suite: plan.setup.suite, file: planned.file })];
            (spec.tags, spec.titles) = (trace.tags.iter().cloned().collect(), trace.titles.clone());
            spec.suites.push(place);
            spec.projects.extend(planned.projects.iter().cloned());
            spec.projects.sort();
            spec.projects.dedup();
        }
    }
    specs.into_values().collect()
}

impl Default for Exclusion {
    fn default() -> Self {
        Self(Arc::new(|_| false))
    }
}

impl PartialEq for Exclusion {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Exclusion")
    }
}
