//! Objects, enums and imported JSON, whose edits reach the code that reads the keys which differ.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, check, package};

/// The layout reads `brand`, the cart `limits.cart`, and the account `limits.account`.
fn app(settings: &str, layout: &str) -> String {
    format!(
        "
//- lib/settings.ts
{settings}
//- lib/index.ts
export {{ default as settings }} from './settings';
//- lib/small.ts
export const size = 1;
//- lib/large.ts
export const size = 9;
//- app/layout.tsx
import {{ settings }} from '@/lib';
export default function Layout({{ children }}) {{ {layout}; return <html>{{children}}</html>; }}
//- app/cart/page.tsx
import own from '@/lib/settings';
export default function Cart() {{ return <b>{{own.limits.cart}}</b>; }}
//- app/account/page.tsx
import * as lib from '@/lib/settings';
export default function Account() {{ return <b>{{lib.default.limits}}</b>; }}"
    )
}

const TABLE: &str =
    "const settings = { brand: 'tea', limits: { cart: 10, other: 20 } } as const;\nexport default settings;";
const BRAND: &str = "settings.brand";
const PATH: &str = "lib/settings.ts";
const CART: super::fixture::Change = Edit(PATH, "cart: 10", "cart: 11");

#[test]
fn a_key_reaches_the_code_that_names_it_or_an_object_around_it() {
    check(
        &[PLAYWRIGHT, NEXT, &app(TABLE, BRAND)],
        &[
            (CART, "account cart"),
            (Edit(PATH, "other: 20", "other: 21"), "account"),
            (Edit(PATH, "cart: 10, ", ""), "account cart"),
            (Edit(PATH, "brand:", "motto: 'steep', brand:"), NOTHING),
            (Edit(PATH, "'tea'", "'coffee'"), GLOBAL),
            (Edit(PATH, "brand:", "name:"), GLOBAL),
            (Edit(PATH, "} } as", "}, ...overrides } as"), GLOBAL),
            (Edit(PATH, "export default", "settings.brand = 'x';\nexport default"), GLOBAL),
            (File(PATH), GLOBAL),
        ],
    );
}

#[test]
fn code_that_may_take_the_whole_table_is_reached_by_any_key() {
    for layout in [
        "use(settings)",
        "settings[key]",
        "const { brand } = settings",
        "Object.keys(settings)",
        "settings.hasOwnProperty(key)",
        "settings.brand; settings.limits.hasOwnProperty(key)",
        "settings.brand; import('@/lib/settings')",
    ] {
        check(&[PLAYWRIGHT, NEXT, &app(TABLE, layout)], &[(CART, GLOBAL)]);
    }
}

#[test]
fn a_value_that_is_made_from_another_differs_with_it() {
    for (brand, before, verdict) in [
        ("brand() { return 'tea'; }", "", "account cart"),
        ("brand: () => 'tea'", "", "account cart"),
        ("brand() { return this.limits.cart; }", "", GLOBAL),
        ("get brand() { return this.limits.cart; }", "", GLOBAL),
        ("brand: () => settings.limits.cart", "", GLOBAL),
        ("brand: { read: () => settings.limits.cart }", "", GLOBAL),
        ("brand: once(function () { return this.limits.cart; })", "", GLOBAL),
        ("brand: read", "const read = () => settings.limits.cart;", GLOBAL),
        ("brand: read", "function read() { return this.limits.cart; }", GLOBAL),
        ("brand: read", "function read() { return 'tea'; }", "account cart"),
    ] {
        let table = format!("{before}\n{}", TABLE.replace("brand: 'tea'", brand));
        check(&[PLAYWRIGHT, NEXT, &app(&table, BRAND)], &[(CART, verdict)]);
    }
    let frozen = "export default Object.freeze({ limits: { cart: 10 }, get brand() { return this.limits.cart; } });";
    check(&[PLAYWRIGHT, NEXT, &app(frozen, BRAND)], &[(CART, GLOBAL)]);
    let flags = "enum Kind { limits = 10, brand = limits | 1 }\nexport default Kind;";
    check(&[PLAYWRIGHT, NEXT, &app(flags, BRAND)], &[(Edit(PATH, "10", "12"), GLOBAL)]);
    let nested = TABLE.replace("other: 20", "other() { return this.cart; }");
    check(&[PLAYWRIGHT, NEXT, &app(&nested, "settings.limits.other()")], &[(CART, GLOBAL)]);
}

#[test]
fn a_key_differs_with_what_it_names() {
    let table =
        "import { size } from './small';\nconst two = 2; export default { limits: { cart: 10 }, brand: size + two };";
    check(
        &[PLAYWRIGHT, NEXT, &app(table, BRAND)],
        &[
            (CART, "account cart"),
            (Edit(PATH, "2; export default { limits: { cart: 10", "3; export default { limits: { cart: 11"), GLOBAL),
            (Edit(PATH, "small", "large"), GLOBAL),
        ],
    );
}

#[test]
fn what_is_worked_out_on_loading_may_fail_for_any_user() {
    let table = TABLE.replace("brand:", "key: required('KEY'), brand:");
    check(
        &[PLAYWRIGHT, NEXT, &app(&table, BRAND)],
        &[
            (CART, "account cart"),
            (Edit(PATH, "brand:", "token: required('TOKEN'), brand:"), GLOBAL),
            (Edit(PATH, "cart: 10", "cart: required('CART')"), GLOBAL),
        ],
    );
}

#[test]
fn a_template_may_read_any_key() {
    let app = "//- astro.config.mjs\nexport default {};
//- src/site.ts\nexport const SITE = { title: 'Tea', colour: 'red', pay: '/api/pay' };
//- src/pages/api/pay.ts\nexport const GET = () => 1;
//- src/pay.ts\nimport { SITE } from './site';\nexport const pay = () => fetch(SITE.pay);
//- src/pages/cart.astro
---
import { SITE } from '../site';
---
<h1>{SITE.title}</h1><a class=`big ${SITE.colour}` data-to=`${SITE.pay}` />
//- src/pages/help.astro
---
import { pay } from '../pay';
---
<p>{pay()}</p>
//+ cart /cart
//+ help /help";
    let rows = [(Edit("src/site.ts", "red", "blue"), "cart"), (File("src/pages/api/pay.ts"), "cart help")];
    check(&[PLAYWRIGHT, &package(&["astro"]), app], &rows);
}

#[test]
fn a_member_of_an_enum_without_a_value_follows_those_before_it() {
    let app = app("enum Kind { limits, brand, last }\nexport default Kind;", BRAND);
    check(
        &[PLAYWRIGHT, NEXT, &app],
        &[
            (Edit(PATH, "last", "last, later"), NOTHING),
            (Edit(PATH, "brand", "between, brand"), GLOBAL),
            (Edit(PATH, "limits", "limits = 4"), GLOBAL),
        ],
    );
}

#[test]
fn imported_json_goes_by_its_keys() {
    let json = "//- lib/settings.json\n{ \"brand\": \"tea\", \"limits\": { \"cart\": 10 } }";
    let with = |layout| app("", layout).replace("/settings'", "/settings.json'");
    let [cart, brand] = [Edit("lib/settings.json", "10", "11"), Edit("lib/settings.json", "tea", "rum")];
    check(&[PLAYWRIGHT, NEXT, &with(BRAND), json], &[(cart, "account cart"), (brand, GLOBAL)]);
    check(
        &[
            PLAYWRIGHT,
            NEXT,
            &with("settings.trim()").replace(".json';\n//- lib/small", ".json?raw';\n//- lib/small"),
            json,
        ],
        &[(cart, GLOBAL)],
    );
    check(&[PLAYWRIGHT, NEXT, &with(BRAND), &json.replace("limits", "default")], &[(cart, GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, &with("use(settings)"), json], &[(cart, GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, &with("settings.brand; readFileSync('lib/settings.json')"), json], &[(cart, GLOBAL)]);
}

#[test]
fn an_endpoint_is_called_by_the_code_that_reads_its_path_from_a_table() {
    let table = "export default { brand: '/api/brand', limits: { cart: '/api/cart', other: '/api/other' } };";
    let routes = "//- app/api/cart/route.ts\nexport const GET = () => 1;\n//- app/api/other/route.ts\nexport const GET = () => 2;";
    let check_with = |table: &str, layout: &str, [cart, other]: [&str; 2]| {
        let rows = [(File("app/api/cart/route.ts"), cart), (File("app/api/other/route.ts"), other)];
        check(&[PLAYWRIGHT, NEXT, &app(table, layout), routes], &rows);
    };
    check_with(table, "fetch(settings.brand)", ["account cart", "account"]);
    check_with(table, "load(settings[kind])", [GLOBAL, GLOBAL]);
    check_with(&table.replace("'/api/brand'", "'/api/cart'"), "load(settings.brand)", [GLOBAL, "account"]);
    check_with(
        &table.replace("'/api/brand'", "[load('/api/other')]"),
        "load(settings.brand)",
        ["account cart", GLOBAL],
    );
}

#[test]
fn a_table_of_paths_counts_itself_where_a_rule_covers_it_or_a_framework_reads_it() {
    let route = "//- app/api/cart/route.ts\nexport const GET = () => 1;";
    let table = app("export default { brand: 'tea', limits: { cart: '/api/cart' } };", BRAND);
    let rule =
        "//- e2e-impact.toml\n[[rule]]\nsources = ['lib/settings.ts']\nspecs = ['e2e/login.spec.ts']\nonly = true";
    check(&[PLAYWRIGHT, NEXT, &table, route, rule], &[(File("app/api/cart/route.ts"), "login")]);
    let metadata = "//- app/cart/page.tsx
export const metadata = { manifest: '/api/cart' };
export default function Cart() { return <b />; }
//- app/account/page.tsx
import { metadata } from '../cart/page';
export default function Account() { return <b>{metadata.manifest}</b>; }";
    check(&[PLAYWRIGHT, NEXT, metadata, route], &[(File("app/api/cart/route.ts"), "account cart")]);
}
