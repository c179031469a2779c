//! Signals belong to the helper, method, fixture or command that a spec really calls.

use super::fixture::Change::{Edit, File};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, answer, app, check, check_probe};
use crate::support::strings;

const PAGE_OBJECTS: &str = "
//- e2e/pages/base.ts
export class Base {
  constructor(protected page) {}
  async open(url) { await this.page.goto(url); }
}
//- e2e/pages/shop.ts
import { Base } from './base';
import { Profile } from './profile';
export class Shop extends Base {
  patience = 100;
  async openBasket() { await this.open('/cart'); await this.settle(1); }
  async openLogin() { await this.open('/login'); await this.page.waitForTimeout(2); }
  async settle(times) { await this.page.waitForTimeout(times * this.patience); }
  async profile() { await this.open('/'); return new Profile(this.page); }
}
//- e2e/pages/profile.ts
export class Profile {
  constructor(page) { this.name = page.getByTestId('account-name'); }
  async rename() { await this.name.fill('Ada'); }
}";

const SHOP_USERS: &str = "
//+ buyer
import { Shop } from './pages/shop';
await new Shop(page).openBasket();
//+ guest
import { Shop } from './pages/shop';
const shop = new Shop(page);
await shop.openLogin();";

/// A change to the file must run every spec, whether by run-all or by a reason for each.
#[track_caller]
fn check_runs_every_spec(parts: &[&str], path: &str) {
    let answer = answer(&app(parts), File(path));
    assert_eq!(strings(&answer["run"]).len(), 4, "{path}: {}", answer["skipped"]);
}

#[test]
fn a_helper_file_is_split_by_function() {
    let fixture = "//- e2e/steps.ts
export async function openBasket(page) { await page.goto('/cart'); }
export async function openLogin(page) { await page.goto('/login'); }
//+ buyer
import { openBasket } from './steps';
await openBasket(page);
//+ guest
import * as steps from './steps';
await steps.openLogin(page);";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[
            (File("app/cart/page.tsx"), "buyer cart"),
            (File("app/login/page.tsx"), "guest login"),
            (Edit("e2e/steps.ts", "'/cart'", "'/cart?fresh'"), "buyer"),
            (File("e2e/steps.ts"), "buyer guest"),
        ],
    );
}

#[test]
fn a_page_object_is_split_by_method() {
    check(
        &[PLAYWRIGHT, NEXT, PAGE_OBJECTS, SHOP_USERS],
        &[(File("app/cart/page.tsx"), "buyer cart"), (File("app/login/page.tsx"), "guest login")],
    );
}

#[test]
fn editing_one_method_selects_only_its_users() {
    check(
        &[PLAYWRIGHT, NEXT, PAGE_OBJECTS, SHOP_USERS],
        &[
            (Edit("e2e/pages/shop.ts", "Timeout(2)", "Timeout(3)"), "guest"),
            (Edit("e2e/pages/shop.ts", "times *", "times +"), "buyer"),
            (Edit("e2e/pages/shop.ts", "async openLogin", "async showLogin"), "guest"),
            (Edit("e2e/pages/shop.ts", "= 100", "= slow()"), "buyer guest"),
            (Edit("e2e/pages/base.ts", "goto(url)", "goto(url, {})"), "buyer guest"),
            (File("e2e/pages/shop.ts"), "buyer guest"),
        ],
    );
}

#[test]
fn a_page_object_may_return_another() {
    let probe = "//+ probe
import { Shop } from './pages/shop';
const profile = await new Shop(page).profile();
await profile.rename();";
    check(
        &[PLAYWRIGHT, NEXT, PAGE_OBJECTS, SHOP_USERS, probe],
        &[(File("app/account/page.tsx"), "account probe"), (Edit("e2e/pages/profile.ts", "Ada", "Grace"), "probe")],
    );
}

#[test]
fn an_unresolved_call_takes_the_whole_class() {
    let probe = "//+ probe /\nimport { Shop } from './pages/shop';\nawait new Shop(page)[process.env.STEP]();";
    check(
        &[PLAYWRIGHT, NEXT, PAGE_OBJECTS, probe],
        &[(File("app/cart/page.tsx"), "cart probe"), (Edit("e2e/pages/shop.ts", "Timeout(2)", "Timeout(3)"), "probe")],
    );
}

#[test]
fn a_page_object_may_be_made_in_a_hook() {
    let probe = "//- e2e/probe.spec.ts
import { test } from '@playwright/test';
import { Shop } from './pages/shop';
test.describe('basket', () => {
  let shop: Shop;
  test('opens', async () => { await test.step('go', () => shop.openBasket()); });
  test.beforeEach(({ page }) => { shop = new Shop(page); });
});";
    check_probe(PLAYWRIGHT, &format!("{PAGE_OBJECTS}\n{probe}"), &["cart"]);
}

#[test]
fn a_page_object_may_be_a_plain_object() {
    let fixture = "//- cypress/pages/shop.js
export default { url: '/cart', basket() { cy.visit(this.url); return this; }, login: () => cy.visit('/login') };
//+ probe
import shop from '../pages/shop';
shop.basket();";
    check_probe(CYPRESS, fixture, &["cart"]);
}

#[test]
fn a_fixture_belongs_to_the_specs_that_ask_for_it() {
    let fixtures = "//- e2e/fixtures.ts
import { test as base } from '@playwright/test';
import { Shop } from './pages/shop';
export const test = base.extend({
  shop: async ({ page }, use) => { await use(new Shop(page)); },
  go: async ({ page }, use) => { await use((url) => page.goto(url)); },
  member: async ({ go }, use) => { await go('/login'); await use({}); },
});
//- e2e/probe.spec.ts
import { test } from './fixtures';";
    for (body, screen) in [
        ("({ shop }) => shop.openBasket()", "cart"),
        ("({ go }) => go('/account')", "account"),
        ("({ member }) => {}", "login"),
    ] {
        check_probe(PLAYWRIGHT, &format!("{PAGE_OBJECTS}\n{fixtures}\ntest('works', {body});"), &[screen]);
    }
}

#[test]
fn automatic_and_overriding_fixtures_apply_unasked() {
    let fixture = "//- e2e/fixtures.ts
import { mergeTests, test as base } from '@playwright/test';
const signedIn = base.extend({
  session: [async ({ page }, use) => { await page.goto('/login'); await use(); }, { auto: true }],
});
const shopping = base.extend({ page: async ({ page }, use) => { await page.goto('/cart'); await use(page); } });
export const test = mergeTests(signedIn, shopping);
//- e2e/probe.spec.ts
import { test } from './fixtures';
test('works', async ({ page }) => { await page.reload(); });";
    check_probe(PLAYWRIGHT, fixture, &["cart", "login"]);
}

#[test]
fn a_setup_project_belongs_to_its_dependants() {
    let fixture = r"//- playwright.config.ts
export default { testDir: 'e2e', projects: [
  { name: 'auth', testMatch: /auth\.setup\.ts/ },
  { name: 'member', testMatch: /account\.spec/, dependencies: ['auth'] },
  { name: 'guest', testIgnore: /account\.spec/ },
] };
//- e2e/auth.setup.ts
import { test as setup } from '@playwright/test';
setup('signs in', async ({ page }) => { await page.goto('/login'); });";
    check(&[NEXT, fixture], &[(File("app/login/page.tsx"), "account login"), (File("e2e/auth.setup.ts"), "account")]);
}

#[test]
fn the_global_setup_belongs_to_every_spec() {
    let fixture = "//- playwright.config.ts
export default { testDir: 'e2e', globalSetup: require.resolve('./e2e/prepare') };
//- e2e/prepare.ts
import { chromium } from '@playwright/test';
export default async function () {
  const page = await (await chromium.launch()).newPage();
  await page.goto('http://localhost:3000/login');
}";
    check(
        &[NEXT, fixture],
        &[(File("app/login/page.tsx"), "account cart home login"), (File("app/cart/page.tsx"), "cart")],
    );
    check_runs_every_spec(&[NEXT, fixture], "e2e/prepare.ts");
}

#[test]
fn a_reporter_of_the_teams_own_belongs_to_every_spec() {
    for reporter in ["'./e2e/tally'", "[['list'], ['./e2e/tally', { brief: true }]]"] {
        let fixture = format!(
            "//- playwright.config.ts\nexport default {{ testDir: 'e2e', reporter: {reporter} }};
//- e2e/tally/index.ts\nexport default class {{ onEnd() {{}} }}"
        );
        check_runs_every_spec(&[NEXT, &fixture], "e2e/tally/index.ts");
    }
}

#[test]
fn a_support_hook_belongs_to_every_spec() {
    let fixture = "//- cypress.config.ts
export default { e2e: { supportFile: 'cypress/boot.ts' } };
//- cypress/boot.ts
beforeEach(() => cy.visit('/login'));";
    let parts = [CYPRESS, NEXT, fixture];
    check(&parts, &[(File("app/login/page.tsx"), "account cart home login"), (File("app/cart/page.tsx"), "cart")]);
    check_runs_every_spec(&parts, "cypress/boot.ts");
}

#[test]
fn a_command_belongs_to_the_specs_that_call_it() {
    let fixture = "//- cypress/support/e2e.ts
import './commands';
//- cypress/support/commands.ts
Cypress.Commands.add('signIn', (name) => { cy.session(name, () => cy.visit('/login')); });
Cypress.Commands.add('fillBasket', () => { cy.signIn('ada'); cy.visit('/cart').wait(5); });
//+ buyer
cy.fillBasket();
//+ member
cy.signIn('grace');";
    check(
        &[CYPRESS, NEXT, fixture],
        &[
            (File("app/cart/page.tsx"), "buyer cart"),
            (File("app/login/page.tsx"), "buyer login member"),
            (Edit("cypress/support/commands.ts", "wait(5)", "wait(6)"), "buyer"),
            (Edit("cypress/support/commands.ts", "session(name", "session([name]"), "buyer member"),
        ],
    );
}

#[test]
fn a_cypress_fixture_is_named_by_string() {
    let fixture = "//- cypress/fixtures/teas.json
[]
//- cypress/fixtures/users/ada.json
{}
//+ browser /
cy.intercept('/teas', { fixture: 'teas.json' });
//+ member /
cy.fixture('users/ada');";
    check(
        &[CYPRESS, NEXT, fixture],
        &[(File("cypress/fixtures/teas.json"), "browser"), (File("cypress/fixtures/users/ada.json"), "member")],
    );
}

#[test]
fn uploads_and_snapshots_are_named_by_string() {
    let fixture = "//- e2e/assets/avatar.jpg
image
//- e2e/assets/receipt.pdf
document
//- e2e/looks.spec.ts-snapshots/front-chromium-linux.png
image
//+ avatar /
await page.locator('input').setInputFiles('e2e/assets/avatar.jpg');
//+ receipt /
import path from 'node:path';
await page.locator('input').setInputFiles(path.join(__dirname, 'assets', 'receipt.pdf'));
//+ looks /
await expect(page).toHaveScreenshot('front.png');";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[
            (File("e2e/assets/avatar.jpg"), "avatar"),
            (File("e2e/assets/receipt.pdf"), "receipt"),
            (File("e2e/looks.spec.ts-snapshots/front-chromium-linux.png"), "looks"),
        ],
    );
}

#[test]
fn what_a_program_imports_counts_for_the_specs_that_start_it() {
    let files = "//- e2e/bank/server.js\nimport { answer } from './answer';\nserve(answer);
//- e2e/bank/answer.js\nimport { rate } from '../../lib/rate';\nexport const answer = () => <Route path='/rate' element={rate()} />;
//- lib/rate.js\nexport const rate = () => 1;
//+ pay /cart\nimport { fork } from 'node:child_process';\nfork(path.join(__dirname, 'bank/server.js'));";
    check(&[PLAYWRIGHT, NEXT, files], &[(File("e2e/bank/answer.js"), "pay"), (Edit("lib/rate.js", "1", "2"), "pay")]);
}
