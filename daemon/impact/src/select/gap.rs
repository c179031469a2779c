//! The Coverage Gap: what the selection does not exercise.

use e2e_impactd_proto::query::{Gap, Selection};
use e2e_impactd_proto::terms::CauseKind;
use e2e_impactd_proto::wording::{count, some};

use super::Findings;
use super::names;

pub fn find(selection: &Selection, findings: &Findings) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let mut add = |kind: &str, message: String| gaps.push(Gap { kind: kind.to_owned(), message });

    let skipped: Vec<&str> = selection.skipped.iter().map(|skipped| skipped.spec.as_str()).collect();
    if !skipped.is_empty() {
        let folder = names::common_folder(selection.run.iter().map(String::as_str).chain(skipped.iter().copied()));
        let areas = some(names::areas(&skipped, folder), 20);
        add(
            "skipped",
            format!("A regression in a skipped area would go unseen: {areas} ({}).", count(skipped.len(), "spec")),
        );
    }
    for reached in selection.places.iter().filter(|reached| !reached.covered) {
        let (kind, route, changed) = (reached.place.kind, &reached.place.route, some(&reached.changed, 3));
        add("uncovered", format!("No spec reaches the {kind} {route}, which is affected by {changed}."));
    }
    for cause in findings.impacts.iter().flat_map(|impact| &impact.causes) {
        if cause.kind == CauseKind::Uncovered && selection.run_all_causes.binary_search(cause).is_err() {
            add("accepted", format!("No spec exercises {}; uncovered = \"safety-net\" accepts that.", cause.path));
        }
    }
    let overruled = findings.impacts.iter().filter(|impact| !impact.overruled_at.is_empty());
    let overruled = some(overruled.map(|impact| &impact.path), 5);
    if !overruled.is_empty() && !skipped.is_empty() {
        add("overruled", format!("A [[rule]] with `only` overrules tracing for {overruled}."));
    }
    let mut unmapped: Vec<_> = (selection.run_all_causes.iter())
        .filter(|cause| cause.kind == CauseKind::Unmapped && cause.path != ".")
        .map(|cause| &cause.path)
        .collect();
    unmapped.dedup();
    if !unmapped.is_empty() {
        add("unmapped", format!("Everything runs, but nothing shows that a spec exercises {}.", some(unmapped, 5)));
    }
    for requirement in selection.traceability.iter().flat_map(|matrix| &matrix.requirements) {
        if !requirement.manual.is_empty() {
            let tests = requirement.manual.join(", ");
            add("manual", format!("{} has test cases that no runner runs: {tests}.", requirement.name));
        } else if requirement.specs.is_empty() {
            add("uncovered", format!("{} has no test in the matrix.", requirement.name));
        }
    }
    if findings.is_described() {
        add("description", "Whatever the description leaves out, or calls by another name, is not selected.".into());
    }
    if !findings.is_empty() {
        add("static", STATIC_LIMITS.to_owned());
    }
    gaps
}

const STATIC_LIMITS: &str = "Static tracing cannot see links made at run time: data shared through a database or \
                             cache, feature flags, environment settings and outside services.";
