//! Answers `check`: what specs depend on that existed before a change and exists nowhere after it.
//! A false alarm gets a hook uninstalled, so every doubt means silence.

mod quoted_paths;
mod routes;
mod selectors;

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::check::{Check, Finding};
use e2e_impactd_proto::query::{Intake, Query};
use e2e_impactd_proto::terms::{Signal, Warning};
use e2e_impactd_proto::{Error, Result};

use crate::change::ChangedFile;
use crate::engine::Workspace;
use crate::impact::Tracer;
use crate::intake::Change;
use crate::project::At;
use crate::query::suite;
use crate::reach::FootprintId;

/// Something that is gone, and one piece of test code that depends on it.
struct Loss {
    kind: Signal,
    value: String,
    suggestion: Option<String>,
    source: String,
    footprint: FootprintId,
    at: At,
}

pub fn answer(workspace: &Workspace, query: &Query) -> Result<Check> {
    if !matches!(query.intake, Intake::Git { .. } | Intake::Staged | Intake::Diff(_)) {
        return Err(Error::input(
            "check compares old contents with new, and a file list or a description has none",
            "use --base, --staged or --diff",
        ));
    }
    let change = Change::read(workspace, &query.intake)?;
    let mut warnings = change.warnings.clone();
    warnings.extend(
        change
            .causes
            .iter()
            .map(|cause| Warning::new("check", format!("{} was not checked: {}", cause.path, cause.reason))),
    );
    change.with_tracer(workspace, |tracer| {
        let (model, only) = (tracer.model, suite(workspace, tracer.model, query.config.as_deref())?);
        let mut found: BTreeMap<_, (Loss, BTreeSet<String>)> = BTreeMap::new();
        for loss in selectors::losses(tracer, &change.files).into_iter().chain(routes::losses(tracer, &change.files)?) {
            let footprint = &model.reach().footprints[loss.footprint];
            if only.is_none_or(|suite| suite == footprint.suite) {
                let (_, specs) =
                    found.entry((loss.at, loss.kind, loss.value.clone())).or_insert((loss, BTreeSet::new()));
                specs.extend(footprint.specs.iter().map(|&spec| model.project[spec].path.to_string()));
            }
        }
        let finding = |(loss, specs): (Loss, BTreeSet<String>)| {
            let Loss { kind, value, suggestion, source, at, .. } = loss;
            Finding { at: model.project.show(at), kind, value, suggestion, source, specs: specs.into_iter().collect() }
        };
        Ok(Check { findings: found.into_values().map(finding).collect(), warnings })
    })
}

/// The specs that need a test id, an element id or a text that `changed` removes.
pub fn specs_with_broken_selectors<'a>(tracer: &Tracer<'a>, changed: &[ChangedFile]) -> BTreeSet<&'a str> {
    let model = tracer.model;
    let footprints =
        selectors::losses(tracer, changed).into_iter().map(|loss| &model.reach().footprints[loss.footprint]);
    footprints.flat_map(|footprint| &footprint.specs).map(|&spec| model.project[spec].path.as_str()).collect()
}

/// What `gone` became: the one new value, or among several the one that is clearly the most like it.
fn successor(gone: &str, gone_count: usize, added: &BTreeSet<String>) -> Option<String> {
    let likeness = |new: &String| (strsim::sorensen_dice(gone, new) * 100.0) as u32;
    let best = added.iter().max_by_key(|new| likeness(new))?;
    let is_clear = likeness(best) >= 50 && added.iter().filter(|new| likeness(new) == likeness(best)).count() == 1;
    (is_clear || gone_count == 1 && added.len() == 1).then(|| best.clone())
}
