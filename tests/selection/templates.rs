//! What counts in a template beside its names and its words.

use super::fixture::Change::Edit;
use super::fixture::{NOTHING, PLAYWRIGHT, check, package};

#[test]
fn a_space_shows_between_a_text_and_an_element() {
    let app = "//- nuxt.config.ts\nexport default {};
//- pages/cart.vue\n<template><p>Pay <b>now</b></p></template>
//- pages/help.vue\n<template><p /></template>
//+ cart /cart
//+ help /help";
    let edit = |new| Edit("pages/cart.vue", "Pay <b>", new);
    check(&[PLAYWRIGHT, &package(&["nuxt"]), app], &[(edit("Pay<b>"), "cart"), (edit("\n  Pay\n  <b>"), NOTHING)]);
}

#[test]
fn white_space_shows_in_a_line_an_attribute_and_preformatted_text() {
    let app = "//- nuxt.config.ts\nexport default {};
//- pages/cart.vue
<template><div class='a b'><b>Pay</b> <i>now</i><pre>x y</pre><input placeholder='Name '></div><hr></template>
//- pages/help.vue\n<template><p /></template>
//+ cart /cart
//+ help /help";
    let edit = |old, new| Edit("pages/cart.vue", old, new);
    check(
        &[PLAYWRIGHT, &package(&["nuxt"]), app],
        &[
            (edit("</b> <i>", "</b><i>"), "cart"),
            (edit("x y", "x\ny"), "cart"),
            (edit("Name ", "Name"), "cart"),
            (edit("</div><hr>", "</div>\n<hr>"), NOTHING),
            (edit("a b", " a  b "), NOTHING),
        ],
    );
}

#[test]
fn the_attributes_of_a_script_or_a_style_hold_code_too() {
    for tag in [
        "<script define:vars={{ url: till.address() }}>if (1 < 2) {}</script>",
        "<script type='application/ld+json' set:html={list.map((item) => item.name)} /><i>{till.address()}</i>",
        "<script is:inline src={till.address()}></script>",
        "<style define:vars={{ to: till.address() }}>b > i { top: 0 }</style>",
    ] {
        let app = format!(
            "//- astro.config.mjs\nexport default {{}};
//- src/till.ts\nexport const till = {{ name() {{ return 'Tea'; }}, address() {{ return 'north'; }} }};
//- src/pages/cart.astro\n---\nimport {{ till }} from '../till';\n---\n{tag}<p>{{till.name()}}</p>
//- src/pages/help.astro\n---\nimport {{ till }} from '../till';\n---\n<p>{{till.address()}}</p>
//- src/pages/idle.astro\n---\nimport {{ till }} from '../till';\n---\n<p>{{till.name()}}</p>
//+ cart /cart\n//+ help /help\n//+ idle /idle"
        );
        let rows =
            [(Edit("src/till.ts", "north", "south"), "cart help"), (Edit("src/till.ts", "Tea", "Rum"), "cart idle")];
        check(&[PLAYWRIGHT, &package(&["astro"]), &app], &rows);
    }
}

#[test]
fn angular_uses_a_loops_pipe_and_an_optional_service() {
    let app = r#"//- src/routes.ts
import { Routes } from '@angular/router';
import { Cart } from './cart';
import { Help } from './help';
import { Idle } from './idle';
export const routes: Routes = [
  { path: 'cart', component: Cart }, { path: 'help', component: Help }, { path: 'idle', component: Idle },
];
//- src/shared.ts
@Pipe({ name: 'sorted' }) export class Sorted { transform() { return 'rising'; } }
@Injectable() export class Till { sum() { return 'gross'; } }
//- src/help.ts
import { Till } from './shared';
@Component({ template: '{{ list | sorted }}' })
export class Help { constructor(private till: Till) {} ngOnInit() { this.till.sum(); } }
//- src/cart.ts
import * as shared from './shared';
@Component({ template: '<p *ngFor="let line of lines | sorted"></p>' })
export class Cart { constructor(private till: shared.Till | null) {} ngOnInit() { this.till.sum(); } }
//- src/idle.ts
@Component({ template: '<p></p>' }) export class Idle {}
//+ cart /cart
//+ help /help
//+ idle /idle"#;
    let edit = |old| (Edit("src/shared.ts", old, "other"), "cart help");
    check(&[PLAYWRIGHT, &package(&["@angular/core", "@angular/router"]), app], &[edit("rising"), edit("gross")]);
}
