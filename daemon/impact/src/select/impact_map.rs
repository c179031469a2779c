//! The Impact Map: from the changed files to screens, endpoints, shared components and specs.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::query::{MapLink, MapRow, ReachedPlace, SharedComponent};
use e2e_impactd_proto::terms::{Confidence, Place, PlaceKind, Side};
use model::SpecId;

use super::{Choice, Findings};

/// A row that reaches everything lists only the specs that were traced, which keeps a wide answer small.
pub fn rows(choice: &Choice) -> Vec<MapRow> {
    let traced = choice.findings.impacts.iter().filter(|impact| impact.side != Side::Inert);
    let reaching_all: BTreeSet<&str> = choice.causes.iter().map(|cause| cause.path.as_str()).collect();
    let mut rows: BTreeMap<&str, BTreeMap<SpecId, Confidence>> =
        traced.map(|impact| (impact.path.as_str(), BTreeMap::new())).collect();
    let of_files = choice.findings.impacts.iter().flat_map(|file| file.edges.iter().map(|edge| (&*file.path, edge)));
    let of_intake = choice.findings.edges.iter().map(|edge| (edge.reason.changed.as_str(), edge));
    for (source, edge) in of_files.chain(of_intake).filter(|(_, edge)| choice.catalogue.holds(edge.spec)) {
        let strongest = rows.entry(source).or_default().entry(edge.spec).or_insert(Confidence::Low);
        *strongest = edge.reason.confidence.max(*strongest);
    }
    let link = |(spec, confidence)| MapLink { spec: choice.catalogue.path(spec), confidence };
    rows.into_iter()
        .map(|(source, specs)| MapRow {
            source: source.to_owned(),
            specs: specs.into_iter().map(link).collect(),
            reaches_all: reaching_all.contains(source),
        })
        .collect()
}

pub fn places(findings: &Findings) -> Vec<ReachedPlace> {
    let mut places: BTreeMap<&Place, (bool, BTreeSet<&str>)> = BTreeMap::new();
    for impact in &findings.impacts {
        for (place, covered) in &impact.places {
            let entry = places.entry(place.value()).or_default();
            entry.0 |= covered;
            entry.1.insert(&impact.path);
        }
    }
    places
        .into_iter()
        .map(|(place, (covered, changed))| ReachedPlace {
            place: place.clone(),
            covered,
            changed: changed.into_iter().map(str::to_owned).collect(),
        })
        .collect()
}

pub fn shared_components(findings: &Findings) -> Vec<SharedComponent> {
    let mut shared: Vec<_> = (findings.impacts.iter())
        .map(|impact| {
            let screens = impact.places.iter().map(|(place, _)| place).filter(|place| place.kind == PlaceKind::Screen);
            let others = screens.filter(|screen| screen.file != *impact.path);
            SharedComponent { path: impact.path.to_string(), screens: others.count() }
        })
        .filter(|component| component.screens > 1)
        .collect();
    shared.sort_by(|a, b| a.path.cmp(&b.path));
    shared
}
