//! The selection as people read it. Text and Markdown give the same facts in the same words.

mod brief;
mod markdown;
mod text;

use std::collections::BTreeMap;

use e2e_impactd_proto::query::{Changed, Impacted, IntakeKind, MapLink, Review, SafetyNetSource, Scope, Selection};
use e2e_impactd_proto::terms::{Confidence, Reason, Tier};
use e2e_impactd_proto::wording::{count, duration};

pub use self::brief::brief;
pub use self::markdown::markdown;
pub use self::text::{gate_text, text};

/// Every spec that runs, in the one bucket that comes first for it, and there likeliest first.
struct Buckets<'a> {
    must_run: Vec<&'a Impacted>,
    should_run: Vec<&'a Impacted>,
    safety_net: Vec<&'a str>,
    /// Those that run only because everything does.
    run_all: Vec<&'a str>,
    /// Those that a person put back.
    restored: Vec<&'a str>,
}

impl<'a> Buckets<'a> {
    fn of(selection: &'a Selection) -> Self {
        let places: BTreeMap<&String, usize> = selection.order.iter().zip(0..).collect();
        let tier = |tier| {
            let runs = |spec: &&Impacted| spec.tier == tier && selection.run.binary_search(&spec.spec).is_ok();
            let mut specs: Vec<_> = selection.impacted.iter().filter(runs).collect();
            specs.sort_by_key(|spec| places.get(&spec.spec));
            specs
        };
        let is_impacted = |spec: &String| selection.impacted.binary_search_by(|own| own.spec.cmp(spec)).is_ok();
        let mut unreached: Vec<_> = selection.run.iter().filter(|spec| !is_impacted(spec)).collect();
        unreached.sort_by_key(|spec| places.get(spec));
        let (safety_net, rest) = unreached
            .into_iter()
            .map(String::as_str)
            .partition(|spec| selection.safety_net.iter().any(|own| own == spec));
        let (run_all, restored) = if selection.run_all { (rest, Vec::new()) } else { (Vec::new(), rest) };
        Self { must_run: tier(Tier::MustRun), should_run: tier(Tier::ShouldRun), safety_net, run_all, restored }
    }

    /// `3 of 12 specs to run: 1 must-run, 2 should-run; 4 deferred`.
    fn headline(&self, selection: &Selection) -> String {
        let parts = [
            (self.must_run.len(), "must-run"),
            (self.should_run.len(), "should-run"),
            (self.safety_net.len(), "Safety Net"),
            (self.run_all.len(), "by run-all"),
            (self.restored.len(), "put back"),
        ];
        let parts: Vec<_> =
            parts.iter().filter(|(size, _)| *size > 0).map(|(size, name)| format!("{size} {name}")).collect();
        let mut line = format!("{} of {} to run", selection.run.len(), count(selection.suite_size(), "spec"));
        if selection.run_all {
            line.push_str(" (run-all)");
        }
        if !parts.is_empty() {
            line = format!("{line}: {}", parts.join(", "));
        }
        line + &deferral_note(selection)
    }
}

/// `; 4 deferred; 2 already run`, to end a headline with.
pub fn deferral_note(selection: &Selection) -> String {
    let already_run = selection.already_run.len();
    let parts = [(selection.deferred.len() - already_run, "deferred"), (already_run, "already run")];
    parts.iter().filter(|(size, _)| *size > 0).map(|(size, name)| format!("; {size} {name}")).collect()
}

const DEFERRED_NOTE: &str = "possibly affected, but past the budget";
const ALREADY_RUN_NOTE: &str = "possibly affected, and left out by --except";

/// `About 4.0 min of 10.0 min of test time: 5.0 min saved, 60.0 s left to another stage.`
pub fn time_note(selection: &Selection) -> Option<String> {
    let time = selection.time?;
    let whole = duration(time.run_seconds + time.deferred_seconds + time.skipped_seconds);
    let mut note = format!("About {} of {whole} of test time", duration(time.run_seconds));
    note = format!("{note}: {} saved", duration(time.skipped_seconds));
    if !selection.deferred.is_empty() {
        note = format!("{note}, {} left to another stage", duration(time.deferred_seconds));
    }
    Some(note + ".")
}

/// Lists every spec for a file that reaches all of them, as JSON promises. The daemon sends only the traced ones.
pub fn complete_map(selection: &mut Selection) {
    let mut safe: Vec<&String> = selection.run.iter().chain(&selection.deferred).collect();
    safe.sort();
    for row in selection.map.iter_mut().filter(|row| row.reaches_all) {
        let link = |spec: &String| match row.specs.binary_search_by(|link| link.spec.cmp(spec)) {
            Ok(index) => row.specs[index].clone(),
            Err(_) => MapLink { spec: spec.clone(), confidence: Confidence::Low },
        };
        row.specs = safe.iter().copied().map(link).collect();
    }
}

/// The change in a few words: `2 files changed since origin/main (9fceb02)`.
fn scope_summary(scope: &Scope) -> String {
    let files = if scope.changed.is_empty() { "no file".to_owned() } else { count(scope.changed.len(), "file") };
    match (scope.intake, &scope.base, &scope.merge_base) {
        (IntakeKind::Description, ..) => format!("\"{}\"", scope.description.as_deref().unwrap_or_default()),
        (IntakeKind::Staged, ..) => format!("{files} staged"),
        (IntakeKind::Files, ..) => format!("{files} listed"),
        (IntakeKind::Diff, ..) => format!("{files} in the diff"),
        (IntakeKind::Git, Some(base), Some(commit)) => format!("{files} changed since {base} ({commit:.7})"),
        (IntakeKind::Git, ..) if scope.changed.is_empty() => "no base to compare with".to_owned(),
        (IntakeKind::Git, ..) => format!("{files} changed"),
    }
}

/// `source`, or `inert: documentation`.
fn side_note(file: &Changed) -> String {
    file.harmless.as_ref().map_or_else(|| file.side.to_string(), |why| format!("{}: {why}", file.side))
}

/// The files from the changed one to the one that carries the signal, with the middle of a long chain left out.
fn chain(reason: &Reason) -> Vec<&str> {
    let mut files: Vec<&str> = std::iter::once(&reason.changed).chain(&reason.via).map(String::as_str).collect();
    if files.len() > 3 {
        files.splice(1..files.len() - 1, ["…"]);
    }
    files
}

fn safety_net_note(selection: &Selection, buckets: &Buckets) -> Option<String> {
    let origin = match selection.safety_net_source? {
        SafetyNetSource::Configured if selection.safety_net.is_empty() => "turned off in e2e-impact.toml",
        SafetyNetSource::Configured => "configured in e2e-impact.toml",
        SafetyNetSource::Marked => "tagged or named smoke, sanity or critical",
        SafetyNetSource::Inferred => "inferred, since no spec is tagged or named smoke, sanity or critical",
    };
    Some(match selection.safety_net.len() - buckets.safety_net.len() {
        0 => origin.to_owned(),
        others => format!("{origin}; {} listed under another heading", count(others, "spec")),
    })
}

fn level(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::High => "High",
        Confidence::Medium => "Medium",
        Confidence::Low => "Low",
    }
}

fn confidence_note(scope: &Scope) -> &'static str {
    match (scope.intake, scope.confidence) {
        (IntakeKind::Description, Confidence::Low) => "the description is thin, so the selection leans to including",
        (IntakeKind::Description, _) => "the description is detailed, but names no exact files",
        (_, Confidence::High) => "the input names the changed files exactly",
        _ => "the changed files are not known exactly, so the selection leans to including",
    }
}

fn review_lists(review: &Review) -> [(&'static str, &[String]); 4] {
    [
        ("Facts", &review.facts),
        ("Observations", &review.observations),
        ("Assumptions", &review.assumptions),
        ("Unknowns", &review.unknowns),
    ]
}
