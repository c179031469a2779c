//! Answers `map`: traces every file as if it had changed throughout.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::repo_path;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::map::{Coverage, CoveredPlace, Map, MappedFile, MappedSpec};
use e2e_impactd_proto::terms::{CauseKind, Side};
use impact::select::Catalogue;
use impact::{Edge, FileImpact, select};

use crate::commands::query;
use crate::workspace::Workspace;

/// A folder is split into areas once it holds more than one in this many files.
const AREA_SHARE: usize = 10;

pub fn answer(workspace: &Workspace, config: Option<&str>) -> Result<Map> {
    let model = workspace.model()?;
    let catalogue = Catalogue::of(&model, crate::commands::suite::chosen(workspace, &model, config)?);
    let snapshot = workspace.snapshot()?;
    let sources: Vec<_> = snapshot.keys().filter(|path| model.spec_id(path).is_none()).cloned().collect();
    let settings = workspace.config()?;
    let files = query::trace_each(workspace, &sources, |impact| {
        let reaches_all = select::binding_causes(impact, settings).next().is_some();
        (impact.side != Side::Inert).then(|| mapped(impact, reaches_all, &catalogue))
    })?;
    let mut files: Vec<_> = files.into_iter().flatten().collect();
    let largest = (files.len() / AREA_SHARE).max(32);
    assign_areas(files.iter_mut().collect(), "", largest);

    let (mut covered, mut uncovered) = (Vec::new(), Vec::new());
    for (place, specs) in impact::coverage::places(&model) {
        let specs: Vec<_> =
            specs.into_iter().filter(|&spec| catalogue.holds(spec)).map(|spec| catalogue.path(spec)).collect();
        if specs.is_empty() { uncovered.push(place) } else { covered.push(CoveredPlace { place, specs }) }
    }
    let specs = catalogue.ids().map(|spec| catalogue.path(spec)).collect();
    Ok(Map { specs, inert: sources.len() - files.len(), map: files, covered, uncovered, warnings: model.warnings() })
}

fn mapped(impact: &FileImpact, reaches_all: bool, catalogue: &Catalogue) -> MappedFile {
    let mut edges: Vec<&Edge> = impact.edges.iter().filter(|edge| catalogue.holds(edge.spec)).collect();
    edges.sort_by_key(|edge| (edge.spec, Reverse((edge.tier, edge.reason.confidence)), edge.reason.via.len()));
    let specs = edges.chunk_by(|a, b| a.spec == b.spec).map(|edges| MappedSpec {
        spec: catalogue.path(edges[0].spec),
        tier: edges[0].tier,
        confidence: edges.iter().map(|edge| edge.reason.confidence).fold(edges[0].reason.confidence, Ord::max),
        signal: edges[0].reason.signal,
        value: edges[0].reason.value.clone(),
    });
    let cause = impact.causes.iter().min_by_key(|cause| cause.kind);
    let coverage = match cause.map(|cause| cause.kind) {
        Some(CauseKind::Global) => Coverage::Global,
        Some(CauseKind::Unmapped) => Coverage::Unmapped,
        Some(CauseKind::Uncovered) => Coverage::Uncovered,
        None if edges.is_empty() => Coverage::Unused,
        None => Coverage::Covered,
    };
    MappedFile {
        source: impact.path.to_string(),
        area: String::new(),
        coverage,
        reason: cause
            .map(|cause| cause.reason.clone())
            .or_else(|| impact.harmless.clone().filter(|_| edges.is_empty())),
        reaches_all,
        specs: specs.collect(),
    }
}

/// Splits a folder of more than `largest` files into its subfolders, but for those too small to stand alone.
fn assign_areas(files: Vec<&mut MappedFile>, folder: &str, largest: usize) {
    let total = files.len();
    let mut subfolders: BTreeMap<String, Vec<&mut MappedFile>> = BTreeMap::new();
    for file in files {
        file.area = folder.to_owned();
        if let Some(inner) = repo_path::ancestors(&file.source).take_while(|above| *above != folder).last() {
            subfolders.entry(inner.to_owned()).or_default().push(file);
        }
    }
    for (inner, files) in subfolders {
        if files.len() == total
            || (folder.is_empty() && total <= largest)
            || (total > largest && files.len() > largest / 8)
        {
            assign_areas(files, &inner, largest);
        }
    }
}
