//! Real commits through plain git, husky, lefthook and pre-commit.

use std::fs;
use std::path::Path;

use crate::support::node::{CHECKOUT, program};
use crate::support::{BINARY, Outcome, Repo};

const SHOP: &str = r#"
//- .gitignore
node_modules
//- e2e-impact.toml
safety_net = []
//- package.json
{ "dependencies": { "next": "*" } }
//- playwright.config.ts
export default { testDir: 'e2e' };
//- app/cart/page.tsx
export default function Cart() { return <button data-testid="pay-now">Pay</button>; }
//- e2e/cart.spec.ts
import { test } from '@playwright/test';
test('pays', async ({ page }) => {
  await page.goto('/cart');
  await page.getByTestId('pay-now').click();
});
//- e2e/login.spec.ts
import { test } from '@playwright/test';
test('signs in', () => {});
//- notes.md
Notes."#;

const SELECTION: &str = "1 of 2 specs";
const HOOK: &str = ".git/hooks/pre-commit";

fn succeed(outcome: Outcome) -> String {
    assert_eq!(outcome.code, 0, "{outcome:?}");
    outcome.stdout + &outcome.stderr
}

fn hook(repo: &Repo, args: &[&str]) -> String {
    succeed(repo.run(&[&["hook"], args].concat()))
}

fn tool(repo: &Repo, program: impl AsRef<Path>, args: &[&str]) -> String {
    succeed(Outcome::of(repo.command(program).args(args)))
}

fn try_commit(repo: &Repo) -> Outcome {
    Outcome::of(repo.command("git").args(["commit", "-am", "Edit"]))
}

/// Commits an edit that reaches one spec, and returns all that was printed.
fn commit_an_edit(repo: &Repo) -> String {
    edit_a_spec(repo);
    succeed(try_commit(repo))
}

fn edit_a_spec(repo: &Repo) {
    repo.write("e2e/login.spec.ts", repo.read("e2e/login.spec.ts") + "test('more', () => {});\n");
}

/// Installs twice and commits; then uninstalls and commits. `theirs` is printed by what was there before.
fn round_trip(repo: &Repo, theirs: &str, between: impl Fn()) {
    let files = || repo.git(&["ls-files", "--cached", "--others", "--exclude-standard"]);
    let before = files();
    hook(repo, &["install"]);
    hook(repo, &["install"]);
    between();
    let printed = commit_an_edit(repo);
    assert_eq!(printed.matches(SELECTION).count(), 1, "{printed}");
    assert!(printed.contains("e2e/login.spec.ts") && printed.contains(theirs), "{printed}");

    hook(repo, &["uninstall"]);
    let printed = commit_an_edit(repo);
    assert!(!printed.contains(SELECTION) && printed.contains(theirs), "{printed}");
    assert_eq!(files(), before);
    assert!(!repo.read(".git/config").contains("e2e-impactd"));
}

#[test]
fn plain_git() {
    let repo = Repo::new(SHOP);
    round_trip(&repo, "", || {});
    assert!(!repo.root.join(HOOK).exists());
}

#[test]
fn an_existing_hook_keeps_running_and_is_restored() {
    for theirs in ["#!/usr/bin/env bash\nset -eu\necho theirs\nexit 0", "#!/usr/bin/env node\nconsole.log('theirs')\n"]
    {
        let repo = Repo::new(SHOP);
        repo.write_program(HOOK, theirs);
        round_trip(&repo, "theirs", || {});
        assert_eq!(repo.read(HOOK), theirs);
    }
}

#[test]
fn a_linked_hook_can_still_block_and_its_target_is_untouched() {
    let repo = Repo::new(SHOP);
    repo.write_program("scripts/lint", "#!/bin/sh\nexit 1\n");
    std::os::unix::fs::symlink("../../scripts/lint", repo.root.join(HOOK)).unwrap();
    hook(&repo, &["install"]);
    edit_a_spec(&repo);
    assert_eq!(try_commit(&repo).code, 1);
    assert_eq!(repo.read("scripts/lint"), "#!/bin/sh\nexit 1\n");
    hook(&repo, &["uninstall"]);
    assert!(repo.root.join(HOOK).is_symlink());
}

#[test]
fn core_hooks_path() {
    let repo = Repo::new(SHOP);
    repo.git(&["config", "core.hooksPath", "team hooks"]);
    round_trip(&repo, "", || assert!(!repo.read("team hooks/pre-commit").contains(BINARY)));
}

#[test]
fn a_hook_shared_by_all_repositories_acts_only_where_it_was_installed() {
    let repo = Repo::new(SHOP);
    repo.git(&["config", "--global", "core.hooksPath", repo.home.join("hooks").to_str().unwrap()]);
    hook(&repo, &["install"]);
    assert!(commit_an_edit(&repo).contains(SELECTION));
    repo.git(&["init", "-q", "../other"]);
    assert_eq!(tool(&repo, "git", &["-C", "../other", "commit", "-q", "--allow-empty", "-m", "Start"]), "");
}

#[test]
fn husky() {
    let theirs = "echo theirs\n";
    let repo = Repo::new(SHOP);
    repo.write(".husky/pre-commit", theirs);
    repo.install_node_modules();
    let set_up = || drop(tool(&repo, repo.root.join("node_modules/.bin/husky"), &[]));
    set_up();
    round_trip(&repo, "theirs", set_up);
    assert_eq!(repo.read(".husky/pre-commit"), theirs);
}

#[test]
fn lefthook() {
    let jobs = "pre-commit:\n  jobs:\n    - run: echo theirs";
    for config in [format!("# Ours\n---\n{jobs}"), format!("extends: [more.yml]\n{jobs}")] {
        let repo = Repo::new(&format!("{SHOP}\n//- lefthook.yml\n{config}"));
        repo.install_node_modules();
        let set_up = || drop(tool(&repo, repo.root.join("node_modules/.bin/lefthook"), &["install"]));
        set_up();
        round_trip(&repo, "theirs", set_up);
        assert_eq!(repo.read("lefthook.yml"), config + "\n");
    }
}

#[test]
fn lefthook_gets_hooks_that_it_had_not_and_sees_a_commit_that_only_deletes() {
    let repo = Repo::new(&format!("{SHOP}\n//- lefthook.yml\npre-push:\n  jobs:\n    - run: echo theirs"));
    repo.install_node_modules();
    hook(&repo, &["install", "--trailers"]);
    repo.commit("Add hooks");
    repo.edit("e2e/cart.spec.ts", "pay-now", "pay");
    succeed(try_commit(&repo));
    assert!(repo.git(&["log", "-1", "--format=%B"]).ends_with("Heal-bucket: locator"));
    fs::remove_file(repo.root.join("notes.md")).unwrap();
    assert!(succeed(try_commit(&repo)).contains("0 of 2 specs"));
}

#[test]
#[ignore = "needs pre-commit"]
fn beside_pre_commit() {
    let config = "repos: [{repo: local, hooks: [{id: t, name: theirs, entry: 'true', language: system}]}]";
    let repo = Repo::new(&format!("{SHOP}\n//- .pre-commit-config.yaml\n{config}"));
    let set_up = || drop(tool(&repo, program("pre-commit"), &["install"]));
    set_up();
    round_trip(&repo, "theirs", set_up);
}

#[test]
#[ignore = "needs pre-commit"]
fn through_the_pre_commit_manifest() {
    let manifest = fs::read_to_string(Path::new(CHECKOUT).join(".pre-commit-hooks.yaml")).unwrap();
    let hooks = Repo::new(&format!("//- .pre-commit-hooks.yaml\n{manifest}"));
    let (source, revision) = (hooks.root.display(), hooks.git(&["rev-parse", "HEAD"]));
    let ids = "[{id: e2e-impactd}, {id: e2e-impactd-trailers}]";
    let repo = Repo::new(&format!(
        "{SHOP}\n//- .pre-commit-config.yaml\nrepos: [{{repo: {source}, rev: {revision}, hooks: {ids}}}]"
    ));
    tool(&repo, program("pre-commit"), &["install", "-t", "pre-commit", "-t", "prepare-commit-msg"]);
    repo.edit("e2e/cart.spec.ts", "pay-now", "pay");
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let printed = succeed(Outcome::of(repo.command("git").args(["commit", "-am", "Mend"]).env("PATH", path)));
    assert_eq!(printed.matches(SELECTION).count(), 1, "{printed}");
    assert!(repo.git(&["log", "-1", "--format=%B"]).ends_with("Heal-bucket: locator"));
}

#[test]
fn only_what_is_staged_counts() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install"]);
    edit_a_spec(&repo);
    repo.edit("e2e/cart.spec.ts", "pays", "pays up");
    let printed = tool(&repo, "git", &["commit", "-qm", "Edit", "e2e/cart.spec.ts"]);
    assert_eq!(printed, "e2e-impactd: 1 of 2 specs to run: e2e/cart.spec.ts\n");
}

#[test]
fn trouble_does_not_block_a_commit() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install", "--check"]);
    repo.write("e2e-impact.toml", "nonsense");
    assert!(commit_an_edit(&repo).contains("e2e-impact.toml"));
    repo.git(&["config", "e2e-impactd.binary", "/gone"]);
    commit_an_edit(&repo);
}

#[test]
fn an_answer_that_never_comes_does_not_hang_a_commit() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install"]);
    // Reading a pipe that nobody writes to waits for ever.
    tool(&repo, "mkfifo", &["e2e-impact.learned.json"]);
    edit_a_spec(&repo);
    let printed =
        succeed(Outcome::of(repo.command("git").args(["commit", "-am", "Edit"]).env("E2E_IMPACT_DAEMON", "0")));
    assert!(printed.contains("no answer after 10 s"), "{printed}");
}

#[test]
fn with_run_red_blocks_and_so_does_a_failed_selection() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install", "--run"]);
    repo.write_program("node_modules/.bin/playwright", "#!/bin/sh\necho \"ran $* [$GIT_INDEX_FILE]\"; test ! -e red\n");
    let printed = commit_an_edit(&repo);
    assert!(printed.contains(" /e2e/login.spec.ts$ ") && printed.contains(" []"), "{printed}");

    repo.write("red", "");
    edit_a_spec(&repo);
    assert_eq!(try_commit(&repo).code, 1);
    fs::remove_file(repo.root.join("red")).unwrap();
    repo.write("e2e-impact.toml", "nonsense");
    assert_eq!(try_commit(&repo).code, 1);
    assert_eq!(repo.git(&["rev-list", "--count", "HEAD"]), "2");
}

#[test]
fn with_check_a_broken_selector_blocks_until_it_is_mended() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install", "--check"]);
    repo.edit("app/cart/page.tsx", "pay-now", "pay-today");
    let blocked = try_commit(&repo);
    assert_eq!(blocked.code, 1, "{blocked:?}");
    assert!(blocked.stderr.contains("e2e/cart.spec.ts:4"), "{blocked:?}");
    repo.edit("e2e/cart.spec.ts", "pay-now", "pay-today");
    succeed(try_commit(&repo));
}

#[test]
fn trailers_are_added_once_and_only_to_a_heal() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install", "--trailers"]);
    let message = || repo.git(&["log", "-1", "--format=%B"]);
    repo.edit("notes.md", "Notes", "More");
    repo.commit("Note");
    assert_eq!(message(), "Note");

    repo.edit("e2e/cart.spec.ts", "pay-now", "pay");
    repo.commit("Mend");
    assert_eq!(message(), "Mend\n\nHealed-by: debug-test\nHeal-bucket: locator");
    repo.edit("e2e/cart.spec.ts", "'pay'", "'pay-up'");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_eq!(message(), "Mend\n\nHealed-by: debug-test\nHeal-bucket: locator");

    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert!(!message().contains("Heal-bucket"), "{}", message());
}

#[test]
fn in_an_editor_trailers_are_comments_so_that_an_empty_message_still_aborts() {
    let repo = Repo::new(SHOP);
    hook(&repo, &["install", "--trailers"]);
    repo.edit("e2e/cart.spec.ts", "pay-now", "pay");
    let commit = |editor| Outcome::of(repo.command("git").args(["commit", "-a"]).env("GIT_EDITOR", editor));
    assert_eq!(commit("true").code, 1);
    succeed(commit("sed -i -e '1s/^/Mend/' -e 's/^# Heal/Heal/'"));
    assert_eq!(repo.git(&["log", "-1", "--format=%B"]), "Mend\n\nHealed-by: debug-test\nHeal-bucket: locator");
}

#[test]
fn the_files_that_installing_writes_select_no_spec() {
    let setups = [
        "echo 'pre-commit:' >lefthook.yml",
        "mkdir tools; echo true >tools/pre-commit; git config core.hooksPath tools",
    ];
    for setup in setups {
        let repo = Repo::new(SHOP);
        repo.shell(setup);
        repo.commit("Use hooks");
        hook(&repo, &["install", "--trailers"]);
        let answer = repo.json(&["query"]);
        assert!(answer["scope"]["changed"].as_array().unwrap().len() > 1, "{answer}");
        assert_eq!(answer["run_all_causes"], serde_json::json!([]), "{setup}");
    }
}
