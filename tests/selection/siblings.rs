//! An app beside the one under test is inert only while nothing takes it in, and no spec looks for what it has.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};

const BILLING: &str = r#"
//- billing/package.json
{ "name": "@shop/billing", "dependencies": { "react": "19" }, "scripts": { "dev": "vite --port 3001" } }
//- billing/index.html
<script type="module" src="/src/main.tsx"></script>
//- billing/src/main.tsx
import { Invoice } from './Invoice';
createRoot(document.body).render(<Invoice />);
//- billing/src/Invoice.tsx
import { due } from './due';
export const Invoice = () => <p data-testid="amount-due">{due}</p>;
//- billing/src/due.ts
export const due = 12;"#;
const INVOICE: &str = "billing/src/Invoice.tsx";

#[test]
fn an_app_that_is_taken_in_is_no_sibling() {
    let cart = |body: &str| format!("//- app/cart/page.tsx\n{body}");
    for (host, expected) in [
        (cart("export default () => <a href='http://localhost:3001/'>Bills</a>;"), NOTHING),
        (cart("export default () => <iframe src='http://localhost:3002/' />;"), NOTHING),
        (cart("export default () => <iframe src='http://localhost:3001/' />;"), GLOBAL),
        (cart("const Bill = lazy(() => import('billing/Bill'));\nexport default () => <Bill />;"), GLOBAL),
        ("//- next.config.js\nexport default { proxy: { '/bills': 'http://localhost:3001' } };".to_owned(), GLOBAL),
    ] {
        check(&[PLAYWRIGHT, NEXT, BILLING, &host], &[(File(INVOICE), expected)]);
    }
}

#[test]
fn federated_apps_are_all_under_test() {
    let manifests = r#"//- package.json
{ "dependencies": { "next": "15", "@module-federation/runtime": "1" } }
//- billing/package.json
{ "name": "billing", "dependencies": { "react": "19", "@module-federation/vite": "1" } }"#;
    check(&[PLAYWRIGHT, NEXT, BILLING, manifests], &[(File(INVOICE), GLOBAL)]);
}

#[test]
fn a_spec_that_looks_for_what_only_a_sibling_has_is_selected() {
    let probe = "//+ probe /cart\nawait page.getByTestId('amount-due').click();";
    check(
        &[PLAYWRIGHT, NEXT, BILLING, probe],
        &[(File("billing/src/due.ts"), "probe"), (Edit(INVOICE, "amount-due", "total"), "probe")],
    );
    let own = "//- app/cart/page.tsx\nexport default () => <p data-testid='amount-due' />;";
    check(&[PLAYWRIGHT, NEXT, BILLING, probe, own], &[(File(INVOICE), NOTHING)]);
}

#[test]
fn an_untraced_server_in_a_siblings_folder_is_not_inert() {
    check(
        &[PLAYWRIGHT, NEXT, BILLING, "//- billing/api/orders.rb\nget '/orders'"],
        &[(File("billing/api/orders.rb"), UNMAPPED)],
    );
}

#[test]
fn a_runners_config_counts_for_its_own_suite_and_those_that_extend_it() {
    let second = "//- playwright.staff.config.ts
import shop from './playwright.config';
export default { ...shop, testDir: 'staff' };
//- staff/desk.spec.ts
import { test } from '@playwright/test';
test('works', async ({ page }) => { await page.goto('/account'); });";
    check(
        &[PLAYWRIGHT, NEXT, second],
        &[(File("playwright.staff.config.ts"), "desk"), (File("playwright.config.ts"), GLOBAL)],
    );
}

#[test]
fn an_app_whose_folder_the_run_or_a_suite_names_is_no_sibling() {
    let started =
        "//- playwright.config.ts\nexport default { testDir: 'e2e', webServer: { command: 'node tools/start.js' } };";
    let start = |folder: &str| {
        format!(
            "//- tools/start.js\nimport {{ spawn }} from 'node:child_process';\nspawn(tool, [], {{ cwd: {folder} }});"
        )
    };
    let billing = BILLING.replace("- billing/", "- _parts/billing/");
    let invoice = File("_parts/billing/src/Invoice.tsx");
    for (folder, expected) in [
        ("path.resolve(__dirname, '../_parts/billing/')", GLOBAL),
        ("`_parts/${name}`", GLOBAL),
        ("path.resolve(__dirname, '..')", NOTHING),
        ("`${root}/${name}`", NOTHING),
    ] {
        check(&[NEXT, &billing, started, &start(folder)], &[(invoice, expected)]);
    }
    check(&[PLAYWRIGHT, NEXT, &billing, "//+ bills http://localhost:3001/"], &[(invoice, GLOBAL)]);
}

#[test]
fn an_app_inside_the_one_under_test_is_part_of_it() {
    let shop = NEXT.replace("//- ", "//- web/");
    for (folder, expected) in [("web/billing/", GLOBAL), ("billing/", NOTHING)] {
        let (billing, invoice) =
            (BILLING.replace("- billing/", &format!("- {folder}")), format!("{folder}src/Invoice.tsx"));
        check(&[PLAYWRIGHT, &shop, &billing], &[(File(&invoice), expected)]);
    }
}

#[test]
fn a_suite_beside_a_route_table_drives_no_site_of_documentation() {
    let app = |folder: &str| {
        format!(
            "//- package.json\n{{ \"workspaces\": [\"*\"] }}
//- manual/package.json\n{{ \"dependencies\": {{ \"vitepress\": \"1\" }} }}\n//- manual/intro.md\nHello
//- web/package.json\n{{ \"name\": \"web\" }}
//- web/src/main.ts\ncreateApp({{}}).use(createRouter({{ routes: [{{ path: '/cart', component: () => import('./Cart.vue') }}] }}));
//- web/src/Cart.vue\n<template><p /></template>
//- {folder}playwright.config.ts\nexport default {{ testDir: './e2e' }};
//- {folder}e2e/cart.spec.ts\nimport {{ test }} from '@playwright/test';\ntest('opens', ({{ page }}) => page.goto('/cart'));"
        )
    };
    check(&[BILLING, &app("web/")], &[(File("manual/intro.md"), NOTHING), (File(INVOICE), GLOBAL)]);
    check(&[BILLING, &app("")], &[(File("manual/intro.md"), UNMAPPED)]);
}

#[test]
fn a_site_of_documentation_is_driven_by_a_spec_that_goes_to_one_of_its_pages() {
    let manual = "//- manual/package.json\n{ \"dependencies\": { \"vitepress\": \"1\" } }
//- manual/guide/intro.md\nHello\n//- manual/guide/cart.md\nHello";
    for (spec, expected) in [
        ("//+ help http://localhost:5174/guide/intro", UNMAPPED),
        ("//+ help /\nawait expect(page).toHaveURL('/help/guide/intro.html');", UNMAPPED),
        ("//+ help http://localhost:5174/intro", UNMAPPED),
        ("//+ help /shop/intro", NOTHING),
        ("//+ help /\nawait expect(page).toHaveURL('https://react.dev/guide/intro');", NOTHING),
        ("", NOTHING),
    ] {
        check(&[PLAYWRIGHT, NEXT, manual, spec], &[(File("manual/guide/cart.md"), expected)]);
    }
}

#[test]
fn a_config_that_lists_a_spec_runs_no_other_for_it() {
    let config = |lines: &str| {
        format!(
            "//- playwright.config.ts\n{lines}\nexport default {{ testMatch: ['e2e/cart.spec.ts', 'e2e/login.spec.ts'], use }};"
        )
    };
    let edit = Edit("e2e/cart.spec.ts", "test('works'", "export const use = {};\ntest('works'");
    check(&[NEXT, &config("")], &[(edit, "cart"), (File("e2e/login.spec.ts"), "login")]);
    check(&[NEXT, &config("import { use } from './e2e/cart.spec';")], &[(edit, GLOBAL)]);
}

#[test]
fn a_layer_is_a_part_of_the_app_at_the_top() {
    let app = |folder: &str| {
        format!(
            "//- package.json\n{{ \"dependencies\": {{ \"nuxt\": \"4\" }} }}\n//- nuxt.config.ts\nexport default {{}};
//- app/pages/cart.vue\n<template><PayButton /></template>\n//- app/pages/index.vue\n<template><p /></template>
//- {folder}/base/nuxt.config.ts\nexport default {{}};
//- {folder}/base/app/components/PayButton.vue\n<template><button /></template>
//+ cart /cart\n//+ home /"
        )
    };
    for (folder, expected) in [("layers", "cart"), ("examples", NOTHING)] {
        check(&[PLAYWRIGHT, &app(folder)], &[(File(&format!("{folder}/base/app/components/PayButton.vue")), expected)]);
    }
}

#[test]
fn a_siblings_data_counts_where_the_app_reads_it() {
    let data = "//- billing/data/rates.yml\nvat: 20\n//- billing/data/terms.yml\ndays: 30
//- app/cart/page.tsx\nimport { readFileSync } from 'fs';
export default () => <p>{readFileSync(path.resolve(__dirname, '../../billing/data/rates.yml'))}</p>;";
    check(
        &[PLAYWRIGHT, NEXT, BILLING, data],
        &[
            (File("billing/data/rates.yml"), "cart"),
            (File("billing/data/terms.yml"), NOTHING),
            (File(INVOICE), NOTHING),
        ],
    );
}

#[test]
fn a_project_with_computed_dependencies_may_follow_a_smaller_one() {
    for (more, expected) in [("dependencies: needed()", "account cart home login"), ("...devices.Desktop", "login")] {
        let config = format!(
            "//- playwright.config.ts\nimport {{ devices, needed }} from 'qa-kit';
export default {{ testDir: 'e2e', projects: [{{ name: 'seed', testMatch: 'login.spec.ts' }}, {{ name: 'all', {more} }}] }};"
        );
        check(&[NEXT, &config], &[(File("e2e/login.spec.ts"), expected)]);
    }
}

#[test]
fn a_setup_may_be_as_large_as_the_project_that_follows_it() {
    let config = "//- playwright.config.ts\nimport { needed } from 'qa-kit';
export default { testDir: 'e2e', projects: [
  { name: 'seed', testMatch: 'login.spec.ts' },
  { name: 'cart', testMatch: 'cart.spec.ts', dependencies: needed() },
] };";
    check(&[NEXT, config], &[(File("e2e/login.spec.ts"), "cart login")]);
}
