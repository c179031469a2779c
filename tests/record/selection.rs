//! An edit selects the specs that executed it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::apps::{DESK, DESK_FILE, KIOSK};
use super::{flaws, selected};
use crate::support::node::CHECKOUT;
use crate::support::{Repo, column};

fn assert_kiosk_is_exact(repo: &Repo) {
    assert!(repo.selects("web/shell.js", "toLowerCase", "toUpperCase").starts_with("all"));
    let summary = repo.record(&[]);
    assert_eq!((column(&summary["measured"], "side"), flaws(&summary)), (vec!["browser", "node"], vec![]));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    assert_eq!(repo.selects("web/screens.js", "padEnd", "padStart"), "price", "a screen");
    assert_eq!(repo.selects("server/shop.mjs", "2 + 2", "2 * 2"), "price", "a server function");
    assert_eq!(repo.selects("server/shop.mjs", "3 * 3", "3 ** 2"), "start", "behind a computed redirect");
    assert_eq!(repo.selects("web/shell.js", "toLowerCase", "toUpperCase"), "lost", "a rare function of the shell");
    assert_eq!(repo.selects("web/screens.js", "reverse", "toReversed"), "start", "before a navigation");
}

#[test]
#[ignore = "needs chromium"]
fn es_module_specs_on_the_newest_playwright() {
    let repo = Repo::with_playwright(KIOSK);
    assert_kiosk_is_exact(&repo);
    assert_eq!(repo.selects("web/screens.js", ".text()", ".json()"), "price start");
    assert_eq!(repo.selects("web/limits.js", "10", "20"), "start", "a constant climbs to its users");
    assert_eq!(repo.selects("web/screens.js", "1 + 1", "2"), "all: uncovered");
    let run_by_all = repo.answer_for("web/shell.js", "slice(1)", "substring(1)", &[]);
    assert_eq!(selected(&run_by_all), "all: global", "the server's page loads it");
    assert_eq!(column(&run_by_all["impacted"], "tier"), ["must-run"; 3], "each spec executed it");
    assert!(repo.selects("web/shell.js", "\nshow();", "\nshow(1);").starts_with("all"), "it runs on loading");
    assert!(repo.selects("web/screens.js", "padEnd(1)", "padEnd(1").starts_with("all"), "it does not parse");

    repo.write("web/money.js", "export function money(text) { return text.trim(); }\n");
    repo.edit("web/screens.js", "import {", "import { money } from './money.js';\nimport {");
    assert_eq!(repo.selects("web/screens.js", "(await ask('price'))", "money(await ask('price'))"), "price");
    fs::remove_file(repo.root.join("web/money.js")).unwrap();
    let unresolved = repo.selects("web/screens.js", "(await ask('price'))", "money(await ask('price'))");
    assert!(unresolved.starts_with("all"), "{unresolved}");
    repo.git(&["checkout", "."]);

    let answer = repo.answer_for("web/screens.js", "padEnd", "padStart", &[]);
    let reason = &answer["impacted"][0]["reasons"][0];
    assert_eq!((&reason["signal"], &reason["value"]), (&"measured".into(), &"ran price".into()));
    assert_eq!(answer["recording"]["fresh"], 3);
    assert_eq!(answer, repo.answer_for("web/screens.js", "padEnd", "padStart", &["--no-daemon"]));
    repo.edit("web/screens.js", "padEnd", "padStart");
    assert!(repo.run(&["query"]).stdout.contains("The recording is fresh for 3 of 3 specs"));
}

#[test]
#[ignore = "needs chromium"]
fn commonjs_specs_on_the_newest_playwright() {
    assert_kiosk_is_exact(&Repo::with_playwright(&format!("{KIOSK}//- package.json\n{{}}")));
}

#[test]
#[ignore = "needs chromium"]
fn both_kinds_of_spec_on_the_oldest_playwright() {
    for manifest in ["{}", r#"{ "type": "module" }"#] {
        // This version asks for a headless mode that Chromium no longer has.
        let app = KIOSK.replace("launchOptions: $LAUNCH", "channel: 'chromium', launchOptions: $LAUNCH");
        let repo = Repo::with_playwright(&format!("{app}//- package.json\n{manifest}"));
        fs::remove_dir_all(repo.root.join("node_modules")).unwrap();
        symlink(Path::new(CHECKOUT).join("tests/node_modules/.oldest/node_modules"), repo.root.join("node_modules"))
            .unwrap();
        assert!(repo.read("node_modules/playwright/package.json").contains("\"1.49."));
        assert_kiosk_is_exact(&repo);
    }
}

#[test]
fn a_new_method_reaches_the_specs_that_ran_what_it_overrides() {
    let classes = "//- server/desk.mjs
class Base { size() { return 1; } }
class Small extends Base { name() { return 's'; } }
export function a() { return new Base().size(); }
export function b() { return new Small().name(); }
export function c() { return 'c1'; }";
    let repo = Repo::with_playwright(&format!("{DESK}{classes}"));
    repo.record(&[]);
    assert_eq!(repo.selects(DESK_FILE, "'s'", "'t'"), "b");
    assert_eq!(repo.selects(DESK_FILE, "{ name()", "{ weight() { return 0; } name()"), "b");
    assert_eq!(repo.selects(DESK_FILE, "{ name()", "{ size() { return 0; } name()"), "a b");
}

#[test]
fn direct_signals_and_the_teams_word_still_count() {
    let spec = "//- e2e/c.spec.ts
import { expect, test } from '@playwright/test';
import { a } from '../server/desk.mjs';
test('c', () => expect(a()).toBeTruthy());";
    let repo = Repo::with_playwright(&format!("{DESK}{spec}"));
    repo.record(&[]);
    assert_eq!(repo.selects(DESK_FILE, "a1", "a2"), "a c");
    assert_eq!(repo.selects(DESK_FILE, "c1", "c2"), "all: uncovered");

    repo.write("e2e-impact.toml", "safety_net = []\nuncovered = 'safety-net'\n");
    repo.commit("Accept gaps");
    assert_eq!(repo.selects(DESK_FILE, "c1", "c2"), "");
    repo.write("e2e-impact.toml", "global = ['server/**']\n");
    repo.commit("Run everything for the server");
    assert_eq!(repo.selects(DESK_FILE, "b1", "b2"), "all: global");
}

#[test]
#[ignore = "needs chromium"]
fn what_a_spec_looks_for_counts_in_the_edited_function_and_not_in_its_neighbours() {
    let screens = "//- web/screens.js
export const { price, start, stock } = {
  price() { return String(2 + 2); },
  start() { return Object.assign(document.createElement('button'), { onclick: () => location.assign('stock') }); },
  stock() { return String(3 * 3); },
};
export function offers() {
  const sale = () => ['Half price', 1 + 1];
  const gift = () => ['A free cup', 1 + 2];
  return [sale(), gift()].join();
}
//- e2e/offers.spec.ts
import { test } from '@playwright/test';
test('lists them', async ({ page }) => {
  await page.goto('/offers');
  await page.waitForSelector('main:not(:empty)');
});
//- e2e/plain.spec.ts
import { expect, test } from '@playwright/test';
test('has no sale', async ({ page }) => {
  await page.goto('/price');
  await expect(page.getByText('Half price')).toHaveCount(0);
});";
    let repo = Repo::with_playwright(&format!("{KIOSK}{screens}"));
    repo.record(&[]);
    assert_eq!(repo.selects("web/screens.js", "1 + 1", "0"), "offers plain");
    assert_eq!(repo.selects("web/screens.js", "Half price", "Sale"), "offers plain");
    assert_eq!(repo.selects("web/screens.js", "1 + 2", "0"), "offers");
}

#[test]
#[ignore = "needs chromium"]
fn what_tracing_lacks_is_added_and_shown_by_doctor() {
    let repo = Repo::example();
    repo.write(
        "e2e/hidden.spec.ts",
        "import { test } from '@playwright/test';
test('gets there unseen', async ({ page }) => {
  await page.goto('/');
  await page.evaluate(atob('bG9jYXRpb24uaHJlZiA9ICcvbG9naW4n'));
  await page.waitForFunction(() => document.querySelector('form'));
});",
    );
    repo.commit("Add a spec that tracing cannot follow");
    let query = || selected(&repo.json(&["query", "--files", "src/screens/Login.tsx"]));
    assert!(!query().contains("hidden"));
    assert_eq!(flaws(&repo.record(&[])), [""; 0]);
    assert_eq!(query(), "hidden login");
    assert_eq!(repo.selects("src/components/Total.tsx", "toFixed", "toPrecision"), "cart checkout");

    let checkup = repo.json(&["doctor"]);
    let untraced: Vec<_> =
        checkup["problems"].as_array().unwrap().iter().filter(|row| row["kind"] == "untraced").collect();
    assert_eq!(untraced.len(), 1, "{checkup}");
    assert_eq!(untraced[0]["at"], "src/screens/Login.tsx");
    assert_eq!(untraced[0]["message"], "executed by e2e/hidden.spec.ts");
}
