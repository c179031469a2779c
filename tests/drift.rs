//! `drift`: whether any change reaches a spec.

use crate::support::shop::{CHECKOUT_SPEC, PAY, SEARCH_SPEC, SMOKE_SPEC};
use crate::support::{Repo, column};

fn verdict(repo: &Repo, spec: &str) -> String {
    repo.json(&["drift", spec])["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn only_a_spec_that_the_change_reaches_has_a_local_change() {
    let repo = Repo::shop();
    repo.restyle(PAY);
    repo.commit("Restyle");
    assert_eq!(verdict(&repo, CHECKOUT_SPEC), "local-change");
    assert_eq!(column(&repo.json(&["drift", CHECKOUT_SPEC])["reasons"], "changed"), [PAY]);
    assert_eq!(verdict(&repo, SEARCH_SPEC), "suspected-drift");
    // It runs, as the Safety Net, but that is no edge.
    assert_eq!(verdict(&repo, SMOKE_SPEC), "suspected-drift");
    repo.edit(SEARCH_SPEC, "tea", "coffee");
    assert_eq!(verdict(&repo, SEARCH_SPEC), "local-change");
}

#[test]
fn a_run_all_cause_rules_out_drift() {
    let repo = Repo::shop();
    repo.write("package-lock.json", "{}");
    assert_eq!(verdict(&repo, SEARCH_SPEC), "possibly-local");
}

#[test]
fn a_clean_trunk_offers_the_last_green_commit() {
    let repo = Repo::shop();
    repo.git(&["checkout", "-q", "main"]);
    repo.restyle(PAY);
    repo.commit("Restyle");
    let text = repo.run(&["drift", CHECKOUT_SPEC]).stdout;
    for words in ["suspected-drift", "merge base with main", "--base <last green commit>", "Quarantine", "escalate"] {
        assert!(text.contains(words), "{text}");
    }
    assert_eq!(repo.json(&["drift", CHECKOUT_SPEC, "--base", "HEAD^"])["verdict"], "local-change");
}

#[test]
fn a_wrong_spec_or_base_is_an_error() {
    let repo = Repo::shop();
    assert_eq!(repo.run(&["drift", PAY]).code, 2);
    assert_eq!(repo.run(&["drift", "e2e/missing.spec.ts"]).code, 2);
    assert_eq!(repo.run(&["drift", CHECKOUT_SPEC, "--base", "nowhere"]).code, 2);
}
