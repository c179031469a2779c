//! `why`: the chains between a file and its specs, in either direction.

use std::collections::BTreeSet;

use serde_json::json;

use crate::selection::fixture::{NEXT, PLAYWRIGHT, app};
use crate::support::teashop::{assert_holds, assert_refused};
use crate::support::{Repo, column, strings};

const SPEC: &str = "e2e/cart.spec.ts";

fn shop() -> Repo {
    let fixture = "
//- README.md
A shop.
//- worker/mail.py
print(1)
//- lib/tax.ts
export const tax = () => 20;
//- parts/Price.tsx
import { tax } from '@/lib/tax';

export const Price = () => <b data-testid='price-tag'>{tax()}</b>;
//- app/cart/page.tsx
import { Price } from '@/parts/Price';
export default function Cart() { return <Price />; }
//+ cart /cart
await page.getByTestId('price-tag').click();";
    app(&[PLAYWRIGHT, NEXT, fixture])
}

#[test]
fn a_source_shows_each_step_to_its_specs() {
    let repo = shop();
    let why = repo.json(&["why", "lib/tax.ts"]);
    assert_eq!((&why["schema"], &why["is_spec"]), (&json!(1), &json!(false)));
    assert!(column(&why["chains"], "spec").iter().all(|spec| *spec == SPEC), "{why}");
    let route = why["chains"].as_array().unwrap().iter().find(|chain| chain["signal"] == "route").unwrap();
    let steps = strings(&route["steps"]);
    assert_eq!(steps.len(), 2, "{steps:?}");
    for (step, (file, used)) in steps.iter().zip([("parts/Price.tsx", "tax"), ("app/cart/page.tsx", "Price")]) {
        let line: usize = step.strip_prefix(&format!("{file}:")).unwrap().parse().unwrap();
        assert_holds(repo.read(file).lines().nth(line - 1).unwrap(), &[used]);
    }
    assert_eq!((&route["value"], &route["at"]), (&json!("/cart"), &json!("e2e/cart.spec.ts:3")));
    let text = repo.run(&["why", "lib/tax.ts"]).stdout;
    assert_holds(&text, &[steps[0], steps[1], "/cart", "e2e/cart.spec.ts:3"]);
}

#[test]
fn a_spec_shows_the_files_that_reach_it() {
    let repo = shop();
    let why = repo.json(&["why", SPEC]);
    assert_eq!(why["is_spec"], true);
    let sources: BTreeSet<_> = column(&why["chains"], "source")
        .into_iter()
        .filter(|path| ![SPEC, "playwright.config.ts"].contains(path))
        .collect();
    assert_eq!(Vec::from_iter(sources), ["app/cart/page.tsx", "lib/tax.ts", "parts/Price.tsx"]);
    assert_eq!(column(&why["places"], "route"), ["/cart"]);
    assert!(column(&why["run_all_causes"], "path").contains(&"app/layout.tsx"), "{why}");
    assert_holds(&repo.run(&["why", SPEC]).stdout, &["lib/tax.ts", "price-tag", "e2e/cart.spec.ts:4"]);
}

#[test]
fn a_spec_shows_the_screens_that_are_only_in_doubt() {
    let fixture =
        "//- app/page.tsx\nexport default ({ items }) => items.map((item) => <a href='/cart'>{item.name}</a>);
//+ probe /\nawait page.getByRole('link', { name: 'Sencha' }).click();";
    let why = app(&[PLAYWRIGHT, NEXT, fixture]).json(&["why", "e2e/probe.spec.ts"]);
    assert_eq!(column(&why["places"], "route"), ["/", "/cart"]);
    assert_holds(column(&why["places"], "how")[1], &["in doubt: it clicks", "Sencha"]);
}

#[test]
fn it_agrees_with_query_on_every_file() {
    let repo = shop();
    for path in repo.git(&["ls-files"]).lines().filter(|path| !path.starts_with("e2e/")) {
        let (why, query) = (repo.json(&["why", path]), repo.json(&["query", "--files", path]));
        let specs: BTreeSet<_> = column(&why["chains"], "spec").into_iter().collect();
        assert_eq!(Vec::from_iter(specs), column(&query["impacted"], "spec"), "{path}");
        assert_eq!(why["run_all_causes"], query["run_all_causes"], "{path}");
    }
}

#[test]
fn a_file_that_runs_everything_or_nothing_says_why() {
    let repo = shop();
    assert_holds(&repo.run(&["why", "app/layout.tsx"]).stdout, &["every spec", "global"]);
    assert_holds(&repo.run(&["why", "worker/mail.py"]).stdout, &["every spec", "unmapped", "[[rule]]"]);
    let readme = repo.json(&["why", "README.md"]);
    assert!(readme["inert"].is_string() && readme["chains"] == json!([]), "{readme}");
}

#[test]
fn the_path_is_relative_to_the_current_folder() {
    let repo = shop();
    let why = repo.json(&["why", "lib/tax.ts"]);
    assert_eq!(repo.json(&["-C", "parts", "why", "../lib/tax.ts"]), why);
    assert_eq!(repo.json(&["why", "--no-daemon", repo.root.join("lib/tax.ts").to_str().unwrap()]), why);
}

#[test]
fn a_missing_file_is_refused() {
    assert_refused(&shop().run(&["why", "lib/vat.ts"]), &["lib/vat.ts"]);
}
