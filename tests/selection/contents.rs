//! What counts as changed: old and new contents, declarations, and the kinds of file that reach nothing.

use super::fixture::Change::{Delete, Edit, File, Move, Write};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNCOVERED, UNMAPPED, answer, app, check, verdict};
use crate::support::{column, strings};

const CART: &str = "app/cart/page.tsx";
const PRICE: &str = "
//- app/cart/page.tsx
import { Price } from '@/parts/Price';
export default function Cart() { return <Price />; }
//- parts/Price.tsx
// In euros.
export function Price() { return <b data-testid='price-tag'>{3 + 4}</b>; }";

#[test]
fn a_renamed_test_id_selects_by_its_old_name() {
    let repo = app(&[PLAYWRIGHT, NEXT, PRICE, "//+ probe /\nawait page.getByTestId('price-tag').click();"]);
    let answer = answer(&repo, Edit("parts/Price.tsx", "price-tag", "amount-due"));
    assert_eq!(verdict(&answer), "cart probe");
    assert!(column(&answer["impacted"][1]["reasons"], "value").contains(&"price-tag"), "{answer}");
    assert_eq!(answer["impacted"][1]["confidence"], "high");
}

#[test]
fn a_new_test_id_selects_the_spec_that_awaited_it() {
    let probe = "//+ probe /\nawait page.getByTestId('amount-due').click();";
    check(&[PLAYWRIGHT, NEXT, PRICE, probe], &[(Edit("parts/Price.tsx", "price-tag", "amount-due"), "cart probe")]);
}

#[test]
fn a_moved_page_selects_by_both_routes() {
    check(&[PLAYWRIGHT, NEXT, "//+ basket /basket"], &[(Move(CART, "app/basket/page.tsx"), "basket cart")]);
}

#[test]
fn a_page_moved_to_where_no_spec_goes_still_selects_its_old_spec() {
    let answer = answer(&app(&[PLAYWRIGHT, NEXT]), Move(CART, "app/basket/page.tsx"));
    assert_eq!(column(&answer["impacted"], "spec"), ["e2e/cart.spec.ts"]);
}

#[test]
fn a_deleted_file_selects_what_it_reached() {
    check(&[PLAYWRIGHT, NEXT, PRICE], &[(Delete(CART), "cart"), (Delete("parts/Price.tsx"), "cart")]);
}

#[test]
fn a_deleted_spec_is_never_listed() {
    let repo = app(&[PLAYWRIGHT, NEXT]);
    Delete("e2e/cart.spec.ts").apply(&repo);
    for (change, expected) in [(File(CART), NOTHING), (Edit("app/layout.tsx", "body", "main"), GLOBAL)] {
        change.apply(&repo);
        let answer = repo.json(&["query", "--no-daemon"]);
        assert_eq!(verdict(&answer), expected);
        let listed = [strings(&answer["run"]), column(&answer["skipped"], "spec")].concat();
        assert!(listed.len() == 3 && !listed.contains(&"e2e/cart.spec.ts"), "{listed:?}");
    }
}

#[test]
fn a_renamed_or_new_spec_runs() {
    let spec = "import { test } from '@playwright/test';\ntest('opens', ({ page }) => page.goto('/'));";
    check(
        &[PLAYWRIGHT, NEXT],
        &[(Move("e2e/cart.spec.ts", "e2e/basket.spec.ts"), "basket"), (Write("e2e/fresh.spec.ts", spec), "fresh")],
    );
}

#[test]
fn comments_and_layout_change_nothing() {
    check(
        &[PLAYWRIGHT, NEXT, PRICE],
        &[
            (Edit("parts/Price.tsx", "In euros", "In pounds"), NOTHING),
            (Edit("parts/Price.tsx", "{ return", "{\n\n  /* a sum */ return"), NOTHING),
            (Edit("parts/Price.tsx", "\n", "\r\n"), NOTHING),
            (Edit("app/layout.tsx", "export", "// The shell.\nexport"), NOTHING),
            (Edit("parts/Price.tsx", "3 + 4", "3 - 4"), "cart"),
            (Edit("parts/Price.tsx", "// In euros.", "'use client';"), "cart"),
            (Edit(CART, "return <Price />", "return\n<Price />"), "cart"),
        ],
    );
}

#[test]
fn a_sign_that_looks_like_layout_may_be_none() {
    let page = "//- lib/side.ts\nwindow.side = 1;\n//- app/cart/page.tsx
export default () => { let [, a] = pair(); [, a] = pair(); return <p>{a} left here</p>; };";
    let edits = [
        ("let [, a]", "let [a]"),
        ("; [, a]", "; [a, ,]"),
        ("left here", "left\u{a0}here"),
        ("export default", "export {} from '../../lib/side';\nexport default"),
    ];
    check(&[PLAYWRIGHT, NEXT, page], &edits.map(|(old, new)| (Edit(CART, old, new), "cart")));
}

#[test]
fn code_in_a_pattern_uses_what_it_names() {
    let spellings = [
        "try {} catch ({ message = KEY }) {}",
        "for (seen[KEY] of all) {}",
        "for (const { a = KEY } of all) {}",
        "run((...[a = KEY]) => a);",
    ];
    for code in spellings {
        let files = format!(
            "//- lib/key.ts\nexport const KEY = 1;\n//- app/cart/page.tsx
import {{ KEY }} from '@/lib/key';\nexport default () => {{ {code} }};"
        );
        check(&[PLAYWRIGHT, NEXT, &files], &[(Edit("lib/key.ts", "1", "2"), "cart")]);
    }
}

#[test]
fn code_that_would_keep_the_parser_guessing_is_not_read() {
    let files = format!("//- app/cart/page.tsx\nexport const a = {}1{};", "f<(a=".repeat(40), ")".repeat(40));
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, &files]), File(CART));
    assert!(answer.to_string().contains("nests more than 12 lists of type arguments"), "{answer:#}");
}

#[test]
fn a_file_that_does_not_parse_is_still_traced() {
    check(&[PLAYWRIGHT, NEXT, PRICE], &[(Edit("parts/Price.tsx", "Price() {", "Price( {{ ) ] <"), "cart")]);
}

#[test]
fn a_file_that_nothing_known_uses_is_unmapped() {
    let fixture =
        "//- lib/orphan.ts\nexport const handler = () => 3;\n//- worker/mail.py\nprint(1)\n//- data/rates.bin\n1";
    let rows = ["lib/orphan.ts", "worker/mail.py", "data/rates.bin"].map(|path| (File(path), UNMAPPED));
    check(&[PLAYWRIGHT, NEXT, fixture], &rows);
}

#[test]
fn a_found_spec_never_excuses_a_lost_branch() {
    let fixture = "//- jobs/invoice.tsx\nimport { Price } from '../parts/Price';\nsend(render(<Price />));";
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, PRICE, fixture]), File("parts/Price.tsx"));
    assert_eq!(verdict(&answer), UNMAPPED);
    assert_eq!(column(&answer["impacted"], "spec"), ["e2e/cart.spec.ts"]);
    let cause = &answer["run_all_causes"][0];
    assert!(cause["reason"].as_str().unwrap().contains("jobs/invoice.tsx"), "{cause}");
    assert!(cause["cure"].is_string(), "{cause}");
}

#[test]
fn a_screen_without_a_spec_is_uncovered() {
    let admin = "//- app/admin/page.tsx
import { Price } from '@/parts/Price';
export default function Admin() { return <Price />; }";
    let page = File("app/admin/page.tsx");
    check(&[PLAYWRIGHT, NEXT, PRICE, admin], &[(page, UNCOVERED), (File("parts/Price.tsx"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, PRICE, admin, "//- e2e-impact.toml\nuncovered = 'safety-net'"], &[(page, NOTHING)]);
}

#[test]
fn docs_unit_tests_and_editor_settings_are_inert() {
    let fixture = "
//- README.md
A shop.
//- docs/setup.md
Install it.
//- .editorconfig
root = true
//- .vscode/settings.json
{}
//- eslint.config.js
export default [];
//- server/mail_test.go
package server
//- parts/Price.test.tsx
import { Price } from './Price';
test('renders', () => render(<Price />));
//- parts/Price.stories.tsx
import { Price } from './Price';
export default { component: Price };";
    let inert = fixture.lines().filter_map(|line| line.strip_prefix("//- ")).map(|path| (File(path), NOTHING));
    check(&[PLAYWRIGHT, NEXT, PRICE, fixture], &inert.chain([(File("parts/Price.tsx"), "cart")]).collect::<Vec<_>>());
}

#[test]
fn a_document_that_is_imported_or_served_is_not_inert() {
    let fixture = "
//- docs/terms.md
Pay first.
//- public/legal/refunds.md
None.
//- app/cart/page.tsx
import terms from '../../docs/terms.md?raw';
export default function Cart() { return <p>{terms}</p>; }
//+ probe
await request.get('/legal/refunds.md');";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[(File("docs/terms.md"), "cart"), (File("public/legal/refunds.md"), UNMAPPED)],
    );
}

#[test]
fn a_manifest_is_compared_by_key() {
    check(
        &[PLAYWRIGHT, NEXT],
        &[
            (Edit("package.json", "1.0.0", "1.1.0"), NOTHING),
            (Edit("package.json", r#""version""#, r#""description": "Teas", "version""#), NOTHING),
            (Edit("package.json", ", ", ",\n  "), NOTHING),
            (Edit("package.json", r#""19""#, r#""20""#), GLOBAL),
            (Edit("package.json", r#""version""#, r#""type": "module", "version""#), GLOBAL),
            (Edit("package.json", r#""version""#, r#""scripts": { "build": "next build" }, "version""#), GLOBAL),
            (File("package.json"), GLOBAL),
        ],
    );
}

#[test]
fn the_configuration_adds_rules_and_global_and_inert_files() {
    let fixture = "
//- e2e-impact.toml
global = ['parts/Price.tsx']
inert = ['tools/**']
[[rule]]
sources = ['worker/**', 'app/login/**']
specs = ['e2e/account.spec.ts']
//- worker/mail.py
print(1)
//- tools/seed.py
print(2)
//- billing/charge.py
print(3)";
    check(
        &[PLAYWRIGHT, NEXT, PRICE, fixture],
        &[
            (File("worker/mail.py"), "account"),
            (File("app/login/page.tsx"), "account login"),
            (File("tools/seed.py"), NOTHING),
            (File("billing/charge.py"), UNMAPPED),
            (File("parts/Price.tsx"), GLOBAL),
            (Edit("e2e-impact.toml", "tools", "tool"), GLOBAL),
        ],
    );
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, fixture]), File("worker/mail.py"));
    assert_eq!(column(&answer["impacted"][0]["reasons"], "signal"), ["rule"]);
}

#[test]
fn loading_an_unscoped_stylesheet_reaches_every_screen() {
    let import = Edit(CART, "import { Price }", "import '../../parts/loud.css';\nimport { Price }");
    check(&[PLAYWRIGHT, NEXT, PRICE, "//- parts/loud.css\np { color: red }"], &[(import, GLOBAL)]);
}

#[test]
fn documentation_and_stories_count_where_they_are_the_app() {
    let site = r#"//- package.json
{ "devDependencies": { "vitepress": "1" } }
//- docs/guide.md
# Guide
//+ guide /guide"#;
    check(&[PLAYWRIGHT, site], &[(File("docs/guide.md"), UNMAPPED)]);
    let storybook = "//- playwright.config.ts
export default { testDir: 'e2e', webServer: { command: 'npm run storybook' } };
//- parts/Price.stories.tsx
export default { title: 'Price' };";
    check(&[PLAYWRIGHT, NEXT, storybook], &[(File("parts/Price.stories.tsx"), UNMAPPED)]);
}
