//! The Human Review Gate's four lists, which keep what is known apart from what is supposed.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::CONFIG_FILE;
use e2e_impactd_proto::query::{MapSource, Review, SafetyNetSource, Selection};
use e2e_impactd_proto::terms::{CauseKind, Confidence, Side, Signal, Tier};
use e2e_impactd_proto::wording::{count, some};

use super::Findings;

/// The Unknowns name this many doubts, and count the rest.
const MAX_NAMED_DOUBTS: usize = 5;

pub fn write(selection: &Selection, findings: &Findings) -> Review {
    Review {
        facts: facts(selection),
        observations: observations(selection),
        assumptions: assumptions(selection, findings),
        unknowns: unknowns(selection, findings),
    }
}

/// What was read from the input and the repository.
fn facts(selection: &Selection) -> Vec<String> {
    let scope = &selection.scope;
    let on = |side| scope.changed.iter().filter(|file| file.side == side).count();
    let mut facts = vec![match &scope.description {
        Some(text) => format!("The change was described as \"{text}\"."),
        None if scope.changed.is_empty() => "No changed file is known.".to_owned(),
        None => format!(
            "{} changed: {} source, {} test, {} inert.",
            count(scope.changed.len(), "file"),
            on(Side::Source),
            on(Side::Test),
            on(Side::Inert)
        ),
    }];
    facts.push(format!("The suite has {}.", count(selection.suite_size(), "spec")));
    if let Some(matrix) = &selection.traceability {
        facts.push(format!("The traceability matrix {} was read.", matrix.file));
    }
    facts.extend(selection.recording.iter().map(|freshness| format!("{freshness}.")));
    facts
}

/// What tracing found.
fn observations(selection: &Selection) -> Vec<String> {
    let in_tier = |tier| selection.impacted.iter().filter(|spec| spec.tier == tier).count();
    let mut observations = vec![format!(
        "The change reaches {}: {} must-run, {} should-run.",
        count(selection.impacted.len(), "spec"),
        in_tier(Tier::MustRun),
        in_tier(Tier::ShouldRun)
    )];
    observations.push(match (selection.map_source, &selection.traceability) {
        (MapSource::Matrix, Some(matrix)) => format!(
            "The map came from the traceability matrix, which ties the change to {}, as well as from the suite.",
            count(matrix.requirements.len(), "requirement")
        ),
        (_, Some(_)) => "No requirement in the matrix matches, so the map came from the suite's own names.".into(),
        (MapSource::Names, None) => "The map came from the suite's own names: titles, tags, paths and routes.".into(),
        (_, None) => "The map came from the code and the suite's own names: imports, routes and selectors.".into(),
    });
    if selection.run_all {
        let mut paths: Vec<_> = selection.run_all_causes.iter().map(|cause| cause.path.as_str()).collect();
        paths.dedup();
        observations.push(match paths.as_slice() {
            ["."] => "Everything runs, because the change is unknown.".to_owned(),
            _ => format!("Everything runs, because of {}.", some(paths, 3)),
        });
    }
    let weak: Vec<_> = selection.impacted.iter().filter(|spec| spec.confidence == Confidence::Low).collect();
    if !weak.is_empty() {
        observations
            .push(format!("Only a Low signal ties the change to {}.", some(weak.iter().map(|spec| &spec.spec), 3)));
    }
    observations
}

/// What the selection takes on trust.
fn assumptions(selection: &Selection, findings: &Findings) -> Vec<String> {
    let mut assumptions = Vec::new();
    if findings.is_described() {
        assumptions.push("The description covers the whole change, in the words that the suite uses.".to_owned());
        if !findings.impacts.is_empty() {
            let files = some(findings.impacts.iter().map(|impact| &impact.path), 5);
            assumptions.push(format!("Going by their names, the description may mean {files}."));
        }
    } else {
        assumptions.push("Nothing changed outside the Change Scope, such as data or deployed services.".to_owned());
    }
    if selection.scope.confidence == Confidence::Low && !selection.run_all {
        assumptions.push("The input is thin, so the selection leans to including specs.".to_owned());
    }
    if !selection.skipped.is_empty() {
        assumptions.push("No spec relies on state that a skipped spec leaves behind.".to_owned());
    }
    let inert: Vec<_> = selection.scope.changed.iter().filter(|file| file.side == Side::Inert).collect();
    if !inert.is_empty() {
        assumptions.push(format!("The running app does not read {}.", some(inert.iter().map(|file| &file.path), 3)));
    }
    let overruling: BTreeSet<_> = findings.impacts.iter().flat_map(|impact| &impact.overruled_at).collect();
    for line in overruling {
        let files = findings.impacts.iter().filter(|impact| impact.overruled_at.contains(line));
        let files = some(files.map(|impact| &impact.path), 3);
        assumptions.push(format!(
            "The [[rule]] with `only` at {CONFIG_FILE}:{line} is right to overrule tracing for {files}."
        ));
    }
    if selection.safety_net_source == Some(SafetyNetSource::Inferred) {
        assumptions.push(format!(
            "The Safety Net is inferred: no spec is tagged or named smoke, sanity or critical, so {} stands in.",
            some(&selection.safety_net, 1)
        ));
    }
    assumptions
}

/// What nobody can tell from the input.
fn unknowns(selection: &Selection, findings: &Findings) -> Vec<String> {
    let mut unknowns = findings.unknowns.clone();
    unknowns.extend(doubts(selection));
    if !selection.skipped.is_empty() {
        let skipped = some(selection.skipped.iter().map(|skipped| &skipped.spec), 3);
        let unfollowed: BTreeSet<_> = findings.impacts.iter().flat_map(|impact| &impact.unknowns).collect();
        unknowns.extend(
            unfollowed.into_iter().map(|doubt| format!("Whether the change reaches the skipped {skipped}: {doubt}.")),
        );
    }
    for doubt in &selection.doubts {
        let (specs, named) = (count(doubt.skipped.len(), "skipped spec"), some(&doubt.skipped, 3));
        unknowns.push(format!("Whether the change reaches {specs} ({named}): {} {}.", doubt.at, doubt.reason));
    }
    let unmapped = selection.run_all_causes.iter().filter(|cause| cause.kind == CauseKind::Unmapped);
    let mut unmapped: Vec<_> = unmapped.map(|cause| cause.path.as_str()).filter(|path| *path != ".").collect();
    unmapped.dedup();
    if !unmapped.is_empty() {
        unknowns.push(format!("Which specs depend on {}.", some(unmapped, 3)));
    }
    let uncovered: Vec<_> = selection.places.iter().filter(|reached| !reached.covered).collect();
    if !uncovered.is_empty() {
        let routes = some(uncovered.iter().map(|reached| &reached.place.route), 3);
        unknowns.push(format!("Whether the change broke {routes}, where no spec goes."));
    }
    if let Some(matrix) = selection.traceability.as_ref().filter(|matrix| !matrix.unmatched.is_empty()) {
        let tests = some(matrix.unmatched.iter().map(|row| &row.test), 3);
        unknowns.push(format!("Whether the matrix's tests that match no spec are manual or out of date: {tests}."));
    }
    if !findings.is_empty() {
        unknowns.push("Whether the selected specs assert the behaviour that changed, or only pass through it.".into());
    }
    unknowns
}

/// The doubts without which a spec would not be impacted, costliest first.
fn doubts(selection: &Selection) -> Vec<String> {
    let mut specs_by_doubt: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for impacted in &selection.impacted {
        if impacted.reasons.iter().all(|reason| reason.signal == Signal::Doubt) {
            for reason in &impacted.reasons {
                specs_by_doubt.entry((&reason.at, &reason.value)).or_default().insert(&impacted.spec);
            }
        }
    }
    let mut doubts: Vec<_> = specs_by_doubt.into_iter().collect();
    doubts.sort_by_key(|(_, specs)| std::cmp::Reverse(specs.len()));
    let unnamed = doubts.split_off(doubts.len().min(MAX_NAMED_DOUBTS));
    let mut lines = Vec::new();
    for ((at, why), specs) in doubts {
        lines.push(format!("Whether the change reaches {}: {at} {why}.", some(specs, 3)));
    }
    if !unnamed.is_empty() {
        lines
            .push(format!("What lies behind {}, each given as its spec's reason.", count(unnamed.len(), "more doubt")));
    }
    lines
}
