//! `run`: the gate, then each suite's own runner.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{BINARY, Outcome, Repo, column};

/// Two suites, whose runners say how they were started and then do as the test says.
fn with_runners(playwright: &str, cypress: &str) -> Repo {
    let repo = Repo::new(
        "
//- .gitignore
node_modules
//- e2e-impact.toml
safety_net = []
//- README.md
A shop.
//- admin/cypress.config.ts
export default { e2e: {} };
//- admin/cypress/e2e/users.cy.ts
it('lists', () => {});
//- admin/cypress/e2e/roles.cy.ts
it('grants', () => {});
//- shop/playwright.config.ts
export default { testDir: 'e2e' };
//- shop/e2e/cart.spec.ts
import { test } from '@playwright/test';
test('adds', () => {});
//- shop/e2e/login.spec.ts
import { test } from '@playwright/test';
test('signs in', () => {});",
    );
    for (path, ending) in [("node_modules/.bin/playwright", playwright), ("admin/node_modules/.bin/cypress", cypress)] {
        repo.write_program(path, &format!("#!/bin/sh\nprintf '%s|' \"${{PWD##*/}}\" \"$@\"; echo\n{ending}\n"));
    }
    repo
}

const BOTH: [&str; 3] = ["--files", "admin/cypress/e2e/users.cy.ts", "shop/e2e/cart.spec.ts"];

fn started(outcome: &Outcome) -> Vec<&str> {
    let mut lines: Vec<_> = outcome.stdout.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
#[ignore = "needs chromium"]
fn a_broken_component_runs_only_its_specs_in_chromium_and_goes_red() {
    let repo = Repo::example();
    repo.edit("src/components/Total.tsx", "cents / 100", "cents / 10");
    let outcome = repo.run(&["run", "--yes", "--", "--reporter=json", "--workers=1"]);
    assert_eq!(outcome.code, 1, "{outcome:?}");
    let report = outcome.json();
    let files = report["suites"].as_array().unwrap().iter();
    let results: Vec<_> = files.map(|file| (file["file"].as_str().unwrap(), file["specs"][0]["ok"] == true)).collect();
    assert_eq!(results, [("cart.spec.ts", false), ("checkout.spec.ts", true), ("home.spec.ts", true)]);
}

#[test]
fn each_runner_starts_in_its_folder_with_the_users_arguments() {
    let repo = with_runners("exit 0", "exit 0");
    let outcome = repo.run(&[&["run", "--yes"], &BOTH[..], &["--", "--headed", "two words; $HOME"]].concat());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert_eq!(
        started(&outcome),
        [
            "admin|run|--spec=cypress/e2e/users.cy.ts|--headed|two words; $HOME|",
            "shop|test|--pass-with-no-tests|/shop/e2e/cart.spec.ts$|/^(?=.*/)(?!.*/(shop/e2e/(login)[.]spec[.]ts)$)/|--headed|two words; $HOME|"
        ]
    );
}

#[test]
fn one_red_suite_makes_the_run_red_and_the_other_still_runs() {
    for (playwright, cypress) in [("exit 7", "exit 0"), ("exit 0", "exit 7")] {
        let outcome = with_runners(playwright, cypress).run(&[&["run", "--yes"], &BOTH[..]].concat());
        assert_eq!((outcome.code, started(&outcome).len()), (7, 2), "{outcome:?}");
    }
}

#[test]
fn an_empty_selection_starts_nothing() {
    let outcome = with_runners("exit 1", "exit 1").run(&["run", "--yes", "--files", "README.md"]);
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, ""), "{outcome:?}");
}

#[test]
fn unconfirmed_it_runs_everything_and_says_why() {
    let outcome = with_runners("exit 0", "exit 0").run(&["run", "--files", "shop/e2e/cart.spec.ts"]);
    assert_eq!((outcome.code, started(&outcome)), (0, vec!["admin|run|", "shop|test|"]));
    assert!(outcome.stderr.contains("--yes"), "{outcome:?}");
}

#[test]
fn a_missing_runner_is_named_before_any_starts() {
    let repo = with_runners("exit 0", "exit 0");
    std::fs::remove_file(repo.root.join("node_modules/.bin/playwright")).unwrap();
    let outcome = Outcome::of(repo.command(BINARY).args(["run", "--yes"]).args(BOTH).env("PATH", &repo.home));
    assert_eq!((outcome.code, outcome.stdout.as_str()), (3, ""));
    assert!(outcome.stderr.contains("playwright is not installed"), "{outcome:?}");
}

#[test]
fn a_signal_reaches_the_runner_and_no_further_suite_starts() {
    let waits = "trap 'echo stopped; kill $!; exit 0' TERM\nsleep 60 >/dev/null 2>&1 &\necho ready\nwait";
    let repo = with_runners(waits, waits);
    let mut command = repo.command(BINARY);
    let mut run =
        command.args(["run", "--yes"]).args(BOTH).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.nth(1).unwrap(), "ready");
    assert!(repo.command("sh").args(["-c", &format!("kill -TERM {}", run.id())]).status().unwrap().success());
    assert_eq!(lines.collect::<Vec<_>>(), ["stopped"]);
    assert_eq!(run.wait().unwrap().code(), Some(143));
}

#[test]
fn a_suite_in_which_no_spec_is_found_runs_whole_with_a_warning() {
    let repo = with_runners("exit 0", "exit 5");
    repo.git(&["rm", "-rq", "admin/cypress/e2e"]);
    let change = ["--files", "shop/e2e/cart.spec.ts"];
    let outcome = repo.run(&[&["run", "--yes"], &change[..]].concat());
    assert_eq!((outcome.code, started(&outcome)[0]), (5, "admin|run|"), "{outcome:?}");
    assert!(outcome.stderr.contains("no spec of admin/cypress.config.ts was found"), "{outcome:?}");
    let matrix = repo.run(&[&["query", "--format", "github"], &change[..]].concat()).json();
    assert_eq!(column(&matrix["include"], "folder"), ["admin", "shop"]);

    // With no spec at all, the runners still can run, but a list would read as nothing to run.
    repo.git(&["rm", "-rq", "shop/e2e"]);
    let outcome = repo.run(&["run", "--yes", "--files", "README.md"]);
    assert_eq!(started(&outcome), ["admin|run|", "shop|test|--pass-with-no-tests|"], "{outcome:?}");
    assert_eq!(repo.run(&["query", "--format", "paths", "--files", "README.md"]).code, 2);
}

#[test]
fn a_selection_that_the_configs_own_filter_empties_is_green() {
    let repo = Repo::with_playwright(
        "
//- e2e-impact.toml
safety_net = []
//- playwright.config.ts
export default { testDir: 'e2e', grepInvert: /@nightly/ };
//- e2e/day.spec.ts
import { test } from '@playwright/test';
test('fails', () => { throw new Error('not selected'); });
//- e2e/night.spec.ts
import { test } from '@playwright/test';
test('is slow @nightly', () => {});",
    );
    let outcome = repo.run(&["run", "--yes", "--files", "e2e/night.spec.ts"]);
    assert_eq!(outcome.code, 0, "{outcome:?}");
}

#[test]
fn a_runner_starts_where_the_teams_own_command_starts_it() {
    let cases = [
        ("package.json", r#"{"scripts": {"e2e": "playwright test -c ./shop/playwright.config.ts"}}"#, "repo"),
        (".github/workflows/e2e.yml", "      - run: npx playwright test \\\n          --config=shop", "repo"),
        ("package.json", r#"{"scripts": {"e2e": "cd shop && playwright test"}}"#, "shop"),
    ];
    for (file, command, folder) in cases {
        let repo = with_runners("exit 0", "exit 0");
        repo.write(file, command);
        let outcome = repo.run(&["run", "--yes", "--config", "shop/playwright.config.ts", "--files", "shop/e2e"]);
        let config = if folder == "repo" { "--config=shop/playwright.config.ts|" } else { "" };
        assert_eq!(started(&outcome), [format!("{folder}|test|{config}")], "{command}");
    }
}

#[test]
fn features_are_generated_before_they_run() {
    let repo = with_runners("", "");
    repo.write("shop/playwright.config.ts", "export default { testDir: defineBddConfig({ features: 'flows' }) };");
    repo.write("shop/flows/pay.feature", "Feature: pay");
    let run = |ending: &str| {
        repo.write_program("node_modules/.bin/bddgen", &format!("#!/bin/sh\necho generated\n{ending}\n"));
        let outcome =
            repo.run(&["run", "--yes", "--config", "shop/playwright.config.ts", "--files", "shop/flows/pay.feature"]);
        (outcome.code, outcome.stdout)
    };
    assert_eq!(run(""), (0, "generated\nshop|test|\n".to_owned()));
    assert_eq!(run("exit 4"), (4, "generated\n".to_owned()));
    let recorded = repo.run(&["record", "--config", "shop/playwright.config.ts"]);
    assert_eq!((recorded.code, &*recorded.stdout), (4, "generated\n"), "{recorded:?}");
}
