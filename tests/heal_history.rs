//! The heal ledger, on real histories.

use serde_json::{Value, json};

use crate::support::shop::{CHECKOUT_SPEC as SPEC, PAY, SEARCH_SPEC};
use crate::support::{Outcome, Repo, column, strings};

const RENAMED: &str = "e2e/payment.spec.ts";

/// Gives the spec's first test id another value, and commits that with the trailers of a heal.
fn mend(repo: &Repo, spec: &str, subject: &str) {
    repo.edit(spec, "getByTestId('", "getByTestId('x");
    repo.commit(&format!("{subject}\n\nHealed-by: debug-test\nHeal-bucket: locator"));
}

fn history(repo: &Repo, spec: &str) -> Value {
    repo.json(&["heal", "history", spec])
}

fn subjects(repo: &Repo, spec: &str) -> Vec<String> {
    let mut subjects: Vec<_> =
        column(&history(repo, spec)["occurrences"], "subject").into_iter().map(String::from).collect();
    subjects.sort();
    subjects
}

/// A repository whose default branch is `trunk`, and a clone of it on a branch.
fn cloned(options: &[&str], prepare: impl FnOnce(&Repo)) -> (Repo, Repo) {
    let origin = Repo::shop();
    origin.git(&["checkout", "-qb", "trunk"]);
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    prepare(&origin);
    let clone = Repo::without_git("");
    clone.git(&[&["clone", "-q"], options, &[&format!("file://{}", origin.root.display()), "."]].concat());
    clone.git(&["checkout", "-qb", "mine"]);
    (origin, clone)
}

#[test]
fn the_third_heal_of_a_bucket_is_a_repeat_heal() {
    let repo = Repo::shop();
    assert_eq!(history(&repo, SPEC)["reading"], "no-history");
    mend(&repo, SPEC, "One");
    mend(&repo, SPEC, "Two");
    let mut two = history(&repo, SPEC);
    assert_eq!(two["occurrences"][0]["touched"][0]["new"], "page.getByTestId('xxpay-now')");
    two["occurrences"].take();
    let expected = json!({
        "schema": 1, "spec": SPEC, "window_days": 90, "threshold": 3, "refs": ["HEAD"], "shallow": false,
        "reading": "bucket-accurate", "counts": { "locator": 2 }, "edits": 2, "repeat_heal": false,
        "elevated_churn": false, "occurrences": null,
    });
    assert_eq!(two, expected);
    assert!(repo.run(&["heal", "history", SPEC]).stdout.contains("HEAD alone"));

    repo.edit(SPEC, "xxpay-now", "pay");
    assert_eq!(repo.json(&["heal", "classify"])["heals"][0]["history"]["repeat_heal"], true);
    assert_eq!(history(&repo, SPEC)["repeat_heal"], false);
    repo.commit("Three\n\nheal-BUCKET: Locator");
    assert_eq!(history(&repo, SPEC)["repeat_heal"], true);
    assert_eq!(history(&repo, SPEC), repo.json(&["heal", "history", SPEC, "--no-daemon"]));

    let impacted = repo.json(&["query", "--files", PAY, SEARCH_SPEC])["impacted"].clone();
    let marked = impacted.as_array().unwrap().iter().filter(|row| row["repeat_heal"] == true);
    assert_eq!(marked.map(|row| &row["spec"]).collect::<Vec<_>>(), [SPEC]);
}

#[test]
fn a_teammates_heal_counts_once_fetched_even_if_the_branch_renamed_the_spec() {
    let (origin, repo) = cloned(&[], |origin| mend(origin, SPEC, "Shared"));
    repo.git(&["mv", SPEC, RENAMED]);
    assert_eq!(subjects(&repo, RENAMED), ["Shared"]);
    repo.commit("Rename");
    mend(&repo, RENAMED, "Mine");
    mend(&origin, SPEC, "Theirs");
    assert_eq!(subjects(&repo, RENAMED), ["Mine", "Shared"]);
    repo.git(&["fetch", "-q"]);
    assert_eq!(subjects(&repo, RENAMED), ["Mine", "Shared", "Theirs"]);
    let answer = history(&repo, RENAMED);
    assert_eq!(strings(&answer["refs"]), ["origin/trunk", "HEAD"]);
    assert_eq!(answer["repeat_heal"], true);
}

#[test]
fn a_rename_on_the_trunk_is_followed_too() {
    let (origin, repo) = cloned(&[], |_| {});
    origin.git(&["mv", SPEC, RENAMED]);
    origin.commit("Rename");
    mend(&origin, RENAMED, "Theirs");
    repo.git(&["fetch", "-q"]);
    assert_eq!(subjects(&repo, SPEC), ["Theirs"]);
}

#[test]
fn a_new_spec_does_not_inherit_the_heals_of_its_name() {
    let repo = Repo::shop();
    mend(&repo, SPEC, "Old");
    repo.git(&["mv", SPEC, RENAMED]);
    repo.commit("Rename");
    repo.write(SPEC, repo.read(SEARCH_SPEC));
    repo.commit("Add");
    mend(&repo, SPEC, "New");
    assert_eq!(subjects(&repo, SPEC), ["New"]);
    assert_eq!(subjects(&repo, RENAMED), ["Old"]);
}

#[test]
fn an_amend_a_rebase_and_a_reset_show_at_once() {
    let repo = Repo::shop();
    mend(&repo, SPEC, "One");
    assert_eq!(history(&repo, SPEC)["counts"], json!({ "locator": 1 }));
    repo.git(&["commit", "-q", "--amend", "-m", "One\n\nHeal-bucket: flow-data"]);
    assert_eq!(history(&repo, SPEC)["counts"], json!({ "flow-data": 1 }));
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Meanwhile");
    repo.git(&["rebase", "-q", "main", "work"]);
    assert_eq!(column(&history(&repo, SPEC)["occurrences"], "commit"), [repo.git(&["rev-parse", "HEAD"])]);
    repo.git(&["reset", "-q", "--hard", "main"]);
    assert_eq!(history(&repo, SPEC)["edits"], 0);
}

#[test]
fn a_squash_hides_its_trailers_and_leaves_only_churn() {
    let repo = Repo::shop();
    mend(&repo, SPEC, "Squashed");
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "work"]);
    repo.git(&["commit", "-q", "--no-edit"]);
    ["One", "Two", "Three"].iter().for_each(|subject| mend(&repo, SPEC, subject));
    let answer = history(&repo, SPEC);
    let read = ["reading", "counts", "edits", "repeat_heal", "elevated_churn"].map(|key| &answer[key]);
    assert_eq!(json!(read), json!(["churn-only", { "locator": 3 }, 4, false, true]));
}

#[test]
fn a_merge_is_an_edit_only_if_somebody_wrote_in_it() {
    let repo = Repo::shop();
    repo.write(SPEC, repo.read(SPEC) + "\n\n\n\n// The end.\n");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.git(&["branch", "-f", "main"]);
    mend(&repo, SPEC, "Theirs");
    repo.git(&["checkout", "-q", "main"]);
    repo.edit(SPEC, "The end", "Fin");
    repo.commit("Ours");
    repo.git(&["merge", "-q", "work", "-m", "Merge"]);
    assert_eq!(subjects(&repo, SPEC), ["Ours", "Theirs"]);
    repo.edit(SPEC, "pays", "pays twice");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_eq!(subjects(&repo, SPEC), ["Merge", "Ours", "Theirs"]);
}

#[test]
fn an_old_date_leaves_the_window_without_hiding_its_ancestors() {
    let repo = Repo::shop();
    mend(&repo, SPEC, "Recent");
    repo.edit(SPEC, "pays", "buys");
    let dated = Outcome::of(
        repo.command("git").args(["commit", "-qam", "Old"]).env("GIT_COMMITTER_DATE", "2001-02-03T04:05:06Z"),
    );
    assert_eq!(dated.code, 0);
    assert_eq!(subjects(&repo, SPEC), ["Recent"]);
    repo.write("e2e-impact.toml", "[heal]\nwindow_days = 36500\nthreshold = 2\n");
    let answer = history(&repo, SPEC);
    assert_eq!(answer["occurrences"][1]["date"], "2001-02-03T04:05:06+00:00");
    assert_eq!(answer["elevated_churn"], true);
}

#[test]
fn trailers_are_read_as_git_reads_them() {
    let repo = Repo::shop();
    let messages = [
        "Heal-bucket: locator\n# A remark",
        "Heal-bucket: locator\n\nMore prose.",
        "Above\n---\nbelow\n\nHeal-bucket: locator",
        "Heal-bucket: typo",
    ];
    for body in messages {
        repo.edit(SPEC, "pays", "pays!");
        repo.commit(&format!("Mend\n\n{body}"));
        let by_git = repo.git(&["log", "-1", "--format=%(trailers:key=Heal-bucket,valueonly)"]) == "locator";
        assert_eq!(history(&repo, SPEC)["occurrences"][0]["bucket"] == "locator", by_git, "{body}");
    }
}

#[test]
fn a_shallow_clone_says_so_and_sees_more_once_deepened() {
    let (_origin, repo) =
        cloned(&["--depth=2"], |origin| ["One", "Two", "Three"].iter().for_each(|subject| mend(origin, SPEC, subject)));
    assert_eq!(history(&repo, SPEC)["shallow"], true);
    assert_eq!(subjects(&repo, SPEC), ["Three"]);
    assert!(repo.run(&["heal", "history", SPEC]).stdout.contains("shallow"));
    repo.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(history(&repo, SPEC)["shallow"], false);
    assert_eq!(subjects(&repo, SPEC), ["One", "Three", "Two"]);
}

#[test]
fn a_blobless_clone_is_counted_without_fetching() {
    let (_origin, repo) =
        cloned(&["--filter=blob:none"], |origin| ["One", "Two"].iter().for_each(|subject| mend(origin, SPEC, subject)));
    let objects = repo.git(&["count-objects", "-v"]);
    assert_eq!(subjects(&repo, SPEC), ["One", "Two"]);
    assert_eq!(repo.git(&["count-objects", "-v"]), objects);
}

#[test]
fn hotspots_rank_repeat_heals_first_and_follow_an_element_through_its_mends() {
    let repo = Repo::shop();
    ["One", "Two", "Three"].iter().for_each(|subject| mend(&repo, SEARCH_SPEC, subject));
    for _ in 0..4 {
        repo.edit(SPEC, "pays", "pays!");
        repo.commit("Reword");
    }
    let hotspots = &repo.json(&["heal", "hotspots"])["hotspots"];
    assert_eq!(column(hotspots, "spec"), [SEARCH_SPEC, SPEC]);
    assert_eq!(hotspots[0]["most_mended"], json!({ "element": "page.getByTestId('xxxsearch-box')", "commits": 3 }));
    assert_eq!(hotspots[1]["elevated_churn"], true);
    let table = repo.run(&["heal", "hotspots", "--format", "markdown"]).stdout;
    assert!(table.contains("| `e2e/search.spec.ts` | repeat-heal | 3 | 3 locator |"), "{table}");
}

#[test]
fn a_path_that_never_existed_is_an_error() {
    assert_eq!(Repo::shop().run(&["heal", "history", "e2e/missing.spec.ts"]).code, 2);
}
