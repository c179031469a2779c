//! `--budget`, `--except`, `--ran` and `--timings`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::teashop::*;
use crate::support::{Outcome, Repo, column, strings};

/// Runs everything, and reaches the checkout spec.
const WIDE: [&str; 4] = ["query", "--files", "parts/Pay.tsx", "worker/mail.py"];

fn wide(repo: &Repo, flags: &[&str]) -> Value {
    repo.json(&[&WIDE[..], flags].concat())
}

/// A JUnit report with one test for each of these specs.
fn timings(repo: &Repo, name: &str, seconds: &[(&str, u32)]) -> String {
    let case = |(spec, seconds): &(&str, u32)| format!(r#"<testcase name="t" classname="{spec}" time="{seconds}"/>"#);
    saved(repo, name, format!("<testsuite>{}</testsuite>", seconds.iter().map(case).collect::<String>()))
}

/// Specs that need no browser, and note in `log.txt` that they ran. Each has the body that is given.
fn logging_suite(specs: &[(&str, &str)]) -> Repo {
    let file = |(name, body): &(&str, &str)| {
        format!(
            "//- e2e/{name}.spec.ts
import {{ appendFileSync }} from 'node:fs';
import {{ test }} from '@playwright/test';
test('runs', async () => {{ appendFileSync(process.env.HOME + '/log.txt', '{name} '); {body} }});\n"
        )
    };
    let repo = Repo::with_playwright(&specs.iter().map(file).collect::<String>());
    repo.edit("package.json", "\"private\": true", "\"private\": true, \"dependencies\": { \"left-pad\": \"1\" }");
    repo.write("package-lock.json", "not a lockfile that can be read");
    repo
}

/// The specs that have run since this was last called, sorted.
fn take_log(repo: &Repo) -> Vec<String> {
    let file = repo.home.join("log.txt");
    let mut names: Vec<_> = std::fs::read_to_string(&file).unwrap().split_whitespace().map(str::to_owned).collect();
    std::fs::remove_file(file).unwrap();
    names.sort();
    names
}

#[test]
fn a_budget_runs_the_start_of_the_order_and_defers_the_rest() {
    let repo = shop();
    let safe = wide(&repo, &[]);
    assert_eq!(safe["deferred"], json!([]));
    for (budget, size) in [("33%", 2), ("1", 1), ("100%", 5), ("99", 5)] {
        let answer = wide(&repo, &["--budget", budget]);
        assert_eq!((&answer["order"], &answer["run_all"]), (&safe["order"], &json!(true)));
        let mut start = strings(&safe["order"])[..size].to_vec();
        start.sort_unstable();
        assert_eq!(strings(&answer["run"]), start);
        assert_eq!((&answer["suites"][0]["deferred"], &answer["map"]), (&answer["deferred"], &safe["map"]));
        let paths = repo.run(&[&WIDE[..], &["--budget", budget, "--format", "paths"]].concat());
        assert_eq!(paths.stdout.lines().collect::<Vec<_>>(), start);
    }
}

#[test]
fn two_stages_partition_the_safe_selection_even_if_the_order_has_changed() {
    const FILES: [&str; 7] = [
        "parts/Pay.tsx",
        "parts/Price.tsx",
        "app/login/page.tsx",
        "worker/mail.py",
        "README.md",
        SEARCH,
        "app/page.tsx",
    ];
    let repo = shop();
    for seed in 0..25 {
        let mut random = fastrand::Rng::with_seed(seed);
        let report = timings(&repo, "times.xml", &ALL.map(|spec| (spec, random.u32(1..60))));
        let budget =
            [format!("{}%", random.u32(1..=100)), random.u32(1..7).to_string(), format!("{}s", random.u32(1..200))];
        let ask = |random: &mut fastrand::Rng, flags: &[&str]| {
            let files: Vec<_> = (0..random.usize(1..4)).map(|_| FILES[random.usize(..FILES.len())]).collect();
            repo.json(&[&["query", "--timings", &report, "--files"][..], &files, flags].concat())
        };
        let first = ask(&mut random.clone(), &["--budget", &budget[seed as usize % 3]]);
        let list = saved(&repo, "ran.txt", strings(&first["run"]).join("\n"));
        let second = ask(&mut random, &["--except", &list]);
        assert_eq!((&second["run"], &second["deferred"]), (&first["deferred"], &first["run"]), "seed {seed}");

        let other = ask(&mut random, &["--except", &list]);
        let covered: BTreeSet<_> = [strings(&first["run"]), strings(&other["run"])].concat().into_iter().collect();
        assert!(strings(&other["order"]).iter().all(|spec| covered.contains(spec)), "seed {seed}");
        for answer in [first, second, other] {
            let mut all =
                [strings(&answer["run"]), strings(&answer["deferred"]), column(&answer["skipped"], "spec")].concat();
            all.sort_unstable();
            assert_eq!(all, ALL, "seed {seed}");
        }
    }
}

#[test]
fn two_stages_of_real_playwright_run_each_safe_spec_exactly_once() {
    let repo = logging_suite(&[("a", ""), ("b", "test.skip();"), ("[c]", ""), ("d", ""), ("e", "")]);
    let first = repo.run(&["run", "--yes", "--budget", "40%", "--ran", "ran.txt", "--", "--reporter=json"]);
    assert_eq!((first.code, first.json()["suites"].as_array().unwrap().len()), (0, 2), "{first:?}");
    let mut ran = take_log(&repo);
    assert_eq!(repo.read("ran.txt"), ran.iter().map(|name| format!("e2e/{name}.spec.ts\n")).collect::<String>());
    assert!(!changed(&repo.json(&["query", "--except", "ran.txt"])).contains(&"ran.txt"));

    assert_eq!(repo.run(&["run", "--yes", "--except", "ran.txt"]).code, 0);
    ran.extend(take_log(&repo));
    ran.sort();
    assert_eq!(ran, ["[c]", "a", "b", "d", "e"]);
}

#[test]
fn only_what_passed_is_listed_and_run_remembers_failures_and_durations() {
    let slow = "await new Promise((done) => setTimeout(done, 300));";
    let repo = logging_suite(&[("a", slow), ("b", ""), ("c", "throw new Error();"), ("d", "")]);
    assert_eq!(repo.json(&["query"])["time"], Value::Null);
    let status = repo.git(&["status", "--porcelain"]);
    let list = saved(&repo, "ran.txt", "e2e/d.spec.ts\n");
    assert_eq!(repo.run(&["run", "--ran", &list, "--", "--max-failures=1"]).code, 1);
    assert_eq!(std::fs::read_to_string(&list).unwrap(), "e2e/a.spec.ts\ne2e/b.spec.ts\n");
    assert_eq!(repo.git(&["status", "--porcelain"]), status);

    let answer = repo.json(&["query"]);
    assert_eq!(answer["order"][0], "e2e/c.spec.ts");
    assert_holds(answer["ranking"][0]["why"].as_str().unwrap(), &["failed last time"]);
    assert!(answer["time"]["run_seconds"].as_f64().unwrap() >= 0.3);
}

#[test]
fn a_runner_that_reports_nothing_vouches_for_its_specs_only_by_exiting_green() {
    let repo = Repo::new(
        "//- .gitignore\nnode_modules\n//- cypress.config.ts\nexport default { e2e: {} };\n//- cypress/e2e/a.cy.ts\nit('a', () => {});",
    );
    let list = saved(&repo, "ran.txt", "");
    for (code, listed) in [(0, "cypress/e2e/a.cy.ts\n"), (1, "")] {
        repo.write_program("node_modules/.bin/cypress", &format!("#!/bin/sh\nexit {code}\n"));
        assert_eq!(repo.run(&["run", "--yes", "--ran", &list, "--files", "cypress/e2e/a.cy.ts"]).code, code);
        assert_eq!(std::fs::read_to_string(&list).unwrap(), listed);
    }
}

#[test]
fn deferred_specs_are_shown_as_possibly_affected_and_never_as_skipped() {
    let repo = shop();
    let args = ["query", "--files", "parts/Pay.tsx", "parts/Price.tsx", "--budget", "1"];
    let answer = repo.json(&args);
    assert_eq!(
        (strings(&answer["deferred"]), column(&answer["skipped"], "spec")),
        (vec![CART, SMOKE], vec![LOGIN, SEARCH])
    );
    assert_eq!(answer["coverage_gap"][0]["kind"], "deferred");
    assert_holds(&repo.run(&args).stdout, &["1 of 5 specs to run: 1 must-run; 2 deferred", "possibly affected", CART]);
    let markdown = repo.run(&[&args[..], &["--format", "markdown"]].concat()).stdout;
    let holders = markdown.split("\n## ").filter(|section| section.contains(&format!("| `{CART}` |")));
    assert_eq!(holders.map(|section| section.lines().next().unwrap()).collect::<Vec<_>>(), ["Deferred"]);

    let unconfirmed = repo.run(&[&["review"], &args[1..], &["--format", "json"]].concat()).json();
    assert_eq!((strings(&unconfirmed["run"]), &unconfirmed["deferred"]), (ALL.to_vec(), &json!([])));
    assert!(!column(&unconfirmed["coverage_gap"], "kind").contains(&"deferred"));
}

#[test]
fn cutting_off_a_changed_spec_or_a_broken_selector_is_warned_of() {
    let repo = shop();
    repo.edit("app/search/page.tsx", "search-box", "query-box");
    repo.edit("parts/Pay.tsx", "pay-now", "pay-today");
    repo.edit(LOGIN, "'x'", "'y'");
    let warnings = |budget| repo.run(&["query", "--budget", budget, "--format", "paths"]).stderr;
    assert_holds(&warnings("1"), &["1 spec that changed: e2e/login.spec.ts", "1 spec whose selector the change broke"]);
    assert_eq!(warnings("3"), "");
}

#[test]
fn bad_values_are_refused_with_examples() {
    let repo = shop();
    let refusal = |flags: &[&str]| -> Outcome { repo.run(&[&WIDE[..], flags].concat()) };
    for budget in ["", "0", "0%", "0s", "-5", "-5m", "101%", "NaN%", "0.33", "1/3", "third", "3 days", "10x", "1e99"] {
        assert_refused(&refusal(&["--budget", budget]), &["33%", "20", "10m"]);
    }
    assert_refused(&refusal(&["--budget", "10m"]), &["no spec's duration is known", "--timings"]);
    assert_refused(&refusal(&["--except", "gone.txt"]), &["cannot read gone.txt", "--ran"]);
    assert_refused(&refusal(&["--timings", "README.md"]), &["README.md is not a report"]);
    assert_refused(&repo.run(&["run", "--yes", "--ran", "no/such/folder.txt"]), &["cannot write"]);
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    let repo = shop();
    let root = repo.root.display();
    for list in [
        format!("\u{feff}{CART}\r\n\r\n# done\r\n{LOGIN}").into_bytes(),
        format!("{CART}\0{LOGIN}\0").into_bytes(),
        format!(" ./{CART} \n\"e2e\\login.spec.ts\"\n").into_bytes(),
        format!("{root}/{CART}\nlogin.spec.ts\n").into_bytes(),
        utf16(&format!("{CART}\n{LOGIN}\n")),
    ] {
        let answer =
            repo.json(&["-C", "e2e", "query", "--files", "../worker", "--except", &saved(&repo, "list", list)]);
        assert_eq!((strings(&answer["deferred"]), &answer["warnings"]), (vec![CART, LOGIN], &json!([])));
    }
    let answer = wide(&repo, &["--except", &saved(&repo, "list", format!("{CART},{LOGIN}"))]);
    assert_eq!((strings(&answer["run"]), column(&answer["warnings"], "kind")), (ALL.to_vec(), vec!["except"]));
}

#[test]
fn durations_give_minutes_a_time_budget_and_even_shards() {
    let repo = shop();
    let report = timings(&repo, "a.xml", &[(CART, 400), (CHECKOUT, 60), (LOGIN, 100), (SEARCH, 200)]);
    let again = timings(&repo, "b.xml", &[(CART, 600)]);
    let flags = ["--timings", &report, "--timings", &again];
    // The cart spec counts once, at its mean, and the smoke spec as the median of 150.
    let narrow = [&["query", "--files", "parts/Pay.tsx"][..], &flags].concat();
    assert_eq!(
        repo.json(&narrow)["time"],
        json!({ "run_seconds": 210.0, "deferred_seconds": 0.0, "skipped_seconds": 800.0 })
    );
    assert_holds(&repo.run(&narrow).stdout, &["About 3.5 min of 16.8 min of test time: 13.3 min saved"]);

    assert_eq!(strings(&wide(&repo, &[&flags[..], &["--budget", "3m"]].concat())["run"]), [CHECKOUT, LOGIN]);
    assert_holds(&repo.run(&[&WIDE[..], &flags, &["--budget", "1s"]].concat()).stderr, &["none runs"]);

    let matrix = repo.run(&[&WIDE[..], &flags, &["--format", "github", "--shards", "2"]].concat()).json();
    assert_eq!([0, 1].map(|job| &matrix["include"][job]["seconds"]), [510.0, 500.0]);
}
