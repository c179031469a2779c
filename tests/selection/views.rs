//! An Express app that renders Nunjucks, with helpers for its templates and a table of its paths.

use super::fixture::Change::{self, Edit, File};
use super::fixture::{CYPRESS, GLOBAL, NEXT, PLAYWRIGHT, check, package};

const APP: &str = r#"
//- server.ts
import express from 'express';
import nunjucks from 'nunjucks';
import path from 'path';
import { controllers } from './controllers';
import * as Money from './money';
import paths from './paths';
import { shout, whisper } from './words';
const app = express();
const views = nunjucks.configure([path.join(__dirname, 'views')], { express: app });
views.addGlobal('paths', { ...paths });
views.addGlobal('Money', Money);
views.addGlobal('brand', 'Teas');
views.addFilter('loud', (text) => shout(text));
views.addFilter('quiet', (text) => whisper(text));
const { shopController, helpController } = controllers();
app.get(paths.cart, shopController.cart());
app.post(paths.pay, shopController.pay());
app.get(paths.thanks, shopController.thanks());
app.get(paths.help, helpController.topic());
app.listen(3000);
//- paths.ts
export default { cart: '/cart', pay: '/pay', thanks: '/thanks', help: '/help/:topic' };
//- money.ts
export const total = () => 'sum';
export const tax = () => 'rate';
//- words.ts
export const shout = () => 'upper';
export const whisper = () => 'lower';
//- controllers.ts
import Help from './help';
import Shop from './shop';
export const controllers = () => ({ shopController: new Shop(), helpController: new Help() });
//- shop.ts
import paths from './paths';
export default class Shop {
  cart() { return (req, res) => res.render('cart', { size: 1 }); }
  pay() { return (req, res) => res.status(303).redirect(paths.thanks); }
  thanks() { return (req, res) => res.status(200).render('orders/thanks'); }
}
//- help.ts
export default class Help {
  topic() { return (req, res) => res.render(`help/${req.params.topic}`); }
}
//- views/layout.njk
<main>{% block content %}{% endblock %}</main>
//- views/cart.njk
{% extends "layout.njk" %}{% include "./note.njk" %}
<form method="post" action="{{ paths.pay }}">{{ Money.total() }}{{ button({ text: "Pay now" }) }}</form>
//- views/note.njk
<p>{{ note | loud }}</p>
//- views/orders/thanks.njk
{% extends "../layout.njk" %}{% include "./note.njk" %}{{ Money.tax() }}
//- views/orders/note.njk
<p></p>
//- views/orders/cart.njk
<p></p>
//- views/help/returns.njk
<p></p>
//+ looks /cart
//+ pays /cart
await page.getByRole('button', { name: 'Pay now' }).click();
//+ thanks /thanks
//+ help /help/returns"#;

#[track_caller]
fn check_app(app: &str, rows: &[(Change, &str)]) {
    check(&[PLAYWRIGHT, &package(&["express", "nunjucks"]), app], rows);
}

#[test]
fn a_template_reaches_the_routes_that_render_it() {
    check_app(
        APP,
        &[
            (File("views/cart.njk"), "looks pays"),
            (File("views/note.njk"), "looks pays"),
            (File("views/orders/note.njk"), "pays thanks"),
            (File("views/layout.njk"), "looks pays thanks"),
            (File("views/help/returns.njk"), "help"),
            // Nothing renders it by name, so it is as much the server's as its folder is.
            (File("views/orders/cart.njk"), GLOBAL),
        ],
    );
}

#[test]
fn a_name_that_is_computed_may_be_any_templates() {
    let app = APP.replace("`help/${req.params.topic}`", "req.params.topic");
    check_app(&app, &[(File("views/note.njk"), "help looks pays"), (File("views/orders/cart.njk"), "help")]);
}

#[test]
fn a_helper_belongs_to_the_templates_that_name_it() {
    check_app(
        APP,
        &[
            (Edit("money.ts", "sum", "all"), "looks pays"),
            (Edit("money.ts", "rate", "part"), "pays thanks"),
            (Edit("words.ts", "upper", "big"), "looks pays"),
            (Edit("server.ts", "shout(text)", "shout(text, 2)"), "looks pays"),
            // A library's templates may use these.
            (Edit("words.ts", "lower", "small"), GLOBAL),
            (Edit("server.ts", "'Teas'", "'Leaves'"), GLOBAL),
        ],
    );
}

#[test]
fn a_route_uses_the_method_that_it_names() {
    check_app(
        APP,
        &[(Edit("shop.ts", "size: 1", "size: 2"), "looks pays"), (Edit("shop.ts", "200", "201"), "pays thanks")],
    );
    let computed = APP.replace("shopController.thanks()", "shopController[action]()");
    check_app(&computed, &[(Edit("shop.ts", "size: 1", "size: 2"), "looks pays thanks")]);
    let unnamed = APP.replace(", helpController }", ", ...others }").replace("helpController.topic()", "first(others)");
    let helped =
        unnamed.replace("export default class Help {", "import { tax } from './money';\nexport default class Help {");
    let tested =
        helped.replace("req.params.topic}`", "tax()}`") + "\n//- help.test.ts\nimport Help from './help';\nnew Help();";
    check_app(&tested, &[(Edit("money.ts", "rate", "part"), GLOBAL)]);
}

#[test]
fn a_form_is_posted_to_the_path_that_its_template_or_its_controller_takes_from_the_table() {
    let pay = Edit("shop.ts", "303", "302");
    check_app(APP, &[(pay, "looks pays")]);
    let handed = APP.replace("{{ paths.pay }}", "{{ action }}").replace("size: 1", "action: paths.pay");
    check_app(&handed, &[(pay, "looks pays"), (File("views/orders/note.njk"), "pays thanks")]);
}

#[test]
fn a_click_may_follow_any_link_that_a_macro_or_a_helper_is_handed() {
    let returns = File("views/help/returns.njk");
    for link in ["{{ link({ href: paths.help }) }}", "{{ linkTo(paths.help) }}", "{{ linkTo(paths[kind]) }}"] {
        check_app(&APP.replace("{{ Money.total() }}", link), &[(returns, "help pays")]);
    }
    check_app(&APP.replace("size: 1", "back: paths.help"), &[(returns, "help pays")]);
    let labelled = APP.replace("{{ Money.total() }}", r#"<a href="{{ paths.help }}">Ask us</a>"#);
    let asks = "//+ asks /cart\nawait page.getByRole('link', { name: 'Ask us' }).click();";
    check_app(&format!("{labelled}\n{asks}"), &[(returns, "asks help")]);
    // Where the table's name does not tell, its uses are not known.
    check_app(&APP.replace("paths", "pages"), &[(returns, "help pays")]);
}

#[test]
fn a_visit_goes_to_the_path_that_a_task_yields() {
    let config = |task: &str| {
        format!(
            "//- cypress.config.ts
export default {{ e2e: {{ setupNodeEvents(on) {{ on('task', {{ link: {task} }}); }} }} }};
//+ probe\ncy.task('link').then((url) => cy.visit(url));"
        )
    };
    let reaching_the_account =
        |config: &str, specs| check(&[CYPRESS, NEXT, config], &[(File("app/account/page.tsx"), specs)]);
    reaching_the_account(&config("() => find().then((id) => `/cart?id=${id}`)"), "account");
    reaching_the_account(&config("(kind) => kind ? '/cart' : '/login'"), "account");
    reaching_the_account(&config("(kind) => kind ? '/cart' : find()"), "account probe");
    reaching_the_account(&config("() => '/cart'").replace("k').then", "k').then(other).then"), "account probe");
}
