//! `debug` and `drift`, as people read them.

use e2e_impactd_proto::debug::{Drift, Finding, Route, Symptom, Verdict};
use e2e_impactd_proto::wording::count;

use super::Outcome;
use super::healer::Healing;
use crate::commands::check;
use crate::heal_report;
use crate::page::Length;
use crate::prose::{Prose, sentence};

const OUTPUT_LINES_SHOWN: usize = 40;
const FILES_SHOWN: usize = 20;
const HEALER_EXAMPLE: &str = r#"[heal]
command = ["claude", "-p", "--agent", "playwright-test-healer", "Heal the test {title} in {spec}"]"#;

pub fn outcome(prose: &mut Prose, outcome: &Outcome) {
    prose.title(&outcome.spec, outcome.route.as_str());
    let rate = format!("{} of {}", outcome.failures, count(outcome.runs as usize, "run"));
    match (&outcome.test, outcome.failures) {
        _ if outcome.runs == 0 => {}
        (Some(test), 1..) => prose.sentence(format!("\"{test}\" failed in {rate}{}.", symptom(outcome.symptom))),
        _ => prose.sentence(format!(
            "{} passed, with no failure in {}.",
            count(outcome.tests.len(), "test"),
            count(outcome.runs as usize, "run")
        )),
    }
    if outcome.rests_on_one_run() {
        prose.sentence("One run cannot rule out a flake, so what follows holds only if it fails again.");
    }
    match (outcome.route, &outcome.drift) {
        (Route::NotPlaywright, _) => {
            prose.sentence("This is not a Playwright spec, and only those are diagnosed.");
            prose.sentence(
                "Add --flake to measure a Cypress test's flake rate, or --drift to ask whether a change reaches it.",
            );
        }
        (Route::Passing, _) => prose.sentence("A rarer flake may still show with --flake, or only on CI's machines."),
        (Route::Flake, _) => flake(prose, outcome),
        (Route::Drift, Some(reach)) if outcome.rests_on_one_run() => {
            change(prose, reach);
            prose.heading("What to do");
            prose.sentence("Repeat the test before anything else: run e2e-impactd debug on it without --report.");
            failure(prose, outcome);
        }
        (Route::Drift, Some(reach)) => {
            drift(prose, reach);
            failure(prose, outcome);
        }
        (Route::RootCause, _) => failure(prose, outcome),
        _ => healer_or_brief(prose, outcome),
    }
    if !outcome.broken.is_empty() {
        prose.heading("What the change removed");
    }
    outcome.broken.iter().for_each(|finding| prose.item(&finding.at, &check::message(finding)));
    findings(prose, "Root cause", outcome.findings.iter().filter(|finding| finding.root_cause));
    findings(prose, "Also found, but not the cause", outcome.findings.iter().filter(|finding| !finding.root_cause));
    let others: Vec<_> = outcome.tests.iter().skip(1).filter(|test| test.failures > 0).collect();
    if !others.is_empty() {
        prose.heading("Also failing (name one with -g)");
    }
    for test in others {
        prose.item(&test.full_title(), format!("{} of {} {}", test.failures, test.runs, test.project).trim_end());
    }
    if let Some(heals) = &outcome.heals {
        heal_report::heals(prose, heals, Length::SHORT);
    }
}

pub fn drift(prose: &mut Prose, drift: &Drift) {
    change(prose, drift);
    if drift.verdict == Verdict::SuspectedDrift {
        prose.heading("What to do");
        prose.sentence(
            "Quarantine the test, so that it still runs and reports without blocking. Do not give it to a healer.",
        );
        prose.numbered(&[
            "If the provider's published contract agrees with the new behaviour, update the test.".to_owned(),
            "If it disagrees, or there is none, escalate to the provider.".to_owned(),
        ]);
    }
}

/// What was read, and whether it reaches the spec.
fn change(prose: &mut Prose, drift: &Drift) {
    let start = match (&drift.base, &drift.merge_base) {
        (Some(base), Some(commit)) => format!("the merge base with {base} ({commit:.7})"),
        _ => "HEAD".to_owned(),
    };
    prose.sentence(format!(
        "Read from {start} to the working tree: {}.",
        count(drift.changed_files as usize, "changed file")
    ));
    prose.sentence(match drift.verdict {
        Verdict::LocalChange => "The change reaches this spec, so look there first.",
        Verdict::PossiblyLocal if !drift.reasons.is_empty() => {
            "No trace leads to this spec, but something that could not be resolved may connect the change to it."
        }
        Verdict::PossiblyLocal => "No trace leads to this spec, but part of the change may reach any spec.",
        Verdict::SuspectedDrift => "No change reaches this spec, so something outside the repository may have moved.",
    });
    reaching(prose, drift);
    if drift.verdict == Verdict::SuspectedDrift {
        prose.sentence("No earlier green run and no API contract was consulted.");
        prose.sentence("A change that is already merged is not in that range: add --base <last green commit>.");
    }
}

fn reaching(prose: &mut Prose, drift: &Drift) {
    let reasons = drift.reasons.iter().map(|reason| {
        let chain: String = reason.via.iter().map(|file| format!("→ {file} ")).collect();
        (&reason.changed, format!("{chain}→ {} {} at {}", reason.signal, reason.value, reason.at))
    });
    let causes = drift.run_all_causes.iter().map(|cause| (&cause.path, format!("{}: {}", cause.kind, cause.reason)));
    let mut files = reasons.chain(causes);
    files.by_ref().take(FILES_SHOWN).for_each(|(file, note)| prose.item(file, &note));
    match files.count() {
        0 => {}
        more => prose.sentence(format!("… and {more} more (--format json lists them)")),
    }
}

fn flake(prose: &mut Prose, outcome: &Outcome) {
    prose.sentence(format!(
        "It is flaky, at a rate of {}%.",
        (100 * outcome.failures + outcome.runs / 2) / outcome.runs
    ));
    failure(prose, outcome);
    prose.heading("What to do");
    prose.sentence("Quarantine it, so that e2e-impactd run still runs and reports it, but does not fail for it.");
    prose.sentence("Add @flaky to its title, and this to e2e-impact.toml. For Cypress, list the spec's path instead.");
    prose.verbatim(r#"quarantine = ["@flaky"]"#);
    prose.sentence("Note the rate beside it, and compare a failed run with a passed one.");
    prose.sentence("Suspicions only: the clock, randomness, the live network, state shared between tests.");
}

fn healer_or_brief(prose: &mut Prose, outcome: &Outcome) {
    match outcome.healer.as_ref().map(|healer| healer.outcome) {
        Some(Healing::Passed) => {
            return prose
                .sentence("After the healer, it passed every run. What the healer changed is classified below.");
        }
        Some(Healing::Skipped) => {
            prose.sentence("Not healed: the healer skipped or removed the test, or marked it as failing.")
        }
        Some(Healing::StillFailing) => prose.sentence("Not healed: the test still fails after the healer."),
        Some(Healing::NotConfigured) => {
            prose.sentence("No healer is configured. Name one in e2e-impact.toml; npx playwright init-agents sets up Playwright's:");
            prose.verbatim(HEALER_EXAMPLE);
        }
        None if outcome.route == Route::Healer => {
            prose.sentence(
                "That is work for a healer: add --heal, or mend it by hand and run e2e-impactd heal classify.",
            );
        }
        None => {}
    }
    failure(prose, outcome);
    if let Some(reach) = &outcome.drift {
        prose.heading("Changes that reach it");
        drift(prose, reach);
    }
    if outcome.route == Route::Diagnose || outcome.healer.is_some() {
        prose.heading("Hypotheses, likeliest first");
        prose.numbered(&outcome.hypotheses);
    }
}

fn failure(prose: &mut Prose, outcome: &Outcome) {
    let Some(command) = &outcome.command else { return };
    prose.heading("Failure");
    for error in &outcome.output {
        prose.verbatim(&error.trim().lines().take(OUTPUT_LINES_SHOWN).collect::<Vec<_>>().join("\n"));
    }
    prose.heading("To reproduce");
    prose.verbatim(command);
    if let Some(trace) = &outcome.trace {
        prose.item(trace, "is its trace, for npx playwright show-trace");
    }
}

fn findings<'a>(prose: &mut Prose, heading: &str, findings: impl Iterator<Item = &'a Finding>) {
    for (index, finding) in findings.enumerate() {
        if index == 0 {
            prose.heading(heading);
        }
        prose.item(&finding.at, finding.kind.as_str());
        prose.sentence(sentence(&finding.message));
        prose.verbatim(&finding.snippet);
        prose.sentence(format!("Fix: {}", finding.fix));
    }
}

fn symptom(symptom: Option<Symptom>) -> &'static str {
    match symptom {
        Some(Symptom::MissingAwait) => ": a promise was not awaited",
        Some(Symptom::AmbiguousLocator) => ": a locator finds several elements",
        Some(Symptom::MissingElement) => ": a locator finds no element",
        Some(Symptom::WrongValue) => ": a value is not the expected one",
        Some(Symptom::DisabledElement) => ": the element is there, but disabled",
        Some(Symptom::Timeout) => ": it timed out",
        Some(Symptom::Exception) => ": an exception was thrown",
        Some(Symptom::Unknown) | None => "",
    }
}
