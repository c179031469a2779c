//! Only a record that still holds, and is whole, takes a spec away.

use super::apps::{DESK, DESK_FILE};
use super::{flaws, selected};
use crate::support::{Repo, column};

fn fresh(repo: &Repo) -> u64 {
    repo.json(&["query"])["recording"]["fresh"].as_u64().unwrap()
}

#[test]
fn a_record_goes_stale_with_what_it_ran_and_with_what_coverage_cannot_see() {
    let repo = Repo::with_playwright(DESK);
    repo.record(&[]);
    let recorded = repo.git(&["rev-parse", "HEAD"]);
    // After each commit: how many records are fresh, and what an edit to `a` selects.
    let commits = [
        (DESK_FILE, "export function a", "// Why.\nexport function a", 3, "a"),
        (DESK_FILE, "return 'b1'", "return a()", 2, "a b"),
        ("e2e/c.spec.ts", "'/c'", "'/a'", 2, "a c"),
        ("e2e/call.ts", "toBe(200)", "toBeLessThan(300)", 1, "all: global"),
        ("server/main.mjs", "createServer(", "globalThis.mode = 1;\ncreateServer(", 0, "all: global"),
        ("playwright.config.ts", "workers: 1", "workers: 2", 0, "all: global"),
        (
            "package.json",
            "\"devDependencies\"",
            "\"dependencies\": { \"left-pad\": \"1\" }, \"type\": \"commonjs\", \"devDependencies\"",
            0,
            "all: global",
        ),
    ];
    for (path, old, new, expected, selects) in commits {
        repo.edit(path, old, new);
        repo.commit("Move on");
        assert_eq!(fresh(&repo), expected, "{new}");
        let selected = repo.selects(DESK_FILE, "a1", "a2");
        assert!(selected == selects || expected == 1 && selected == "a b", "{new}: {selected}");
        repo.git(&["reset", "-q", "--hard", &recorded]);
    }
    assert_eq!(fresh(&repo), 3);
}

#[test]
fn a_new_spec_keeps_its_static_answer_until_it_alone_is_recorded() {
    let repo = Repo::with_playwright(DESK);
    repo.record(&[]);
    repo.write("e2e/d.spec.ts", repo.read("e2e/c.spec.ts"));
    repo.commit("Add a spec");
    assert_eq!((fresh(&repo), repo.selects(DESK_FILE, "a1", "a2")), (3, "a d".to_owned()));
    assert_eq!(repo.record(&["--", "d.spec"])["specs"].as_array().unwrap().len(), 1);
    assert_eq!((fresh(&repo), repo.selects(DESK_FILE, "a1", "a2")), (4, "a".to_owned()));
    assert_eq!(repo.selects(DESK_FILE, "c1", "c2"), "c d");

    repo.edit("e2e/c.spec.ts", "'/c'", "'/b'");
    repo.commit("Test something else");
    repo.record(&["--", "/c.spec"]);
    assert_eq!(repo.selects(DESK_FILE, "c1", "c2"), "d");
}

#[test]
fn a_filter_may_find_nothing_in_one_of_two_suites() {
    let other = "//- other/playwright.config.ts\nexport default {};
//- other/more.spec.ts\nimport { test } from '@playwright/test';\ntest('more', () => {});";
    let repo = Repo::with_playwright(&format!("{DESK}{other}"));
    assert_eq!(column(&repo.record(&["--", "/c.spec"])["specs"], "spec"), ["e2e/c.spec.ts"]);
    assert_eq!(repo.run(&["record", "--", "no-such-spec"]).code, 1);
    assert_eq!(repo.run(&["record", "--", "--shard=9/9"]).code, 0);
    repo.write("other/playwright.config.ts", "export default { grep: /nothing/ };");
    assert_eq!(repo.run(&["record"]).code, 1);
}

#[test]
fn a_spec_that_failed_or_ran_in_part_only_adds() {
    let specs = "//- e2e/b.spec.ts
import { test } from '@playwright/test';
test('b', async ({ request }) => { await request.get('/b'); if (process.env.RED) throw new Error('red'); });
test('sometimes', () => test.skip(!!process.env.SKIP));
test.skip('never', () => {});";
    let app = DESK.replace("workers: 1,", "workers: 1, projects: [{ name: 'wide' }, { name: 'narrow' }],");
    let repo = Repo::with_playwright(&format!("{app}{specs}"));
    let cases: [(&str, &[&str], i32, &str); 5] = [
        ("RED", &[], 1, "a b"),
        ("SKIP", &[], 0, "a b"),
        ("NONE", &["--grep-invert=sometimes"], 0, "a b"),
        ("NONE", &["--project=wide"], 0, "all: global"),
        ("NONE", &[], 0, "a"),
    ];
    for (number, (variable, args, code, selects)) in cases.into_iter().enumerate() {
        let file = format!("../{number}.rec");
        let outcome = repo.run_with(&[(variable, "1")], &[&["record", "--output", &file, "--"], args].concat());
        assert_eq!(outcome.code, code, "{outcome:?}");
        assert_eq!(outcome.stdout.contains("these records only add"), selects != "a", "{outcome:?}");
        assert_eq!(selected(&repo.answer_for(DESK_FILE, "a1", "a2", &["--recording", &file])), selects, "{number}");
    }
}

#[test]
fn another_browser_keeps_a_record_from_narrowing_unless_the_team_says_so() {
    let projects =
        "workers: 1, projects: [{ name: 'chromium' }, { name: 'firefox', use: { browserName: 'firefox' } }],";
    let repo = Repo::with_playwright(&DESK.replace("workers: 1,", projects));
    assert_eq!(flaws(&repo.record(&["--", "--project=chromium"])), ["other-browser"]);
    assert_eq!(repo.selects(DESK_FILE, "a1", "a2"), "all: global");
    repo.write("e2e-impact.toml", "trust_measured = true\n");
    repo.commit("Trust Chromium");
    assert_eq!(repo.selects(DESK_FILE, "a1", "a2"), "a");
}

#[test]
fn shards_add_up_and_serve_a_shallow_clone_of_a_later_commit() {
    // Two shards of two tests each split this spec.
    let spec = "//- e2e/b.spec.ts
import { test } from '@playwright/test';
test('b', ({ request }) => request.get('/b'));
test('b again', ({ request }) => request.get('/c'));";
    let repo = Repo::with_playwright(&format!("{DESK}{spec}"));
    let [one, two, both] = ["1", "2", "both"].map(|name| repo.home.join(name).display().to_string());
    repo.record(&["--output", &one, "--", "--fully-parallel", "--shard=1/2"]);
    repo.write("shard.log", "left behind");
    repo.record(&["--output", &two, "--", "--fully-parallel", "--shard=2/2"]);
    repo.git(&["clean", "-fq"]);
    assert_eq!(repo.json(&["query"])["recording"], serde_json::Value::Null);
    assert_eq!(repo.record(&["--output", &both, "--merge", &one, &two])["specs"], 3);
    repo.edit(DESK_FILE, "a1", "a0");
    repo.commit("Edit what one spec runs");

    let clone = repo.cloned(&["--depth=1"]);
    let selects = |args: &[&str], old| selected(&clone.answer_for(DESK_FILE, old, "new", args));
    assert_eq!(selects(&["--recording", &one, "--recording", &two], "b1"), "a b");
    assert_eq!(selects(&["--recording", &both], "a0"), "a");
    assert_eq!(selects(&["--recording", &both], "c1"), "all: global", "a is stale, and the others ran it");
    assert_eq!(clone.json(&["query", "--recording", &two])["recording"]["fresh"], 1);
}
