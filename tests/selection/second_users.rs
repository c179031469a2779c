//! One known user excuses no other. In each case the login page is a plain user, and the cart page an unusual one.

use super::fixture::Change::{self, Edit, Write};
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, check, package};

/// Each of `bodies` is the cart page's code, perhaps with more files after it. Its `helper` is `lib/helper`'s default.
pub fn check_carts(fixture: &str, bodies: &[&str], change: Change, expected: &str) {
    for body in bodies {
        let (code, files) = body.split_at(body.find("\n//- ").unwrap_or(body.len()));
        let import = files.split_once("//- lib/").and_then(|(_, rest)| rest.lines().next());
        let import = import.map_or(String::new(), |name| format!("import helper from '@/lib/{name}';"));
        let cart = format!("//- app/cart/page.tsx\n{import}\nexport default ({{ id }}) => {{ {code} }};{files}");
        check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(change, expected)]);
    }
}

#[test]
fn of_code_that_listens() {
    let fixture = "
//- lib/total.ts
export const total = () => 1;
//- app/login/page.tsx
import { total } from '@/lib/total';
export default () => total();";
    let store = |code: &str| {
        format!(
            "helper.set(id);\n//- lib/store.ts\nimport {{ total }} from './total';\nconst store = make();\nexport default store;\n{code}"
        )
    };
    let listeners = [
        "export const stop = store.subscribe(total);",
        "export const worker = new Worker('sums', async () => total());",
        "export const handle = store.interceptors.request.use(total);",
        "export const $sum = createStore(0).on(store, total).reset(store);",
    ];
    let change = Edit("lib/total.ts", "1", "2");
    check_carts(fixture, &listeners.map(store).each_ref().map(String::as_str), change, "cart login");
    check_carts(fixture, &[&store("export const sums = memoize(total);")], change, "login");
    let element = "//- lib/sum.ts\nimport { total } from './total';\n@customElement('tea-sum') export class Sum { render() { total(); } }";
    check_carts(&format!("{fixture}\n{element}"), &["return <tea-sum />;"], change, "cart login");
}

const PRICES: &str = "
//- app/site.css
.price-tag { color: red }
//- app/layout.tsx
import './site.css';
export default ({ children }) => <body>{children}</body>;
//- app/login/page.tsx
export default () => <p className='price-tag' />;";

#[test]
fn of_a_class() {
    let change = Edit("app/site.css", "red", "green");
    let uses = [
        "return <p className='md:price-tag' />;",
        "return <p className={['price', id].join('-')} />;",
        "const states = { 'price-tag': id }; return <p className={join(states)} />;",
        "return <p className={helper.look} />;\n//- lib/looks.json\n{ \"look\": \"price-tag\" }",
        "return helper();\n//- lib/logo.svg\n<svg><path class='price-tag' /></svg>",
        "return <p className={helper.own} />;\n//- lib/own.module.css\n.own { composes: price-tag from global }",
    ];
    check_carts(PRICES, &uses, change, "cart login");
    check_carts(PRICES, &["return <p className='old-price-tags' />;"], change, "login");
}

const TITLES: &str = r#"
//- locales/en.json
{ "cart": { "title": "Your basket" } }
//- app/login/page.tsx
export default () => <h1>{t('cart.title')}</h1>;"#;

#[test]
fn of_a_message() {
    let change = Edit("locales/en.json", "basket", "bag");
    let uses = ["return texts.cart.title;", "return Object.keys({ 'cart.title': id }).map(t);"];
    check_carts(TITLES, &uses, change, "cart login");
    check_carts(TITLES, &["return texts.minicart.titles;"], change, "login");
}

#[test]
fn of_a_message_by_context_list_or_quotation() {
    let check_message = |messages: &str, keys: &str, uses: &[&str], expected| {
        let fixture = format!(
            "//- locales/en.json\n{{ \"cart\": {{ {messages} }} }}\n//- app/login/page.tsx\nexport default () => [{keys}].map(t);"
        );
        check_carts(&fixture, uses, Edit("locales/en.json", "Present", "Parcel"), expected);
    };
    let (gift, key) = (r#""title": "Basket", "title_gift": "Present""#, "'cart.title_gift'");
    check_message(gift, key, &["t('cart.title', { context: id });", "t(['cart', id].join('.'));"], "cart login");
    check_message(gift, key, &["t('cart.title');"], "login");
    let quoting = r#""title": "Present", "hint": "See $t(cart.title)", "help": "$t(cart.hint)!""#;
    check_message(quoting, "'cart.title', 'cart.hint'", &["t('cart.help');"], "cart login");
    let ordinal = ["t('cart.place', { ordinal: true });"];
    check_message(r#""place_ordinal_one": "Present""#, "'cart.place_ordinal_one'", &ordinal, "cart login");
}

const TABLES: &str = "
//- db/001.sql
CREATE TABLE orders (id int); CREATE TABLE people (id int);
//- app/login/page.tsx
export default () => { pool.query('SELECT * FROM orders'); };";

#[test]
fn of_a_table() {
    let change = Write("db/003.sql", "ALTER TABLE orders ADD note text;");
    let queries = [
        "store.prepare('select * from orders').all();",
        "pool.query('SELECT * FROM people p, shop.orders o');",
        "pool.query('DELETE FROM people JOIN LATERAL [orders]');",
        "pool.query('SELECT * FROM ' + 'orders');",
        "pool.query('TRUNCATE orders');",
        "knex({ o: 'orders' });",
        "class Sale extends Base { static tableName = 'orders'; }",
        "db.orders.find();",
        "prisma['order'].findMany();",
        "supabase.from('people').select('id, bought:orders!inner(id)');",
        "remote.rpc('total');\n//- db/002.sql\nCREATE FUNCTION total() RETURNS int AS $$ SELECT 1 FROM orders $$;",
        "pool.query('SELECT * FROM people');\n//- db/002.sql
CREATE POLICY buyers ON people USING (id IN (SELECT id FROM orders));",
        "pool.query('DELETE FROM people');\n//- db/002.sql
CREATE FUNCTION forget() RETURNS trigger AS $$ BEGIN DELETE FROM orders; END $$;
CREATE TRIGGER gone AFTER DELETE ON people EXECUTE FUNCTION forget();",
    ];
    check_carts(TABLES, &queries, change, "cart login");
    let others = ["pool.query('SELECT * FROM people ORDER BY id');", "return <p title='orders'>News from orders</p>;"];
    check_carts(TABLES, &others, change, "login");
}

const KIT: &str = r#"
//- package.json
{ "dependencies": { "next": "15", "fancy-kit": "*" } }
//- package-lock.json
{ "lockfileVersion": 3, "packages": {
  "": { "dependencies": { "next": "15", "fancy-kit": "*" } },
  "node_modules/next": { "version": "15.0.0" },
  "node_modules/fancy-kit": { "version": "1.0.0" } } }
//- app/login/page.tsx
import { Form } from 'fancy-kit';
export default () => <Form />;"#;

#[test]
fn of_a_package() {
    let change = Edit("package-lock.json", "1.0.0", "1.1.0");
    let uses = [
        "start(require.resolve('fancy-kit'));",
        "createRequire(import.meta.url)('fancy-kit');",
        "new Worker(new URL('fancy-kit/worker.js', import.meta.url));",
        "logger({ transport: { target: 'fancy-kit' } });",
        "readFileSync('node_modules/fancy-kit/data.json');",
    ];
    check_carts(KIT, &uses, change, "cart login");
    check_carts(KIT, &["logger('fancy-kitchen');"], change, "login");
}

const LOGO: &str = "
//- public/img/logo.png
one
//- app/login/page.tsx
export default () => <img src='/img/logo.png' />;";

#[test]
fn of_a_picture() {
    let uses = [
        "return <img srcSet='/img/small.png 1x, /img/logo.png 2x' />;",
        "return <p className=\"wide bg-[url('/img/logo.png')]\" />;",
        "return <img src={helper.logo} />;\n//- lib/brand.json\n{ \"logo\": \"/img/logo.png\" }",
        "return helper();\n//- lib/terms.mdx\n![Our sign](/img/logo.png)",
    ];
    check_carts(LOGO, &uses, Edit("public/img/logo.png", "one", "two"), "cart login");
}

const SUM: &str = "
//- lib/sum.ts
export default () => 1;
//- app/login/page.tsx
import sum from '@/lib/sum';
export default () => <p>{sum()}</p>;";

#[test]
fn of_a_script() {
    let uses = [
        "fork(path.join(__dirname, '../../lib/sum.js'));",
        "execSync('tsx lib/sum.ts --all');",
        "const { [helper()]: total } = id;\n//- lib/sum.ts\nexport default () => 1;",
    ];
    check_carts(SUM, &uses, Edit("lib/sum.ts", "1", "2"), "cart login");
}

#[test]
fn of_a_method_in_a_server() {
    let go = r#"
//- go.mod
module shop
//- main.go
package main
import "net/http"
type Till struct{}
func (Till) Total() int { return 1 }
func main() {
  http.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) { Till{}.Total() })
  http.HandleFunc("/cart", func(w http.ResponseWriter, r *http.Request) { render(w, "{{ .Total }}", r.Context()) })
  http.ListenAndServe(":80", nil)
}"#;
    let python = r#"
//- main.py
from fastapi import FastAPI
app = FastAPI()
class Till:
    def total(self):
        return 1
@app.get("/login")
def login():
    return Till().total()
@app.get("/cart")
def cart(till):
    return render("{{ till.total() }}", till=till)"#;
    let specs = "//+ cart /cart\n//+ login /login";
    check(&[PLAYWRIGHT, go, specs], &[(Edit("main.go", "return 1", "return 2"), "cart login")]);
    check(&[PLAYWRIGHT, python, specs], &[(Edit("main.py", "return 1", "return 2"), "cart login")]);
}

#[test]
fn of_a_tests_helper() {
    let fixture = "
//- e2e/seed.ts
const rows = () => 1;
export const seed = () => rows();
//+ login
import { seed } from './seed';
seed();";
    let starts = [
        "execSync('npx tsx e2e/seed.ts');",
        "await $`tsx e2e/seed.ts`;",
        "fork(path.join(__dirname, 'seed.js'));",
        "await page.addInitScript({ path: require.resolve('./seed') });",
        "new Worker(new URL('./seed.ts', import.meta.url));",
    ];
    for start in starts {
        let cart = format!("//+ cart /cart\n{start}");
        check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(Edit("e2e/seed.ts", "1", "2"), "cart login")]);
    }
}

const PAYING: &str = "
//- app/thanks/page.tsx
export default () => <p>{1}</p>;
//+ login /thanks
//+ cart /cart
await page.getByRole('button', { name: 'Pay now' }).click();";

#[test]
fn of_a_screen() {
    let paying = |handler: &str| {
        let (code, files) = handler.split_at(handler.find('\n').unwrap_or(handler.len()));
        format!("return <button onClick={{() => {code}}}>Pay now</button>;{files}")
    };
    let handlers = [
        "setLocation('/thanks')",
        "router.visit('/thanks')",
        "checkout({ return_url: `${origin}/thanks` })",
        "location.assign('/pay')\n//- app/pay/route.ts
export const GET = () => new Response(null, { status: 302, headers: { Location: '/thanks' } });",
        "location.assign('/api/pay')\n//- pages/api/pay.ts
export default (request, response) => response.setHeader('Location', '/thanks');",
        "location.assign('/pay')\n//- pages/pay.tsx
export const getServerSideProps = () => ({ redirect: { destination: '/thanks' } });
export default () => null;",
    ];
    let change = Edit("app/thanks/page.tsx", "1", "2");
    check_carts(PAYING, &handlers.map(paying).each_ref().map(String::as_str), change, "cart login");
    check_carts(PAYING, &[&paying("track(path === '/thanks')")], change, "login");
}

#[test]
fn of_a_helper_in_a_method_that_the_language_calls() {
    let fixture = "//- e2e/tidy.ts\nexport const tidy = () => 1;\n//+ login\nimport { tidy } from './tidy';\ntidy();";
    for steps in [
        "await using user = { [Symbol.asyncDispose]: () => tidy() };",
        "class User { async [Symbol.asyncDispose]() { this.leave(); } leave() { tidy(); } }\nawait using user = new User();",
        "await { then(resolve) { resolve(tidy()); } };",
    ] {
        let cart = format!("//+ cart\nimport {{ tidy }} from './tidy';\n{steps}");
        check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(Edit("e2e/tidy.ts", "1", "2"), "cart login")]);
    }
}

#[test]
fn of_a_template_with_no_tags() {
    let fixture = r#"
//- templates/parts/price.html
<p>1</p>
//- main.py
from flask import Flask, render_template
app = Flask(__name__)
@app.get("/login")
def login():
    return render_template("parts/price.html")
@app.get("/cart")
def cart(part):
    return render_template(f"parts/{part}.html")
//+ cart /cart
//+ login /login"#;
    check(&[PLAYWRIGHT, fixture], &[(Edit("templates/parts/price.html", "1", "2"), "cart login")]);
}

const PARTIAL: &str = "
//- looks/_gaps.scss
$gap: 1px;
//- app/login/form.module.scss
@use '../../looks/gaps';
//- app/login/page.tsx
import styles from './form.module.scss';
export default () => <p className={styles.form} />;";

#[test]
fn of_a_sass_partial() {
    let change = Edit("looks/_gaps.scss", "1", "2");
    let uses = [
        "return helper.own;\n//- lib/own.module.scss\n@use 'gaps';",
        "return helper.own;\n//- lib/own.module.scss\n@use '../looks/gaps';\n//- looks/gaps.ts\nexport const gap = 1;",
        "return helper.own;\n//- lib/own.module.scss\n@include meta.load-css('../looks/gaps');",
    ];
    check_carts(PARTIAL, &uses, change, "cart login");
    let config = "//- next.config.js\nexport default { sassOptions: { additionalData: `@use '@/looks/gaps' as *;` } };";
    check(&[PLAYWRIGHT, NEXT, PARTIAL, config], &[(change, GLOBAL)]);
}

#[test]
fn of_a_pipe() {
    let fixture = "
//- src/main.ts
import { routes } from './routes';
bootstrapApplication(App, { providers: [provideRouter(routes)] });
//- src/routes.ts
import { Cart, Login } from './screens';
export const routes: Routes = [{ path: 'cart', component: Cart }, { path: 'login', component: Login }];
//- src/screens.ts
@Component({ template: `@let sum = count | euros; {{ sum }}` })
export class Cart {}
@Component({ template: `{{ count | euros }}` })
export class Login {}
//- src/euros.pipe.ts
@Pipe({ name: 'euros' })
export class Euros { transform() { return 1; } }
//+ cart /cart
//+ login /login";
    let change = Edit("src/euros.pipe.ts", "1", "2");
    check(&[PLAYWRIGHT, &package(&["@angular/core"]), fixture], &[(change, "cart login")]);
}

#[test]
fn of_a_file_in_a_folder_whose_name_is_computed() {
    let fixture = "//- templates/gold/body.txt\nDear guest
//- app/login/page.tsx\nexport default () => read('templates/gold/body.txt');";
    let names = ["load(path.join(root, `templates/${id}/`));", "load(path.join(root, `templates/${id}`));"];
    check_carts(fixture, &names, Edit("templates/gold/body.txt", "guest", "friend"), "cart login");
}
