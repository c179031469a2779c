//! An audit and a log's summary, as people read them.

use e2e_impactd_proto::wording::{count, duration, percent};

use super::Audit;
use super::summary::{Effect, Summary};
use crate::page::Length;
use crate::prose::Prose;

const SHOWN: usize = 20;

/// `selection` is that in a line.
pub fn run(prose: &mut Prose, audit: &Audit, selection: &str, length: Length) {
    let failed = count(audit.failed.len(), "failed spec");
    prose.heading(&match (audit.failed.len(), audit.missed.len()) {
        (0, _) => "No spec failed, so none could be missed.".to_owned(),
        (_, 0) => format!("The selection would have missed none of {failed}."),
        (_, missed) => format!("The selection would have missed {missed} of {failed}."),
    });
    prose.sentence(format!("It had {selection}"));
    if audit.total_seconds > 0.0 {
        let (saved, total) = (duration(audit.saved_seconds), duration(audit.total_seconds));
        let share = share_of(audit.saved_seconds, audit.total_seconds);
        prose.sentence(format!("It would have saved {saved} of {total} of test time ({share})."));
    }
    let misses = audit
        .misses
        .iter()
        .map(|miss| (&miss.spec, format!("failed in \"{}\"; skipped: {}", miss.tests.join("\", \""), miss.reason)));
    list(prose, "Missed: if the change broke these, add a [[rule]] or record the suite", misses.collect(), length);
    let caught = audit.places.iter().filter_map(|standing| {
        let (place, size) = (standing.place?, audit.suite_size);
        Some((&standing.spec, format!("{place} of {size}, so within a budget of {}%", (100 * place).div_ceil(size))))
    });
    list(prose, "Caught, with each one's place in the order", caught.collect(), length);
    let excused = [
        (&audit.already_red, "was red on the base too"),
        (&audit.flaky, "passed on a retry"),
        (&audit.quarantined, "failed only in quarantined tests"),
    ];
    let excused = excused.iter().flat_map(|(specs, why)| specs.iter().map(|spec| (spec, why.to_string())));
    list(prose, "Not counted", excused.collect(), length);
}

pub fn summary(prose: &mut Prose, summary: &Summary, length: Length) {
    let since = summary.since.map(|start| format!(" since {}", start.0.strftime("%F"))).unwrap_or_default();
    let (runs, failures) = (count(summary.runs, "run"), count(summary.failures, "failure"));
    prose.heading(&format!("{runs}{since}, with {failures} that may be a change's doing"));
    prose.sentence(format!(
        "Not counted: {} already red on the base, and {} that passed on a retry.",
        summary.already_red, summary.flaky
    ));
    prose.sentence(format!(
        "They took {} of test time. The selection was every spec in {}.",
        duration(summary.total_seconds),
        count(summary.run_all, "run")
    ));
    if summary.partial > 0 {
        let runs = count(summary.partial, "run");
        prose.sentence(format!("A miss may hide in {runs} with no result for some skipped spec."));
    }
    let budget = format!("Budget of {}", summary.budget);
    let row = |name: &str, effect: &Effect| {
        let saved =
            format!("{} ({})", duration(effect.saved_seconds), share_of(effect.saved_seconds, summary.total_seconds));
        [name.to_owned(), effect.misses.len().to_string(), effect.false_greens.to_string(), saved]
    };
    let rows = [row("Safe selection", &summary.safe), row(&budget, &summary.budgeted)];
    prose.table(["Running", "Failures missed", "Red runs shown green", "Time saved"], &rows);
    let misses = summary.budgeted.misses.iter().rev().map(|miss| {
        let is_skipped = summary.safe.misses.iter().any(|other| (&other.spec, other.at) == (&miss.spec, miss.at));
        let commit = miss.commit.as_ref().map(|commit| format!(" at {commit:.7}")).unwrap_or_default();
        let by = if is_skipped { "skipped by the safe selection" } else { "past the budget" };
        (is_skipped, (&miss.spec, format!("{}{commit}: {by}", miss.at.0.strftime("%F"))))
    });
    let mut misses: Vec<_> = misses.collect();
    misses.sort_by_key(|(is_skipped, _)| !is_skipped);
    list(prose, "Misses in those runs", misses.into_iter().map(|(_, item)| item).collect(), length);
}

fn list(prose: &mut Prose, heading: &str, items: Vec<(&String, String)>, length: Length) {
    if !items.is_empty() {
        prose.heading(heading);
    }
    let limit = length.at_most(SHOWN);
    items.iter().take(limit).for_each(|(spec, note)| prose.item(spec, note));
    if items.len() > limit {
        prose.sentence(format!("… and {} more (--full lists them)", items.len() - limit));
    }
}

fn share_of(part: f64, whole: f64) -> String {
    percent(if whole > 0.0 { part / whole } else { 0.0 })
}
