//! Signals and edges in templates and styles.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, check, package};

/// Specs that start at the home screen, and so are selected only if the signal that they drive was read.
const SPECS: &str = "
//+ home /
//+ cart /cart
//+ byid /
await page.getByTestId('pay-now').click();
//+ bytext /
await page.getByText('Pay with a gift card').click();";
const PAYERS: &str = "byid bytext cart";

const VUE: &str = r#"
//- index.html
<script type="module" src="/src/main.js"></script>
//- src/main.js
import { createApp } from 'vue';
import { createRouter } from 'vue-router';
import Badge from './Badge.vue';
import Cart from './Cart.vue';
import Home from './Home.vue';
const app = createApp({});
app.component('XBadge', Badge);
app.use(createRouter({ routes: [{ path: '/', component: Home }, { path: '/cart', component: Cart }] })).mount('body');
//- src/Home.vue
<template><h1 /></template>
//- src/Badge.vue
<template><i /></template>
//- src/Cart.vue
<script setup lang="ts">
import PayButton from './PayButton.vue';
import { total } from './total';
</script>
<template><pay-button v-if="total(1) > 0" /><x-badge /></template>
//- src/total.ts
export const total = (count: number) => count;
//- src/PayButton.vue
<template>
  <!-- The last step. -->
  <button :data-testid="'pay-now'">Pay with a gift card</button>
</template>
<style scoped>
button { color: red; }
</style>"#;

#[test]
fn vue() {
    check(
        &[PLAYWRIGHT, &package(&["vue", "vue-router"]), SPECS, VUE],
        &[
            (File("src/PayButton.vue"), PAYERS),
            (File("src/total.ts"), PAYERS),
            (Edit("src/PayButton.vue", "red", "blue"), PAYERS),
            (Edit("src/PayButton.vue", "last step", "end"), NOTHING),
            (Edit("src/PayButton.vue", " scoped", ""), GLOBAL),
        ],
    );
}

#[test]
fn a_globally_registered_component_follows_its_tag() {
    check(&[PLAYWRIGHT, &package(&["vue", "vue-router"]), SPECS, VUE], &[(File("src/Badge.vue"), PAYERS)]);
}

#[test]
fn an_auto_imported_component_follows_its_tag() {
    let fixture = "//- vite.config.js
import Components from 'unplugin-vue-components/vite';
export default { plugins: [Components()] };
//- src/components/GiftNote.vue
<template><i /></template>
//- src/Badge.vue
<template><GiftNote /></template>";
    let package = package(&["vue", "vue-router", "unplugin-vue-components"]);
    check(&[PLAYWRIGHT, &package, SPECS, VUE, fixture], &[(File("src/components/GiftNote.vue"), PAYERS)]);
}

#[test]
fn a_directive_may_set_the_test_id() {
    let fixture = r#"//- playwright.config.ts
export default { testDir: 'e2e', use: { testIdAttribute: 'data-cy' } };
//- src/PayButton.vue
<template><button v-cy="'pay-now'" /></template>"#;
    check(&[&package(&["vue", "vue-router"]), SPECS, VUE, fixture], &[(File("src/PayButton.vue"), "byid cart")]);
}

#[test]
fn svelte() {
    let fixture = "
//- src/routes/+page.svelte
<h1>Teas</h1>
//- src/routes/cart/+page.svelte
<script>
  import Pay from '$lib/Pay.svelte';
  import { lines } from '$lib/stores';
</script>
{#each $lines as line (line.id)}{#if line.count > 0 && line.price < 9}<Pay onclick={() => line.count++} />{/if}{/each}
//- src/lib/stores.ts
export const lines = writable([]);
//- src/lib/Pay.svelte
<button data-testid='pay-now'>Pay with a gift card</button>
<style>
  button { color: red; }
</style>";
    check(
        &[PLAYWRIGHT, &package(&["@sveltejs/kit"]), SPECS, fixture],
        &[
            (File("src/lib/Pay.svelte"), PAYERS),
            (File("src/lib/stores.ts"), PAYERS),
            (Edit("src/lib/Pay.svelte", "red", "blue"), PAYERS),
            (Edit("src/lib/Pay.svelte", "button {", ":global(button) {"), GLOBAL),
        ],
    );
}

#[test]
fn astro() {
    let fixture = "
//- src/pages/index.astro
<h1>Teas</h1>
//- src/pages/cart.astro
---
import Pay from '../parts/Pay.astro';
---
{[1, 2].map((line) => <Pay line={line} />)}
<script>import '../parts/track';</script>
//- src/parts/track.ts
navigator.sendBeacon('https://example.com');
//- src/parts/Pay.astro
<button data-testid='pay-now'>Pay with a gift card</button>
<style>button { color: red; }</style>";
    check(
        &[PLAYWRIGHT, &package(&["astro"]), SPECS, fixture],
        &[
            (File("src/parts/Pay.astro"), PAYERS),
            (File("src/parts/track.ts"), PAYERS),
            (Edit("src/parts/Pay.astro", "red", "blue"), PAYERS),
            (Edit("src/parts/Pay.astro", "<style>", "<style is:global>"), GLOBAL),
        ],
    );
}

#[test]
fn angular_templates_selectors_and_providers() {
    let fixture = r#"
//- angular.json
{ "projects": { "shop": { "architect": {
  "build": { "options": { "main": "src/main.ts", "styles": ["src/styles.scss"] } } } } } }
//- src/styles.scss
body { margin: 0; }
//- src/main.ts
import { App } from './app.module';
platformBrowserDynamic().bootstrapModule(App);
//- src/app.module.ts
import { NgModule } from '@angular/core';
import { Cart, Home } from './screens';
import { Euros } from './euros.pipe';
import { Focus } from './focus.directive';
import { Pay } from './pay.component';
import { Till } from './till.service';
@NgModule({
  declarations: [Cart, Euros, Focus, Home, Pay],
  providers: [Till],
  imports: [RouterModule.forRoot([{ path: '', component: Home }, { path: 'cart', component: Cart }])],
})
export class App {}
//- src/screens.ts
@Component({ template: '<h1></h1>' })
export class Home {}
@Component({ template: `@if (count > 0) { <app-pay appFocus /> {{ count | euros }} }` })
export class Cart {}
//- src/euros.pipe.ts
@Pipe({ name: 'euros' })
export class Euros {}
//- src/focus.directive.ts
@Directive({ selector: '[appFocus]' })
export class Focus {}
//- src/till.service.ts
@Injectable()
export class Till {}
//- src/pay.component.ts
import { Till } from './till.service';
@Component({ selector: 'app-pay', templateUrl: './pay.component.html', styleUrls: ['./pay.component.scss'] })
export class Pay { constructor(private till: Till) {} }
//- src/pay.component.html
<button *ngIf="till" [attr.data-testid]="'pay-now'" (click)="pay()">Pay with a gift card</button>
//- src/pay.component.scss
button { color: red; }"#;
    check(
        &[PLAYWRIGHT, &package(&["@angular/core"]), SPECS, fixture],
        &[
            (File("src/pay.component.ts"), PAYERS),
            (File("src/pay.component.html"), PAYERS),
            (File("src/pay.component.scss"), PAYERS),
            (File("src/euros.pipe.ts"), PAYERS),
            (File("src/focus.directive.ts"), PAYERS),
            (File("src/till.service.ts"), PAYERS),
            (File("src/styles.scss"), GLOBAL),
        ],
    );
}

#[test]
fn html_pages_name_their_scripts_and_styles() {
    let fixture = r#"
//- index.html
<h1>Teas</h1>
//- cart/index.html
<script type="module" src="./pay.js"></script>
<button data-testid="pay-now">Pay with a gift card</button>
//- cart/pay.js
import { total } from '../lib/total.js';
document.title = total();
//- lib/total.js
export const total = () => 3;
//- about.html
<link rel="stylesheet" href="/about.css"><img src="team.png">
//- about.css
img { width: 3em; }
//- team.png
image
//+ about /about.html"#;
    check(
        &[PLAYWRIGHT, &package(&["vite"]), SPECS, fixture],
        &[
            (File("cart/index.html"), PAYERS),
            (File("lib/total.js"), PAYERS),
            (File("about.css"), "about"),
            (File("team.png"), "about"),
        ],
    );
}

#[test]
fn style_modules_follow_their_component_and_other_styles_are_global() {
    let fixture = "
//- app/cart/page.tsx
import styles from './cart.module.scss';
import './plain.css';
export default function Cart() { return <ul className={styles.lines} />; }
//- app/cart/cart.module.scss
@use '../../theme';
// The list.
.lines { color: theme.$ink; background: url('./paper.png'); }
//- app/cart/paper.png
image
//- app/cart/plain.css
@import './reset.css';
ul { margin: 0; }
//- app/cart/reset.css
* { padding: 0; }
//- theme/_index.scss
@forward 'colours';
//- theme/_colours.scss
$ink: black;";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[
            (File("app/cart/cart.module.scss"), "cart"),
            (File("app/cart/paper.png"), "cart"),
            (File("theme/_index.scss"), "cart"),
            (File("theme/_colours.scss"), "cart"),
            (File("app/cart/plain.css"), GLOBAL),
            (File("app/cart/reset.css"), GLOBAL),
            (Edit("app/cart/plain.css", "ul {", "/* Lists. */\nul {"), NOTHING),
            (Edit("app/cart/cart.module.scss", "The list", "Lines"), NOTHING),
            (Edit("app/cart/plain.css", "ul {", "u l {"), GLOBAL),
        ],
    );
}
