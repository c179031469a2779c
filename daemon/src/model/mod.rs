//! One snapshot, understood: its suites, its graph and each spec's footprint. Knows no change.

mod added_uses;
mod advance;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use e2e_impactd_proto::terms::Framework;

use crate::eval::Trace;
use crate::graph::Graph;
use crate::graph::binding::Binder;
use crate::graph::binding::Binding;
use crate::library::Library;
use crate::project::runners::{self, Plan};
use crate::project::{FileId, Project};
use crate::reach::{FootprintId, Reach, footprints};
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

pub struct Model {
    pub project: Project,
    pub plans: Vec<Plan>,
    /// Absent only while [`Model::advance`] works on it.
    analysis: Option<Analysis>,
}

struct Analysis {
    graph: Graph,
    reach: Reach,
    suites: Vec<Suite>,
    specs: Vec<Spec>,
    /// For each spec, its own footprints and those of what precedes it.
    footprints: Vec<Vec<FootprintId>>,
}

impl Model {
    /// Asks the library for facts in parallel, on the current rayon pool.
    pub fn build(snapshot: &Snapshot, library: &dyn Library) -> Self {
        Self::of(Project::read(snapshot, library, None), library)
    }

    fn of(project: Project, library: &dyn Library) -> Self {
        let plans = runners::discover(&project, library);
        let analysis = Analysis::new(&project, library, &plans, Graph::new(&project, &plans), &BTreeMap::new());
        Self { project, plans, analysis: Some(analysis) }
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.as_ref().expect("only `advance` takes the analysis, and it puts one back")
    }

    pub fn graph(&self) -> &Graph {
        &self.analysis().graph
    }

    pub fn reach(&self) -> &Reach {
        &self.analysis().reach
    }

    pub fn suites(&self) -> &[Suite] {
        &self.analysis().suites
    }

    /// Sorted by path.
    pub fn specs(&self) -> &[Spec] {
        &self.analysis().specs
    }

    pub fn spec_id(&self, path: &str) -> Option<SpecId> {
        self.specs().binary_search_by(|spec| spec.path.as_str().cmp(path)).ok()
    }
}

impl Analysis {
    fn new(
        project: &Project,
        library: &dyn Library,
        plans: &[Plan],
        mut graph: Graph,
        kept: &BTreeMap<(usize, FileId), Arc<Trace>>,
    ) -> Self {
        let traced = footprints::trace_all(project, library, &graph, plans, kept);
        let binder = Binder::new(project, &graph);
        let urls = |suite: usize| {
            traced
                .iter()
                .filter(|footprint| footprint.suite == suite)
                .flat_map(|footprint| &footprint.trace.urls)
                .collect::<Vec<_>>()
        };
        let bindings = plans.iter().enumerate().map(|(suite, plan)| binder.bind(plan, &urls(suite))).collect();
        graph.bind(project, bindings);
        let reach = Reach::new(project, library, &graph, plans, traced);

        let path = |file: &FileId| project[*file].path.clone();
        let suite = |(plan, binding): (&Plan, &Binding)| Suite {
            framework: plan.framework,
            config: plan.config.as_ref().map(path),
            folder: plan.folder.clone(),
            setup_files: plan.setup_files.iter().map(path).collect(),
            apps: binding.apps.iter().map(|&app| project.packages[app].folder.clone()).collect(),
        };
        let suites = plans.iter().zip(&graph.bindings).map(suite).collect();
        let (specs, footprints) = list_specs(project, plans, &reach).into_values().unzip();
        Self { graph, reach, suites, specs, footprints }
    }
}

fn list_specs(project: &Project, plans: &[Plan], reach: &Reach) -> BTreeMap<FileId, (Spec, Vec<FootprintId>)> {
    let mut specs = BTreeMap::new();
    for (suite, plan) in plans.iter().enumerate() {
        for planned in &plan.specs {
            let path = project[planned.file].path.clone();
            let blank = Spec {
                path,
                framework: plan.framework,
                suites: Vec::new(),
                projects: Vec::new(),
                tags: Vec::new(),
                titles: Vec::new(),
            };
            let (spec, _): &mut (Spec, Vec<_>) = specs.entry(planned.file).or_insert((blank, Vec::new()));
            spec.suites.push(suite);
            spec.projects.extend(planned.projects.iter().cloned());
            spec.projects.sort();
            spec.projects.dedup();
        }
    }
    for (id, footprint) in reach.footprints.iter().enumerate() {
        for file in &footprint.specs {
            let Some((spec, footprints)) = specs.get_mut(file) else { continue };
            footprints.push(id);
            if footprint.file == *file {
                (spec.tags, spec.titles) =
                    (footprint.trace.tags.iter().cloned().collect(), footprint.trace.titles.clone());
            }
        }
    }
    specs
}
