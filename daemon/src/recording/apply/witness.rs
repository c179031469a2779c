//! What a recording says of an edit: who ran the functions, and whose record can vouch that it did not.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use base::repo_path::RepoPath;
use e2e_impactd_proto::record::Side;
use facts::{FileId, ShellPart};
use impact::Tracer;
use model::graph::Standing;
use roaring::RoaringBitmap;
use rustc_hash::FxHashSet;

use super::edit::{Edit, How};
use crate::recording::data::{Recording, Run};
use crate::recording::outline::Language;

/// Frameworks that run an app's scripts on a server too.
const SERVING: &[&str] = &["astro", "next", "nuxt", "remix", "server routes", "sveltekit"];

pub struct Witness<'a> {
    recording: &'a Recording,
    tracer: &'a Tracer<'a>,
    /// The files that run where nothing was measured.
    out_of_sight: OnceCell<FxHashSet<FileId>>,
    has_script_server: OnceCell<bool>,
}

/// The specs that one function counts for.
pub struct Runners<'a> {
    pub path: RepoPath,
    pub label: String,
    pub how: How,
    /// Empty if the recording does not know the function.
    pub by_run: Vec<(&'a Run, &'a RoaringBitmap)>,
}

impl Runners<'_> {
    pub fn count(&self) -> u64 {
        self.by_run.iter().map(|(_, crowd)| crowd.len()).sum()
    }
}

impl<'a> Witness<'a> {
    pub fn new(recording: &'a Recording, tracer: &'a Tracer<'a>) -> Self {
        Self { recording, tracer, out_of_sight: OnceCell::new(), has_script_server: OnceCell::new() }
    }

    /// For each function that the edit bears on. The rarest is first.
    pub fn runners(&self, edit: &Edit) -> Vec<Runners<'a>> {
        let mut all = Vec::new();
        for ((path, place), touched) in &edit.functions {
            let crowd_in = |run: &'a Run| {
                let loaded = run.loaded.get(path.as_str())?;
                let index = loaded.outline.functions.iter().position(|function| function.place == *place)?;
                Some((run, run.crowd(loaded.crowds[index])))
            };
            let by_run = self.recording.runs().filter_map(crowd_in).collect();
            all.push(Runners { path: path.clone(), label: touched.label.clone(), how: touched.how, by_run });
        }
        if !edit.overrides.is_empty() {
            all.extend(self.recording.runs().flat_map(|run| overridden(run, &edit.overrides)));
        }
        all.sort_by_key(Runners::count);
        all
    }

    /// Whether each of these files was loaded where it was measured, and runs nowhere else that is known.
    pub fn has_seen(&self, paths: &BTreeSet<&RepoPath>) -> bool {
        let project = &self.tracer.model.project;
        paths.iter().all(|path| {
            self.recording.runs().any(|run| run.loaded.contains_key(path.as_str()))
                && project.id(path).is_none_or(|file| !self.out_of_sight().contains(&file))
        })
    }

    /// The specs of a run that may have run these files unmeasured.
    pub fn blind(&self, run: &Run, paths: &BTreeSet<&RepoPath>) -> RoaringBitmap {
        let mut blind = RoaringBitmap::new();
        let mut sides = BTreeSet::new();
        for path in paths {
            blind.extend(run.unseen.get(path.as_str()).into_iter().flat_map(|&crowd| run.crowd(crowd)));
            let loads = self.recording.runs().filter_map(|any| any.loaded.get(path.as_str()));
            sides.extend(loads.flat_map(|loaded| &loaded.sides).filter(|&&side| side != Side::Browser));
        }
        let lacks_a_side = sides.iter().any(|side| run.loaded.values().all(|loaded| !loaded.sides.contains(side)));
        let mut unreached = run
            .specs
            .iter()
            .zip(0..)
            .filter_map(|(spec, index)| spec.as_ref().is_some_and(|spec| spec.has_unreached_server).then_some(index))
            .peekable();
        if lacks_a_side {
            blind.insert_range(0..run.specs.len() as u32);
        } else if !self.tracer.config.trust_measured
            && unreached.peek().is_some()
            && (paths.iter().any(|path| Language::of(path) == Some(Language::Python))
                || !sides.is_empty()
                || self.has_script_server())
        {
            blind.extend(unreached);
        }
        blind
    }

    fn has_script_server(&self) -> bool {
        let frameworks = || self.tracer.model.apps().into_iter().flat_map(|(_, frameworks)| frameworks);
        *self.has_script_server.get_or_init(|| frameworks().any(|framework| SERVING.contains(&framework)))
    }

    /// What configs, global set-up and entry points that were never seen to load import.
    fn out_of_sight(&self) -> &FxHashSet<FileId> {
        self.out_of_sight.get_or_init(|| {
            let model = self.tracer.model;
            let (project, graph) = (&model.project, &model.graph);
            let is_unseen_start = |&file: &FileId| {
                let standing = graph.standing(file);
                let is_start = matches!(standing, Standing::Shell(_))
                    && (standing == Standing::Shell(ShellPart::EntryPoint) || project.is_build_config(file));
                is_start
                    && Language::of(&file).is_some()
                    && !model.scope.is_sibling(project.package_of(file))
                    && self.recording.runs().all(|run| !run.loaded.contains_key(file.path()))
            };
            let runners = model
                .suites
                .plans()
                .iter()
                .flat_map(|plan| plan.setup.suite.value().config.iter().chain(&plan.setup.global_files).copied());
            project.import_closure(project.files().iter().copied().filter(is_unseen_start).chain(runners)).collect()
        })
    }
}

fn overridden<'a>(run: &'a Run, names: &BTreeSet<u32>) -> Vec<Runners<'a>> {
    let mut found = Vec::new();
    for (path, loaded) in &run.loaded {
        for (function, &crowd) in loaded.outline.functions.iter().zip(&loaded.crowds) {
            if function.method.is_some_and(|name| names.contains(&name)) {
                let (label, by_run) = ("a method that it may override".to_owned(), vec![(run, run.crowd(crowd))]);
                found.push(Runners { path: RepoPath::new(path), label, how: How::Affected, by_run });
            }
        }
    }
    found
}
