//! Answers `check`: what specs depend on that existed before a change and exists nowhere after it.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::check::{Check, Finding};
use e2e_impactd_proto::query::{Intake, Query};
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result};
use model::FootprintId;

use super::suite;
use crate::intake::Change;
use crate::losses;
use crate::losses::Loss;
use crate::workspace::Workspace;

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
        let (model, only) = (tracer.model, suite::chosen(workspace, tracer.model, query.config.as_deref())?);
        let mut found: BTreeMap<_, (Loss, BTreeSet<String>)> = BTreeMap::new();
        let is_asked = |footprint: FootprintId| only.is_none_or(|suite| model.suites()[suite].id == footprint.suite);
        let losses = losses::all(tracer, &change.files)?;
        let unjudged = losses.unjudged.into_iter().filter(|(footprint, _)| is_asked(*footprint));
        let unjudged = BTreeSet::from_iter(unjudged.map(|(_, sought)| sought.shown())).into_iter().collect();
        for loss in losses.found {
            let footprint = loss.footprint;
            if is_asked(footprint) {
                let (_, specs) =
                    found.entry((loss.at, loss.kind, loss.value.clone())).or_insert((loss, BTreeSet::new()));
                specs.extend(model.suites.footprints[footprint].iter().map(|spec| spec.path().to_owned()));
            }
        }
        let finding = |(loss, specs): (Loss, BTreeSet<String>)| {
            let Loss { kind, value, suggestion, source, at, .. } = loss;
            Finding { at: at.to_string(), kind, value, suggestion, source, specs: specs.into_iter().collect() }
        };
        Ok(Check { findings: found.into_values().map(finding).collect(), unjudged, warnings })
    })
}
