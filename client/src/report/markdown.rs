//! The report for a pull request comment.

use e2e_impactd_proto::query::{Impacted, MapSource, Selection};
use e2e_impactd_proto::terms::{PlaceKind, Reason};
use e2e_impactd_proto::wording::count;

use super::{Buckets, chain, level};
use crate::escape::{markdown as prose, markdown_code as code};
use crate::page::Length;

/// GitHub refuses a longer comment.
const COMMENT_LIMIT: usize = 65_536;
/// A longer table is folded away.
const OPEN_ROWS: usize = 15;

/// Gives up reasons first, and rows only after that, until the report fits in a comment.
pub fn markdown(selection: &Selection, length: Length) -> String {
    let mut report = String::new();
    for (rows, details) in [(usize::MAX, 5), (usize::MAX, 1), (200, 1), (100, 1), (40, 1), (10, 1)] {
        let mut writer = Writer { text: String::new(), rows: length.at_most(rows), details: length.at_most(details) };
        writer.report(selection);
        report = writer.text;
        if report.len() <= length.at_most(COMMENT_LIMIT) {
            break;
        }
    }
    report
}

struct Writer {
    text: String,
    /// The most rows in a table or list.
    rows: usize,
    /// The most items in a cell.
    details: usize,
}

impl Writer {
    fn report(&mut self, selection: &Selection) {
        let buckets = Buckets::of(selection);
        self.text.push_str("# E2E regression selection\n");
        self.summary(selection, &buckets);
        self.change_scope(selection);
        self.impact_map(selection);
        self.buckets(selection, &buckets);
        if !selection.coverage_gap.is_empty() {
            self.block("## Coverage Gap");
            self.list(&selection.coverage_gap, |gap| prose(&gap.message));
        }
        self.block("## Confidence Level");
        self.block(format!("**{}**: {}.", level(selection.scope.confidence), super::confidence_note(&selection.scope)));
        self.block("## Human Review Gate");
        for (title, sentences) in super::review_lists(&selection.review) {
            self.block(format!("### {title}"));
            self.list(sentences, |sentence| prose(sentence));
        }
        if !selection.leaves_nothing_out() {
            self.block("This is a recommendation. Confirm it, or put specs back, with `e2e-impactd review`.");
        }
    }

    fn summary(&mut self, selection: &Selection, buckets: &Buckets) {
        self.block("## Executive Summary");
        let (headline, skipped) = (buckets.headline(selection), selection.skipped.len());
        self.block(format!("**{headline}.** {skipped} skipped. Confidence: {}.", level(selection.scope.confidence)));
        if let Some(note) = super::time_note(selection) {
            self.block(note);
        }
        self.table(["Runs everything", "Kind", "Why"], &selection.run_all_causes, |cause| {
            let cure = cause.cure.as_ref().map(|cure| format!("<br>{}", prose(cure))).unwrap_or_default();
            [code(&cause.path), cause.kind.to_string(), prose(&cause.reason) + &cure]
        });
        self.list(&selection.warnings, |warning| format!("Warning: {}", prose(&warning.message)));
    }

    fn change_scope(&mut self, selection: &Selection) {
        let scope = &selection.scope;
        self.block("## Change Scope");
        self.block(format!("Input: {}.", prose(&super::scope_summary(scope))));
        self.block(format!("Precision: {}", prose(&scope.precision)));
        self.table(["File", "Status", "Side"], &scope.changed, |file| {
            let from = file.old_path.as_ref().map(|old| format!(" from {}", code(old))).unwrap_or_default();
            [code(&file.path), format!("{}{from}", file.status), prose(&super::side_note(file))]
        });
    }

    fn impact_map(&mut self, selection: &Selection) {
        if selection.map.is_empty() && selection.traceability.is_none() {
            return;
        }
        let details = self.details;
        self.block("## Impact Map");
        self.block(match selection.map_source {
            MapSource::Code => "Traced through the code and the suite's own names.",
            MapSource::Names => "Drawn from the suite's own names.",
            MapSource::Matrix => "Drawn from the traceability matrix, as well as from the suite.",
        });
        for (kind, title) in [(PlaceKind::Screen, "Screen"), (PlaceKind::Endpoint, "Endpoint")] {
            let places: Vec<_> = selection.places.iter().filter(|reached| reached.place.kind == kind).collect();
            self.table([title, "Affected by", "Reached by a spec"], &places, |reached| {
                let covered = if reached.covered { "yes" } else { "**no**" };
                [code(&reached.place.route), cell(&reached.changed, details, |path| code(path)), covered.to_owned()]
            });
        }
        self.table(["Shared component", "Screens"], &selection.shared_components, |component| {
            [code(&component.path), component.screens.to_string()]
        });
        self.table(["Source", "Specs"], &selection.map, |row| {
            let specs = match row.specs.as_slice() {
                _ if row.reaches_all => "every spec".to_owned(),
                [] => "no spec".to_owned(),
                specs => cell(specs, details, |link| format!("{} ({})", code(&link.spec), level(link.confidence))),
            };
            [code(&row.source), specs]
        });
        let Some(matrix) = &selection.traceability else { return };
        self.table(["Requirement", "Why", "Specs", "Manual test cases"], &matrix.requirements, |requirement| {
            let specs = cell(&requirement.specs, details, |spec| code(spec));
            let manual = cell(&requirement.manual, usize::MAX, |test| prose(test));
            [prose(&requirement.name), prose(&requirement.reason), specs, manual]
        });
        self.table(["Matrix row that matches no spec", "Requirement", "Line"], &matrix.unmatched, |row| {
            [prose(&row.test), prose(&row.requirement), row.line.to_string()]
        });
    }

    fn buckets(&mut self, selection: &Selection, buckets: &Buckets) {
        let details = self.details;
        for (title, specs) in [("Must-run", &buckets.must_run), ("Should-run", &buckets.should_run)] {
            if !specs.is_empty() {
                self.block(format!("## {title}"));
                self.table(["Spec", "Confidence", "Why"], specs, |spec| {
                    [spec_name(spec), level(spec.confidence).to_owned(), cell(&spec.reasons, details, reason)]
                });
            }
        }
        if let Some(note) = super::safety_net_note(selection, buckets) {
            self.block("## Safety Net");
            self.block(format!("Runs for every change: {note}."));
            self.list(&buckets.safety_net, |spec| code(spec));
        }
        for (title, specs) in [("Run by run-all alone", &buckets.run_all), ("Put back", &buckets.restored)] {
            if !specs.is_empty() {
                self.block(format!("## {title}"));
                self.list(specs, |spec| code(spec));
            }
        }
        let waiting = selection.over_budget();
        if !waiting.is_empty() {
            self.block("## Deferred");
            self.block(format!("These are {}. The likeliest to fail come first.", super::DEFERRED_NOTE));
            self.table(["Spec", "Why it may fail"], &waiting, |ranked| [code(&ranked.spec), prose(&ranked.why)]);
        }
        if !selection.already_run.is_empty() {
            self.block("## Already run");
            self.block(format!("These are {}.", super::ALREADY_RUN_NOTE));
            self.list(&selection.already_run, |spec| code(spec));
        }
        if !selection.skipped.is_empty() {
            self.block("## Skip");
            self.table(["Spec", "Why"], &selection.skipped, |skip| [code(&skip.spec), prose(&skip.reason)]);
        }
    }

    fn block(&mut self, text: impl AsRef<str>) {
        self.text.extend(["\n", text.as_ref(), "\n"]);
    }

    fn list<T>(&mut self, items: &[T], entry: impl Fn(&T) -> String) {
        self.folded("", items, |item| format!("- {}", entry(item)));
    }

    fn table<T, const N: usize>(&mut self, header: [&str; N], items: &[T], cells: impl Fn(&T) -> [String; N]) {
        let header = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(N));
        self.folded(&header, items, |item| format!("| {} |", cells(item).join(" | ")));
    }

    fn folded<T>(&mut self, header: &str, items: &[T], line: impl Fn(&T) -> String) {
        if items.is_empty() {
            return;
        }
        let is_long = items.len() > OPEN_ROWS;
        if is_long {
            self.block(format!("<details><summary>{}</summary>", count(items.len(), "row")));
        }
        self.block(format!("{header}{}", items.iter().take(self.rows).map(line).collect::<Vec<_>>().join("\n")));
        if items.len() > self.rows {
            self.block(format!("… and {} more, which `--full` lists.", items.len() - self.rows));
        }
        if is_long {
            self.block("</details>");
        }
    }
}

fn cell<T>(items: &[T], limit: usize, entry: impl Fn(&T) -> String) -> String {
    let more = (items.len() > limit).then(|| format!("and {} more", items.len() - limit));
    items.iter().take(limit).map(entry).chain(more).collect::<Vec<_>>().join("<br>")
}

fn spec_name(spec: &Impacted) -> String {
    code(&spec.spec) + if spec.repeat_heal { " (repeat-heal)" } else { "" }
}

fn reason(reason: &Reason) -> String {
    let chain: Vec<_> = chain(reason).into_iter().map(code).collect();
    let value = if reason.value == reason.changed { String::new() } else { format!(" {}", code(&reason.value)) };
    format!("{}{value} from {}, at {}", reason.signal, chain.join(" → "), code(&reason.at))
}
