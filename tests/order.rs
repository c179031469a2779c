//! `order`: each kind of evidence moves a spec forward, and says so.

use serde_json::Value;

use crate::support::teashop::*;
use crate::support::{Repo, column, strings};

const WORKER: &str = "worker/mail.py";

fn order(answer: &Value) -> Vec<&str> {
    strings(&answer["order"])
}

fn why<'a>(answer: &'a Value, spec: &str) -> &'a str {
    let mut ranking = answer["ranking"].as_array().unwrap().iter();
    ranking.find(|ranked| ranked["spec"] == spec).unwrap()["why"].as_str().unwrap()
}

/// Commits an edit to both files, as if one had forced the other.
fn change_together(repo: &Repo, source: &str, spec: &str) {
    repo.write(source, repo.read(source) + "pass\n");
    repo.write(spec, repo.read(spec) + "\n");
    repo.commit("Change both");
}

#[test]
fn the_order_holds_the_safe_selection_and_explains_each_place() {
    let repo = shop();
    for files in [&["parts/Pay.tsx"][..], &["parts/Pay.tsx", WORKER], &["README.md"]] {
        let answer = for_files(&repo, files);
        let mut sorted = order(&answer);
        sorted.sort_unstable();
        assert_eq!(sorted, strings(&answer["run"]));
        assert_eq!(column(&answer["ranking"], "spec"), order(&answer));
        assert!(column(&answer["ranking"], "why").iter().all(|why| !why.is_empty()));
        assert_eq!(answer, repo.json(&[&["--no-daemon", "query", "--files"], files].concat()));
    }
}

#[test]
fn under_run_all_what_the_change_reaches_comes_first() {
    let answer = for_files(&shop(), &["parts/voucher.ts", WORKER]);
    assert_eq!((&answer["run_all"], order(&answer)[0]), (&Value::Bool(true), CHECKOUT));
    assert_holds(why(&answer, CHECKOUT), &["parts/voucher.ts reaches it, and no other spec"]);
}

#[test]
fn a_broken_selector_comes_first_and_a_changed_spec_next() {
    let repo = shop();
    repo.edit("app/search/page.tsx", "search-box", "query-box");
    repo.edit("parts/Price.tsx", "100", "10");
    repo.edit(LOGIN, "'x'", "'y'");
    let answer = repo.json(&["query"]);
    assert_eq!(order(&answer)[..2], [SEARCH, LOGIN]);
    assert_eq!([0, 1].map(|place| &answer["ranking"][place]["urgency"]), ["selector-broken", "spec-changed"]);
}

#[test]
fn what_a_spec_looks_for_counts_in_a_file_that_is_never_parsed() {
    let repo = shop();
    repo.write("worker/mail.rb", "FIELD = 'search-box'\n");
    repo.commit("Name the field");
    repo.write("worker/mail.rb", "FIELD = 'x'\n");
    let answer = repo.json(&["query"]);
    assert_eq!(order(&answer)[0], SEARCH);
    assert_holds(why(&answer, SEARCH), &["looks for \"search-box\", which worker/mail.rb loses"]);
}

#[test]
fn shared_words_and_names_count_and_follow_an_edit_to_the_spec() {
    let repo = shop();
    repo.write(WORKER, "def steep_oolong(): pass\n");
    let answer = repo.json(&["query"]);
    assert_eq!(order(&answer)[0], SEARCH);
    assert_holds(why(&answer, SEARCH), &["\"oolong\""]);

    repo.edit(SEARCH, "oolong", "assam");
    repo.edit(LOGIN, "'x'", "'oolong'");
    repo.git(&["commit", "-qm", "Swap", SEARCH, LOGIN]);
    assert_eq!(order(&repo.json(&["query"]))[0], LOGIN);

    repo.write("worker/logins.py", "pass\n");
    assert_holds(why(&for_files(&repo, &["worker/logins.py"]), LOGIN), &["its name shares \"logins\""]);
}

#[test]
fn specs_that_changed_with_a_file_or_its_folder_come_first_by_history_up_to_the_base() {
    let repo = shop();
    assert_ne!(order(&for_files(&repo, &[WORKER]))[0], SMOKE);
    change_together(&repo, WORKER, SMOKE);
    change_together(&repo, WORKER, SMOKE);
    let answer = for_files(&repo, &[WORKER]);
    assert_eq!(
        (order(&answer)[0], why(&answer, SMOKE)),
        (SMOKE, "it changed with worker/mail.py in 2 earlier commits")
    );

    repo.write("worker/sms.py", "pass\n");
    assert_holds(why(&repo.json(&["query"]), SMOKE), &["the folder of worker/sms.py"]);

    repo.git(&["checkout", "-q", "HEAD~2", "--", SMOKE]);
    assert!(!why(&repo.json(&["query", "--base", "HEAD~2"]), SMOKE).contains("earlier commit"));
}

#[test]
fn a_shallow_clone_is_ordered_by_the_history_that_it_has() {
    let repo = shop();
    change_together(&repo, WORKER, SMOKE);
    change_together(&repo, WORKER, SMOKE);
    let clone = repo.cloned(&["--depth=2"]);
    assert_holds(why(&for_files(&clone, &[WORKER]), SMOKE), &["in 1 earlier commit"]);
    clone.git(&["fetch", "-q", "--unshallow"]);
    assert_holds(why(&for_files(&clone, &[WORKER]), SMOKE), &["in 2 earlier commits"]);
}

#[test]
fn ten_specs_of_one_file_do_not_crowd_out_the_only_spec_of_another() {
    let repo = shop();
    let buttons: String = (0..10).map(|number| format!("<button data-testid=\"pay-by-card-{number}\" />")).collect();
    repo.write("parts/Pay.tsx", format!("export function Pay() {{ return <p>{buttons}</p>; }}"));
    for number in 0..10 {
        let spec = repo.read(CHECKOUT).replace("pay-now", &format!("pay-by-card-{number}"));
        repo.write(&format!("e2e/pay-{number}.spec.ts"), spec);
    }
    repo.write("parts/rules.ts", "export const LEAST = 8;");
    repo.write(
        "app/login/page.tsx",
        "import { LEAST } from '../../parts/rules';\nexport default () => <input min={LEAST} />;",
    );
    repo.commit("Add ways to pay");
    let answer = for_files(&repo, &["parts/Pay.tsx", "parts/rules.ts"]);
    assert!(order(&answer)[..4].contains(&LOGIN), "{:#}", answer["ranking"]);
}

#[test]
fn a_description_is_ordered_by_the_same_evidence() {
    let answer = shop().json(&["query", "--describe", "the cart and the search for a tea by name, such as oolong"]);
    assert_eq!(order(&answer)[..2], [SEARCH, CART]);
    assert_holds(why(&answer, SEARCH), &["with the description"]);
}
