//! `map`, with its page in real Chromium.

use crate::support::teashop::*;
use crate::support::{Repo, column, strings};

const AWKWARD_FILE: &str = "worker/</script><img src=x onerror=alert(1)>\"'&amp;<!--{data}.py";

const PAGE_TEST: &str = r#"
//- e2e/page.spec.ts
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';

test('the map', async ({ page }) => {
  const surprises = [];
  page.on('dialog', (dialog) => { surprises.push('dialog'); dialog.dismiss(); });
  page.on('pageerror', (error) => surprises.push(error.message));
  page.on('request', (request) => request.isNavigationRequest() || surprises.push(request.url()));
  await page.goto(pathToFileURL('map.html').href);
  const panel = page.locator('#panel');
  const section = (title) => panel.locator('details', { has: page.locator('summary', { hasText: title }) });

  await expect(section('Screens that no spec reaches').locator('.path')).toHaveText(['/admin']);
  await expect(section('Files that reach everything')).toContainText('app/layout.tsx');

  await page.getByRole('searchbox').fill('price');
  await panel.getByRole('button', { name: 'Price.tsx' }).click();
  await expect(section('Specs that it reaches').locator('.path')).toHaveText(['e2e/cart.spec.ts', 'e2e/checkout.spec.ts']);

  await page.getByRole('searchbox').fill('checkout.spec');
  await panel.getByRole('button', { name: 'checkout.spec.ts' }).click();
  await expect(section('Files that reach it')).toContainText('parts/Pay.tsx');
  await expect(page.getByTitle('parts/Pay.tsx')).not.toHaveClass(/faded/);
  await expect(page.getByTitle('app/login/page.tsx')).toHaveClass(/faded/);

  await page.getByRole('searchbox').fill('onerror');
  await panel.getByRole('button', { name: 'onerror' }).click();
  await expect(panel.getByRole('heading')).toHaveText(readFileSync('name.txt', 'utf8'));
  await expect(page.locator('img')).toHaveCount(0);
  expect(surprises).toEqual([]);
});"#;

#[test]
fn the_map_agrees_with_query_on_every_file() {
    let repo = shop();
    let map = repo.json(&["map"]);
    assert_eq!(strings(&map["specs"]), ALL);
    assert_eq!(column(&map["uncovered"], "route"), ["/admin"]);
    let sources = column(&map["map"], "source");
    assert!(sources.contains(&"parts/Pay.tsx") && !sources.contains(&"README.md"));
    for row in map["map"].as_array().unwrap() {
        let answer = for_files(&repo, &[row["source"].as_str().unwrap()]);
        assert_eq!(
            (&row["reaches_all"], column(&row["specs"], "spec")),
            (&answer["run_all"], impacted(&answer)),
            "{row}"
        );
    }
}

#[test]
fn text_groups_the_files_by_how_they_stand() {
    let text = shop().run(&["map"]).stdout;
    assert_holds(&text, &["parts/Price.tsx → e2e/cart.spec.ts, e2e/checkout.spec.ts", "screen   /admin"]);
    let (global, unmapped) = text.split_once("\nGlobal").unwrap().1.split_once("\nUnmapped").unwrap();
    assert_holds(global, &["app/layout.tsx"]);
    assert_holds(unmapped, &["worker/mail.py"]);
}

#[test]
#[ignore = "needs chromium"]
fn the_page_searches_both_ways_and_shows_any_name_as_text() {
    let repo = shop();
    repo.write(AWKWARD_FILE, "pass");
    let browser = Repo::with_playwright(PAGE_TEST);
    browser.write("map.html", repo.run(&["map", "--format", "html"]).stdout);
    browser.write("name.txt", AWKWARD_FILE);
    let outcome = browser.playwright(&[]);
    assert_eq!(outcome.code, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_text_is_short_unless_all_of_it_is_asked_for() {
    let repo = shop();
    for number in 0..100 {
        repo.write(&format!("app/shelf-{number}/page.tsx"), "export default () => <p />;");
    }
    let text = repo.run(&["map"]).stdout;
    assert!(text.lines().count() < 80 && text.contains("--full"), "{text}");
    assert_holds(&repo.run(&["map", "--full"]).stdout, &["app/shelf-99/page.tsx"]);
}
