//! The notation of the selection tests, and the apps that they start from.

use std::collections::BTreeSet;

use serde_json::Value;

use super::memory::{Files, Revision};
use super::wander::wander;
use crate::support::{Repo, column, strings};

/// How many random changes each app is put through, beside its own rows.
const RANDOM_STEPS: usize = 4;

pub const GLOBAL: &str = "run-all: global";
pub const UNMAPPED: &str = "run-all: unmapped";
pub const UNCOVERED: &str = "run-all: uncovered";
pub const NOTHING: &str = "";

pub const PLAYWRIGHT: &str = "
//- playwright.config.ts
import { defineConfig } from '@playwright/test';
export default defineConfig({ testDir: './e2e', use: { baseURL: 'http://localhost:3000' } });";

pub const CYPRESS: &str = "
//- cypress.config.ts
import { defineConfig } from 'cypress';
export default defineConfig({ e2e: { baseUrl: 'http://localhost:3000' } });";

/// Four screens, each with a spec of its name.
pub const NEXT: &str = r#"
//- package.json
{ "name": "shop", "version": "1.0.0", "dependencies": { "next": "15", "react": "19" } }
//- tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
//- app/layout.tsx
export default function Layout({ children }) { return <html><body>{children}</body></html>; }
//- app/page.tsx
export default function Home() { return <h1>Fine teas since 1901</h1>; }
//- app/account/page.tsx
export default function Account() { return <h1 data-testid="account-name">Your saved addresses</h1>; }
//- app/cart/page.tsx
export default function Cart() { return <h1 data-testid="cart-lines">Everything in your basket</h1>; }
//- app/login/page.tsx
export default function Login() { return <input data-testid="login-password" />; }
//+ home /
//+ account /account
//+ cart /cart
//+ login /login"#;

#[derive(Debug, Clone, Copy)]
pub enum Change<'a> {
    /// The file, taken as changed throughout.
    File(&'a str),
    /// In the file, the old text becomes the new.
    Edit(&'a str, &'a str, &'a str),
    Write(&'a str, &'a str),
    Move(&'a str, &'a str),
    Delete(&'a str),
}

impl Change<'_> {
    pub fn apply(self, repo: &Repo) {
        match self {
            Self::File(path) => assert!(repo.root.join(path).is_file(), "the fixture lacks {path}"),
            Self::Edit(path, old, new) => repo.edit(path, old, new),
            Self::Write(path, text) => repo.write(path, text),
            Self::Move(from, to) => {
                repo.write(to, repo.read(from));
                Self::Delete(from).apply(repo);
            }
            Self::Delete(path) => std::fs::remove_file(repo.root.join(path)).unwrap(),
        }
    }

    #[track_caller]
    pub fn applied_to(self, files: &Files) -> Files {
        let mut files = files.clone();
        let mut take = |path: &str| files.remove(path).unwrap_or_else(|| panic!("the fixture lacks {path}"));
        let written = match self {
            Self::File(path) => Some((path, take(path))),
            Self::Edit(path, old, new) => {
                let text = take(path);
                assert!(text.contains(old), "{path} lacks {old}");
                Some((path, text.replace(old, new)))
            }
            Self::Write(path, text) => Some((path, text.to_owned())),
            Self::Move(from, to) => Some((to, take(from))),
            Self::Delete(path) => {
                take(path);
                None
            }
        };
        files.extend(written.map(|(path, text)| (path.to_owned(), text)));
        files
    }
}

/// The parts as one app, in which a later file replaces an earlier one of its name.
///
/// Beside `//- path`, a line `//+ name /url` starts a spec of one test, which visits the URL if there is one and goes
/// on with the lines below. It is for Cypress if [`CYPRESS`] is among the parts. The visit is on line 3, and each
/// import adds a line above it.
pub fn files(parts: &[&str]) -> Files {
    let is_cypress = parts.contains(&CYPRESS);
    let text = format!("\n{}", parts.join("\n")).replace("\n//+ ", "\n//- +");
    let files = text.split("\n//- ").skip(1).map(|file| match file.strip_prefix('+') {
        Some(short) => spec(short, is_cypress),
        None => file.to_owned(),
    });
    let entry = |file: String| {
        let (path, text) = file.split_once('\n').unwrap_or((&file, ""));
        (path.trim().to_owned(), format!("{text}\n"))
    };
    files.map(entry).collect()
}

/// Commits [`files`], for a test that needs git or the binary.
pub fn app(parts: &[&str]) -> Repo {
    let repo = Repo::without_git("");
    files(parts).iter().for_each(|(path, text)| repo.write(path, text));
    repo.git(&["init", "-q", "-b", "main"]);
    repo.commit("Start");
    repo
}

fn spec(short: &str, is_cypress: bool) -> String {
    let (header, body) = short.split_once('\n').unwrap_or((short, ""));
    let (name, url) = header.split_once(' ').map_or((header, None), |(name, url)| (name, Some(url)));
    let (imports, steps): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with("import "));
    let (imports, steps) = (imports.iter().map(|line| format!("{line}\n")).collect::<String>(), steps.join("\n"));
    if is_cypress {
        let visit = url.map_or(String::new(), |url| format!("cy.visit('{url}');"));
        let head = "/// <reference types=\"cypress\" />";
        format!("cypress/e2e/{name}.cy.ts\n{head}\n{imports}it('works', () => {{\n{visit}\n{steps}\n}});")
    } else {
        let visit = url.map_or(String::new(), |url| format!("await page.goto('{url}');"));
        let head = "import { expect, test } from '@playwright/test';";
        let fixtures = if steps.contains("request.") { "page, request" } else { "page" };
        format!(
            "e2e/{name}.spec.ts\n{head}\n{imports}test('works', async ({{ {fixtures} }}) => {{\n{visit}\n{steps}\n}});"
        )
    }
}

/// Makes each change on its own, and compares the answer with the row's: the names of exactly the impacted specs, in
/// alphabetical order, or the kind of run-all.
///
/// One model goes forwards to each change and back, and must equal a fresh one at every stop.
#[track_caller]
pub fn check(parts: &[&str], rows: &[(Change, &str)]) {
    let start = Revision::new(files(parts));
    let mut current = start.clone();
    compare(rows, |change| {
        if let Change::File(path) = change {
            change.applied_to(&start.files);
            return current.answer_for(path);
        }
        let changed = current.updated(change.applied_to(&start.files));
        let (answer, fresh) = (changed.answer_since(&start), changed.afresh());
        current = changed.updated(start.files.clone());
        if let Some(difference) = changed.difference(&fresh).or_else(|| current.difference(&start)) {
            panic!("{change:?}: the updated model (-) is not the fresh one (+)\n{difference}");
        }
        assert_eq!(answer, fresh.answer_since(&start), "{change:?}: a stale answer");
        answer
    });
    wander(&current, parts.concat().len() as u64, RANDOM_STEPS);
}

/// [`check`] with git and the binary.
#[track_caller]
pub fn check_on_disk(parts: &[&str], rows: &[(Change, &str)]) {
    let repo = app(parts);
    compare(rows, |change| answer(&repo, change));
}

#[track_caller]
fn compare(rows: &[(Change, &str)], mut answer: impl FnMut(Change) -> Value) {
    let mut faults = Vec::new();
    for &(change, expected) in rows {
        let answer = answer(change);
        let got = verdict(&answer);
        if got != expected {
            faults.push(format!("{change:?}: expected [{expected}], got [{got}] {}", explanation(&answer)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Asserts which screens of [`NEXT`] the spec `probe` reaches.
#[track_caller]
pub fn check_probe(runner: &str, fixture: &str, screens: &[&str]) {
    let rows = ["account", "cart", "login"].map(|screen| {
        let specs = if screens.contains(&screen) { format!("{screen} probe") } else { screen.to_owned() };
        (format!("app/{screen}/page.tsx"), specs)
    });
    check(&[runner, NEXT, fixture], &rows.each_ref().map(|(page, specs)| (Change::File(page), specs.as_str())));
}

/// The answer for one change, which is then undone.
pub fn answer(repo: &Repo, change: Change) -> Value {
    change.apply(repo);
    if let Change::File(path) = change {
        return repo.json(&["query", "--no-daemon", "--files", path]);
    }
    let answer = repo.json(&["query", "--no-daemon"]);
    repo.git(&["add", "-A"]);
    repo.git(&["reset", "-q", "--hard"]);
    answer
}

pub fn verdict(answer: &Value) -> String {
    if answer["run_all"] == true {
        assert_eq!(answer["skipped"], Value::Array(Vec::new()));
        let kinds: BTreeSet<_> = column(&answer["run_all_causes"], "kind").into_iter().collect();
        return format!("run-all: {}", Vec::from_iter(kinds).join(" "));
    }
    let (impacted, run) = (column(&answer["impacted"], "spec"), strings(&answer["run"]));
    assert!(impacted.iter().all(|spec| run.contains(spec)), "{answer:#}");
    let mut names: Vec<_> = impacted.into_iter().map(name).collect();
    names.sort_unstable();
    names.join(" ")
}

/// `cart`, for `e2e/cart.spec.ts`.
pub fn name(spec: &str) -> &str {
    spec.rsplit('/').next().unwrap().split('.').next().unwrap()
}

fn explanation(answer: &Value) -> String {
    let causes = column(&answer["run_all_causes"], "reason").into_iter().map(str::to_owned);
    let reasons = answer["impacted"].as_array().unwrap().iter().map(|spec| {
        let reason = &spec["reasons"][0];
        format!("{}: {} {}", name(spec["spec"].as_str().unwrap()), reason["signal"], reason["value"])
    });
    format!("({})", causes.chain(reasons).collect::<Vec<_>>().join("; "))
}

/// A `package.json` with these dependencies.
pub fn package(dependencies: &[&str]) -> String {
    let versions: serde_json::Map<_, _> = dependencies.iter().map(|&name| (name.to_owned(), "*".into())).collect();
    format!("//- package.json\n{}", serde_json::json!({ "dependencies": versions }))
}
