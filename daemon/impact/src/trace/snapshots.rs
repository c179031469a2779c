//! Screenshots and other snapshots, which belong to the specs that compare with them.

use base::repo_path::{ancestors, below, extension, file_name, parent};
use e2e_impactd_proto::terms::{Confidence, Side, Signal, Tier};
use facts::{At, FileId};
use model::Model;
use model::graph::Standing;

use super::file::Tracing;
use super::{Edge, Lead};

const FOLDER_WORDS: &[&str] = &["snapshots", "screenshots"];

/// False if the file is no spec's snapshot.
pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId) -> bool {
    let owners = owners(model, file);
    for &owner in &owners {
        let lead = Lead::direct(Signal::Import, file_name(&file), Confidence::High, &tracing.changed.path);
        let spec = tracing.sides.new.suites.spec_id(owner);
        tracing.impact.edges.extend(spec.map(|spec| Edge::new(spec, Tier::MustRun, lead, At::top(owner))));
        tracing.impact.side = Side::Test;
    }
    !owners.is_empty()
}

/// The specs that its path is named after. Failing that, for one taken to be a unit test's, those beside its folder.
pub fn owners(model: &Model, file: FileId) -> Vec<FileId> {
    let is_for_snapshots = |folder: &&str| FOLDER_WORDS.iter().any(|word| file_name(folder).contains(word));
    let Some(folder) = ancestors(&file).filter(is_for_snapshots).last() else { return Vec::new() };
    let those = |is_owner: &dyn Fn(FileId) -> bool| {
        Vec::from_iter(model.suites.spec_files().iter().copied().filter(|&spec| is_owner(spec)))
    };
    let is_beside = |spec: FileId| below(parent(folder), &spec).is_some();
    // Jest and Vitest keep theirs in one file, right beside the test.
    if extension(&file) == "snap" {
        return those(&|spec| parent(&spec) == parent(folder) && file_name(&file).starts_with(file_name(&spec)));
    }
    let mut owners = those(&|spec| file.starts_with(&format!("{spec}-snapshots/")));
    if owners.is_empty() {
        owners = those(&|spec| file.contains(&format!("/{}", file_name(&spec))));
    }
    if owners.is_empty() && matches!(model.graph.standing(file), Standing::Inert(_)) && !model.project.is_source(file) {
        let is_for_tests = file_name(folder).starts_with("__");
        owners = those(&|spec| is_for_tests && is_beside(spec));
    }
    owners
}
