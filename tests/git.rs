//! Git as people have it.

use std::fs;

use crate::support::node::program;
use crate::support::shop::{CHECKOUT_SPEC, PAY, SEARCH, SEARCH_SPEC, SHOP, SMOKE_SPEC, changes};
use crate::support::{Repo, strings};

/// A shop whose `work` branch has changed the pay button, while `main`, which is checked out, has moved on.
pub fn diverged() -> Repo {
    let repo = Repo::shop();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.restyle(PAY);
    repo.commit("Pay");
    repo.git(&["checkout", "-q", "main"]);
    repo.restyle(SEARCH);
    repo.commit("Search");
    repo
}

#[track_caller]
fn assert_refused(repo: &Repo, args: &[&str], words: &[&str]) {
    crate::support::teashop::assert_refused(&repo.run(args), words);
}

#[test]
fn the_default_change_runs_from_the_merge_base_to_the_working_tree() {
    let repo = diverged();
    repo.shell("git checkout -q work; git rm -q src/app/page.tsx; echo 1 > new.ts; echo 2 >> e2e/smoke.spec.ts");
    repo.shell("git mv src/app/search src/app/find; echo '// moved' >> src/app/find/page.tsx");
    let answer = repo.fresh_answer();
    let expected = [
        "modified e2e/smoke.spec.ts",
        "added new.ts",
        "renamed src/app/find/page.tsx",
        "deleted src/app/page.tsx",
        "modified src/components/Pay.tsx",
    ];
    assert_eq!(changes(&answer), expected);
    assert_eq!(answer["scope"]["changed"][2]["old_path"], "src/app/search/page.tsx");
    assert_eq!(answer["scope"]["base"], "main");
    assert_eq!(answer["scope"]["merge_base"], repo.git(&["merge-base", "main", "work"]));
    assert_eq!(changes(&repo.json(&["query", "--base", "HEAD"])), expected[..4]);
}

#[test]
fn an_edit_that_undoes_a_commit_is_no_change() {
    let repo = diverged();
    repo.git(&["checkout", "-q", "work"]);
    repo.edit(PAY, "warning", "primary");
    assert!(changes(&repo.fresh_answer()).is_empty());
}

#[test]
fn the_default_branch_in_order_of_precedence() {
    let repo = Repo::shop();
    repo.git(&["branch", "-m", "main", "release"]);
    assert_refused(&repo, &["query"], &["no default branch", "--base"]);
    for (step, base) in [
        ("git branch develop", "develop"),
        ("git branch master", "master"),
        ("git update-ref refs/remotes/origin/master HEAD", "origin/master"),
        ("git update-ref refs/remotes/origin/next HEAD; git remote set-head origin next", "origin/next"),
        ("echo 'base = \"release\"' > e2e-impact.toml", "release"),
    ] {
        repo.shell(step);
        assert_eq!(repo.json(&["query"])["scope"]["base"], base);
    }
}

#[test]
fn a_base_that_cannot_be_used_is_named() {
    let repo = Repo::shop();
    assert_refused(&repo, &["query", "--base", "mian"], &["mian", "git fetch"]);
    repo.shell("git checkout -q --orphan alone; git commit -qm Alone");
    assert_refused(&repo, &["query"], &["no merge base", "--base"]);
}

#[test]
fn a_detached_head_and_a_base_that_only_the_remote_has() {
    let origin = diverged();
    origin.git(&["tag", "-am", "First", "v1", "main~1"]);
    let clone = origin.cloned(&["--branch", "work"]);
    clone.git(&["checkout", "-q", "--detach"]);
    clone.assert_selects_checkout();
    for (typed, base) in [("main", "origin/main"), ("v1", "v1"), ("HEAD~1", "HEAD~1")] {
        let answer = clone.json(&["query", "--base", typed]);
        assert_eq!((answer["scope"]["base"].as_str(), changes(&answer).len()), (Some(base), 1));
    }
}

#[test]
fn staged_reads_the_index_and_not_the_disk() {
    let repo = Repo::shop();
    repo.restyle(PAY);
    repo.shell(&format!("git add {PAY}; git show HEAD:{PAY} > {PAY}; echo 1 > later.ts; git add -N later.ts"));
    repo.restyle(SEARCH);
    let answer = repo.json(&["query", "--staged"]);
    assert_eq!(changes(&answer), [format!("modified {PAY}")]);
    assert_eq!(strings(&answer["run"]), [CHECKOUT_SPEC, SMOKE_SPEC]);
}

#[test]
fn staged_in_a_hook_sees_what_the_commit_will_hold() {
    let repo = Repo::shop();
    repo.shell("printf '#!/bin/sh\\ncd src; $E2E query --staged --format paths; exit 1' > .git/hooks/pre-commit");
    repo.shell("chmod +x .git/hooks/pre-commit");
    repo.restyle(PAY);
    repo.git(&["add", PAY]);
    repo.restyle(SEARCH);
    for (arguments, specs) in [
        ("", &[CHECKOUT_SPEC, SMOKE_SPEC][..]),
        ("-a", &[CHECKOUT_SPEC, SEARCH_SPEC, SMOKE_SPEC]),
        (SEARCH, &[SEARCH_SPEC, SMOKE_SPEC]),
    ] {
        let printed = repo.shell(&format!("git commit -qm Try {arguments} || true")).stderr;
        assert_eq!(printed.lines().collect::<Vec<_>>(), specs, "git commit {arguments}");
    }
}

#[test]
fn gits_index_is_never_rewritten() {
    let repo = Repo::shop();
    repo.shell(&format!("touch {SEARCH}"));
    repo.restyle(PAY);
    let index = || fs::read(repo.root.join(".git/index")).unwrap();
    let before = index();
    repo.assert_selects_checkout();
    repo.json(&["query", "--staged", "--no-daemon"]);
    assert_eq!(index(), before);
}

#[test]
fn a_linked_worktree_inside_the_checkout_is_a_tree_of_its_own() {
    let repo = Repo::shop();
    repo.restyle(PAY);
    repo.assert_selects_checkout();
    repo.git(&["worktree", "add", "-q", "trees/other", "-b", "other"]);
    repo.restyle(&format!("trees/other/{SEARCH}"));
    let inner = repo.json(&["-C", "trees/other/src", "query"]);
    let inner_daemon = repo.json(&["-C", "trees/other", "daemon", "status"]);
    repo.run(&["-C", "trees/other", "daemon", "stop"]);
    assert_eq!(strings(&inner["run"]), [SEARCH_SPEC, SMOKE_SPEC]);
    assert!(inner_daemon["running"] == true && inner_daemon["pid"] != repo.daemon()["pid"]);
    repo.assert_selects_checkout();
}

#[test]
fn a_submodule_changes_with_its_commit_and_with_its_files() {
    let library = Repo::new("//- index.ts\nexport const one = 1;\n//- own.spec.ts\ntest('own', () => {});");
    let repo = Repo::new(SHOP);
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        library.root.to_str().unwrap(),
        "e2e/kit",
    ]);
    repo.commit("Kit");
    for (step, is_changed) in [
        ("true", false),
        ("echo 'export const two = 2;' >> e2e/kit/index.ts", true),
        ("git -C e2e/kit commit -qam Two", true),
        ("git submodule update -q", false),
        ("git submodule deinit -q e2e/kit", false),
    ] {
        repo.shell(step);
        let answer = repo.fresh_answer();
        assert_eq!(changes(&answer), ["modified e2e/kit"][..usize::from(is_changed)], "{step}");
        assert_eq!(answer["run_all"], is_changed, "{step}");
    }
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let repo = Repo::without_git(SHOP);
    repo.git(&["init", "-q"]);
    assert_eq!(strings(&repo.json(&["query"])["run"]).len(), 3);
    repo.git(&["add", PAY, "e2e", "playwright.config.ts"]);
    assert!(changes(&repo.json(&["query", "--staged"])).contains(&format!("added {PAY}")));
}

#[test]
fn a_merge_in_progress_with_a_conflict() {
    let repo = diverged();
    repo.edit(PAY, "primary", "other");
    repo.commit("Clash");
    repo.shell("git checkout -q work; git merge main || true");
    assert!(repo.read(PAY).contains("<<<<<<<"));
    assert!(strings(&repo.fresh_answer()["run"]).contains(&CHECKOUT_SPEC));
    assert_eq!(changes(&repo.json(&["query", "--staged"])), [format!("modified {PAY}"), format!("modified {SEARCH}")]);
}

#[test]
fn line_endings_that_git_converts_are_no_change() {
    let clone = Repo::new(SHOP).cloned(&["--config", "core.autocrlf=true"]);
    assert!(clone.read(PAY).contains("\r\n"));
    clone.shell("git ls-files | xargs touch");
    clone.restyle(PAY);
    clone.assert_selects_checkout();
    clone.git(&["config", "core.autocrlf", "false"]);
    assert!(changes(&clone.json(&["query"])).len() > 10);
    clone.write(".git/info/attributes", "* text");
    clone.assert_selects_checkout();
    clone.shell("mv .git/info/attributes src/.gitattributes");
    assert!(!changes(&clone.json(&["query"])).contains(&format!("modified {SEARCH}")));
    clone.shell("mv src/.gitattributes .");
    assert_eq!(changes(&clone.json(&["query"])).len(), 2);
    clone.shell("rm .gitattributes");
    assert!(changes(&clone.json(&["query"])).len() > 10);
}

#[test]
fn the_askers_global_configuration_counts() {
    let repo = Repo::shop();
    repo.shell("echo 1 > notes.ts; echo notes.ts > ~/ignores; git config -f ~/other core.excludesFile ~/ignores");
    assert_eq!(changes(&repo.json(&["query"])), ["added notes.ts"]);
    assert_eq!(repo.shell("GIT_CONFIG_GLOBAL=~/other $E2E query --format count").stdout, "0\n");
}

#[test]
fn a_sparse_checkout_deletes_nothing() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let repo = Repo::shop();
        repo.json(&["query"]);
        repo.git(&["sparse-checkout", "set", index, "src/components", "e2e"]);
        assert!(!repo.root.join("src/app").exists());
        repo.restyle(PAY);
        repo.assert_selects_checkout();
        repo.fresh_answer();
    }
}

#[test]
fn other_storage_formats() {
    for setup in [
        "git init -qb main --ref-format=reftable",
        "git init -qb main --object-format=sha256",
        "git init -qb main; git config core.splitIndex true; git config index.version 4",
        "git init -qb main --separate-git-dir ~/elsewhere",
    ] {
        let repo = Repo::without_git(SHOP);
        // git has had reftable since 2.45.
        if setup.contains("reftable") && !repo.shell("git init -h 2>&1 || true").stdout.contains("ref-format") {
            continue;
        }
        repo.shell(&format!("{setup}; git add -A; git commit -qm Start; git checkout -qb work"));
        assert!(changes(&repo.json(&["query"])).is_empty(), "{setup}");
        repo.restyle(PAY);
        repo.commit("Pay");
        repo.assert_selects_checkout();
    }
}

#[test]
fn partial_clones_fetch_the_old_content() {
    let origin = diverged();
    origin.shell(&format!(
        "git checkout -q work; sed -i s/pay-now/pay-today/ {PAY}; git commit -qam Id; git checkout -q main"
    ));
    let whole = origin.cloned(&["--branch", "work"]).json(&["query"]);
    assert!(whole["impacted"].to_string().contains("pay-now"));
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        assert_eq!(origin.cloned(&["--branch", "work", filter]).json(&["query"]), whole, "{filter}");
    }
}

#[test]
fn a_shallow_clone_names_itself_and_the_cure() {
    let origin = diverged();
    assert_refused(&origin.cloned(&["--depth=1", "--branch", "work"]), &["query"], &["shallow", "fetch-depth: 0"]);
    let clone = origin.cloned(&["--depth=1", "--no-single-branch", "--branch", "work"]);
    assert_refused(&clone, &["query"], &["shallow", "merge base", "--unshallow"]);
    clone.git(&["fetch", "-q", "--unshallow"]);
    clone.assert_selects_checkout();
}

#[test]
fn a_long_root_with_spaces_and_accents() {
    let mut repo = Repo::shop();
    let root = repo.home.join("mes projets préférés ".repeat(9));
    fs::rename(&repo.root, &root).unwrap();
    repo.root = root;
    repo.restyle(PAY);
    repo.assert_selects_checkout();
    assert_eq!(repo.daemon()["running"], true);
}

#[test]
fn a_file_whose_name_is_not_utf8_is_still_a_change() {
    let repo = Repo::shop();
    repo.json(&["query"]);
    repo.shell("echo 1 > src/caf$'\\xe9'.ts");
    let answer = repo.json(&["query"]);
    assert_eq!(changes(&answer), ["added src/caf\u{fffd}E9.ts"]);
    assert_eq!(answer["run_all"], true);
}

#[test]
fn the_system_configuration_is_where_git_says() {
    let repo = Repo::shop();
    repo.shell("echo 1 > notes.ts; echo notes.ts > ~/ignores; git config -f ~/system core.excludesFile ~/ignores");
    // A git that was built with another prefix.
    let script = format!("#!/bin/sh\nGIT_CONFIG_SYSTEM=~/system exec {} \"$@\"\n", program("git").display());
    repo.write_program("../home/bin/git", &script);
    let path = repo.path_with_stand_ins();
    let changed = |no_system| {
        let variables = [("PATH", path.as_str()), ("GIT_CONFIG_NOSYSTEM", no_system)];
        changes(&repo.run_with(&variables, &["query", "--no-daemon", "--format", "json"]).json())
    };
    assert_eq!((changed("0").len(), changed("1").len()), (0, 1));
}
