//! The screens that a spec reaches, however it gets there.

use super::fixture::Change::{Edit, File};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, answer, app, check, check_probe};
use crate::support::column;

const EVERY_SCREEN: [&str; 3] = ["account", "cart", "login"];

#[test]
fn origins_queries_and_fragments_are_dropped() {
    check_probe(PLAYWRIGHT, "//+ probe http://localhost:3000/cart/?coupon=tea#top", &["cart"]);
    check_probe(PLAYWRIGHT, "//+ probe\nawait page.goto(`${process.env.BASE_URL}/cart?id=${Date.now()}`);", &["cart"]);
    check_probe(CYPRESS, "//+ probe\ncy.visit({ url: Cypress.config('baseUrl') + '/cart' });", &["cart"]);
    check_probe(CYPRESS, "//+ probe cart", &["cart"]);
}

#[test]
fn constants_enums_and_templates_are_evaluated() {
    let urls = "//- e2e/urls.ts
export const URLS = { shop: { basket: '/cart' }, me: '/account' } as const;
export enum Screen { Basket = 'cart', Me = 'account' }
export const urlOf = (screen) => `/${screen}`;";
    for url in ["URLS.shop.basket", "'/' + Screen.Basket", "urlOf(Screen.Basket)"] {
        let probe = format!("//+ probe\nimport {{ Screen, URLS, urlOf }} from './urls';\nawait page.goto({url});");
        check_probe(PLAYWRIGHT, &format!("{urls}\n{probe}"), &["cart"]);
    }
}

#[test]
fn loops_and_conditions_reach_each_url() {
    let probe = "//+ probe\nfor (const url of ['/cart', '/login']) await page.goto(url);";
    check_probe(PLAYWRIGHT, probe, &["cart", "login"]);
    let probe = "//+ probe\n[{ to: '/cart' }, { to: '/login' }].forEach(({ to }) => cy.visit(to));";
    check_probe(CYPRESS, probe, &["cart", "login"]);
    let probe = "//+ probe\nlet url = '/cart';\nif (process.env.GUEST) url = '/login';\nawait page.goto(url);";
    check_probe(PLAYWRIGHT, probe, &["cart", "login"]);
}

#[test]
fn a_url_may_pass_through_an_option() {
    let fixture = "//- e2e/session.ts
export async function signIn({ page, landing = '/account' }) { await page.goto(landing); }
//+ probe
import { signIn } from './session';";
    check_probe(PLAYWRIGHT, &format!("{fixture}\nawait signIn({{ page, landing: '/cart' }});"), &["cart"]);
    check_probe(PLAYWRIGHT, &format!("{fixture}\nawait signIn({{ page }});"), &["account"]);
}

#[test]
fn a_fixtures_option_has_what_the_spec_or_the_config_gives_it() {
    let spec = |setting: &str| {
        format!(
            "//- e2e/probe.spec.ts
import {{ test as base }} from '@playwright/test';
const test = base.extend({{ start: ['login', {{ option: true }}], page: ({{ page, start }}) => page.goto(`/${{start}}`) }});
test('first', async ({{ page }}) => {{}});
{setting}
test('second', async ({{ page }}) => {{}});"
        )
    };
    check_probe(PLAYWRIGHT, &spec("test.use({ start: 'cart' });"), &["cart", "login"]);
    check_probe(&PLAYWRIGHT.replace("use: {", "use: { start: 'account',"), &spec(""), &["account", "login"]);
}

#[test]
fn hooks_and_tests_share_urls_through_this() {
    let spec = |set_up: &str| {
        let test = "it('opens', function () { cy.visit(this.url); });";
        format!("//- cypress/e2e/probe.cy.ts\nbeforeEach(function () {{ {set_up} }});\n{test}")
    };
    check_probe(CYPRESS, &spec("cy.task('fill').then(({ id }) => { this.url = `/cart?id=${id}`; });"), &["cart"]);
    check_probe(CYPRESS, &spec("this.url = '/cart'; this[Cypress.env('key')] = '/login';"), &["cart", "login"]);
    check_probe(CYPRESS, &spec("this.url = '/cart'; cy.task('link').as('url');"), &EVERY_SCREEN);
    check_probe(CYPRESS, &spec("this.other = '/cart';"), &EVERY_SCREEN);
}

#[test]
fn a_visit_that_cannot_be_resolved_runs_for_every_change() {
    check_probe(PLAYWRIGHT, "//+ probe\nawait page.goto(await linkFromMail());", &EVERY_SCREEN);
    check_probe(CYPRESS, "//+ probe\ncy.task('link').then((link) => cy.visit(link));", &EVERY_SCREEN);
}

#[test]
fn a_spec_that_does_not_parse_runs_for_every_change() {
    check_probe(PLAYWRIGHT, "//- e2e/probe.spec.ts\ntest('works', ( {{ ] => ;", &EVERY_SCREEN);
}

#[test]
fn a_spec_that_never_opens_the_app_reaches_only_its_imports() {
    let fixture = "//- lib/tax.ts
export const tax = (net) => net * 0.2;
//- e2e/probe.spec.ts
import { expect, test } from '@playwright/test';
import { tax } from '../lib/tax';
test('adds tax', () => expect(tax(10)).toBe(2));";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("lib/tax.ts"), "probe"), (File("app/cart/page.tsx"), "cart")]);
}

#[test]
fn a_base_path_is_taken_off() {
    let fixture = "//- next.config.js\nmodule.exports = { basePath: '/shop' };\n//+ probe /shop/cart";
    check_probe(PLAYWRIGHT, fixture, &["cart"]);
}

#[test]
fn the_path_of_the_base_url_is_put_on() {
    let fixture = "//- cypress.config.ts
export default { e2e: { baseUrl: 'http://localhost:3000/admin' } };
//- app/admin/stock/page.tsx
export default function Stock() { return <table />; }
//+ probe /stock";
    check(&[CYPRESS, NEXT, fixture], &[(File("app/admin/stock/page.tsx"), "probe")]);
}

#[test]
fn a_url_pattern_reaches_what_it_matches() {
    check_probe(PLAYWRIGHT, "//+ probe /\nawait expect(page).toHaveURL(/\\/cart$/);", &["cart"]);
    check_probe(PLAYWRIGHT, "//+ probe /\nexpect(page.url()).toContain('/cart');", &["cart"]);
}

#[test]
fn driving_what_a_screen_owns_reaches_the_whole_screen() {
    let fixture = "//- app/cart/page.tsx
import { Hint } from '@/parts/Hint';
export default function Cart() { return <h1 data-testid='cart-lines'>Everything in your basket <Hint /></h1>; }
//- parts/Hint.tsx
export const Hint = () => <i />;";
    for step in
        ["await page.getByTestId('cart-lines').click();", "await page.getByText('Everything in your basket').click();"]
    {
        let probe = format!("//+ probe /\n{step}");
        check(&[PLAYWRIGHT, NEXT, fixture, &probe], &[(File("parts/Hint.tsx"), "cart probe")]);
    }
}

#[test]
fn only_the_clicked_link_of_a_menu_counts() {
    let menu = "//- app/layout.tsx
import Link from 'next/link';
export default function Layout({ children }) {
  return <body><Link href='/cart'>My basket</Link><Link href='/account'>My profile</Link>{children}</body>;
}";
    check_probe(PLAYWRIGHT, &format!("{menu}\n//+ probe /"), &[]);
    check_probe(PLAYWRIGHT, &format!("{menu}\n//+ probe /\nawait page.getByText('My basket').click();"), &["cart"]);
    check_probe(CYPRESS, &format!("{menu}\n//+ probe /\ncy.get('a[href=\"/account\"]').click();"), &["account"]);
}

#[test]
fn a_menu_may_be_made_from_data() {
    let fixture = "//- app/layout.tsx
const ITEMS = [{ href: '/cart', label: 'My basket' }, { href: '/account', label: 'My profile' }];
export default function Layout({ children }) {
  return <body>{ITEMS.map((item) => <a href={item.href}>{item.label}</a>)}{children}</body>;
}
//+ probe /
await page.getByRole('link', { name: 'My basket' }).click();";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[(File("app/cart/page.tsx"), "cart probe"), (File("app/login/page.tsx"), "login")],
    );
}

#[test]
fn a_clicked_link_may_be_made_from_data() {
    let fixture = "//- app/teas/page.tsx
export default function Teas({ teas }) { return teas.map((tea) => <a href={`/teas/${tea.id}`}>{tea.name}</a>); }
//- app/teas/[id]/page.tsx
export default function Tea() { return <article />; }
//+ probe /teas
await page.getByRole('link', { name: 'Silver Needle' }).click();";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("app/teas/[id]/page.tsx"), "probe")]);
}

#[test]
fn a_submitted_form_reaches_its_action() {
    let home = "//- app/page.tsx
export default function Home() { return <form action='/cart'><input name='q' /><button>Find my order</button></form>; }
//+ probe /";
    check_probe(
        PLAYWRIGHT,
        &format!("{home}\nawait page.getByRole('button', {{ name: 'Find my order' }}).click();"),
        &["cart"],
    );
    check_probe(PLAYWRIGHT, &format!("{home}\nawait page.locator('[name=q]').press('Enter');"), &["cart"]);
}

#[test]
fn a_clicked_handler_reaches_where_it_navigates() {
    let fixture = "//- app/page.tsx
import { useRouter } from 'next/navigation';
export default function Home() {
  const router = useRouter();
  const buy = async () => { await save(); router.push('/cart'); };
  return <button data-testid='buy-now' onClick={buy} />;
}
//+ probe /
await page.getByTestId('buy-now').click();";
    check_probe(PLAYWRIGHT, fixture, &["cart"]);
}

#[test]
fn redirects_and_guards_are_followed() {
    let fixture = "//- app/old/page.tsx
import { redirect } from 'next/navigation';
export default function Old() { redirect('/orders'); }
//- app/orders/page.tsx
import { requireUser } from '@/lib/guard';
export default async function Orders() { await requireUser(); return <table />; }
//- lib/guard.ts
import { redirect } from 'next/navigation';
export async function requireUser() { if (!(await session())) redirect('/login'); }
//+ probe /old";
    check_probe(PLAYWRIGHT, fixture, &["login"]);
}

#[test]
fn a_redirect_of_the_middleware_is_followed() {
    let fixture = "//- middleware.ts
import { NextResponse } from 'next/server';
export function middleware(request) { return NextResponse.redirect(new URL('/login', request.url)); }
export const config = { matcher: ['/orders'] };
//- app/orders/page.tsx
export default function Orders() { return <table />; }
//+ probe /orders";
    let repo = app(&[PLAYWRIGHT, NEXT, fixture]);
    let answer = answer(&repo, File("app/login/page.tsx"));
    assert!(column(&answer["impacted"], "spec").contains(&"e2e/probe.spec.ts"), "{}", answer["run"]);
}

#[test]
fn a_redirect_of_the_build_config_is_followed() {
    let fixture = "//- next.config.js
module.exports = { async redirects() { return [{ source: '/basket', destination: '/cart', permanent: true }]; } };
//+ probe /basket";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("app/cart/page.tsx"), "cart probe")]);
}

#[test]
fn screens_that_enter_a_cycle_at_different_places_each_have_all_of_it() {
    let page = |name: &str, part: &str| {
        format!("//- app/{name}/page.tsx\nimport {{ {part} }} from '@/lib/tree';\nexport default () => <{part} />;")
    };
    let tree = "//- lib/tree.tsx
export const Leaf = () => <a href='/login'>Sign in first</a>;
export const Trunk = () => <><Leaf /><Bough /></>;
export const Bough = () => <Twig />;
export const Twig = () => <Trunk />;";
    let click =
        |name: &str| format!("//+ {name} /{name}\nawait page.getByRole('link', {{ name: 'Sign in first' }}).click();");
    let names = ["a", "b", "c", "d"];
    let pages = names
        .iter()
        .zip(["Trunk", "Bough", "Twig", "Bough"])
        .map(|(name, part)| page(name, part) + "\n" + &click(name));
    let revision = super::memory::Revision::new(super::fixture::files(&[
        PLAYWRIGHT,
        NEXT,
        tree,
        &Vec::from_iter(pages).join("\n"),
    ]));
    for (footprint, walked) in revision.model.reach.walks.all() {
        let reached = Vec::from_iter(walked.arrivals.keys().map(|route| route.path()));
        if let Some(name) = names.iter().find(|name| footprint.file.path() == format!("e2e/{name}.spec.ts")) {
            assert_eq!((reached, walked.doubts.len()), (vec![format!("/{name}"), "/login".to_owned()], 0));
        }
    }
}

#[test]
fn a_url_that_is_looked_for_may_end_at_its_slash() {
    let orders = "//- app/orders/page.tsx
export default () => <h1 />;
//- app/orders/[id]/page.tsx
export default () => <h2 />;
//+ orders /orders";
    let link = |path: &str| format!("//+ menu /\nawait page.locator('a[href*=\"{path}\"]').click();");
    check(&[PLAYWRIGHT, NEXT, &link("/cart/")], &[(File("app/cart/page.tsx"), "cart menu")]);
    check(&[PLAYWRIGHT, NEXT, orders, &link("/orders/")], &[(File("app/orders/page.tsx"), "orders")]);
    let rest = "//- app/[...rest]/page.tsx\nexport default () => <h3 />;\n//+ rest /a/b
//+ below /\nawait page.waitForURL('**/cart/*');";
    check(&[PLAYWRIGHT, NEXT, rest], &[(File("app/[...rest]/page.tsx"), "below rest")]);
}

#[test]
fn a_visits_url_may_be_joined_with_concat() {
    let spec = "//+ joined\nawait page.goto('/cart'.concat('?id=', process.env.CART));";
    check(
        &[PLAYWRIGHT, NEXT, spec],
        &[(File("app/cart/page.tsx"), "cart joined"), (File("app/login/page.tsx"), "login")],
    );
}

#[test]
fn a_fixture_that_ceases_to_be_automatic_reaches_the_specs_that_got_it() {
    let fixture = "//- e2e/fixtures.ts
import { test as base } from '@playwright/test';
export const test = base.extend({ user: [async ({}, use) => use(1), { auto: true }] });
//- e2e/probe.spec.ts
import { test } from './fixtures';
test('works', async ({ page }) => { await page.goto('/'); });";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("e2e/fixtures.ts", "auto: true", "auto: false"), "probe")]);
}
