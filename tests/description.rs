//! `--describe`.

use serde_json::Value;

use crate::support::teashop::*;
use crate::support::{Repo, column, strings};

fn described(repo: &Repo, text: &str) -> Value {
    repo.json(&["query", "--describe", text])
}

#[test]
fn a_detailed_description_selects_by_the_suites_own_names() {
    let answer = described(&shop(), "we changed how checkout validates the promo code");
    assert_eq!(strings(&answer["run"]), [CHECKOUT, SMOKE]);
    assert_eq!(column(&answer["impacted"], "tier"), ["must-run"]);
    assert_eq!((&answer["scope"]["confidence"], &answer["map_source"]), (&"medium".into(), &"names".into()));
    assert!(!answer["impacted"].to_string().contains("\"high\""));
}

#[test]
fn words_match_across_stems_identifiers_and_spellings() {
    let repo = shop();
    for (text, spec) in
        [("Searching", SEARCH), ("applyPromoCodes", CHECKOUT), ("signing in", LOGIN), ("the basket", CART)]
    {
        assert_eq!(impacted(&described(&repo, text)), [spec], "{text}");
    }
}

#[test]
fn a_source_name_climbs_the_graph() {
    let answer = described(&shop(), "expired vouchers are no longer redeemable");
    assert_eq!(impacted(&answer), [CHECKOUT]);
    assert!(column(&answer["map"], "source").contains(&"parts/voucher.ts"));
}

#[test]
fn a_global_file_that_is_named_runs_everything() {
    assert_eq!(strings(&described(&shop(), "the cart link moved into app/layout.tsx")["run"]), ALL);
}

#[test]
fn a_change_of_dependencies_runs_everything() {
    let answer = described(&shop(), "upgrade the dependencies");
    assert_eq!(column(&answer["run_all_causes"], "path"), ["package.json"]);
}

#[test]
fn a_guess_at_a_widely_used_file_is_an_unknown_and_not_a_run_all() {
    let repo = shop();
    repo.write("parts/theme.ts", "export const theme = 'dark';");
    repo.edit("app/layout.tsx", "<body>", "<body className={theme}>");
    repo.edit("app/layout.tsx", "export default", "import { theme } from '../parts/theme';\nexport default");
    let answer = described(&repo, "a new theme for search");
    assert_eq!(strings(&answer["run"]), [SEARCH, SMOKE]);
    assert_holds(&answer["review"]["unknowns"].to_string(), &["parts/theme.ts"]);
    assert_eq!(strings(&described(&repo, "a new theme")["run"]), ALL);
}

#[test]
fn a_thin_description_is_low_and_says_that_it_leans_to_including() {
    let repo = shop();
    assert_eq!(described(&repo, "cart")["scope"]["confidence"], "low");
    assert_holds(&repo.run(&["query", "--describe", "cart"]).stdout, &["Confidence Level: Low", "leans to including"]);
}

#[test]
fn a_vague_description_gets_a_question_that_lists_the_areas() {
    let repo = shop();
    for text in ["", "we fixed some bugs in the code", "the invoice exporter"] {
        assert_refused(&repo.run(&["query", "--describe", text]), &["too vague", "cart, checkout, login, search", "?"]);
    }
}

#[test]
fn a_folder_of_specs_is_enough() {
    let repo = Repo::without_git(&SHOP[SHOP.find("//- e2e/").unwrap()..]);
    assert_eq!(impacted(&described(&repo, "wrong passwords lock the account")), [LOGIN]);
}
