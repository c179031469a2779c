//! Plays GitHub's part: its variables and expressions, its artifacts, and its API as `gh` shows it.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::{GITHUB, PAY, pairs, ran, with_request, yaml};
use crate::support::teashop::assert_holds;
use crate::support::{Outcome, Repo};

/// Knows one artifact, the log, and keeps the comments in `~/comments`.
const GH: &str = r#"#!/bin/bash
set -e; cd
filter=${*: -1}; body=${filter#body=@}
case "$*" in
  *artifacts\?name=e2e-audit-log*)
    jq -n --argjson n "$(ls artifacts/e2e-audit-log 2>/dev/null | wc -l)" \
      '{artifacts: [range([$n, 1] | min) | {id: 5, expired: false, workflow_run: {repository_id: 1, head_repository_id: 1}}]}' | jq "$filter" ;;
  *artifacts/5/zip) cd artifacts/e2e-audit-log; zip -qr - . ;;
  *POST*issues/7/comments*) mkdir -p comments; cp "$body" "comments/$(ls comments | wc -l)" ;;
  *PATCH*issues/comments/0*) cp "$body" comments/0 ;;
  *issues/7/comments*)
    for file in comments/*; do
      test ! -e "$file" || jq -Rs "[{id: ${file#*/}, user: {type: \"Bot\"}, body: .}]" "$file" | jq "$filter"
    done ;;
  *) exit 1 ;;
esac
"#;

/// One run of the workflow for pull request 7.
struct Run<'a> {
    repo: &'a Repo,
    workflow: Value,
    /// The value of each expression that is known so far.
    context: BTreeMap<String, String>,
    printed: String,
}

impl<'a> Run<'a> {
    /// Gives the result of the required check, and all that the steps printed.
    fn play(repo: &'a Repo, has_label: bool) -> (bool, String) {
        repo.write_program("../home/bin/gh", GH);
        repo.shell("rm -rf ~/artifacts/e2e-reports-* ~/artifacts/playwright-report");
        let mut run = Self { repo, workflow: yaml(repo, GITHUB), context: BTreeMap::new(), printed: String::new() };
        let label = "github.event_name == 'push' || contains(github.event.pull_request.labels.*.name, 'e2e-all')";
        run.set(label, has_label);
        run.set("runner.temp", repo.home.join("temp").display());
        run.set("github.token", "none");
        run.set("github.event.pull_request.number", 7);
        run.set("github.event.pull_request.head.repo.full_name == github.repository", true);
        run.set("matrix.framework == 'playwright'", true);

        let is_selected = run.job("select");
        let matrix: Value = serde_json::from_str(&run.context["steps.select.outputs.selection"]).unwrap();
        let jobs = if is_selected { matrix["include"].as_array().unwrap().clone() } else { Vec::new() };
        let mut results = Vec::new();
        for (index, job) in jobs.iter().enumerate() {
            run.set("toJSON(matrix)", format!("{job:#}"));
            run.set("strategy.job-index", index);
            run.set("matrix.folder", job["folder"].as_str().unwrap());
            results.push(run.job("test"));
        }
        let result = |is_green| if is_green { "success" } else { "failure" };
        run.set("needs.select.result", result(is_selected));
        run.set("needs.test.result", if results.is_empty() { "skipped" } else { result(!results.contains(&false)) });
        assert!(run.job("report"), "{}", run.printed);
        (run.job("e2e"), run.printed)
    }

    fn set(&mut self, expression: &str, value: impl ToString) {
        self.context.insert(expression.to_owned(), value.to_string());
    }

    fn fill(&self, text: &str) -> String {
        let mut parts = text.split("${{ ");
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |filled, part| {
            let (expression, rest) = part.split_once(" }}").unwrap();
            filled + self.context.get(expression).unwrap_or_else(|| panic!("no value for {expression}")) + rest
        })
    }

    fn job(&mut self, name: &str) -> bool {
        let job = self.workflow["jobs"][name].clone();
        self.repo.shell("rm -rf ~/temp; mkdir -p ~/temp ~/artifacts; : >~/path; : >~/output");
        let mut is_green = true;
        for step in job["steps"].as_array().unwrap() {
            let is_due = match step["if"].as_str() {
                None => is_green,
                Some("${{ !cancelled() }}") => true,
                Some(condition) => is_green && self.context[condition] == "true",
            };
            if is_due && !self.step(&job, step) {
                is_green = step["continue-on-error"].as_str().is_some_and(|may| self.fill(may) == "true");
            }
            if name == "select" {
                self.read_outputs();
            }
        }
        is_green
    }

    fn read_outputs(&mut self) {
        let written = self.repo.read("../home/output");
        let output = |name: &str| written.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        self.set("steps.select.outputs.selection", output("selection="));
        self.set("needs.select.outputs.whole", output("whole="));
        for condition in ["steps.select.outputs.whole == 'true'", "env.WHOLE == 'true'"] {
            self.set(condition, output("whole=") == "true");
        }
    }

    fn step(&mut self, job: &Value, step: &Value) -> bool {
        let (repo, with) = (self.repo, |key: &str| self.fill(step["with"][key].as_str().unwrap()));
        let script = match (step["uses"].as_str(), step["run"].as_str()) {
            (Some("actions/upload-artifact@v4"), _) => {
                format!(
                    "rm -rf ~/artifacts/{0}; test ! -e {1} || cp -r {1} ~/artifacts/{0}",
                    with("name"),
                    with("path")
                )
            }
            (Some("actions/download-artifact@v5"), _) => {
                format!(
                    "mkdir {0}; shopt -s nullglob; for f in ~/artifacts/{1}/*; do cp $f {0}; done",
                    with("path"),
                    with("pattern")
                )
            }
            (_, script) => script.unwrap_or_default().to_owned(),
        };
        let mut shell = repo.command("bash");
        shell.args(["-e", "-c", &script]);
        shell.current_dir(repo.root.join(self.fill(step["working-directory"].as_str().unwrap_or("."))));
        for (name, value) in [&self.workflow, job, step].into_iter().flat_map(|holder| pairs(&holder["env"])) {
            shell.env(name, self.fill(value));
        }
        let added = repo.read("../home/path").replace('\n', ":");
        shell.env("PATH", added + &repo.path_with_stand_ins()).env("RUNNER_TEMP", repo.home.join("temp"));
        for (name, file) in [("GITHUB_PATH", "path"), ("GITHUB_OUTPUT", "output"), ("GITHUB_STEP_SUMMARY", "summary")] {
            shell.env(name, repo.home.join(file));
        }
        shell.envs([("CI", "true"), ("GITHUB_EVENT_NAME", "pull_request"), ("GITHUB_BASE_REF", "main")]);
        let outcome = Outcome::of(shell.env("GITHUB_REPOSITORY", "acme/shop"));
        self.printed += &format!("{}{}", outcome.stdout, outcome.stderr);
        outcome.code == 0
    }
}

#[test]
#[ignore = "needs jq, unzip, zip"]
fn shadow_mode_runs_everything_and_keeps_a_log_and_one_comment() {
    let repo = with_request("github");
    repo.write("../broken", "");
    let (is_green, printed) = Run::play(&repo, false);
    assert_eq!((is_green, ran(&repo).len()), (false, 12), "{printed}");
    assert_holds(&repo.read("../home/comments/0"), &["missed 1 of 1 failed spec", "e2e/b.spec.ts", "1 of 12 specs"]);
    assert!(repo.home.join("artifacts/playwright-report/index.html").exists(), "{printed}");

    fs::remove_file(repo.root.join("../broken")).unwrap();
    repo.edit(PAY, "pay-now", "pay-today");
    repo.commit("Rename");
    let (is_green, printed) = Run::play(&repo, false);
    assert!(is_green && printed.contains("::error file=e2e/cart.spec.ts,line=5,"), "{printed}");
    assert_holds(&repo.read("../home/comments/0"), &["2 runs", "pay-today"]);
    assert_eq!(fs::read_dir(repo.home.join("comments")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs jq, unzip, zip"]
fn one_switch_enforces_the_selection_and_a_label_overrides_it() {
    let repo = with_request("github");
    repo.git(&["checkout", "-q", "main"]);
    repo.edit(GITHUB, "E2E_MODE: shadow", "E2E_MODE: enforce");
    repo.shell("git commit -qam Enforce; git checkout -q work; git rebase -q main");
    let (is_green, printed) = Run::play(&repo, false);
    assert_eq!((is_green, ran(&repo)), (true, vec!["cart".to_owned()]), "{printed}");
    assert_eq!((Run::play(&repo, true).0, ran(&repo).len()), (true, 12));

    repo.edit(PAY, "pay-now", "pay-today");
    assert_eq!((Run::play(&repo, false).0, ran(&repo).len()), (false, 0), "a broken selector stops the run");
}
