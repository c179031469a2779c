//! The report, in text and in Markdown.

use crate::support::Repo;
use crate::support::teashop::*;

const CHANGE: [&str; 4] = ["query", "--files", "parts/Pay.tsx", "parts/Price.tsx"];

fn report(repo: &Repo, args: &[&str], format: &str) -> String {
    let outcome = repo.run(&[args, &["--format", format]].concat());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    outcome.stdout
}

/// Each `##` heading with what follows it.
fn sections(markdown: &str) -> Vec<(&str, &str)> {
    markdown.split("\n## ").skip(1).map(|section| section.split_once('\n').unwrap()).collect()
}

#[test]
fn markdown_has_every_section_in_order() {
    let markdown = report(&shop(), &CHANGE, "markdown");
    let expected: [(&str, &[&str]); 10] = [
        ("Executive Summary", &["3 of 5 specs", "2 skipped"]),
        ("Change Scope", &["Precision", "changed throughout", "`parts/Pay.tsx`"]),
        ("Impact Map", &["| Screen |", "`/checkout`", "| Shared component |", "| Source | Specs |"]),
        ("Must-run", &[CHECKOUT, "`pay-now`", "e2e/checkout.spec.ts:4"]),
        ("Should-run", &[CART]),
        ("Safety Net", &[SMOKE]),
        ("Skip", &[LOGIN, "rejects a wrong password", SEARCH]),
        ("Coverage Gap", &["login, search", "Static tracing cannot see"]),
        ("Confidence Level", &["High"]),
        ("Human Review Gate", &["### Facts", "### Observations", "### Assumptions", "### Unknowns"]),
    ];
    let sections = sections(&markdown);
    assert_eq!(sections.iter().map(|section| section.0).collect::<Vec<_>>(), expected.map(|section| section.0));
    for ((_, text), (_, parts)) in sections.iter().zip(expected) {
        assert_holds(text, parts);
    }
}

#[test]
fn a_changed_endpoint_that_no_spec_reaches_is_in_the_map_and_the_gap() {
    let repo = shop();
    repo.write("app/api/stock/route.ts", "export const GET = () => Response.json([]);");
    let markdown = report(&repo, &["query"], "markdown");
    assert_holds(&markdown, &["| Runs everything |", "| Endpoint |", "/api/stock`", "No spec reaches the endpoint"]);
}

#[test]
fn every_spec_is_in_exactly_one_bucket() {
    let repo = shop();
    for files in [&["parts/Pay.tsx", "app/page.tsx"], &["parts/Price.tsx", "worker/mail.py"]] {
        let markdown = report(&repo, &[&["query", "--files"][..], files].concat(), "markdown");
        let buckets = ["Must-run", "Should-run", "Safety Net", "Run by run-all alone", "Skip"];
        for spec in ALL {
            let holders =
                sections(&markdown).into_iter().filter(|(title, text)| buckets.contains(title) && text.contains(spec));
            assert_eq!(holders.count(), 1, "{spec} in:\n{markdown}");
        }
    }
}

#[test]
fn text_gives_the_count_first_and_the_same_facts_without_colour() {
    let text = report(&shop(), &[&CHANGE[..], &["--full"]].concat(), "text");
    assert!(text.starts_with("3 of 5 specs to run: 1 must-run, 1 should-run, 1 Safety Net\n"), "{text}");
    assert_holds(&text, &["test-id \"pay-now\" from parts/Pay.tsx", "parts/Pay.tsx → e2e/checkout.spec.ts"]);
    assert_holds(&text, &["Skip", "Change Scope", "Coverage Gap", "Confidence Level: High", "Facts", "Unknowns"]);
    assert!(!text.contains('\x1b'));
}

#[test]
fn without_full_the_text_has_each_specs_best_reason_and_only_this_changes_gaps() {
    let repo = shop();
    let text = report(&repo, &["query", "--files", "parts/Pay.tsx", "app/admin/page.tsx"], "text");
    assert!(text.lines().count() <= 22, "{text}");
    assert_holds(&text, &["test-id \"pay-now\" from parts/Pay.tsx", "No spec reaches the screen /admin", "--full"]);
    assert!(!text.contains("Static tracing") && !text.contains("Assumptions"), "{text}");
    assert_holds(&report(&repo, &["review", "--yes", "--files", "parts/Pay.tsx"], "text"), &["Skip", "Assumptions"]);
}

#[test]
fn five_hundred_impacted_specs_stay_readable() {
    let repo = shop();
    for number in 0..500 {
        repo.write(&format!("e2e/orders/paying-for-an-order-{number:03}.spec.ts"), repo.read(CHECKOUT));
    }
    assert!(report(&repo, &CHANGE, "text").lines().count() <= 20);
    assert!(report(&repo, &CHANGE, "markdown").len() < 65_536);
    for format in ["text", "markdown"] {
        assert_holds(&report(&repo, &[&CHANGE[..], &["--full"]].concat(), format), &["paying-for-an-order-499"]);
    }
}

#[test]
fn awkward_paths_and_titles_stay_text() {
    let repo = shop();
    let title = "a | b `c` <img src=x> [d](e) @team \\x1b[31m";
    repo.write("e2e/a|b`c<b>\x1b[2J.spec.ts", repo.read(LOGIN).replace("rejects a wrong password", title));
    for format in ["text", "markdown"] {
        assert!(!report(&repo, &CHANGE, format).contains('\x1b'));
    }
    assert!(!repo.run(&["specs"]).stdout.contains('\x1b'));
    let markdown = report(&repo, &CHANGE, "markdown");
    let row = markdown.lines().find(|line| line.starts_with("| <code>e2e/a")).unwrap();
    assert_holds(row, &[r"e2e/a\|b\`c&lt;b&gt;", r"a \| b \`c\` &lt;img src=x&gt; \[d\](e) `@team`"]);
    assert_eq!(row.replace("\\|", "").matches('|').count(), 3);
    assert!(!markdown.contains("<img") && !markdown.contains("<b>"));
}
