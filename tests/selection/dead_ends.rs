//! A branch that ends in code which is provably unused is finished. Where that cannot be proved, it is lost.

use super::fixture::Change::{Delete, Edit, File, Write};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check, package};
use super::modules::page;

const PRICE: &str = "//- lib/price.ts
export const price = (n) => `${n} EUR`;
//- app/cart/page.tsx
import { price } from '@/lib/price';
export default function Cart() { return <b>{price(3)}</b>; }";
const IMPORT: &str = "import { price } from '@/lib/price';";

/// Beside the cart, a file that nothing imports uses the price.
#[track_caller]
fn check_importer(path: &str, body: &str, more: &str, expected: &str) {
    let importer = format!("//- {path}\n{IMPORT}\n{body}");
    check(&[PLAYWRIGHT, NEXT, PRICE, &importer, more], &[(Edit("lib/price.ts", "EUR", "USD"), expected)]);
}

#[test]
fn an_importer_that_nothing_can_load_is_a_dead_end() {
    check_importer("parts/Old.tsx", "export const Old = () => <b>{price(1)}</b>;", "", "cart");
    check_importer("lib/Old.tsx", "export default () => <b>{price(1)}</b>;", "", "cart");
}

#[test]
fn an_importer_that_something_may_load_is_not() {
    let named = "export const report = () => price(1);";
    check_importer("widgets/Total.tsx", "export default () => <b>{price(1)}</b>;", "", UNMAPPED);
    check_importer("lib/nightly.ts", "export const handler = () => price(1);", "", UNMAPPED);
    check_importer("jobs/report.ts", named, "", UNMAPPED);
    check_importer("src/report.ts", named, "", UNMAPPED);
    for loader in ["import(name)", "autoload(path.join(__dirname, '../../reports'))", "scan('**/*.report.ts')"] {
        check_importer("reports/daily.report.ts", named, &page("login", "", loader), UNMAPPED);
    }
}

#[test]
fn an_example_may_be_the_app_under_test() {
    check_importer("lib/examples/first.ts", "console.log(price(1));", "", UNMAPPED);
}

#[test]
fn a_path_to_its_folder_may_load_a_component_only_if_those_beside_it_are_not_imported() {
    let (old, names_folder) =
        ("export const Old = () => <b>Only {price(1)}</b>;", "scan(join(__dirname, '../../parts'))");
    let imports = "//- parts/New.tsx\nexport const New = () => <b />;\n";
    let beside =
        format!("{imports}{}", page("login", "import { New } from '@/parts/New';", &format!("{names_folder}, New")));
    check_importer("parts/Old.tsx", old, &beside, "cart");
    check_importer("parts/Old.tsx", "export default () => <b>Only {price(1)}</b>;", &beside, UNMAPPED);
    check_importer("parts/old.ts", "export const old = () => price(1);", &beside, UNMAPPED);
    check_importer("parts/Old.tsx", old, &page("login", "", names_folder), UNMAPPED);
}

#[test]
fn an_export_that_nothing_uses_reaches_nothing() {
    let old = "//- parts/Old.tsx\nexport const Old = () => <b />;";
    let added = |line| Edit("lib/price.ts", "export const price", line);
    check(
        &[PLAYWRIGHT, NEXT, PRICE, old],
        &[
            (added("export const vat = () => 20;\nexport const price"), NOTHING),
            (added("export const vat = install();\nexport const price"), "cart"),
            (added("export const vat = { rate: install() };\nexport const price"), "cart"),
            (Write("lib/fresh.ts", "export const fresh = () => 1;"), NOTHING),
            (File("parts/Old.tsx"), NOTHING),
            (Delete("parts/Old.tsx"), NOTHING),
        ],
    );
}

#[test]
fn a_value_that_is_kept_for_its_effect_runs_with_its_module() {
    let store = format!("//- lib/store.ts\n{IMPORT}\nconst stop = watch(price);\nexport const user = 1;");
    let login = page("login", "import { user } from '@/lib/store';", "user");
    check(&[PLAYWRIGHT, NEXT, PRICE, &store, &login], &[(Edit("lib/price.ts", "EUR", "USD"), "cart login")]);
}

#[test]
fn a_component_in_a_folder_of_its_own_is_dead_only_among_imported_ones() {
    let component = "export default () => <b>{price(1)}</b>;";
    check_importer("lib/Old/Old.tsx", component, "", "cart");
    check_importer("widgets/Old/Old.tsx", component, "", UNMAPPED);
}

#[test]
fn a_files_name_does_not_load_a_folder_that_is_called_the_same() {
    let named = "export const report = () => price(1);";
    check_importer("reports/daily.server.ts", named, &page("login", "", "get('./reports.json')"), "cart");
    check_importer("reports/daily.server.ts", named, &page("login", "", "skip('**/*.server.*')"), "cart");
    check_importer("reports/daily.server.ts", named, &page("login", "", "scan('./reports/*.ts')"), UNMAPPED);
}

#[test]
fn a_value_that_nothing_reads_counts_for_those_who_load_its_file() {
    let store = "//- lib/seed.ts\nexport const seed = () => 1;
//- lib/store.ts\nimport { seed } from './seed';\nexport const unread = make(seed);\nexport const user = 1;";
    let login = page("login", "import { user } from '@/lib/store';", "user");
    check(&[PLAYWRIGHT, NEXT, store, &login], &[(Edit("lib/seed.ts", "1", "2"), "login")]);
}

#[test]
fn a_pages_component_does_not_reach_those_who_take_a_constant_from_its_file() {
    let fixture = "//- app/cart/page.tsx
export const KEY = 'basket';
export default function Cart() { return <h1>Your things</h1>; }
//- app/login/page.tsx
import { KEY } from '../cart/page';
export default function Login() { return <form name={KEY} />; }";
    let edit = |old, new| Edit("app/cart/page.tsx", old, new);
    check(&[PLAYWRIGHT, NEXT, fixture], &[(edit("things", "goods"), "cart"), (edit("basket", "bag"), "cart login")]);
}

#[test]
fn a_helper_of_what_only_a_unit_test_calls_reaches_nothing() {
    let files = "//- lib/price.ts
const rate = () => 20;
export const vat = () => rate();
export const price = (n) => n;
//- lib/price.test.ts
import { vat } from './price';
it('adds', () => vat());";
    check(&[PLAYWRIGHT, NEXT, PRICE, files], &[(Edit("lib/price.ts", "20", "21"), NOTHING)]);
}

#[test]
fn what_a_tool_may_find_by_its_place_is_no_dead_end() {
    let files = "//- lib/rate.ts\nexport const rate = 1;\n//- convex/shared.ts\nexport const limit = 1;
//- app/cart/page.tsx\nimport { rate } from '@/lib/rate';\nimport { limit } from '@/convex/shared';
export default () => rate + limit;
//- convex/orders.ts\nexport const list = query({});
//- trigger/mail.ts\nexport const mail = task({});\n//- trigger/words.ts\nexport const words = () => 1;
//- lib/shape.ts\nexport const shape = object({});\n//- lib/admin.config.ts\nexport default {};
//- store/cart.js\nexport const state = () => ({});
//- client/main.js\nimport './menu';\n//- client/menu.js\nexport const menu = () => 1;
//- client/main.test.js\nreadFileSync(path.join(__dirname, 'main.js'));";
    let found = ["convex/orders.ts", "trigger/mail.ts", "lib/admin.config.ts", "store/cart.js", "client/main.js"];
    let unused = ["trigger/words.ts", "lib/shape.ts"];
    let rows = found.map(|path| (File(path), UNMAPPED)).into_iter().chain(unused.map(|path| (File(path), NOTHING)));
    check(&[PLAYWRIGHT, NEXT, files], &Vec::from_iter(rows));
}

#[test]
fn a_package_that_settings_name_is_not_only_its_unit_tests() {
    let files =
        "//- shop/main.py\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get('/')\ndef home():\n    return 1
//- shop/tax/__init__.py\ndef points():\n    return 1\n//- tests/test_tax.py\nfrom shop.tax import points\npoints()
//+ home /";
    let package = File("shop/tax/__init__.py");
    check(&[PLAYWRIGHT, files], &[(package, NOTHING)]);
    check(&[PLAYWRIGHT, files, "//- host.json\n{ \"extensions\": [\"shop.tax\"] }"], &[(package, UNMAPPED)]);
    let inner = "//- shop/tax/__init__.py\nfrom shop.tax.rates import points\n//- shop/tax/rates.py\ndef points():\n    return 1";
    for (factory, expected) in [("shop.tax:points", UNMAPPED), ("shop.mail:points", NOTHING)] {
        let settings = format!("//- conf/tax.ini\nuse = call:{factory}");
        check(&[PLAYWRIGHT, files, inner, &settings], &[(File("shop/tax/rates.py"), expected)]);
    }
    for settings in [
        "//- setup.py\nsetup(entry_points={'taxes': ['tea = shop.tax.rates:points']})",
        "//- graphs.json\n{ \"tax\": \"./shop/tax/rates.py:points\" }",
    ] {
        check(&[PLAYWRIGHT, files, inner, settings], &[(File("shop/tax/rates.py"), UNMAPPED)]);
    }
}

#[test]
fn astros_collections_and_actions_are_loaded_by_their_place() {
    let files = "//- astro.config.mjs\nexport default {};\n//- src/pages/index.astro\n<p />\n//+ home /
//- src/content/config.ts\nexport const collections = {};\n//- src/actions/index.ts\nexport const server = {};";
    let rows = ["src/content/config.ts", "src/actions/index.ts"].map(|path| (File(path), super::fixture::GLOBAL));
    check(&[PLAYWRIGHT, files], &rows);
}

#[test]
fn a_components_url_names_no_folder_of_code() {
    let named = "export const report = () => price(1);";
    let login = |code: &str| format!("//- app/login/page.tsx\n{code}");
    let links = login("export default ({ base }) => <b onClick={() => go(`${base}/reports`)}>Figures</b>;");
    check_importer("reports/daily.ts", named, &links, "cart");
    check_importer(
        "reports/daily.ts",
        named,
        &login("export default ({ base }) => scan(`${base}/reports`);"),
        UNMAPPED,
    );
}

#[test]
fn a_component_among_sveltekits_routes_is_loaded_by_nothing() {
    let uses = "<script>import { price } from '../../lib/price';</script>\n<b>{price()}</b>";
    let app = |other: &str| {
        format!(
            "//- src/lib/price.ts\nexport const price = () => 1;\n//- src/routes/cart/+page.svelte\n{uses}
//- src/routes/cart/{other}\n{uses}\n//+ cart /cart\n//+ home /\n//- src/routes/+page.svelte\n<p />"
        )
    };
    let kit = package(&["@sveltejs/kit", "svelte"]);
    check(&[PLAYWRIGHT, &kit, &app("Old.svelte")], &[(File("src/lib/price.ts"), "cart")]);
    let layouts = app("../../layouts/Post.svelte").replace("routes/cart/../../", "")
        + "\n//- src/layouts/Frame.svelte\n<slot />\n//- src/routes/+page.svelte\n<script>import Frame from '../layouts/Frame.svelte';</script><Frame />";
    check(&[PLAYWRIGHT, &kit, &layouts], &[(File("src/layouts/Post.svelte"), UNMAPPED)]);
    check(&[PLAYWRIGHT, &kit, &app("+sidebar.svelte")], &[(File("src/lib/price.ts"), UNMAPPED)]);
}

#[test]
fn a_component_that_acts_on_loading_is_still_no_script() {
    let body = "import { price } from '@/lib/price';\nChart.register(price);\nexport default {};";
    let edit = Edit("lib/price.ts", "EUR", "USD");
    check(&[PLAYWRIGHT, NEXT, PRICE, &format!("//- lib/Old.vue\n<script>{body}</script>")], &[(edit, "cart")]);
    check(&[PLAYWRIGHT, NEXT, PRICE, &format!("//- lib/old.ts\n{body}")], &[(edit, UNMAPPED)]);
}

#[test]
fn a_server_that_only_a_unit_test_starts_is_no_entry_point() {
    let serve = "export function serve() { app.listen(price(1)); }";
    let tested =
        |name: &str| format!("//- lib/price.test.ts\nimport {{ serve }} from './{name}';\nit('serves', serve);");
    check_importer("lib/test-server.ts", serve, &tested("test-server"), "cart");
    check_importer("lib/test-server.ts", serve, "", GLOBAL);
    check_importer("lib/test-server.ts", &format!("{serve}\nserve();"), &tested("test-server"), GLOBAL);
    check_importer("lib/server.ts", serve, &tested("server"), GLOBAL);
}

#[test]
fn a_storys_helper_or_a_lint_rule_is_no_user_unless_the_app_imports_it() {
    let uses = page("login", "import help from '@/widgets/help';", "help");
    for tool in ["storybook/test", "@typescript-eslint/utils"] {
        let body = format!("import {{ fn }} from '{tool}';\nexport default () => fn(price);");
        check_importer("widgets/help.ts", &body, "", "cart");
        check_importer("widgets/help.ts", &body, &uses, "cart login");
    }
    let story = "import type { Meta } from '@storybook/react';\nimport { fn } from 'storybook/test';\nexport default { args: fn(price) };";
    let served = PLAYWRIGHT.replace("3000", "6006");
    check(
        &[&served, NEXT, PRICE, &format!("//- stories/total.tsx\n{IMPORT}\n{story}")],
        &[(File("lib/price.ts"), UNMAPPED)],
    );
}

#[test]
fn a_component_that_only_a_barrel_exports_reaches_nothing() {
    let kit = "//- lib/card/index.ts
import Root from './card.svelte';\nimport Footer from './card-footer.svelte';\nexport { Root, Footer };
//- lib/card/card.svelte\n<div />\n//- lib/card/card-footer.svelte\n<p>Small print</p>";
    let edit = Edit("lib/card/card-footer.svelte", "Small", "Fine");
    for (used, expected) in [("Card.Root", NOTHING), ("Card.Footer", "cart"), ("Card[part]", "cart")] {
        check(
            &[PLAYWRIGHT, NEXT, kit, &page("cart", "import * as Card from '@/lib/card';", used)],
            &[(edit, expected)],
        );
    }
}

#[test]
fn a_scanner_may_find_a_class_by_its_decorator() {
    for (source, expected) in [("@angular/core", "cart"), ("./registry", UNMAPPED)] {
        let class =
            format!("import {{ Injectable }} from '{source}';\n@Injectable()\nexport class Totals {{ sum = price; }}");
        let registry = "//- lib/registry.ts\nexport const Injectable = () => 1;";
        check_importer("lib/totals.ts", &class, registry, expected);
        let listed =
            "//- lib/all.ts\nimport { Totals } from './totals';\nexport const all = [Totals];\nexport const one = 1;";
        let login = page("login", "import { one } from '@/lib/all';", "one");
        let totals = format!("//- lib/totals.ts\n{IMPORT}\n{class}");
        let barrel = "//- lib/all.ts\nexport { Totals } from './totals';\nexport const one = 1;";
        check(&[PLAYWRIGHT, NEXT, PRICE, registry, &totals, barrel, &login], &[(File("lib/price.ts"), expected)]);
        let expected = if expected == UNMAPPED { UNMAPPED } else { NOTHING };
        check(&[PLAYWRIGHT, NEXT, PRICE, registry, &totals, listed, &login], &[(File("lib/totals.ts"), expected)]);
    }
}

#[test]
fn what_an_entry_point_hands_on_is_used_by_whoever_starts_it() {
    let started = r#"//- package.json
{ "dependencies": { "next": "15" }, "scripts": { "dev": "next dev & wrangler dev edge/main.ts" } }
//- edge/rooms.ts
export const room = () => 'open';
export const spare = () => 'idle';"#;
    for (main, spare) in [("export { room } from './rooms';", NOTHING), ("export * from './rooms';", GLOBAL)] {
        check(
            &[PLAYWRIGHT, NEXT, started, &format!("//- edge/main.ts\n{main}")],
            &[(Edit("edge/rooms.ts", "open", "shut"), GLOBAL), (Edit("edge/rooms.ts", "idle", "busy"), spare)],
        );
    }
}

#[test]
fn a_module_that_a_string_names_for_a_generator_is_used_there() {
    let report = "export const report = () => price(1);";
    for (name, expected) in [("'@/lib/report#report'", "cart login"), ("'/lib/report'", "cart")] {
        check_importer("lib/report.ts", report, &page("login", "", &format!("part({name})")), expected);
    }
}

#[test]
fn a_module_that_the_manifest_hands_to_a_host_is_not_unused() {
    for (key, expected) in [("plugin", UNMAPPED), ("exports", "cart")] {
        let manifest = format!(
            r#"//- package.json{}{{ "dependencies": {{ "next": "15" }}, "{key}": {{ "./old": "lib/Old.tsx" }} }}"#,
            '\n'
        );
        check_importer("lib/Old.tsx", "export default () => <b>{price(1)}</b>;", &manifest, expected);
    }
}

#[test]
fn a_librarys_entry_hands_nothing_to_the_shell() {
    let library = r#"//- package.json
{ "dependencies": { "next": "15" }, "scripts": { "dev": "tsup ui/src/index.ts --watch & next dev" } }
//- ui/package.json
{ "name": "ui" }
//- ui/src/index.ts
export * from './Price';
//- ui/src/Price.tsx
export const Price = () => <b>EUR</b>;
//- app/cart/page.tsx
import { Price } from '@/ui/src/Price';
export default () => <Price />;"#;
    check(&[PLAYWRIGHT, NEXT, library], &[(Edit("ui/src/Price.tsx", "EUR", "USD"), "cart")]);
}
