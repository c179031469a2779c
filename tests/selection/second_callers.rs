//! One known caller of an endpoint or a procedure excuses no other. The login page is the plain one.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, UNCOVERED, check, package};
use super::presumptions::STARTED;
use super::second_users::check_carts;

const ORDERS: &str = "
//- app/api/shop/orders/route.ts
export const GET = () => 1;
//- app/api/shop/orders/[chart]/route.ts
export { GET } from '../route';
//- app/api/shop/people/route.ts
export const GET = () => 2;
//- app/login/page.tsx
export default () => { fetch('/api/shop/orders'); };";

#[test]
fn of_an_endpoint() {
    let change = Edit("app/api/shop/orders/route.ts", "1", "3");
    let calls = [
        "useSWR(['/api/shop/orders', id], read);",
        "return <p style={{ background: 'url(/api/shop/orders)' }} />;",
        "panel.innerHTML = '<img src=\"/api/shop/orders\">';",
        "return <Script>{`fetch('/api/shop/orders')`}</Script>;",
        "shopApi('orders').json();",
        "send({ url: 'orders' });",
        "build.query({ query: () => `orders?page=${id}` });",
        "api.shop.orders.get();",
        "client.api.shop.orders.$get({ query: { id } });",
        "const read = client.api.shop.orders.index.$get; useLater(read);",
        "const { orders } = useShop(); orders.$url();",
        "const api = context.rpc; api.shop.orders.$get();",
        "const { $get } = client.api.shop.orders; $get();",
        "const all = client.api.shop.orders; all.$get();",
        "submit(null, { method: 'get', action: 'orders' });",
        "helper.all();\n//- lib/contract.ts\nimport { initContract } from '@ts-rest/core';
export default initClient(initContract().router({ all: { method: 'GET', path: '/api/shop/orders' } }));",
        "return <Resource name='orders' />;",
        "useList({ resource: 'orders' });",
        "app.service('orders').find();",
        "return <script src='/api/shop/orders' />;",
        "return <link rel='stylesheet' href={`/api/shop/orders?theme=${id}`} />;",
        "return <p className={helper.chart} />;\n//- lib/cart.module.css\n.chart { background: url(/api/shop/orders/chart.svg) }",
        "useQuery({ queryKey: ['/api/shop', 'orders'] });",
        "helper(['shop', 'orders']);\n//- lib/get.ts\nexport default (parts) => fetch(`/api/${parts.join('/')}`);",
        "fetch(helper.orders);\n//- lib/urls.json\n{ \"orders\": \"/api/shop/orders\" }",
    ];
    check_carts(ORDERS, &calls, change, "cart login");
    check_carts(ORDERS, &["shopApi('people');", "sort('orders');", "cache.shop.orders.get();"], change, "login");
}

#[test]
fn of_an_endpoint_whose_path_below_the_api_is_a_screens() {
    let fixture = "
//- app/orders/[id]/page.tsx
export default () => <h1 />;
//- app/api/orders/[id]/route.ts
export const GET = () => 1;
//- app/login/page.tsx
export default () => { fetch('/api/orders/1'); };";
    let change = Edit("app/api/orders/[id]/route.ts", "1", "3");
    let calls = ["useDeleteQuery(`/orders/${id}`);", "callAPI('orders/' + id);", "shop.sendJson('/orders/1');"];
    check_carts(fixture, &calls, change, "cart login");
    check_carts(fixture, &["remember(`/orders/${id}`);"], change, "login");
    let wrapper = |body: &str| {
        format!(
            "helper(`/orders/${{id}}`);\n//- lib/shop.ts\nconst go = (path) => {body};\nexport default (path) => go(path);"
        )
    };
    check_carts(fixture, &[&wrapper("fetch(`/api${path}`)")], change, "cart login");
    check_carts(fixture, &[&wrapper("recent.add(path)")], change, "login");
    let sending = wrapper("fetch(`${origin}${path}`)");
    check_carts(fixture, &[&sending], change, "cart login");
    check_carts(
        fixture,
        &[&sending.replace("helper(`/orders/${id}`)", "helper({ url: '/orders/1' })")],
        change,
        "cart login",
    );
}

const PROCEDURES: &str = "
//- server/router.ts
import { publicProcedure, router } from '@trpc/server';
export const root = router({ orders: router({ list: publicProcedure.query(() => 1), one: publicProcedure.query(f) }) });
//- app/api/trpc/[trpc]/route.ts
import { root } from '@/server/router';
export const GET = handler({ router: root });
//- app/login/page.tsx
export default () => { trpc.orders.list.useQuery(); };";

#[test]
fn of_a_procedure() {
    let change = Edit("server/router.ts", "1", "2");
    let calls = [
        "const { orders } = useTRPC(); useQuery(orders.list.queryOptions());",
        "useTRPC().orders.list.queryOptions();",
        "trpc.useQueries((t) => [t.orders.list()]);",
        "trpc.useQueries((q) => [q.orders.list()]);",
        "utils.orders.list.ensureData();",
        "const server = createCaller(); server.orders.list();",
        "orpc.orders.list.call();",
        "shopClient.orders.list();",
        "trpc.useQuery(['orders.list']);",
        "const { orders: own } = trpc.useUtils(); own.list.fetch();",
    ];
    check_carts(PROCEDURES, &calls, change, "cart login");
    check_carts(PROCEDURES, &["useTRPC().orders.one.queryOptions();", "id.orders.list.map(f);"], change, "login");
}

#[test]
fn of_a_procedure_in_another() {
    let server = "//- server/router.ts
import { publicProcedure, router } from '@trpc/server';
const ordersRouter = router({ list: publicProcedure.query(() => 1) });
const stats = router({ sum: publicProcedure.query(({ ctx }) => ordersRouter.createCaller(ctx).list()) });
export const root = router({ orders: ordersRouter, stats });";
    let (fixture, change) = (format!("{PROCEDURES}\n{server}"), Edit("server/router.ts", "1", "2"));
    check_carts(&fixture, &["trpc.stats.sum.useQuery();"], change, "cart login");
}

#[test]
fn of_a_procedure_or_an_endpoint_in_a_spec() {
    let check_spec = |fixture, steps: &str, change, expected| {
        check(&[PLAYWRIGHT, NEXT, fixture, &format!("//+ cart\n{steps}")], &[(change, expected)]);
    };
    let change = Edit("server/router.ts", "1", "2");
    check_spec(PROCEDURES, "await createTRPCClient({ links }).orders.list.query();", change, "cart login");
    check_spec(PROCEDURES, "await createCallerFactory(root)({}).orders.list();", change, "cart login");
    check_spec(PROCEDURES, "await createTRPCClient({ links }).orders.one.query();", change, "login");
    let change = Edit("app/api/shop/orders/route.ts", "1", "3");
    check_spec(ORDERS, "await hc(origin).api.shop.orders.$get();", change, "cart login");
    check_spec(ORDERS, "await hc(origin).api.shop.people.$get();", change, "login");
}

#[test]
fn of_a_router() {
    let orders = "
//- orders.js
export const orders = express.Router();
orders.get('/list', (request, response) => response.json(1));
//+ login
await request.get('/login/list');
//+ cart
await request.get('/cart/list');
//+ help
await request.get('/help');";
    for mount in [
        "app.use(process.env.PREFIX, orders);",
        "const shop = express.Router(); shop.use(orders); app.use('/cart', shop);",
        "Object.entries({ cart: orders }).forEach(([name, router]) => app.use(`/${name}`, router));",
    ] {
        let server = format!(
            "//- server.js\nimport {{ orders }} from './orders';\nconst app = express();
app.get('/help', help);\napp.use('/login', orders);\n{mount}\napp.listen(80);"
        );
        check(&[PLAYWRIGHT, &package(&["express"]), orders, &server], &[(Edit("orders.js", "1", "2"), "cart login")]);
    }
}

#[test]
fn of_a_pages_actions() {
    let fixture = "
//- svelte.config.js
export default {};
//- src/routes/account/+page.server.ts
export const actions = { save: () => 1 };
//- src/routes/account/+page.svelte
<p />
//- src/routes/login/+page.svelte
<form action='/account?/save' method='post' />
//+ cart /cart
//+ login /login";
    for (markup, expected) in [
        ("<button formaction='/account?/save'>Save</button>", "cart login"),
        ("<Form action='/account?/save' />", "cart login"),
        ("<Confirm url='/account?/save' />", "cart login"),
        ("<form action='/account' />", "login"),
    ] {
        let cart = format!("//- src/routes/cart/+page.svelte\n{markup}");
        let change = Edit("src/routes/account/+page.server.ts", "1", "2");
        check(&[PLAYWRIGHT, &package(&["@sveltejs/kit"]), fixture, &cart], &[(change, expected)]);
    }
}

#[test]
fn of_an_endpoint_by_a_client_that_spells_no_url() {
    let general = "helper(id).read(1);\n//- lib/records.ts\nexport default (kind) => ({ read: (id) => api.get(`/${kind}/${id}`) });";
    let based = general.replace("export default", "const api = axios.create({ baseURL: '/api/v1' });\nexport default");
    check_carts(ORDERS, &[general, &based], Edit("app/api/shop/orders/route.ts", "1", "3"), "cart login");
    let graph = "//- app/api/graphql/route.ts\nexport const POST = () => 1;
//- app/login/page.tsx\nexport default () => { fetch('/api/graphql', { method: 'POST' }); };";
    let client = "new ApolloClient({ uri: process.env.GRAPH });";
    check_carts(graph, &[client], Edit("app/api/graphql/route.ts", "1", "3"), "cart login");
}

#[test]
fn a_path_of_two_letters_is_no_locale_of_the_home_page() {
    let app = "//- app/api/v1/ws/route.ts\nexport const GET = () => 1;
//- app/socket.ts\nconst address = () => window.API_URL + '/ws';\nexport const connect = () => open(address());
//- app/cart/page.tsx\nimport { connect } from '../socket';\nexport default () => <b>{connect()}</b>;";
    check(&[PLAYWRIGHT, NEXT, app], &[(File("app/api/v1/ws/route.ts"), "cart")]);
}

const CHARTS: &str = "
//- app/api/charts/route.ts\nexport const GET = () => 1;
//- app/api/charts/[id]/route.ts\nexport const GET = () => 2;
//- app/login/page.tsx\nexport default () => { fetch('/api/charts/1'); };";

#[test]
fn of_a_record_whose_id_a_library_adds() {
    let change = Edit("app/api/charts/[id]/route.ts", "2", "3");
    let handed = ["return <Editor base='/api/charts' />;", "useCrud({ get: '/api/charts', patch: '/api/charts' });"];
    check_carts(CHARTS, &handed, change, "cart login");
    let whole = ["fetch('/api/charts');", "useCrud({ get: '/api/charts', create: '/api/charts' });"];
    check_carts(CHARTS, &whole, change, "login");
}

#[test]
fn of_an_endpoint_whose_url_is_in_a_variable() {
    let change = Edit("app/api/charts/[id]/route.ts", "2", "3");
    let settings = [
        "//- .env\nCHARTS_URL=/api/charts\nOTHER_URL=/api/other",
        "//- .env.example\n\u{feff}CHARTS_URL = \"http://localhost:3000/api/charts\" # Ours\r\n\r\n",
        "//- config/test.env\nexport CHARTS_URL=${ORIGIN}/api/charts/",
        "//- deploy/compose.prod.yml\nservices:\n  web:\n    environment:\n      CHARTS_URL: '/api/charts'",
    ];
    for setting in settings {
        let fixture = format!("{CHARTS}\n{setting}");
        let reads = ["return <img src={`${process.env.CHARTS_URL}/${id}`} />;", "draw(setting('CHARTS_URL'), id);"];
        check_carts(&fixture, &reads, change, "cart login");
        check_carts(&fixture, &["draw(process.env.OTHER_URL, id);"], change, "login");
    }
    let elsewhere = format!("{CHARTS}\n//- .env\nCHARTS_URL=https://charts.example.com/api/charts");
    check_carts(&elsewhere, &["draw(process.env.CHARTS_URL, id);"], change, "login");
}

#[test]
fn a_guessed_caller_does_not_cover_an_endpoint() {
    let (endpoints, _) = CHARTS.split_once("//- app/login").unwrap();
    let fixture = format!("{endpoints}//- .env\nCHARTS_URL=/api/charts");
    let guesses = ["return <Editor base='/api/charts' />;", "return <code>{process.env.CHARTS_URL}</code>;"];
    let change = Edit("app/api/charts/[id]/route.ts", "2", "3");
    check_carts(&fixture, &guesses, change, UNCOVERED);
    let behind_a_doubt =
        "import(`../../panels/${id}`);\n//- panels/hooks.ts\nexport default () => process.env.CHARTS_URL;";
    check_carts(&fixture, &[behind_a_doubt], change, UNCOVERED);
}

#[test]
fn a_guess_in_the_shell_does_not_excuse_a_caller() {
    let app = "//- .env\nAPI_URL=/api/checkout
//- app/layout.tsx\nexport default ({ children }) => <body data-api={process.env.API_URL}>{children}</body>;
//- app/api/checkout/route.ts\nexport const POST = () => pay({ hook: `${process.env.ORIGIN}/api/charts/1` });
//- app/cart/page.tsx\nexport default () => { fetch('/api/checkout', { method: 'POST' }); };";
    check(&[PLAYWRIGHT, NEXT, CHARTS, app], &[(Edit("app/api/charts/[id]/route.ts", "2", "3"), GLOBAL)]);
}

#[test]
fn of_an_endpoint_that_a_service_of_the_run_is_given() {
    let compose = |name: &str| {
        format!(
            "//- {name}\nservices:\n  idp:\n    image: idp\n    environment:
      - KEYS_URL=http://host.docker.internal:3000/api/charts/1"
        )
    };
    let change = Edit("app/api/charts/[id]/route.ts", "2", "3");
    check(&[PLAYWRIGHT, NEXT, STARTED, CHARTS, &compose("compose.yml")], &[(change, GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, STARTED, CHARTS, &compose("compose.prod.yml")], &[(change, "login")]);
}

#[test]
fn a_library_requests_its_default_endpoint() {
    for (call, endpoint) in
        [("useChat()", "chat"), ("generateUploadButton()", "uploadthing"), ("inngest.send(paid)", "inngest")]
    {
        let route = format!("app/api/{endpoint}/route.ts");
        let app = format!(
            "//- {route}\nexport const POST = () => new Response();
//- app/cart/page.tsx\nexport default () => <p>{{{call}}}</p>;
//+ direct\nawait request.post('/api/{endpoint}');"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File(&route), "cart direct")]);
    }
}

#[test]
fn a_clients_path_may_be_a_screens_too_or_follow_a_verb() {
    const ROUTE: &str = "app/api/account/route.ts";
    for call in [
        "$api.useQuery('get', '/account')",
        "build.query({ query: () => '/account' })",
        "build.query({ query: (id) => { check(id); return `account?id=${id}`; } })",
        "build.query({ queryFn: (id, baseQuery) => baseQuery('account') })",
    ] {
        let app = format!(
            "//- {ROUTE}\nexport const GET = () => new Response();
//- app/cart/page.tsx\nexport default () => <p>{{{call}}}</p>;\n//+ direct\nawait request.get('/api/account');"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File(ROUTE), "cart direct")]);
    }
}

#[test]
fn a_default_endpoint_goes_by_the_library_and_its_options() {
    for (import, call, endpoint, expected) in [
        ("", "useChat({ api: '/api/help' })", "chat", UNCOVERED),
        ("", "useChat({ transport: new Transport({ api: '/api/help' }) })", "chat", UNCOVERED),
        ("", "useChat({ transport: new Transport({ body }) })", "chat", "cart"),
        ("", "can('delete', 'chat')", "chat", UNCOVERED),
        ("import { client as jobs } from '@/inngest/client';", "jobs.send(paid)", "inngest", "cart"),
        ("import { Client } from 'urql';", "new Client({ url })", "graphql", "cart"),
    ] {
        let route = format!("app/api/{endpoint}/route.ts");
        let app = format!(
            "//- {route}\nexport const POST = () => new Response();
//- app/cart/page.tsx\n{import}\nexport default () => <p>{{{call}}}</p>;"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File(&route), expected)]);
    }
}

#[test]
fn a_tanstack_route_with_handlers_has_callers() {
    let app = "//- src/routes/__root.tsx\nexport const Route = createRootRoute({ component: () => <Outlet /> });
//- src/routes/cart.tsx
export const Route = createFileRoute('/cart')({ component: () => <p>{fetch('/api/price')}</p> });
//- src/routes/index.tsx\nexport const Route = createFileRoute('/')({ component: () => <h1>Teas</h1> });
//- src/routes/api/price.ts
export const Route = createFileRoute('/api/price')({ server: { handlers: { GET: () => json(1) } } });
//- src/routes/api/price.$id.ts
export const Route = createFileRoute('/api/price/$id')({ server: { handlers: { GET: () => json(2) } } });
//+ below\nawait request.get('/api/price/1');
//+ cart /cart\n//+ home /\n//+ direct\nawait request.get('/api/price');";
    let rows = [(File("src/routes/api/price.ts"), "below cart direct"), (File("src/routes/api/price.$id.ts"), "below")];
    check(&[PLAYWRIGHT, &package(&["@tanstack/react-start"]), app], &rows);
}

#[test]
fn a_client_of_any_name_puts_its_base_before_a_word() {
    for (made, expected) in [
        ("axios.create({ baseURL: '/api' })", "cart direct"),
        ("ky.extend({ prefixUrl: process.env.API })", "cart direct"),
        ("make();\nfunction make() { return axios.create({ baseURL: '/api' }); }", "cart direct"),
        ("ky.create({ prefixUrl: '/api', onError: () => toast(<b>Failed</b>) })", "cart direct"),
        ("new Map()", "direct"),
    ] {
        for export in [
            "export const instance = MADE;",
            "export * from './inner';\n//- lib/inner.tsx\nconst made = MADE;\nexport { made as instance };",
        ] {
            let app = format!(
                "//- lib/shared.tsx\n{}\n//- app/api/tax/route.ts\nexport const GET = () => 20;
//- app/cart/page.tsx\nimport {{ instance }} from '@/lib/shared';\nexport default () => <p>{{instance.get('tax')}}</p>;
//+ direct\nawait request.get('/api/tax');",
                export.replace("MADE", made)
            );
            check(&[PLAYWRIGHT, NEXT, &app], &[(File("app/api/tax/route.ts"), expected)]);
        }
    }
}

#[test]
fn a_client_may_be_given_its_base_later() {
    let app = "//- lib/shared.ts\nexport const instance = axios.create();\ninstance.defaults.baseURL = '/api';
//- app/api/tax/route.ts\nexport const GET = () => 20;
//- app/cart/page.tsx\nimport { instance } from '@/lib/shared';\nexport default () => <p>{instance.get('tax')}</p>;
//+ direct\nawait request.get('/api/tax');";
    check(&[PLAYWRIGHT, NEXT, app], &[(File("app/api/tax/route.ts"), "cart direct")]);
}

#[test]
fn such_a_client_may_be_kept_in_a_field_or_come_from_a_hook() {
    for (read, expected) in [
        ("() => useShop().get('tax')", "cart direct"),
        ("() => instance.get(TAX)", "cart direct"),
        ("() => store.get('tax');\nconst store = instance", "cart direct"),
        ("(platform = instance) => platform.get('tax')", "cart direct"),
        (
            "() => new Till().read();\nclass Till { own = instance; read() { return this.own.get('tax'); } }",
            "cart direct",
        ),
        ("(params) => instance && params.get('tax')", "direct"),
    ] {
        let app = format!(
            "//- lib/shared.ts\nexport const instance = axios.create({{ baseURL: '/api' }});
export const TAX = 'tax';\nexport const useShop = () => instance;
//- app/api/tax/route.ts\nexport const GET = () => 20;
//- app/cart/page.tsx\nimport {{ TAX, instance, useShop }} from '@/lib/shared';
export default () => <p>{{read()}}</p>;\nconst read = {read};\n//+ direct\nawait request.get('/api/tax');"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File("app/api/tax/route.ts"), expected)]);
    }
}
