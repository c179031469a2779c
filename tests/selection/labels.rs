//! A link is known by its label, wherever either of the two is written.

use super::fixture::Change::File;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, check, check_probe, package};

const PARTS: &str = "//- lib/parts.tsx
export const LABELS = { open: 'Open basket', other: 'Something else' };
export const paths = { shop: { cart: '/cart', login: '/login' } };
export const ToCart = ({ children, ...rest }) => <Link {...rest} href='/cart'>{children}</Link>;
export const Titled = ({ label }) => <a href='/cart'>{label}</a>;
export const Bag = ({ testId = 'bag' }) => <a href='/cart' data-testid={testId}>Open</a>;
export const Links = () => <><a href='/cart'>Open basket</a><a href='/account'>Addresses</a></>;
export const Pay = () => { const router = useRouter(); return <button onClick={() => router.push('/cart')}>Pay</button>; };";

/// The home page has this body, and the probe clicks there.
#[track_caller]
fn check_click(body: &str, locator: &str, screens: &[&str]) {
    let app = format!(
        "{PARTS}\n//- app/page.tsx\nimport {{ Bag, LABELS, Links, Pay, Titled, ToCart, paths }} from '@/lib/parts';
export default () => {{ {body} }};\n//+ probe /\nawait page.{locator}.click();"
    );
    check_probe(PLAYWRIGHT, &app, screens);
}

#[test]
fn a_label_may_be_kept_in_a_constant_a_variable_or_a_default() {
    let links = "return <><a href='/cart'>{LABELS.open}</a><a href='/login'>{LABELS.other}</a></>;";
    check_click(links, "getByText('Open basket')", &["cart"]);
    for more in ["color='primary'>", "title='See it'>", "><b>New</b>"] {
        check_click(
            &format!("return <a href='/cart' {more}{{LABELS.open}}</a>;"),
            "getByText('Open basket')",
            &["cart"],
        );
    }
    let kept = "const content = <b data-testid='bag'>Open basket</b>; return <a href='/cart'>{content}</a>;";
    check_click(kept, "getByTestId('bag')", &["cart"]);
    check_click(kept, "getByText('Open basket')", &["cart"]);
    check_click("return <Bag />;", "getByTestId('bag')", &["cart"]);
}

#[test]
fn a_target_may_be_kept_in_a_wrapper_or_a_property() {
    for body in [
        "return <ToCart data-testid='go'>Open</ToCart>;",
        "return <Button render={<Link href='/cart' />} data-testid='go'>Open</Button>;",
    ] {
        check_click(body, "getByTestId('go')", &["cart"]);
    }
}

#[test]
fn what_has_no_name_is_known_by_what_is_around_it() {
    let pay = "return <div data-testid='box'><Pay /></div>;";
    check_click(pay, "getByTestId('box').getByRole('button')", &["cart"]);
    check_click(pay, "getByTestId('box').getByRole('checkbox')", &[]);
    let own = "return <p data-testid='box'><a href='/cart'>Basket</a><a href='/account'>Addresses</a></p>;";
    for body in [own, "return <p data-testid='box'><Links /></p>;"] {
        check_click(body, "locator('[data-testid=box] a').first()", &["account", "cart"]);
    }
}

#[test]
fn an_id_on_a_component_or_on_a_box_around_one_names_its_link_or_button() {
    for (markup, screens) in [
        ("<Pay data-testid='go' />", &["cart"][..]),
        ("<Bag data-testid='go' />", &["cart"]),
        ("<div data-testid='go'><h2>Today</h2><p><Pay /></p></div>", &["cart"]),
        ("<div data-testid='go'><Bag /></div>", &["cart"]),
        ("<div data-testid='go'>{ok && <Pay />}</div>", &["cart"]),
        ("<div data-testid='go'><Icon />{ok ? <Bag /> : null}</div>", &["cart"]),
        ("<Box data-testid='go'><Tooltip><Pay /></Tooltip></Box>", &["cart"]),
        ("<div data-testid='go'><Pay><Icon /><Icon /><Icon /><Icon /></Pay></div>", &["cart"]),
        ("<div data-testid='go'>{rows.map((row) => <Pay key={row} />)}</div>", &["cart"]),
        ("<div data-testid='go'><Chip /><Chip /><Chip /><Pay /></div>", &[]),
        ("<Chip data-testid='go' /><Pay /><Bag />", &[]),
        ("<button data-testid='go'>Sort</button><Pay /><Bag />", &[]),
    ] {
        check_click(&format!("return <main>{markup}</main>;"), "getByTestId('go')", screens);
    }
}

#[test]
fn such_a_component_may_be_wrapped_be_renamed_or_navigate_through_a_hook() {
    for (name, file) in [
        ("Pay", "const Inside = () => <a href='/cart'>Go on</a>;\nexport default memo(Inside);"),
        ("PayButton", "export default () => <a href='/cart'>Go on</a>;"),
        (
            "Pay",
            "const useGo = () => () => router.push('/cart');\nexport default () => <p onClick={useGo()}>Go on</p>;",
        ),
    ] {
        let app = format!(
            "//- lib/pay.tsx\n{file}\n//- app/page.tsx\nimport {name} from '@/lib/pay';
export default () => <{name} data-testid='go' />;\n//+ probe /\nawait page.getByTestId('go').click();"
        );
        check_probe(PLAYWRIGHT, &app, &["cart"]);
    }
}

#[test]
fn angular_may_keep_the_pieces_of_a_path_in_a_field() {
    let home = |pieces: &str| {
        format!(
            "//- app/page.tsx\nimport {{ Component }} from '@angular/core';
@Component({{ template: `<a [routerLink]='target'>Open basket</a>` }})
export default class Home {{ target = {pieces}; }}
//+ probe /\nawait page.getByText('Open basket').click();"
        )
    };
    check_probe(PLAYWRIGHT, &home("['/', 'cart']"), &["cart"]);
    check_probe(PLAYWRIGHT, &home("['/', 'help']"), &[]);
}

#[test]
fn a_pipe_hands_a_path_on() {
    let home = "//- app/page.tsx
@Component({ template: `<a [routerLink]=\"['/cart' | localized]\">Open basket</a>` })
export default class Home {}
//+ probe /\nawait page.getByText('Open basket').click();";
    check(&[PLAYWRIGHT, NEXT, home], &[(File("app/cart/page.tsx"), "cart probe")]);
}

#[test]
fn nuxts_pages_have_names() {
    for target in ["{ name: 'teas-id', params }", "{ name: 'tea' }", "{ name: '/teas/[id]' }", "localePath('teas-id')"]
    {
        let app = format!(
            "//- pages/index.vue\n<template><NuxtLink :to=\"{target}\">Our best</NuxtLink></template>
//- pages/teas/[id].vue\n<script setup>definePageMeta({{ name: 'tea' }});</script><template><p /></template>
//- pages/teas/index.vue\n<template><p /></template>
//+ tea /teas/1\n//+ list /teas\n//+ probe /\nawait page.getByText('Our best').click();"
        );
        check(
            &[PLAYWRIGHT, &package(&["nuxt"]), &app],
            &[(File("pages/teas/[id].vue"), "probe tea"), (File("pages/teas/index.vue"), "list")],
        );
    }
}

#[test]
fn a_link_by_name_does_not_account_for_a_path_beside_it() {
    let app = "
//- pages/index.vue
<script setup>const tabs = [{ label: t('k'), value: '/teas' }];</script>
<template><NuxtLink :to=\"{ name: 'teas' }\">Our teas</NuxtLink><UTabs :items=\"tabs\" /></template>
//- pages/teas.vue\n<template><p /></template>
//+ list /teas\n//+ home /\n//+ probe /\nawait page.getByText('Leaves').click();";
    check(&[PLAYWRIGHT, &package(&["nuxt"]), app], &[(File("pages/teas.vue"), "list probe")]);
}

#[test]
fn a_table_of_paths_that_is_taken_whole_may_lead_to_any() {
    let menu = "return Object.entries(paths.shop).map(([name, to]) => <a href={to} data-testid='go'>{name}</a>);";
    let part = "const shop = paths.shop; return <a href={shop.cart} data-testid='go'>Open</a>;";
    let key = "const { cart } = paths.shop; return <a href={cart} data-testid='go'>Open</a>;";
    for body in [menu, part, key] {
        check_click(body, "getByTestId('go').first()", &["cart", "login"]);
    }
}

#[test]
fn an_element_that_is_found_in_an_unknown_way_may_be_any_in_sight() {
    let home = "//- app/page.tsx
export default () => <p id='box'><a id='bag' href='/cart'>Basket</a><a href='/account'>Addresses</a></p>;\n//+ probe /";
    let check = |runner, step: &str, screens| check_probe(runner, &format!("{home}\n{step}"), screens);
    check(PLAYWRIGHT, "await library.find(page, 'bag').click();", &["account", "cart"]);
    check(PLAYWRIGHT, "await library.find(page, 'bag').click(); await page.waitForURL('/cart');", &["cart"]);
    check(PLAYWRIGHT, "await page.$eval('#bag', (link) => link.click());", &["cart"]);
    check(PLAYWRIGHT, "await library.find(page, 'bag').hover();", &[]);
    check(CYPRESS, "cy.wrap(Cypress.$('#bag')).click();", &["account", "cart"]);
    check(CYPRESS, "cy.get('#box').children().first().click();", &["account", "cart"]);
}

#[test]
fn a_string_may_be_shown_by_a_link_that_has_no_wording() {
    let shown =
        "const title = () => 'Open basket'; return <><a href='/cart'>{title()}</a><a href='/login'>Enter</a></>;";
    check_click(shown, "getByText('Open basket')", &["cart"]);
    check_click("return <Titled label='Open basket' />;", "getByRole('link', { name: 'Open basket' })", &["cart"]);
}

#[test]
fn a_target_may_be_spread_into_a_link_or_be_a_key() {
    check_click("const to = { href: '/cart' }; return <Link {...to}>Open</Link>;", "getByText('Open')", &["cart"]);
    let menu = "return Object.entries({ '/cart': 'Basket' }).map(([to, name]) => <a href={to}>{name}</a>);";
    check_click(menu, "getByText('Basket')", &["cart"]);
}

#[test]
fn a_target_may_be_built_from_an_entry_of_a_table() {
    let app = |table: &str, body: &str| {
        format!(
            "//- lib/paths.ts\n{table}
//- app/page.tsx\nimport {{ paths }} from '@/lib/paths';\nexport default () => {{ {body} }};
//+ probe /\nawait page.getByText('Open basket').click();"
        )
    };
    let typed = "export const paths = { cart: route('/cart'), login: route('/login') };";
    let made = "class Paths { cart() { return '/cart'; } }\nexport const paths = new Paths();";
    let cases = [
        (typed, "return <a href={paths.cart.build()}>Open basket</a>;"),
        (typed, "redirect(paths.cart.build());"),
        (made, "redirect(paths.cart());"),
    ];
    for (table, body) in cases {
        let specs = if body.starts_with("redirect") { "cart home probe" } else { "cart probe" };
        let rows = [(File("app/cart/page.tsx"), specs), (File("app/login/page.tsx"), "login")];
        check(&[PLAYWRIGHT, NEXT, &app(table, body)], &rows);
    }
}

#[test]
fn a_vue_component_may_keep_a_target_in_an_option_or_pass_on_a_routes_name() {
    let homes = [
        "<script>export default { computed: { to() { return '/teas'; } } }</script>
<template><NuxtLink :to='to'>Our teas</NuxtLink></template>",
        "<script setup>const go = (name) => navigateTo({ name });</script>
<template><button @click=\"go('teas')\">Our teas</button></template>",
        "<script setup>import { MENU } from '../menu';</script>
<template><NuxtLink v-for='item in MENU' :to='{ name: item.name }'>{{ item.label }}</NuxtLink></template>",
        "<script setup>import { shop } from '../menu';</script>
<template><NuxtLink :to='shop()'>Our teas</NuxtLink></template>",
        "<template><UButton route-name='teas' label='Our teas' /></template>",
    ];
    for home in homes {
        let app = format!(
            "//- pages/index.vue\n{home}
//- menu.ts
export const MENU = [{{ name: 'teas', label: 'Our teas' }}];
enum Names {{ Teas = 'teas', Pots = 'pots' }}
export const shop = () => ({{ name: Names.Teas }});
//- pages/teas.vue\n<template><p /></template>\n//- pages/pots.vue\n<template><p /></template>
//+ teas /teas\n//+ pots /pots\n//+ probe /\nawait page.getByText('Our teas').click();"
        );
        check(
            &[PLAYWRIGHT, &package(&["nuxt"]), &app],
            &[(File("pages/teas.vue"), "probe teas"), (File("pages/pots.vue"), "pots")],
        );
    }
}

#[test]
fn a_neighbour_of_a_button_may_be_a_button() {
    let home = "//- app/page.tsx
export default () => <form><button>Back</button><button onClick={() => router.push('/cart')}>Next</button></form>;";
    for step in ["cy.get('button').first().next().click();", "cy.get('form').children().last().click();"] {
        check_probe(CYPRESS, &format!("{home}\n//+ probe /\n{step}"), &["cart"]);
    }
}

#[test]
fn a_guess_does_not_show_where_an_unknown_visit_lands() {
    let app = "//- app/cart/page.tsx\nexport default () => <h1>Invoice</h1>;
//- emails/send.ts\nimport { paths } from '@/lib/parts';\nexport const send = (link) => mailer.send({ footer: paths, link });
//- app/page.tsx\nimport { send } from '@/emails/send';\nexport default ({ next }) => send(next);";
    let steps = [
        "//+ probe\nawait page.goto(seeded.url);\nawait expect(page.getByRole('link', { name: 'Invoice 12' })).toBeVisible();",
        "//+ probe\nconst mail = await inbox.latestEmail();\nawait page.goto(mail.links[0]);",
        "//+ probe\nawait kit.click(page, 'Addresses');",
    ];
    for probe in steps {
        check(&[PLAYWRIGHT, NEXT, PARTS, app, probe], &[(File("app/account/page.tsx"), "account probe")]);
    }
}

#[test]
fn angular_needs_no_slash_before_a_word_that_is_handed_on() {
    for (template, members) in [
        ("<b (click)=\"go('cart')\">Open basket</b>", "go(path) { this.router.navigate([path]); }"),
        (
            "@for (tab of tabs; track tab) { <a [routerLink]='tab.page'>{{ tab.name }}</a> }",
            "tabs = [{ page: 'cart', name: 'Open basket' }];",
        ),
        ("@let target = '/cart'; <a [routerLink]='target'>Open basket</a>", ""),
        ("<p-menu [model]='items' />", "items = [{ label: 'Open basket', routerLink: ['cart'] }];"),
    ] {
        let home = format!(
            "//- app/page.html\n{template}\n//- app/page.tsx\nimport {{ Component }} from '@angular/core';
@Component({{ templateUrl: './page.html' }})\nexport default class Home {{ {members} }}
//+ probe /\nawait page.getByText('Open basket').click();"
        );
        check_probe(PLAYWRIGHT, &home, &["cart"]);
    }
}

#[test]
fn a_link_may_stand_in_pug_or_markdown_or_be_spread_in_svelte() {
    for (file, text) in [
        ("part.vue", "<template lang='pug'>\nrouter-link(to='/cart') Open basket\n</template>"),
        ("part.svelte", "<script>const link = { href: '/cart' };</script><a {...link}>Open basket</a>"),
        ("part.tsx", "const help = '[Open basket](/cart)';\nexport default () => <Markdown source={help} />;"),
    ] {
        let home = format!(
            "//- app/{file}\n{text}\n//- app/page.tsx\nimport Part from './{file}';\nexport default () => <Part />;
//+ probe /\nawait page.getByText('Open basket').click();"
        );
        check_probe(PLAYWRIGHT, &home, &["cart"]);
    }
}
