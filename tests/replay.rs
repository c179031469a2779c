//! `replay`.

use serde_json::{Value, json};

use crate::support::teashop::*;
use crate::support::{Repo, column};

fn shop_with_history() -> Repo {
    let repo = shop();
    let edits = [
        ("parts/Pay.tsx", "pay-now", "pay-today"),
        ("worker/mail.py", "sent", "queued"),
        ("app/admin/page.tsx", "Stock", "Store"),
        ("worker/mail.py", "queued", "posted"),
    ];
    for (path, old, new) in edits {
        repo.edit(path, old, new);
        repo.commit(&format!("Say {new} \x1b[2J"));
    }
    repo
}

fn runs(replay: &Value) -> Vec<u64> {
    replay["commits"].as_array().unwrap().iter().map(|commit| commit["run"].as_u64().unwrap()).collect()
}

#[test]
fn each_commit_is_read_from_git_and_the_working_tree_is_left_alone() {
    let repo = shop_with_history();
    repo.write("app/layout.tsx", "uncommitted");
    let replay = repo.json(&["replay", "-n", "4"]);
    assert_eq!(runs(&replay), [5, 5, 5, 2]);
    assert_eq!((&replay["share_run"], &replay["run_all"]), (&json!(0.85), &json!(0.75)));
    assert_eq!(replay["kinds"], json!([{"kind": "unmapped", "commits": 2}, {"kind": "uncovered", "commits": 1}]));
    assert_eq!(column(&replay["files"], "path"), ["worker/mail.py", "app/admin/page.tsx"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "M app/layout.tsx");
}

#[test]
fn a_files_mode_is_the_commits_and_not_the_working_trees() {
    let repo = shop_with_history();
    repo.git(&["update-index", "--chmod=+x", "parts/Pay.tsx"]);
    repo.git(&["commit", "-qm", "Make it executable"]);
    repo.json(&["query"]);
    assert_eq!(runs(&repo.json(&["replay", "-n", "1"])), [2]);
}

#[test]
fn a_suggestion_saves_what_it_says() {
    let repo = shop_with_history();
    repo.write("deploy/fleet.hcl", "count = 2");
    repo.commit("Scale up");
    let suggestions = &repo.json(&["replay", "-n", "5"])["suggestions"];
    let rule = &format!("[[rule]]\nsources = [\"worker/**\"]\nspecs = [{SMOKE:?}]");
    assert_eq!(column(suggestions, "config"), [rule, "uncovered = \"safety-net\"", "inert = [\"deploy/**\"]"]);
    for suggestion in suggestions.as_array().unwrap() {
        repo.write("e2e-impact.toml", suggestion["config"].as_str().unwrap());
        assert_eq!(repo.json(&["replay", "-n", "5"])["share_run"], suggestion["share_run"]);
    }
}

#[test]
fn text_draws_a_bar_for_each_commit() {
    let text = shop_with_history().run(&["replay", "-n", "4"]).stdout;
    assert_holds(
        &text,
        &[
            "4 commits would have run 85%",
            "████████············  2/5  Say pay-today",
            "2×  worker/mail.py",
            "85% → 45%",
        ],
    );
    assert!(!text.contains('\x1b'));
}

#[test]
fn history_ends_at_the_first_commit_or_where_a_shallow_clone_does() {
    let repo = shop_with_history();
    assert_eq!(runs(&repo.json(&["replay"])).len(), 5);
    let clone = repo.home.join("clone");
    repo.git(&["clone", "-q", "--depth=3", &format!("file://{}", repo.root.display()), clone.to_str().unwrap()]);
    let shallow = repo.json(&["-C", clone.to_str().unwrap(), "--no-daemon", "replay"]);
    assert_eq!((runs(&shallow).len(), column(&shallow["warnings"], "kind")), (2, vec!["shallow"]));
    assert_refused(&Repo::without_git(SHOP).run(&["replay"]), &["not in a git repository"]);
}

#[test]
fn the_curve_says_how_early_the_specs_that_had_to_change_would_have_come() {
    let repo = shop_with_history();
    assert_eq!(repo.json(&["replay", "-n", "4"])["catch"], Value::Null);
    repo.edit("app/search/page.tsx", "search-box", "query-box");
    repo.edit(SEARCH, "search-box", "query-box");
    repo.commit("Rename the box");
    // The app's side of this one does not reach the spec, and the spec's own edit must not give it away.
    repo.edit("parts/Price.tsx", "100", "10");
    repo.edit(LOGIN, "'x'", "'y'");
    repo.commit("Two things at once");

    let catch = &repo.json(&["replay", "-n", "6"])["catch"];
    assert_eq!(column(&catch["cochanges"], "spec"), [LOGIN, SEARCH]);
    assert_eq!([0, 1].map(|at| &catch["cochanges"][at]["place"]), [&Value::Null, &json!(1)]);
    assert_eq!(catch["curve"][0], json!({"budget": 0.1, "caught": 0.5}));
    assert_holds(&repo.run(&["replay", "-n", "6"]).stdout, &["an estimate, from 2 commits", "--budget 33%"]);
}

#[test]
fn with_durations_it_speaks_in_minutes() {
    let repo = shop_with_history();
    let report =
        saved(&repo, "times.xml", format!(r#"<testsuite><testcase classname="{CART}" time="90"/></testsuite>"#));
    let args = ["replay", "-n", "4", "--timings", &report];
    assert_eq!(repo.json(&args)["time"], json!({"suite_seconds": 450.0, "saved_seconds": 270.0}));
    assert_holds(&repo.run(&args).stdout, &["saves about 4.5 min"]);
}
