//! The whole report, for a terminal.

use anstyle::{AnsiColor, Style};
use e2e_impactd_proto::query::{Impacted, Selection};
use e2e_impactd_proto::terms::{Confidence, Reason};
use e2e_impactd_proto::wording::count;

use super::{Buckets, chain, level};
use crate::escape::terminal;
use crate::page::{BOLD, DIM, Length, Page, noted};

pub fn text(selection: &Selection, length: Length) -> String {
    let buckets = Buckets::of(selection);
    let mut page = opening(selection, &buckets);
    if selection.is_for_no_change() {
        page.line(scope_line(selection));
        return page.into_text();
    }
    selected(&mut page, selection, &buckets, length);
    deferred(&mut page, selection, length.at_most(10));
    if !selection.already_run.is_empty() {
        page.heading("Already run", super::ALREADY_RUN_NOTE);
        page.list(&selection.already_run, length.at_most(10), |spec| terminal(spec).into_owned());
    }
    if !selection.skipped.is_empty() {
        page.heading("Skip", &count(selection.skipped.len(), "spec"));
        page.list(&selection.skipped, length.at_most(10), |skip| noted(&skip.spec, &skip.reason));
    }
    if selection.order.len() > 1 {
        page.heading("Order", "likeliest to fail first");
        page.list(&selection.ranking, length.at_most(5), |ranked| noted(&ranked.spec, &ranked.why));
    }
    change_scope(&mut page, selection, length);
    impact_map(&mut page, selection, length);
    traceability(&mut page, selection, length);
    gate(&mut page, selection, length);
    page.into_text()
}

/// What a person needs in order to sign the selection, but for the specs left out, which the dialogue numbers.
pub fn gate_text(selection: &Selection) -> String {
    let buckets = Buckets::of(selection);
    let mut page = opening(selection, &buckets);
    selected(&mut page, selection, &buckets, Length::SHORT);
    traceability(&mut page, selection, Length::SHORT);
    gate(&mut page, selection, Length::SHORT);
    page.into_text()
}

pub(super) fn opening(selection: &Selection, buckets: &Buckets) -> Page {
    let mut page = Page::default();
    page.line(format!("{BOLD}{}{BOLD:#}", buckets.headline(selection)));
    if let Some(freshness) = &selection.recording {
        page.line(format!("{DIM}{}{DIM:#}", terminal(&freshness.to_string())));
    }
    if let Some(note) = super::time_note(selection) {
        page.line(note);
    }
    page
}

pub(super) fn scope_line(selection: &Selection) -> String {
    format!("Change Scope: {}", terminal(&super::scope_summary(&selection.scope)))
}

pub(super) fn deferred(page: &mut Page, selection: &Selection, limit: usize) {
    let waiting = selection.over_budget();
    if !waiting.is_empty() {
        page.heading("Deferred", super::DEFERRED_NOTE);
        page.list(&waiting, limit, |ranked| noted(&ranked.spec, &ranked.why));
    }
}

pub(super) fn run_all_causes(page: &mut Page, selection: &Selection, limit: usize) {
    if selection.run_all {
        page.heading("Run-all causes", "");
        page.list(&selection.run_all_causes, limit, |cause| {
            let cure = cause.cure.as_ref().map(|cure| format!("\n    {DIM}{}{DIM:#}", terminal(cure)));
            let line = format!("{}  {}: {}", terminal(&cause.path), cause.kind, terminal(&cause.reason));
            format!("{}{}", line, cure.unwrap_or_default())
        });
    }
}

fn selected(page: &mut Page, selection: &Selection, buckets: &Buckets, length: Length) {
    let reasons = length.at_most(if selection.impacted.len() > 12 { 1 } else { 3 });
    for (title, specs) in [("Must-run", &buckets.must_run), ("Should-run", &buckets.should_run)] {
        if !specs.is_empty() {
            page.heading(title, "");
            page.list(specs, length.at_most(25), |spec| impacted(spec, reasons));
        }
    }
    run_all_causes(page, selection, length.at_most(10));
    if let Some(note) = super::safety_net_note(selection, buckets) {
        page.heading("Safety Net", &note);
        page.list(&buckets.safety_net, length.at_most(10), |spec| terminal(spec).into_owned());
    }
    for (title, specs) in [("Run by run-all alone", &buckets.run_all), ("Put back", &buckets.restored)] {
        if !specs.is_empty() {
            page.heading(title, &count(specs.len(), "spec"));
            page.list(specs, if selection.run_all { length.at_most(10) } else { usize::MAX }, |spec| {
                terminal(spec).into_owned()
            });
        }
    }
}

fn impacted(spec: &Impacted, limit: usize) -> String {
    let mut entry = spec_line(spec);
    // One reason of each kind says more than several of the strongest kind.
    let mut reasons: Vec<&Reason> = spec.reasons.iter().collect();
    reasons.sort_by_key(|reason| {
        let first = spec.reasons.iter().find(|other| other.signal == reason.signal);
        first.is_some_and(|first| !std::ptr::eq(first, *reason))
    });
    for reason in reasons.into_iter().take(limit) {
        entry = format!("{entry}\n    {}", reason_line(reason));
    }
    if spec.reasons.len() > limit {
        entry = format!("{entry} {DIM}(+{} more){DIM:#}", spec.reasons.len() - limit);
    }
    entry
}

/// `e2e/checkout.spec.ts  High`.
pub(super) fn spec_line(spec: &Impacted) -> String {
    let (style, note) = (confidence_style(spec.confidence), if spec.repeat_heal { "  repeat-heal" } else { "" });
    format!("{}  {style}{}{style:#}{note}", terminal(&spec.spec), level(spec.confidence))
}

/// `test-id "pay-now" from src/Pay.tsx, at e2e/pages/checkout.ts:4`.
pub(super) fn reason_line(reason: &Reason) -> String {
    let chain = chain(reason).join(" → ");
    let value = if reason.value == reason.changed { String::new() } else { format!(" \"{}\"", reason.value) };
    format!(
        "{}{} {DIM}from{DIM:#} {}{DIM}, at {}{DIM:#}",
        reason.signal,
        terminal(&value),
        terminal(&chain),
        terminal(&reason.at)
    )
}

fn confidence_style(confidence: Confidence) -> Style {
    match confidence {
        Confidence::High => AnsiColor::Green.on_default(),
        Confidence::Medium => AnsiColor::Yellow.on_default(),
        Confidence::Low => DIM,
    }
}

fn change_scope(page: &mut Page, selection: &Selection, length: Length) {
    page.heading("Change Scope", &super::scope_summary(&selection.scope));
    page.list(&selection.scope.changed, length.at_most(15), |file| {
        let path = file.old_path.as_ref().map_or_else(|| file.path.clone(), |old| format!("{old} → {}", file.path));
        noted(&format!("{:<8} {path}", file.status), &super::side_note(file))
    });
    page.line(format!("  {DIM}{}{DIM:#}", terminal(&selection.scope.precision)));
}

fn impact_map(page: &mut Page, selection: &Selection, length: Length) {
    if selection.map.is_empty() {
        return;
    }
    page.heading("Impact Map", "");
    page.list(&selection.map, length.at_most(15), |row| {
        let specs = match row.specs.as_slice() {
            _ if row.reaches_all => "every spec".to_owned(),
            [] => "no spec".to_owned(),
            specs if specs.len() > length.at_most(3) => count(specs.len(), "spec"),
            specs => specs.iter().map(|link| link.spec.as_str()).collect::<Vec<_>>().join(", "),
        };
        format!("{} → {}", terminal(&row.source), terminal(&specs))
    });
    page.list(&selection.places, length.at_most(8), |reached| {
        let place = format!("{} {}", reached.place.kind, reached.place.route);
        noted(&place, if reached.covered { "" } else { "no spec reaches it" })
    });
    page.list(&selection.shared_components, length.at_most(5), |component| {
        noted(&format!("shared component {}", component.path), &format!("on {}", count(component.screens, "screen")))
    });
}

pub(super) fn traceability(page: &mut Page, selection: &Selection, length: Length) {
    let Some(matrix) = &selection.traceability else { return };
    page.heading("Requirements", &format!("from the traceability matrix {}", matrix.file));
    page.list(&matrix.requirements, length.at_most(25), |requirement| {
        let specs = requirement.specs.iter().map(|spec| format!("\n    {}", terminal(spec)));
        let manual = requirement.manual.iter().map(|test| format!("\n    {}", noted(test, "manual")));
        noted(&requirement.name, &requirement.reason) + &specs.chain(manual).collect::<String>()
    });
    page.list(&matrix.unmatched, length.at_most(10), |row| {
        format!("{DIM}line {}: {} matches no spec{DIM:#}", row.line, terminal(&row.test))
    });
}

fn gate(page: &mut Page, selection: &Selection, length: Length) {
    if !selection.coverage_gap.is_empty() {
        page.heading("Coverage Gap", "");
        let (general, particular): (Vec<_>, Vec<_>) =
            selection.coverage_gap.iter().partition(|gap| gap.kind == "static");
        page.list(&particular, length.at_most(10), |gap| terminal(&gap.message).into_owned());
        page.list(&general, usize::MAX, |gap| terminal(&gap.message).into_owned());
    }
    let scope = &selection.scope;
    page.heading(&format!("Confidence Level: {}", level(scope.confidence)), super::confidence_note(scope));
    page.heading("Human Review Gate", "");
    for (title, sentences) in super::review_lists(&selection.review) {
        for (index, sentence) in sentences.iter().enumerate() {
            page.line(format!("  {DIM}{:<14}{DIM:#}{}", if index == 0 { title } else { "" }, terminal(sentence)));
        }
    }
}
