//! Code that a container, a library or a framework finds by a name. In each case the login page is its plain user.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, PLAYWRIGHT, check, package};

const REQUESTS: &str = "//+ cart\nawait request.get('/cart');\n//+ login\nawait request.get('/login');
//+ help\nawait request.get('/help');";

/// `cart` declares the controller `Cart`, and perhaps the provider `Other`.
#[track_caller]
fn check_nest(cart: &str, expected: &str) {
    let fixture = format!(
        "//- src/main.ts
import {{ NestFactory }} from '@nestjs/core';
import {{ Root }} from './root';
NestFactory.create(Root);
//- src/root.ts
import {{ Module }} from '@nestjs/common';
import {{ Cart }} from './cart';
import {{ Help, Login }} from './login';
@Module({{ controllers: [Cart, Help, Login] }}) export class Root {{}}
//- src/till.ts
@Injectable() export class Till {{ sum() {{ return 1; }} open() {{}} }}
//- src/login.ts
import {{ Till }} from './till';
@Controller('login') export class Login {{ constructor(private till: Till) {{}} @Get() show() {{ this.till.sum(); }} }}
@Controller('help') export class Help {{ @Get() show() {{}} }}
//- src/cart.ts
import {{ Till }} from './till';
{cart}"
    );
    check(&[PLAYWRIGHT, &package(&["@nestjs/core"]), &fixture, REQUESTS], &[(Edit("src/till.ts", "1", "2"), expected)]);
}

#[test]
fn nest_injects_into_a_field() {
    let cart = |call: &str| {
        format!("@Controller('cart') export class Cart {{ @Inject() private till: Till; @Get() show() {{ {call}; }} }}")
    };
    check_nest(&cart("this.till.sum()"), "cart login");
    check_nest(&cart("this.till.open()"), "login");
}

#[test]
fn a_controller_inherits_routes() {
    let cart = "class Base { constructor(protected till) {} @Get() show() { this.till.sum(); } }
@Controller('cart') export class Cart extends Base { constructor(till: Till) { super(till); } @Get('new') blank() {} }";
    check_nest(cart, "cart login");
}

#[test]
fn any_request_may_set_off_a_resolver_a_clock_or_the_start() {
    for method in ["@Query() total()", "@Cron('* * * * *') tick()", "onModuleInit()"] {
        let cart = format!(
            "@Injectable() class Other {{ constructor(private till: Till) {{}} {method} {{ this.till.sum(); }} }}
@Controller('cart') export class Cart {{ @Get() show() {{}} }}"
        );
        check_nest(&cart, GLOBAL);
    }
}

#[test]
fn a_model_or_a_service_is_found_by_a_string() {
    let mongoose = "export const Tea = mongoose.model('Tea', new Schema({ size: { default: 1 } }));";
    let entity = "@Entity() export class Tea { @BeforeInsert() weigh() { return 1; } }";
    let service = "@Service('teas') export class Tea { weigh() { return 1; } }";
    for (tea, handler, expected) in [
        (mongoose, "mongoose.model('Tea').create({})", "cart login"),
        (mongoose, "new Schema({ tea: { ref: 'Tea' } })", "cart login"),
        (mongoose, "mongoose.model('Cup').create({})", "login"),
        (entity, "source.getRepository('Tea').save({})", "cart login"),
        (service, "Container.get('teas').weigh()", "cart login"),
    ] {
        let fixture = format!(
            "//- src/tea.ts\n{tea}\n//- src/server.ts
import express from 'express';
import {{ Tea }} from './tea';
const app = express();
app.get('/login', () => save(Tea));
app.get('/cart', () => {handler});
app.get('/help', () => 0);
app.listen(3000);"
        );
        check(&[PLAYWRIGHT, &package(&["express"]), &fixture, REQUESTS], &[(Edit("src/tea.ts", "1", "2"), expected)]);
    }
}

#[test]
fn nuxt_may_pick_a_component_by_a_string() {
    let fixture = "//- nuxt.config.ts\nexport default defineNuxtConfig({});
//- components/global/IconCup.vue\n<template><p>111</p></template>\n//- components/Cup.vue\n<template><p>111</p></template>
//- pages/login.vue\n<template><IconCup /><Cup /></template>
//- pages/cart.vue\n<script setup>\nconst tab = { icon: 'IconCup', label: 'Cup' };\n</script>\n<template><Tab :of='tab' /></template>
//+ cart /cart\n//+ login /login";
    check(
        &[PLAYWRIGHT, &package(&["nuxt"]), fixture],
        &[(File("components/global/IconCup.vue"), "cart login"), (File("components/Cup.vue"), "login")],
    );
}

#[test]
fn nuxt_names_a_component_by_its_config() {
    let vue = "<template><p>111</p></template>";
    for (config, path, code, tag, expected) in [
        (
            "{ components: [{ path: '~/components/base', prefix: 'Tea' }] }",
            "components/base/Cup.vue",
            vue,
            "TeaCup",
            "cart login",
        ),
        ("{}", "components/base/Cup.vue", vue, "TeaCup", "login"),
        ("{ components: ['~/ui'] }", "ui/form/Cup.vue", vue, "FormCup", "cart login"),
        ("{}", "components/(shop)/form/Cup.vue", vue, "FormCup", "cart login"),
        (
            "{}",
            "components/Cup.tsx",
            "export default defineComponent({ render: () => <p>111</p> });",
            "Cup",
            "cart login",
        ),
    ] {
        let fixture = format!(
            "//- nuxt.config.ts\nexport default defineNuxtConfig({config});\n//- {path}\n{code}
//- pages/login.vue\n<script setup>\nimport Own from '../{path}';\n</script>\n<template><Own /></template>
//- pages/cart.vue\n<template><{tag} /></template>\n//- pages/help.vue\n<template><p /></template>
//+ cart /cart\n//+ help /help\n//+ login /login"
        );
        check(&[PLAYWRIGHT, &package(&["nuxt"]), &fixture], &[(Edit(path, "111", "222"), expected)]);
    }
}

#[test]
fn data_or_jsx_may_name_what_vue_has_registered() {
    for (cart, expected) in [
        ("const columns = [{ renderer: 'Money' }];\nexport default () => <Grid columns={columns} />;", "cart login"),
        ("export default () => <p v-money />;", "cart login"),
        ("export default () => <p>{['Money']}</p>;", "login"),
    ] {
        let fixture = format!(
            "//- nuxt.config.ts\nexport default {{}};\n//- lib/money.ts\nexport const money = {{ cents: 111 }};
//- plugins/money.ts
import {{ money }} from '../lib/money';
export default ({{ vueApp }}) => {{ vueApp.component('Money', money); vueApp.directive('money', money); }};
//- pages/login.vue\n<template><Money /></template>\n//- pages/cart.tsx\n{cart}
//- pages/help.vue\n<template><p /></template>\n//+ cart /cart\n//+ help /help\n//+ login /login"
        );
        check(&[PLAYWRIGHT, &package(&["nuxt"]), &fixture], &[(Edit("lib/money.ts", "111", "222"), expected)]);
    }
}

#[test]
fn an_angular_directive_on_a_plain_tag_may_be_anywhere() {
    for (selector, expected) in [
        ("[appFit], textarea", GLOBAL),
        ("[appFit], input:not([type=checkbox])", GLOBAL),
        ("[appFit], .fitted", GLOBAL),
        ("p[appFit]:not([plain])", "login"),
    ] {
        let fixture = format!(
            "//- src/routes.ts
import {{ Cart, Login }} from './screens';
export const routes: Routes = [{{ path: 'cart', component: Cart }}, {{ path: 'login', component: Login }}];
//- src/screens.ts
@Component({{ template: '<textarea></textarea>' }}) export class Cart {{}}
@Component({{ template: '<p appFit></p>' }}) export class Login {{}}
//- src/fit.ts
@Directive({{ selector: '{selector}' }}) export class Fit {{ ngOnInit() {{ return 1; }} }}
//+ cart /cart\n//+ login /login"
        );
        let app = package(&["@angular/core", "@angular/router"]);
        check(&[PLAYWRIGHT, &app, &fixture], &[(Edit("src/fit.ts", "1", "2"), expected)]);
    }
}
