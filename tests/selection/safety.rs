//! Roundabout ways for a spec to depend on code. The answer may be wide here, but it must hold the spec.

use super::fixture::Change::{self, Delete, Edit, File, Write};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, answer, app, verdict};

const CART: Change = File("app/cart/page.tsx");

/// In each fixture, the spec `probe` depends on the change.
#[track_caller]
fn check(runner: &str, cases: impl IntoIterator<Item = (String, Change<'static>)>) {
    let misses = cases.into_iter().filter_map(|(fixture, change)| {
        let got = verdict(&answer(&app(&[runner, NEXT, &fixture]), change));
        (!got.contains("probe") && !got.starts_with("run-all")).then(|| format!("{change:?} got [{got}] in\n{fixture}"))
    });
    let misses: Vec<_> = misses.collect();
    assert!(misses.is_empty(), "\n{}", misses.join("\n\n"));
}

#[test]
fn playwright_specs_that_open_the_cart() {
    let files = r#"//- e2e/urls.json
{ "basket": "/cart" }"#;
    let steps = [
        "import urls from './urls.json';\nawait page.goto(urls.basket);",
        "const tab = await page.context().newPage(); await tab.goto('/cart');",
        "await page.evaluate(() => { window.location.href = '/cart'; });",
        "for (const [, url] of Object.entries({ basket: '/cart' })) await page.goto(url);",
        "await page.goto(new Map([['basket', '/cart']]).get('basket'));",
        "const urls = ['/login']; urls.push('/cart'); for (let i = 0; i < 2; i++) await page.goto(urls[i]);",
        "const to = { url: '/login' }; to.url = '/cart'; await page.goto(to.url);",
        "let url = '/'; url += 'cart'; await page.goto(url);",
        "await page.goto('/login'.replace('login', 'cart'));",
        "await page.goto(['', 'Cart'].join('/').toLowerCase());",
        "await page.goto(new URL('../cart', 'http://localhost:3000/login/').href);",
        "try { await risky(); } catch { await Promise.all([page.goto('/cart')]); }",
        "await expect(async () => { await page.goto('/cart'); }).toPass();",
        "const go = page.goto.bind(page); await go('/cart');",
        "class Base { open() { return page.goto(this.url); } } class Bag extends Base { get url() { return '/cart'; } }
         await new Bag().open();",
        "class Bag { static URL = '/cart'; static open(tab) { return tab.goto(Bag.URL); } } await Bag.open(page);",
        "const pick = (kind) => { switch (kind) { case 1: return '/login'; default: return '/cart'; } };
         await page.goto(pick(2));",
        "import { tour } from 'some-package';\nawait tour(page, '/cart');",
    ];
    check(PLAYWRIGHT, steps.map(|steps| (format!("{files}\n//+ probe /\n{steps}"), CART)));
}

#[test]
fn cypress_specs_that_open_the_cart() {
    let files = r#"//- cypress/fixtures/urls.json
{ "basket": "/cart" }
//- cypress/support/e2e.ts
Cypress.Commands.addAll({ openBasket() { cy.visit('/cart'); } });
Cypress.Commands.add('open', { prevSubject: true }, (url) => cy.visit(url));
Object.entries({ toBasket: '/cart' }).forEach(([name, url]) => Cypress.Commands.add(name, () => cy.visit(url)));"#;
    let steps = [
        "cy.fixture('urls').then((urls) => cy.visit(urls.basket));",
        "cy.wrap('/cart').as('url'); cy.get('@url').then(cy.visit);",
        "cy.visit(Cypress.env('basket'));",
        "cy.openBasket();",
        "cy.toBasket();",
        "cy.wrap('/cart').open();",
        "Cypress._.each(['/cart'], (url) => cy.visit(url));",
        "cy.window().then((win) => win.location.assign('/cart'));",
        "cy.location().should((at) => expect(at.pathname).to.eq('/cart'));",
        "cy.url().should('match', /cart$/);",
    ];
    check(CYPRESS, steps.map(|steps| (format!("{files}\n//+ probe /\n{steps}"), CART)));
}

#[test]
fn clicks_that_lead_to_the_cart() {
    let files = "//- parts/nav.tsx
export const ROUTES = { basket: () => '/cart' };
export const Item = ({ target, children }) => <a href={target}>{children}</a>;
export const useBasket = () => { const router = useRouter(); return () => router.push('/cart'); };
export async function add() { 'use server'; redirect('/cart'); }";
    let by_text = "getByText('Open my basket').click()";
    let cases = [
        ("<a href='/cart'><span><b>Open my basket</b></span></a>", by_text),
        ("<Item target='/cart'>Open my basket</Item>", by_text),
        ("<a href={ROUTES.basket()}>Open my basket</a>", by_text),
        ("<Link href={{ pathname: '/cart' }}>Open my basket</Link>", by_text),
        ("<a href='cart'>Open my basket</a>", by_text),
        ("<button onClick={useBasket()}>Open my basket</button>", by_text),
        ("<button onClick={() => window.open('/cart')}>Open my basket</button>", by_text),
        ("<form action={add}><button>Open my basket</button></form>", by_text),
        ("<nav><a href='/cart'><svg /></a></nav>", "locator('nav a').first().click()"),
        ("<a href='/cart'><img alt='Open my basket' /></a>", "getByRole('link', { name: 'Open my basket' }).click()"),
        ("<li data-testid='bag'><a href='/cart'>Go</a></li>", "getByTestId('bag').getByRole('link').click()"),
        ("<a href='/cart'>Open my basket</a>", "getByText('Open my basket').press('Enter')"),
        ("<a id='bag' href='/cart' />", "click('#bag')"),
        ("<iframe src='/cart' />", "frameLocator('iframe').locator('h1').waitFor()"),
    ];
    let fixture = |(markup, step)| {
        format!(
            "{files}\n//- app/page.tsx\nimport {{ Menu }} from '@/parts/Menu';\nexport default () => <Menu />;
//- parts/Menu.tsx\nimport {{ Item, ROUTES, add, useBasket }} from './nav';\nexport const Menu = () => {markup};
//+ probe /\nawait page.{step};"
        )
    };
    check(PLAYWRIGHT, cases.map(|case| (fixture(case), CART)));
}

#[test]
fn members_and_state_that_the_cart_uses() {
    let cases = [
        ("export const lib = { a() { return 111; }, b() { return this.a(); } };", "lib.b()"),
        ("export const lib = { a: () => 111, b: () => 2 };", "lib[name]()"),
        ("export const lib = { a: () => 111, b: () => 2 };", "Object.values(lib)"),
        ("const base = { a: () => 111 };\nexport const lib = { ...base, b: 2 };", "lib.a()"),
        ("class L { #a() { return 111; } b() { return this.#a(); } }\nexport const lib = new L();", "lib.b()"),
        (
            "class A { b() { return this.a(); } }
class L extends A { a() { return 111; } }\nexport const lib = new L();",
            "lib.b()",
        ),
        ("class L { a() { return 111; } }\nexport const lib = () => new L();", "lib().a()"),
        ("export class lib { a() { return 111; } }", "show(new lib())"),
        ("export const lib = () => null;\nlib.Head = () => 111;", "<lib.Head />"),
        ("export enum lib { A = 111, B }", "lib.B"),
        ("export namespace lib { export const a = 111; }", "lib.a"),
        ("export const { lib, other } = make(111);", "lib"),
        ("export const lib = new Map();\nconst unused = lib.set('a', 111);", "lib.get('a')"),
        ("export let lib = 1;\nfunction start() { lib = 111; }\nstart();", "lib"),
        ("export const lib = axios.create();\nlib.interceptors.request.use(() => 111);", "lib.get(url)"),
        ("export const lib = make();\nexport const plugin = lib.register(() => 111);", "lib.run()"),
        ("export function lib(a = fallback()) { return a; }\nfunction fallback() { return 111; }", "lib()"),
        ("const gap = 111;\nexport const lib = styled.b`margin: ${gap}px`;", "lib"),
    ];
    let fixture = |(module, value)| {
        format!(
            "//- lib.tsx\n{module}\n//- app/cart/page.tsx\nimport {{ lib }} from '@/lib';
export default ({{ name }}) => <p>{{{value}}}</p>;\n//+ probe /cart"
        )
    };
    check(PLAYWRIGHT, cases.map(|case| (fixture(case), Edit("lib.tsx", "111", "222"))));
}

#[test]
fn calls_from_the_cart_to_a_handler() {
    let calls = [
        "useSWR('/api/orders/7')",
        "new EventSource(`/api/orders/${id}`)",
        "fetch(['/api', 'orders', id].join('/'))",
        "fetch(new URL(`orders/${id}`, API))",
        "call('orders', id)",
        "<img src={`/api/orders/${id}`} />",
        "<form method='post' action='/api/orders/7' />",
        "client.api.orders[':id'].$get({ id })",
    ];
    let fixture = |value| {
        format!(
            "//- app/api/orders/[id]/route.ts\nexport const GET = () => 1;\nexport const POST = () => 2;
//- lib.ts\nexport const call = (kind, id) => fetch(`/api/${{kind}}/${{id}}`);
//- app/cart/page.tsx\nimport {{ call }} from '@/lib';\nexport default ({{ id }}) => <p>{{{value}}}</p>;
//+ orders\nawait request.get('/api/orders/1');\n//+ probe /cart"
        )
    };
    check(PLAYWRIGHT, calls.map(|call| (fixture(call), File("app/api/orders/[id]/route.ts"))));
}

#[test]
fn changes_that_no_import_shows() {
    let view = "export default () => <p />;";
    let shadowed = "//- lib/tax/index.ts\nexport const tax = 1;
//- app/cart/page.tsx\nimport { tax } from '@/lib/tax';\nexport default () => <p>{tax}</p>;";
    let teas = format!("//- app/teas/[id]/page.tsx\n{view}\n//+ tea /teas/1");
    let rewrite = "//- next.config.js
module.exports = { rewrites: async () => [{ source: '/bag/:rest*', destination: '/cart/:rest*' }] };";
    let metadata = format!("//- app/cart/page.tsx\nexport const metadata = {{ title: 111 }};\n{view}");
    let cases = [
        (shadowed, "/cart", Write("lib/tax.ts", "export const tax = 2;")),
        (&teas, "/teas/new", Write("app/teas/new/page.tsx", view)),
        (&format!("{teas}\n//- app/teas/new/page.tsx\n{view}"), "/teas/new", Delete("app/teas/new/page.tsx")),
        (&teas, "/teas/a%20b", File("app/teas/[id]/page.tsx")),
        ("", "/cart", Write("app/cart/layout.tsx", view)),
        ("", "/cart", Write("app/cart/error.tsx", view)),
        ("", "/no/such/page", Write("app/not-found.tsx", view)),
        ("", "/cart", Write(".env", "TAX=2")),
        ("", "/cart", Write("postcss.config.js", "module.exports = {};")),
        ("", "/cart", Write("prisma/migrations/1/migration.sql", "drop table lines;")),
        (rewrite, "/bag", CART),
        (&metadata, "/cart", Edit("app/cart/page.tsx", "111", "222")),
    ];
    check(PLAYWRIGHT, cases.map(|(files, url, change)| (format!("{files}\n//+ probe {url}"), change)));
}

#[test]
fn test_code_that_runs_uncalled() {
    let cases = [
        ("test.beforeEach(({ page }) => page.waitForTimeout(111));", "import './shared';"),
        ("expect.extend({ toBeCheap: () => 111 });", "import './shared';\nexpect(1).toBeCheap();"),
        ("export const each = (run) => run(111);", "import { each } from './shared';\neach(() => {});"),
        ("export const users = { ada: 111, bob: 2 };", "import { users } from './shared';\nconsole.log(users);"),
        ("export class Bag { size = 111; open() {} }", "import { Bag } from './shared';\nnew Bag().open();"),
        ("export class Bag { open() { return 111; } }", "import { Bag } from './shared';\nretry(new Bag());"),
        ("export const seed = () => 111;", "const { seed } = await import('./shared'); seed();"),
        ("console.log(111);", "execSync('npx tsx e2e/shared.ts');"),
    ];
    let fixture = |(shared, steps)| {
        format!("//- e2e/shared.ts\nimport {{ expect, test }} from '@playwright/test';\n{shared}\n//+ probe /\n{steps}")
    };
    check(PLAYWRIGHT, cases.map(|case| (fixture(case), Edit("e2e/shared.ts", "111", "222"))));
}
