//! Clicks whose target is not written on what is clicked, and screens that are known by what they show.

use super::fixture::Change::File;
use super::fixture::{NEXT, PLAYWRIGHT, check, check_probe, package};

const PRODUCT: &str =
    "//- app/teas/[slug]/page.tsx\nexport default ({ tea }) => <h1>{tea.name}</h1>;\n//+ tea /teas/sencha";

/// Whether the spec that takes `step` on a list of cards reaches the page of a record.
#[track_caller]
fn check_card(card: &str, used_as: &str, step: &str, specs: &str) {
    let app = format!(
        "//- app/card.tsx\nexport const Card = {card};
//- app/page.tsx\nimport {{ Card }} from './card';\nexport default ({{ tea }}) => <main><h2>Our teas</h2>{used_as}</main>;
//+ probe /\nawait page.{step}.click();"
    );
    check(&[PLAYWRIGHT, NEXT, PRODUCT, &app], &[(File("app/teas/[slug]/page.tsx"), specs)]);
}

#[test]
fn a_link_with_fixed_wording_leads_where_its_card_is_told_to() {
    let (card, given) = ("({ href }) => <a href={href}>View options</a>", "<Card href={`/teas/${tea.slug}`} />");
    check_card(card, given, "getByText('View options')", "probe tea");
    check_card(card, "<Card href={tea.path} />", "getByText('View options')", "probe tea");
    check_card(card, given, "getByText('Our teas')", "tea");
    let fixed = format!(
        "//- app/card.tsx\nexport const Card = {card};
//- app/page.tsx\nimport {{ Card }} from './card';\nexport default () => <Card title='Basket' href='/cart' />;
//+ probe /\nawait page.getByText('View options').click();"
    );
    check_probe(PLAYWRIGHT, &fixed, &["cart"]);
}

#[test]
fn wording_may_be_written_apart_from_its_link() {
    let by_default = "({ tea, label = 'View options' }) => <a href={tea.path}>{label}</a>";
    check_card(by_default, "<Card tea={tea} />", "getByText('View options')", "probe tea");
    let (card, given) =
        ("({ tea, label }) => <a href={tea.path}>{label}</a>", "<Card tea={tea} label='View options' />");
    check_card(card, given, "getByRole('link', { name: 'View options' })", "probe tea");
    check_card(card, given, "getByRole('button', { name: 'View options' })", "tea");
}

#[test]
fn a_librarys_tab_leads_to_the_screen_that_it_is_given() {
    let app = "//- src/router.ts
import { createRouter } from 'vue-router';
export default createRouter({ routes: [
  { path: '/teas', component: () => import('./List.vue') },
  { name: 'tea', path: '/teas/:id', component: () => import('./Tea.vue'), children: [
    { name: 'stock', path: 'stock', component: () => import('./Stock.vue') },
  ] },
] });
//- src/List.vue
<template><Grid :config='config' /></template>
<script setup>const config = { view: (id) => `/teas/${id}` };</script>
//- src/Tea.vue
<template><Tabs :tabs='tabs' @change='open'><router-view /></Tabs></template>
<script setup>
import { useTabs } from './tabs';
const { tabs, open } = useTabs([{ route: { name: 'tea' } }, { route: { name: 'stock' } }]);
</script>
//- src/tabs.ts
export const useTabs = (tabs) => ({ tabs, open: (at) => useRouter().push(tabs[at].route) });
//- src/Stock.vue
<template><Grid /></template>
//+ tab /teas/1
await page.locator('#stock-tab').click();
//+ row-then-tab /teas
await page.locator('tr').first().click();
await page.locator('#stock-tab').click();
//+ row /teas
await page.locator('tr').first().click();
//+ look /teas/1
//+ stock /teas/1/stock";
    check(&[PLAYWRIGHT, &package(&["vue", "vue-router"]), app], &[(File("src/Stock.vue"), "row-then-tab stock tab")]);
}

#[test]
fn a_screen_that_is_known_by_its_markup_has_its_loaders() {
    let app = "//- src/routes/+page.svelte\n<button onclick={() => goto(data.next)}>Open</button>
//- src/routes/frame/+page.svelte\n<p data-testid='number'>{data.number}</p>
//- src/routes/frame/+page.ts\nexport const load = () => ({});
//- src/routes/frame/+page.server.ts\nexport const load = () => ({});
//+ home /
//+ probe /
await page.getByText('Open').click();
await expect(page.getByTestId('number')).toHaveText('3');";
    let rows = ["src/routes/frame/+page.ts", "src/routes/frame/+page.server.ts"].map(|path| (File(path), "probe"));
    check(&[PLAYWRIGHT, &package(&["@sveltejs/kit", "svelte"]), app], &rows);
}

#[test]
fn a_menu_leads_where_its_entries_do() {
    let check_menu = |entries: &str, step: &str, screens| {
        let app = format!(
            "//- app/paths.ts\nexport const cartPath = () => '/cart';
//- app/entries.ts\nimport {{ cartPath }} from './paths';\nexport const entries = () => {entries};
//- app/menu.tsx
import {{ entries }} from './entries';
const Item = ({{ item }}) => <a data-testid={{`menu-${{item.testId}}`}} href={{item.href}}>{{item.label}}</a>;
export const Menu = () => <nav><b>All pages</b>{{entries().map((item) => <Item item={{item}} />)}}</nav>;
//- app/layout.tsx\nimport {{ Menu }} from './menu';\nexport default ({{ children }}) => <body><Menu />{{children}}</body>;
//+ probe /\nawait page.{step}.click();"
        );
        check_probe(PLAYWRIGHT, &app, screens);
    };
    let written = "[{ testId: 'basket', label: 'Your teas', href: '/cart' }]";
    check_menu(written, "getByTestId('menu-basket')", &["cart"]);
    check_menu(written, "getByText('All pages')", &[]);
    let handed = "[cartPath()].map((href) => ({ label: 'Your teas', href }))";
    check_menu(handed, "getByRole('link', { name: 'Your teas' })", &["cart"]);
}

#[test]
fn a_helper_may_make_its_url_of_constants_alone() {
    let app = "//- app/urls.ts
export const cartPath = urlJoin('/', 'cart');
export const cartUrl = (query) => cartPath + '?' + stringify(query);
//- app/page.tsx
import { cartUrl } from './urls';
export default () => <a href={cartUrl()}>Pay now</a>;
//+ probe /\nawait page.getByText('Pay now').click();";
    check_probe(PLAYWRIGHT, app, &["cart"]);
}

#[test]
fn a_relative_target_may_lie_below_a_route_that_takes_the_rest() {
    let app = "//- src/App.tsx
import { Routes, Route } from 'react-router-dom';
import Access from './Access';
import Shop from './Shop';
import NewShop from './NewShop';
export default () => <Routes>
  <Route path='/shops' element={<Shop />}><Route path='create' element={<NewShop />} />
    <Route path=':id/access/*' element={<Access />} /></Route>
</Routes>;
//- src/Access.tsx
import Grant from './Grant';
export default () => <main><Link to='create'>Assign</Link><Routes><Route path='create' element={<Grant />} /></Routes></main>;
//- src/Shop.tsx\nexport default () => <Outlet />;
//- src/NewShop.tsx\nexport default () => <form />;
//- src/Grant.tsx\nexport default () => <form />;
//+ look /shops/1/access
//+ probe /shops/1/access\nawait page.getByText('Assign').click();";
    check(&[PLAYWRIGHT, &package(&["react", "react-router-dom"]), app], &[(File("src/Grant.tsx"), "probe")]);
}

#[test]
fn a_link_in_the_layout_of_a_screen_that_code_leads_to_is_followed() {
    let app = "//- app/page.tsx
export default () => <button onClick={() => router.push(`/teas/${id}/stock`)}>Create</button>;
//- app/teas/[id]/layout.tsx\nexport default ({ children }) => <div><a href='/cart'>Order</a>{children}</div>;
//- app/teas/[id]/stock/page.tsx\nexport default () => <table />;
//+ probe /
await page.getByText('Create').click();
await page.getByText('Order').click();";
    check_probe(PLAYWRIGHT, app, &["cart"]);
}

#[test]
fn a_path_in_a_constant_is_handed_on_as_a_written_one_is() {
    let app = |code: &str| {
        format!(
            "//- lib/routes.ts
export const ROUTES = {{ cart: '/cart', login: '/login' }};
export const BASKET = '/cart';
export const cartUrl = (id) => `/cart?item=${{id}}`;
//- lib/go.ts\nexport function useGo() {{ const router = useRouter(); return (to) => router.push(to); }}
//- app/page.tsx
import {{ BASKET, ROUTES, cartUrl }} from '@/lib/routes';
import {{ useGo }} from '@/lib/go';
export default ({{ at }}) => {{ const go = useGo(); return <button onClick={{() => {code}}}>Buy now</button>; }};
//+ probe /\nawait page.getByText('Buy now').click();"
        )
    };
    for code in ["go(ROUTES.cart)", "go(BASKET)", "go(cartUrl(at))", "at === ROUTES.login || go(ROUTES.cart)"] {
        check_probe(PLAYWRIGHT, &app(code), &["cart"]);
    }
}

#[test]
fn a_tab_may_get_the_start_of_its_path_later() {
    let app = "//- app/people/[id]/profile/rights/page.tsx\nexport default () => <input />;
//- app/people/[id]/profile/page.tsx
import { Tabs } from '@/lib/tabs';
export default ({ id }) => {
  const tabs = [{ text: 'Permissions', route: '/profile/rights' }];
  return <Tabs tabs={tabs.map((tab) => ({ ...tab, route: `/people/${id}${tab.route}` }))} />;
};
//- lib/tabs.tsx
export const Tabs = ({ tabs }) => <nav data-testid='tabs'>{tabs.map((tab) => <a href={tab.route}>{tab.text}</a>)}</nav>;
//+ rights /people/1/profile/rights
//+ profile /people/1/profile
//+ probe /people/1/profile\nawait page.getByTestId('tabs').getByText('Permissions').click();";
    check(&[PLAYWRIGHT, NEXT, app], &[(File("app/people/[id]/profile/rights/page.tsx"), "probe rights")]);
}

#[test]
fn a_links_name_may_end_in_a_count() {
    let app = |name: &str| {
        format!(
            "//- app/page.tsx\nexport default ({{ count }}) => <a href='/cart'>Basket <CountIcon count={{count}} /></a>;
//+ probe /\nawait page.getByRole('link', {{ name: '{name}' }}).click();"
        )
    };
    check_probe(PLAYWRIGHT, &app("Basket 2"), &["cart"]);
    check_probe(PLAYWRIGHT, &app("Basket (12)"), &["cart"]);
    check_probe(PLAYWRIGHT, &app("Teapot 2"), &[]);
}

#[test]
fn a_row_leads_to_a_record_of_any_kind() {
    let row = |path: &str| {
        format!("({{ kind, tea }}) => <tr onClick={{() => router.push(`{path}`)}}><td>{{tea.name}}</td></tr>")
    };
    let (used_as, any) = ("<Card tea={tea} />", row("/${kind}/${tea.id}"));
    check_card(&any, used_as, "getByRole('cell', { name: 'Sencha' })", "probe tea");
    check_card(&any, used_as, "getByRole('gridcell', { name: 'Sencha' })", "probe tea");
    check_card(&row("/${kind}/${tea.id}/${tea.lot}"), used_as, "getByRole('cell', { name: 'Sencha' })", "tea");
}

#[test]
fn a_link_from_data_may_lead_to_a_record_inside_another() {
    let app = "//- app/courses/[course]/[lesson]/page.tsx\nexport default ({ story }) => <h1>{story.name}</h1>;
//- app/page.tsx\nexport default ({ story }) => <a href={story.path}>{story.name}</a>;
//+ lesson /courses/tea/brewing
//+ probe /\nawait page.getByRole('link', { name: 'Brewing' }).click();";
    check(&[PLAYWRIGHT, NEXT, app], &[(File("app/courses/[course]/[lesson]/page.tsx"), "lesson probe")]);
}

#[test]
fn a_screen_that_is_only_guessed_to_be_near_rules_no_other_out() {
    let app = |way: &str| {
        format!(
            "//- app/page.tsx\nexport default () => {way};
//- app/cart/page.tsx\nexport default () => <h1>General settings</h1>;
//- app/account/page.tsx\nexport default () => <h1>General settings</h1>;
//+ probe /\nawait page.keyboard.press('g');\nawait expect(page.getByText('General settings')).toBeVisible();"
        )
    };
    check_probe(PLAYWRIGHT, &app("<p>{hintFor('/cart')}</p>"), &["account", "cart"]);
    check_probe(PLAYWRIGHT, &app("<a href='/cart'>Basket</a>"), &["cart"]);
}

#[test]
fn a_guess_elsewhere_does_not_show_that_code_links_to_a_record() {
    for other in ["<a href={`/${kind}/${id}`} />", "<p>{track('/teas/sencha')}</p>"] {
        let app = format!(
            "//- app/page.tsx\nexport default ({{ story }}) => <a href={{story.path}}>{{story.name}}</a>;
//- app/cart/page.tsx\nexport default ({{ kind, id }}) => {other};
//+ probe /\nawait page.getByRole('link', {{ name: 'Sencha' }}).click();"
        );
        check(&[PLAYWRIGHT, NEXT, PRODUCT, &app], &[(File("app/teas/[slug]/page.tsx"), "probe tea")]);
    }
}

#[test]
fn a_click_on_a_text_may_open_the_tab_whose_path_spells_it() {
    let app = |label: &str| {
        format!(
            "//- app/account/page.tsx\nexport default () => <Tabs names={{['Past orders', 'Cart']}} />;
//- app/account/past-orders/page.tsx\nexport default () => <p />;\n//+ direct /account/past-orders
//+ probe /account\nawait page.getByRole('tab', {{ name: '{label}' }}).click();"
        )
    };
    let tab = File("app/account/past-orders/page.tsx");
    check(&[PLAYWRIGHT, NEXT, &app("Past orders")], &[(tab, "direct probe")]);
    check(&[PLAYWRIGHT, NEXT, &app("Cart")], &[(tab, "direct"), (File("app/cart/page.tsx"), "cart")]);
}

#[test]
fn a_named_tab_may_hold_another_and_share_its_label_with_a_link() {
    for (outer, inner) in [("billing", "invoices"), ("settings", "billing")] {
        let tab = format!("app/account/{outer}/{inner}/page.tsx");
        let app = format!(
            "//- app/account/page.tsx\nexport default () => <Tabs names={{['{outer}', '{inner}']}}><Menu /></Tabs>;
const Menu = () => <a href='/cart'>{outer}</a>;
//- app/account/{outer}/page.tsx\nexport default () => <p />;\n//- {tab}\nexport default () => <p />;
//+ direct /account/{outer}/{inner}\n//+ probe /account
await page.getByRole('tab', {{ name: '{outer}' }}).click();\nawait page.getByRole('tab', {{ name: '{inner}' }}).click();"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File(&tab), "direct probe")]);
    }
}
