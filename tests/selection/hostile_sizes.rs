//! Code that is small to write and huge to work out.

use super::fixture::Change::{Edit, File};
use super::fixture::{NEXT, PLAYWRIGHT, check, files, package, verdict};
use super::memory::Revision;

#[test]
fn a_string_that_doubles_sixty_times() {
    let doublings: String = (1..=60).map(|n| format!("export const s{n} = s{0} + s{0};\n", n - 1)).collect();
    let helper = format!("//- e2e/big.ts\nexport const s0 = 'ab';\n{doublings}");
    let spec = "//+ note /cart\nimport { s60 } from './big';\nawait page.getByLabel('Note').fill(s60);";
    check(&[PLAYWRIGHT, NEXT, &helper, spec], &[(File("app/cart/page.tsx"), "cart note")]);
}

#[test]
fn a_bundlers_plugin_hooks_are_not_interpreted() {
    let app = "
//- vite.config.ts
import { plugin } from './plugin';
export default { resolve: { alias: { '~': '/src' } }, plugins: [plugin()] };
//- plugin.ts
export const plugin = () => ({ name: 'routes', transform() { return { alias: { '#late': '/elsewhere' } }; } });";
    let revision = Revision::new(files(&[PLAYWRIGHT, &package(&["vite"]), app]));
    let names: Vec<_> = revision.model.project.aliases().iter().map(|alias| alias.name.as_str()).collect();
    assert_eq!(names, ["~"]);
}

#[test]
fn an_edit_to_one_of_a_thousand_routes_walks_only_its_spec() {
    let each = |template: &str| (0..1_000).map(|n| template.replace('#', &n.to_string())).collect::<String>();
    let app = format!(
        "//- index.html\n<script type='module' src='/main.tsx'></script>\n//- main.tsx\n{}createBrowserRouter([{}]);\n{}",
        each("import { S# } from './s#';\n"),
        each("{ path: '/p#', element: <S# /> },\n"),
        each("//- s#.tsx\nexport const S# = () => <b>Item {1}</b>;\n"),
    );
    let start = Revision::new(files(&[PLAYWRIGHT, &package(&["react-router"]), &app, "//+ one /p1\n//+ two /p2"]));
    let edited = start.updated(Edit("s2.tsx", "{1}", "<a href='/p3'>Next</a>").applied_to(&start.files));
    assert_eq!(verdict(&edited.answer_since(&start)), "two");
    assert!(edited.work.on("links") == Some(1) && edited.work.on("walks") <= Some(1), "{:?}", edited.work);
}

#[test]
fn a_bare_route_table_is_no_menu_for_every_spec_to_weigh() {
    let app = |label: &str| {
        format!(
            "//- index.html\n<script type='module' src='/main.tsx'></script>\n//- main.tsx
import {{ Tea }} from './tea';\nimport {{ Home }} from './home';
createBrowserRouter([{{ path: '/', element: <Home /> }}, {{ path: '/teas/:id', {label} element: <Tea /> }}]);
//- home.tsx\nexport const Home = () => <b />;\n//- tea.tsx\nexport const Tea = () => <b />;
//+ tea /teas/1\n//+ menu /\nawait page.getByText('Assam').click();"
        )
    };
    let router = package(&["react-router"]);
    check(&[PLAYWRIGHT, &router, &app("")], &[(File("tea.tsx"), "tea")]);
    check(&[PLAYWRIGHT, &router, &app("title,")], &[(File("tea.tsx"), "menu tea")]);
}

#[test]
fn a_log_that_keeps_every_heading_leaves_the_spec_followed() {
    let helper = "//- e2e/log.ts\nlet heading = '';
export const log = (next, text) => { heading = next; console.log(`[${heading}] ${heading}: ${text()}`); };";
    let steps: String = (0..200).map(|n| format!("log('{}{n}', () => 'done');\n", "step ".repeat(40))).collect();
    let spec = format!("//+ chatty /cart\nimport {{ log }} from './log';\n{steps}log('', () => page.goto('/login'));");
    check(
        &[PLAYWRIGHT, NEXT, helper, &spec],
        &[(File("app/account/page.tsx"), "account"), (File("app/login/page.tsx"), "chatty login")],
    );
}

#[test]
fn a_search_among_thousands_of_instances_ends_the_specs_reading() {
    let helper = "//- e2e/row.ts\nexport class Row { open() {} }";
    let spec = |count: usize| {
        let steps = "keep(new Row());\n".repeat(count) + &"kept().close();\n".repeat(count);
        format!("//+ rows /cart\nimport {{ Row }} from './row';\nimport {{ keep, kept }} from 'store';\n{steps}")
    };
    for (count, expected) in [(20, "account"), (2_000, "account rows")] {
        let start = Revision::new(files(&[PLAYWRIGHT, NEXT, helper, &spec(count)]));
        assert_eq!(verdict(&start.answer_for("app/account/page.tsx")), expected);
    }
}

#[test]
fn an_element_whose_methods_give_more_elements_leaves_the_spec_followed() {
    let finders: String = (0..12).map(|n| format!("find{n}() {{ return new Part(this.own.nth({n})); }}\n")).collect();
    let helper = format!("//- e2e/part.ts\nexport class Part {{ constructor(own) {{ this.own = own; }}\n{finders}}}");
    let spec = "//+ parts /cart\nimport { Part } from './part';\nexpect(new Part(page.locator('ul'))).toBeDefined();";
    check(&[PLAYWRIGHT, NEXT, &helper, spec], &[(File("app/account/page.tsx"), "account")]);
}

#[test]
fn the_apps_own_objects_are_not_searched_for_a_specs_methods() {
    let day = "//- lib/day.ts\nexport class Day { next() { return new Day(); } }
//- app/login/page.tsx\nimport { Day } from '@/lib/day';\nexport default () => new Day().next();";
    let steps = "keep(new Day());\n".repeat(2_000) + &"kept().close();\n".repeat(2_000);
    let spec =
        format!("//+ days /cart\nimport {{ Day }} from '../lib/day';\nimport {{ keep, kept }} from 'store';\n{steps}");
    let start = Revision::new(files(&[PLAYWRIGHT, NEXT, day, &spec]));
    assert_eq!(verdict(&start.answer_for("app/account/page.tsx")), "account");
}
