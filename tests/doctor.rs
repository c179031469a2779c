//! `doctor`.

use serde_json::json;

use crate::support::shop::SHOP;
use crate::support::{Repo, column};

#[test]
fn a_healthy_repository() {
    let repo = Repo::shop();
    let report = repo.json(&["doctor"]);
    assert_eq!(
        report["suites"],
        json!([{ "framework": "playwright", "config": "playwright.config.ts", "specs": 3, "apps": ["."] }])
    );
    assert_eq!(report["apps"], json!([{ "folder": ".", "frameworks": ["next"] }]));
    assert_eq!((&report["base"], &report["daemon"]["running"]), (&json!("main"), &json!(true)));
    assert_eq!(report["problems"], json!([]));
    assert!(repo.run(&["doctor"]).stdout.ends_with("No problems found.\n"));
}

#[test]
fn each_blind_spot_has_its_place_and_its_cure() {
    let repo = Repo::shop();
    repo.write_all(
        "//- src/components/Broken.tsx\nexport function Broken( { return <<; \nexport const next = 1;\n\
         //- src/app/lost/page.tsx\nimport { Lost } from './Missing';\nexport default () => <Lost />;\n\
         //- e2e/anywhere.spec.ts\nimport { test } from '@playwright/test';\nimport { pick } from 'urls';\n\
         test('roams', async ({ page }) => { await page.goto(pick()); });",
    );
    let problems = &repo.json(&["doctor"])["problems"];
    assert_eq!(column(problems, "kind"), ["unparsed", "unresolved-import", "unresolved-visit", "doubt"]);
    let text = repo.run(&["doctor"]).stdout;
    for (at, place) in column(problems, "at").into_iter().zip([
        "src/components/Broken.tsx",
        "src/app/lost/page.tsx:1",
        "e2e/anywhere.spec.ts:3",
    ]) {
        assert!(at.starts_with(place) && text.contains(place), "{at} in {text}");
    }
    assert_eq!(text.matches("To do:").count(), 4);
}

#[test]
fn what_would_make_a_query_fail_is_a_finding() {
    let kinds = |repo: &Repo| column(&repo.json(&["doctor"])["problems"], "kind").join(" ");
    assert_eq!(kinds(&Repo::new("//- index.ts\nexport {};")), "suite");
    assert_eq!(kinds(&Repo::without_git(SHOP)), "base");
    let repo = Repo::shop();
    repo.write("e2e-impact.toml", "bsae = 'main'");
    assert_eq!(kinds(&repo), "config");
}

#[test]
fn nobody_is_asked_to_mend_what_a_tool_writes() {
    let repo = Repo::shop();
    repo.write_all(
        "//- src/generated/client.ts\nimport './gone';\nexport const client = 1;\n\
         //- src/app/shapes.d.ts\nexport type Shape = {};\n\
         //- src/app/page.tsx\nimport { Shape } from './shapes';\nimport { Route } from './+types/page';\n\
         import { client } from '../generated/client';\nexport default () => <p>{client}</p>;",
    );
    assert_eq!(repo.json(&["doctor"])["problems"], json!([]));
}
