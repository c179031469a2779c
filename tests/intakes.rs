//! `--files`, `--files-from` and `--diff`.

use std::fs::{self, File};

use serde_json::Value;

use crate::support::teashop::*;
use crate::support::{BINARY, Outcome, Repo, column, strings};

fn for_list(repo: &Repo, list: impl AsRef<[u8]>) -> Value {
    repo.json(&["query", "--files-from", &saved(repo, "list.txt", list)])
}

fn for_diff(repo: &Repo, diff: impl AsRef<[u8]>) -> Value {
    repo.json(&["query", "--diff", &saved(repo, "change.diff", diff)])
}

/// Unlike `Repo::git`, keeps the white space at the end.
fn output(repo: &Repo, program: &str, args: &[&str]) -> String {
    Outcome::of(repo.command(program).args(args)).stdout
}

/// The shop on a branch of two commits: a renamed test id, a moved file, an added spec, a deleted one and an image.
fn shop_on_a_branch() -> Repo {
    let repo = shop();
    repo.git(&["checkout", "-q", "-b", "topic"]);
    repo.edit("parts/Pay.tsx", "pay-now", "pay-soon");
    repo.git(&["mv", "parts/voucher.ts", "parts/coupon.ts"]);
    repo.edit("app/checkout/page.tsx", "parts/voucher", "parts/coupon");
    repo.commit("Rename\n\n--- Notes follow.");
    repo.edit("parts/Pay.tsx", "pay-soon", "pay-today");
    repo.write("e2e/café admin.spec.ts", repo.read(SMOKE).replace("'/'", "'/admin'"));
    repo.git(&["rm", "-q", SEARCH]);
    repo.write("docs/logo.png", b"\x89PNG\0\x01");
    repo.commit("Test the admin screen");
    repo
}

#[test]
fn files_are_relative_to_the_current_directory_or_absolute() {
    let repo = shop();
    let absolute = repo.root.join("parts/Price.tsx");
    let answer = repo.json(&["-C", "app", "query", "--files", "../parts/Pay.tsx", "login", absolute.to_str().unwrap()]);
    assert_eq!(changed(&answer), ["app/login/page.tsx", "parts/Pay.tsx", "parts/Price.tsx"]);
    assert_refused(&repo.run(&["query", "--files", "../elsewhere.ts"]), &["elsewhere.ts", "outside"]);
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let repo = shop();
    let clean = "app/login/page.tsx\nparts/Pay.tsx\n";
    let expected = for_list(&repo, clean);
    assert_eq!(strings(&expected["run"]), [CHECKOUT, LOGIN, SMOKE]);
    let lists = [
        utf16(clean),
        "\u{feff}.\\app\\login\\page.tsx\r\n\r\n  ./parts/Pay.tsx \t\r\n".into(),
        "# Changed\n\"parts\\pay.tsx\"\rapp/login/\nparts/Pay.tsx".into(),
        "app/login/page.tsx\0parts/Pay.tsx\0".into(),
        "login/page\nPay\n".into(),
    ];
    for list in lists {
        assert_eq!(for_list(&repo, &list), expected, "{}", String::from_utf8_lossy(&list));
    }
}

#[test]
fn gits_own_list_works_from_a_subfolder_and_on_standard_input() {
    let repo = shop();
    repo.write("e2e/café.spec.ts", repo.read(SMOKE));
    repo.commit("Add a spec");
    let list = File::open(saved(&repo, "list", repo.git(&["diff", "--name-only", "HEAD^"]))).unwrap();
    let args = ["-C", "app", "query", "--files-from", "-", "--format", "json"];
    assert_eq!(impacted(&Outcome::of(repo.command(BINARY).args(args).stdin(list)).json()), ["e2e/café.spec.ts"]);
}

#[test]
fn a_package_name_means_its_files() {
    let repo = shop();
    repo.write_all("//- libs/kit/package.json\n{ \"name\": \"@shop/ui\" }\n//- libs/kit/index.ts\nexport {};");
    assert_eq!(changed(&for_list(&repo, "@shop/ui")), ["libs/kit/index.ts", "libs/kit/package.json"]);
}

#[test]
fn an_unknown_path_is_named_and_unmapped() {
    let repo = shop();
    for typo in ["parts/Pya.tsx", "REAMDE.md"] {
        let outcome = repo.run(&["query", "--files", typo, "--format", "json"]);
        assert_holds(&outcome.stderr, &[typo]);
        assert_eq!(column(&outcome.json()["run_all_causes"], "kind"), ["unmapped"]);
        assert_eq!(strings(&outcome.json()["run"]), ALL);
    }
}

#[test]
fn a_listed_file_that_was_just_deleted_selects_by_its_old_route() {
    let repo = shop();
    fs::remove_file(repo.root.join("app/login/page.tsx")).unwrap();
    let answer = for_files(&repo, &["app/login/page.tsx"]);
    assert_eq!(column(&answer["scope"]["changed"], "status"), ["deleted"]);
    assert_eq!(impacted(&answer), [LOGIN]);
}

#[test]
fn a_diff_selects_what_git_does_whether_or_not_it_is_applied() {
    let repo = shop_on_a_branch();
    let expected = repo.json(&["query"]);
    assert_eq!(strings(&expected["run"]), ["e2e/café admin.spec.ts", CHECKOUT, SMOKE]);
    assert_holds(&expected["impacted"].to_string(), &["pay-now"]);
    let diff = output(&repo, "git", &["diff", "main"]);
    let diffs = [
        utf16(&diff),
        diff.replace('\n', "\r\n").into(),
        diff.trim_end().into(),
        output(&repo, "git", &["diff", "--binary", "--no-prefix", "main"]).into(),
        output(&repo, "git", &["-c", "diff.mnemonicPrefix", "-c", "core.quotePath=false", "diff", "-U0", "main"])
            .into(),
        output(&repo, "git", &["format-patch", "--stdout", "main"]).into(),
    ];
    for branch in ["topic", "main"] {
        repo.git(&["checkout", "-q", branch]);
        for diff in &diffs {
            let answer = for_diff(&repo, diff);
            let context = format!("on {branch}:\n{}", String::from_utf8_lossy(diff));
            assert_eq!(answer["scope"]["changed"], expected["scope"]["changed"], "{context}");
            assert_eq!((&answer["run"], &answer["impacted"]), (&expected["run"], &expected["impacted"]), "{context}");
        }
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_plain_diff_is_found_under_any_folders() {
    let repo = shop();
    let copy = repo.home.join("copy");
    repo.git(&["clone", "-q", ".", copy.to_str().unwrap()]);
    repo.edit("parts/Pay.tsx", "pay-now", "pay-today");
    repo.write("e2e/new.spec.ts", repo.read(SMOKE));
    for flags in ["-ru", "-ruN"] {
        let answer = for_diff(&repo, output(&repo, "diff", &[flags, "-x", ".git", copy.to_str().unwrap(), "."]));
        assert_eq!(impacted(&answer), [CHECKOUT, "e2e/new.spec.ts"]);
        assert_holds(&answer["impacted"].to_string(), &["pay-now"]);
    }
}

#[test]
fn a_diff_of_a_crlf_file_is_compared_by_content() {
    let repo = shop();
    repo.write("parts/Pay.tsx", repo.read("parts/Pay.tsx").replace('\n', "\r\n"));
    repo.commit("Use CRLF");
    repo.edit("parts/Pay.tsx", "export", "// Pays.\r\nexport");
    assert_eq!(strings(&for_diff(&repo, output(&repo, "git", &["diff"]))["run"]), [SMOKE]);
}

#[test]
fn a_changed_mode_counts_beside_a_hunk_that_changes_nothing() {
    let repo = shop();
    repo.write("parts/Pay.tsx", format!("// Takes the money.\n{}", repo.read("parts/Pay.tsx")));
    let diff = output(&repo, "git", &["diff"]);
    assert_eq!(impacted(&for_diff(&repo, &diff)), [""; 0]);
    let with_mode = diff.replacen("\nindex ", "\nold mode 100644\nnew mode 100755\nindex ", 1);
    assert_eq!(impacted(&for_diff(&repo, with_mode)), [CHECKOUT]);
}

#[test]
fn a_diff_that_fits_neither_way_takes_the_file_as_changed_throughout() {
    let diff = |path| format!("--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-// From another time.\n+// And place.\n");
    let repo = shop();
    let misfit = for_diff(&repo, diff("parts/Pay.tsx"));
    assert_eq!(impacted(&misfit), [CHECKOUT]);
    assert_eq!(column(&misfit["warnings"], "kind"), ["diff"]);
    assert_eq!(column(&for_diff(&repo, diff("parts/Gone.tsx"))["run_all_causes"], "path"), ["parts/Gone.tsx"]);
}

#[test]
fn what_is_not_a_whole_diff_is_refused() {
    let repo = shop();
    let header = "diff --git a/parts/Pay.tsx b/parts/Pay.tsx\n--- a/parts/Pay.tsx\n+++ b/parts/Pay.tsx\n";
    let cases = [
        ("We changed checkout.\n--- and more ---\n".to_owned(), "--describe"),
        (String::new(), "is empty"),
        (format!("{header}@@ -1,3 +1,3 @@\n export function Pay() {{\n"), "cut-off"),
        (format!("{header}@@ -1 +1 @@\n-a\n+b\n--- c.ts\n+++ c.ts\n@@ -1 +1 @@\n-a\n+b\n"), "belong to no file"),
        ("diff --cc parts/Pay.tsx\n".to_owned(), "combined diff"),
    ];
    for (text, cause) in cases {
        assert_refused(&repo.run(&["query", "--diff", &saved(&repo, "input", text)]), &[cause]);
    }
    assert_refused(&repo.run(&["query", "--diff", "missing.diff"]), &["cannot read missing.diff"]);
}

#[test]
fn a_pull_requests_link_gets_the_command_that_works() {
    let repo = shop();
    for flag in ["--diff", "--describe"] {
        let outcome = repo.run(&["query", flag, "https://git.example/acme/shop/pull/12/files?w=1"]);
        assert_refused(&outcome, &["gh pr diff https://git.example/acme/shop/pull/12 | e2e-impactd query --diff -"]);
    }
}

/// The hosts cannot be reached from a test, so scripts stand for their programs: each notes its arguments.
#[test]
fn a_request_is_fetched_by_its_hosts_own_program() {
    let repo = shop();
    repo.edit("parts/Pay.tsx", ">Pay<", ">Buy<");
    let diff = saved(&repo, "request.diff", repo.git(&["diff"]) + "\n");
    repo.git(&["checkout", "-q", "."]);
    for program in ["gh", "glab"] {
        let script = format!(
            "#!/bin/sh\necho {program} \"$@\" >~/asked\ntest \"$3\" != 404 || {{ echo no such request >&2; exit 1; }}\ncat {diff}\n"
        );
        repo.write_program(&format!("../home/bin/{program}"), &script);
    }
    let path = repo.path_with_stand_ins();
    let query = |request: &str| repo.run_with(&[("PATH", &path)], &["query", "--format", "json", "--pr", request]);
    let asked = |request: &str| {
        assert_eq!(impacted(&query(request).json()), [CHECKOUT], "{request}");
        repo.read("../home/asked").trim().to_owned()
    };
    assert_eq!(asked("#12"), "gh pr diff 12");
    assert_eq!(asked("git.example/acme/shop/pull/12/files#diff-1"), "gh pr diff https://git.example/acme/shop/pull/12");
    assert_eq!(
        asked("https://git.example/acme/web/shop/-/merge_requests/7/diffs"),
        "glab mr diff 7 --raw --repo https://git.example/acme/web/shop"
    );
    repo.git(&["remote", "add", "origin", "git@gitlab.example:github-fans/shop.git"]);
    assert_eq!(asked("12"), "glab mr diff 12 --raw");
    assert_refused(&query("404"), &["no such request", "glab auth status"]);
    assert_refused(&query("main"), &["give a number"]);
}
