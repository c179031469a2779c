//! `init --ci`: the workflows that it writes, with their shell steps really run.

mod github;
mod gitlab;

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

use crate::support::node::{CHECKOUT, program};
use crate::support::teashop::{assert_holds, assert_refused};
use crate::support::{BINARY, Outcome, Repo};

const GITHUB: &str = ".github/workflows/e2e.yml";
const GITLAB: &str = ".gitlab-ci.yml";
const PAY: &str = "app/cart/page.tsx";

/// Its specs need no browser: each notes that it ran, and `b` fails while `../broken` exists.
fn shop() -> Repo {
    let spec = |name: &str, steps: &str| {
        format!(
            "\n//- e2e/{name}.spec.ts
import {{ expect, test }} from '@playwright/test';
import {{ note }} from './note';
test('{name}', () => {{ expect(note('{name}')).toBe(true); }});
test.skip('steps', async ({{ page }}) => {{}});
if (process.env.BROWSER) test('browses', async ({{ page }}) => {{ {steps} }});"
        )
    };
    let others: String = ('a'..='k').map(|name| spec(&name.to_string(), "await page.goto('/');")).collect();
    let repo = Repo::with_playwright(&format!(
        r#"
//- package.json
{{ "type": "module", "dependencies": {{ "next": "15" }}, "devDependencies": {{ "@playwright/test": "1", "e2e-impactd": "0" }} }}
//- package-lock.json
{{}}
//- e2e-impact.toml
safety_net = []
//- app/page.tsx
export default function Home() {{ return <h1>Teas</h1>; }}
//- {PAY}
export default function Cart() {{ return <button data-testid="pay-now" className="plain" />; }}
//- e2e/note.ts
import {{ appendFileSync, existsSync }} from 'node:fs';
export function note(name) {{ appendFileSync('../ran', name + ' '); return name !== 'b' || !existsSync('../broken'); }}{others}{}"#,
        spec("cart", "await page.goto('/cart'); await page.getByTestId('pay-now').click();")
    ));
    // What installing would leave. The registry and Playwright's downloads are not reached from a test.
    fs::remove_file(repo.root.join("node_modules/.bin")).unwrap();
    repo.write_program("node_modules/.bin/e2e-impactd", &format!("#!/bin/sh\nexec {BINARY} \"$@\"\n"));
    let playwright =
        format!("#!/bin/sh\ntest \"$1\" = install || exec {CHECKOUT}/tests/node_modules/.bin/playwright \"$@\"\n");
    repo.write_program("node_modules/.bin/playwright", &playwright);
    repo.write_program("../home/bin/npm", "#!/bin/sh\ntest \"$*\" = ci\n");
    repo
}

/// Commits the workflow on `main`, and an edit to the cart on a branch.
fn with_request(provider: &str) -> Repo {
    let repo = shop();
    assert_eq!(repo.run(&["init", "--no-daemon", "--ci", provider]).code, 0);
    repo.commit("Add the workflow");
    repo.git(&["checkout", "-qb", "work"]);
    repo.edit(PAY, "plain", "bold");
    repo.commit("Restyle");
    repo
}

/// The specs that ran since this was last asked.
fn ran(repo: &Repo) -> Vec<String> {
    let names = fs::read_to_string(repo.root.join("../ran")).unwrap_or_default();
    repo.write("../ran", "");
    let mut names: Vec<String> = names.split_whitespace().map(str::to_owned).collect();
    names.sort();
    names
}

fn yaml(repo: &Repo, file: &str) -> Value {
    Outcome::of(repo.command(format!("{CHECKOUT}/tests/node_modules/.bin/js-yaml")).arg(file)).json()
}

/// A mapping of strings, or nothing.
fn pairs(mapping: &Value) -> impl Iterator<Item = (&str, &str)> {
    mapping.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str().unwrap()))
}

#[track_caller]
fn assert_lints(repo: &Repo) {
    let actionlint = Outcome::of(repo.command(program("actionlint")).arg(GITHUB));
    assert_eq!(actionlint.code, 0, "{actionlint:?}");
    let pipeline = yaml(repo, GITLAB);
    for job in gitlab::JOBS {
        repo.write("../job.sh", gitlab::script(&pipeline, job));
        // GitLab sets the variables in capitals.
        let shellcheck =
            Outcome::of(repo.command(program("shellcheck")).args(["--shell=bash", "--exclude=SC2153", "../job.sh"]));
        assert_eq!(shellcheck.code, 0, "{job}: {shellcheck:?}");
    }
}

#[test]
#[ignore = "needs actionlint, shellcheck"]
fn the_workflows_fit_the_package_manager_and_the_suites() {
    let suites = "
//- web app/playwright.config.ts
export default { testDir: 'e2e' };
//- web app/e2e/a.spec.ts
import { test } from '@playwright/test';
test('a', () => {});
//- web app/admin/playwright.config.ts
export default { testDir: 'e2e' };
//- web app/admin/e2e/b.spec.ts
import { test } from '@playwright/test';
test('b', () => {});";
    let cypress = "\n//- cypress.config.ts\nexport default { e2e: {} };\n//- cypress/e2e/c.cy.ts\nit('c', () => {});";
    let cases: [(&str, &str, &[&str]); 5] = [
        (suites, "pnpm-lock.yaml", &["pnpm install --frozen-lockfile", "merge-reports --reporter=html --config"]),
        (suites, "web app/yarn.lock\n__metadata:", &["(cd 'web app' && corepack", "yarn --cwd 'web app' e2e-impactd"]),
        (cypress, "yarn.lock", &["yarn install --frozen-lockfile", "--reporter junit"]),
        (cypress, "package.json\n{}", &["npm install --no-package-lock"]),
        (&format!("{suites}{cypress}"), "bun.lock", &["bun install", "--reporter junit", "--reporter=list"]),
    ];
    for (suites, lockfile, expected) in cases {
        let repo = Repo::new(&format!("{suites}\n//- {lockfile}"));
        for (provider, file) in [("github", GITHUB), ("gitlab", GITLAB)] {
            let outcome = repo.run(&["init", "--no-daemon", "--ci", provider]);
            assert_holds(&outcome.stdout, &[file, "Add e2e-impactd to the dev dependencies"]);
            assert_holds(&repo.read(file), expected);
            assert_eq!(repo.read(file).contains("playwright install"), suites.contains("playwright"));
        }
        assert_lints(&repo);
    }
}

#[test]
fn the_provider_is_detected_and_nothing_is_overwritten() {
    let repo = shop();
    let init = || repo.run(&["init", "--no-daemon", "--ci"]);
    assert_refused(&init(), &["--ci github"]);
    repo.write(GITLAB, "# mine");
    assert_holds(&init().stdout, &[".gitlab/e2e.yml", "include:"]);
    repo.git(&["remote", "add", "origin", "git@github.com:acme/shop.git"]);
    assert_holds(&init().stdout, &[GITHUB]);
    repo.write(GITHUB, "# mine");
    assert_refused(&init(), &["already exists"]);
    assert_eq!([repo.read(GITLAB), repo.read(GITHUB)], ["# mine"; 2]);
}

#[test]
#[ignore = "needs actionlint, shellcheck"]
fn the_manuals_recipes_are_what_init_writes() {
    let repo = shop();
    for (provider, file) in [("github", GITHUB), ("gitlab", GITLAB)] {
        repo.run(&["init", "--no-daemon", "--ci", provider]);
        let recipe = Path::new(CHECKOUT).join(format!("docs/ci/{provider}.yml"));
        if env::var_os("E2E_IMPACT_WRITE_REFERENCE").is_some() {
            fs::write(&recipe, repo.read(file)).unwrap();
        }
        assert!(fs::read_to_string(recipe).unwrap() == repo.read(file), "rerun with E2E_IMPACT_WRITE_REFERENCE=1");
    }
    assert_lints(&repo);
}
