//! A second user that stands inside something else: a string of markup or code, a style, a directive's name.

use super::fixture::Change::{self, Edit};
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, UNMAPPED, check};

const BOTH: &str = "account cart";
const SPECS: &str = "//+ home /\n//+ cart /cart\n//+ account /account";

/// Each body is written to `path`, after which the account's spec needs what only the cart's did.
#[track_caller]
pub fn check_each(app: &[&str], path: &str, bodies: &[&str], change: Change) {
    check(&[&[PLAYWRIGHT], app].concat(), &[(change, "cart")]);
    for body in bodies {
        let file = format!("//- {path}\n{body}");
        check(&[&[PLAYWRIGHT], app, &[&file]].concat(), &[(change, BOTH)]);
    }
}

const NUXT: &str = r#"
//- package.json
{ "dependencies": { "nuxt": "3" } }
//- nuxt.config.ts
export default defineNuxtConfig({});
//- utils/money.ts
export const toMoney = (cents) => cents / 100;
//- components/content/PriceTag.vue
<template><b>price</b></template>
//- layouts/wide.vue
<template><div>wide<slot /></div></template>
//- parts/account.html
<PriceTag />
//- pages/index.vue
<template><h1 /></template>
//- pages/account.vue
<template><h2 /></template>
//- pages/cart.vue
<script setup>definePageMeta({ layout: 'wide' });</script>
<template><PriceTag :title="toMoney(1)" /></template>"#;
const TAG: Change = Edit("components/content/PriceTag.vue", "price", "cost");

#[test]
fn in_a_vue_component() {
    let each = |bodies: &[&str], change| check_each(&[NUXT, SPECS], "pages/account.vue", bodies, change);
    each(
        &[
            r#"<template src="../parts/account.html"></template>"#,
            "<script>export default { template: `<div>${title}<price-tag /></div>` };</script>",
            "<script>export default { render: (h) => h('price-tag') };</script>",
            "<template><ContentDoc /></template>",
            "<script setup>useHead({ meta: [{ 'http-equiv': 'refresh', content: '0; url=/cart' }] });</script>",
        ],
        TAG,
    );
    each(
        &[
            r#"<template><b /></template><style scoped>b { width: v-bind("toMoney(1)") }</style>"#,
            r#"<template><b :[toMoney(1)]="a" /></template>"#,
        ],
        Edit("utils/money.ts", "100", "10"),
    );
    each(
        &[r#"<template><NuxtLayout :name="chosen" /></template>"#, "<script setup>setPageLayout(chosen());</script>"],
        Edit("layouts/wide.vue", "wide", "broad"),
    );
}

#[test]
fn in_a_hook_that_adds_a_page() {
    let config = "export default defineNuxtConfig({ hooks: {
  'pages:extend'(pages) { pages.push({ path: '/account', file: '~/pages/cart.vue' }); } } });";
    check_each(&[NUXT, SPECS], "nuxt.config.ts", &[config], TAG);
}

const KIT: &str = r#"
//- package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- svelte.config.js
export default {};
//- src/lib/Price.svelte
<b>price</b>
//- src/lib/moves.ts
export const slide = () => 100;
export const still = 1;
//- src/routes/+page.svelte
<h1 />
//- src/routes/account/+page.svelte
<h2 />
//- src/routes/cart/+page.svelte
<script>import Price from '$lib/Price.svelte'; import { slide } from '$lib/moves';</script>
<Price /><b use:slide />"#;
const PRICE: Change = Edit("src/lib/Price.svelte", "price", "cost");

#[test]
fn in_a_svelte_component_or_its_markdown() {
    let page = "src/routes/account/+page.svelte";
    let moving = ["use", "transition"].map(|kind| {
        format!("<script>import * as moves from '$lib/moves'; moves.still;</script><b {kind}:moves.slide />")
    });
    check_each(&[KIT, SPECS], page, &[&moving[0], &moving[1]], Edit("src/lib/moves.ts", "100", "10"));
    let leading = [
        "<script>onMount(() => preloadData('/cart'));</script>",
        r#"<svelte:head><meta http-equiv="Refresh" content="0;URL='/cart'" /></svelte:head>"#,
    ];
    check_each(&[KIT, SPECS], page, &leading, PRICE);
    for document in ["terms.md", "terms.svx"] {
        let showing = format!(
            "//- {page}\n<script>import Terms from '$lib/{document}';</script><Terms />\n//- src/lib/{document}\n# Terms"
        );
        let body = "<script>import Price from '$lib/Price.svelte';</script>\n\n# Terms\n<Price />";
        check_each(&[KIT, SPECS, &showing], &format!("src/lib/{document}"), &[body], PRICE);
    }
}

#[test]
fn behind_a_link_of_a_component_that_markdown_shows() {
    let app = "//- src/routes/account/+page.svelte\n<script>import Terms from '$lib/terms.md';</script><Terms />
//- src/lib/terms.md\n<script>import Onward from '$lib/Onward.svelte';</script>\n\n<Onward />
//- src/lib/Onward.svelte\n<a href='/cart'>Go on</a>
//+ home /\n//+ cart /cart\n//+ account /account\nawait page.getByText('Go on').click();";
    check(&[PLAYWRIGHT, KIT, app], &[(PRICE, BOTH)]);
}

#[test]
fn in_a_hook_that_reroutes() {
    let hooks = "//- src/hooks.ts\nconst moved = { '/account': '/cart' };\nexport const reroute = ({ url }) => moved[url.pathname];";
    check(&[PLAYWRIGHT, KIT, SPECS, hooks], &[(PRICE, "account cart home")]);
}

const SHOP: &str = "
//- parts/Price.tsx
export const Price = () => <b>price</b>;
//- app/api/receipt/route.ts
export const GET = () => 'paid';
//- app/cart/page.tsx
import { Price } from '@/parts/Price';
export default function Cart() { fetch('/api/receipt'); return <Price />; }";
const PART: Change = Edit("parts/Price.tsx", "price", "cost");
const RECEIPT: Change = Edit("app/api/receipt/route.ts", "paid", "due");

#[test]
fn in_a_pages_strings() {
    let page = |markup: &str| format!("export default function Account() {{ return {markup}; }}");
    let bodies = [
        page("<b dangerouslySetInnerHTML={{ __html: '<img src=/api/receipt>' }} />"),
        page(r#"<img srcSet="/api/receipt?w=1 1x, /api/receipt?w=2 2x" />"#),
        format!(
            "import look from './paper.module.css';\n{}\n//- app/account/paper.module.css\n.paper {{ background: url(/api/receipt) }}",
            page("<b className={look.paper} />")
        ),
    ];
    check_each(&[NEXT, SHOP], "app/account/page.tsx", &bodies.each_ref().map(String::as_str), RECEIPT);
    let frames = [
        r#"<embed src="/cart" />"#,
        r#"<PreviewFrame url="/cart" />"#,
        r#"<b dangerouslySetInnerHTML={{ __html: '<iframe src="/cart"></iframe>' }} />"#,
        "<b ref={() => document.createElement('iframe').setAttribute('src', '/cart')} />",
        "<b ref={() => { frame.src = '/cart'; }} />",
    ];
    let bodies = frames.map(page);
    check_each(&[NEXT, SHOP], "app/account/page.tsx", &bodies.each_ref().map(String::as_str), PART);
}

#[test]
fn in_a_workers_imports() {
    let files = "//- public/sums.js
var base = 10;
//- public/worker.js
postMessage(1);
//- app/cart/page.tsx
export default function Cart() { return <script src=\"/sums.js\" />; }
//- app/account/page.tsx
export default function Account() { new Worker('/worker.js'); return <b />; }";
    check_each(&[NEXT, files], "public/worker.js", &["importScripts('sums.js');"], Edit("public/sums.js", "10", "2"));
}

#[test]
fn in_a_command_whose_name_is_computed() {
    let support = "//- cypress/support/e2e.ts\nCypress.Commands.add('openCart', () => cy.visit('/cart'));";
    for (step, expected) in
        [("cy[`open${Cypress.env('SCREEN')}`]();", BOTH), ("cy[`close${Cypress.env('SCREEN')}`]();", "cart")]
    {
        check(&[CYPRESS, NEXT, SHOP, support, &format!("//+ account /account\n{step}")], &[(PART, expected)]);
    }
}

#[test]
fn in_data_that_a_screen_imports_unless_it_describes_the_api() {
    for (name, expected) in [("widgets.json", BOTH), ("openapi.json", "cart")] {
        let page = format!(
            "//- app/account/page.tsx\nimport settings from './{name}';\nexport default () => <Widgets {{...settings}} />;
//- app/account/{name}\n{{ \"source\": \"/api/receipt\" }}"
        );
        check(&[PLAYWRIGHT, NEXT, SHOP, &page], &[(RECEIPT, expected)]);
    }
}

#[test]
fn in_a_browser_that_the_server_starts() {
    let page = "//- app/account/page.tsx
export default function Account() { fetch('/api/pdf'); return <b />; }
//- app/api/pdf/route.ts
export const GET = () => 'empty';";
    let body = "export const GET = async () => { await page.goto(`${process.env.ORIGIN}/cart`); return page.pdf(); };";
    check_each(&[NEXT, SHOP, page], "app/api/pdf/route.ts", &[body], PART);
}

#[test]
fn in_the_code_of_mdx() {
    let page = "//- app/account/page.tsx
import Terms from './terms.mdx';
export default function Account() { return <Terms />; }
//- app/account/terms.mdx
# Terms";
    let bodies = [
        "export { Price as default } from '@/parts/Price'\n\n# Terms",
        "export const year = 1901\nimport { Price } from '@/parts/Price'\n\n<Price />",
        "import { Price } from '@/parts/Price'\n\n```js\nif (a < b) { <!--\n```\n\n{[1].map(() => Price())}",
        "import { Price } from '@/parts/Price'\n\n```jsx live\n<Price />\n```",
        "import { Price } from '@/parts/Price'\n\n```jsx live\n<b />\n```\n\n<Price />\n\n```js\nrun()\n```",
    ];
    check_each(&[NEXT, SHOP, page], "app/account/terms.mdx", &bodies, PART);
}

#[test]
fn in_a_specs_markup_script_or_command_but_not_in_its_message() {
    for (step, change, expected) in [
        (r#"await page.evaluate("location.href = '/cart'");"#, PART, BOTH),
        (r#"await page.setContent(`<iframe src="${process.env.BASE}/cart"></iframe>`);"#, PART, BOTH),
        (r#"await page.route('**/host', (route) => route.fulfill({ body: '<iframe src="/cart">' }));"#, PART, BOTH),
        (r#"await page.addScriptTag({ content: 'fetch("/api/receipt")' });"#, RECEIPT, BOTH),
        ("execSync('curl -s http://localhost:3000/api/receipt');", RECEIPT, BOTH),
        ("execSync('curl -s localhost:3000/api/receipt');", RECEIPT, BOTH),
        (r#"await page.goto('data:text/html,<iframe src="http://localhost:3000/cart">');"#, PART, BOTH),
        ("await page.goto(`file://${__dirname}/host.html`);", PART, BOTH),
        ("await page.route('**/host', (route) => route.fulfill({ path: 'e2e/host.html' }));", PART, BOTH),
        ("await page.addInitScript({ path: 'e2e/start.js' });", RECEIPT, BOTH),
        (r#"await openTab('/cart?note="gift"');"#, PART, BOTH),
        ("console.log('This is not /cart yet');", PART, "cart"),
    ] {
        let mut spec = format!("//+ account /account\n{step}");
        for (name, text) in [("host.html", r#"<iframe src="/cart"></iframe>"#), ("start.js", "fetch('/api/receipt');")]
        {
            if step.contains(name) {
                spec += &format!("\n//- e2e/{name}\n{text}");
            }
        }
        check(&[PLAYWRIGHT, NEXT, SHOP, &spec], &[(change, expected)]);
    }
}

const EXPRESS: &str = r#"
//- package.json
{ "dependencies": { "express": "4" }, "scripts": { "start": "node server.js" } }
//- server.js
const app = require('express')();
app.get('/', (request, response) => response.send('home'));
app.get('/cart', require('./cart'));
app.get('/account', require('./account'));
app.get('/receipts/:id', require('./receipt'));
app.listen(3000);
//- receipt.js
module.exports = (request, response) => response.send('paid');
//- money.js
exports.toMoney = (cents) => cents / 100;
exports.due = () => 0;
//- public/cart.js
console.log('ready');
//- account.js
const { due } = require('./money');
module.exports = (request, response) => response.render('account', due());
//- cart.js
const { toMoney } = require('./money');
module.exports = (request, response) => response.send(toMoney(1), '<img src="/receipts/1"><script src="/cart.js">');"#;

#[test]
fn in_a_template_that_is_not_traced() {
    let (receipt, script) = (Edit("receipt.js", "paid", "due"), Edit("public/cart.js", "ready", "set"));
    for (view, on_receipt, on_script) in [
        ("account.ejs\n<form action=\"/receipts/<%= id %>\">", UNMAPPED, "cart"),
        ("account.hbs\n<a href=\"/receipts/{{id}}\">", UNMAPPED, "cart"),
        ("account.pug\nscript(src='/cart.js')", "cart", UNMAPPED),
    ] {
        check(
            &[PLAYWRIGHT, EXPRESS, SPECS, &format!("//- views/{view}")],
            &[(receipt, on_receipt), (script, on_script)],
        );
    }
}

#[test]
fn in_commonjs() {
    let change = Edit("money.js", "100", "10");
    let bodies = ["this", "exports", "module.exports"].map(|own| {
        format!("exports.toMoney = (cents) => cents / 100;\nexports.due = function () {{ return {own}.toMoney(1); }};")
    });
    check_each(&[EXPRESS, SPECS], "money.js", &bodies.each_ref().map(String::as_str), change);
    let loading = [
        "const load = createRequire(__filename);\nmodule.exports = () => load('./money').toMoney(1);",
        "module.exports = () => require.main.require('./money').toMoney(1);",
        "module.exports = () => require(path.join(__dirname, 'money')).toMoney(1);",
        "module.exports = () => fork(__dirname + '/money.js');",
    ];
    check_each(&[EXPRESS, SPECS], "account.js", &loading, change);
}

#[test]
fn in_a_long_string_of_markup() {
    let files = "//- app/looks.css
.ribbon { color: red }
//- app/cart/page.tsx
import '../looks.css';
export default function Cart() { return <b className=\"ribbon\" />; }";
    let page = format!("export default () => <Html of={{'<p>{}<i class=\"big ribbon\">'}} />;", "word ".repeat(80));
    check_each(&[NEXT, files], "app/account/page.tsx", &[&page], Edit("app/looks.css", "red", "blue"));
}
