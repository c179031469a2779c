//! `heal classify`: dispositions, the baseline lock and trailers. Which edit is in which bucket is tested in the library.

use serde_json::{Value, json};

use crate::support::shop::{CHECKOUT_SPEC, PAY, SEARCH, SEARCH_SPEC, SHOP};
use crate::support::{Repo, column, strings};

const SPEC: &str = "e2e/cart.spec.ts";
const CART: &str = "src/app/cart/page.tsx";
const PAGE_OBJECT: &str = "e2e/pages/cart.ts";
const FIXTURE: &str = r#"
//- src/app/cart/page.tsx
const SEATS = 12;
// It once said Order received.
export default function Cart() { return <p className="mt-10" data-testid="cart" data-seats={SEATS}>Order placed</p>; }
//- e2e/pages/cart.ts
export async function openCart(page) { await page.goto('/cart'); await page.locator('#basket').click(); }
//- e2e/cart.spec.ts
import { expect, test } from '@playwright/test';
import { openCart } from './pages/cart';
const SEATS = 12;
test('orders', async ({ page }) => {
  await openCart(page);
  await page.getByRole('button', { name: 'Order' }).click();
  await expect(page.getByTestId('cart')).toHaveText('Order placed');
  await expect(page.getByRole('listitem')).toHaveCount(SEATS);
});
"#;

fn shop() -> Repo {
    let repo = Repo::new(&format!("{SHOP}{FIXTURE}"));
    repo.git(&["checkout", "-qb", "work"]);
    repo
}

fn heal(repo: &Repo) -> Value {
    repo.json(&["heal", "classify", SPEC])["heals"][0].clone()
}

fn verdict(repo: &Repo) -> Value {
    let heal = heal(repo);
    json!([heal["bucket"], heal["disposition"], heal["baseline_lock"]])
}

fn mend_locator(repo: &Repo) {
    repo.edit(SPEC, "name: 'Order'", "name: 'Buy'");
}

#[test]
fn a_locator_mend_is_cleared_and_gets_trailers_but_no_commit() {
    let repo = shop();
    let head = repo.git(&["rev-parse", "HEAD"]);
    mend_locator(&repo);
    let heal = heal(&repo);
    assert_eq!(verdict(&repo), json!(["locator", "cleared", null]));
    assert_eq!(strings(&heal["trailers"]), ["Healed-by: debug-test", "Heal-bucket: locator"]);
    assert_eq!(column(&heal["edits"], "old"), ["page.getByRole('button', { name: 'Order' })"]);
    assert_eq!(column(&heal["edits"], "new"), ["page.getByRole('button', { name: 'Buy' })"]);
    assert_eq!(heal["edits"][0]["line"], 6);
    assert_eq!(heal["history"]["counts"], json!({ "locator": 1 }));
    assert_eq!(repo.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn a_spec_saved_another_way_is_no_heal() {
    let repo = shop();
    assert_eq!(verdict(&repo), json!([null, null, null]));
    repo.write(SPEC, format!("\u{feff}// Why.\n{}", repo.read(SPEC)).replace('\n', "\r\n").replace('\'', "\""));
    assert_eq!(verdict(&repo), json!([null, null, null]));
    assert_eq!(heal(&repo)["trailers"], json!([]));
}

#[test]
fn an_expectation_that_the_code_contradicts_is_suspected() {
    let repo = shop();
    repo.edit(SPEC, "SEATS = 12", "SEATS = 10");
    assert_eq!(verdict(&repo), json!(["assertion-value", "baseline-lock-check", "suspected"]));
    assert!(
        heal(&repo)["baseline_lock_evidence"].as_str().unwrap().starts_with("src/app/cart/page.tsx:1 declares \"12\"")
    );
}

#[test]
fn an_expectation_that_follows_the_trunk_is_clean_and_one_that_follows_the_branch_is_suspected() {
    let repo = shop();
    repo.edit(CART, ">Order placed<", ">Order placed today<");
    repo.commit("Reword");
    repo.edit(SPEC, "Order placed", "Order placed today");
    assert_eq!(heal(&repo)["baseline_lock"], "suspected");
    let text = repo.run(&["heal", "classify"]).stdout;
    assert!(text.contains("now declares the new value, so confirm") && !text.contains("restore the value"), "{text}");
    assert!(text.contains("page.tsx:3 declares \"Order placed today\""), "{text}");
    repo.git(&["branch", "-f", "main"]);
    assert_eq!(heal(&repo)["baseline_lock"], "clean");
}

#[test]
fn comments_and_source_that_does_not_reach_the_spec_are_no_evidence() {
    let repo = shop();
    repo.edit(CART, ">Order placed<", ">{status}<");
    repo.edit(SEARCH, "primary", "Order received");
    repo.commit("Read the status from the server");
    repo.git(&["branch", "-f", "main"]);
    repo.edit(SPEC, "Order placed", "Order received");
    assert_eq!(heal(&repo)["baseline_lock"], "could-not-run");
    assert!(repo.run(&["heal", "classify"]).stdout.contains("That is not a pass"));
}

#[test]
fn a_mixed_edit_takes_the_highest_bucket_and_is_still_checked() {
    let repo = shop();
    mend_locator(&repo);
    repo.edit(SPEC, "toHaveText", "toContainText");
    assert_eq!(verdict(&repo), json!(["flow-data", "human-review", "suspected"]));
    assert_eq!(column(&heal(&repo)["edits"], "what"), ["locator changed", "matcher loosened"]);
}

#[test]
fn other_files_force_a_review_but_other_specs_and_docs_do_not() {
    let repo = shop();
    mend_locator(&repo);
    repo.write("README.md", "# Shop");
    repo.edit(SEARCH_SPEC, "tea", "coffee");
    assert_eq!(verdict(&repo), json!(["locator", "cleared", null]));
    repo.restyle(PAY);
    assert_eq!(verdict(&repo), json!(["locator", "human-review", null]));
    assert_eq!(strings(&heal(&repo)["outside_files"]), [PAY]);
}

#[test]
fn a_mend_in_a_page_object_has_no_bucket_and_needs_review() {
    let repo = shop();
    repo.edit(PAGE_OBJECT, "#basket", "#bag");
    assert_eq!(verdict(&repo), json!([null, "human-review", null]));
    assert_eq!(column(&repo.json(&["heal", "classify"])["heals"], "spec"), [SPEC]);
}

#[test]
fn one_commit_gets_the_highest_bucket_of_what_is_staged() {
    let repo = shop();
    let trailers = || repo.run(&["heal", "classify", "--staged", "--trailers"]).stdout;
    repo.write("e2e/new.spec.ts", "test('new', () => {});");
    repo.git(&["add", "-A"]);
    assert_eq!(trailers(), "");
    mend_locator(&repo);
    repo.git(&["add", "-A"]);
    repo.edit(SPEC, "test('orders'", "test.skip('orders'");
    assert_eq!(trailers(), "Healed-by: debug-test\nHeal-bucket: locator\n");
    assert_eq!(column(&repo.json(&["heal", "classify", "--staged"])["heals"], "bucket"), ["locator"]);
    repo.git(&["rm", "-q", CHECKOUT_SPEC]);
    assert_eq!(trailers(), "Healed-by: debug-test\nHeal-bucket: flow-data\n");
}

#[test]
fn a_renamed_spec_is_compared_with_its_old_self() {
    let repo = shop();
    mend_locator(&repo);
    repo.git(&["mv", SPEC, "e2e/basket.spec.ts"]);
    let heals = &repo.json(&["-C", "e2e", "heal", "classify", "basket.spec.ts"])["heals"];
    assert_eq!((&heals[0]["spec"], &heals[0]["disposition"]), (&json!("e2e/basket.spec.ts"), &json!("cleared")));
}

#[test]
fn what_is_not_a_spec_is_refused() {
    let repo = shop();
    for path in [PAY, "e2e/missing.spec.ts"] {
        let outcome = repo.run(&["heal", "classify", path]);
        assert_eq!(outcome.code, 2, "{outcome:?}");
        assert!(outcome.stderr.contains(path));
    }
}

#[test]
fn code_in_an_edit_stays_text() {
    let repo = shop();
    repo.edit(SPEC, "name: 'Order'", "name: '```\u{1b}[2J'");
    let markdown = repo.run(&["heal", "classify", "--format", "markdown"]).stdout;
    assert!(markdown.contains("````diff\n- page.getByRole('button', { name: 'Order' })\n+ "), "{markdown}");
    assert!(repo.run(&["heal", "classify"]).stdout.contains("'```\\u{1b}[2J'"));
}

#[test]
fn a_new_test_is_no_heal_unless_it_switches_the_others_off() {
    let repo = shop();
    let old = repo.read(SPEC);
    let trailers = |added: &str| {
        repo.write(SPEC, format!("import {{ pay }} from './pages/pay';\n{old}{added}"));
        repo.run(&["heal", "classify", "--trailers"]).stdout
    };
    let test = "test('pays', async ({ page }) => { await pay(page, PRICE); await expect(page).toHaveURL(done()); });";
    let helpers = "const PRICE = 3;\nfunction done() { const path = '/done'; return path; }";
    assert_eq!(trailers(&format!("{helpers}\n{test}")), "");
    assert_eq!(verdict(&repo), json!([null, null, null]));
    assert_eq!(trailers(&format!("test.describe('paying', () => {{ test.beforeEach(() => {{}}); {test} }});")), "");
    for steering in [test.replace("test(", "test.only("), format!("test.beforeEach(() => seed());\n{test}")] {
        assert!(trailers(&steering).contains("flow-data"), "{steering}");
    }

    repo.write(SPEC, format!("{test}\n{old}"));
    mend_locator(&repo);
    assert_eq!(verdict(&repo), json!(["locator", "cleared", null]));
}
