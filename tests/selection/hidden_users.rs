//! Code that nothing imports is not unused where a glob, a folder, a setting or a framework may load it.

use super::fixture::Change::Edit;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check, package};

/// The cart imports a helper from the folder, and nothing imports the rest.
const RESOLVERS: &str = "//- lib/resolvers/orders.ts
export const total = () => 3;
export default { orders: () => 'all orders' };
//- lib/resolvers/teas.ts
export default { teas: () => 'all teas' };
//- app/cart/page.tsx
import { total } from '@/lib/resolvers/orders';
export default function Cart() { return <b>{total()}</b>; }";
const ORDERS: &str = "lib/resolvers/orders.ts";
/// What nothing names in a module still counts for those who import the module.
const UNUSED: [&str; 2] = ["cart", NOTHING];
const TEAS: &str = "lib/resolvers/teas.ts";

#[track_caller]
fn check_resolvers(more: &str, [orders, teas]: [&str; 2]) {
    let rows = [(Edit(ORDERS, "all", "new"), orders), (Edit(TEAS, "all", "new"), teas)];
    check(&[PLAYWRIGHT, NEXT, RESOLVERS, more], &rows);
}

fn loader(value: &str) -> String {
    format!(
        "//- lib/resolvers/index.ts\nimport path from 'path';\nexport const schema = {value};
//- app/login/page.tsx\nimport {{ schema }} from '@/lib/resolvers';\nexport default () => <b>{{schema}}</b>;"
    )
}

#[test]
fn a_glob_for_scripts_may_load_whatever_they_export() {
    for value in [
        "merge(path.join(__dirname, './!(*.spec|index).(ts|js)'))",
        "merge(`${__dirname}/**/*.{ts,js}`)",
        "merge({ entities: [__dirname + '/*{.ts,.js}'] })",
        "merge(['dist/resolvers/*.js'])",
        "merge('*.[jt]s')",
        "merge('resolvers/**/*')",
    ] {
        check_resolvers(&loader(value), [UNMAPPED; 2]);
    }
    for value in [
        "merge(`${__dirname}/*.json`)",
        "merge('lib/jobs/*.ts')",
        "watch('app/**/*.ts')",
        "merge(`${__dirname}/**/*.entity.ts`)",
    ] {
        check_resolvers(&loader(value), UNUSED);
    }
}

#[test]
fn a_glob_for_one_kind_of_script_takes_that_kind_anywhere() {
    let kind = "//- lib/tea.entity.ts\nexport const price = 3;\nexport default { name: 'teas' };
//- app/account/page.tsx\nimport { price } from '@/lib/tea.entity';\nexport default () => <b>{price}</b>;";
    for (glob, expected) in
        [("**/*.entity{.ts,.js}", UNMAPPED), ("**/*entity.js", UNMAPPED), ("**/*.service.ts", NOTHING)]
    {
        let parts = [PLAYWRIGHT, NEXT, kind, &loader(&format!("merge('{glob}')"))];
        check(&parts, &[(Edit("lib/tea.entity.ts", "teas", "leaves"), expected)]);
    }
}

#[test]
fn a_folder_that_is_handed_on_may_be_loaded_whole() {
    for value in [
        "merge(__dirname)",
        "merge({ dir: import.meta.dirname })",
        "merge({ dir: fileURLToPath(new URL('.', import.meta.url)) })",
        "merge(path.resolve(path.dirname(__filename)))",
        "merge({ dir: path.join(process.cwd(), 'lib', 'resolvers') })",
        "merge({ directory: './lib/resolvers' })",
        "merge(__dirname + '/../resolvers')",
    ] {
        check_resolvers(&loader(value), [UNMAPPED; 2]);
    }
    for value in
        ["read(path.join(__dirname, 'schema.json'))", "path.dirname(__filename)", "send(name, { root: __dirname })"]
    {
        check_resolvers(&loader(value), UNUSED);
    }
}

#[test]
fn a_tools_config_may_hand_over_a_folder_but_the_builds_only_lists_it() {
    let config = |name: &str| format!("//- {name}.config.ts\nexport default {{ dirs: ['./lib/resolvers'] }};");
    check_resolvers(&config("trigger"), [UNMAPPED; 2]);
    check_resolvers(&config("tailwind"), UNUSED);
}

#[test]
fn a_module_that_a_setting_or_untraced_code_names_may_be_loaded_there() {
    for (path, text) in [
        ("serverless.yml", "functions:\n  list:\n    handler: lib/resolvers/NAME.run"),
        ("list/function.json", r#"{ "scriptFile": "../dist/resolvers/NAME.js" }"#),
        ("federation.config.js", "module.exports = { exposes: { './List': './lib/resolvers/NAME' } };"),
        ("payload.config.ts", "export default { components: ['/lib/resolvers/NAME#List'] };"),
        ("views/list.blade.php", "@vite(['lib/resolvers/NAME.ts'])"),
    ] {
        check_resolvers(&format!("//- {path}\n{}", text.replace("NAME", "orders")), [UNMAPPED, NOTHING]);
        check_resolvers(&format!("//- {path}\n{}", text.replace("NAME", "teas")), [UNUSED[0], UNMAPPED]);
    }
    check_resolvers("//- knip.json\n{ \"ignore\": [\"lib/resolvers/teas.ts\"] }", UNUSED);
    check_resolvers(&loader("worker('resolvers/teas')"), [UNUSED[0], UNMAPPED]);
}

#[test]
fn a_named_export_of_an_imported_module_is_taken_only_by_its_own_name() {
    let spare = Edit(ORDERS, "export const total", "export const spare = () => 1;\nexport const total");
    for (setting, expected) in
        [("handler: lib/resolvers/orders.spare", UNMAPPED), ("output: lib/resolvers/orders.ts", NOTHING)]
    {
        check(&[PLAYWRIGHT, NEXT, RESOLVERS, &format!("//- tool.yml\n{setting}")], &[(spare, expected)]);
    }
    check(&[PLAYWRIGHT, NEXT, RESOLVERS, &loader("merge(__dirname)")], &[(spare, NOTHING)]);
}

#[test]
fn a_variant_may_be_built_in_the_place_of_the_module_that_is_imported() {
    for (name, export, expected) in [("web", "total", UNMAPPED), ("native", "total", NOTHING), ("old", "sum", NOTHING)]
    {
        let path = format!("lib/resolvers/orders.{name}.ts");
        let variant = format!("//- {path}\nexport const {export} = () => 4;");
        check(&[PLAYWRIGHT, NEXT, RESOLVERS, &variant], &[(Edit(&path, "4", "5"), expected)]);
    }
}

#[test]
fn a_package_that_is_mostly_not_imported_has_a_loader_of_its_own() {
    let services = |count: usize| {
        String::from_iter(
            (0..count).map(|at| format!("//- lib/services/{}/s{at}.ts\nexport default class {{}}\n", at % 4)),
        )
    };
    check_resolvers(&services(16), [UNMAPPED; 2]);
    check_resolvers(&services(2), UNUSED);
    for unused in [
        services(16).replace("default class {}", "type Tea = string;"),
        services(16).replace(".ts", ".tsx").replace("default class {}", "const Card = () => <p />;"),
        String::from_iter((0..16).map(|at| format!("//- lib/icons/i{at}.ts\nexport default 'M0';\n"))),
    ] {
        check_resolvers(&unused, UNUSED);
    }
    let terms =
        "//- terms/cloud.md\nBe kind\n//- lib/services/terms.ts\nexport default () => list(path.join(root, 'terms'));";
    for (count, expected) in [(16, UNMAPPED), (2, NOTHING)] {
        check(&[PLAYWRIGHT, NEXT, terms, &services(count)], &[(Edit("terms/cloud.md", "kind", "fair"), expected)]);
    }
}

#[test]
fn a_framework_finds_the_settings_in_the_top_config_folder() {
    for (path, expected) in [("config/policies.js", UNMAPPED), ("lib/config/policies.js", NOTHING)] {
        let policies = format!("//- {path}\nmodule.exports.policies = {{ cart: 'open' }};");
        check(&[PLAYWRIGHT, NEXT, &policies], &[(Edit(path, "open", "closed"), expected)]);
    }
}

#[test]
fn what_is_only_handed_on_is_as_unused_as_the_module_that_hands_it_on() {
    let barrel = "export { default as teas } from '@/lib/resolvers/teas';";
    check_resolvers(&format!("//- src/index.ts\n{barrel}"), [UNUSED[0], UNMAPPED]);
    check_resolvers(&format!("//- lib/resolvers/all.ts\n{barrel}"), UNUSED);
}

#[test]
fn quasar_starts_its_boot_files_whoever_imports_from_them() {
    let app = "//- src/router/routes.js
export default [{ path: '/cart', component: () => import('../pages/Cart.vue') }, { path: '/login', component: () => import('../pages/Login.vue') }];
//- src/boot/api.js
export const api = {};
export default defineBoot(({ app }) => app.use(retries(3)));
//- src/pages/Cart.vue
<script setup>import { api } from '../boot/api';</script><template><p>{{ api }}</p></template>
//- src/pages/Login.vue
<template><p /></template>
//+ cart /cart
//+ login /login";
    let (manifest, edit) = (package(&["vue", "quasar"]), Edit("src/boot/api.js", "3", "4"));
    check(&[PLAYWRIGHT, &manifest, app, "//- quasar.config.js\nexport default { boot: ['api'] };"], &[(edit, GLOBAL)]);
    check(&[PLAYWRIGHT, &manifest, app], &[(edit, "cart")]);
}

#[test]
fn a_story_is_loaded_where_the_suite_drives_the_storybook() {
    let story = "//- lib/resolvers/Tea.stories.tsx\nexport default { title: 'Tea' };\nexport const Green = { args: { hot: true } };";
    let storybook = PLAYWRIGHT.replace(":3000", ":6006");
    for (config, expected) in [(&*storybook, UNMAPPED), (PLAYWRIGHT, NOTHING)] {
        check(&[config, NEXT, RESOLVERS, story], &[(Edit("lib/resolvers/Tea.stories.tsx", "true", "false"), expected)]);
    }
}

#[test]
fn the_words_in_a_script_that_does_not_parse_do_not_make_it_a_unit_test() {
    let snippet = "//- data/fix.ts\n  coupon: tool({\n description: `Never test it, or describe it ${";
    check(&[PLAYWRIGHT, NEXT, snippet], &[(Edit("data/fix.ts", "Never", "Always"), UNMAPPED)]);
}

#[test]
fn a_module_that_an_unread_dialect_imports_has_a_user_there() {
    for (path, text, expected) in [
        ("parts/Total.gjs", "import { total } from 'shop/lib/resolvers/orders';", UNMAPPED),
        ("lib/total.coffee", "{ total } = require './resolvers/orders'", UNMAPPED),
        ("lib/total.coffee", "{ total } = require './other/orders'", "cart"),
        ("lib/total.gts", "import { total } from '@/resolvers';", UNMAPPED),
        ("tests/total-test.gjs", "import { total } from 'shop/lib/resolvers/orders';", "cart"),
        ("other/resolvers/total.coffee", "{ total } = require './orders'", "cart"),
        ("lib/total.rb", "get 'resolvers/orders'", "cart"),
    ] {
        let files = format!("//- {path}\n{text}\n//- lib/resolvers/index.ts\nexport * from './orders';");
        check(&[PLAYWRIGHT, NEXT, RESOLVERS, &files], &[(Edit(ORDERS, "3", "4"), expected)]);
    }
}

#[test]
fn a_site_of_documentation_loads_its_theme_by_itself() {
    let site = |generator: &str| {
        format!(
            r#"//- package.json
{{ "scripts": {{ "start": "node site.js" }}, "dependencies": {{ "{generator}": "1" }} }}
//- site.js
import {{ title }} from './src/theme/title';
serve(title);
//- src/theme/title.ts
export const title = 'Teas';
//- src/theme/Footer.tsx
export default () => <b>Fine teas</b>;
//+ home /"#
        )
    };
    for (generator, expected) in [("@docusaurus/core", UNMAPPED), ("react", NOTHING)] {
        check(&[PLAYWRIGHT, &site(generator)], &[(Edit("src/theme/Footer.tsx", "Fine", "Rare"), expected)]);
    }
}

#[test]
fn a_dialect_among_scripts_may_be_the_app() {
    let cart = "//- scripts/main.coffee\nrequire './cart'\n//- scripts/cart.coffee\ntotal = 3";
    let started = "//- package.json\n{ \"scripts\": { \"dev\": \"next\" }, \"dependencies\": { \"next\": \"15\" } }";
    check(&[PLAYWRIGHT, NEXT, started, cart], &[(Edit("scripts/cart.coffee", "3", "4"), UNMAPPED)]);
}
