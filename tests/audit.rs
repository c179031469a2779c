//! `audit`: a full run's reports against the selection.

use serde_json::json;

use crate::support::teashop::{assert_refused, utf16};
use crate::support::{Outcome, Repo, column, strings};

const PLAYWRIGHT: &str = "
//- playwright.config.ts
export default { testDir: 'e2e', retries: 1, workers: 1, reporter: [
  ['json', { outputFile: '../report.json' }], ['junit', { outputFile: '../report.xml' }],
] };
//- e2e-impact.toml
safety_net = []
//- e2e/login.spec.ts
import { test, expect } from '@playwright/test';
test.describe('signing in', () => { test('is broken', () => { expect(1).toBe(2); }); });
//- e2e/admin/login.spec.ts
import { test, expect } from '@playwright/test';
test('is expected to fail', () => { test.fail(); expect(1).toBe(2); });
test.skip('is skipped', () => {});
//- e2e/cart.spec.ts
import { test, expect } from '@playwright/test';
test('is flaky', async ({}, { retry }) => { await new Promise((done) => setTimeout(done, 20)); expect(retry).toBe(1); });";

const CYPRESS: &str = "
//- e2e-impact.toml
safety_net = []
//- web/cypress.config.ts
export default { e2e: {} };
//- web/cypress/e2e/cart.cy.ts
it('adds', () => {});
//- web/cypress/e2e/login.cy.ts
it('signs in', () => {});";

/// As the reporter that Cypress bundles writes it.
fn cypress_report(spec: &str, seconds: u32, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests">
  <testsuite name="Root Suite" tests="0" file="cypress/e2e/{spec}.cy.ts"></testsuite>
  <testsuite name="The shop" tests="1">
    <testcase name="The shop works" time="{seconds}.000" classname="works">{body}</testcase>
  </testsuite>
</testsuites>"#
    )
}

fn audit(repo: &Repo, report: &str, changed: &str) -> Outcome {
    repo.run(&["audit", report, "--format", "json", "--files", changed])
}

#[test]
fn real_playwright_reports_show_the_miss() {
    let repo = Repo::with_playwright(PLAYWRIGHT);
    assert_eq!(repo.playwright(&[]).code, 1);
    for report in ["../report.json", "../report.xml"] {
        let missed = audit(&repo, report, "e2e/admin/login.spec.ts");
        assert_eq!(missed.code, 1, "{missed:?}");
        let answer = missed.json();
        assert_eq!(strings(&answer["failed"]), ["e2e/login.spec.ts"]);
        assert_eq!(strings(&answer["missed"]), ["e2e/login.spec.ts"]);
        assert_eq!(strings(&answer["misses"][0]["tests"]), ["signing in › is broken"]);
        assert!(answer["saved_seconds"].as_f64().unwrap() > 0.0, "{answer}");

        let caught = audit(&repo, report, "e2e/login.spec.ts");
        assert_eq!((caught.code, &caught.json()["missed"]), (0, &json!([])));
    }
    assert_eq!(strings(&audit(&repo, "../report.json", "e2e/cart.spec.ts").json()["flaky"]), ["e2e/cart.spec.ts"]);

    let from_ci = repo.read("../report.json").replace(repo.root.to_str().unwrap(), "/builds/shop");
    repo.write("../report.json", from_ci);
    let text = repo.run(&["audit", "../report.json", "--files", "e2e/cart.spec.ts"]).stdout;
    assert!(text.starts_with("The selection would have missed 1 of 1 failed spec."), "{text}");
}

#[test]
fn cypress_writes_a_report_for_each_spec() {
    let repo = Repo::new(CYPRESS);
    repo.write("../results/a.xml", cypress_report("cart", 10, ""));
    repo.write(
        "../results/b.xml",
        format!("\u{feff}{}", cypress_report("login", 30, "<failure/>").replace('\n', "\r\n")),
    );
    let answer = audit(&repo, "../results", "web/cypress/e2e/cart.cy.ts").json();
    assert_eq!(strings(&answer["missed"]), ["web/cypress/e2e/login.cy.ts"]);
    assert_eq!((&answer["saved_seconds"], &answer["total_seconds"]), (&json!(30.0), &json!(40.0)));

    let partial = audit(&repo, "../results/a.xml", "web/cypress/e2e/cart.cy.ts").json();
    assert_eq!(column(&partial["warnings"], "kind"), ["partial-run"]);
    assert_eq!(strings(&partial["unreported"]), ["web/cypress/e2e/login.cy.ts"]);
}

#[test]
fn a_report_that_proves_nothing_is_never_a_pass() {
    let repo = Repo::new(CYPRESS);
    let cases = [
        (cypress_report("gone", 1, "<failure/>"), "gone.cy.ts, which is not a spec"),
        (cypress_report("cart", 1, "<skipped/>"), "no result"),
        (cypress_report("cart", 1, "")[..150].to_owned(), "not a JUnit report"),
        ("<html></html>".to_owned(), "not a JUnit report"),
        (r#"{"suites": [], "errors": [{"message": "The server did not start"}]}"#.to_owned(), "did not start"),
        (String::new(), "../report is not"),
    ];
    for (report, cause) in cases {
        repo.write("../report", &report);
        let outcome = audit(&repo, "../report", "web/cypress/e2e/cart.cy.ts");
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{report}: {outcome:?}");
    }
}

#[test]
fn a_failure_that_two_suites_could_own_needs_a_config() {
    let twin = CYPRESS.replace("web/", "admin/");
    let repo = Repo::new(&format!("{CYPRESS}{twin}"));
    repo.write("../report.xml", cypress_report("login", 1, "<error/>"));
    let ambiguous = audit(&repo, "../report.xml", "web/cypress/e2e/login.cy.ts");
    assert!(ambiguous.code == 2 && ambiguous.stderr.contains("--config"), "{ambiguous:?}");
    let chosen =
        ["audit", "../report.xml", "--config", "admin/cypress.config.ts", "--files", "web/cypress/e2e/login.cy.ts"];
    assert_eq!(repo.run(&chosen).code, 1);
}

const LOGIN: &str = "web/cypress/e2e/login.cy.ts";
const CART: &str = "web/cypress/e2e/cart.cy.ts";

/// As mochawesome writes it under Cypress, which names the file on the outermost suite only.
fn mochawesome(spec: &str, state: &str) -> String {
    let test = json!({ "title": "works", "fullTitle": "The shop works", "duration": 30_000, "state": state });
    let inner = json!({ "title": "The shop", "file": "", "fullFile": "", "tests": [test], "suites": [] });
    let file = format!("cypress\\e2e\\{spec}.cy.ts");
    json!({ "stats": {}, "results": [false, { "file": file, "fullFile": file, "tests": [], "suites": [inner] }] })
        .to_string()
}

#[test]
fn reports_are_read_as_their_writers_and_shells_leave_them() {
    let repo = Repo::new(CYPRESS);
    let named = |name: &str| {
        format!(r#"<testsuite name="{name}"><testcase name="works" time="30,0"><failure/></testcase></testsuite>"#)
    };
    let reports = [
        cypress_report("login", 30, "<failure message='\u{1b}[31mred\u{0}'>&#27;[39m &#x1B; &#10;</failure>"),
        named("Chrome - login.cy.ts"),
        named("[firefox] › cypress/e2e/login.cy.ts"),
        named("login.cy.ts (Edge 120.0)"),
        r#"<testsuite name="login.cy.ts" time="30"><error message="it does not compile"/></testsuite>"#.to_owned(),
        mochawesome("login", "failed"),
        format!("\n> shop@1.0.0 e2e\n> cypress run\n\n{}", mochawesome("login", "failed")),
    ];
    for report in reports {
        for bytes in [report.clone().into_bytes(), utf16(&report)] {
            repo.write("../report", bytes);
            let outcome = audit(&repo, "../report", CART);
            assert_eq!(outcome.code, 1, "{report}: {outcome:?}");
            let answer = outcome.json();
            assert_eq!((strings(&answer["missed"]), &answer["saved_seconds"]), (vec![LOGIN], &json!(30.0)), "{report}");
        }
    }
}

#[test]
fn a_folder_stands_for_every_report_below_it_and_each_result_counts_once() {
    let repo = Repo::new(CYPRESS);
    repo.write("../all/junit.xml", cypress_report("cart", 10, ""));
    repo.write("../all/shard-2/junit.xml", cypress_report("login", 30, "<failure/>"));
    repo.write("../all/shard-2/mochawesome.json", mochawesome("login", "failed"));
    repo.write("../all/merged.json", mochawesome("login", "failed"));
    repo.write("../all/coverage.xml", "<coverage/>");
    let outcome = audit(&repo, "../all", CART);
    assert_eq!((strings(&outcome.json()["missed"]), &outcome.json()["total_seconds"]), (vec![LOGIN], &json!(40.0)));
    assert!(outcome.stderr.contains("coverage.xml"), "{outcome:?}");

    repo.write("../all/shard-3/cut-short.json", &mochawesome("login", "failed")[..120]);
    assert_refused(&audit(&repo, "../all", CART), &["cut-short.json is not a mochawesome report"]);
}
