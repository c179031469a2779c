//! A Gherkin feature reaches what the definitions of its own steps do.

use super::fixture::Change::{Delete, Edit, File};
use super::fixture::{NEXT, app, check};
use crate::support::strings;

const BDD: &str = "//- playwright.config.ts
export default { projects: [{ testDir: 'e2e' }, { testDir: defineBddConfig({ features: 'flows', steps: 'steps/*.ts' }) }] };
//- steps/fixtures.ts
import { createBdd, test as base } from 'playwright-bdd';
class Till { constructor(page) { this.page = page; } async open() { await this.page.goto('/cart'); } }
const test = base.extend({ till: async ({ page }, use) => { await use(new Till(page)); } });
export const { Given, When, Before } = createBdd(test);
//- steps/shop.ts
import { Given, When } from './fixtures';
Given('I open/visit the {string} page(s)', async ({ page }, name) => { await page.goto(`/${name}`); });
When(/^I pay (\\d+) euros?$/, async ({ till }) => { await till.open(); });
When('I rest', async ({ page }) => { await page.waitForTimeout(5); });";

fn feature(name: &str, steps: &[&str]) -> String {
    format!("//- flows/{name}.feature\nFeature: {name}\n  Scenario: it works\n    * {}", steps.join("\n    * "))
}

#[test]
fn steps_get_their_arguments_and_fixtures() {
    let (signs, pays) =
        (feature("signs", &["I visit the 'login' page", "I rest"]), feature("pays", &["I pay 3 euros"]));
    check(
        &[NEXT, BDD, &signs, &pays],
        &[
            (File("app/login/page.tsx"), "login signs"),
            (File("app/cart/page.tsx"), "cart pays"),
            (Edit("steps/shop.ts", "Timeout(5)", "Timeout(6)"), "signs"),
            (Edit("steps/shop.ts", "I rest", "I relax"), "signs"),
            (Edit("steps/fixtures.ts", "'/cart'", "'/cart?new'"), "pays"),
            (Edit("flows/signs.feature", "login", "account"), "signs"),
            (Delete("steps/shop.ts"), "pays signs"),
        ],
    );
}

#[test]
fn backgrounds_rules_and_examples_count_however_the_file_is_saved() {
    let tour = "\u{feff}# language: de
@smoke
Funktionalität: Rundgang
  Grundlage:
    Angenommen I open the \"login\" page

  Regel: jede Seite
    # A comment.
    Szenariogrundriss: eine Seite
      Wenn I open the \"<name>\" page
      Beispiele:
        | name    |
        | account |";
    for text in [tour.to_owned(), tour.replace('\n', "\r\n"), tour.replace('\n', "\r"), tour.replace("  ", "\u{a0}")] {
        let tour = format!("//- flows/tour.feature\n{text}");
        let rows = [("login", "login tour"), ("account", "account tour"), ("cart", "cart")];
        let rows = rows.map(|(screen, specs)| (format!("app/{screen}/page.tsx"), specs));
        check(&[NEXT, BDD, &tour], &rows.each_ref().map(|(page, specs)| (File(page), *specs)));
        let specs = app(&[NEXT, BDD, &tour]).json(&["specs", "--no-daemon"]);
        assert_eq!(strings(&specs["specs"][4]["tags"]), ["@smoke"]);
    }
}

#[test]
fn a_hook_counts_for_every_feature() {
    let hook = "//- steps/hooks.ts
import { Before } from './fixtures';
Before({ tags: '@till' }, async ({ till }) => { await till.open(); });";
    let signs = feature("signs", &["I open the 'login' page"]);
    check(
        &[NEXT, BDD, hook, &signs],
        &[(File("app/cart/page.tsx"), "cart signs"), (File("app/account/page.tsx"), "account")],
    );
}

#[test]
fn a_step_that_cannot_be_placed_may_go_anywhere() {
    let signs = feature("signs", &["I open the 'login' page"]);
    let with =
        |definition: &str| format!("//- steps/more.ts\nimport {{ Given }} from './fixtures';\n{definition}\n{signs}");
    let cases = [
        feature("signs", &["I open the 'login' page", "a library's step"]),
        "//- flows/signs.feature\nFeature: signs\n  Scenario: broken\n    Given I rest\n    | stray".to_owned(),
        with("Given(/^I open the (?!x)/, async () => {});"),
        with("Given(`I open ${process.env.WHAT}`, async () => {});"),
        with("Given('I open the {screen} page', async ({ page }, screen) => { await page.goto(screen.path); });"),
    ];
    for case in cases {
        check(&[NEXT, BDD, &case], &[(File("app/account/page.tsx"), "account signs")]);
    }
    check(
        &[NEXT, BDD, &with("Given(/^I close (?!x)/, async () => {});")],
        &[(File("app/account/page.tsx"), "account")],
    );
}

#[test]
fn cypress_steps_take_text_and_call_each_other() {
    let cucumber = "//- cypress.config.ts
export default { e2e: { specPattern: 'cypress/e2e/*.feature' } };
//- cypress/support/step_definitions/shop.ts
import { Given, Step } from '@badeball/cypress-cucumber-preprocessor';
Given('I open {word}', (path) => cy.visit(path));
Given('I go to', (path) => cy.visit(path));
Given('I sign in', function () { Step(this, 'I open /login'); });
//- cypress/e2e/signs.feature
Feature: signs
  Scenario: in
    Given I sign in
//- cypress/e2e/pays.feature
Feature: pays
  Scenario: all
    Given I go to
      \"\"\"
      /cart
      \"\"\"";
    check(&[NEXT, cucumber], &[(File("app/login/page.tsx"), "login signs"), (File("app/cart/page.tsx"), "cart pays")]);
}

fn with_steps(code: &str) -> String {
    format!("//- steps/more.ts\nimport {{ Given }} from './fixtures';\n{code}")
}

#[test]
fn a_step_may_name_test_data() {
    let steps = with_steps(
        "Given('I send {string}', async ({ page }, file) => { await page.getByLabel('File').setInputFiles(file); });
Given('I send these', async ({ page }, files) => {});
Given('I send the sample', async ({ page }) => { await page.getByLabel('File').setInputFiles('flows/data/tea.csv'); });
//- flows/data/tea.csv\ngreen",
    );
    let features = [
        feature("plain", &["I send the sample"]),
        feature("quoted", &["I send 'flows/data/tea.csv'"]),
        feature("table", &["I send these\n | tea.csv |"]),
        feature("idle", &["I rest"]),
    ];
    let change = Edit("flows/data/tea.csv", "green", "black");
    check(&[NEXT, BDD, &steps, &features.join("\n")], &[(change, "plain quoted table")]);
}

#[test]
fn a_click_on_what_a_steps_data_names_may_go_anywhere() {
    let cases = [
        (
            "'I pick', async ({ page }, rows) => { await page.getByText(rows.raw()[0][0]).click(); }",
            "I pick\n | Shop |",
        ),
        ("'I pick {word}', async ({ page }, item) => { await page.getByText(startCase(item)).click(); }", "I pick tea"),
        ("'I pick {item}', async ({ page }, item) => { await page.locator(item).click(); }", "I pick tea"),
        ("/^I pick ((a|b)c) (.*)$/, async ({ page }, code, name) => {}", "I pick ac tea"),
        ("'I pick', async function () { await this.shop.pick(); }", "I pick"),
    ];
    for (definition, step) in cases {
        let (steps, picks) =
            (with_steps(&format!("Given({definition});")), feature("picks", &["I open the 'login' page", step]));
        check(&[NEXT, BDD, &steps, &picks], &[(File("app/account/page.tsx"), "account picks")]);
    }
    let (hook, rests) =
        (with_steps("import { BeforeScenario } from 'playwright-bdd/decorators';"), feature("rests", &["I rest"]));
    check(&[NEXT, BDD, &hook, &rests], &[(File("app/account/page.tsx"), "account rests")]);
}

#[test]
fn such_a_click_runs_no_other_definition_and_needs_such_data() {
    let steps = with_steps(
        "Given('I pick', async ({ page }, rows) => { await page.getByText(rows.raw()[0][0]).click(); });
Given('I sign in', async ({ page }) => { await page.getByText(process.env.PROVIDER).click(); });
Given('I wait', async ({ page }) => { await page.waitForTimeout(111); });",
    );
    let features = [
        feature("picks", &["I open the 'login' page", "I pick\n | Shop |"]),
        feature("signs", &["I sign in", "I open the 'login' page"]),
        feature("waits", &["I open the 'login' page", "I wait"]),
    ];
    let file = steps.lines().find_map(|line| line.strip_prefix("//- ")).unwrap();
    check(
        &[NEXT, BDD, &steps, &features.join("\n")],
        &[(Edit(file, "111", "222"), "waits"), (File("app/account/page.tsx"), "account picks")],
    );
}

#[test]
fn a_world_is_this_and_each_test_has_its_own_fixtures() {
    let world = "//- steps/world.ts
import { createBdd, test as base } from 'playwright-bdd';
const till = async ({ page }, use) => { await use({ open: () => page.goto('/login') }); };
const { Given } = createBdd(base.extend({ till }), { worldFixture: 'till' });
Given('I go in', async function () { await this.open(); });";
    let features = [feature("enters", &["I go in"]), feature("pays", &["I pay 3 euros"])].join("\n");
    let rows = [("login", "enters login pays"), ("cart", "cart enters pays"), ("account", "account")];
    let rows = rows.map(|(screen, specs)| (format!("app/{screen}/page.tsx"), specs));
    check(&[NEXT, BDD, world, &features], &rows.each_ref().map(|(page, specs)| (File(page), *specs)));
}
