//! Workspace packages with nothing installed, and suites bound to the apps that they drive.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NOTHING, PLAYWRIGHT, UNMAPPED, answer, app, check, package};
use crate::support::strings;

const PACKAGES: &str = r#"
//- package.json
{ "private": true, "workspaces": ["apps/*", "packages/*"] }
//- packages/ui/package.json
{ "name": "@shop/ui", "version": "1.0.0",
  "exports": { ".": { "import": "./src/index.ts" }, "./icons/*": "./src/icons/*.tsx" } }
//- packages/ui/src/index.ts
export * from './Price';
export * from './Table';
//- packages/ui/src/Price.tsx
export const Price = () => <b />;
//- packages/ui/src/Table.tsx
export const Table = () => <table />;
//- packages/ui/src/icons/bag.tsx
export default () => <svg />;
//- packages/money/package.json
{ "name": "@shop/money", "main": "dist/index.js" }
//- packages/money/src/index.ts
export const tax = () => 20;
//- apps/web/package.json
{ "name": "web", "dependencies": { "next": "15", "@shop/ui": "workspace:*", "@shop/money": "workspace:*" } }
//- apps/web/app/layout.tsx
export default ({ children }) => <body>{children}</body>;
//- apps/web/app/page.tsx
export default () => <h1 />;
//- apps/web/app/orders/page.tsx
import { tax } from '@shop/money';
import { Price } from '@shop/ui';
import Bag from '@shop/ui/icons/bag';
export default () => <Price icon={Bag} tax={tax()} />;
//- apps/admin/package.json
{ "name": "admin", "dependencies": { "next": "15", "@shop/ui": "workspace:*" } }
//- apps/admin/app/orders/page.tsx
import { Price, Table } from '@shop/ui';
export default () => <Table cell={Price} />;"#;

/// A suite in `folder`, with one spec for each name and URL.
fn suite(folder: &str, options: &str, specs: &[(&str, &str)]) -> String {
    let spec = |(name, url): &(&str, &str)| {
        format!(
            "\n//- {folder}/e2e/{name}.spec.ts\nimport {{ test }} from '@playwright/test';
test('works', ({{ page }}) => page.goto('{url}'));"
        )
    };
    let specs: String = specs.iter().map(spec).collect();
    format!("//- {folder}/playwright.config.ts\nexport default {{ testDir: 'e2e', {options} }};{specs}")
}

const WEB_SPECS: &[(&str, &str)] = &[("home", "/"), ("orders", "/orders")];
const ADMIN_PAGE: &str = "apps/admin/app/orders/page.tsx";

#[test]
fn workspace_packages_resolve_with_nothing_installed() {
    let pnpm = "//- package.json\n{}\n//- pnpm-workspace.yaml\npackages:\n  - 'apps/*'\n  - packages/*";
    for manager in ["", pnpm] {
        check(
            &[PACKAGES, manager, &suite("apps/web", "", WEB_SPECS)],
            &[
                (File("packages/ui/src/Price.tsx"), "orders"),
                (File("packages/ui/src/icons/bag.tsx"), "orders"),
                (File("packages/money/src/index.ts"), "orders"),
                (Edit("packages/ui/package.json", "1.0.0", "1.0.1"), NOTHING),
                (Edit("apps/web/package.json", "15", "16"), GLOBAL),
            ],
        );
    }
}

#[test]
fn a_sibling_app_that_no_suite_starts_is_inert() {
    check(
        &[PACKAGES, &suite("apps/web", "webServer: { command: 'next dev' }", WEB_SPECS)],
        &[
            (File(ADMIN_PAGE), NOTHING),
            (File("packages/ui/src/Table.tsx"), NOTHING),
            (File("apps/admin/package.json"), NOTHING),
        ],
    );
}

#[test]
fn each_suite_is_bound_to_its_app() {
    let parts = [PACKAGES, &suite("apps/web", "", WEB_SPECS), &suite("apps/admin", "", &[("staff", "/orders")])];
    check(
        &parts,
        &[
            (File("apps/web/app/orders/page.tsx"), "orders"),
            (File(ADMIN_PAGE), "staff"),
            (File("packages/ui/src/Table.tsx"), "staff"),
            (File("packages/ui/src/Price.tsx"), "orders staff"),
        ],
    );
    let answer = answer(&app(&parts), File("apps/web/app/layout.tsx"));
    assert!(strings(&answer["run"]).ends_with(&["apps/web/e2e/home.spec.ts", "apps/web/e2e/orders.spec.ts"]));
}

#[test]
fn a_suite_in_its_own_package_is_bound_by_its_web_server() {
    let manifest = "//- packages/tests/package.json\n{ \"name\": \"tests\" }";
    for server in ["command: 'pnpm --filter web dev'", "command: 'npm run dev', cwd: '../../apps/web'"] {
        let suite = suite("packages/tests", &format!("webServer: {{ {server} }}"), WEB_SPECS);
        check(
            &[PACKAGES, manifest, &suite],
            &[(File("apps/web/app/orders/page.tsx"), "orders"), (File(ADMIN_PAGE), NOTHING)],
        );
    }
}

#[test]
fn a_suite_that_names_no_app_may_drive_any() {
    let manifest = "//- packages/tests/package.json\n{ \"name\": \"tests\" }";
    check(
        &[PACKAGES, manifest, &suite("packages/tests", "", WEB_SPECS)],
        &[(File("apps/web/app/orders/page.tsx"), "orders"), (File(ADMIN_PAGE), "orders")],
    );
}

#[test]
fn a_backend_in_a_sibling_package_is_not_inert() {
    let fixture = r#"//- apps/api/package.json
{ "name": "api", "main": "index.js", "dependencies": { "express": "5" } }
//- apps/api/index.js
import express from 'express';
import { list } from './orders.js';
const app = express();
app.get('/api/orders', list);
app.listen(4000);
//- apps/api/orders.js
export const list = (request, response) => response.json([]);
//- apps/web/app/orders/page.tsx
export default () => <p>{fetch(`${process.env.API_URL}/api/orders`)}</p>;"#;
    check(
        &[PACKAGES, fixture, &suite("apps/web", "", WEB_SPECS)],
        &[(File("apps/api/orders.js"), "orders"), (File("apps/api/index.js"), GLOBAL)],
    );
}

#[test]
fn helpers_may_come_from_a_workspace_barrel() {
    let fixture = r#"//- packages/steps/package.json
{ "name": "@shop/steps", "main": "index.ts" }
//- packages/steps/index.ts
export * from './orders';
//- packages/steps/orders.ts
export const openOrders = (page) => page.goto('/orders');
//- apps/web/e2e/probe.spec.ts
import { test } from '@playwright/test';
import { openOrders } from '@shop/steps';
test('works', ({ page }) => openOrders(page));"#;
    check(
        &[PACKAGES, fixture, &suite("apps/web", "", WEB_SPECS)],
        &[
            (File("packages/steps/orders.ts"), "probe"),
            (File("apps/web/app/orders/page.tsx"), "orders probe"),
            (File("apps/web/app/page.tsx"), "home"),
        ],
    );
}

#[test]
fn every_mode_of_an_export_may_be_meant() {
    for (first, second) in [("require", "import"), ("node", "browser")] {
        let manifest = format!(
            r#"//- packages/money/package.json
{{ "name": "@shop/money", "exports": {{ "{first}": "./src/other.cjs", "{second}": "./src/index.ts" }} }}
//- packages/money/src/other.cjs
exports.tax = () => 19;"#
        );
        let suite = suite("apps/web", "", &[("home", "/"), ("orders", "/orders")]);
        check(
            &[PACKAGES, &manifest, &suite],
            &[(File("packages/money/src/index.ts"), "orders"), (File("packages/money/src/other.cjs"), "orders")],
        );
    }
}

#[test]
fn a_mode_that_is_not_built_stands_for_the_source() {
    let manifest = r#"//- packages/money/package.json
{ "name": "@shop/money", "exports": { "browser": "./dist/index.js", "default": "./noop.js" } }
//- packages/money/noop.js
export const tax = () => 0;"#;
    let suite = suite("apps/web", "", &[("home", "/"), ("orders", "/orders")]);
    check(&[PACKAGES, manifest, &suite], &[(File("packages/money/src/index.ts"), "orders")]);
}

#[test]
fn a_part_is_shared_by_most_screens_of_one_app_and_not_of_two_together() {
    let page =
        |path: String, part: &str| format!("//- {path}/page.tsx\n{part}\nexport default () => <p>{{price}}</p>;\n");
    let uses = "import { price } from '../../../price';";
    let pages = (0..30).map(|at| page(format!("shop/app/p{at}"), if at < 10 { uses } else { "" }));
    let apps = ["admin", "shop"].map(|app| package(&["next"]).replace("package.json", &format!("{app}/package.json")));
    let app = format!(
        "{}\n{}{}//- price.ts\nexport const price = 1;\n//+ staff /staff\n//+ using /p0\n//+ other /p29",
        apps.join("\n"),
        page("admin/app/staff".to_owned(), uses),
        String::from_iter(pages)
    );
    check(&[PLAYWRIGHT, &app], &[(File("price.ts"), "staff using")]);
}

#[test]
fn a_shared_part_counts_in_each_app_whose_screens_mostly_use_it() {
    let apps = ["admin", "shop"].map(|app| {
        let page = |at| {
            let part = if at < 5 { "import { Button } from '../../../ui/button';" } else { "" };
            format!("//- {app}/app/p{at}/page.tsx\n{part}\nexport default () => <Button />;\n")
        };
        let manifest = package(&["next"]).replace("package.json", &format!("{app}/package.json"));
        format!("{manifest}\n{}{}", String::from_iter((0..6).map(page)), suite(app, "", &[(app, "/p5")]))
    });
    let button = "//- ui/button.tsx\nexport const Button = () => <button />;";
    check(&[&apps[0], &apps[1], button], &[(File("ui/button.tsx"), "admin shop")]);
}

#[test]
fn a_driver_that_only_a_sibling_imports_may_be_loaded_by_name() {
    let app = |name: &str| {
        format!(
            r#"//- package.json
{{ "workspaces": ["apps/*"] }}
//- package-lock.json
{{ "lockfileVersion": 3, "packages": {{ "": {{}}, "node_modules/{name}": {{ "version": "8.11.0" }},
"apps/web": {{ "dependencies": {{ "{name}": "8" }} }}, "apps/admin": {{ "dependencies": {{ "{name}": "8" }} }} }} }}
//- apps/web/package.json
{{ "dependencies": {{ "next": "15", "{name}": "8" }} }}
//- apps/admin/package.json
{{ "dependencies": {{ "next": "15", "{name}": "8" }} }}
//- apps/admin/app/page.tsx
import it from '{name}';
export default () => <p>{{it}}</p>;
//- apps/web/app/page.tsx
export default () => <p />;"#
        )
    };
    let (suite, bump) = (suite("apps/web", "", &[("home", "/")]), Edit("package-lock.json", "8.11.0", "8.12.0"));
    check(&[&app("pg"), &suite], &[(bump, UNMAPPED)]);
    check(&[&app("money"), &suite], &[(bump, NOTHING)]);
}
