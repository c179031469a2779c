//! What is loaded by a glob, a computed path or a name is an edge to all that it could mean.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, answer, app, check, package};
use super::modules::page;
use crate::support::strings;

/// The login screen imports the price, which must not excuse anyone else.
const PRICE: &str = "//- lib/money/price.ts
export const price = () => 111;
//- app/login/page.tsx
import { price } from '../../lib/money/price';
export default function Login() { return <b>{price()}</b>; }";
const REPRICED: super::fixture::Change = Edit("lib/money/price.ts", "111", "222");

pub const VUE: &str = r#"//- index.html
<script type="module" src="/src/main.ts"></script>
//- src/main.ts
import { createApp } from 'vue';
import { createRouter } from 'vue-router';
import Cart from './Cart.vue';
import Login from './Login.vue';
createApp({}).use(createRouter({ routes: [{ path: '/cart', component: Cart }, { path: '/login', component: Login }] }));
//- src/Login.vue
<template><input /></template>
//+ cart /cart
//+ login /login"#;

#[track_caller]
fn check_load(lines: &str, expected: &str) {
    check(&[PLAYWRIGHT, NEXT, PRICE, &page("cart", lines, "load()")], &[(REPRICED, expected)]);
}

#[test]
fn a_query_does_not_make_a_computed_import_mean_every_kind_of_file() {
    let cart = page("cart", "const load = (name) => import(`${name}?fresh=${now}`);", "load()");
    check(&[PLAYWRIGHT, NEXT, &cart, "//- docs/plans.md\nLater"], &[(File("docs/plans.md"), "")]);
}

#[test]
fn a_computed_import_may_be_any_module_that_fits() {
    check_load("const load = (name) => import(name);", "cart login");
    check_load("const load = (name) => require(`${name}.js`);", "cart login");
    check_load("const load = (name) => import(`${name}?fresh=${now}`);", "cart login");
    check_load("const load = (name) => import(`@/lib/money/${name}.js`);", "cart login");
    check_load("const load = (name) => import(`~odd/money/${name}`);", "cart login");
    check_load("const PATHS = { a: '@/lib/money/price' }; const load = () => import(PATHS.a);", "cart login");
    check_load("const load = (name) => import(`@/lib/dates/${name}`);", "login");
    check_load("const load = (name) => import(`https://cdn.example/${name}`);", "login");
}

#[test]
fn a_doubt_gives_its_place_and_its_reason() {
    let repo = app(&[PLAYWRIGHT, NEXT, PRICE, &page("cart", "\nconst load = (name) => import(name);", "load()")]);
    let answer = answer(&repo, REPRICED);
    let cart = answer["impacted"].as_array().unwrap().iter().find(|spec| spec["spec"] == "e2e/cart.spec.ts").unwrap();
    let said = ["signal", "at", "value"].map(|key| cart["reasons"][0][key].as_str().unwrap());
    assert_eq!(said, ["doubt", "app/cart/page.tsx:2", "imports a module whose name is computed"]);
}

#[test]
fn a_loader_in_the_shell_is_named_among_the_unknowns() {
    let layout = "//- app/layout.tsx\nexport default function Layout() { return import(process.env.THEME); }";
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, PRICE, layout]), REPRICED);
    assert_eq!(answer["run_all"], false);
    let unknowns = strings(&answer["review"]["unknowns"]);
    assert!(
        unknowns.iter().any(|line| line.contains("e2e/cart.spec.ts") && line.contains("app/layout.tsx:1")),
        "{unknowns:?}"
    );
}

#[test]
fn an_unknown_alias_means_every_file_that_fits() {
    let namesakes: String = (0..20).map(|n| format!("//- w{n}/money/price.ts\nexport const price = 1;\n")).collect();
    let cart = page("cart", "import { price } from '~w/money/price';", "price()");
    check(&[PLAYWRIGHT, NEXT, PRICE, namesakes.trim_end(), &cart], &[(REPRICED, "cart login")]);
    let layout = "//- app/layout.tsx\nimport { price } from '~w/money/price';\nexport default () => price();";
    check(&[PLAYWRIGHT, NEXT, PRICE, namesakes.trim_end(), layout], &[(REPRICED, GLOBAL)]);
}

#[test]
fn an_entry_that_is_not_found_may_be_any_module_of_its_package() {
    let manifest = "//- lib/package.json\n{ \"name\": \"kit\" }";
    for (specifier, expected) in
        [("kit/bundle", "cart login"), ("../../lib/dist/all.js", "cart login"), ("kit/all.css", "login")]
    {
        let cart = page("cart", &format!("import {{ price }} from '{specifier}';"), "price()");
        check(&[PLAYWRIGHT, NEXT, PRICE, manifest, &cart], &[(REPRICED, expected)]);
    }
}

#[test]
fn a_glob_starts_where_its_options_say() {
    check_load("const load = import.meta.glob('./*.ts', { base: '../../lib/money' });", "cart login");
    check_load("const load = import.meta.glob(['./*.ts'], { base: '/lib/money' });", "cart login");
    check_load("const load = import.meta.webpackContext('../../lib');", "cart login");
    check_load("const load = import.meta.glob('./*.ts', { eager: true });", "login");
}

#[test]
fn a_platform_variant_stands_for_its_module() {
    let cart = page("cart", "import { tap } from '../../lib/tap';", "tap()");
    check(&[PLAYWRIGHT, NEXT, "//- lib/tap.web.ts\nexport const tap = 1;", &cart], &[(File("lib/tap.web.ts"), "cart")]);
}

#[test]
fn a_component_is_picked_by_its_name() {
    let blocks = "//- src/components/BlockHero.vue\n<template><h1 /></template>
//- src/Login.vue\n<template><BlockHero /></template>";
    for (cart, expected) in [
        ("<template><component is=\"BlockHero\" /></template>", "cart login"),
        ("<template><component :is=\"`block-${kind}`\" /></template>", "cart login"),
        ("<script setup>const Block = resolveComponent('BlockHero')</script>", "cart login"),
        ("<template><component :is=\"`icon-${kind}`\" /></template>", "login"),
    ] {
        let cart = format!("//- src/Cart.vue\n{cart}");
        check(
            &[PLAYWRIGHT, &package(&["vue"]), VUE, blocks, &cart],
            &[(File("src/components/BlockHero.vue"), expected)],
        );
    }
}

#[test]
fn graphql_includes_files_and_spreads_fragments() {
    let documents = "//- gql/price.graphql\nfragment Price on Item { amount }
//- gql/cart.graphql\n#import \"./price.graphql\"\nquery { items { id } }
//- gql/name.ts\nexport const Name = graphql(`fragment Name on User { name }`);";
    let cart = page("cart", "import query from '@/gql/cart.graphql';", "query");
    let login = page("login", "import '@/gql/name';\nconst query = gql`{ items { ...Price } }`;", "query");
    let account = page("account", "const query = graphql(`{ me { ...Name } }`);", "query");
    check(
        &[PLAYWRIGHT, NEXT, documents, &cart, &login, &account],
        &[
            (Edit("gql/price.graphql", "amount", "total"), "cart login"),
            (Edit("gql/price.graphql", "{ amount }", "{\n  amount\n}"), NOTHING),
            (Edit("gql/cart.graphql", "id", "sku"), "cart"),
            (Edit("gql/name.ts", "{ name }", "{ nick }"), "account login"),
        ],
    );
}

#[test]
fn a_markdown_page_uses_the_layout_that_it_names() {
    let site = "//- astro.config.mjs\nexport default {};
//- src/layouts/Post.astro\n<main><slot /></main>
//- src/pages/hello.md\n---\nlayout: '../layouts/Post.astro'\n---\n# Hello
//- src/pages/plain.md\n# Plain
//+ hello /hello
//+ plain /plain";
    check(&[PLAYWRIGHT, site], &[(File("src/layouts/Post.astro"), "hello"), (File("src/pages/plain.md"), "plain")]);
}

#[test]
fn a_bare_name_is_a_file_only_to_code_that_can_open_one() {
    let files =
        "//- README.md\n# Shop\n//- lib/read.ts\nimport fs from 'node:fs';\nexport const read = fs.readFileSync;";
    let login = page("login", "", "name === 'README.md'");
    let cart = page("cart", "import { read } from '@/lib/read';", "read('README.md')");
    check(&[PLAYWRIGHT, NEXT, files, &login, &cart], &[(File("README.md"), "cart")]);
}

#[test]
fn a_file_name_means_every_file_so_named() {
    let icons: String = (0..20).map(|n| format!("\n//- themes/t{n}/logo.svg\n<svg />")).collect();
    let login = page("login", "import logo from '@/themes/t3/logo.svg';", "logo");
    check(
        &[PLAYWRIGHT, NEXT, &icons, &login, &page("cart", "", "themed('logo.svg')")],
        &[(File("themes/t3/logo.svg"), "cart login")],
    );
}

#[test]
fn a_computed_import_may_end_in_a_dotted_name() {
    let files = "//- themes/dark/total.component.ts\nexport const total = 1;
//- themes/dark/total.service.ts\nexport const sum = 1;";
    let uses =
        "import { total } from '@/themes/dark/total.component';\nimport { sum } from '@/themes/dark/total.service';";
    let cart = page("cart", "const load = (theme) => import(`../../themes/${theme}/total.component`);", "load()");
    check(
        &[PLAYWRIGHT, NEXT, files, &cart, &page("login", uses, "total + sum")],
        &[(File("themes/dark/total.component.ts"), "cart login"), (File("themes/dark/total.service.ts"), "login")],
    );
}

#[test]
fn a_computed_import_may_climb_out_of_a_folder() {
    check_load("const load = (name) => require(path.join(__dirname, '../../lib/money', name));", "cart login");
    check_load("const load = (name) => import(`${root}/../money/${name}.js`);", "cart login");
    check_load("const load = (name) => require(path.join(__dirname, '../../lib/dates', name));", "login");
    let also_near = "//- app/cart/lib/money/coin.ts\nexport const coin = 1;";
    let cart = page("cart", "const load = (name) => import(`${root}/./lib/money/${name}`);", "load()");
    check(&[PLAYWRIGHT, NEXT, PRICE, also_near, &cart], &[(REPRICED, "cart login")]);
}

#[test]
fn an_angular_method_may_be_named_import() {
    let cart = |handler: &str| {
        format!(
            "//- app/cart/page.tsx\nimport {{ Component }} from '@angular/core';
@Component({{ templateUrl: './cart.html' }})\nexport default class Cart {{}}\n//- app/cart/cart.html\n{handler}"
        )
    };
    check(&[PLAYWRIGHT, NEXT, PRICE, &cart("<button (click)='import(row)'>Take</button>")], &[(REPRICED, "login")]);
    check(&[PLAYWRIGHT, NEXT, PRICE, &cart("<script>import(row);</script>")], &[(REPRICED, "cart login")]);
}

#[test]
fn a_unit_tests_stand_in_is_not_what_a_template_uses() {
    let pipe = |path: &str| {
        format!(
            "//- {path}\nimport {{ Pipe }} from '@angular/core';\nimport {{ price }} from './money/price';
@Pipe({{ name: 'euros' }})\nclass Euros {{ transform() {{ return price(); }} }}"
        )
    };
    let cart = "//- app/cart/page.tsx\nimport { Component } from '@angular/core';
@Component({ template: '<b>{{ total | euros }}</b>' })\nexport default class Cart {}";
    check(&[PLAYWRIGHT, NEXT, PRICE, cart, &pipe("lib/speed.test.pipe.ts")], &[(REPRICED, "cart login")]);
    check(&[PLAYWRIGHT, NEXT, PRICE, cart, &pipe("lib/euros.spec.ts")], &[(REPRICED, "login")]);
}
