//! Handlers are joined to screens through the client code that calls them.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, UNCOVERED, UNMAPPED, check, package};

/// The cart lists orders, the account screen loads a user, and one spec asks for orders itself.
const CLIENT: &str = "
//- lib/client.ts
const API = '/api';
export const listOrders = () => fetch(`${API}/orders?page=1`);
export const loadUser = (id) => axios.get(API + '/users/' + id);
//- app/cart/page.tsx
import { listOrders } from '@/lib/client';
export default () => <p>{listOrders()}</p>;
//- app/account/page.tsx
import { loadUser } from '@/lib/client';
export default ({ id }) => <p>{loadUser(id)}</p>;
//+ orders
await request.get('/api/orders');";

#[test]
fn next_route_handlers() {
    let fixture = "//- app/api/orders/route.ts
import { query } from '@/db/orders';
export const GET = () => Response.json(query());
//- db/orders.ts
export const query = () => [];
//- pages/api/users/[id].ts
export default function handler(request, response) { response.json({}); }
//- app/api/stock/route.ts
export const GET = () => Response.json([]);";
    check(
        &[PLAYWRIGHT, NEXT, CLIENT, fixture],
        &[
            (File("app/api/orders/route.ts"), "cart orders"),
            (File("db/orders.ts"), "cart orders"),
            (File("pages/api/users/[id].ts"), "account"),
            (File("app/api/stock/route.ts"), UNCOVERED),
            (File("app/cart/page.tsx"), "cart"),
        ],
    );
}

#[test]
fn the_handlers_of_other_file_routers() {
    let call = "fetch('/api/orders')";
    let (svelte, vue) = (format!("<script>{call}</script>"), format!("<script setup>${call}</script>"));
    let jsx = format!("export default () => <p>{{{call}}}</p>;");
    for (dependency, page, text, handler, export) in [
        ("@sveltejs/kit", "src/routes/cart/+page.svelte", &svelte, "src/routes/api/orders/+server.ts", "const GET ="),
        ("nuxt", "pages/cart.vue", &vue, "server/api/orders.get.ts", "default"),
        ("astro", "src/pages/cart.astro", &svelte, "src/pages/api/orders.ts", "const GET ="),
        ("@remix-run/react", "app/routes/cart.tsx", &jsx, "app/routes/api.orders.ts", "const loader ="),
    ] {
        let login = page.replace("cart", "login");
        let fixture = format!(
            "//- {page}\n{text}\n//- {login}\n{}\n//- {handler}\nexport {export} () => [];
//- app/root.tsx\nexport default () => null;\n//+ cart /cart\n//+ login /login",
            text.replace("orders", "session")
        );
        check(&[PLAYWRIGHT, &package(&[dependency]), &fixture], &[(File(handler), "cart")]);
    }
}

const EXPRESS: &str = r#"//- package.json
{ "scripts": { "start": "node server/index.js" }, "dependencies": { "next": "15", "express": "5" } }
//- server/index.js
import express from 'express';
import { log } from './log.js';
import orders from './orders.js';
import { showUser } from './users.js';
const app = express();
const api = express.Router();
app.use(log);
api.use('/orders', orders);
api.get('/users/:id', showUser());
app.use('/api', api);
app.listen(3000);
//- server/log.js
export const log = (request, response, next) => next();
//- server/orders.js
import { Router } from 'express';
const router = Router();
router.get('/', (request, response) => response.json([1]));
router.delete('/:id/lines', (request, response) => response.json([2]));
export default router;
//- server/users.js
export const showUser = () => (request, response) => response.json({});"#;

#[test]
fn express_mounts_are_composed() {
    check(
        &[PLAYWRIGHT, NEXT, CLIENT, EXPRESS],
        &[
            (File("server/orders.js"), "cart orders"),
            (Edit("server/orders.js", "[1]", "[3]"), "cart orders"),
            (File("server/users.js"), "account"),
            (File("server/log.js"), GLOBAL),
            (File("server/index.js"), GLOBAL),
        ],
    );
}

#[test]
fn express_in_common_js() {
    let fixture = "//- server/index.js
const app = require('express')();
app.use('/api/orders', require('./orders'));
app.route('/api/users/:id').get(require('./users').show);
app.listen(3000);
//- server/orders.js
const router = require('express').Router();
router.get('/', (request, response) => response.json([]));
module.exports = router;
//- server/users.js
exports.show = (request, response) => response.json({});";
    check(
        &[PLAYWRIGHT, NEXT, CLIENT, EXPRESS, fixture],
        &[(File("server/orders.js"), "cart orders"), (File("server/users.js"), "account")],
    );
}

#[test]
fn a_variable_segment_may_be_any_endpoint() {
    let login = "//- app/login/page.tsx\nexport default ({ kind }) => <p>{fetch(`/api/${kind}`)}</p>;";
    check(&[PLAYWRIGHT, NEXT, CLIENT, EXPRESS, login], &[(File("server/orders.js"), "cart login orders")]);
}

#[test]
fn a_client_may_have_a_base_url() {
    let client = "//- lib/client.ts
const http = axios.create({ baseURL: '/api' });
export const listOrders = () => http.get('orders');
export const loadUser = (id) => http.get(`/users/${id}`);";
    check(
        &[PLAYWRIGHT, NEXT, CLIENT, EXPRESS, client],
        &[(File("server/orders.js"), "cart orders"), (File("server/users.js"), "account")],
    );
}

#[test]
fn nest_controllers() {
    let fixture = "//- server/main.ts
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module';
const app = await NestFactory.create(AppModule);
app.setGlobalPrefix('api');
await app.listen(3000);
//- server/app.module.ts
import { Module } from '@nestjs/common';
import { OrdersController } from './orders.controller';
import { OrdersService } from './orders.service';
import { UsersController } from './users.controller';
@Module({ controllers: [OrdersController, UsersController], providers: [OrdersService] })
export class AppModule {}
//- server/orders.controller.ts
import { Controller, Get } from '@nestjs/common';
import { OrdersService } from './orders.service';
@Controller('orders')
export class OrdersController {
  constructor(private readonly orders: OrdersService) {}
  @Get() list() { return this.orders.all(); }
}
//- server/orders.service.ts
@Injectable()
export class OrdersService { all() { return []; } @OnEvent('user.left') forget() { return 1; } }
//- server/users.controller.ts
import { Controller, Get } from '@nestjs/common';
export class Tokens extends PassportStrategy(Strategy) { validate(token) { return token.user; } }
@Controller({ path: 'users' })
export class UsersController { tokens = Tokens; @Get(':id') show(@Param('id') id: string) { return { id }; } }";
    check(
        &[PLAYWRIGHT, NEXT, &package(&["next", "@nestjs/core"]), CLIENT, fixture],
        &[
            (File("server/orders.controller.ts"), "cart orders"),
            (Edit("server/orders.service.ts", "[]", "[1]"), "cart orders"),
            (Edit("server/orders.service.ts", "return 1", "return 2"), GLOBAL),
            (Edit("server/users.controller.ts", "{ id }", "id"), "account"),
            (Edit("server/users.controller.ts", "token.user", "token"), GLOBAL),
            (File("server/main.ts"), GLOBAL),
        ],
    );
}

#[test]
fn a_nest_provider_that_only_its_list_names_counts_for_the_module() {
    let fixture = "//- server/main.ts
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module';
await (await NestFactory.create(AppModule)).listen(3000);
//- server/app.module.ts
import { Module } from '@nestjs/common';
import { Mailer, Post } from './mail';
import { OrdersController } from './orders.controller';
import { RateProvider } from './rates';
const mailProvider = { provide: Mailer, useClass: Post };
@Module({ controllers: [OrdersController], providers: [mailProvider, RateProvider] })
export class AppModule {}
//- server/mail.ts
export abstract class Mailer {}
export class Post { send() { return 'sent'; } }
//- server/rates.ts
export const RATES = Symbol();
export const RateProvider = { provide: RATES, useFactory: () => 'daily' };
//- server/orders.controller.ts
import { Controller, Get, Inject } from '@nestjs/common';
import { Mailer } from './mail';
import { RATES } from './rates';
@Controller('api/orders')
export class OrdersController {
  constructor(private mailer: Mailer, @Inject(RATES) private rates) {}
  @Get() list() { return this.mailer.send(this.rates); }
}";
    check(
        &[PLAYWRIGHT, NEXT, &package(&["next", "@nestjs/core"]), CLIENT, fixture],
        &[(Edit("server/mail.ts", "sent", "held"), GLOBAL), (Edit("server/rates.ts", "daily", "hourly"), GLOBAL)],
    );
}

#[test]
fn trpc_joins_by_property_path_or_openapi_path() {
    let fixture = "//- app/api/trpc/[trpc]/route.ts
import { appRouter } from '@/server/root';
export const POST = (req) => fetchRequestHandler({ endpoint: '/api/trpc', req, router: appRouter });
//- server/trpc.ts
import { initTRPC } from '@trpc/server';
export const { router, procedure } = initTRPC.create();
//- server/root.ts
import { orderRouter } from './orders';
import { router } from './trpc';
import { rename } from './rename';
export const appRouter = router({ order: orderRouter, user: router({ rename }) });
//- server/orders.ts
import { procedure, router } from './trpc';
export const orderRouter = router({
  list: procedure.query(() => [1]),
  last: procedure.query(() => [2]),
});
//- server/rename.ts
import { procedure } from './trpc';
export const rename = procedure.meta({ openapi: { method: 'POST', path: '/user/rename' } }).mutation(() => 1);
//- lib/trpc.ts
export const trpc = createTRPCReact();
//- app/cart/page.tsx
import { trpc } from '@/lib/trpc';
export default () => <p>{trpc.order.list.useQuery().data}</p>;
//- app/login/page.tsx
import { trpc } from '@/lib/trpc';
export default () => <p>{trpc.order.last.useQuery().data}</p>;
//- app/account/page.tsx
import { trpc } from '@/lib/trpc';
export default () => <p>{trpc.user.rename.useMutation().data}</p>;
//+ open
await request.post('/api/v2/user/rename');";
    check(
        &[PLAYWRIGHT, NEXT, &package(&["next", "@trpc/server"]), fixture],
        &[
            (File("server/orders.ts"), "cart login"),
            (Edit("server/orders.ts", "[1]", "[3]"), "cart"),
            (File("server/rename.ts"), "account open"),
        ],
    );
}

#[test]
fn server_actions_are_plain_imports() {
    let fixture = "//- app/cart/actions.ts
'use server';
export async function empty() { await db.lines.deleteMany(); }
//- app/cart/page.tsx
import { empty } from './actions';
export default () => <form action={empty} />;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("app/cart/actions.ts"), "cart")]);
}

#[test]
fn a_backend_in_another_language_is_unmapped_without_a_rule() {
    let fixture = r#"//- backend/orders.go
package backend
func routes() { http.HandleFunc("/api/orders", list) }
//- backend/e2etest_service.go
package backend
//- backend/templates/orders.html
<ul>{{ range .Orders }}<li>{{ .Name }}</li>{{ end }}</ul>"#;
    let files = ["backend/orders.go", "backend/e2etest_service.go", "backend/templates/orders.html"];
    check(&[PLAYWRIGHT, NEXT, CLIENT, fixture], &files.map(|file| (File(file), UNMAPPED)));
    let rule = "//- e2e-impact.toml\n[[rule]]\nsources = ['backend/**']\nspecs = ['e2e/orders.spec.ts']";
    check(&[PLAYWRIGHT, NEXT, CLIENT, fixture, rule], &files.map(|file| (File(file), "orders")));
}

#[test]
fn a_path_that_moves_with_its_constant_selects_by_the_old_path() {
    let fixture = "//- lib/paths.ts
export const ORDERS = '/api/orders';
export const USERS = '/api/users';
//- lib/client.ts
import { ORDERS } from './paths';
export const listOrders = () => fetch(ORDERS);
export const loadUser = (id) => fetch(`/api/users/${id}`);
//- server/index.js
import { router } from './orders.js';
const app = express();
app.use('/', router);
app.listen(3000);
//- server/orders.js
import { ORDERS } from '../lib/paths';
export const router = express.Router();
router.get(ORDERS, (request, response) => response.json([]));";
    check(&[PLAYWRIGHT, NEXT, CLIENT, fixture], &[(Edit("lib/paths.ts", "/api/orders", "/api/sales"), "cart orders")]);
}

#[test]
fn a_client_may_append_a_path_that_is_also_a_screen() {
    let fixture = "//- lib/client.ts
const send = (id, path) => fetch(`/api/orders/${id}${path}`);
export const listOrders = () => send(1, '/login');
export const loadUser = () => null;
//- app/api/orders/[id]/route.ts
export const GET = () => Response.json({});
//- app/api/orders/[id]/login/route.ts
export const GET = () => Response.json({});
//+ orders
await request.get('/api/orders/1/login');";
    check(&[PLAYWRIGHT, NEXT, CLIENT, fixture], &[(File("app/api/orders/[id]/login/route.ts"), "cart orders")]);
}

#[test]
fn a_variable_segment_that_could_be_a_name_does_not_hide_a_catch_all() {
    let fixture = "//- lib/client.ts
export const listOrders = (name) => fetch(`/api/readme/${name}`);
export const loadUser = () => null;
//- app/api/readme/[...name]/route.ts
export const GET = () => Response.json({});
//- app/api/readme/markdown/route.ts
export const GET = () => Response.json({});
//+ orders
await request.get('/api/readme/tea');";
    check(&[PLAYWRIGHT, NEXT, CLIENT, fixture], &[(File("app/api/readme/[...name]/route.ts"), "cart orders")]);
}

#[test]
fn middleware_covers_a_path_without_its_optional_part_but_none_of_another_shape() {
    let server = "//- server/main.js
const app = express();
app.use('/api/orders', require('./audit'));
app.use('/api/stock', require('./count'));
app.get('/:version?/api/orders', (request, response) => response.json([]));
app.get('/api/report-:year', (request, response) => response.json([]));
app.get('/api/stock', (request, response) => response.json([]));
app.listen(3000);
//- server/audit.js
module.exports = (request, response, next) => next();
//- server/count.js
module.exports = (request, response, next) => next();
//+ orders
await request.get('/v2/api/orders');
//+ report
await request.get('/api/report-2020');
//+ stock
await request.get('/api/stock');";
    check(
        &[PLAYWRIGHT, &package(&["express"]), server],
        &[(File("server/audit.js"), "orders"), (File("server/count.js"), "stock")],
    );
}
