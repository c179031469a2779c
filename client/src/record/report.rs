//! What a recording measured and what it did not, as text.

use e2e_impactd_proto::record::{Recorded, Side};
use e2e_impactd_proto::wording::{count, some};

use crate::escape::terminal;
use crate::page::{BOLD, DIM, Page, noted};

const SPECS_NAMED: usize = 3;

pub fn text(recorded: &Recorded) -> String {
    let mut page = Page::default();
    let complete = recorded.specs.iter().filter(|spec| spec.complete).count();
    let (specs, file) = (count(recorded.specs.len(), "spec"), terminal(&recorded.file));
    page.line(format!("{BOLD}Recorded {specs}, {complete} in full{BOLD:#}  {DIM}{file}{DIM:#}"));
    page.heading("Measured", "");
    for measured in &recorded.measured {
        let side = match measured.side {
            Side::Browser => "the browser",
            Side::Node => "Node.js",
            Side::Python => "Python",
        };
        let (functions, files) = (count(measured.functions, "function"), count(measured.files, "file"));
        page.line(format!("  {functions} of {files} in {side}"));
    }
    if recorded.measured.is_empty() {
        page.line("  none of the repository's code");
    }
    if !recorded.not_measured.is_empty() {
        page.heading("Not measured", "");
    }
    for flaw in &recorded.not_measured {
        page.line(format!("  {}", noted(&flaw.message, &some(&flaw.specs, SPECS_NAMED))));
        page.line(format!("    {}", terminal(&flaw.cure)));
    }
    page.into_text()
}
