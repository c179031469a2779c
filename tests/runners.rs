//! The runner formats make a runner run exactly the selection.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{BINARY, Outcome, Repo, strings};

/// Each has a neighbour that a careless pattern would also match, or would match in its place.
const AWKWARD: [(&str, &str); 11] = [
    ("[id]/edit", "i/edit"),
    ("(shop)/cart", "shop/cart"),
    ("$id", "xid"),
    ("a+b", "aab"),
    ("one,two", "one-two"),
    ("my folder/sign in", "my-folder/sign-in"),
    ("login", "relogin"),
    ("Order", "order"),
    ("pay", "admin/e2e/pay"),
    ("[[...all]]/{x}", "[half"),
    ("café", "cafe"),
];

const NO_SAFETY_NET: &str = "\n//- e2e-impact.toml\nsafety_net = []\n//- README.md\nA shop.";
const PLAYWRIGHT_SPEC: &str = "import { test } from '@playwright/test';\ntest('works', () => {});";
const PLAYWRIGHT_CONFIG: &str = "export default { testDir: 'e2e', projects: [
  { name: 'setup', testMatch: /auth\\.setup\\.ts/ },
  { name: 'main', dependencies: ['setup'] },
] };";

/// Finds specs as Cypress does: the list is split at commas outside brackets, made absolute, and given to globby.
const CYPRESS_FINDER: &str = r#"
//- find.cjs
const path = require('path');
const list = process.argv.find((arg) => arg.startsWith('--spec='))?.slice(7) ?? '**/*.cy.ts';
const globs = [''];
let depth = 0;
for (const char of list) {
  depth += '[{'.includes(char) - ']}'.includes(char);
  if (char === ',' && depth === 0) globs.push(''); else globs[globs.length - 1] += char;
}
const found = require('globby').sync(globs.map((glob) => path.resolve(glob)), { ignore: ['**/node_modules/**'] });
for (const file of found) console.log(path.relative(__dirname, file));
"#;

fn halves(folder: &str, suffix: &str) -> [Vec<String>; 2] {
    let path = |name: &str| format!("{folder}/{name}{suffix}");
    [AWKWARD.map(|(name, _)| path(name)).to_vec(), AWKWARD.map(|(_, name)| path(name)).to_vec()]
}

fn files(paths: &[String], content: &str) -> String {
    paths.iter().map(|path| format!("\n//- {path}\n{content}")).collect()
}

/// Runs `script` in `folder`, with the binary as `$0` and the changed files as `$@`.
fn shell(repo: &Repo, folder: &str, script: &str, changed: &[String]) -> String {
    let changed = changed.iter().map(|path| repo.root.join(path));
    let outcome = Outcome::of(
        repo.command("bash").current_dir(repo.root.join(folder)).args(["-c", script, BINARY]).args(changed),
    );
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert!(!outcome.stderr.contains("error"), "{outcome:?}");
    outcome.stdout
}

/// The specs that real Playwright lists, relative to `testDir`.
fn listed(repo: &Repo, folder: &str, changed: &[String]) -> BTreeSet<String> {
    let script = r#"npx playwright test --list --reporter=json $("$0" query --format playwright --files "$@")"#;
    listed_by(repo, folder, script, changed)
}

fn listed_by(repo: &Repo, folder: &str, script: &str, changed: &[String]) -> BTreeSet<String> {
    let report: serde_json::Value = serde_json::from_str(&shell(repo, folder, script, changed)).unwrap();
    let files = report["suites"].as_array().unwrap().iter().map(|suite| suite["file"].as_str().unwrap().to_owned());
    files.filter(|file| file != "auth.setup.ts").collect()
}

fn below(folder: &str, paths: &[String]) -> BTreeSet<String> {
    paths.iter().map(|path| path.strip_prefix(folder).unwrap().to_owned()).collect()
}

fn one(path: &str) -> Vec<String> {
    vec![path.to_owned()]
}

#[test]
fn playwright_lists_exactly_the_selection() {
    let halves = halves("e2e", ".spec.ts");
    let all = halves.concat();
    let repo = Repo::with_playwright(&format!(
        "//- playwright.config.ts\n{PLAYWRIGHT_CONFIG}{NO_SAFETY_NET}{}{}",
        files(&all, PLAYWRIGHT_SPEC),
        files(&one("e2e/auth.setup.ts"), PLAYWRIGHT_SPEC)
    ));
    for half in &halves {
        assert_eq!(listed(&repo, "", half), below("e2e/", half));
    }
    assert_eq!(listed(&repo, "", &one("README.md")), BTreeSet::new());
    assert_eq!(listed(&repo, "", &one("playwright.config.ts")), below("e2e/", &all));

    let through_xargs =
        r#""$0" query --format playwright --files "$@" | xargs npx playwright test --list --reporter=json"#;
    assert_eq!(listed_by(&repo, "", through_xargs, &halves[0]), below("e2e/", &halves[0]));
}

#[test]
fn a_spec_is_told_from_its_twin_in_a_folder_named_as_the_checkout() {
    let specs = ["e2e/pay.spec.ts".to_owned(), "repo/e2e/pay.spec.ts".to_owned()];
    let repo = Repo::with_playwright(&format!(
        "//- playwright.config.ts\nexport default {{}};{NO_SAFETY_NET}{}",
        files(&specs, PLAYWRIGHT_SPEC)
    ));
    assert!(repo.root.ends_with("repo"));
    assert_eq!(listed(&repo, "", &specs[..1]), below("", &specs[..1]));
}

#[test]
fn playwright_arguments_are_for_the_current_directory() {
    let specs = ["web/e2e/login.spec.ts".to_owned(), "web/e2e/relogin.spec.ts".to_owned()];
    let repo = Repo::new(&format!(
        "//- .gitignore\nnode_modules\n//- web/playwright.config.ts\nexport default {{ testDir: 'e2e' }};{NO_SAFETY_NET}{}",
        files(&specs, PLAYWRIGHT_SPEC)
    ));
    repo.install_node_modules();
    for folder in ["", "web", "web/e2e"] {
        assert_eq!(listed(&repo, folder, &specs[..1]), below("web/e2e/", &specs[..1]), "from {folder:?}");
    }
}

#[test]
fn cypress_globs_match_exactly_the_selection() {
    let halves = halves("web/cypress/e2e", ".cy.ts");
    let all = halves.concat();
    let repo = Repo::new(&format!(
        "//- .gitignore\nnode_modules\n//- web/cypress.config.ts\nexport default {{ e2e: {{}} }};{NO_SAFETY_NET}{CYPRESS_FINDER}{}",
        files(&all, "it('works', () => {});")
    ));
    repo.install_node_modules();
    let script = format!(r#"node {}/find.cjs $("$0" query --format cypress --files "$@")"#, repo.root.display());
    let found = |folder, changed: &[String]| -> BTreeSet<String> {
        shell(&repo, folder, &script, changed).lines().map(str::to_owned).collect()
    };
    for half in &halves {
        assert_eq!(found("", half), below("", half));
        assert_eq!(found("web", half), below("", half));
    }
    // Alone, a glob is a word that the shell could expand.
    for spec in halves[0].chunks(1).take(2) {
        assert_eq!(found("web", spec), below("", spec));
    }
    assert_eq!(found("web", &one("README.md")), BTreeSet::new());
    assert_eq!(found("web", &one("web/cypress.config.ts")), below("", &all));

    let none = repo.run(&["query", "--format", "cypress", "--files", "README.md"]).stdout;
    assert!(none.starts_with("--project=web\n--pass-with-no-tests\n"), "{none}");
}

fn three_suites() -> Repo {
    let playwright = ["shop/e2e/a.spec.ts", "shop/e2e/b.spec.ts", "shop/e2e/c.spec.ts", "admin/e2e/d.spec.ts"];
    Repo::new(&format!(
        "
//- shop/playwright.config.ts
export default {{ testDir: 'e2e' }};
//- admin/playwright.config.ts
export default {{ testDir: 'e2e' }};
//- cypress.config.ts
export default {{ e2e: {{}} }};
//- cypress/e2e/e.cy.ts
it('works', () => {{}});{NO_SAFETY_NET}{}",
        files(&playwright.map(str::to_owned), PLAYWRIGHT_SPEC)
    ))
}

#[test]
fn several_suites_of_one_runner_need_a_config() {
    let repo = three_suites();
    let query = ["query", "--format", "playwright", "--files", "shop/e2e/a.spec.ts"];
    let refused = repo.run(&query);
    assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
    assert!(
        refused.stderr.contains("admin/playwright.config.ts") && refused.stderr.contains("--config"),
        "{refused:?}"
    );

    let chosen = repo.run(&[&query[..], &["--config", "shop/playwright.config.ts"]].concat());
    let filters = "/shop/e2e/a.spec.ts$\n/^(?=.*/)(?!.*/(shop/e2e/(b|c)[.]spec[.]ts)$)/";
    assert_eq!(chosen.stdout, format!("--config=shop/playwright.config.ts\n--pass-with-no-tests\n{filters}\n"));
    assert_eq!(repo.run(&[&query[..], &["--config", "cypress.config.ts"]].concat()).code, 2);
}

#[test]
fn the_github_matrix_has_a_job_for_each_share() {
    let repo = three_suites();
    let matrix = |args: &[&str]| {
        let outcome = repo.run(&[&["query", "--format", "github"], args].concat());
        assert_eq!((outcome.code, outcome.stdout.lines().count()), (0, 1), "{outcome:?}");
        outcome.json()
    };
    assert_eq!(matrix(&["--files", "README.md"]), json!({ "any": false, "include": [] }));
    assert_eq!(
        matrix(&["--files", "shop/e2e/b.spec.ts"]),
        json!({ "any": true, "include": [{
            "config": "shop/playwright.config.ts", "framework": "playwright", "specs": ["shop/e2e/b.spec.ts"],
            "folder": "shop", "args": "--pass-with-no-tests /shop/e2e/b.spec.ts$ /^(?=.*/)(?!.*/(shop/e2e/(a|c)[.]spec[.]ts)$)/",
            "shard": "1/1",
        }] })
    );

    let sharded = matrix(&["--shards", "2", "--files", "shop/e2e", "cypress/e2e"]);
    let mut jobs: Vec<_> = sharded["include"].as_array().unwrap().iter().map(|job| strings(&job["specs"])).collect();
    jobs.sort();
    assert_eq!(
        jobs,
        [&["cypress/e2e/e.cy.ts"][..], &["shop/e2e/a.spec.ts", "shop/e2e/c.spec.ts"], &["shop/e2e/b.spec.ts"]]
    );

    assert_eq!(repo.run(&["query", "--format", "github", "--shards", "0"]).code, 2);
    assert_eq!(repo.run(&["query", "--shards", "2"]).code, 2);
}

/// Specs `a` to `c`, in a project whose config also selects whatever is generated.
fn with_generated_tests() -> Repo {
    let specs = ["e2e/a.spec.ts", "e2e/b.spec.ts", "e2e/c.spec.ts"].map(str::to_owned);
    Repo::with_playwright(&format!(
        "//- .gitignore\nnode_modules\n*generated*\n//- playwright.config.ts\nexport default {{ testDir: '.' }};{NO_SAFETY_NET}{}",
        files(&specs, PLAYWRIGHT_SPEC)
    ))
}

#[test]
fn playwright_also_runs_the_tests_that_were_not_found() {
    let repo = with_generated_tests();
    let generated = ["e2e/generated.spec.ts", "generated/e2e/b.spec.ts", "generated/orders.feature.spec.js"];
    let generated = generated.map(str::to_owned);
    repo.write_all(&files(&generated, PLAYWRIGHT_SPEC));
    let selected = one("e2e/a.spec.ts");
    assert_eq!(listed(&repo, "", &selected), below("", &[&selected[..], &generated].concat()));
    assert_eq!(listed(&repo, "", &one("README.md")), below("", &generated));

    // With no spec selected, only these files on disk tell `run` to start the runner.
    let through_run = r#""$0" run --yes --files "$@" -- --list --reporter=json"#;
    assert_eq!(listed_by(&repo, "", through_run, &one("README.md")), below("", &generated));
    assert_eq!(repo.run(&["run", "--yes"]).stdout, "", "nothing changed");
}

#[test]
fn a_test_generated_after_the_matrix_runs_in_one_shard() {
    let repo = with_generated_tests();
    let query = ["query", "--format", "github", "--shards", "2", "--files", "e2e/a.spec.ts", "e2e/b.spec.ts"];
    let matrix = repo.run(&query).json();
    repo.write("e2e/generated.spec.ts", PLAYWRIGHT_SPEC);
    let mut ran = Vec::new();
    for job in matrix["include"].as_array().unwrap() {
        let script =
            format!("args='{}'; npx playwright test --list --reporter=json $args", job["args"].as_str().unwrap());
        ran.extend(listed_by(&repo, "", &script, &[]));
    }
    ran.sort();
    assert_eq!(ran, ["e2e/a.spec.ts", "e2e/b.spec.ts", "e2e/generated.spec.ts"]);
}

fn cypress_suite(specs: &[String]) -> Repo {
    let repo = Repo::new(&format!(
        "//- .gitignore\nnode_modules\n*generated*\n//- cypress.config.ts\nexport default {{ e2e: {{}} }};{NO_SAFETY_NET}{CYPRESS_FINDER}{}",
        files(specs, "it('works', () => {});")
    ));
    repo.install_node_modules();
    repo
}

fn found_by_cypress(repo: &Repo, changed: &[String]) -> BTreeSet<String> {
    let script = r#"node find.cjs $("$0" query --format cypress --files "$@")"#;
    shell(repo, "", script, changed).lines().map(str::to_owned).collect()
}

#[test]
fn cypress_is_also_given_the_tests_on_disk_that_were_not_found() {
    let repo = cypress_suite(&["cypress/e2e/a.cy.ts", "cypress/e2e/b.cy.ts"].map(str::to_owned));
    let unknown = ["cypress/e2e/generated/c.cy.ts", "cypress/generated/old_spec.js"].map(str::to_owned);
    repo.write_all(&files(&unknown, "it('works', () => { cy.visit('/'); });"));
    repo.write("cypress/e2e/generated/helper.ts", "export const open = () => cy.visit('/');");
    let selected = one("cypress/e2e/a.cy.ts");
    assert_eq!(found_by_cypress(&repo, &selected), below("", &[&selected[..], &unknown].concat()));
    let shards = repo.run(&["query", "--all", "--format", "github", "--shards", "2"]).json();
    let has_them = |job: usize| shards["include"][job]["args"].as_str().unwrap().contains(&unknown[0]);
    assert_eq!((has_them(0), has_them(1)), (true, false), "{shards}");
}

/// Too many for one argument, each spelled out.
fn many(folder: &str, ending: &str) -> Vec<String> {
    (0..900).map(|number| format!("{folder}/{}/case-{number}{ending}", "regression".repeat(16))).collect()
}

#[test]
fn a_selection_too_long_to_spell_out_fits_one_command_line() {
    let selected = many("cypress/e2e/chosen", ".cy.ts");
    let repo = cypress_suite(&[&selected[1..], &one("cypress/e2e/other.cy.ts")].concat());
    assert_eq!(found_by_cypress(&repo, &one("cypress/e2e/chosen")), below("", &selected[1..]));
}

#[test]
fn a_skip_list_too_long_for_a_command_line_gives_way_to_names() {
    let repo = with_generated_tests();
    let skipped: Vec<String> = (0..900).map(|number| format!("e2e/{}-{number}.spec.ts", "long".repeat(40))).collect();
    repo.write_all(&files(&skipped, PLAYWRIGHT_SPEC));
    repo.write("generated/x.spec.ts", PLAYWRIGHT_SPEC);
    let expected = ["e2e/a.spec.ts", "generated/x.spec.ts"].map(str::to_owned);
    assert_eq!(listed(&repo, "", &expected[..1]), below("", &expected));
}

#[test]
fn what_no_command_line_holds_is_run_in_several_starts() {
    let selected: Vec<String> =
        (0..900).map(|number| format!("cypress/e2e/chosen/{}-{number}.cy.ts", "long".repeat(40))).collect();
    let repo = cypress_suite(&[&selected[..], &one("cypress/e2e/other.cy.ts")].concat());
    std::fs::remove_file(repo.root.join("node_modules/.bin")).unwrap();
    repo.write_program("node_modules/.bin/cypress", "#!/bin/sh\nexec node find.cjs \"$@\"\n");
    let outcome = repo.run(&["run", "--yes", "--files", "cypress/e2e/chosen"]);
    let mut ran: Vec<&str> = outcome.stdout.lines().collect();
    ran.sort_unstable();
    assert_eq!(ran, Vec::from_iter(&below("", &selected)), "{}", outcome.stderr);

    let refused = repo.run(&["query", "--format", "cypress", "--files", "cypress/e2e/chosen"]);
    assert!(refused.code == 2 && refused.stderr.contains("--shards"), "{refused:?}");
}

#[test]
fn a_feature_is_selected_as_the_test_that_is_generated_from_it() {
    let generated = |name: &str| format!("//- .features-gen/{name}.feature.spec.js\n{PLAYWRIGHT_SPEC}");
    let repo = Repo::with_playwright(&format!(
        "//- playwright.config.ts
globalThis.defineBddConfig = () => '.features-gen';
export default {{ testDir: defineBddConfig({{ featuresRoot: 'flows' }}) }};
//- .gitignore\nnode_modules\n.features-gen
//- flows/pay.feature\nFeature: pay
//- flows/ship.feature\nFeature: ship\n{}\n{}{NO_SAFETY_NET}",
        generated("pay"),
        generated("ship")
    ));
    assert_eq!(
        listed(&repo, "", &["flows/pay.feature".to_owned()]),
        BTreeSet::from(["pay.feature.spec.js".to_owned()])
    );
}
