//! A team's word: a rule with `only`, and a suite that is left out.

use super::fixture::Change::File;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, answer, app, check, check_on_disk};
use crate::support::column;
use crate::support::teashop::assert_holds;

const BANNER: &str = "
//- parts/words.ts
export const offer = 'Free delivery';
//- parts/Banner.tsx
import { offer } from './words';
export const Banner = () => <p>{offer}</p>;
//- app/layout.tsx
import { Banner } from '@/parts/Banner';
export default ({ children }) => <body><Banner />{children}</body>;";

fn rule(more: &str) -> String {
    format!("//- e2e-impact.toml\n[[rule]]\nsources = ['parts/Banner.tsx']\nspecs = ['cart.spec.ts']\n{more}")
}

#[test]
fn a_rule_overrules_tracing_only_if_it_says_so() {
    let rows = |expected| [(File("parts/Banner.tsx"), expected), (File("parts/words.ts"), expected)];
    check(&[PLAYWRIGHT, NEXT, BANNER, &rule("")], &rows(GLOBAL));
    check(&[PLAYWRIGHT, NEXT, BANNER, &rule("only = true")], &rows("cart"));
    check(&[PLAYWRIGHT, NEXT, BANNER, &rule("only = true")], &[(File("app/layout.tsx"), GLOBAL)]);
}

#[test]
fn the_report_says_where_tracing_was_overruled() {
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, BANNER, &rule("only = true")]), File("parts/words.ts"));
    assert_holds(&answer["review"]["assumptions"].to_string(), &["e2e-impact.toml:1", "parts/words.ts"]);
    assert!(column(&answer["coverage_gap"], "kind").contains(&"overruled"));
}

#[test]
fn an_excluded_suite_is_left_out_everywhere_from_the_next_query_on() {
    let second = "//- playwright.staff.config.ts
export default { testDir: 'staff' };
//- staff/desk.spec.ts
import { test } from '@playwright/test';
test('works', async ({ page }) => { await page.goto('/cart'); });";
    let exclusion = "exclude_suites = ['playwright.staff.config.ts']";
    check_on_disk(
        &[PLAYWRIGHT, NEXT, second, &format!("//- e2e-impact.toml\n{exclusion}")],
        &[
            (File("app/cart/page.tsx"), "cart"),
            (File("playwright.staff.config.ts"), NOTHING),
            (File("staff/desk.spec.ts"), NOTHING),
        ],
    );
    let repo = app(&[PLAYWRIGHT, NEXT, second]);
    let size = || repo.json(&["specs"])["specs"].as_array().unwrap().len();
    assert_eq!(size(), 5);
    repo.write("e2e-impact.toml", exclusion);
    assert_eq!(size(), 4);
}
