//! A change climbs from declaration to declaration, through every form of import.

use super::fixture::Change::{Edit, File, Write};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};

/// The screen of [`NEXT`], rendering `value` after these lines.
pub fn page(screen: &str, lines: &str, value: &str) -> String {
    format!("//- app/{screen}/page.tsx\n{lines}\nexport default function Page() {{ return <p>{{{value}}}</p>; }}")
}

/// The cart screen reaches `lib/money/tax.ts` by these lines, which the fixture makes resolvable.
#[track_caller]
fn check_import(lines: &str, fixture: &str) {
    let tax = "//- lib/money/tax.ts\nexport const tax = () => 20;";
    check(
        &[PLAYWRIGHT, NEXT, tax, &page("cart", lines, "tax()"), fixture],
        &[(File("lib/money/tax.ts"), "cart"), (Edit("lib/money/tax.ts", "20", "21"), "cart")],
    );
}

const FORMS: &str = "//- lib/forms.tsx
import { mask } from './mask';
const WIDTH = 6;
export const Code = () => <input size={WIDTH} pattern={mask} />;
export const Amount = () => <input step={1} />;
//- lib/mask.ts
export const mask = '[0-9]+';";

#[test]
fn declarations_count_rather_than_files() {
    let login = page("login", "import { Code } from '@/lib/forms';", "<Code />");
    let cart = page("cart", "import * as forms from '@/lib/forms';", "<forms.Amount />");
    check(
        &[PLAYWRIGHT, NEXT, FORMS, &login, &cart],
        &[
            (File("lib/forms.tsx"), "cart login"),
            (File("lib/mask.ts"), "login"),
            (Edit("lib/forms.tsx", "= 6", "= 8"), "login"),
            (Edit("lib/forms.tsx", "{1}", "{2}"), "cart"),
            (Edit("lib/forms.tsx", "export const Code = () => <input size={WIDTH} pattern={mask} />;", ""), "login"),
            (Edit("lib/forms.tsx", "{ mask }", "{ other as mask }"), "login"),
            (Edit("lib/forms.tsx", "const WIDTH", "configure();\nconst WIDTH"), "cart login"),
        ],
    );
}

#[test]
fn barrels_are_crossed_by_symbol() {
    let fixture = "//- ui/index.ts
export * from './inputs';
export { default as Total } from './Total';
export * as icons from './icons';
//- ui/inputs/index.ts
import { Secret } from './Secret';
export { Secret as Password };
//- ui/inputs/Secret.tsx
export const Secret = () => <input />;
//- ui/Total.tsx
export default () => <b />;
//- ui/icons.tsx
export const Face = () => <svg />;";
    let login = page("login", "import { Password } from '@/ui';", "<Password />");
    let cart = page("cart", "import { Total } from '../../ui/index';", "<Total />");
    let account = page("account", "import { icons } from '@/ui';", "<icons.Face />");
    check(
        &[PLAYWRIGHT, NEXT, fixture, &login, &cart, &account],
        &[
            (File("ui/inputs/Secret.tsx"), "login"),
            (File("ui/Total.tsx"), "cart"),
            (File("ui/icons.tsx"), "account"),
            (Edit("ui/index.ts", "export * from './inputs';", ""), "login"),
            (Edit("ui/index.ts", "'./Total'", "'./icons'"), "cart"),
        ],
    );
}

#[test]
fn types_are_no_edges() {
    let fixture = "//- lib/order.ts\nexport interface Order { id: string }\nexport const blank = () => ({ id: '' });";
    let cart = page("cart", "import { blank } from '@/lib/order';", "blank()");
    let account = page("account", "import type { Order, blank } from '@/lib/order';", "null as Order");
    check(
        &[PLAYWRIGHT, NEXT, fixture, &cart, &account],
        &[(File("lib/order.ts"), "cart"), (Edit("lib/order.ts", "string", "number"), NOTHING)],
    );
}

#[test]
fn side_effects_belong_to_every_importer() {
    let fixture = "//- lib/patch.ts
import { round } from './round';
Number.prototype.round = round;
//- lib/round.ts
export function round() { return 1; }";
    let cart = page("cart", "import '@/lib/patch';", "1");
    check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(File("lib/patch.ts"), "cart"), (File("lib/round.ts"), "cart")]);
}

#[test]
fn state_shared_in_a_module_joins_its_writer_to_its_reader() {
    let fixture = "//- lib/rates.ts
const rates = {};
rates.tea = 5;
export const rate = (name) => rates[name];";
    let cart = page("cart", "import { rate } from '@/lib/rates';", "rate('tea')");
    check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(Edit("lib/rates.ts", "5", "6"), "cart")]);
}

#[test]
fn a_cycle_ends() {
    let fixture = "//- lib/a.ts\nimport { b } from './b';\nexport const a = () => b();
//- lib/b.ts\nimport { a } from './a';\nexport const b = () => a();";
    let cart = page("cart", "import { a } from '@/lib/a';", "a()");
    check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(File("lib/b.ts"), "cart")]);
}

#[test]
fn tsconfig_paths_may_be_inherited() {
    let configs = r#"//- tsconfig.json
{ "extends": "./config/base.json", /* no more */ }
//- config/base.json
{ "compilerOptions": { "paths": { "~money/*": ["../missing/*", "../lib/money/*"] } } }"#;
    check_import("import { tax } from '~money/tax';", configs);
}

#[test]
fn tsconfig_paths_may_be_in_a_reference() {
    let configs = r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
//- tsconfig.app.json
{ "include": ["app", "lib"], "compilerOptions": { "paths": { "~/*": ["./lib/*"] } } }"#;
    check_import("import { tax } from '~/money/tax';", configs);
}

#[test]
fn a_reference_that_lists_only_its_entry_gives_its_paths_to_the_rest() {
    let configs = r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.app.json" }, { "path": "./kit" }] }
//- tsconfig.app.json
{ "files": ["app/layout.tsx"], "compilerOptions": { "paths": { "@sums/vat": ["./lib/money/tax.ts"] } } }
//- kit/tsconfig.json
{ "compilerOptions": { "paths": { "@sums/fee": ["./rate.ts"] } } }
//- kit/rate.ts
export const fee = () => 1;"#;
    check_import("import { tax } from '@sums/vat';", configs);
    let login = page("login", "import { fee } from '@sums/fee';", "fee()");
    check(&[PLAYWRIGHT, NEXT, configs, &login], &[(File("kit/rate.ts"), NOTHING)]);
}

#[test]
fn the_paths_of_a_project_for_tests_hide_nothing_from_the_app() {
    let files = r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.spec.json" }, { "path": "./tsconfig.app.json" }] }
//- tsconfig.spec.json
{ "files": [], "compilerOptions": { "paths": { "@sums/vat": ["./lib/fake.ts"], "@shop/pay": ["./lib/fake.ts"] } } }
//- tsconfig.app.json
{ "files": ["app/layout.tsx"], "compilerOptions": { "paths": { "@sums/vat": ["./lib/tax.ts"] } } }
//- lib/fake.ts
export const tax = () => 0, fee = () => 0;
//- lib/tax.ts
export const tax = () => 20;
//- pay/package.json
{ "name": "@shop/pay", "main": "fee.ts" }
//- pay/fee.ts
export const fee = () => 4;"#;
    let cart = page("cart", "import { tax } from '@sums/vat'; import { fee } from '@shop/pay';", "tax() + fee()");
    check(&[PLAYWRIGHT, NEXT, files, &cart], &[(File("lib/tax.ts"), "cart"), (File("pay/fee.ts"), "cart")]);
}

#[test]
fn an_unknown_alias_means_a_script_and_not_the_styles_beside_it() {
    let files =
        "//- lib/parts/tax.part.ts\nexport const tax = () => 20;\n//- lib/parts/tax.part.scss\n.tax { top: 0; }";
    let cart = page("cart", "import { tax } from '@shop/parts/tax.part';", "tax()");
    let rows = [(File("lib/parts/tax.part.ts"), "cart"), (File("lib/parts/tax.part.scss"), UNMAPPED)];
    check(&[PLAYWRIGHT, NEXT, files, &cart], &rows);
}

#[test]
fn a_bare_base_url() {
    check_import(
        "import { tax } from 'money/tax';",
        "//- tsconfig.json\n{ \"compilerOptions\": { \"baseUrl\": \"lib\" } }",
    );
}

#[test]
fn package_imports() {
    let manifest = r##"//- package.json
{ "dependencies": { "next": "15" }, "imports": { "#lib/*": "./lib/*" } }"##;
    check_import("import { tax } from '#lib/money/tax.ts';", manifest);
}

#[test]
fn js_may_name_ts() {
    check_import("import { tax } from '../../lib/money/tax.js';", "");
}

#[test]
fn bundler_aliases() {
    for config in [
        "vite.config.ts\nexport default { resolve: { alias: { money: path.resolve(__dirname, 'lib/money') } } };",
        "vite.config.ts\nexport default defineConfig(() => ({ resolve: { alias: [
           { find: 'money', replacement: fileURLToPath(new URL('./lib/money', import.meta.url)) }] } }));",
        "webpack.config.js\nmodule.exports = { resolve: { alias: { money: path.join(__dirname, 'lib', 'money') } } };",
    ] {
        check_import("import { tax } from 'money/tax';", &format!("//- {config}"));
    }
}

#[test]
fn common_js() {
    check_import("const { tax } = require('../../lib/money/tax');", "");
    let wrapper = "//- lib/index.cjs\nconst money = require('./money/tax');\nmodule.exports = { tax: money.tax };";
    check_import("import { tax } from '../../lib/index.cjs';", wrapper);
}

#[test]
fn dynamic_imports() {
    check_import("const tax = dynamic(() => import('@/lib/money/tax').then((module) => module.tax));", "");
    check_import("const tax = (name) => import(`../../lib/money/${name}.ts`);", "");
}

#[test]
fn workers_and_raw_imports() {
    check_import("const tax = () => new Worker(new URL('../../lib/money/tax.ts', import.meta.url));", "");
    check_import("const tax = () => new Worker(new URL('../../lib/money/tax', import.meta.url));", "");
    check_import("const tax = () => new SharedWorker(new URL('@/lib/money/tax', import.meta.url));", "");
    check_import(
        "const tax = () => navigator.serviceWorker.register(new URL('@/lib/money/tax', import.meta.url));",
        "",
    );
    let worker = "//- lib/tax.worker.ts\nimport { tax } from './money/tax';\nonmessage = () => tax();";
    check_import("const tax = () => start(new URL('../../lib/tax.worker', import.meta.url).href);", worker);
    check_import("import tax from '../../lib/money/tax.ts?raw';", "");
}

#[test]
fn globs_take_old_and_new_files() {
    let lines = "const tax = import.meta.glob(['../../lib/**/*.ts'], { eager: true });";
    check_import(lines, "");
    check(&[PLAYWRIGHT, NEXT, &page("cart", lines, "tax")], &[(Write("lib/vat.ts", "export default 1;"), "cart")]);
}

#[test]
fn data_and_images_follow_their_importers() {
    let cart =
        page("cart", "import rates from '@/data/rates.json';\nimport bag from '@/data/bag.svg';", "[rates, bag]");
    let login = page("login", "", "<img src='/img/lock.png' />");
    let files = "//- data/rates.json\n{ \"tea\": 5 }\n//- data/bag.svg\n<svg />\n//- public/img/lock.png\nimage";
    check(
        &[PLAYWRIGHT, NEXT, files, &cart, &login],
        &[
            (Edit("data/rates.json", "5", "6"), "cart"),
            (File("data/bag.svg"), "cart"),
            (File("public/img/lock.png"), "login"),
        ],
    );
}

#[test]
fn a_spec_may_import_the_app() {
    let probe = "//+ probe /\nimport { tax } from '@/lib/tax';\nexpect(tax()).toBe(20);";
    let cart = page("cart", "import { tax } from '@/lib/tax';", "tax()");
    check(
        &[PLAYWRIGHT, NEXT, "//- lib/tax.ts\nexport const tax = () => 20;", &cart, probe],
        &[(File("lib/tax.ts"), "cart probe"), (File("tsconfig.json"), GLOBAL)],
    );
}

#[test]
fn an_app_file_that_was_not_read_is_a_warning() {
    let page = "//- app/cart/page.tsx\nimport { table } from './table';\nexport default () => <p>{table}</p>;";
    let repo = super::fixture::app(&[PLAYWRIGHT, NEXT, page]);
    repo.write("app/cart/table.ts", format!("export const table = {};", "[".repeat(20_000)));
    let answer = repo.json(&["query", "--no-daemon", "--files", "app/login/page.tsx"]);
    assert_eq!(crate::support::column(&answer["warnings"], "kind"), ["unparsed"]);
}

#[test]
fn a_script_and_its_typed_twin_are_both_imported() {
    let twins = "//- lib/tax.ts\nexport const tax = () => 20;\n//- lib/tax.js\nexport const tax = () => 20;";
    for specifier in ["@/lib/tax", "../../lib/tax.js"] {
        let cart = page("cart", &format!("import {{ tax }} from '{specifier}';"), "tax()");
        let rows = ["lib/tax.ts", "lib/tax.js"].map(|file| (Edit(file, "20", "21"), "cart"));
        check(&[PLAYWRIGHT, NEXT, twins, &cart], &rows);
    }
}

#[test]
fn a_folder_may_stand_for_the_module_in_it_that_has_its_name() {
    let (path, module) = ("parts/Total/Total.js", "//- parts/Total/Total.js\nexport default 3;");
    for specifier in ["src/parts/Total", "../../parts/Total"] {
        let cart = page("cart", &format!("import total from '{specifier}';"), "total");
        check(&[PLAYWRIGHT, NEXT, module, &cart], &[(File(path), "cart")]);
    }
}

#[test]
fn a_fragment_is_no_part_of_a_pictures_name() {
    let styles = "//- app/cart/cart.module.css\n.cup { mask: url(./icons.svg#cup); }\n//- app/cart/icons.svg\n<svg />";
    let cart = page("cart", "import styles from './cart.module.css';", "styles.cup");
    check(&[PLAYWRIGHT, NEXT, styles, &cart], &[(File("app/cart/icons.svg"), "cart")]);
}

#[test]
fn an_import_in_a_listing_counts_only_where_the_listing_runs() {
    let tax = "//- lib/tax.ts\nexport const tax = 20;";
    let login = page("login", "import { tax } from '@/lib/tax';", "tax");
    for (fence, expected) in [("js", "login"), ("mdx-code-block", "cart login")] {
        let text = format!(
            "Like so:\n\n```{fence}\n// a.js\n\nimport {{ tax }} from '@/lib/tax';\n\nexport default tax;\n\n```"
        );
        let cart = page("cart", "import Help from './help.mdx';", "<Help />");
        let help = format!("//- app/cart/help.mdx\n{text}");
        check(&[PLAYWRIGHT, NEXT, tax, &login, &cart, &help], &[(File("lib/tax.ts"), expected)]);
    }
    let below = "//- app/cart/help.mdx\n1. ```sh\n   make\n   ```\n\nimport { tax } from '@/lib/tax';\n\n{tax}\n\n```js\n1\n```";
    let cart = page("cart", "import Help from './help.mdx';", "<Help />");
    check(&[PLAYWRIGHT, NEXT, tax, &login, &cart, below], &[(File("lib/tax.ts"), "cart login")]);
}

#[test]
fn common_js_exports_reach_each_other_through_the_object_that_holds_them() {
    let cart = page("cart", "const { total } = require('@/lib/money');", "total()");
    for (total, expected) in [
        ("function total() { return this.tax(); }", "cart"),
        ("const total = (kind) => exports[kind]();", "cart"),
        ("const self = module.exports;\nconst total = () => self.tax();", "cart"),
        (
            "const total = () => exports.sum();\nexports.sum = function () { const self = this; return self.tax(); };",
            "cart",
        ),
        ("Object.defineProperty(exports, '__esModule', { value: true });\nconst total = () => 0;", NOTHING),
        ("const total = { tax: 1, read() { return this.tax; } };", NOTHING),
        ("const total = (exports) => exports.tax();", NOTHING),
    ] {
        let money = format!("//- lib/money.js\n{total}\nexports.total = total;\nexports.tax = () => 20;");
        check(&[PLAYWRIGHT, NEXT, &cart, &money], &[(Edit("lib/money.js", "20", "21"), expected)]);
    }
}

#[test]
fn any_tag_that_starts_with_no_lower_case_letter_is_a_variable() {
    for (tag, expected) in [("_Row", "cart"), ("$row", "cart"), ("élan", "cart"), ("row", NOTHING)] {
        let rows = format!("//- lib/rows.tsx\nconst {tag} = () => 20;\nexport const Rows = () => <{tag} />;");
        let cart = page("cart", "import { Rows } from '@/lib/rows';", "<Rows />");
        check(&[PLAYWRIGHT, NEXT, &cart, &rows], &[(Edit("lib/rows.tsx", "20", "21"), expected)]);
    }
}
