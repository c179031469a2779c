//! Test code that runs later than it stands, or that a runner is handed in passing.

use super::fixture::Change::{Edit, File};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, check, check_probe};

#[test]
fn a_hook_that_runs_afterwards_reads_what_the_tests_left() {
    let spec = |body: &str| format!("//- e2e/probe.spec.ts\nimport {{ test }} from '@playwright/test';\n{body}");
    let hook = "let left; test.afterEach(async ({ page }) => { await left?.undo(page); });";
    let test = "test('pays', async () => { left = { undo: (page) => page.goto('/cart') }; });";
    check_probe(PLAYWRIGHT, &spec(&format!("{hook}\n{test}")), &["cart"]);
    check_probe(PLAYWRIGHT, &spec(&format!("test.describe('till', () => {{ {hook}\n{test} }});")), &["cart"]);
}

#[test]
fn fixtures_may_be_made_in_a_loop() {
    let spec = "//- e2e/probe.spec.ts
import { test as base } from '@playwright/test';
const made = {};
for (const name of ['till', 'desk']) made[name] = async ({ page }, use) => { await page.goto('/cart'); await use(); };
base.extend(made)('pays', async ({ till }) => {});";
    check_probe(PLAYWRIGHT, spec, &["cart"]);
}

#[test]
fn cypress_calls_a_visits_handlers_and_what_it_is_asked_to_require() {
    check_probe(
        CYPRESS,
        "//+ probe\ncy.visit({ url: '/login', onLoad() { cy.visit('/cart'); } });",
        &["cart", "login"],
    );
    let helper = "//- cypress/support/pay.js\nexport const pay = () => cy.visit('/cart');";
    check_probe(CYPRESS, &format!("{helper}\n//+ probe\nCypress.require('../support/pay').pay();"), &["cart"]);
}

#[test]
fn cypress_may_run_a_command_at_once_and_read_a_fixture_in_an_encoding() {
    let fixture = "//- cypress/support/e2e.ts
Cypress.Commands.add('seed', () => 'rows');
//- cypress/fixtures/user.json
{}
//+ cart /cart
cy.now('seed');
//+ login /login
cy.intercept('/me', { fixture: 'user.json,null' });
//+ account /account
cy.fixture('user');";
    let rows = [
        (Edit("cypress/support/e2e.ts", "rows", "more"), "cart"),
        (File("cypress/fixtures/user.json"), "account login"),
    ];
    check(&[CYPRESS, NEXT, fixture], &rows);
}

#[test]
fn a_visit_goes_to_the_path_that_a_task_yields() {
    let config = |task: &str| {
        format!(
            "//- cypress.config.ts
export default {{ e2e: {{ setupNodeEvents(on) {{ on('task', {{ link: {task} }}); }} }} }};
//+ probe\ncy.task('link').then((url) => cy.visit(url));"
        )
    };
    let reaching_the_account =
        |config: &str, specs| check(&[CYPRESS, NEXT, config], &[(File("app/account/page.tsx"), specs)]);
    reaching_the_account(&config("() => find().then((id) => `/cart?id=${id}`)"), "account");
    reaching_the_account(&config("(kind) => kind ? '/cart' : '/login'"), "account");
    reaching_the_account(&config("() => '/cart', ...others"), "account probe");
    let stored = config("() => store.path || '/cart', keep: (given) => Object.assign(store, given)");
    reaching_the_account(&stored.replace("export default", "const store = {};\nexport default"), "account probe");
    reaching_the_account(&config("(kind) => kind ? '/cart' : find()"), "account probe");
    reaching_the_account(&config("() => '/cart'").replace("k').then", "k').then(other).then"), "account probe");
}

#[test]
fn a_test_starts_once_its_whole_group_has_been_read() {
    for group in [
        "it('pays', () => open()); const open = () => cy.visit('/cart');",
        "let path = '/cart'; it('pays', () => cy.visit(target)); let target; before(() => { target = path; });",
    ] {
        let spec = format!(
            "//- cypress/e2e/probe.cy.ts\ndescribe('shop', () => {{ beforeEach(() => cy.visit('/')); {group} }});"
        );
        check_probe(CYPRESS, &spec, &["cart"]);
    }
}
