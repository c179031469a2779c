//! Specs are found as their runner would find them.

use serde_json::{Value, json};

use super::fixture::Change::File;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, answer, app, check as check_changes, check_probe, package};
use crate::support::{Repo, column};

/// A repository of these configs, in which each of the files holds a test.
fn repo(configs: &str, files: &[&str]) -> Repo {
    let file = |path: &&str| {
        let is_playwright = configs.contains("playwright.config") && !path.contains("cypress/");
        let import = if is_playwright { "import { test } from '@playwright/test';" } else { "const test = it;" };
        format!("\n//- {path}\n{import}\ntest('works', () => {{}});")
    };
    let tests: String = files.iter().map(file).collect();
    Repo::new(&format!("//- package.json\n{{}}\n{configs}{tests}"))
}

#[track_caller]
fn check(configs: &str, specs: &[&str], others: &[&str]) -> Value {
    let found = repo(configs, &[specs, others].concat()).json(&["specs", "--no-daemon"]);
    assert_eq!(column(&found["specs"], "path"), specs);
    found["specs"].clone()
}

fn playwright(config: &str) -> String {
    format!(
        "//- playwright.config.ts\nimport {{ defineConfig }} from '@playwright/test';
export default defineConfig({config});"
    )
}

fn cypress(config: &str) -> String {
    format!(
        "//- cypress.config.js\nconst {{ defineConfig }} = require('cypress');
module.exports = defineConfig({config});"
    )
}

#[test]
fn playwright_has_defaults() {
    check(
        &playwright("{}"),
        &["a.spec.ts", "b.spec.tsx", "deep/c.test.js", "deep/d.spec.mjs"],
        &["helper.ts", "e.cy.ts"],
    );
}

#[test]
fn test_dir_keeps_unit_tests_out() {
    check(&playwright("{ testDir: './tests/e2e' }"), &["tests/e2e/a.test.ts"], &["src/b.spec.ts", "tests/e2e/lib.ts"]);
}

#[test]
fn test_match_takes_globs_patterns_and_lists() {
    let (specs, others) = (["e2e/a.e2e.ts", "e2e/deep/b.e2e.ts"], ["e2e/c.spec.ts"]);
    for matcher in
        ["'*.e2e.ts'", "'**/*.e2e.{ts,js}'", r"/.*\.e2e\.ts/", r"['a.e2e.ts', /b\.e2e/]", "'**/*.@(e2e|flow).ts'"]
    {
        check(&playwright(&format!("{{ testDir: 'e2e', testMatch: {matcher} }}")), &specs, &others);
    }
}

#[test]
fn test_ignore_removes_specs() {
    for matcher in ["'**/old/**'", r"/old\//", "['b.spec.ts']"] {
        let config = playwright(&format!("{{ testDir: 'e2e', testIgnore: {matcher} }}"));
        check(&config, &["e2e/a.spec.ts"], &["e2e/old/b.spec.ts"]);
    }
}

#[test]
fn projects_have_their_own_specs() {
    let config = playwright(
        r"{ testDir: 'e2e', projects: [
          { name: 'api', testMatch: /e2e\/api\/.*\.spec\.ts/ },
          { name: 'ui', testMatch: /e2e\/(?!api\/).*\.spec\.ts/ },
          { name: 'phone', testDir: 'phone' },
        ] }",
    );
    let specs = check(&config, &["e2e/api/a.spec.ts", "e2e/b.spec.ts", "phone/c.spec.ts"], &[]);
    let projects: Vec<_> = specs.as_array().unwrap().iter().map(|spec| spec["projects"].clone()).collect();
    assert_eq!(projects, [json!(["api"]), json!(["ui"]), json!(["phone"])]);
}

#[test]
fn setup_and_teardown_files_are_not_specs() {
    let config = playwright(
        r"{ testDir: 'e2e', projects: [
          { name: 'auth', testMatch: /.*\.setup\.ts/, teardown: 'sweep' },
          { name: 'sweep', testMatch: /.*\.teardown\.ts/ },
          { name: 'chromium', dependencies: ['auth'] },
        ] }",
    );
    check(&config, &["e2e/a.spec.ts"], &["e2e/auth.setup.ts", "e2e/db.teardown.ts"]);
}

#[test]
fn a_config_may_be_built_from_variables_and_imports() {
    let configs = "//- playwright.config.ts
import path from 'node:path';
import { shared } from './config/shared';
const folder = 'flows';
const config: PlaywrightTestConfig = { ...shared, testDir: path.join(__dirname, folder) };
export default config;
//- config/shared.ts
export const shared = { testMatch: '**/*.flow.ts' };";
    check(configs, &["flows/a.flow.ts"], &["flows/b.spec.ts", "src/c.flow.ts"]);
}

#[test]
fn a_computed_value_warns_and_widens() {
    let repo = repo(&playwright("{ testDir: pickFolder(process.argv) }"), &["e2e/a.spec.ts", "other/b.spec.ts"]);
    assert_eq!(column(&repo.json(&["specs", "--no-daemon"])["specs"], "path"), ["e2e/a.spec.ts", "other/b.spec.ts"]);
    let warnings = answer(&repo, File("e2e/a.spec.ts"))["warnings"].to_string();
    assert!(warnings.contains("testDir") && warnings.contains("playwright.config.ts"), "{warnings}");
}

#[test]
fn a_computed_pattern_of_cypress_takes_features_and_leaves_playwrights_specs() {
    let found = |dependencies: &[&str]| {
        let files = "//- checkout.feature\nFeature: Checkout\n//- cypress/e2e/a.cy.ts\n//+ b /";
        let repo = app(&[PLAYWRIGHT, &cypress("{ e2e: { specPattern: pick() } }"), &package(dependencies), files]);
        let specs = repo.json(&["specs", "--no-daemon"]);
        let rows = column(&specs["specs"], "path").into_iter().zip(column(&specs["specs"], "framework"));
        rows.map(|(path, framework)| format!("{path} {framework}")).collect::<Vec<_>>()
    };
    let all = ["checkout.feature cypress", "cypress/e2e/a.cy.ts cypress", "e2e/b.spec.ts playwright"];
    assert_eq!(found(&["@playwright/test", "@badeball/cypress-cucumber-preprocessor"]), all);
    assert_eq!(found(&["@playwright/test"]), all[1..]);
}

#[test]
fn both_sides_of_a_condition_count() {
    let config = playwright("{ testDir: process.env.CI ? 'full' : 'quick' }");
    check(&config, &["full/a.spec.ts", "quick/b.spec.ts"], &[]);
    let config = playwright("{ testDir: 'e2e', testIgnore: process.env.CI ? '**/slow/**' : [] }");
    check(&config, &["e2e/a.spec.ts", "e2e/slow/b.spec.ts"], &[]);
}

#[test]
fn several_configs_and_both_runners_share_a_repository() {
    let configs = format!(
        "{}\n{}\n//- playwright.smoke.config.ts\nexport default {{ testDir: 'e2e/smoke' }};
//- admin/playwright.config.js\nmodule.exports = {{ testDir: 'checks' }};",
        playwright("{ testDir: 'e2e' }"),
        cypress("{ e2e: {} }")
    );
    let specs = check(&configs, &["admin/checks/a.spec.js", "cypress/e2e/b.cy.js", "e2e/smoke/c.spec.ts"], &[]);
    assert_eq!(column(&specs, "framework"), ["playwright", "cypress", "playwright"]);
    assert_eq!(specs[2]["configs"], json!(["playwright.config.ts", "playwright.smoke.config.ts"]));
}

#[test]
fn cypress_has_defaults() {
    let others = ["cypress/e2e/prepare.ts", "cypress/support/e2e.ts", "src/Button.cy.tsx", "src/c.spec.ts"];
    check(&cypress("{ e2e: {} }"), &["cypress/e2e/a.cy.ts", "cypress/e2e/deep/b.cy.jsx"], &others);
}

#[test]
fn spec_pattern_and_its_exclusions_are_read() {
    let config =
        cypress("{ e2e: { specPattern: ['ui/**/*.spec.{js,ts}', 'api/**.ts'], excludeSpecPattern: '**/old/*' } }");
    check(&config, &["api/a.ts", "ui/deep/b.spec.js"], &["cypress/e2e/c.cy.ts", "ui/old/d.spec.ts"]);
}

#[test]
fn component_tests_are_not_specs() {
    let config =
        cypress("{ e2e: { specPattern: 'cypress/tests/**/*.ts' }, component: { specPattern: 'src/**/*.cy.tsx' } }");
    let component = "//- playwright-ct.config.ts
import { defineConfig } from '@playwright/experimental-ct-react';
export default defineConfig({ testDir: 'src' });";
    check(&format!("{config}\n{component}"), &["cypress/tests/a.ts"], &["src/Button.cy.tsx", "src/Card.spec.tsx"]);
}

#[test]
fn the_old_cypress_json_is_read() {
    check("//- cypress.json\n{}", &["cypress/integration/a.js"], &["cypress/support/index.js"]);
    let config = r#"//- cypress.json
{ "integrationFolder": "flows", "testFiles": "**/*.flow.js" }"#;
    check(config, &["flows/a.flow.js"], &["flows/lib.js", "cypress/integration/b.js"]);
}

#[test]
fn an_ignore_that_may_not_apply_ignores_nothing() {
    for ignored in [
        "['**/old/**', ...(process.env.CI ? [] : ['**/slow/**'])]",
        "['**/old/**', !process.env.CI && /slow/].filter(Boolean)",
        "['**/old/**', new RegExp(`(${process.argv.join('|')})`)]",
        "['**/old/**', new RegExp('SLOW')]",
        "['**/old/**', './slow/**']",
    ] {
        let config = playwright(&format!("{{ testDir: 'e2e', testIgnore: {ignored} }}"));
        check(&config, &["e2e/a.spec.ts", "e2e/slow/b.spec.ts"], &["e2e/old/c.spec.ts"]);
    }
    let pushed = "//- playwright.config.ts
const testIgnore = ['**/old/**'];
if (!process.env.CI) testIgnore.push('**/slow/**');
export default { testDir: 'e2e', testIgnore };";
    check(pushed, &["e2e/a.spec.ts", "e2e/slow/b.spec.ts"], &["e2e/old/c.spec.ts"]);
    let config = cypress("{ e2e: { excludeSpecPattern: ['**/old/*', ...(process.env.CI ? [] : ['**/slow/*'])] } }");
    check(&config, &["cypress/e2e/slow/b.cy.ts"], &["cypress/e2e/old/c.cy.ts"]);
}

#[test]
fn merged_configs_keep_each_others_projects() {
    let config = playwright(
        "{ projects: [{ name: 'api', testDir: 'api' }, { name: 'ui', testDir: 'old', testMatch: '*.ui.ts' }] },
         { projects: [{ name: 'ui', testDir: 'ui' }, { name: 'phone', testDir: 'phone' }] }",
    );
    check(&config, &["api/a.spec.ts", "phone/b.spec.ts", "ui/c.ui.ts"], &["old/d.ui.ts", "ui/e.spec.ts"]);
}

#[test]
fn projects_that_only_wait_for_each_other_hold_specs() {
    let config = playwright(
        "{ testMatch: '*.flow.ts', projects: [
          { name: 'sign-in', testDir: 'prepare', testMatch: 'user.ts' },
          { name: 'buyer', testDir: 'buyer', dependencies: ['sign-in'] },
          { name: 'seller', testDir: 'seller', dependencies: ['buyer'] },
        ] }",
    );
    check(&config, &["buyer/a.flow.ts", "seller/b.flow.ts"], &["prepare/user.ts"]);
}

#[test]
fn a_spec_may_borrow_a_unit_test_library() {
    let files = "//- e2e/fixtures.ts
export { test } from '@playwright/test';
//- e2e/a.spec.ts
import request from 'supertest';
import { test } from './fixtures';
test('works', () => request('/'));
//- e2e/b.spec.ts
import { test } from 'vitest';
test('works', () => {});";
    let found = repo(&format!("{}\n{files}", playwright("{ testDir: 'e2e' }")), &[]).json(&["specs", "--no-daemon"]);
    assert_eq!(column(&found["specs"], "path"), ["e2e/a.spec.ts"]);
}

#[test]
fn a_spec_pattern_may_be_a_folder() {
    for folder in ["flows", "./flows/"] {
        let config = cypress(&format!("{{ e2e: {{ specPattern: '{folder}' }} }}"));
        check(&config, &["flows/a_spec.js", "flows/deep/b.js"], &["flows/.draft/c.js", "flowsheet/d.js"]);
    }
    check(&cypress("{ e2e: { specPattern: '.checks/*.js' } }"), &[".checks/a.js"], &[]);
}

#[test]
fn setup_node_events_may_set_the_pattern() {
    for body in ["config.specPattern = ['flows/*.js']; return config;", "return { ...config, specPattern: 'flows' };"] {
        let config = cypress(&format!("{{ e2e: {{ setupNodeEvents(on, config) {{ {body} }} }} }}"));
        check(&config, &["cypress/e2e/a.cy.js", "flows/b.js"], &["other/c.js"]);
    }
}

#[test]
fn a_support_file_may_be_a_glob() {
    let fixture = "//- cypress.config.ts
export default { e2e: { supportFile: 'cypress/support/*.{js,ts}' } };
//- cypress/support/all.ts
Cypress.Commands.add('openCart', () => cy.visit('/cart'));
//+ probe
cy.openCart();";
    check_probe(CYPRESS, fixture, &["cart"]);
}

#[test]
fn a_command_may_name_a_config_of_any_name() {
    let configs =
        format!("{}\n//- qa/staff.ts\nexport default {{ testDir: 'flows' }};", playwright("{ testDir: 'e2e' }"));
    check(&configs, &["e2e/a.spec.ts"], &["qa/flows/b.spec.ts"]);
    for command in [
        "package.json\n{ \"scripts\": { \"qa\": \"cross-env A=1 playwright test -c qa/staff.ts\" } }",
        ".github/workflows/qa.yml\njobs: { qa: { steps: [{ working-directory: qa, run: npx playwright test --config=staff.ts }] } }",
        "Makefile\nCONFIG := qa/staff.ts\nqa:\n\tyarn playwright test --config $(CONFIG)",
    ] {
        check(&format!("{configs}\n//- {command}"), &["e2e/a.spec.ts", "qa/flows/b.spec.ts"], &[]);
    }
}

#[test]
fn cypress_paths_start_at_its_project_and_not_at_its_config() {
    let config = "//- qa/cypress.config.js\nmodule.exports = { e2e: { specPattern: 'flows/*.js' } };";
    let script = |options: &str| {
        format!("{config}\n//- package.json\n{}", json!({ "scripts": { "qa": format!("cypress run {options}") } }))
    };
    check(&script("--config-file qa/cypress.config.js"), &["flows/a.js"], &["qa/flows/b.js"]);
    check(&script("--project qa"), &["qa/flows/b.js"], &["flows/a.js"]);
    check(config, &["flows/a.js"], &[]);
}

#[test]
fn a_project_above_cypresss_config_is_the_one_in_which_its_own_specs_are_found() {
    let config =
        "//- cypress/package.json\n{ \"name\": \"qa\" }\n//- cypress/cypress.config.js\nmodule.exports = { e2e: {} };";
    check(config, &["cypress/e2e/a.cy.js"], &[]);
    let template = format!("{}\n{}", config.replace("cypress/", "kit/"), cypress("{ e2e: {} }"));
    let specs = check(&template, &["cypress/e2e/a.cy.js"], &[]);
    assert_eq!(specs[0]["configs"], json!(["cypress.config.js"]));
}

#[test]
fn a_config_that_another_extends_is_a_suite_if_it_has_specs_of_its_own() {
    let configs = |own: &str| {
        format!(
            "//- playwright.core.config.ts\nexport default {{ {own} }};
//- playwright.config.ts\nimport core from './playwright.core.config';\nexport default {{ ...core, testDir: 'visual' }};"
        )
    };
    check(&configs("testDir: 'e2e'"), &["e2e/a.spec.ts", "visual/b.spec.ts"], &[]);
    check(&configs("retries: 2"), &["visual/b.spec.ts"], &["e2e/a.spec.ts"]);
}

#[test]
fn a_config_for_components_alone_is_no_suite() {
    let configs = |config: &str| format!("{}\n{}", playwright("{ testDir: 'e2e' }"), cypress(config));
    let warnings = |config: &str| {
        answer(&repo(&configs(config), &["e2e/a.spec.ts"]), File("e2e/a.spec.ts"))["warnings"].to_string()
    };
    assert!(warnings("{ e2e: {} }").contains("no spec of cypress.config.js was found"));
    assert_eq!(warnings("{ component: {} }"), "[]");
}

#[test]
fn features_are_the_specs_of_playwright_bdd() {
    for project in [
        "{ testDir: defineBddConfig({ features: 'flows/*.feature', steps: 'steps' }) }",
        "{ testDir: defineBddConfig({ featuresRoot: './flows' }) }",
        "{ ...defineBddProject({ name: 'bdd', features: ['flows'] }), retries: 1 }",
    ] {
        let config = playwright(&format!("{{ projects: [{{ testDir: 'e2e' }}, {project}] }}"));
        check(&config, &["e2e/a.spec.ts", "flows/b.feature"], &["drafts/c.feature", "steps/d.ts"]);
    }
}

#[test]
fn step_definitions_count_for_features_alone() {
    let bdd = "//- playwright.config.ts
export default { projects: [{ testDir: 'e2e' }, { testDir: defineBddConfig({ features: 'flows', steps: 'steps/*.ts' }) }] };
//- flows/pay.feature
Feature: pay
  Scenario: it opens
    Given the cart is open
//- steps/cart.ts
import { createBdd } from 'playwright-bdd';
createBdd().Given('the cart is open', ({ page }) => page.goto('/cart'));";
    check_changes(&[NEXT, bdd], &[(File("steps/cart.ts"), "pay"), (File("app/cart/page.tsx"), "cart pay")]);
    let cucumber = "//- cypress.config.ts
export default { e2e: { specPattern: 'cypress/e2e/*.{feature,cy.ts}' } };
//- cypress/e2e/pay.feature
Feature: pay
  Scenario: it opens
    Given the cart is open
//- steps/cart.ts
import { Given } from '@badeball/cypress-cucumber-preprocessor';
Given('the cart is open', () => cy.visit('/cart'));";
    check_changes(&[CYPRESS, NEXT, cucumber], &[(File("steps/cart.ts"), "pay")]);
}

#[test]
fn test_id_attribute_names_the_attribute() {
    let fixture = "//- app/cart/page.tsx
export default function Cart() { return <b data-hook='basket-total' />; }
//+ probe /
await page.getByTestId('basket-total').click();";
    let config = playwright("{ testDir: 'e2e', use: { testIdAttribute: 'data-hook' } }");
    let answer = answer(&app(&[&config, NEXT, fixture]), File("app/cart/page.tsx"));
    assert_eq!(column(&answer["impacted"], "spec"), ["e2e/cart.spec.ts", "e2e/probe.spec.ts"]);
    assert_eq!(answer["impacted"][1]["confidence"], "high");
}

#[test]
fn a_repository_without_a_suite_is_refused() {
    let outcome = repo("", &["src/a.spec.ts"]).run(&["query", "--no-daemon"]);
    assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""), "{outcome:?}");
}

#[test]
fn declarations_of_a_configs_types_are_no_suite() {
    let configs =
        format!("{}\n//- types/cypress.config.d.ts\ndeclare const config: object;", playwright("{ testDir: 'e2e' }"));
    check(&configs, &["e2e/cart.spec.ts"], &["types/cypress/e2e/cart.cy.ts"]);
}

#[test]
fn an_nx_target_may_name_a_config_of_any_name() {
    let project = |executor: &str, settings: &str| {
        let target = format!(r#"{{ "executor": "{executor}", {settings} }}"#);
        format!("//- apps/e2e/project.json\n{{ \"targets\": {{ \"e2e\": {target} }} }}")
    };
    let named =
        project("@nx/playwright:playwright", r#""configurations": { "ci": { "config": "apps/e2e/ci/shop.ts" } }"#);
    let config = "//- apps/e2e/ci/shop.ts\nexport default { testDir: '../src', testMatch: '*.flow.ts' };";
    check(&format!("{named}\n{config}"), &["apps/e2e/src/a.flow.ts"], &["apps/e2e/old/b.flow.ts"]);

    let named = project("@nx/cypress:cypress", r#""options": { "cypressConfig": "apps/e2e/shop.ts" }"#);
    let config = "//- apps/e2e/shop.ts\nexport default { e2e: { specPattern: 'src/*.flow.ts' } };";
    check(&format!("{named}\n{config}"), &["apps/e2e/src/a.flow.ts"], &["src/b.flow.ts"]);
}
