//! Turns the model and the findings into the plain data that the order is made from. Only this file knows them.

use std::collections::BTreeSet;

use base::change::ChangedFile;
use base::library::Library;
use base::repo_path::RepoPath;
use base::snapshot::{BlobId, Snapshot};
use e2e_impactd_proto::order::{OrderRequest, Urgency};
use e2e_impactd_proto::terms::{Side, Signal};
use facts::{Kind, SoughtKind};
use impact::select::{Catalogue, Findings};
use impact::{Edge, FileImpact, Lead, Tracer};
use model::{Model, SpecId};

use super::part::{Edit, Part, Subject};
use super::policy::MAX_PARTS;
use super::rank::Candidate;
use super::suite::SpecText;
use crate::languages::LANGUAGES;
use crate::search::text_of;

/// Every spec of the catalogue, so that a spec's id is its position.
pub fn spec_texts<'a>(catalogue: &Catalogue<'a>, snapshot: &Snapshot) -> Vec<SpecText<'a>> {
    let text = |spec: SpecId| {
        let path = &catalogue.specs[spec].path;
        let sought = catalogue.model.map(|model| sought_by(model, spec)).unwrap_or_default();
        SpecText { path, content: snapshot.get(path).copied(), sought }
    };
    SpecId::all().take(catalogue.specs.len()).map(text).collect()
}

/// What the whole suite shares, such as its login, says nothing of one spec.
fn sought_by(model: &Model, spec: SpecId) -> Vec<&str> {
    let footprints = model.footprints_of(spec).iter();
    let mut sought = Vec::new();
    for footprint in footprints.filter(|footprint| *footprint.file == model.specs()[spec].path) {
        let trace = &model.suites.traces[*footprint];
        for drive in trace.drives.iter().filter(|drive| !drive.is_shared) {
            sought.push(match (drive.sought.kind, drive.sought.pattern.split_once('=')) {
                (SoughtKind::Attribute, Some((_, value))) => value,
                _ => &drive.sought.pattern,
            });
        }
        sought.extend(trace.urls.iter().filter(|url| !url.is_shared).map(|url| &*url.pattern));
    }
    sought.dedup();
    sought
}

pub fn candidates(
    safe: &[SpecId],
    tracer: &Tracer,
    catalogue: &Catalogue,
    findings: &Findings,
    request: &OrderRequest,
) -> Vec<Candidate> {
    let changed = findings.all_edges().filter(|edge| edge.reason.signal == Signal::SpecChanged);
    let changed: BTreeSet<SpecId> = changed.map(|edge| edge.spec).collect();
    let broken = crate::losses::specs_with_broken_selectors(tracer, &findings.changed);
    let failed: BTreeSet<&str> = request.failed_last_time.iter().map(String::as_str).collect();
    let candidate = |&spec: &SpecId| {
        let path = catalogue.specs[spec].path.as_str();
        let urgency = if broken.contains(path) {
            Some(Urgency::SelectorBroken)
        } else {
            changed.contains(&spec).then_some(Urgency::SpecChanged)
        };
        Candidate { spec: spec.index(), urgency, failed_last_time: failed.contains(path) }
    };
    safe.iter().map(candidate).collect()
}

/// `description` holds the telling words of one, if the change was described.
pub fn parts<'a>(findings: &'a Findings, description: Option<&'a str>, library: &dyn Library) -> Vec<Part<'a>> {
    // A changed spec comes first by itself, and says nothing of the specs that resemble it.
    let is_part = |(_, impact): &(usize, &FileImpact)| {
        let is_only_a_spec =
            !impact.edges.is_empty() && impact.edges.iter().all(|edge| edge.reason.signal == Signal::SpecChanged);
        impact.side != Side::Inert && impact.harmless.is_none() && !is_only_a_spec
    };
    let mut files: Vec<_> = findings.impacts.iter().map(|impact| &**impact).enumerate().filter(is_part).collect();
    files.sort_by_key(|(_, impact)| (impact.edges.is_empty(), impact.edges.len()));
    let rest = files.split_off(files.len().min(MAX_PARTS));

    let mut parts = Vec::new();
    for (position, impact) in files {
        // The files that a description may mean have no entry here.
        let changed = findings.changed.get(position);
        let old_path = changed.and_then(|file| file.old_path.as_ref()).unwrap_or(&impact.path);
        parts.push(Part {
            subject: Subject::File { path: &impact.path, old_path },
            edit: changed.map(|file| edit(file, library)).unwrap_or_default(),
            reasons: reasons(&impact.edges),
        });
    }
    let rest = rest.into_iter().flat_map(|(_, impact)| &impact.edges);
    parts.push(Part {
        subject: description.map_or(Subject::Rest, Subject::Description),
        edit: Edit::default(),
        reasons: reasons(rest.chain(&findings.edges)),
    });
    parts
}

fn reasons<'a>(edges: impl IntoIterator<Item = &'a Edge>) -> Vec<(usize, &'a Lead)> {
    edges.into_iter().map(|edge| (edge.spec.index(), &*edge.reason)).collect()
}

fn edit(file: &ChangedFile, library: &dyn Library) -> Edit {
    if LANGUAGES.nature(&file.path).is(Kind::LOCKFILE) {
        return Edit::default();
    }
    Edit::between(
        &text(file.old_path.as_ref().unwrap_or(&file.path), file.old, library),
        &text(&file.path, file.new, library),
    )
}

/// Empty where the content is missing or is no text.
pub fn text(path: &RepoPath, blob: Option<BlobId>, library: &dyn Library) -> String {
    let text = text_of(library, path, blob);
    if text.contains('\0') { String::new() } else { text }
}
