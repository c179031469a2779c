//! Comments and types that are compiled are changes, and a syntax error costs only the declaration that holds it.

use super::fixture::Change::Edit;
use super::fixture::{NEXT, NOTHING, PLAYWRIGHT, check, files, package};
use super::loads::VUE;
use super::memory::Revision;
use super::modules::page;
use crate::support::column;

#[test]
fn a_pragma_is_a_change() {
    let cart =
        page("cart", "// The cart.\n/** @jsxImportSource @emotion/react */", "import(/* webpackMode: 'lazy' */ 'x')");
    check(
        &[PLAYWRIGHT, NEXT, &cart],
        &[
            (Edit("app/cart/page.tsx", "/** @jsxImportSource @emotion/react */", ""), "cart"),
            (Edit("app/cart/page.tsx", "@emotion/react", "preact"), "cart"),
            (Edit("app/cart/page.tsx", "lazy", "eager"), "cart"),
            (Edit("app/cart/page.tsx", "The cart", "The basket"), NOTHING),
        ],
    );
}

#[test]
fn a_type_that_is_compiled_to_props_is_a_change() {
    let fixture = r#"//- src/base.d.ts
export type Sized = { size?: number };
//- src/types.ts
import type { Sized } from './base';
export interface Item { sku: string }
export interface BadgeProps extends Sized { item: Item; count?: number }
//- src/Cart.vue
<script setup lang="ts">
import type { BadgeProps as Given } from './types';
defineProps<Given & { wide: boolean }>();
</script>"#;
    check(
        &[PLAYWRIGHT, &package(&["vue"]), VUE, fixture],
        &[
            (Edit("src/types.ts", "; count?: number", ""), "cart"),
            (Edit("src/base.d.ts", "size", "width"), "cart"),
            (Edit("src/types.ts", "sku", "code"), NOTHING),
        ],
    );
}

#[test]
fn a_decorated_parameter_uses_its_class() {
    let fixture = "//- lib/order.ts\nexport class Order { @Max(9) count: number; }
//- lib/orders.ts\nimport { Order } from './order';\nexport class Orders { add(@Body() order: Order) {} }";
    let cart = page("cart", "import { Orders } from '@/lib/orders';", "Orders");
    check(&[PLAYWRIGHT, NEXT, fixture, &cart], &[(Edit("lib/order.ts", "9", "8"), "cart")]);
}

/// `lib/parts.ts` has this text between two sound declarations. The cart uses `Odd`, and the login screen `last`.
#[track_caller]
fn check_unparsed(odd: &str, [odd_specs, last_specs]: [&str; 2]) {
    let parts = format!(
        "//- lib/gap.ts\nexport const gap = 4;\n//- lib/parts.ts\nimport {{ gap }} from './gap';\n{odd}\nexport const last = () => 77;"
    );
    let cart = page("cart", "import { Odd } from '@/lib/parts';", "Odd");
    let login = page("login", "import { last } from '@/lib/parts';", "last()");
    check(
        &[PLAYWRIGHT, NEXT, &parts, &cart, &login],
        &[
            (Edit("lib/parts.ts", "10", "20"), odd_specs),
            (Edit("lib/gap.ts", "4", "5"), odd_specs),
            (Edit("lib/parts.ts", "77", "78"), last_specs),
        ],
    );
}

#[test]
fn what_the_grammar_rejects_costs_only_its_declaration() {
    for odd in [
        "export const Odd = styled.div<{ wide: boolean }>`\n  width: 10px;\n  gap: ${gap}px;\n`;",
        "export async function Odd(db) {\n  return await db.$queryRaw<{ id: string }[]>`SELECT ${gap} LIMIT 10`;\n}",
        "export function Odd(): import('./kinds').Box<Map<string, string>> {\n  return { size: 10, gap };\n}",
        "export function Odd() {\n  return 10 |> add(%, gap);\n}",
        "export function Odd(size: ?number, box: {| +wide: boolean |}) {\n  return [10, gap];\n}",
        "export function Odd() {\n  const size = add(10, ;\n  return gap;\n}",
        "export function Odd() {\n  const label = 'é 10;\n  return gap;\n}",
    ] {
        check_unparsed(odd, ["cart", "login"]);
    }
}

#[test]
fn an_error_that_moves_declarations_costs_the_file() {
    for odd in [
        "export function Odd() {\n  if (gap) { return 10;\n",
        "export const Odd = [10, gap];\n/* Never closed.",
        "export const Odd = [10, gap];\n`",
        "<<<<<<< ours\nexport const Odd = 10;\n=======\nexport const Odd = gap;\n>>>>>>> theirs",
    ] {
        check_unparsed(odd, ["cart login", "cart login"]);
    }
}

#[test]
fn code_in_a_templates_own_dialect_keeps_its_uses() {
    let svelte = "//- src/routes/login/+page.svelte\n<input />\n//- src/routes/cart/Row.svelte\n<p>Tea</p>\n//+ cart /cart\n//+ login /login";
    for markup in [
        "{#await import('./Row.svelte') then { default: Row }}<Row />{/await}",
        "{#await\n  import('./Row.svelte')\n  then Module}<Module.default />{/await}",
        "{#each [1] as one (import('./Row.svelte'))}{one}{/each}",
    ] {
        let cart = format!("//- src/routes/cart/+page.svelte\n{markup}");
        let kit = package(&["@sveltejs/kit", "svelte"]);
        check(&[PLAYWRIGHT, &kit, svelte, &cart], &[(Edit("src/routes/cart/Row.svelte", "Tea", "Mate"), "cart")]);
    }
}

#[test]
fn brackets_and_separators_count_only_where_they_change_the_meaning() {
    let rows = [
        ("return (a + b) * c", "return a + b * c", "cart"),
        ("return a(b)(c)", "return a(b, c)", "cart"),
        ("return (a?.b).c", "return a?.b.c", "cart"),
        ("return new (a.b)()", "return new a().b", "cart"),
        ("return [a, , b]", "return [a, b]", "cart"),
        ("return `${(a + b) * c}`", "return `${a + b * c}`", "cart"),
        ("return `a ${b}`", "return `a  ${b}`", "cart"),
        ("return a", "return\na", "cart"),
        ("if (a); b()", "if (a) b()", "cart"),
        ("for (a();;) b()", "for (;a();) b()", "cart"),
        ("return a as (B | C)[]", "return a as B | C[]", "cart"),
        ("return <b>{a} c</b>", "return <b>{a}\nc</b>", "cart"),
        ("return /a b/", "return /a  b/", "cart"),
        ("return ((a + b)) * (c);;", "return (a+b)*c", NOTHING),
        ("return a(b => 'c', [d,],)", "return a((b) => \"c\", [d])", NOTHING),
        ("return <b>{/* why */}one two</b>", "return (\n<b>\n  one\n  two\n</b>\n)", NOTHING),
    ];
    for (old, new, expected) in rows {
        let cart = page("cart", &format!("function total() {{ {old} }}"), "total()");
        check(&[PLAYWRIGHT, NEXT, &cart], &[(Edit("app/cart/page.tsx", old, new), expected)]);
    }
}

#[test]
fn many_generic_types_are_no_deep_nesting() {
    let types = "type Row = Omit<Full, 'id'>;\n".repeat(11_000);
    let parts =
        format!("//- lib/gap.ts\nexport const gap = 4;\n//- lib/rows.ts\n{types}export {{ gap }} from './gap';");
    let cart = page("cart", "import { gap } from '@/lib/rows';", "gap");
    let start = Revision::new(files(&[PLAYWRIGHT, NEXT, &parts, &cart]));
    assert_eq!(column(&start.answer_for("lib/gap.ts")["impacted"], "spec"), ["e2e/cart.spec.ts"]);
}

#[test]
fn an_imports_attribute_is_a_change() {
    let cart = page("cart", "import terms from '@/terms.json' with { type: 'json' };", "terms");
    check(
        &[PLAYWRIGHT, NEXT, "//- terms.json\n1", &cart],
        &[
            (Edit("app/cart/page.tsx", "type: 'json'", "type: 'text'"), "cart"),
            (Edit("app/cart/page.tsx", " with { type: 'json' }", ""), "cart"),
            (Edit("app/cart/page.tsx", "{ type: 'json' }", "{type:\"json\"}"), NOTHING),
        ],
    );
}

#[test]
fn a_templates_expression_that_is_too_deep_to_read_still_uses_its_names() {
    let cart = format!(
        "//- src/rate.ts\nexport const rate = () => 1;\n//- src/Cart.vue
<script>import {{ rate }} from './rate';</script>\n<template>{{{{ {}rate() }}}}</template>",
        "!".repeat(5_000)
    );
    check(&[PLAYWRIGHT, &package(&["vue"]), VUE, &cart], &[(Edit("src/rate.ts", "1", "2"), "cart")]);
}
