//! The less usual ways in which test code comes to run a helper. The login spec calls it plainly.

use super::fixture::Change::Edit;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, check, check_probe};

/// `Shop` is declared by the code, and the cart spec takes the steps.
#[track_caller]
fn check_shop(code: &str, steps: &str, expected: &str) {
    let fixture = format!(
        "//- e2e/tidy.ts\nexport const tidy = () => 1;\n//+ login\nimport {{ tidy }} from './tidy';\ntidy();
//- e2e/shop.ts\nimport {{ tidy }} from './tidy';\n{code}\n//+ cart\nimport {{ Shop }} from './shop';\n{steps}"
    );
    check(&[PLAYWRIGHT, NEXT, &fixture], &[(Edit("e2e/tidy.ts", "1", "2"), expected)]);
}

#[test]
fn a_namespace_is_split_by_function() {
    let code = "export namespace Shop { export function leave() { tidy(); } export function stay() {} }";
    check_shop(code, "Shop.leave();", "cart login");
    check_shop(code, "Shop.stay();", "login");
}

#[test]
fn a_constructor_may_read_a_field() {
    let code = "export class Shop { bar = { leave: () => tidy() }; constructor() { this.leave = this.bar.leave; } }";
    check_shop(code, "new Shop().leave();", "cart login");
    check_shop(code, "new Shop();", "login");
}

#[test]
fn a_setter_runs_when_it_is_set_and_a_getter_when_it_is_read() {
    let setter = "export class Shop { get size() { return 0; } set size(value) { tidy(); } }";
    check_shop(setter, "new Shop().size = 2;", "cart login");
    check_shop(setter, "new Shop().size;", "login");
    let getter = "export class Shop { set size(value) {} get size() { return tidy(); } }";
    check_shop(getter, "new Shop().size;", "cart login");
    check_shop(getter, "new Shop().size = 2;", "login");
}

#[test]
fn a_member_may_be_inherited_computed_or_mixed_in() {
    for code in [
        "class Base { get door() { return tidy(); } }\nexport class Shop extends Base { open() { return super.door; } }",
        "class Base { open() { this.constructor.path(); } }\nexport class Shop extends Base { static path() { tidy(); } }",
        "const OPEN = 'open';\nexport class Shop { [OPEN]() { tidy(); } }",
        "class Door { open() { tidy(); } }\nexport class Shop {}\ncopyAll(Shop.prototype, Door.prototype);",
    ] {
        check_shop(code, "new Shop().open();", "cart login");
    }
}

#[test]
fn some_code_runs_without_a_call() {
    for code in [
        "export class Shop { static stock = tidy(); }",
        "export class Shop { static { tidy(); } }",
        "const seeded = tidy();\nexport class Shop {}",
    ] {
        check_shop(code, "new Shop();", "cart login");
    }
    check_shop("export const Shop = () => tidy();", "await page.evaluate(`(${Shop})()`);", "cart login");
}

#[test]
fn the_apps_helper_is_asked_again_after_an_assignment() {
    let fixture = "//- lib/paths.ts
let next = '/';
export const aim = (path) => { next = path; };
export const target = () => next;
//- app/page.tsx
import { aim, target } from '@/lib/paths';
export default () => [aim, target];
//+ probe
import { aim, target } from '../lib/paths';
await page.goto(target());
aim('/cart');
await page.goto(target());";
    check_probe(PLAYWRIGHT, fixture, &["cart"]);
}

#[test]
fn cypress_runs_its_last_hooks_after_the_tests() {
    let fixture = "//- cypress/support/tidy.ts\nexport const tidy = () => 1;
//+ login\nimport { tidy } from '../support/tidy';\ntidy();
//- cypress/e2e/cart.cy.ts
import { tidy } from '../support/tidy';
let order;
afterEach(() => order.undo());
it('works', () => { order = { undo: () => tidy() }; });";
    check(&[CYPRESS, NEXT, fixture], &[(Edit("cypress/support/tidy.ts", "1", "2"), "cart login")]);
}

#[test]
fn a_singleton_runs_only_the_methods_that_are_called() {
    for made in ["if (!Shop.only) Shop.only = new Shop(); return Shop.only;", "return (this.only ??= new Shop());"] {
        let code =
            format!("export class Shop {{ static only; static get() {{ {made} }} leave() {{ tidy(); }} stay() {{}} }}");
        check_shop(&code, "Shop.get().leave();", "cart login");
        check_shop(&code, "Shop.get().stay();", "login");
    }
}

#[test]
fn a_variable_keeps_each_instance_that_may_differ() {
    let code = "export class Shop { constructor(door) { this.door = door; } open() { this.door(); } }
export const other = new Shop(tidy);";
    check_shop(code, "let shop = new Shop();\nshop.open();", "login");
    for given in ["new Shop(other.door)", "other", "other || new Shop()"] {
        let steps = format!("import {{ other }} from './shop';\nlet shop = new Shop();\nshop = {given};\nshop.open();");
        check_shop(code, &steps, "cart login");
    }
}

#[test]
fn a_proxy_stands_for_its_page_object_and_its_traps_run() {
    let code = "export class Shop { leave() { tidy(); } stay() {} }";
    let steps = |before: &str, method: &str| {
        format!("new Proxy(new Shop(), {{ get(shop, key) {{ {before} return Reflect.get(shop, key); }} }}).{method}();")
    };
    check_shop(code, &steps("", "leave"), "cart login");
    check_shop(code, &steps("", "stay"), "login");
    check_shop(code, &steps("shop.leave();", "stay"), "cart login");
}

#[test]
fn a_proxy_may_hand_a_call_to_another_object_or_have_a_class_for_its_traps() {
    let code = "class Door { leave() { tidy(); } }\nexport class Shop { door = new Door(); stay() {} }
export class Traps { get(shop, key) { tidy(); return shop[key]; } }";
    check_shop(code, "new Proxy(new Shop(), { get: (shop, key) => shop.door[key] }).leave();", "cart login");
    check_shop(code, "import { Traps } from './shop';\nnew Proxy(new Shop(), new Traps()).stay();", "cart login");
}

#[test]
fn instances_of_one_class_keep_their_own_state() {
    let shop = "//- e2e/shop.ts\nexport const world = { start: '/cart' };
export class Shop {
  constructor(page, url = world.start, next) { this.page = page; this.url = url; this.after = next; }
  open(page) { return (page ?? this.page).goto(this.url); }
  next() { return this.after; }
}";
    for steps in [
        "let shop = new Shop();\nworld.start = '/account';\nshop = new Shop();\nawait shop.open(page);",
        "run(new Shop(page, '/cart', new Shop(page, '/account')));",
    ] {
        let probe =
            format!("//+ probe\nimport {{ Shop, world }} from './shop';\nimport {{ run }} from 'flows';\n{steps}");
        check_probe(PLAYWRIGHT, &format!("{shop}\n{probe}"), &["account", "cart"]);
    }
}
