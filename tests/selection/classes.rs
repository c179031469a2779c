//! A subclass's method belongs to its callers, unless a class above may call it.

use super::fixture::Change::Edit;
use super::fixture::{NEXT, PLAYWRIGHT, check};

const ORDERS: &str = "
//- lib/orders.ts
import { Service } from './index';
export class Orders extends Service {
  list() { return 'all'; }
  count() { return 1; }
}
//- lib/index.ts
export { Service } from './service';
//- app/cart/page.tsx
import { Orders } from '@/lib/orders';
export default function Cart() { const orders = new Orders(); return <b>{orders.list()}</b>; }
//- app/account/page.tsx
import { Orders } from '@/lib/orders';
export default function Account() { const orders = new Orders(); return <b>{orders.count()}</b>; }";

#[track_caller]
fn check_parent(parent: &str, expected: &str) {
    let service = format!("//- lib/service.ts\nimport {{ Store }} from 'stores';\n{parent}");
    check(&[PLAYWRIGHT, NEXT, ORDERS, &service], &[(Edit("lib/orders.ts", "all", "some"), expected)]);
}

#[test]
fn a_parent_that_has_no_word_of_a_method_does_not_call_it() {
    check_parent("export class Service { api = connect(); send() { return this.api.send(); } }", "cart");
    check_parent("class Root {}\nexport class Service extends Root {}", "cart");
}

#[test]
fn any_other_parent_may() {
    for parent in [
        "export class Service { constructor() { this.list(); } }",
        "export class Service { list() { return 0; } }",
        "export class Service { constructor(name) { this[name](); } }",
        "export class Service { constructor() { watch(this); } }",
        "class Root { start() { this.list(); } }\nexport class Service extends Root {}",
        "export class Service extends Store {}",
        "export const Service = mix(Store);",
        "@Observed\nexport class Service {}",
    ] {
        check_parent(parent, "account cart");
    }
}
