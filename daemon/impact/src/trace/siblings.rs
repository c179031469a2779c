//! An app that no suite is known to drive still counts for a spec that looks for what only that app has.

use std::collections::BTreeSet;

use e2e_impactd_proto::terms::{Confidence, Side, Tier};
use facts::symbols::without_symbols;
use facts::{FileId, SoughtId, SoughtKind};
use model::Model;
use model::reach::owners::Firmness;

use super::file::Tracing;
use super::{Edge, Lead};

/// Shorter text, such as a button's label, is shared by apps that have nothing to do with each other.
const MIN_TELLING_WORDS: usize = 3;

/// Whether code under test names one of its data files, which takes in nothing else of that app.
pub fn is_borrowed(model: &Model, file: FileId) -> bool {
    let is_under_test = |user: FileId| model.scope.under_test.contains(user) && model.graph.is_app_code(user);
    !model.project.is_source(file) && model.graph.edges.using_files(file).any(is_under_test)
}

pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) {
    let (project, reach, current) = (&model.project, &model.reach, tracing.sides.new);
    let old_blob = if is_edit { tracing.changed.old } else { None };
    let old = old_blob.map(|blob| project.languages.facts(&file, blob, tracing.sides.library));
    let versions = showing(model, file).into_iter().map(|file| project.facts(file)).chain(old.as_deref());
    let owned = versions.flat_map(|facts| reach.matcher().owned(facts, &|value| vec![without_symbols(value)]));
    let whole: BTreeSet<_> =
        owned.filter(|owned| owned.firmness == Firmness::Whole).map(|owned| owned.sought).collect();
    for sought in whole.into_iter().filter(|&sought| is_telling(sought) && reach.owners(sought).is_empty()) {
        let lead = Lead::direct(sought.kind.signal(), sought.shown(), Confidence::Low, &tracing.changed.path);
        for &(footprint, at) in reach.seekers(sought) {
            let specs = model.suites.footprints[footprint].iter().filter_map(|&spec| current.suites.spec_id(spec));
            tracing.impact.edges.extend(specs.map(|spec| Edge::new(spec, Tier::ShouldRun, lead.clone(), at)));
            tracing.impact.side = Side::Source;
        }
    }
}

/// The file, and the app code that imports it at any depth.
fn showing(model: &Model, file: FileId) -> BTreeSet<FileId> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![file]);
    while let Some(file) = pending.pop() {
        if model.project.nature(file).inert.is_none() && found.insert(file) {
            pending.extend(model.project.imported_by(file));
        }
    }
    found
}

fn is_telling(sought: SoughtId) -> bool {
    match sought.kind {
        SoughtKind::TestId => true,
        SoughtKind::Text => sought.core().split(' ').count() >= MIN_TELLING_WORDS,
        _ => false,
    }
}
