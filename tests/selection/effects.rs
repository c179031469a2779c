//! What a module does when it is loaded counts for all that load it, and so does the order in which it is done.

use super::fixture::Change::Edit;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, check};
use super::modules::page;

/// The login page uses `one`, and the cart page only its neighbour in a barrel.
#[track_caller]
fn check_barrel(code: &str, expected: &str) {
    let fixture = format!(
        "//- lib/index.ts\nexport * from './one';\nexport {{ two }} from './two';\n//- lib/two.ts\nexport const two = 0;
//- lib/one.ts\nimport library, {{ register }} from 'library';\nexport const one = () => 0;\n{code}"
    );
    let login = page("login", "import { one } from '@/lib';", "one()");
    let cart = page("cart", "import { two } from '@/lib';", "two");
    check(&[PLAYWRIGHT, NEXT, &fixture, &login, &cart], &[(Edit("lib/one.ts", "111", "222"), expected)]);
}

#[test]
fn an_effect_on_others_reaches_past_a_barrel() {
    for effect in [
        "library.extend(111);",
        "if (isBrowser) { window.retries = 111; }",
        "const Badge = () => 111;\ncustomElements.define('tea-badge', Badge);",
        "export const entry = register('tea', () => 111);",
    ] {
        check_barrel(effect, "cart login");
    }
}

#[test]
fn what_a_module_does_to_itself_does_not() {
    for own in ["console.log(111);", "one.limit = 111;", "register(one, 111);", "const own = [];\nown.push(111);"] {
        check_barrel(own, "login");
    }
}

#[test]
fn an_effect_is_not_loaded_by_a_type_or_for_code_that_loads_it_later() {
    let fixture =
        "//- lib/chart.ts\nimport library from 'library';\nlibrary.extend(111);\nexport const draw = () => 0;";
    let login = page("login", "import { draw } from '@/lib/chart';", "draw()");
    let cart = page("cart", "import { plain } from '@/lib/mixed';", "plain");
    for (code, expected) in [
        ("import { draw } from './chart';\nexport const fancy = () => draw();", "cart login"),
        ("import { Chart } from './chart';\nexport const fancy = (chart: Chart) => 0;", "login"),
        ("export const fancy = () => import('./chart');", "login"),
    ] {
        let mixed = format!("//- lib/mixed.ts\n{code}\nexport const plain = 0;");
        check(&[PLAYWRIGHT, NEXT, fixture, &mixed, &login, &cart], &[(Edit("lib/chart.ts", "111", "222"), expected)]);
    }
}

#[test]
fn an_effect_that_the_shell_loads_runs_everything() {
    let fixture = "//- lib/index.ts\nexport * from './retry';\nexport const theme = 0;
//- lib/retry.ts\nimport axios from 'axios';\naxios.defaults.timeout = 111;
//- app/layout.tsx\nimport { theme } from '@/lib';\nexport default () => <body className={theme} />;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("lib/retry.ts", "111", "222"), GLOBAL)]);
}

/// The login page uses `one`, and the cart page `two`.
#[track_caller]
fn check_module(code: &str, [old, new]: [&str; 2], expected: &str) {
    let login = page("login", "import { one } from '@/lib/both';", "one");
    let cart = page("cart", "import { two } from '@/lib/both';", "two");
    let fixture = format!("//- lib/both.ts\n{code}");
    check(&[PLAYWRIGHT, NEXT, &fixture, &login, &cart], &[(Edit("lib/both.ts", old, new), expected)]);
}

#[test]
fn a_check_of_the_environment_may_fail_for_the_whole_module() {
    let module = |value: &str| format!("export const one = {value};\nexport const two = 0;");
    check_module(&module("createEnv({ KEY: text() })"), ["KEY", "TOKEN"], "cart login");
    check_module(&module("object({ KEY: text() }).parse(process.env)"), ["KEY", "TOKEN"], "cart login");
    check_module(&module("new Payments(process.env.KEY)"), ["KEY", "TOKEN"], "login");
}

#[test]
fn a_bare_import_may_not_change_places() {
    let exports = "\nexport const one = a + b;\nexport const two = 0;";
    let [bare, a, b] = ["import 'dotenv/config';", "import a from 'a';", "import b from 'b';"];
    let code = [bare, a, b, exports].concat();
    check_module(&code, [&[bare, a].concat(), &[a, bare].concat()], "cart login");
    check_module(&code, [&[a, b].concat(), &[b, a].concat()], NOTHING);
}

#[test]
fn an_objects_methods_have_an_order_and_a_classs_have_none() {
    let swap = ["a() {}, b() {}", "b() {}, a() {}"];
    check_module("export const one = { a() {}, b() {} };\nexport const two = 0;", swap, "login");
    check_module(
        "export class one { a() {} b() {} }\nexport const two = 0;",
        ["a() {} b() {}", "b() {} a() {}"],
        NOTHING,
    );
}

#[test]
fn a_name_that_is_removed_now_means_a_global() {
    let code = "const fetch = () => 0; export const one = 111;\nexport const two = () => fetch();";
    check_module(code, ["const fetch = () => 0; export const one = 111;", "export const one = 222;"], "cart login");
}

#[test]
fn a_comment_counts_where_the_source_is_shown() {
    let fixture = "//- lib/demo.tsx\n// Small\nexport const Demo = () => <p />;";
    let login = page("login", "import { Demo } from '@/lib/demo';", "Demo");
    let cart = page("cart", "import source from '@/lib/demo.tsx?raw';", "source");
    check(&[PLAYWRIGHT, NEXT, fixture, &login, &cart], &[(Edit("lib/demo.tsx", "Small", "Large"), "cart")]);
}

#[test]
fn the_first_of_a_packages_conditions_wins() {
    let [a, b] = [r#""import": "./a.js""#, r#""default": "./b.js""#];
    let [first, second] = [format!(r#"".": {{ {a}, {b} }}"#), r#""./b": "./b.js""#.to_owned()];
    let fixture = format!(
        "//- ui/package.json\n{{ \"name\": \"ui\", \"exports\": {{ {first}, {second} }} }}
//- ui/a.js\nexport const size = 1;\n//- ui/b.js\nexport const size = 2;"
    );
    let cart = page("cart", "import { size } from 'ui';", "size");
    check(
        &[PLAYWRIGHT, NEXT, &fixture, &cart],
        &[
            (Edit("ui/package.json", &format!("{a}, {b}"), &format!("{b}, {a}")), GLOBAL),
            (Edit("ui/package.json", &format!("{first}, {second}"), &format!("{second}, {first}")), NOTHING),
        ],
    );
}

#[test]
fn an_edit_that_only_reorders_may_change_a_value() {
    let cart = "//- app/cart/page.tsx\nimport { read } from '@/lib/rates';\nexport default () => read();";
    for (one, other, around) in [
        ("load();", "const rate = process.env.RATE;", "{}\nexport const read = () => rate;"),
        ("...usual,", "rate() { return 2; },", "const rates = { {} };\nexport const read = () => rates.rate();"),
    ] {
        let [before, after] = [format!("{one} {other}"), format!("{other} {one}")];
        let rates = format!("//- lib/rates.ts\n{}", around.replace("{}", &before));
        check(&[PLAYWRIGHT, NEXT, cart, &rates], &[(Edit("lib/rates.ts", &before, &after), "cart")]);
    }
}

#[test]
fn a_write_through_another_name_changes_what_that_stands_for() {
    for write in [
        "const alias = two as Schema;\nalias.size = 111;",
        "const shared = two.prototype;\nshared.size = () => 111;",
        "const { inner } = two;\ninner.size ??= 111;",
        "let late;\nlate = two;\nlate.size = 111;",
        "class Badge { static { two.add(111); } }",
    ] {
        let code = format!("export const one = 1;\nexport const two = make();\n{write}");
        check_module(&code, ["111", "222"], "cart login");
    }
    check_module("export const one = 1;\nexport const two = {};\ntwo.size = 111;", ["111", "222"], "cart");
}

#[test]
fn an_import_or_a_global_is_no_less_outside_under_another_name() {
    for effect in [
        "const { defaults } = library;\ndefaults.retries = 111;",
        "const page = window as any;\nconst shop = page.shop || {};\nshop.retries = 111;",
        "const layer = window.dataLayer;\nlayer.push(111);",
        "export const DEFAULTS = library.defaults;\nDEFAULTS.retries = 111;",
        "export const Config = library.defaults;\nObject.assign(Config, { retries: 111 });",
        "export const Shop = window.Shop || {};\nShop.Cart = 111;",
        "(function () { const page = window; page.retries = 111; })();",
    ] {
        check_barrel(effect, "cart login");
    }
    for own in ["const own = one;\nown.retries = 111;", "let url = process.env.URL;\nif (!url) { url = 111; }"] {
        check_barrel(own, "login");
    }
    check_barrel("export const Form = library.Root;\nForm.Item = () => 111;", NOTHING);
}

#[test]
fn an_effect_may_stand_inside_an_expression() {
    for effect in [
        "(window.dataLayer = window.dataLayer || []).push(111);",
        "Object.assign(window, { retries: 111 });",
        "Object.defineProperty(Array.prototype, 'last', { value: 111 });",
        "typeof window !== 'undefined' && (window.retries = 111);",
        "(function () { const retries = 111; window.retries = retries; })();",
        "((page) => { page.retries = 111; })(window);",
        "[111].forEach((retries) => library.allow(retries));",
    ] {
        check_barrel(effect, "cart login");
    }
    for own in ["Object.assign(one, { retries: 111 });", "[{}].forEach((row) => { row.retries = 111; });"] {
        check_barrel(own, "login");
    }
}
