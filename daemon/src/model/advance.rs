//! Brings a model up to date, redoing only as much as an edit can have changed.

use std::collections::BTreeSet;

use super::{Analysis, Model};
use crate::extract::facts::Decl;
use crate::extract::facts::{MarkKind, Role};
use crate::graph::catalogue::locale_of;
use crate::graph::values::spell;
use crate::graph::{FileLinks, Standing, callers};
use crate::library::Library;
use crate::project::{File, FileId, Project, kinds, runners};
use crate::reach::contents::exits_in;
use crate::reach::footprints::Footprint;
use crate::repo_path::RepoPath;
use crate::snapshot::Snapshot;

/// Past this many edits at once, linking afresh is the quicker way.
const MAX_PATCHED_FILES: usize = 64;

impl Model {
    /// Catches up with `snapshot`, in which only the `changed` paths differ (edited, added or removed).
    pub fn advance(&mut self, snapshot: &Snapshot, changed: &[RepoPath], library: &dyn Library) {
        if changed.len() > MAX_PATCHED_FILES || !self.patch(snapshot, changed, library) {
            self.analysis = None;
            *self = Self::of(Project::read(snapshot, library, Some(&self.project)), library);
        }
    }

    /// False where the edits change what other files can refer to. The project then still lends its facts.
    fn patch(&mut self, snapshot: &Snapshot, changed: &[RepoPath], library: &dyn Library) -> bool {
        let Some(edits) =
            changed.iter().map(|path| Some((self.project.id(path)?, *snapshot.get(path)?))).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let Some(mut analysis) = self.analysis.take() else { return false };
        let (mut relinked, mut is_settled) = (Vec::new(), true);
        for &(file, blob) in &edits {
            let (before, imported) = (outline(&self.project, &analysis, file), self.imports_of(file));
            let old = self.project.replace(file, blob, library);
            if self.configures(file) || !keeps_shape(&old, &self.project, &analysis, file) {
                return false;
            }
            let (links, now_imported) = (analysis.graph.link(&self.project, file), self.imports_of(file));
            let same_imports =
                imported == now_imported && foreign_imports(&old).eq(foreign_imports(&self.project[file]));
            // What test code imports has a say in which files are specs.
            if !same_imports && analysis.graph.standing(file) != Standing::App {
                return false;
            }
            let is_read = analysis.reach.footprints.iter().any(|footprint| footprint.trace.read.contains(&file));
            is_settled &=
                !is_read && imported.is_subset(&now_imported) && before == outline(&self.project, &analysis, file);
            is_settled &=
                kinds::imports_unit_runner(&old.facts) == kinds::imports_unit_runner(&self.project[file].facts);
            if !is_settled {
                relinked.push((file, links));
            } else if !same_imports || links != *analysis.graph.edges.links(file) {
                relinked.extend(analysis.absorb(&self.project, file, links).err().map(|links| (file, links)));
                is_settled = relinked.is_empty();
            }
        }
        self.analysis = Some(if is_settled { analysis } else { self.redo(analysis, relinked, library) });
        true
    }

    fn imports_of(&self, file: FileId) -> BTreeSet<FileId> {
        self.project.imported_files(file).collect()
    }

    /// Whether a file has a say in what the suites are, in where imports lead, or in what text means.
    fn configures(&self, file: FileId) -> bool {
        let path = &self.project[file].path;
        let is_read_by_config = self.plans.iter().any(|plan| plan.trace.read.contains(&file));
        is_read_by_config
            || runners::config_of(path).is_some()
            || kinds::is_resolver_config(path)
            || kinds::is_build_config(&self.project, path)
            || self.project.feeds_aliases(file)
            || locale_of(path).is_some()
    }

    fn redo(&self, analysis: Analysis, relinked: Vec<(FileId, FileLinks)>, library: &dyn Library) -> Analysis {
        let Analysis { graph, reach, .. } = analysis;
        let edited: Vec<_> = relinked.iter().map(|&(file, _)| file).collect();
        let test_code: Vec<_> = self.project.ids().map(|file| graph.standing(file) == Standing::Test).collect();
        let graph = graph.relinked(&self.project, &self.plans, relinked);
        let same_sides =
            self.project.ids().all(|file| test_code[file as usize] == (graph.standing(file) == Standing::Test));
        let holds =
            |footprint: &Footprint| same_sides && edited.iter().all(|file| !footprint.trace.read.contains(file));
        let kept = reach
            .footprints
            .into_iter()
            .filter(holds)
            .map(|footprint| ((footprint.suite, footprint.file), footprint.trace))
            .collect();
        Analysis::new(&self.project, library, &self.plans, graph, &kept)
    }
}

fn foreign_imports(file: &File) -> impl Iterator<Item = &str> {
    file.facts.specifiers.iter().map(|(specifier, _)| &**specifier).filter(|specifier| !specifier.starts_with('.'))
}

/// Whether other files' edges, and the frameworks' conventions, hold for the new content as for the old.
fn keeps_shape(old: &File, project: &Project, analysis: &Analysis, file: FileId) -> bool {
    let (before, after) = (&*old.facts, &*project[file].facts);
    let Some(added) = after.decls.get(before.decls.len()..) else { return false };
    let same_decls = before.decls.iter().zip(&after.decls).all(|(old, new)| {
        (&old.name, &old.role) == (&new.name, &new.role)
            && (!matches!(old.role, Role::Alias | Role::Star(_)) || old.hash == new.hash)
    });
    // A new export matters to whoever takes the whole module, or asked for that name in vain.
    let is_added_name = |name: &str| added.iter().any(|decl| &*decl.name == name);
    let same_exports = before.exports == after.exports
        || before.exports.iter().eq(after.exports.iter().filter(|(name, _)| !is_added_name(name)))
            && analysis.graph.is_used_only_by_name(project, file);
    let same_constants = before
        .constants
        .iter()
        .eq(after.constants.iter().filter(|(name, _)| !is_added_name(name.split('.').next().unwrap_or(name))));
    let has_aliases = after.decls.iter().any(|decl| matches!(decl.role, Role::Alias | Role::Star(_)));
    same_decls
        && same_exports
        && same_constants
        && added.iter().all(|decl| decl.role == Role::Plain)
        && (!has_aliases || before.specifiers == after.specifiers)
        && (&before.problem, before.is_entry_point) == (&after.problem, after.is_entry_point)
        && before.app_wide_marks().eq(after.app_wide_marks())
}

/// Everything that the rest of the analysis takes from a file's marks.
fn outline(project: &Project, analysis: &Analysis, file: FileId) -> impl PartialEq + use<> {
    let graph = &analysis.graph;
    let decls = || project[file].facts.decls.iter();
    let requests: Vec<_> = decls()
        .flat_map(|decl| &decl.marks)
        .filter(|mark| matches!(mark.kind, MarkKind::Request(_)))
        .map(|mark| mark.value.clone())
        .collect();
    let empty_entries: Vec<_> =
        decls().filter(|decl| decl.entry().is_some()).map(|decl| decl.uses.is_empty()).collect();
    let spelled = |decl: &Decl| {
        decl.entry()
            .into_iter()
            .flat_map(|entry| &entry.paths)
            .flat_map(|path| spell(project, file, path))
            .collect::<Vec<_>>()
    };
    let paths: Vec<_> = decls().flat_map(spelled).collect();
    (
        analysis.reach.index.owned_by(project, file),
        exits_in(project, file),
        callers::calls(project, graph, file),
        requests,
        empty_entries,
        paths,
    )
}
