//! Plays GitLab's part: its variables, its jobs in one folder, and its API as `curl` shows it.

use serde_json::Value;

use super::{GITLAB, pairs, ran, with_request, yaml};
use crate::support::teashop::assert_holds;
use crate::support::{Outcome, Repo};

pub const JOBS: [&str; 3] = ["e2e-select", "e2e-test", "e2e-report"];

/// Keeps one note, and a list of how it was written.
const CURL: &str = r#"#!/bin/bash
set -e; cd; body=${*: -1}
case "$*" in
  *projects/1/merge_requests/7/notes\?*) test -e note && jq -Rs '[{id: 3, body: .}]' note || echo '[]' ;;
  *PUT*/notes/3*) cp "${body#body@}" note; echo updated >>writes ;;
  *projects/1/merge_requests/7/notes\ *) cp "${body#body@}" note; echo created >>writes ;;
  *) exit 22 ;;
esac
"#;

/// A job's lines, which one shell runs.
pub fn script(pipeline: &Value, job: &str) -> String {
    let lines = [&pipeline[".e2e"]["before_script"], &pipeline[job]["script"]].map(|list| list.as_array().unwrap());
    lines.into_iter().flatten().map(|line| line.as_str().unwrap()).collect()
}

/// Runs the pipeline of merge request 7, and says whether it is green.
fn play(repo: &Repo, settings: &[(&str, &str)]) -> bool {
    repo.write_program("../home/bin/curl", CURL);
    // Of all that a pipeline leaves, only the caches reach the next.
    repo.shell("rm -rf .e2e/reports .e2e/whole .e2e/jobs.json");
    let pipeline = yaml(repo, GITLAB);
    let mut is_green = true;
    for job in JOBS {
        let total = pipeline[job]["parallel"].as_i64().unwrap_or(1);
        for index in 1..=total {
            let mut shell = repo.command("bash");
            shell.args(["-eo", "pipefail", "-c", &script(&pipeline, job)]).envs(pairs(&pipeline[".e2e"]["variables"]));
            shell.env("PATH", repo.path_with_stand_ins()).env("CI_PROJECT_DIR", &repo.root);
            shell.env("CI_NODE_INDEX", index.to_string()).env("CI_NODE_TOTAL", total.to_string());
            shell.envs([
                ("CI", "true"),
                ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
                ("CI_MERGE_REQUEST_IID", "7"),
            ]);
            shell.envs([("CI_MERGE_REQUEST_PROJECT_ID", "1"), ("CI_API_V4_URL", "api"), ("E2E_COMMENT_TOKEN", "none")]);
            let outcome = Outcome::of(shell.envs(settings.iter().copied()));
            assert!(outcome.code == 0 || job == "e2e-test", "{job}: {outcome:?}");
            is_green &= outcome.code == 0;
        }
    }
    is_green
}

#[test]
#[ignore = "needs jq"]
fn the_pipeline_shadows_and_then_enforces() {
    let repo = with_request("gitlab");
    repo.write("../broken", "");
    assert_eq!((play(&repo, &[]), ran(&repo).len()), (false, 12));
    assert_holds(&repo.read("../home/note"), &["missed 1 of 1 failed spec", "1 run"]);
    assert!(repo.root.join(".e2e/playwright-report/index.html").exists());

    let enforce = ("E2E_MODE", "enforce");
    assert_eq!((play(&repo, &[enforce, ("E2E_BUDGET", "33%")]), ran(&repo)), (true, vec!["cart".to_owned()]));
    assert_eq!((play(&repo, &[enforce, ("CI_MERGE_REQUEST_LABELS", "bug,e2e-all")]), ran(&repo).len()), (false, 12));
    assert_eq!(repo.read("../home/writes"), "created\nupdated\nupdated\n");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
