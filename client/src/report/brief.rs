//! The report in about twenty lines: what runs, each spec's best reason, and this change's own gaps.

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::wording::{count, some};

use super::{Buckets, level, text};
use crate::escape::terminal;
use crate::page::{DIM, Length, Page, noted};

/// How many specs that run are named, and how many items of any other list.
const SPECS: usize = 8;
const OTHERS: usize = 2;
/// Gaps that every selection has, or that another line already states.
const STANDING_GAPS: [&str; 4] = ["static", "skipped", "deferred", "unmapped"];

pub fn brief(selection: &Selection) -> String {
    let buckets = Buckets::of(selection);
    let mut page = text::opening(selection, &buckets);
    page.line(text::scope_line(selection));
    if selection.is_for_no_change() {
        return page.into_text();
    }
    let (confidence, note) = (level(selection.scope.confidence), super::confidence_note(&selection.scope));
    page.line(format!("Confidence Level: {confidence}  {DIM}{note}{DIM:#}"));
    text::run_all_causes(&mut page, selection, OTHERS);
    running(&mut page, selection, &buckets);
    text::deferred(&mut page, selection, OTHERS);
    text::traceability(&mut page, selection, Length::SHORT);
    let own_gaps = selection.coverage_gap.iter().filter(|gap| !STANDING_GAPS.contains(&gap.kind.as_str()));
    let own_gaps: Vec<_> = own_gaps.collect();
    if !own_gaps.is_empty() {
        page.heading("Coverage Gap", "");
        page.list(&own_gaps, OTHERS, |gap| terminal(&gap.message).into_owned());
    }
    let skipped = count(selection.skipped.len(), "spec");
    page.line(format!("\n{DIM}{skipped} skipped. --full prints every section, and every reason.{DIM:#}"));
    page.into_text()
}

fn running(page: &mut Page, selection: &Selection, buckets: &Buckets) {
    let runs = selection.ranking.iter().filter(|ranked| selection.run.binary_search(&ranked.spec).is_ok());
    let runs: Vec<_> = runs.collect();
    if runs.is_empty() {
        let harmless = selection
            .scope
            .changed
            .iter()
            .filter_map(|file| Some(format!("{} ({})", file.path, file.harmless.as_ref()?)));
        let harmless = some(harmless, OTHERS);
        if !harmless.is_empty() {
            page.line(format!("No spec is reached by {}.", terminal(&harmless)));
        }
        return;
    }
    page.heading("To run", "likeliest to fail first");
    page.list(&runs, SPECS, |ranked| {
        let mut impacted = buckets.must_run.iter().chain(&buckets.should_run);
        match impacted.find(|spec| spec.spec == ranked.spec) {
            Some(spec) => {
                let reason = spec.reasons.first().map(text::reason_line).unwrap_or_default();
                format!("{}  {}  {reason}", text::spec_line(spec), spec.tier)
            }
            None if buckets.safety_net.contains(&ranked.spec.as_str()) => noted(
                &ranked.spec,
                &selection.safety_net_source.map(|source| format!("Safety Net, {source}")).unwrap_or_default(),
            ),
            None => noted(&ranked.spec, &ranked.why),
        }
    });
}
