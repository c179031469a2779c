//! The base that CI's variables name.

use serde_json::{Value, json};

use crate::git::diverged;
use crate::support::shop::{PAY, SEARCH, changes};
use crate::support::{Outcome, Repo};

const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

fn in_ci(repo: &Repo, variables: &[(&str, &str)]) -> Outcome {
    repo.run_with(&[variables, &[("CI", "true")]].concat(), &["query", "--format", "json"])
}

fn github_push(repo: &Repo, branch: &str, before: &str) -> Value {
    let event = repo.home.join("event.json");
    std::fs::write(&event, json!({ "before": before, "repository": { "default_branch": "main" } }).to_string())
        .unwrap();
    in_ci(repo, &[("GITHUB_EVENT_PATH", event.to_str().unwrap()), ("GITHUB_REF", &format!("refs/heads/{branch}"))])
        .json()
}

fn gitlab_push(repo: &Repo, branch: &str, before: &str) -> Value {
    in_ci(repo, &[("CI_COMMIT_BRANCH", branch), ("CI_DEFAULT_BRANCH", "main"), ("CI_COMMIT_BEFORE_SHA", before)]).json()
}

#[track_caller]
fn assert_runs_everything(answer: &Value) {
    assert_eq!((&answer["run_all"], answer["run"].as_array().unwrap().len()), (&json!(true), 3), "{answer}");
    assert!(answer["run_all_causes"][0]["reason"].as_str().unwrap().contains("default branch"));
}

#[test]
fn a_pull_request_is_compared_with_its_target() {
    let origin = diverged();
    origin.shell(
        "git checkout -qb stacked work; echo 1 > more.ts; git add -A; git commit -qm More; git checkout -q main",
    );
    let clone = origin.cloned(&["--branch", "stacked"]);
    let fork = origin.git(&["rev-parse", "work"]);
    for variable in [
        ("GITHUB_BASE_REF", "work"),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "work"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &fork),
    ] {
        assert_eq!(changes(&in_ci(&clone, &[variable]).json()), ["added more.ts"], "{variable:?}");
    }
}

#[test]
fn a_pull_request_job_that_checks_out_the_target_runs_everything() {
    assert_runs_everything(&in_ci(&diverged().cloned(&[]), &[("GITHUB_BASE_REF", "main")]).json());
}

#[test]
fn githubs_trial_merge_needs_a_depth_of_two() {
    let origin = diverged();
    origin.shell("git checkout -qb trial; git merge -q --no-edit work");
    let merge = origin.git(&["rev-parse", "HEAD"]);
    let variables = [("GITHUB_BASE_REF", "main"), ("GITHUB_REF", "refs/pull/7/merge"), ("GITHUB_SHA", &merge)];
    assert_eq!(changes(&in_ci(&origin.cloned(&["--depth=2"]), &variables).json()), [format!("modified {PAY}")]);
    let too_shallow = in_ci(&origin.cloned(&["--depth=1"]), &variables);
    assert!(too_shallow.code == 2 && too_shallow.stderr.contains("fetch-depth"), "{too_shallow:?}");
}

#[test]
fn a_push_to_the_default_branch_is_compared_with_the_commit_before_it() {
    let origin = diverged();
    let before = origin.git(&["rev-parse", "main~1"]);
    let (clone, shallow) = (origin.cloned(&[]), origin.cloned(&["--depth=1"]));
    for push in [github_push, gitlab_push] {
        assert_eq!(changes(&push(&clone, "main", &before)), [format!("modified {SEARCH}")]);
        assert_runs_everything(&push(&clone, "main", NO_COMMIT));
        assert_runs_everything(&push(&shallow, "main", &before));
    }
}

#[test]
fn a_push_to_another_branch_is_compared_with_the_default_branch() {
    let clone = diverged().cloned(&["--branch", "work"]);
    let before = clone.git(&["rev-parse", "HEAD"]);
    clone.commit("Nothing");
    for push in [github_push, gitlab_push] {
        assert_eq!(changes(&push(&clone, "work", &before)), [format!("modified {PAY}")]);
    }
}

#[test]
fn another_ci_on_the_default_branch_runs_everything() {
    let clone = diverged().cloned(&[]);
    assert_runs_everything(&in_ci(&clone, &[]).json());
    clone.shell("git checkout -q --detach; echo built > build.md");
    assert_runs_everything(&in_ci(&clone, &[]).json());
}

#[test]
fn a_forks_own_branch_is_not_the_target_of_its_merge_request() {
    let fork = Repo::shop();
    let base = fork.git(&["rev-parse", "HEAD"]);
    fork.restyle(PAY);
    fork.shell(
        "git commit -qam Restyle; git update-ref refs/remotes/origin/main HEAD; git commit -qm More --allow-empty",
    );
    let variables = [
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &base),
        ("CI_MERGE_REQUEST_PROJECT_ID", "1"),
        ("CI_PROJECT_ID", "2"),
    ];
    assert_eq!(changes(&in_ci(&fork, &variables).json()), [format!("modified {PAY}")]);
}
