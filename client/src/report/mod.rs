//! The selection as people read it. Text and Markdown give the same facts in the same words.

mod markdown;
mod text;

use e2e_impactd_proto::query::{Changed, Impacted, IntakeKind, MapLink, Review, SafetyNetSource, Scope, Selection};
use e2e_impactd_proto::terms::{Confidence, Reason, Tier};
use e2e_impactd_proto::wording::count;

pub use self::markdown::markdown;
pub use self::text::{gate_text, text};

/// Every spec that runs, in the one bucket that comes first for it.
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
        let tier = |tier| {
            let mut specs: Vec<_> = selection.impacted.iter().filter(|spec| spec.tier == tier).collect();
            specs.sort_by_key(|spec| std::cmp::Reverse(spec.confidence));
            specs
        };
        let is_impacted = |spec: &String| selection.impacted.binary_search_by(|own| own.spec.cmp(spec)).is_ok();
        let unreached = selection.run.iter().filter(|spec| !is_impacted(spec)).map(String::as_str);
        let (safety_net, rest) = unreached.partition(|spec| selection.safety_net.iter().any(|own| own == spec));
        let (run_all, restored) = if selection.run_all { (rest, Vec::new()) } else { (Vec::new(), rest) };
        Self { must_run: tier(Tier::MustRun), should_run: tier(Tier::ShouldRun), safety_net, run_all, restored }
    }

    /// `3 of 12 specs to run: 1 must-run, 2 should-run; 9 skipped`.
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
        line
    }
}

/// Lists every spec for a file that reaches all of them, as JSON promises. The daemon sends only the traced ones.
pub fn complete_map(selection: &mut Selection) {
    for row in selection.map.iter_mut().filter(|row| row.reaches_all) {
        let link = |spec: &String| match row.specs.binary_search_by(|link| link.spec.cmp(spec)) {
            Ok(index) => row.specs[index].clone(),
            Err(_) => MapLink { spec: spec.clone(), confidence: Confidence::Low },
        };
        row.specs = selection.run.iter().map(link).collect();
    }
}

fn is_unchanged(selection: &Selection) -> bool {
    selection.scope.changed.is_empty() && selection.scope.description.is_none() && !selection.run_all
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
        impacted => format!("{origin}; {} already listed above", count(impacted, "spec")),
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
