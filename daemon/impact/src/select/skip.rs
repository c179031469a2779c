//! Why each skipped spec is judged unaffected.

use std::collections::BTreeMap;

use e2e_impactd_proto::query::Skipped;
use e2e_impactd_proto::wording;
use model::{Spec, SpecId};

use super::{Choice, names};

pub fn explain(choice: &Choice) -> Vec<Skipped> {
    let catalogue = choice.catalogue;
    let routes_of = |spec: SpecId| {
        catalogue
            .model
            .iter()
            .flat_map(|model| model.spec_subjects(spec))
            .map(|route| route.shown())
            .collect::<Vec<_>>()
    };
    let skipped: Vec<_> =
        catalogue.ids().filter(|spec| !choice.run.contains(spec)).map(|spec| (spec, routes_of(spec))).collect();
    let mut visitors: BTreeMap<&str, usize> = BTreeMap::new();
    for route in skipped.iter().flat_map(|(_, routes)| routes) {
        *visitors.entry(route).or_default() += 1;
    }
    let entry = |(spec, routes): &(SpecId, Vec<String>)| {
        // The routes that few others visit say most about a spec.
        let mut routes: Vec<&str> = routes.iter().map(String::as_str).collect();
        routes.sort_by_key(|&route| (visitors[route], route));
        routes.dedup();
        Skipped { spec: catalogue.path(*spec), reason: reason(choice, &catalogue.specs[*spec], &routes) }
    };
    skipped.iter().map(entry).collect()
}

fn reason(choice: &Choice, spec: &Spec, routes: &[&str]) -> String {
    let subject = spec.titles.first().map_or_else(|| names::spec_name(&spec.path), String::as_str);
    let place = if routes.is_empty() { String::new() } else { format!(" at {}", wording::some(routes, 3)) };
    let verdict = if choice.findings.is_empty() {
        "nothing changed"
    } else if choice.findings.is_described() {
        "the description points elsewhere"
    } else if routes.is_empty() {
        "it reaches no known screen or endpoint, and uses no changed code"
    } else {
        "the change does not reach there"
    };
    format!("tests \"{subject}\"{place}; {verdict}")
}
