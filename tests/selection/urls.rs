//! The conventions by which routers and frameworks give a URL to a route.

use super::fixture::Change::{Edit, File};
use super::fixture::{CYPRESS, GLOBAL, NEXT, PLAYWRIGHT, UNCOVERED, check, check_probe, files, package};
use super::memory::Revision;

const PAGE: &str = "export default () => <p />;";
const VUE: &str = "<template><p /></template>";

/// A server whose `/health` has a spec of its own, with `routes` added. Each handler is in a file of its name.
fn express(routes: &str, handlers: &[&str]) -> String {
    let imports: String = handlers.iter().map(|name| format!("import {{ {name} }} from './{name}';\n")).collect();
    let files: String =
        handlers.iter().map(|name| format!("//- {name}.ts\nexport const {name} = () => 1;\n")).collect();
    let server = format!("{imports}const app = express();\napp.get('/health', ok);\n{routes}\napp.listen(3000);");
    format!("{}\n{files}//- server.ts\n{server}\n//+ health\nawait request.get('/health');", package(&["express"]))
}

fn requests(specs: &[(&str, &str)]) -> String {
    specs.iter().map(|(name, url)| format!("//+ {name}\nawait request.get('{url}');\n")).collect()
}

#[test]
fn optional_groups_and_checked_parameters() {
    let routes =
        r"app.get('/users{/:id}', users); app.get('/docs/:id(\\d+)', numbered); app.get('/docs/*rest', other);";
    check(
        &[
            PLAYWRIGHT,
            &express(routes, &["users", "numbered", "other"]),
            &requests(&[("all", "/users"), ("one", "/users/7"), ("intro", "/docs/intro")]),
        ],
        &[(File("users.ts"), "all one"), (File("other.ts"), "intro")],
    );
}

#[test]
fn a_wildcard_handler_runs_before_the_routes_that_follow_it_only() {
    let routes = "app.all('/admin/*rest', guard); app.get('/admin/users', users); app.get('/admin/*rest', missing);";
    check(
        &[
            PLAYWRIGHT,
            &express(routes, &["guard", "users", "missing"]),
            &requests(&[("users", "/admin/users"), ("lost", "/admin/x")]),
        ],
        &[(File("guard.ts"), "lost users"), (File("missing.ts"), "lost")],
    );
}

#[test]
fn a_router_has_its_prefix() {
    for router in [
        "const people = new Router({ prefix: '/api/people' });",
        "const people = new Router();\npeople.prefix('/api/people');",
        "const people = new Hono().basePath('/api/people');",
        "const people = new Elysia({ prefix: '/api/people' });",
    ] {
        let routes = format!("{router}\npeople.get('/:id', person);");
        let specs = requests(&[("person", "/api/people/7")]);
        check(&[PLAYWRIGHT, &express(&routes, &["person"]), &specs], &[(File("person.ts"), "person")]);
    }
}

#[test]
fn an_endpoint_is_found_below_a_prefix_of_any_length() {
    let specs = requests(&[("person", "/shop/eu/api/v1/people/7")]);
    check(
        &[PLAYWRIGHT, &express("app.get('/people/:id', person);", &["person"]), &specs],
        &[(File("person.ts"), "person")],
    );
}

#[test]
fn a_router_whose_mount_is_not_seen_answers_what_no_other_does() {
    let router = "//- routes/people.ts
export default async (instance) => { instance.get('/', async (request, reply) => 1); };";
    let specs = requests(&[("person", "/people")]);
    check(
        &[PLAYWRIGHT, &express("import people from './routes/people';", &[]), router, &specs],
        &[(Edit("routes/people.ts", "=> 1", "=> 2"), "person")],
    );
}

#[test]
fn such_a_router_answers_a_request_for_a_picture_but_not_a_pages_script() {
    let fixture = "//- routes/pictures.ts
export default async (instance) => { instance.get('/:size/:name', async (request, reply) => 1); };
//- app/cart/page.tsx
export default () => { fetch('/pictures/small/tea.png'); };
//- app/login/page.tsx
export default () => <script src='/scripts/lib/zoom.js' />;";
    let server = express("import pictures from './routes/pictures';", &[]);
    check(
        &[PLAYWRIGHT, NEXT, &server, &package(&["next", "express"]), fixture],
        &[(Edit("routes/pictures.ts", "=> 1", "=> 2"), "cart")],
    );
}

#[test]
fn a_gateway_hands_the_rest_of_a_url_to_another_router() {
    let fixture = "//- pages/api/[...rest].ts
import { api } from '../../server/api';
export default handle(api);
//- server/api.ts
export const api = new Hono();
api.get('/v1/orders', () => 1);
api.get('/v1/stock', () => 2);";
    let specs = requests(&[("orders", "/api/v1/orders"), ("stock", "/api/v1/stock")]);
    check(&[PLAYWRIGHT, NEXT, fixture, &specs], &[(Edit("server/api.ts", "=> 1", "=> 3"), "orders")]);
}

#[test]
fn a_mixed_segment_or_a_matcher_leaves_other_urls_to_the_rest() {
    let fixture = "//- src/routes/@[user]/+page.svelte\n<p />\n//- src/routes/[...path]/+page.svelte\n<p />
//- src/routes/docs/[id=integer]/+page.svelte\n<p />\n//- src/routes/docs/[...path]/+page.svelte\n<p />
//+ user /@ann\n//+ imprint /imprint\n//+ intro /docs/intro";
    check(
        &[PLAYWRIGHT, &package(&["@sveltejs/kit"]), fixture],
        &[
            (File("src/routes/@[user]/+page.svelte"), "user"),
            (File("src/routes/[...path]/+page.svelte"), "imprint"),
            (File("src/routes/docs/[...path]/+page.svelte"), "intro"),
        ],
    );
}

#[test]
fn prefixes_and_matrix_parameters_do_not_hide_a_page() {
    let team = format!("//- app/[team]/[project]/page.tsx\n{PAGE}");
    check_probe(PLAYWRIGHT, &format!("{team}\n//+ probe /fr/cart"), &["cart"]);
    check_probe(PLAYWRIGHT, &format!("{team}\n//+ probe /acme/cart"), &[]);
    check_probe(PLAYWRIGHT, "//+ probe /cart;coupon=tea", &["cart"]);
}

#[test]
fn a_parameter_named_for_a_language_takes_any_text() {
    let fixture = format!("//- app/code/[language]/page.tsx\n{PAGE}\n//+ code /code/python");
    check(
        &[PLAYWRIGHT, NEXT, &fixture],
        &[(File("app/code/[language]/page.tsx"), "code"), (File("app/cart/page.tsx"), "cart")],
    );
}

#[test]
fn the_base_urls_path_counts_as_each_runner_has_it() {
    let page = format!("//- app/admin/cart/page.tsx\n{PAGE}");
    let rows = |specs| [(File("app/admin/cart/page.tsx"), specs)];
    let config = "//- cypress.config.ts\nexport default { e2e: { baseUrl: 'http://localhost:3000/admin' } };";
    check(&[CYPRESS, NEXT, config, &page], &rows("cart"));
    let config = "//- playwright.config.ts\nexport default { use: { baseURL: 'http://localhost:3000/admin/' } };";
    check(&[NEXT, config, &page, "//+ relative ./cart"], &rows("relative"));
}

#[test]
fn intercepting_and_metadata_routes() {
    let fixture = format!(
        "//- app/account/@modal/(..)photo/[id]/page.tsx\n{PAGE}\n//- app/sitemap.ts\nexport default () => [];\n//- app/robots.ts\nexport default () => ({{}});
//- app/terms/page.mdx\n# Terms\n//+ terms /terms\n//+ photo /photo/1"
    );
    check(
        &[PLAYWRIGHT, NEXT, &fixture, &requests(&[("sitemap", "/sitemap.xml"), ("robots", "/robots.txt")])],
        &[
            (File("app/account/@modal/(..)photo/[id]/page.tsx"), "account photo"),
            (File("app/sitemap.ts"), "sitemap"),
            (File("app/robots.ts"), "robots"),
            (File("app/terms/page.mdx"), "terms"),
        ],
    );
}

#[test]
fn a_rewrite_applies_to_visits_requests_and_fetches() {
    let fixture = format!(
        "//- next.config.js
export default {{ rewrites: () => [
  {{ source: '/old/:path*', destination: '/api/:path*' }}, {{ source: '/:user', destination: '/profile/:user' }},
] }};
//- app/api/shop/feed/route.ts\nexport const GET = () => 1;\n//- app/api/shop/stock/route.ts\nexport const GET = () => 1;
//- app/profile/[user]/page.tsx\n{PAGE}
//- app/cart/page.tsx\nexport default () => <p>{{fetch('/old/shop/stock')}}</p>;\n//+ ann /ann"
    );
    check(
        &[PLAYWRIGHT, NEXT, &fixture, &requests(&[("feed", "/old/shop/feed")])],
        &[
            (File("app/api/shop/feed/route.ts"), "feed"),
            (File("app/api/shop/stock/route.ts"), "cart"),
            (File("app/profile/[user]/page.tsx"), "ann"),
        ],
    );
}

#[test]
fn a_rewrite_leads_only_where_the_urls_own_parameters_do() {
    let fixture = format!(
        "//- next.config.js
export default {{ rewrites: () => [{{ source: '/old/:path*', destination: '/shop/:path*' }}] }};
//- app/shop/teas/page.tsx\n{PAGE}\n//- app/shop/pots/page.tsx\n{PAGE}\n//- app/shop/cups/page.tsx\n{PAGE}
//- app/away/page.tsx\nexport default () => redirect('/old/cups');
//+ teas /old/teas\n//+ pots /shop/pots\n//+ away /away"
    );
    check(
        &[PLAYWRIGHT, NEXT, &fixture],
        &[
            (File("app/shop/teas/page.tsx"), "teas"),
            (File("app/shop/pots/page.tsx"), "pots"),
            (File("app/shop/cups/page.tsx"), "away"),
        ],
    );
}

#[test]
fn translated_paths_lead_to_their_route() {
    let routing = "//- routing.ts\nexport const routing = defineRouting({ pathnames: { '/cart': { de: '/korb' } } });
//- middleware.ts\nimport { routing } from './routing';\nexport default createMiddleware(routing);";
    check_probe(PLAYWRIGHT, &format!("{routing}\n//+ probe /de/korb"), &["cart"]);
}

#[test]
fn nuxts_aliases_rules_and_suffixes() {
    let fixture = format!(
        "//- nuxt.config.ts\nexport default defineNuxtConfig({{ routeRules: {{ '/basket': {{ redirect: {{ to: '/cart' }} }} }} }});
//- pages/cart.client.vue\n{VUE}\n//- pages/[...slug].vue\n{VUE}
//- pages/account.vue\n<script setup>definePageMeta({{ alias: ['/me'] }});</script>\n{VUE}
//+ basket /basket\n//+ me /me"
    );
    check(
        &[PLAYWRIGHT, &package(&["nuxt"]), &fixture],
        &[(File("pages/cart.client.vue"), "basket"), (File("pages/account.vue"), "me")],
    );
}

#[test]
fn nuxts_layers_and_virtual_modules() {
    let fixture = "//- package.json\n{ \"workspaces\": [\"web\", \"base\"] }
//- web/package.json\n{ \"name\": \"web\", \"dependencies\": { \"nuxt\": \"*\" } }
//- web/nuxt.config.ts\nexport default defineNuxtConfig({ extends: ['../base'] });
//- web/pages/cart.vue\n<template><p>{{ useLimit() }}</p></template>
//- web/pages/help.vue\n<script setup>import { useLimit as limit } from '#imports'; limit();</script>
//- web/pages/team.vue\n<script setup>import { Badge } from '#components'; h(Badge);</script>
//- web/layers/blog/nuxt.config.ts\nexport default defineNuxtConfig({});
//- web/layers/blog/pages/blog.vue\n<script setup>resolveComponent('Badge');</script>
//- web/components/Badge.vue\n<template><b /></template>
//- base/package.json\n{ \"name\": \"base\", \"dependencies\": { \"nuxt\": \"*\" } }
//- base/nuxt.config.ts\nexport default defineNuxtConfig({});
//- base/composables/useLimit.ts\nexport const useLimit = () => 1;
//+ cart /cart\n//+ help /help\n//+ team /team\n//+ blog /blog";
    check(
        &[PLAYWRIGHT, fixture],
        &[
            (File("base/composables/useLimit.ts"), "cart help"),
            (File("web/components/Badge.vue"), "blog team"),
            (File("web/layers/blog/pages/blog.vue"), "blog"),
        ],
    );
}

#[test]
fn a_markdown_page_uses_its_layout() {
    let fixture = "//- src/layouts/Post.astro\n<slot />\n//- src/pages/index.astro\n<p />
//- src/pages/hello.md\n---\nlayout: ../layouts/Post.astro\n---\n# Hello\n//+ home /\n//+ hello /hello";
    check(
        &[PLAYWRIGHT, &package(&["astro"]), fixture],
        &[(File("src/layouts/Post.astro"), "hello"), (File("src/pages/hello.md"), "hello")],
    );
}

#[test]
fn resource_routes_answer_requests_below_their_parents_middleware() {
    let common = format!("{}\n//- app/root.tsx\n{PAGE}\n//+ admin /admin", package(&["@react-router/dev"]));
    let specs = requests(&[("export", "/admin/export")]);
    let by_name = |exports: &str| {
        format!(
            "//- app/routes/admin.tsx\n{exports}\n{PAGE}\n//- app/routes/admin.export.ts\nexport const loader = () => 1;"
        )
    };
    let admin = File("app/routes/admin.tsx");
    check(&[PLAYWRIGHT, &common, &specs, &by_name("export const middleware = [auth];")], &[(admin, "admin export")]);
    check(&[PLAYWRIGHT, &common, &specs, &by_name("export const loader = auth;")], &[(admin, "admin")]);
    let listed = format!(
        "//- app/routes.ts\nimport {{ route }} from '@react-router/dev/routes';
export default [route('admin', 'admin.tsx'), route('admin/export', 'export.ts')];
//- app/admin.tsx\n{PAGE}\n//- app/export.ts\nexport const loader = () => 1;"
    );
    check(&[PLAYWRIGHT, &common, &specs, &listed], &[(File("app/export.ts"), "export")]);
}

#[test]
fn routes_in_other_shapes_of_table() {
    for table in [
        "<Route path='cart' {...Cart} />, <Route path='help' {...Help} />",
        "{ path: 'cart', ...Cart }, { path: 'help', ...Help }",
        "{ path: '/cart', render: () => <Cart.Page /> }, { path: '/help', render: () => <Help.Page /> }",
        "{ '/cart': Cart.Page, '/help': Help.Page }",
    ] {
        let fixture = format!(
            "//- index.html\n<script type='module' src='/src/main.tsx'></script>
//- src/main.tsx\nimport {{ Route }} from 'react-router';\nimport * as Cart from './Cart';\nimport * as Help from './Help';
start([{table}]);
//- src/Cart.tsx\nexport const Page = () => <p />;\n//- src/Help.tsx\nexport const Page = () => <p />;
//+ cart /cart\n//+ help /help"
        );
        check(&[PLAYWRIGHT, &package(&["react"]), &fixture], &[(File("src/Cart.tsx"), "cart")]);
    }
}

#[test]
fn typed_paths_are_read_on_both_sides() {
    let paths = "//- paths.ts
import { path } from 'static-path';
const orders = path('/orders');
const shop = { list: orders, show: orders.path(':id') };
export default { ...shop };
//+ list\nimport paths from '../paths';\nawait page.goto(paths.list.pattern);
//+ show\nimport paths from '../paths';\nawait page.goto(paths.show({ id: 7 }));";
    let routes = "import paths from './paths';
function routes(router) { const { get } = actions(router); get(paths.list.pattern, list); get(paths.show.pattern, show); }
routes(app);";
    check(
        &[PLAYWRIGHT, &express(routes, &["list", "show"]), paths],
        &[(File("list.ts"), "list"), (File("show.ts"), "show")],
    );
}

#[test]
fn a_path_that_is_only_compared_is_not_requested() {
    let endpoint =
        "//- app/api/orders/route.ts\nexport const GET = () => 1;\n//+ orders\nawait request.get('/api/orders');";
    for (code, specs) in [
        ("path === '/api/orders'", "orders"),
        ("path.startsWith('/api/orders')", "orders"),
        ("['/api/orders'].includes(path)", "orders"),
        ("load(path === 'a' ? '/api/orders' : '')", "cart orders"),
    ] {
        let page = format!("//- app/cart/page.tsx\nexport default ({{ path }}) => <p>{{{code}}}</p>;");
        check(&[PLAYWRIGHT, NEXT, endpoint, &page], &[(File("app/api/orders/route.ts"), specs)]);
    }
}

#[test]
fn a_guards_target_counts_for_the_specs_that_it_guards() {
    let guard =
        |config: &str| format!("//- middleware.ts\nexport const middleware = () => redirect('/login');\n{config}");
    let login = File("app/login/page.tsx");
    check(
        &[PLAYWRIGHT, NEXT, &guard("export const config = { matcher: ['/account/:path*'] };")],
        &[(login, "account login")],
    );
    check(
        &[PLAYWRIGHT, NEXT, &guard("export const config = { matcher: '/((?!api).*)' };")],
        &[(login, "account cart home login")],
    );
    let link = "//- app/cart/page.tsx\nexport default () => <a href='/account'>Who am I</a>;
//+ probe /cart\nawait page.getByText('Who am I').click();";
    check(
        &[PLAYWRIGHT, NEXT, link, &guard("export const config = { matcher: '/account' };")],
        &[(login, "account login probe")],
    );
}

#[test]
fn a_factory_hands_each_controller_to_the_routes_that_name_it() {
    let fixture = "//- server.ts
import { services } from './services';
import { controllers } from './controllers';
import { routes } from './routes';
const app = express();
const made = services();
app.use(session(made.userService));
app.use(routes(controllers(made)));
app.listen(3000);
//- services.ts
import { PriceService } from './prices';
import { UserService } from './users';
export const services = () => ({ priceService: new PriceService(), userService: new UserService() });
//- controllers.ts
import { CartController } from './cart';
import { HelpController } from './help';
import { JobController } from './job';
export function controllers({ priceService }) {
  const cart = new CartController(priceService);
  return { cart, help: new HelpController(), job: new JobController() };
}
//- routes.ts
export function routes({ cart: basket, ...rest }) {
  const router = Router();
  router.get('/cart', basket.show());
  router.get('/help', rest.help.show());
  router.get('/other', rest[pick()].show());
  return router;
}
//- prices.ts\nexport class PriceService { total() { return 1; } }
//- users.ts\nexport class UserService { current() { return 1; } }
//- cart.ts\nexport class CartController { show() { return 1; } }
//- help.ts\nexport class HelpController { show() { return 1; } }
//- job.ts\nexport class JobController { show() { return 1; } }
//+ cart /cart\n//+ help /help\n//+ other /other";
    check(
        &[PLAYWRIGHT, &package(&["express"]), fixture],
        &[
            (File("cart.ts"), "cart"),
            (File("prices.ts"), "cart"),
            (File("help.ts"), "help"),
            (File("users.ts"), GLOBAL),
            (File("job.ts"), GLOBAL),
        ],
    );
}

#[test]
fn a_router_in_a_route_file_has_that_files_path_once() {
    let router = "//- app/api/people/[...rest]/route.ts
const app = new Hono().basePath('/api/people');
app.get('/:id/photo', (c) => c.body('x'));
export const GET = handle(app);";
    let revision = Revision::new(files(&[PLAYWRIGHT, NEXT, router]));
    let routes: Vec<_> = revision.model.places().map(|(place, _)| place.route).collect();
    assert!(routes.iter().any(|route| route == "GET /api/people/:id/photo"), "{routes:?}");
}

#[test]
fn a_catch_all_does_not_hide_a_route_whose_unknown_prefix_is_empty() {
    let app = "//- src/main.js
import Lost from './Lost.vue';
import Order from './Order.vue';
createRouter({ routes: [{ path: `/${window.shop}/orders/:id`, component: Order }, { path: '/:rest(.*)', component: Lost }] });
//- src/Lost.vue
<template><p /></template>
//- src/Order.vue
<template><b /></template>
//- api/package.json
{ \"dependencies\": { \"express\": \"5\" } }
//- api/server.js
const app = express();
app.get('/orders/:id', (request, response) => response.json({}));
app.listen(4000);
//+ north /north/orders/1
//+ plain /orders/1";
    check(&[PLAYWRIGHT, &package(&["vue", "vue-router"]), app], &[(File("src/Order.vue"), "north plain")]);
}

#[test]
fn any_word_may_be_part_of_a_pages_extension() {
    let pages = "//- pages/vote/index.ballot.tsx
export default () => <h1 />;
//- pages/reindex.page.tsx
export default () => <h2 />;
//+ vote /
await page.locator('a[href=\"/vote\"]').click();
await page.locator('a[href=\"/reindex\"]').click();";
    check(
        &[PLAYWRIGHT, NEXT, pages],
        &[(File("pages/vote/index.ballot.tsx"), "vote"), (File("pages/reindex.page.tsx"), "vote")],
    );
}

const STAFF_CART: &str = "app/staff/cart/page.tsx";

#[test]
fn a_base_url_with_a_path_counts_wherever_it_is_set() {
    let page = format!("//- {STAFF_CART}\n{PAGE}");
    for set_up in ["test.use({ baseURL: BASE });", "await browser.newContext({ baseURL: BASE });"] {
        let probe =
            format!("//+ probe\nconst BASE = 'http://localhost:3000/staff/';\n{set_up}\nawait page.goto('cart');");
        check(&[PLAYWRIGHT, NEXT, &page, &probe], &[(File(STAFF_CART), "probe")]);
    }
    let probe = "//- e2e/probe.spec.ts\nimport { test } from '@playwright/test';
test('works', async ({ page, baseURL }) => { await page.goto(`${baseURL}/cart`); });";
    check(&[&PLAYWRIGHT.replace("3000", "3000/staff"), NEXT, &page, probe], &[(File(STAFF_CART), "probe")]);
}

#[test]
fn a_rewrite_may_put_a_prefix_before_a_path_that_has_its_own_screen() {
    let app = format!(
        "//- {STAFF_CART}\n{PAGE}\n//+ staff /staff/cart\n//- middleware.ts
export const middleware = (request) => rewrite(new URL(`/staff${{request.nextUrl.pathname}}`, request.url));"
    );
    check(&[PLAYWRIGHT, NEXT, &app], &[(File(STAFF_CART), "cart staff")]);
    check(&[PLAYWRIGHT, NEXT, &app.replace("//+ staff /staff/cart", "")], &[(File(STAFF_CART), UNCOVERED)]);
}

#[test]
fn a_path_may_be_taken_apart_and_put_together() {
    let page = format!("//- {STAFF_CART}\n{PAGE}\n//- app/staff/rota/page.tsx\n{PAGE}\n//+ staff /staff/cart");
    for change in ["'staff/rota'.split('/');\nparts[1] = 'cart'", "'cart'.split('/');\nparts.unshift('staff')"] {
        let probe = format!("//+ probe\nconst parts = {change};\nawait page.goto(parts.join('/'));");
        check(&[PLAYWRIGHT, NEXT, &page, &probe], &[(File(STAFF_CART), "probe staff")]);
    }
}

#[test]
fn a_bare_word_may_start_at_the_root_or_in_the_pages_folder() {
    let app = format!(
        "//- app/teas/[id]/page.tsx\n{PAGE}\n//- app/teas/new/page.tsx\nexport default () => <a href='cart'>Go on</a>;
//+ probe /teas/new\nawait page.getByText('Go on').click();"
    );
    check_probe(PLAYWRIGHT, &app, &["cart"]);
    check(&[PLAYWRIGHT, NEXT, &app], &[(File("app/teas/[id]/page.tsx"), "probe")]);
}

#[test]
fn a_visit_takes_what_code_puts_in_a_paths_place() {
    for (steps, screens) in [
        ("await page.goto('/help'.replace(/help/, 'cart'));", &["cart"][..]),
        ("const paths = ['/'];\npaths.splice(0, 1, 'cart');\nawait page.goto(paths[0]);", &["cart"]),
        ("await page.evaluate((path) => { location.pathname = path; }, 'cart');", &["cart"]),
        ("await page.evaluate((url) => { window.location = url; }, process.env.LINK);", &["account", "cart", "login"]),
        ("await page.evaluate(() => { location.href = location.href; location.href += '#top'; });", &[]),
        ("import util from 'node:util';\nawait page.goto(util.format('/cart?q=%s&r=a%20b', 'a'));", &["cart"]),
        (
            "await page.evaluate((url) => { location.href = url + '?a=1'; }, sent.location);",
            &["account", "cart", "login"],
        ),
        ("await page.evaluate((url) => location.assign(url), process.env.LINK);", &["account", "cart", "login"]),
        (
            "await page.evaluate((url) => { top.location.href = url; }, process.env.LINK);",
            &["account", "cart", "login"],
        ),
        (
            "await page.evaluate((url) => document.location.assign(url), process.env.LINK);",
            &["account", "cart", "login"],
        ),
        ("await page.evaluate((to) => { location.href = '/' + to; }, process.env.TO);", &["account", "cart", "login"]),
        ("await page.evaluate(() => location.replace(location.href));", &[]),
        ("const place = {};\nplace.location = process.env.TOWN;", &[]),
        (
            "for (const path of Object.values({ home: '/', ...JSON.parse(process.env.PATHS) })) await page.goto(path);",
            &["account", "cart", "login"],
        ),
    ] {
        check_probe(PLAYWRIGHT, &format!("//+ probe /\n{steps}"), screens);
    }
}
