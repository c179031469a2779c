//! What a Vue component uses with no import: a client among the global properties, and names in a template of Pug.

use super::fixture::Change::Edit;
use super::fixture::{GLOBAL, NOTHING, PLAYWRIGHT, check};

const APP: &str = r#"
//+ home /
//+ cart /cart
//+ account /account
//- index.html
<script type="module" src="/src/main.js"></script>
//- src/main.js
import { createApp } from 'vue';
import { createRouter } from 'vue-router';
import * as api from './api';
import Account from './Account.vue';
import Cart from './Cart.vue';
import Home from './Home.vue';
const app = createApp({});
app.config.globalProperties.$api = api;
const routes = [{ path: '/', component: Home }, { path: '/cart', component: Cart }, { path: '/account', component: Account }];
app.use(createRouter({ routes })).mount('body');
//- src/api.js
import http from 'axios';
http.defaults.timeout = 100;
export const orders = () => 'orders';
export const unread = () => 'nobody';
//- src/Home.vue
<template><h1 /></template>
//- src/Account.vue
<template><h2 /></template>
//- src/Cart.vue
<script>export default { mounted() { this.$api.orders(); } };</script>
<template><p /></template>"#;
const ORDERS: super::fixture::Change = Edit("src/api.js", "'orders'", "'list'");

#[test]
fn a_member_of_a_global_property_belongs_to_the_code_that_names_it() {
    check(
        &[PLAYWRIGHT, APP],
        &[
            (ORDERS, "cart"),
            (Edit("src/api.js", "nobody", "anybody"), NOTHING),
            (Edit("src/main.js", "$api = api", "$api = routes"), GLOBAL),
            (Edit("src/api.js", "100", "200"), GLOBAL),
            (Edit("src/main.js", "$api", "$webApi"), GLOBAL),
        ],
    );
    let other = APP.replace("<h2 />", "{{ $api.unread() }}");
    check(&[PLAYWRIGHT, &other], &[(ORDERS, "cart"), (Edit("src/api.js", "nobody", "anybody"), "account")]);
    check(&[PLAYWRIGHT, &APP.replace("app.config.globalProperties", "Vue.prototype")], &[(ORDERS, "cart")]);
}

#[test]
fn every_way_to_read_the_property_counts() {
    for account in [
        r#"<template><b @click="$api.orders()" /></template>"#,
        "<template>{{ $root.$api.orders() }}</template>",
        "<template lang='pug'>\nb(@click=\"$api.orders()\")\n</template>",
        "<script>export default { mounted() { this['$api'][this.kind](); } };</script>",
        "<script>export default { mounted() { const { $api: client } = this; client.orders(); } };</script>",
        "<script>export default { methods: { load: ({ $api }) => $api.orders() } };</script>",
        r#"<script>export default { template: '<b @click="$api.orders()" />' };</script>"#,
        "<script setup>getCurrentInstance().proxy.$api.orders();</script>",
        "<script setup>const { $api: client } = getCurrentInstance().proxy; client.orders();</script>",
    ] {
        check(&[PLAYWRIGHT, &APP.replace("<template><h2 /></template>", account)], &[(ORDERS, "account cart")]);
    }
}

#[test]
fn a_property_that_a_library_may_read_stays_the_shells() {
    check(&[PLAYWRIGHT, &APP.replace("$api", "$http")], &[(ORDERS, GLOBAL)]);
}

#[test]
fn a_template_of_pug_uses_the_names_and_paths_in_it() {
    let app = r#"
//+ home /
//+ cart /cart
//+ account /account
//- package.json
{ "dependencies": { "nuxt": "3" } }
//- nuxt.config.ts
export default defineNuxtConfig({});
//- utils/money.ts
export const to_money = (cents) => cents / 100;
//- server/api/receipt.ts
export default defineEventHandler(() => 'paid');
//- pages/index.vue
<template><h1 /></template>
//- pages/cart.vue
<template><img :title="to_money(1)" src="/api/receipt" /></template>
//- pages/account.vue
<template  lang="pug">
img(:title="to_money(2)" src="/api/receipt")
</template>"#;
    check(
        &[PLAYWRIGHT, app],
        &[
            (Edit("utils/money.ts", "100", "10"), "account cart"),
            (Edit("server/api/receipt.ts", "paid", "due"), "account cart"),
        ],
    );
}
