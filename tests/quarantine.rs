//! `quarantine`: tests that `run` runs and reports, and does not fail for.

use crate::support::teashop::assert_holds;
use crate::support::{Outcome, Repo};

const SETTINGS: &str = "\n//- e2e-impact.toml\nsafety_net = []\nquarantine = ['@flaky', 'e2e/legacy', 'old.cy.ts']";

fn spec(tests: &str) -> String {
    format!("import {{ test }} from '@playwright/test';\nconst fail = () => {{ throw new Error('red'); }};\n{tests}")
}

fn run(repo: &Repo, runner_arguments: &[&str]) -> Outcome {
    repo.run(&[&["run", "--yes", "--all", "--"], runner_arguments].concat())
}

#[test]
fn only_the_failures_of_quarantined_tests_are_forgiven() {
    let repo =
        Repo::with_playwright(&format!("{SETTINGS}\n//- e2e/legacy/a.spec.ts\n{}", spec("test('is old', fail);")));
    let quarantined = "test('pays', { tag: '@flaky' }, fail);
test.describe('refunds @flaky', () => { test('by card', fail); });";
    repo.write("e2e/pay.spec.ts", spec(&format!("{quarantined}\ntest('opens', () => {{}});")));
    let outcome = run(&repo, &[]);
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert_holds(&outcome.stdout, &["3 failed", "1 passed"]);
    assert_holds(&outcome.stderr, &["3 quarantined tests failed", "e2e/pay.spec.ts › pays"]);

    let not_forgiven: [(&str, &[&str]); 5] = [
        ("test('opens @flaky-soon', fail);", &[]),
        ("test.describe.serial('in turn', () => { test('first @flaky', fail); test('second', () => {}); });", &[]),
        ("test('opens', () => {});", &["--max-failures=1"]),
        ("test('opens', () => { if (!test.info().retry) fail(); });", &["--retries=1", "--fail-on-flaky-tests"]),
        ("fail();", &[]),
    ];
    for (test, arguments) in not_forgiven {
        repo.write("e2e/pay.spec.ts", spec(&format!("{quarantined}\n{test}")));
        assert_eq!(run(&repo, arguments).code, 1, "{test}");
    }
}

/// Cypress's binary is a separate download, so a script stands for it, which fails for the specs named `old`.
#[test]
fn cypress_runs_its_quarantined_specs_apart() {
    let repo = Repo::new(&format!(
        "//- .gitignore\nnode_modules\n//- cypress.config.ts\nexport default {{ e2e: {{}} }};{SETTINGS}
//- cypress/e2e/old.cy.ts
it('is old', () => {{}});
//- cypress/e2e/cart.cy.ts
it('adds', () => {{}});
//- cypress/e2e/pay.cy.ts
it('pays', {{ tags: '@flaky' }}, () => {{}});
it('opens', () => {{}});"
    ));
    let script = "#!/bin/sh\necho \"$*\"\ncase \"$*\" in *old.cy*) exit 1;; esac\ntest ! -e ../red\n";
    repo.write_program("node_modules/.bin/cypress", script);
    let outcome = run(&repo, &[]);
    let starts = "run --spec=cypress/e2e/cart.cy.ts,cypress/e2e/pay.cy.ts\nrun --spec=cypress/e2e/old.cy.ts\n";
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, starts), "{outcome:?}");
    assert_holds(&outcome.stderr, &["quarantined specs failed", "cypress/e2e/pay.cy.ts", "path"]);
    repo.write("../red", "");
    assert_eq!(run(&repo, &[]).code, 1);
}
