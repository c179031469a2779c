//! `query`'s buckets and plain formats, and `specs`.

use serde_json::json;

use crate::support::teashop::*;
use crate::support::{Repo, column, strings};

const CYPRESS_SUITE: &str = "
//- cypress.config.js
module.exports = { e2e: {} };
//- cypress/e2e/pay.cy.js
it('pays', () => { cy.visit('/checkout'); });
//- cypress/e2e/sanity.cy.js
it('opens', () => { cy.visit('/'); });";

#[test]
fn a_driven_file_is_must_run_and_the_rest_is_skipped_for_reasons_of_its_own() {
    let answer = for_files(&shop(), &["parts/Pay.tsx"]);
    assert_eq!(strings(&answer["run"]), [CHECKOUT, SMOKE]);
    assert_eq!(column(&answer["impacted"], "tier"), ["must-run"]);
    assert_eq!(column(&answer["impacted"], "confidence"), ["high"]);
    assert_eq!(
        answer["map"],
        json!([{"source": "parts/Pay.tsx", "specs": [{"spec": CHECKOUT, "confidence": "high"}], "reaches_all": false}])
    );
    assert_eq!(column(&answer["skipped"], "spec"), [CART, LOGIN, SEARCH]);
    for (reason, route) in column(&answer["skipped"], "reason").into_iter().zip(["/cart", "/login", "/search"]) {
        assert_holds(reason, &[route]);
    }
}

#[test]
fn a_file_reached_only_through_importers_is_should_run() {
    let answer = for_files(&shop(), &["parts/Price.tsx"]);
    assert_eq!(impacted(&answer), [CART, CHECKOUT]);
    assert_eq!(column(&answer["impacted"], "tier"), ["should-run"; 2]);
    assert_eq!(answer["shared_components"], json!([{"path": "parts/Price.tsx", "screens": 2}]));
}

#[test]
fn run_all_lists_every_spec_and_keeps_the_impacted_ones() {
    let answer = for_files(&shop(), &["app/layout.tsx", "parts/Pay.tsx"]);
    assert_eq!(strings(&answer["run"]), ALL);
    assert!(impacted(&answer).contains(&CHECKOUT));
    assert_eq!(answer["skipped"], json!([]));
    assert_eq!(answer["map"][0]["reaches_all"], true);
    assert_eq!(column(&answer["map"][0]["specs"], "spec"), ALL);
}

#[test]
fn no_change_runs_nothing_but_any_change_runs_the_safety_net() {
    let repo = shop();
    assert_eq!(repo.run(&["query", "--format", "count"]).stdout, "0\n");
    assert_eq!(repo.run(&["query", "--format", "paths"]).stdout, "");
    repo.write("README.md", "A tea shop.");
    assert_eq!(strings(&repo.json(&["query"])["run"]), [SMOKE]);
}

#[test]
fn the_safety_net_is_marked_by_tag_and_else_inferred() {
    let repo = shop();
    std::fs::remove_file(repo.root.join(SMOKE)).unwrap();
    repo.edit(CHECKOUT, "@money", "@non-critical");
    let answer = for_files(&repo, &["README.md"]);
    assert_eq!((strings(&answer["safety_net"]), &answer["safety_net_source"]), (vec![LOGIN], &json!("inferred")));
    assert_holds(&repo.run(&["query", "--files", "README.md"]).stdout, &["inferred"]);

    repo.edit(CHECKOUT, "@non-critical", "@Critical");
    assert_eq!(strings(&for_files(&repo, &["README.md"])["safety_net"]), [CHECKOUT]);
}

#[test]
fn paths_and_count_print_only_the_run() {
    let repo = shop();
    let printed = |format: &[&str]| repo.run(&[&["query", "--files", "parts/Pay.tsx", "--format"], format].concat());
    assert_eq!(printed(&["paths"]).stdout, format!("{CHECKOUT}\n{SMOKE}\n"));
    assert_eq!(printed(&["paths", "-z"]).stdout, format!("{CHECKOUT}\0{SMOKE}\0"));
    assert_eq!(printed(&["count"]).stdout, "2\n");
    assert_refused(&printed(&["json", "-z"]), &["--format paths"]);
}

#[test]
fn config_keeps_to_one_suite() {
    let repo = Repo::new(&format!("{SHOP}{CYPRESS_SUITE}"));
    let both = for_files(&repo, &["app/checkout/page.tsx"]);
    assert_eq!(strings(&both["frameworks"]), ["cypress", "playwright"]);

    let one = repo.json(&["-C", "app", "query", "--files", "checkout", "--config", "../cypress.config.js"]);
    assert_eq!(strings(&one["frameworks"]), ["cypress"]);
    assert_eq!(strings(&one["run"]), ["cypress/e2e/pay.cy.js", "cypress/e2e/sanity.cy.js"]);
    assert_eq!(one["skipped"], json!([]));
    assert_eq!(column(&repo.json(&["specs", "--config", "playwright.config.ts"])["specs"], "path"), ALL);
    assert_refused(&repo.run(&["query", "--config", "package.json"]), &["package.json", "cypress.config.js"]);
}

#[test]
fn specs_lists_each_spec_with_its_signals() {
    let repo = shop();
    let checkout = &repo.json(&["specs"])["specs"][1];
    assert_eq!(
        (strings(&checkout["tags"]), strings(&checkout["configs"])),
        (vec!["@money"], vec!["playwright.config.ts"])
    );
    assert!(column(&checkout["signals"], "value").contains(&"pay-now"));
    assert_holds(&repo.run(&["specs"]).stdout, &["5 specs", CHECKOUT, "pay-now", "/checkout"]);
}

#[test]
fn no_suite_is_an_error_and_not_an_empty_selection() {
    let repo = Repo::new("//- src/main.ts\nexport const answer = 1;");
    assert_refused(
        &repo.run(&["query", "--files", "src/main.ts", "--format", "count"]),
        &["no Playwright or Cypress suite"],
    );
    assert_refused(&repo.run(&["specs"]), &["no Playwright or Cypress suite"]);
}

#[test]
fn two_intakes_are_refused() {
    assert_refused(&shop().run(&["query", "--staged", "--files", "parts/Pay.tsx"]), &["--staged", "--files"]);
}
