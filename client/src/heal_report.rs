//! Heals and their history, as people read them.

use e2e_impactd_proto::heal::{BaselineLock, Coverage, Heal, Heals, History, Hotspots, Reading, Tally};
use e2e_impactd_proto::wording::count;

use crate::page::Length;
use crate::prose::{Prose, sentence};

const EDITS_SHOWN: usize = 20;
const OCCURRENCES_SHOWN: usize = 10;
const TOUCHED_SHOWN: usize = 2;
const HOTSPOTS_SHOWN: usize = 20;

pub fn heals(prose: &mut Prose, heals: &Heals, length: Length) {
    if heals.heals.is_empty() {
        prose.sentence("No spec differs from HEAD, so there is no heal to classify.");
    }
    for each in &heals.heals {
        heal(prose, each, length);
    }
    if !heals.trailers.is_empty() {
        prose.heading("Proposed commit trailers");
        prose.verbatim(&heals.trailers.join("\n"));
    }
}

pub fn history(prose: &mut Prose, history: &History, length: Length) {
    prose.title(&history.spec, finding(&history.tally));
    ledger(prose, history, false, length);
}

pub fn hotspots(prose: &mut Prose, answer: &Hotspots, length: Length) {
    prose.heading("Heal hotspots");
    coverage(prose, &answer.coverage);
    if answer.hotspots.is_empty() {
        return prose.sentence("No commit in that history edits a spec.");
    }
    let rows: Vec<[String; 5]> = (answer.hotspots.iter().take(length.at_most(HOTSPOTS_SHOWN)))
        .map(|row| {
            let element = row.most_mended.as_ref().map(|mended| format!("{}× {}", mended.commits, mended.element));
            [
                row.spec.clone(),
                finding(&row.tally).to_owned(),
                row.tally.edits.to_string(),
                counts(&row.tally),
                element.unwrap_or_default(),
            ]
        })
        .collect();
    prose.table(["Spec", "Finding", "Edits", "Heals", "Most mended"], &rows);
    more(prose, answer.hotspots.len(), rows.len());
}

fn heal(prose: &mut Prose, heal: &Heal, length: Length) {
    let bucket = heal.bucket.map_or("no bucket", |bucket| bucket.as_str());
    prose.title(
        &heal.spec,
        &heal.disposition.map_or("no heal".to_owned(), |disposition| format!("{bucket}, {disposition}")),
    );
    prose.sentence(sentence(&heal.justification));
    if !heal.edits.is_empty() {
        prose.heading("Edits");
    }
    // The riskiest first, so that cutting the list short never hides what decided the bucket.
    let mut edits: Vec<_> = heal.edits.iter().collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.bucket));
    for edit in edits.iter().take(length.at_most(EDITS_SHOWN)) {
        prose.item(&format!("{}:{}", heal.spec, edit.line), &format!("{} ({})", edit.what, edit.bucket));
        prose.diff(edit.old.as_deref(), edit.new.as_deref());
    }
    more(prose, edits.len(), length.at_most(EDITS_SHOWN));
    if let Some((lock, evidence)) = heal.baseline_lock.zip(heal.baseline_lock_evidence.as_ref()) {
        prose.heading(&format!("Baseline lock: {lock}"));
        prose.sentence(format!("Evidence: {evidence}."));
        if lock == BaselineLock::CouldNotRun {
            prose.sentence("That is not a pass: nothing shows that the new value is right.");
        }
    }
    if !heal.outside_files.is_empty() {
        prose.heading("Other files changed");
        heal.outside_files.iter().take(length.at_most(EDITS_SHOWN)).for_each(|file| prose.item(file, ""));
        more(prose, heal.outside_files.len(), length.at_most(EDITS_SHOWN));
    }
    if heal.bucket.is_some() {
        prose.heading(&format!("History: {}", finding(&heal.history.tally)));
        ledger(prose, &heal.history, true, length);
    }
}

fn ledger(prose: &mut Prose, history: &History, has_pending: bool, length: Length) {
    let tally = &history.tally;
    coverage(prose, &history.coverage);
    let edits = count(tally.edits as usize, "edit") + if has_pending { ", this heal included" } else { "" };
    prose.sentence(match tally.reading {
        Reading::BucketAccurate => format!("Bucket-accurate: {edits} ({}).", counts(tally)),
        Reading::ChurnOnly if tally.counts.is_empty() => {
            format!("Churn-only: {edits}, and none says whether it was a heal.")
        }
        Reading::ChurnOnly => {
            format!("Churn-only: {edits}. Some lack a Heal-bucket trailer; the rest say {}.", counts(tally))
        }
        Reading::NoHistory => {
            "No history: no commit in the window edits this spec, which says nothing either way.".to_owned()
        }
    });
    for occurrence in history.occurrences.iter().take(length.at_most(OCCURRENCES_SHOWN)) {
        let bucket = occurrence.bucket.map_or("no trailer", |bucket| bucket.as_str());
        let day = occurrence.date.split('T').next().unwrap_or_default();
        prose.item(&occurrence.commit[..7], &format!("{day}, {bucket}: {}", occurrence.subject));
        for edit in occurrence.touched.iter().take(length.at_most(TOUCHED_SHOWN)) {
            prose.diff(edit.old.as_deref(), edit.new.as_deref());
        }
        more(prose, occurrence.touched.len(), length.at_most(TOUCHED_SHOWN));
    }
    more(prose, history.occurrences.len(), length.at_most(OCCURRENCES_SHOWN));
}

fn coverage(prose: &mut Prose, coverage: &Coverage) {
    let refs = match &*coverage.refs {
        [only] => format!("{only} alone, as there is no remote default branch"),
        refs => refs.join(" and "),
    };
    prose.sentence(format!(
        "Read {} of {refs}; the threshold is {}.",
        count(coverage.window_days as usize, "day"),
        coverage.threshold
    ));
    if coverage.shallow {
        prose.sentence("This clone is shallow, so a thin result proves nothing: git fetch --unshallow gets the rest.");
    }
}

fn finding(tally: &Tally) -> &'static str {
    match tally.reading {
        _ if tally.repeat_heal => "repeat-heal",
        _ if tally.elevated_churn => "elevated churn",
        Reading::NoHistory => "no history",
        _ => "below the threshold",
    }
}

fn counts(tally: &Tally) -> String {
    tally.counts.iter().map(|(bucket, count)| format!("{count} {bucket}")).collect::<Vec<_>>().join(", ")
}

fn more(prose: &mut Prose, all: usize, shown: usize) {
    if all > shown {
        prose.sentence(format!("… and {} more (--full lists them)", all - shown));
    }
}
