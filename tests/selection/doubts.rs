//! What is not known of a URL, a redirect or a click widens the answer, as little as the rest allows.

use super::fixture::Change::{Edit, File};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, answer, app, check, check_probe, package};

const EVERY_SCREEN: [&str; 3] = ["account", "cart", "login"];
const NOT_FOUND: &str = "//- app/not-found.tsx\nexport default () => <p>Nothing is here</p>;";
const MENU: &str = "//- app/layout.tsx
const MENU = [{ label: 'cart_title', href: '/cart' }, { label: 'login_title', href: '/login' }];
export default () => MENU.map((item) => <a href={item.href}>{t(item.label)}</a>);";

#[test]
fn a_doubt_points_at_the_caller_that_holds_the_unknown() {
    let fixture = "//- e2e/open.ts
export const open = (page, { to }) => page.goto(to);
//+ probe
import { open } from './open';
await open(page, { to: process.env.TARGET });";
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, fixture]), File("app/cart/page.tsx"));
    let reason = &answer["impacted"][1]["reasons"][0];
    assert_eq!((&reason["signal"], &reason["at"]), (&"doubt".into(), &"e2e/probe.spec.ts:5".into()), "{answer:#}");
    assert!(answer["review"]["unknowns"].to_string().contains("e2e/probe.spec.ts:5 visits a URL that is computed"));
}

#[test]
fn a_not_found_page_does_not_account_for_a_visit() {
    check_probe(PLAYWRIGHT, &format!("{NOT_FOUND}\n//+ probe /korb"), &EVERY_SCREEN);
    check_probe(PLAYWRIGHT, &format!("{NOT_FOUND}\n//+ probe /does-not-exist"), &[]);
    let sees_it = "await expect(page.getByText('Nothing is here')).toBeVisible();";
    check_probe(PLAYWRIGHT, &format!("{NOT_FOUND}\n//+ probe /korb\n{sees_it}"), &[]);
}

#[test]
fn a_rest_page_accounts_for_a_visit_unless_middleware_may_rewrite_it() {
    let rest = "//- app/[...slug]/page.tsx\nexport default () => <p />;\n//+ probe /korb";
    check_probe(PLAYWRIGHT, rest, &[]);
    check_probe(PLAYWRIGHT, &format!("{rest}\n//- middleware.ts\nexport default createMiddleware();"), &EVERY_SCREEN);
}

#[test]
fn every_value_of_a_rewrites_target_counts() {
    let kinds = ["item", "maker", "guide", "offer", "store", "blog"];
    let branches: String = kinds.iter().map(|kind| format!("if (is('{kind}')) to = `/{kind}/${{id}}`;\n")).collect();
    let pages: String =
        kinds.iter().map(|kind| format!("//- app/{kind}/[id]/page.tsx\nexport default () => <p />;\n")).collect();
    let middleware = format!(
        "//- middleware.ts\nexport function middleware({{ id }}) {{ let to = fetch(CMS);\n{branches}return rewrite(new URL(to)); }}"
    );
    check(
        &[PLAYWRIGHT, NEXT, NOT_FOUND, &pages, &middleware, "//+ probe /blue-teapot"],
        &[
            (File("app/item/[id]/page.tsx"), "probe"),
            (File("app/blog/[id]/page.tsx"), "probe"),
            (File("app/cart/page.tsx"), "cart"),
        ],
    );
}

#[test]
fn a_rewrite_to_a_record_counts_only_for_a_url_that_may_be_that_records() {
    let fixture = "//- middleware.ts
export async function middleware(request) {
  const { id, moved } = await fetch(`https://cms.example/routes?path=${request.url}`);
  if (moved) return redirect(new URL(moved));
  return rewrite(new URL(isItem(id) ? `/item/${id}` : `/maker/${id}`));
}
//- app/item/[id]/page.tsx
export default () => <p data-testid='item-price' />;
//- app/maker/[id]/page.tsx
export default () => <p />;
//- app/offers/page.tsx
export default ({ best }) => <a href={best.path}>See the best offer</a>;
//- app/lucky/page.tsx
export default ({ any }) => <button onClick={() => router.push(any.path)}>Surprise me</button>;
//+ unknown /blue-teapot
//+ priced /blue-teapot\nawait page.getByTestId('item-price').waitFor();
//+ looks /offers
//+ follows /offers\nawait page.getByRole('link', { name: 'See the best offer' }).click();
//+ lucky /lucky\nawait page.getByRole('button', { name: 'Surprise me' }).click();
//+ named /cart\nawait page.getByRole('link', { name: 'Blue teapot' }).click();";
    check(
        &[PLAYWRIGHT, NEXT, NOT_FOUND, fixture],
        &[
            (File("app/item/[id]/page.tsx"), "follows lucky named priced unknown"),
            (File("app/maker/[id]/page.tsx"), "follows lucky named unknown"),
        ],
    );
}

#[test]
fn a_request_object_keeps_its_url() {
    let fixture = "//- app/api/orders/route.ts\nexport const POST = () => 1;
//- app/api/people/route.ts\nexport const POST = () => 2;
//+ orders\nawait fetch(new Request('http://localhost:3000/api/orders', { method: 'POST' }));
//+ people\nawait request.post('/api/people');";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[(File("app/api/orders/route.ts"), "orders"), (File("app/api/people/route.ts"), "people")],
    );
}

#[test]
fn the_next_steps_say_where_a_computed_visit_landed() {
    let visit = "//+ probe\nawait page.goto(process.env.TARGET);";
    let finds = "await expect(page.getByTestId('cart-lines')).toBeVisible();";
    check_probe(PLAYWRIGHT, &format!("{visit}\n{finds}"), &["cart"]);
    check_probe(PLAYWRIGHT, &format!("{visit}\nawait page.waitForURL('/cart');"), &["cart"]);
    check_probe(CYPRESS, "//+ probe\ncy.visit(Cypress.env('to')); cy.get('[data-testid=cart-lines]');", &["cart"]);
    // After a click or before the visit, they say nothing of it.
    check_probe(PLAYWRIGHT, &format!("{visit}\nawait page.getByText('Go on').click();\n{finds}"), &EVERY_SCREEN);
    check_probe(PLAYWRIGHT, &format!("//+ probe /cart\n{finds}\nawait page.goto(process.env.TARGET);"), &EVERY_SCREEN);
    let forwards = "//- app/login/page.tsx\nexport default () => redirect('/cart');";
    check(&[PLAYWRIGHT, NEXT, forwards, visit, finds], &[(File("app/login/page.tsx"), "login probe")]);
}

#[test]
fn an_id_fills_one_parameter_and_an_origin_is_the_root() {
    let page = "//- app/[shop]/page.tsx\nexport default () => <p />;\n//+ probe";
    check_probe(PLAYWRIGHT, &format!("{page}\nawait page.goto(`/${{process.env.SHOP_ID}}`);"), &[]);
    check_probe(PLAYWRIGHT, &format!("{page}\nawait page.goto(`/${{process.env.START}}`);"), &EVERY_SCREEN);
    check_probe(PLAYWRIGHT, "//+ probe\nawait page.goto(process.env.BASE_URL);", &[]);
}

#[test]
fn a_link_from_a_mail_goes_where_mail_code_links_to() {
    let mail = "//- app/api/invite/route.ts
export const POST = ({ token }) => send({ text: `Open ${process.env.ORIGIN}/account?token=${token} to join` });";
    let probe = "//+ probe\nconst { link } = await readLastEmail();\nawait page.goto(link);";
    check_probe(PLAYWRIGHT, &format!("{mail}\n{probe}"), &["account"]);
    check_probe(PLAYWRIGHT, &format!("{mail}\n//+ probe\nawait page.goto(await pick());"), &EVERY_SCREEN);
}

#[test]
fn a_computed_redirect_leads_to_what_the_code_around_it_names() {
    let home = |code: &str| format!("//- app/page.tsx\n{code}\n//- e2e/home.spec.ts\n\n//+ probe /");
    let built = "const target = () => new URL(`${origin()}/cart`);
export default () => { const url = target(); redirect(`${url.pathname}?${url.search}`); };";
    check_probe(PLAYWRIGHT, &home(built), &["cart"]);
    let passed = "const leave = (to) => redirect(to);\nexport default () => <p>Bye{leave('/account')}</p>;";
    check_probe(PLAYWRIGHT, &home(passed), &["account"]);
    let table = "const TO = { a: '/cart', b: '/login' };\nexport default ({ key }) => redirect(TO[key]);";
    check_probe(PLAYWRIGHT, &home(table), &["cart", "login"]);
    let open = "//- app/go/page.tsx\nexport default ({ to }) => redirect(to);";
    check_probe(PLAYWRIGHT, &format!("{open}\n//+ probe /go"), &EVERY_SCREEN);
    check_probe(PLAYWRIGHT, &format!("{open}\n//+ probe /go?to=%2Fcart"), &["cart"]);
}

#[test]
fn a_navigation_may_lie_deep_behind_a_button() {
    let fixture = "//- app/shop/page.tsx
const leave = () => router.push('/cart');
const finish = () => leave();
const save = () => finish();
const submit = () => save();
export default () => <button onClick={submit}>Order now</button>;";
    check_probe(
        PLAYWRIGHT,
        &format!("{fixture}\n//+ probe /shop\nawait page.getByText('Order now').click();"),
        &["cart"],
    );
    check_probe(PLAYWRIGHT, &format!("{fixture}\n//+ probe /shop"), &[]);
}

#[test]
fn a_link_whose_name_is_computed_may_be_any_in_sight() {
    let click = |name: &str| format!("{MENU}\n//+ probe /\nawait page.getByRole('link', {{ name: {name} }}).click();");
    check_probe(PLAYWRIGHT, &click("process.env.LABEL"), &["cart", "login"]);
    check_probe(PLAYWRIGHT, &click("i18next.t('cart_title')"), &["cart"]);
    check_probe(PLAYWRIGHT, &click("i18next.t('menu:cart_page')"), &["cart", "login"]);
    check_probe(PLAYWRIGHT, &format!("{}\nawait page.waitForURL('/login');", click("process.env.LABEL")), &["login"]);
}

#[test]
fn a_role_that_is_joined_to_a_name_is_the_same_link() {
    let click =
        |name: &str| format!("{MENU}\n//+ probe /\nawait page.getByText({name}).and(page.getByRole('link')).click();");
    check_probe(PLAYWRIGHT, &click("i18next.t('cart_title')"), &["cart"]);
    check_probe(PLAYWRIGHT, &click("i18next.t('menu:cart_page')"), &["cart", "login"]);
    check_probe(PLAYWRIGHT, &click("process.env.LABEL"), &["cart", "login"]);
}

#[test]
fn the_next_steps_say_which_link_of_a_class_was_clicked() {
    let page = "//- app/shop/page.tsx
export default () => <p><a className='primary' href='/cart'>A</a><a className='primary' href='/login'>B</a></p>;
//+ probe /shop";
    let (click, finds) = ("await page.locator('.primary').click();", "await page.getByTestId('cart-lines').hover();");
    check_probe(PLAYWRIGHT, &format!("{page}\n{click}\n{finds}"), &["cart"]);
    check_probe(PLAYWRIGHT, &format!("{page}\n{click}"), &["cart", "login"]);
    check_probe(PLAYWRIGHT, &format!("{page}\n{click}\n{finds}\nawait page.goBack();\n{click}"), &["cart", "login"]);
    check_probe(PLAYWRIGHT, &format!("{page}\n{click}\nawait page.goBack();\n{finds}"), &["cart", "login"]);
    let forwards = "//- app/login/page.tsx\nexport default () => redirect('/cart');";
    check(&[PLAYWRIGHT, NEXT, forwards, page, click, finds], &[(File("app/login/page.tsx"), "login probe")]);
}

#[test]
fn only_an_event_that_activates_is_a_click() {
    let links = "//- app/layout.tsx\nexport default () => [{ href: '/cart' }].map((item) => <a href={item.href} />);";
    let fires =
        |event: &str| format!("{links}\n//+ probe /\ncy.focused().then((field) => cy.wrap(field).trigger('{event}'));");
    check_probe(CYPRESS, &fires("input"), &[]);
    check_probe(CYPRESS, &fires("click"), &["cart"]);
}

#[test]
fn the_enter_key_sends_a_form() {
    let form = "//- app/find/page.tsx\nconst go = () => router.push('/cart');
const Term = () => <input id='term' />;\nexport default () => <form onSubmit={go}>Find<Term /></form>;";
    check_probe(CYPRESS, &format!("{form}\n//+ probe /find\ncy.get('#term').type('tea{{enter}}');"), &["cart"]);
    check_probe(CYPRESS, &format!("{form}\n//+ probe /find\ncy.get('#term').type('tea');"), &[]);
    let fills = "await page.fill('#term', 'tea');\nawait page.keyboard.press('Enter');";
    check_probe(PLAYWRIGHT, &format!("{form}\n//+ probe /find\n{fills}"), &["cart"]);
    for (runner, steps) in [
        (CYPRESS, "cy.get('#term').type('tea');\ncy.get('form button[type=submit]').click();"),
        (PLAYWRIGHT, "await page.fill('#term', 'tea');\nawait page.click('[type=\"submit\"]');"),
        (
            PLAYWRIGHT,
            "const send = page.locator('button[type=submit]');\nawait page.fill('#term', 'a');\nawait send.click();",
        ),
    ] {
        check_probe(runner, &format!("{form}\n//+ probe /find\n{steps}"), &["cart"]);
    }
}

#[test]
fn a_submit_button_is_no_link_once_a_field_shows_its_form() {
    let home = "//- app/page.tsx
export default () => <form><input id='term' /><button type='submit' /><a href='/cart'>{label}</a></form>;";
    let sends = "cy.get('button[type=submit]').click();";
    check_probe(CYPRESS, &format!("{home}\n//+ probe /\ncy.get('#term').type('tea');\n{sends}"), &[]);
}

#[test]
fn what_is_found_by_its_kind_alone_may_be_any_link() {
    let home = "//- app/page.tsx\nexport default () => <ul><li><a href='/cart'>{label}</a></li></ul>;";
    let probe = |steps: &str, screens| check_probe(PLAYWRIGHT, &format!("{home}\n//+ probe /\n{steps}"), screens);
    for found in ["getByRole('listitem')", "locator('tbody tr')", "locator('[role=link]')", "locator('a[href^=\"/\"]')"]
    {
        probe(&format!("await page.{found}.first().click();"), &["cart"]);
    }
    probe("await page.keyboard.press('Tab');\nawait page.keyboard.press('Enter');", &["cart"]);
    probe("await page.getByRole('checkbox').click();", &[]);
    probe("await page.click('input[type=checkbox] >> nth=0');", &[]);
    probe("await page.getByRole('listitem').hover();", &[]);
}

#[test]
fn a_nameless_control_may_set_off_any_navigation_of_its_screen() {
    let home = "//- parts/Next.tsx
export const Next = () => <form onSubmit={() => router.push('/cart')}><select /><button type='submit' /></form>;
//- app/page.tsx\nimport { Next } from '@/parts/Next';\nexport default () => <Next />;
//- app/login/page.tsx\nexport default () => <input id='name' />;";
    let probe = |steps: &str, screens| check_probe(PLAYWRIGHT, &format!("{home}\n//+ probe /\n{steps}"), screens);
    let sends = "await page.click('button[type=submit]');";
    probe(sends, &["cart"]);
    probe("await page.getByRole('button').click();", &["cart"]);
    probe("await page.locator('select').selectOption('1');", &["cart"]);
    probe("await page.click('button >> nth=1');", &["cart"]);
    probe("await page.getByRole('combobox').click();", &[]);
    probe("await expect(page.getByRole('button')).toBeVisible();", &[]);
    let elsewhere = "await page.goto('/login');\nawait page.fill('#name', 'A');\nawait page.goto('/');";
    probe(&format!("{elsewhere}\n{sends}"), &["cart", "login"]);
}

#[test]
fn a_visit_may_be_put_together_from_the_apps_address_or_the_open_screen() {
    let probe = |steps: &str, screens| check_probe(PLAYWRIGHT, &format!("//+ probe /\n{steps}"), screens);
    probe("await page.goto(`${env.E2E_TARGET_URL}${'/cart'.substring(1)}`);", &["cart"]);
    probe("await page.goto(env.E2E_TARGET_URL);", &[]);
    probe("await page.goto(found.targetUrl);", &EVERY_SCREEN);
    let again = |edit: &str| format!("const url = new URL(page.url());\n{edit}\nawait page.goto(url.toString());");
    probe(&again("url.searchParams.set('page', '2');"), &[]);
    probe(&again("url.pathname = '/cart';"), &["cart"]);
    probe(&again("url.pathname = found.path;"), &EVERY_SCREEN);
}

#[test]
fn text_that_no_reached_screen_has_puts_all_its_owners_in_doubt() {
    let page =
        |name: &&str| format!("//- app/{name}/page.tsx\nexport default () => <p>Your order was placed today</p>;\n");
    let pages: String = EVERY_SCREEN.iter().map(page).collect();
    let expects = |text: &str| format!("{pages}//+ probe /\nawait expect(page.getByText('{text}')).toBeVisible();");
    check_probe(PLAYWRIGHT, &expects("order was placed"), &EVERY_SCREEN);
    check_probe(PLAYWRIGHT, &expects("Green tea from Uji"), &[]);
}

#[test]
fn steps_that_a_library_takes_may_go_anywhere() {
    check_probe(CYPRESS, "//+ probe /\ncy.prompt(['open the cart']);", &EVERY_SCREEN);
    check_probe(
        PLAYWRIGHT,
        "//+ probe\nimport { ai } from 'agent';\nawait ai('open the cart', { page });",
        &EVERY_SCREEN,
    );
}

#[test]
fn a_computed_request_may_be_for_any_endpoint_unless_its_callers_say() {
    let common = "//- app/api/orders/route.ts\nexport const GET = () => 1;
//- lib/load.ts\nexport const get = (url) => fetch(url);
//- app/account/page.tsx\nimport { get } from '@/lib/load';\nexport default () => <p>{get('/api/orders')}</p>;
//- app/login/page.tsx\nimport { get } from '@/lib/load';\nexport default () => <p>{get('/api/session')}</p>;";
    let orders = File("app/api/orders/route.ts");
    check(&[PLAYWRIGHT, NEXT, common], &[(orders, "account")]);
    let cart = "//- app/cart/page.tsx\nimport { get } from '@/lib/load';\nexport default ({ source }) => <p>{get(source)}</p>;";
    check(&[PLAYWRIGHT, NEXT, common, cart], &[(orders, "account cart"), (File("app/login/page.tsx"), "login")]);
}

#[test]
fn routes_that_are_made_in_a_loop_are_found_by_shape_and_by_name() {
    let fixture = "//- index.html\n<script type='module' src='/src/main.ts'></script>
//- src/main.ts
const routes = [{ path: '/help', component: () => import('./Help.vue') }];
for (const kind of kinds) routes.push(
  { name: `${kind}-list`, path: `/${kind}`, component: () => import(`./${kind}/List.vue`) },
  { name: `${kind}-new`, path: `/${kind}/new`, component: () => import(`./${kind}/Form.vue`) },
);
createRouter({ routes });
//- src/Help.vue\n<template><p /></template>
//- src/teas/List.vue\n<script setup>const create = { name: 'teas-new' };</script><template><Grid :create='create' /></template>
//- src/teas/Form.vue\n<template><form /></template>
//+ help /help\n//+ list /teas\n//+ adds /teas\nawait page.locator('.grid-add').click();";
    check(
        &[PLAYWRIGHT, &package(&["vue"]), fixture],
        &[
            (File("src/teas/Form.vue"), "adds"),
            (File("src/teas/List.vue"), "adds list"),
            (File("src/Help.vue"), "help"),
        ],
    );
}

#[test]
fn every_option_of_a_context_is_set_up_for_a_page() {
    let fixture = "//- e2e/users.ts\nexport const admin = () => ({ username: 'a' });
//- e2e/fixtures.ts
import { test as base } from '@playwright/test';
import { admin } from './users';
export const test = base.extend({ httpCredentials: ({}, use) => use(admin()) });
//- e2e/probe.spec.ts\nimport { test } from './fixtures';\ntest('works', ({ page }) => page.goto('/'));";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("e2e/users.ts", "'a'", "'b'"), "probe")]);
}

#[test]
fn a_nameless_link_inside_a_record_is_none_of_the_shells() {
    let app = "//- app/layout.tsx
export default ({ children }) => <body><nav data-testid='menu'><a href='/account'>Your account</a></nav>{children}</body>;
//- app/cart/page.tsx
export default ({ tea }) => <li>{tea}<a href='/login'>Sign in to buy</a></li>;";
    let probe = |around: &str| format!("//+ probe /cart\nawait page{around}.getByRole('link').click();");
    let (account, login) = (File("app/account/page.tsx"), File("app/login/page.tsx"));
    let in_a_record = probe(".getByRole('listitem', { name: 'Assam' })");
    check(&[PLAYWRIGHT, NEXT, app, &in_a_record], &[(account, "account"), (login, "login probe")]);
    for around in ["", ".getByTestId('menu')", ".getByText('Your account')"] {
        check(&[PLAYWRIGHT, NEXT, app, &probe(around)], &[(account, "account probe")]);
    }
}

#[test]
fn a_rewrite_of_every_path_does_not_undo_what_the_next_steps_say() {
    let app = "//- next.config.js
export default { rewrites: () => [{ source: '/:path*', has: [{ type: 'host', value: 'api' }], destination: '/api/:path*' }] };
//- app/api/sweep/[...job]/route.ts
import { Hono } from 'hono';
const app = new Hono().basePath('/api/sweep');
app.use('*', (c, next) => next());
app.get('/old', (c) => c.json({}));
export const GET = handle(app);
//+ sweep
await request.get('/api/sweep/old');
//+ probe
await page.goto(process.env.TARGET);
await expect(page.getByTestId('cart-lines')).toBeVisible();";
    check(
        &[PLAYWRIGHT, NEXT, app],
        &[(File("app/api/sweep/[...job]/route.ts"), "sweep"), (File("app/cart/page.tsx"), "cart probe")],
    );
}

#[test]
fn a_url_that_the_page_has_loaded_or_is_handed_is_no_doubt() {
    let app =
        "//- app/api/stock/route.ts\nexport const GET = () => json(1);\n//+ stock\nawait request.get('/api/stock');";
    for (steps, expected) in [
        ("const url = await page.locator('img').getAttribute('src') ?? '';", "stock"),
        ("const url = await page.locator('a').getAttribute('href');", "probe stock"),
        ("const url = '/api/other';", "stock"),
        ("const url = '/api/stock';", "probe stock"),
    ] {
        let probe = format!("//+ probe /cart\n{steps}\nawait page.evaluate((given) => fetch(given), url);");
        check(&[PLAYWRIGHT, NEXT, app, &probe], &[(File("app/api/stock/route.ts"), expected)]);
    }
}

#[test]
fn a_table_of_endpoints_names_no_screen() {
    for (key, expected) in [("get", &[][..]), ("create", &["cart"])] {
        let page = format!(
            "//- app/go/page.tsx\nconst load = () => new Service({{ {key}: '/cart' }});
export default ({{ to }}) => <p>Bye{{load() && redirect(to)}}</p>;\n//+ probe /go"
        );
        check_probe(PLAYWRIGHT, &page, expected);
    }
}

#[test]
fn a_template_that_is_not_traced_may_link_to_any_path_that_is_a_constant() {
    let fixture = "//- paths.ts
export const paths = { cart: '/cart', pay: '/cart/pay' };
//- server.ts
import { paths } from './paths';
import { pay } from './pay';
import { help } from './help';
const app = express();
app.locals.paths = paths;
app.get(paths.cart, (req, res) => res.status(200).render('cart'));
app.post(paths.pay, pay);
app.get('/help', help);
app.listen(3000);
//- views/cart.njk
<form method='post' action='{{ paths.pay }}'><button>Pay</button></form>
//- pay.ts\nexport const pay = () => 1;
//- help.ts\nexport const help = () => 1;
//+ looks /cart
//+ pays /cart\nawait page.getByRole('button', { name: 'Pay' }).click();
//+ help /help\nawait page.getByRole('button', { name: 'More' }).click();
//+ api\nawait request.post('/cart/pay');";
    check(&[PLAYWRIGHT, &package(&["express"]), fixture], &[(File("pay.ts"), "api pays"), (File("help.ts"), "help")]);
}

#[test]
fn a_link_from_data_may_lead_to_any_records_page() {
    let stories = "//- app/page.tsx
export default ({ cards }) => cards.map((card) => <a href={card.path}>{card.title}</a>);
//- app/stories/[slug]/page.tsx
export default () => <article />;
//- app/orders/[id]/page.tsx
export default () => <section />;
//- app/account/page.tsx
export default ({ id }) => <a href={`/orders/${id}`}>Your last order</a>;
//- app/reset/[token]/page.tsx
export default () => <form />;
//- app/api/reset/route.ts
import { sendMail } from 'postbox';
export const POST = ({ token }) => sendMail({ link: `${process.env.ORIGIN}/reset/${token}` });
//- app/sitemap.ts
export default ({ stories }) => stories.map(({ slug }) => ({ url: `${process.env.ORIGIN}/stories/${slug}` }));
//+ reset /reset/abc
//+ story /stories/oolong
//+ order /orders/1
//+ reader /
await page.getByText('How to brew oolong').click();";
    check(
        &[PLAYWRIGHT, NEXT, stories],
        &[
            (File("app/stories/[slug]/page.tsx"), "reader story"),
            (File("app/orders/[id]/page.tsx"), "order reader"),
            (File("app/reset/[token]/page.tsx"), "reset"),
        ],
    );
    // Wording that is the app's own goes with the path that its code gives a record.
    let worded = stories.replace("{card.title}", "How to brew oolong");
    check(
        &[PLAYWRIGHT, NEXT, &worded],
        &[(File("app/stories/[slug]/page.tsx"), "reader story"), (File("app/orders/[id]/page.tsx"), "order")],
    );
}
