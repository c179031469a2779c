//! `audit --log`: many runs, summed up.

use serde_json::{Value, json};

use crate::support::teashop::{assert_holds, assert_refused};
use crate::support::{Outcome, Repo, column, strings};

const CART: &str = "e2e/cart.spec.ts";
const LOG: [&str; 2] = ["--log", "../log"];

/// The example app, and a CI that tests each push to it with real Playwright and audits the run.
struct Week {
    repo: Repo,
    /// What each run took, and how much of that the skipped specs did.
    seconds: Vec<(f64, f64)>,
}

impl Week {
    fn push(&mut self, subject: &str, edits: &[(&str, &str, &str)]) -> Outcome {
        let repo = &self.repo;
        let before = repo.git(&["rev-parse", "HEAD"]);
        edits.iter().for_each(|(file, old, new)| repo.edit(file, old, new));
        repo.commit(subject);
        let report = repo.playwright(&["--reporter=json", "--retries=1", "--workers=1"]);
        repo.write("../report.json", &report.stdout);
        let variables = [("CI", "true"), ("CI_COMMIT_BRANCH", "main"), ("CI_COMMIT_BEFORE_SHA", &before)];
        let query = repo.run_with(&variables, &["query", "--format", "json"]).json();
        let skipped = column(&query["skipped"], "spec");
        let (report, is_skipped) = (report.json(), |file: &str| skipped.contains(&format!("e2e/{file}").as_str()));
        self.seconds.push((seconds(&report, |_| true), seconds(&report, is_skipped)));
        repo.run_with(&variables, &[&["audit", "../report.json", "--format", "json"], &LOG[..]].concat())
    }
}

fn seconds(report: &Value, is_counted: impl Fn(&str) -> bool) -> f64 {
    let files = report["suites"].as_array().unwrap().iter().filter(|file| is_counted(file["file"].as_str().unwrap()));
    let tries = files.flat_map(|file| file["specs"][0]["tests"][0]["results"].as_array().unwrap());
    tries.map(|attempt| attempt["duration"].as_f64().unwrap() / 1000.0).sum()
}

#[test]
#[ignore = "needs chromium"]
fn a_week_of_ci_is_summed_up() {
    let repo = Repo::example();
    // The planted miss: the team has declared inert a file that the cart reads.
    repo.write("e2e-impact.toml", "inert = ['src/teas.ts']");
    repo.edit("playwright.config.ts", "testDir: 'e2e',", "testDir: 'e2e', expect: { timeout: 3000 },");
    let stumble = "if (test.info().retry === 0 && existsSync('../busy')) throw new Error('busy');";
    repo.edit("e2e/catalog.spec.ts", "  await page.goto", &format!("  {stumble}\n  await page.goto"));
    repo.edit("e2e/catalog.spec.ts", "import { expect", "import { existsSync } from 'node:fs';\nimport { expect");
    repo.commit("Adopt");
    let mut week = Week { repo, seconds: Vec::new() };

    week.repo.write("../busy", "");
    let monday = week.push("Reword", &[("src/screens/Login.tsx", "<label>", "<h1>Account</h1><label>")]);
    assert_eq!((monday.code, strings(&monday.json()["flaky"])), (0, vec!["e2e/catalog.spec.ts"]), "{monday:?}");
    std::fs::remove_file(week.repo.root.join("../busy")).unwrap();

    let tuesday = week.push("Raise a price", &[("src/teas.ts", "450", "475")]);
    assert_eq!((tuesday.code, strings(&tuesday.json()["missed"])), (1, vec![CART]), "{tuesday:?}");

    let wednesday = week.push("Reword again", &[("src/screens/Login.tsx", "<h1>Account", "<h1>Your account")]);
    let answer = wednesday.json();
    assert_eq!((wednesday.code, strings(&answer["missed"]), strings(&answer["already_red"])), (0, vec![], vec![CART]));

    let edits = [("src/teas.ts", "475", "450"), ("src/screens/Login.tsx", "Check your inbox", "Sent")];
    let thursday = week.push("Lower it, and break signing in", &edits);
    assert_eq!((thursday.code, strings(&thursday.json()["failed"])), (0, vec!["e2e/login.spec.ts"]), "{thursday:?}");

    let friday = week.push("Mend signing in", &[("src/screens/Login.tsx", "<p>Sent", "<p>Check your inbox")]);
    assert_eq!(strings(&friday.json()["failed"]), [""; 0]);

    let summary = &week.repo.json(&[&["audit", "--budget", "1"], &LOG[..]].concat())["log"];
    let counts = ["runs", "failures", "already_red", "flaky", "partial"].map(|key| summary[key].as_u64().unwrap());
    assert_eq!(counts, [5, 2, 1, 1, 0], "{summary}");
    for way in ["safe", "budgeted"] {
        assert_eq!((column(&summary[way]["misses"], "spec"), &summary[way]["false_greens"]), (vec![CART], &json!(1)));
    }
    let (total, saved) = week.seconds.iter().fold((0.0, 0.0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
    let figure = |value: &Value| value.as_f64().unwrap();
    assert!((figure(&summary["total_seconds"]) - total).abs() < 0.01, "{total}: {summary}");
    assert!(saved > 0.0 && (figure(&summary["safe"]["saved_seconds"]) - saved).abs() < 0.01, "{saved}: {summary}");
    assert!(figure(&summary["budgeted"]["saved_seconds"]) > saved, "{summary}");
    assert_holds(&week.repo.run(&[&["audit"], &LOG[..]].concat()).stdout, &["5 runs", "2 failures", CART]);
}

const SUITE: &str = "
//- e2e-impact.toml
safety_net = []
quarantine = ['@flaky']
//- cypress.config.ts
export default { e2e: {} };
//- cypress/e2e/a.cy.ts
it('one', () => {});
//- cypress/e2e/b.cy.ts
it('one', () => {});
//- cypress/e2e/c.cy.ts
it('one', () => {});";

/// Audits a run of HEAD against its parent. Each spec has a passing test of a minute, and `failing` has `spec:title`.
fn audit_head(repo: &Repo, failing: &[&str]) -> Outcome {
    let suite = |spec: &str| {
        let titles = failing.iter().filter_map(|failure| failure.strip_prefix(&format!("{spec}:")));
        let failures: String = titles.map(|title| format!("<testcase name='{title}'><failure/></testcase>")).collect();
        format!("<testsuite name='{spec}.cy.ts'><testcase name='opens' time='60'/>{failures}</testsuite>")
    };
    repo.write("../report.xml", format!("<testsuites>{}</testsuites>", ["a", "b", "c"].map(suite).concat()));
    repo.run(&[&["audit", "../report.xml", "--base", "HEAD^"], &LOG[..]].concat())
}

fn commit_to(repo: &Repo, specs: &[&str]) {
    specs.iter().for_each(|spec| repo.edit(&format!("cypress/e2e/{spec}.cy.ts"), "('one", "('one more"));
    repo.commit("Edit");
}

fn summary(repo: &Repo, budget: &str) -> Value {
    repo.json(&[&["audit", "--budget", budget], &LOG[..]].concat())["log"].clone()
}

#[test]
fn only_the_same_tests_red_on_the_very_base_excuse_a_failure() {
    let repo = Repo::new(SUITE);
    let mut codes = Vec::new();
    for failing in [&["c:one"][..], &["c:one"], &["c:one", "c:two"], &["c:one", "b:is @flaky"]] {
        commit_to(&repo, &["a"]);
        codes.push(audit_head(&repo, failing).code);
    }
    commit_to(&repo, &["a"]);
    commit_to(&repo, &["a"]);
    codes.push(audit_head(&repo, &["c:one"]).code);
    assert_eq!(codes, [1, 0, 1, 0, 1]);
}

#[test]
fn a_later_run_can_excuse_an_earlier_miss_and_a_repeated_audit_adds_nothing() {
    let repo = Repo::new(SUITE);
    commit_to(&repo, &["a"]);
    assert_eq!([audit_head(&repo, &["c:one"]).code, audit_head(&repo, &["c:one"]).code], [1, 1]);
    assert_eq!(summary(&repo, "1")["runs"], 1);
    audit_head(&repo, &[]);
    let summary = summary(&repo, "1");
    assert_eq!((&summary["runs"], &summary["flaky"], &summary["safe"]["misses"]), (&json!(2), &json!(1), &json!([])));
}

#[test]
fn any_budget_can_be_tried_on_the_runs_so_far() {
    let repo = Repo::new(SUITE);
    commit_to(&repo, &["a", "b"]);
    assert_eq!(audit_head(&repo, &["a:one", "b:one"]).code, 0);
    for (budget, missed, saved) in [("33%", 1, 120.0), ("90s", 1, 120.0), ("2", 0, 60.0)] {
        let effect = &summary(&repo, budget)["budgeted"];
        let found = (effect["misses"].as_array().unwrap().len(), &effect["saved_seconds"], &effect["false_greens"]);
        assert_eq!(found, (missed, &json!(saved), &json!(0)), "{budget}");
    }
}

#[test]
fn a_time_budget_does_not_know_how_long_a_failure_will_take() {
    let repo = Repo::new(SUITE);
    commit_to(&repo, &["a"]);
    audit_head(&repo, &[]);
    commit_to(&repo, &["a"]);
    let timed_out = "<testsuite name='a.cy.ts'><testcase name='opens' time='900'><failure/></testcase></testsuite>";
    repo.write("../report.xml", timed_out);
    repo.run(&[&["audit", "../report.xml", "--base", "HEAD^"], &LOG[..]].concat());
    let summary = summary(&repo, "90s");
    assert_eq!((&summary["failures"], &summary["budgeted"]["misses"]), (&json!(1), &json!([])));
}

#[test]
fn a_log_that_cannot_be_read_is_never_a_clean_record() {
    let repo = Repo::new(SUITE);
    let sum_up = || repo.run(&[&["audit"], &LOG[..]].concat());
    assert_refused(&sum_up(), &["cannot read the log"]);
    repo.write("../log/notes.txt", "");
    assert_refused(&sum_up(), &["holds no run"]);
    repo.write("../log/audit-1.json", "{\"schema\": 1, \"id\"");
    assert_refused(&sum_up(), &["audit-1.json is no entry"]);
    repo.write("../log/audit-1.json", "{\"schema\": 2}");
    assert_refused(&sum_up(), &["newer e2e-impactd"]);
}
