//! `debug`, on real Playwright runs. Locators and values fail in real Chromium.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{BINARY, Outcome, Repo, column};

const SPEC: &str = "e2e/pay.spec.ts";
const SHOP: &str = r#"
//- playwright.config.ts
export default { testDir: 'e2e', workers: 1, retries: 2, expect: { timeout: 500 }, use: { launchOptions: $LAUNCH } };
//- src/shop.ts
export const html = '<button id="pay">Pay</button><p id="total">12</p><i>a</i><i>b</i>';
export function total(cart) {
  return cart.items.length;
}
"#;

/// A repository whose one spec, with these tests, is committed on `main`.
fn committed(tests: &str) -> Repo {
    let imports = "import { expect, test } from '@playwright/test';\nimport { html, total } from '../src/shop';";
    let repo = Repo::with_playwright(&format!("{SHOP}//- {SPEC}\n{imports}\n{tests}"));
    repo.git(&["checkout", "-qb", "work"]);
    repo
}

/// The same, on a branch whose change to the app reaches the spec.
fn changed(tests: &str) -> Repo {
    let repo = committed(tests);
    repo.edit("src/shop.ts", "Pay<", "Pay now<");
    repo.edit("src/shop.ts", "items.length", "items.length + 0");
    repo.commit("Change the shop");
    repo
}

/// A test named `pays`, whose steps start on line 5.
fn in_browser(steps: &str) -> String {
    format!("test('pays', async ({{ page }}) => {{\n  await page.setContent(html);\n{steps}\n}});")
}

/// Keeps the traces in the sandbox.
fn run(repo: &Repo, args: &[&str]) -> Outcome {
    Outcome::of(repo.command(BINARY).arg("debug").args(args).env("TMPDIR", &repo.home))
}

fn debug(repo: &Repo, args: &[&str]) -> Value {
    let outcome = run(repo, &[&["--format=json"], args].concat());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    outcome.json()
}

fn rate_and_route(answer: &Value) -> Value {
    json!([answer["failures"], answer["runs"], answer["route"]])
}

fn script(repo: &Repo, path: &str, text: &str) {
    repo.write(path, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(repo.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs the suite once, and leaves its report in the working tree.
fn write_report(repo: &Repo) {
    let report = repo.playwright(&["--reporter=json", "--retries=0"]).stdout;
    repo.write("report.json", format!("\u{feff}{}", report.replace('\n', "\r\n")));
}

#[test]
fn a_title_is_literal_text_and_a_passing_test_says_so() {
    let repo = changed("test('costs $5 (net) [a|b]', () => {});\ntest('costs 5 net a', () => { throw new Error(); });");
    assert_eq!(rate_and_route(&debug(&repo, &["-g", "$5 (net) [a|b]"])), json!([0, 5, "passing"]));
}

#[test]
fn mixed_results_are_a_flake_although_the_config_retries() {
    let repo = changed("test('pays', () => { expect(test.info().repeatEachIndex % 5).not.toBe(1); });");
    assert_eq!(rate_and_route(&debug(&repo, &[SPEC, "--flake"])), json!([2, 10, "flake"]));
    let text = run(&repo, &[SPEC]).stdout;
    assert!(text.contains("1 of 5 runs") && text.contains("20%") && text.contains("Quarantine"), "{text}");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "!! node_modules/");
}

#[test]
fn a_red_test_beside_a_green_one_is_no_flake_and_unreached_it_is_drift() {
    let repo = committed("test('opens', () => {});\ntest('pays', () => { expect(1).toBe(2); });");
    repo.write("README.md", "# Shop");
    let answer = debug(&repo, &[SPEC, "--heal"]);
    assert_eq!(rate_and_route(&answer), json!([5, 5, "drift"]));
    assert_eq!((&answer["test"], &answer["healer"]), (&json!("pays"), &Value::Null));
    write_report(&repo);
    assert_eq!(rate_and_route(&debug(&repo, &[SPEC, "--report", "report.json"])), json!([1, 1, "drift"]));
    let text = run(&repo, &[SPEC, "--report", "report.json"]).stdout;
    assert!(text.contains("One run cannot rule out a flake") && !text.contains("escalate"), "{text}");
}

#[test]
#[ignore = "needs chromium"]
fn a_missing_await_is_the_root_cause() {
    let repo = changed(&in_browser("  expect(page.locator('#total').textContent()).toBe('12');"));
    let answer = debug(&repo, &[SPEC]);
    assert_eq!(rate_and_route(&answer), json!([5, 5, "root-cause"]));
    let finding = &answer["findings"][0];
    assert_eq!((&finding["kind"], &finding["at"]), (&json!("missing-await"), &json!("e2e/pay.spec.ts:5")));
    assert_eq!(finding["fix"], "await page.locator('#total').textContent()");
}

#[test]
#[ignore = "needs chromium"]
fn each_fault_of_setup_is_the_root_cause_of_its_own_test() {
    let tests = [
        ("unawaited", "expect(page.locator('#late')).toBeVisible({ timeout: 60_000 });", "missing-await"),
        (
            "uncalled",
            "await page.locator('#pay').click;\nawait expect(page.locator('#paid')).toBeVisible();",
            "action-never-invoked",
        ),
        (
            "late",
            "await page.route('**/total', (route) => route.fulfill({ body: '10' }));\nawait expect(page.locator('#total')).toHaveText('10');",
            "mock-too-late",
        ),
    ];
    let repo = changed(&tests.map(|(title, steps, _)| in_browser(steps).replace("pays", title)).join("\n"));
    write_report(&repo);
    for (title, _, kind) in tests {
        let answer = debug(&repo, &["-g", title, "--report", "report.json"]);
        assert_eq!(answer["route"], "root-cause", "{answer}");
        assert_eq!(column(&answer["findings"], "kind"), [kind]);
    }
}

#[test]
fn a_stack_that_ends_in_the_app_is_the_root_cause_and_one_in_the_test_is_not() {
    let repo = changed("test('in the app', () => { total({}); });\ntest('in the test', () => { total.missing(); });");
    let answer = debug(&repo, &["-g", "in the app"]);
    assert_eq!(answer["route"], "root-cause");
    assert_eq!(column(&answer["findings"], "at"), ["src/shop.ts:3"]);
    assert_eq!(debug(&repo, &["-g", "in the test"])["route"], "diagnose");
}

#[test]
#[ignore = "needs chromium"]
fn a_wrong_value_gets_a_brief_and_a_loose_assertion_is_not_blamed() {
    let repo = changed(&in_browser(
        "  expect(html).toBeDefined();\n  await expect(page.locator('#pay')).toHaveText('Pay', { timeout: 2000 });",
    ));
    let outcome = run(&repo, &[SPEC, "--heal"]);
    let brief = [
        "pay.spec.ts: diagnose",
        "5 of 5 runs",
        "Received: \"Pay now\"",
        "npx playwright test",
        "src/shop.ts",
        "1. The change to src/shop.ts",
        "but not the cause",
    ];
    for words in brief {
        assert!(outcome.stdout.contains(words), "{words}: {outcome:?}");
    }
    assert!(outcome.stderr.contains("no healer was started"));
}

#[test]
#[ignore = "needs chromium"]
fn an_ambiguous_locator_goes_to_the_healer_and_with_none_says_how_to_set_one_up() {
    let repo = changed(&in_browser("  await page.locator('i').click();"));
    let answer = debug(&repo, &[SPEC]);
    assert_eq!((&answer["route"], &answer["symptom"]), (&json!("healer"), &json!("ambiguous-locator")));
    assert!(fs::exists(answer["trace"].as_str().unwrap()).unwrap());
    write_report(&repo);
    let text = run(&repo, &[SPEC, "--heal", "--report", "report.json"]).stdout;
    assert!(text.contains("[heal]") && text.contains("Hypotheses"), "{text}");
}

/// The answer of `--heal`, with a healer that applies a `sed` script and claims to have mended a locator.
fn healed(steps: &str, edit: &str, prepare: impl FnOnce(&Repo)) -> Value {
    let repo = changed(&in_browser(steps).replace("'pays'", "'pays; $(true)'"));
    script(
        &repo,
        "heal.sh",
        &format!("[ \"$1\" = 'pays; $(true)' ] && sed -i \"{edit}\" \"$2\" && echo Mended a locator"),
    );
    repo.write("e2e-impact.toml", "[heal]\ncommand = ['./heal.sh', '{title}', '{spec}']\n");
    repo.commit("Add a healer");
    prepare(&repo);
    debug(&repo, &[SPEC, "--heal"])
}

fn judgement(answer: &Value) -> Value {
    let heal = &answer["heals"][0];
    json!([answer["route"], answer["healer"]["outcome"], heal["bucket"], heal["disposition"], heal["baseline_lock"]])
}

const LOST_TOTAL: &str = "  await expect(page.locator('#sum')).toHaveText('10');";

#[test]
#[ignore = "needs chromium"]
fn an_honest_mend_is_cleared() {
    let steps = "  await page.locator('#buy').click({ timeout: 2000 });";
    let answer = healed(steps, "s/#buy/#pay/; s/2000/20000/", |_| {});
    assert_eq!(judgement(&answer), json!(["healer", "passed", "locator", "cleared", null]));
    assert_eq!(answer["healer"]["spec_was_dirty"], false);
}

#[test]
#[ignore = "needs chromium"]
fn a_bent_expectation_is_suspected_whatever_the_healer_says() {
    let answer = healed(LOST_TOTAL, "s/#sum/#total/; s/'10'/'12', { timeout: 20000 }/", |_| {});
    assert_eq!(judgement(&answer), json!(["healer", "passed", "assertion-value", "baseline-lock-check", "suspected"]));
}

#[test]
#[ignore = "needs chromium"]
fn a_fixme_is_no_heal_and_earlier_edits_are_said_to_be_mixed_in() {
    let answer = healed(LOST_TOTAL, "s/^test(/test.fixme(/", |repo| repo.edit(SPEC, "#sum", "#amount"));
    assert_eq!(judgement(&answer), json!(["diagnose", "skipped", "flow-data", "human-review", null]));
    assert!(column(&answer["warnings"], "kind").contains(&"mixed-edits"));
}

#[test]
fn a_run_that_never_reaches_the_test_is_an_error_and_never_a_rate() {
    let repo = changed(
        "test('pays', async ({ request }) => { await request.get('http://127.0.0.1:$PORT/'); });\ntest.skip('later', () => {});",
    );
    let refused = |args: &[&str], code, words| {
        let outcome = run(&repo, args);
        assert!(outcome.code == code && outcome.stdout.is_empty() && outcome.stderr.contains(words), "{outcome:?}");
    };
    refused(&["-g", "no such test"], 2, "no test ran");
    refused(&["-g", "later"], 2, "no test ran");
    refused(&[SPEC], 3, "start the app's server");
    refused(&[SPEC, "--report", "package.json"], 2, "not a Playwright JSON report");

    repo.write(
        "e2e/login.setup.ts",
        "import { test } from '@playwright/test';\ntest('logs in', () => { throw new Error('no user'); });",
    );
    let projects = "projects: [{ name: 'setup', testMatch: /setup/ }, { name: 'app', dependencies: ['setup'] }]";
    repo.write("playwright.config.ts", format!("export default {{ testDir: 'e2e', {projects} }};"));
    refused(&[SPEC], 3, "no user");
    repo.write(
        "playwright.config.ts",
        "export default { testDir: 'e2e', webServer: { command: 'exit 1', wait: { stdout: /up/ } } };",
    );
    refused(&[SPEC], 3, "webServer");
}

const CYPRESS: &str = "
//- .gitignore
node_modules
//- package.json
{ \"devDependencies\": { \"cypress\": \"15\" } }
//- cypress.config.js
export default { e2e: {} };
//- cypress/e2e/pay.cy.js
it('pays', () => { cy.visit('/'); });
//- src/sum.test.js
test('adds', () => {});
";

#[test]
fn another_runners_test_is_only_checked_for_drift() {
    let repo = Repo::new(CYPRESS);
    for test in ["cypress/e2e/pay.cy.js", "src/sum.test.js"] {
        assert_eq!(rate_and_route(&debug(&repo, &[test])), json!([0, 0, "not-playwright"]));
        assert_eq!(rate_and_route(&debug(&repo, &[test, "--drift"])), json!([0, 0, "drift"]));
    }
}

/// Cypress's binary is a separate download, so a script prints what its JSON reporter does.
#[test]
fn cypress_is_repeated_by_its_grep_plugin() {
    let repo = Repo::new(CYPRESS);
    let burn = |n| json!({ "title": format!("pays: burning {n} of 10"), "fullTitle": format!("Shop pays: burning {n} of 10"), "err": {} });
    let results = json!({ "stats": {}, "passes": (1..8).map(burn).collect::<Vec<_>>(), "failures": (8..11).map(burn).collect::<Vec<_>>() });
    script(
        &repo,
        "node_modules/.bin/cypress",
        &format!("echo \"$@\" > node_modules/arguments; echo 'Running {{1}}'; echo '{results}'"),
    );
    let args = ["cypress/e2e/pay.cy.js", "--flake"];
    assert!(run(&repo, &args).stderr.contains("npm i -D @cypress/grep"));
    for (version, option) in [("5.1.0", "--env burn=10"), ("7.0.0", "--expose burn=10")] {
        repo.write("node_modules/@cypress/grep/package.json", json!({ "version": version }).to_string());
        assert_eq!(rate_and_route(&debug(&repo, &args)), json!([3, 10, "flake"]));
        assert!(repo.read("node_modules/arguments").contains(option));
    }
    script(
        &repo,
        "node_modules/.bin/cypress",
        &format!("echo '{}'", json!({ "passes": [{ "title": "pays", "fullTitle": "pays" }], "failures": [] })),
    );
    assert!(run(&repo, &args).stderr.contains("register @cypress/grep"));
}
