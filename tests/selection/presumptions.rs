//! A name presumes a file inert, or a config presumes it global, only until something shows otherwise.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, answer, app, check};

pub const STARTED: &str = r#"//- package.json
{ "workspaces": ["packages/*"], "dependencies": { "next": "15", "money": "*" }, "scripts": { "dev": "next dev" } }"#;

#[test]
fn a_file_that_untraced_code_names_is_not_inert() {
    let files = "//- server/mailer.rb
# See docs/design.md
WELCOME = File.read(Rails.root.join('mail/welcome.md'))
//- server/views/home.erb
<script src=\"/scripts/menu.js?v=2\"></script>
//- server/mail/welcome.md
Hello
//- docs/design.md
Why
//- scripts/menu.js
document.title = 'Menu';
//- scripts/report.js
console.log(1);";
    check(
        &[PLAYWRIGHT, NEXT, STARTED, files],
        &[
            (File("server/mail/welcome.md"), UNMAPPED),
            (File("docs/design.md"), NOTHING),
            (File("scripts/menu.js"), UNMAPPED),
            (File("scripts/report.js"), NOTHING),
        ],
    );
}

#[test]
fn an_endpoint_may_be_named_for_tests() {
    let reset = "//- pages/api/__test__/reset.ts\nexport default () => 1;
//+ seeded\nawait request.post('/api/__test__/reset');";
    check(&[PLAYWRIGHT, NEXT, reset], &[(File("pages/api/__test__/reset.ts"), "seeded")]);
}

#[test]
fn a_file_replacement_is_no_unit_test() {
    let files = r#"//- angular.json
{ "projects": { "shop": { "architect": { "build": { "configurations": { "qa": {
  "fileReplacements": [{ "replace": "src/env.ts", "with": "src/env.test.ts" }] } } } } } } }
//- src/env.test.ts
export const vat = 20;
//- src/fee.test.ts
export const cases = [];"#;
    check(&[PLAYWRIGHT, NEXT, files], &[(File("src/env.test.ts"), GLOBAL), (File("src/fee.test.ts"), NOTHING)]);
}

#[test]
fn snapshots_belong_to_their_specs() {
    let files = "//- e2e/__snapshots__/cart.spec.ts/lines.txt\na
//- e2e/__snapshots__/header.png\na
//- e2e/login.spec.ts-snapshots/form.png\na
//- lib/__snapshots__/cart.spec.ts.snap\na";
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[
            (File("e2e/__snapshots__/cart.spec.ts/lines.txt"), "cart"),
            (File("e2e/__snapshots__/header.png"), "account cart home login"),
            (File("e2e/login.spec.ts-snapshots/form.png"), "login"),
            (File("lib/__snapshots__/cart.spec.ts.snap"), NOTHING),
        ],
    );
}

#[test]
fn stories_count_where_the_base_url_is_their_gallery() {
    let files = "//- playwright/gallery/index.html
<script type=\"module\" src=\"./main.ts\"></script>
//- playwright/gallery/main.ts
window.stories = import.meta.glob('../../ui/*.story.tsx');
//- ui/Tag.story.tsx
export const Plain = () => <b />;";
    let config = "//- playwright.config.ts
export default { testDir: 'e2e', use: { baseURL: 'http://localhost:5173/playwright/gallery/' } };";
    check(&[config, NEXT, files], &[(File("ui/Tag.story.tsx"), GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, files], &[(File("ui/Tag.story.tsx"), NOTHING)]);
}

#[test]
fn unit_tests_and_stories_are_known_by_what_they_hold() {
    let files = "//- lib/fee.ts
export const fee = 1;
//- lib/feeSpec.ts
import { fee } from './fee';
describe('fee', () => it('is set', () => expect(fee).toBe(1)));
//- lib/stories.tsx
import type { Meta } from '@storybook/react';
import { fee } from './fee';
export default { args: { fee } } as Meta;
//- app/cart/page.tsx
import { fee } from '../../lib/fee';
export default () => <b>{fee}</b>;";
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[(File("lib/fee.ts"), "cart"), (File("lib/feeSpec.ts"), NOTHING), (File("lib/stories.tsx"), NOTHING)],
    );
}

#[test]
fn other_galleries_and_lint_rules_are_known_by_their_names() {
    let paths = ["lib/fee.cosmos.tsx", "lib/fee.figma.tsx", "histoire.setup.ts", "eslint-local-rules/index.js"];
    for path in paths {
        let file = format!("//- {path}\n{{}}");
        let shown = format!("//- app/cart/page.tsx\nimport it from '@/{path}';\nexport default () => it;");
        check(&[PLAYWRIGHT, NEXT, STARTED, &file], &[(File(path), NOTHING)]);
        check(&[PLAYWRIGHT, NEXT, STARTED, &file, &shown], &[(File(path), "cart")]);
    }
}

#[test]
fn a_flat_route_may_be_named_as_a_story_is() {
    let app = r#"//- package.json
{ "dependencies": { "@remix-run/react": "2" } }
//- app/root.tsx
export default () => <Outlet />;
//- app/routes/_index.tsx
export default () => <h1>Teas</h1>;
//- app/routes/news.stories.tsx
export const PAGE_SIZE = 9;
export default () => <h1>From the garden</h1>;
//- app/routes/news.stories.$id.tsx
export const schema = {};
export const loader = () => null;
//+ item /news/stories/1
//- app/routes/_index.stories.tsx
import Home from './_index';
export default { component: Home };
export const Plain = {};
//+ home /
//+ news /news/stories"#;
    let rows = [
        (File("app/routes/news.stories.tsx"), "news"),
        (File("app/routes/news.stories.$id.tsx"), "item"),
        (File("app/routes/_index.stories.tsx"), NOTHING),
        (Edit("app/routes/_index.stories.tsx", "export const Plain = {};", ""), NOTHING),
    ];
    check(&[PLAYWRIGHT, app], &rows);
    let nested = r#"//- package.json
{ "dependencies": { "@tanstack/react-router": "1" } }
//- src/routes/__root.tsx
export const Route = createRootRoute({ component: () => <Outlet /> });
//- src/routes/index.tsx
export const Route = createFileRoute('/')({ component: () => <h1>Teas</h1> });
//- src/routes/users/ada.stories.tsx
export const Route = createFileRoute('/users/ada/stories')({ component: Stories });
export function Stories() { return <h1>From the garden</h1>; }
//+ home /
//+ news /users/ada/stories"#;
    check(&[PLAYWRIGHT, nested], &[(File("src/routes/users/ada.stories.tsx"), "news")]);
}

#[test]
fn a_config_uses_only_the_files_that_it_builds_with() {
    let files = "//- package.json
{ \"dependencies\": { \"next\": \"15\", \"dayjs\": \"1\" }, \"scripts\": { \"dev\": \"vite\" } }
//- vite.config.ts
import { resolve } from 'path';
export default {
  plugins: [worker('./lib/sync.ts')],
  resolve: { alias: { limits: resolve(__dirname, './lib/limits.ts'), dayjs: resolve(__dirname, './lib/dates.ts') } },
  test: { setupFiles: ['lib/mocks.ts'], coverage: { exclude: ['lib/fee.ts', 'lib/sync.ts'] } },
};
//- lib/limits.ts\nexport const max = 1;
//- lib/dates.ts\nexport const day = 1;
//- lib/fee.ts\nexport const fee = 1;
//- lib/sync.ts\nexport const sync = 1;
//- lib/mocks.ts\nglobalThis.retries = 1;
//- app/cart/page.tsx
import { max } from 'limits';
import { day } from 'dayjs';
import { fee } from '../../lib/fee';
import { sync } from '../../lib/sync';
export default () => <b>{max + day + fee + sync}</b>;";
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[
            (File("lib/limits.ts"), "cart"),
            (File("lib/fee.ts"), "cart"),
            (File("lib/mocks.ts"), NOTHING),
            (File("lib/dates.ts"), GLOBAL),
            (File("lib/sync.ts"), GLOBAL),
            (File("vite.config.ts"), GLOBAL),
        ],
    );
    check(&[PLAYWRIGHT, NEXT, files, STARTED], &[(File("vite.config.ts"), NOTHING)]);
}

#[test]
fn a_library_is_used_by_its_importers_unless_it_is_served_as_a_file() {
    let library = |options: &str| {
        format!(
            "//- packages/money/package.json
{{ \"name\": \"money\", \"main\": \"src/index.ts\" }}
//- packages/money/tsup.config.ts
export default {{ entry: ['src/index.ts', 'src/widget.ts'], {options} }};
//- packages/money/src/index.ts\nexport const fee = 1;
//- packages/money/src/widget.ts\nwindow.fee = 1;
//- app/cart/page.tsx\nimport {{ fee }} from 'money';\nexport default () => <b>{{fee}}</b>;"
        )
    };
    let (index, widget) = (File("packages/money/src/index.ts"), File("packages/money/src/widget.ts"));
    check(&[PLAYWRIGHT, NEXT, STARTED, &library("")], &[(index, "cart"), (widget, GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, STARTED, &library("format: 'iife'")], &[(index, GLOBAL)]);
}

#[test]
fn a_helper_of_unit_tests_is_known_by_its_name_and_its_importers() {
    let helper = |path: &str| format!("//- {path}\nimport {{ fee }} from '@/lib/fee';\nconsole.log(fee);\n");
    let app = "//- lib/fee.ts\nexport const fee = 1;
//- app/cart/page.tsx\nimport { fee } from '@/lib/fee';\nexport default () => <b>{fee}</b>;";
    let rows = [("testUtils/wrap", true, "cart"), ("testUtils/wrap", false, UNMAPPED), ("jobs/wrap", true, UNMAPPED)];
    for (module, is_imported, expected) in rows {
        let test = format!("//- lib/fee.test.ts\nimport '@/{}';", if is_imported { module } else { "lib/fee" });
        check(&[PLAYWRIGHT, NEXT, app, &helper(&format!("{module}.ts")), &test], &[(File("lib/fee.ts"), expected)]);
    }
}

#[test]
fn a_linters_settings_stay_inert_in_a_folder_that_is_copied() {
    let copying = STARTED.replace("next dev", "cp -r server/ .devcontainer/ out && next dev");
    let paths = ["server/.golangci.yml", ".devcontainer/limits.conf"];
    let files = paths.map(|path| format!("//- {path}\nsize: 1\n")).concat();
    check(&[PLAYWRIGHT, NEXT, &copying, &files], &[(File(paths[0]), NOTHING), (File(paths[1]), UNMAPPED)]);
}

#[test]
fn a_command_takes_the_folder_of_a_pattern_unless_it_leaves_that_out() {
    let paths = ["docs/guide.md", "docs/plan.png", "scripts/seed.sh", "scripts/rows.py"];
    let files = paths.map(|path| format!("//- {path}\n1\n")).concat();
    for (command, expected) in [
        ("pack docs/*", [UNMAPPED, UNMAPPED, NOTHING, NOTHING]),
        // A document may embed the picture beside it.
        ("pack docs/*.md", [UNMAPPED, UNMAPPED, NOTHING, NOTHING]),
        ("each scripts/*.sh", [NOTHING, NOTHING, UNMAPPED, UNMAPPED]),
        ("find . -not -path ./docs/* -print", [NOTHING; 4]),
        ("pack --exclude docs/* --ignore=scripts/*", [NOTHING; 4]),
        ("pack --ignore scripts/* docs/*", [UNMAPPED, UNMAPPED, NOTHING, NOTHING]),
    ] {
        let manifest = STARTED.replace("next dev", &format!("{command} && next dev"));
        check(&[PLAYWRIGHT, NEXT, &manifest, &files], &Vec::from_iter(paths.map(File).into_iter().zip(expected)));
    }
}

#[test]
fn a_pattern_of_scripts_means_those_that_fit_it() {
    let manifest = r#"//- package.json
{ "dependencies": { "next": "15" }, "scripts": { "dev": "pnpm run /^make:.*$/ && next dev",
  "make:icons": "node scripts/icons.js", "lint:notes": "node scripts/notes.js" } }
//- scripts/icons.js
console.log(1);
//- scripts/notes.js
console.log(2);"#;
    check(&[PLAYWRIGHT, NEXT, manifest], &[(File("scripts/icons.js"), GLOBAL), (File("scripts/notes.js"), NOTHING)]);
}

#[test]
fn a_vite_config_beside_nexts_is_for_unit_tests_unless_the_run_builds_with_it() {
    let configs = "//- next.config.js\nexport default {};\n//- vite.config.ts\nexport default { test: {} };";
    check(&[PLAYWRIGHT, NEXT, STARTED, configs], &[(File("vite.config.ts"), NOTHING)]);
    let built = STARTED.replace("next dev", "vite build && next dev");
    check(&[PLAYWRIGHT, NEXT, &built, configs], &[(File("vite.config.ts"), GLOBAL)]);
    let other = built.replace("vite build", "vite build -c vite.env.config.ts") + "\n//- vite.env.config.ts\nlet a;";
    let cases = [(File("vite.config.ts"), NOTHING), (File("vite.env.config.ts"), GLOBAL)];
    check(&[PLAYWRIGHT, NEXT, &other, configs], &cases);
}

#[test]
fn a_package_of_linter_settings_is_inert_unless_the_app_imports_it() {
    let (path, settings) = ("packages/eslint-config/base.js", "//- packages/eslint-config/base.js\nexport default [];");
    let shown =
        "//- app/cart/page.tsx\nimport rules from '@/packages/eslint-config/base';\nexport default () => rules;";
    check(&[PLAYWRIGHT, NEXT, settings], &[(File(path), NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, settings, shown], &[(File(path), "cart")]);
}

#[test]
fn a_task_of_unknown_name_counts_only_if_the_run_calls_it() {
    let manifest = |dev: &str| {
        let scripts = format!(r#"{{ "dev": "{dev}", "e2e": "playwright test", "prune": "node scripts/prune.js" }}"#);
        format!("//- package.json\n{{ \"dependencies\": {{ \"next\": \"15\" }}, \"scripts\": {scripts} }}")
    };
    let scripts = "//- scripts/prune.js\nconsole.log(1);\n//- scripts/any.sh\nnpm run \"$1\"";
    for (dev, expected) in
        [("next dev", NOTHING), ("turbo prune $APP && next dev", NOTHING), ("sh scripts/any.sh $TASK", GLOBAL)]
    {
        check(&[PLAYWRIGHT, NEXT, &manifest(dev), scripts], &[(File("scripts/prune.js"), expected)]);
    }
}

#[test]
fn a_test_helper_that_no_spec_loads_is_a_dead_end() {
    let helper = "//- lib/price.ts
export const price = 3;
//- app/cart/page.tsx
import { price } from '@/lib/price';
export default () => price;
//- integration_tests/pages/till.ts
import { price } from '@/lib/price';
export default class Till { total = price; }";
    let user = "//+ probe /\nimport Till from '../integration_tests/pages/till';\nnew Till();";
    check(&[PLAYWRIGHT, NEXT, helper], &[(File("lib/price.ts"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, helper, user], &[(File("lib/price.ts"), "cart probe")]);
}

#[test]
fn data_is_not_a_unit_tests_own_because_one_reads_it() {
    let files = r#"//- package.json
{ "dependencies": { "next": "15", "fancy-kit": "*" } }
//- package-lock.json
{ "lockfileVersion": 3, "packages": {
  "": { "dependencies": { "next": "15", "fancy-kit": "*" } },
  "node_modules/next": { "version": "15.0.0" },
  "node_modules/fancy-kit": { "version": "1.0.0" } } }
//- app/cart/page.tsx
import { Form } from 'fancy-kit';
export default () => <Form />;
//- settings/shop.yml
open: true
//- lib/fixtures/order.json
{}
//- tests/rates.csv
1
//- lib/layout.test.ts
import { readFileSync } from 'node:fs';
import manifest from '../package.json';
it('has its files', () => [
  manifest,
  readFileSync('package-lock.json'),
  readFileSync('settings/shop.yml'),
  readFileSync('lib/fixtures/order.json'),
  readFileSync('tests/rates.csv'),
]);"#;
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[
            (Edit("package-lock.json", "1.0.0", "1.1.0"), "cart"),
            (Edit("package.json", "15", "16"), GLOBAL),
            (File("settings/shop.yml"), UNMAPPED),
            (File("lib/fixtures/order.json"), NOTHING),
            (File("tests/rates.csv"), NOTHING),
        ],
    );
}

#[test]
fn data_is_not_a_specs_own_because_one_reads_it() {
    let paths = ["settings/shop.yml", "e2e/rates.csv", "samples/order.json"];
    let files: String = paths.map(|path| format!("//- {path}\n1\n")).concat();
    let reads = paths.map(|path| format!("readFileSync('{path}');\n")).concat();
    check(
        &[PLAYWRIGHT, NEXT, &files, &format!("//+ rates /cart\nimport {{ readFileSync }} from 'node:fs';\n{reads}")],
        &[(File(paths[0]), UNMAPPED), (File(paths[1]), "rates"), (File(paths[2]), "rates")],
    );
}

#[test]
fn lists_of_what_a_host_leaves_out_and_a_templates_answers_are_inert() {
    let files = "//- .gcloudignore\n*.log\n//- .copier-answers.yml\nname: shop\n//- .copier/rename.py\nprint(1)";
    let each = [".gcloudignore", ".copier-answers.yml", ".copier/rename.py"];
    check(&[PLAYWRIGHT, NEXT, STARTED, files], &each.map(|path| (File(path), NOTHING)));
    let deployed = STARTED.replace("next dev", "pack --exclude-from .gcloudignore && next dev");
    check(&[PLAYWRIGHT, NEXT, &deployed, files], &[(File(".gcloudignore"), GLOBAL)]);
}

#[test]
fn a_script_that_only_hands_over_a_default_export_is_loaded_by_something() {
    let files = "//- deploy/01_rates.ts\nexport default async function (chain) { await chain.deploy('Rates'); }
//- deploy/announce.ts\nimport post from './post';\nawait post('Released');
//- deploy/post.ts\nexport default (text) => console.log(text);";
    let rows = [("deploy/01_rates.ts", UNMAPPED), ("deploy/announce.ts", NOTHING), ("deploy/post.ts", NOTHING)];
    check(&[PLAYWRIGHT, NEXT, STARTED, files], &rows.map(|(path, expected)| (File(path), expected)));
}

#[test]
fn a_script_that_a_built_path_picks_is_no_dead_end() {
    let files = "//- bin/env.js\nconst name = process.env.STAGE;
copyFileSync(path.resolve(__dirname, `../lib/env/shop_${name}.js`), 'lib/shop.js');
//- lib/env/shop_test.js\nexport const api = 1;\n//- lib/spare.js\nexport const api = 2;";
    let started = STARTED.replace("next dev", "node bin/env.js && next dev");
    check(
        &[PLAYWRIGHT, NEXT, &started, files],
        &[(File("lib/env/shop_test.js"), UNMAPPED), (File("lib/spare.js"), NOTHING)],
    );
}

#[test]
fn a_config_among_test_code_is_no_dead_end() {
    let files = "//- e2e/configs/smoke.config.ts\nimport { shared } from './shared';\nexport default { ...shared };
//- e2e/configs/shared.ts\nexport const shared = { retries: 1 };\n//- e2e/spare.ts\nexport default { retries: 2 };";
    let rows =
        [("e2e/configs/smoke.config.ts", UNMAPPED), ("e2e/configs/shared.ts", UNMAPPED), ("e2e/spare.ts", NOTHING)];
    check(&[PLAYWRIGHT, NEXT, files], &rows.map(|(path, expected)| (File(path), expected)));
}

/// Its CI job shows which scripts the suite needs.
fn with_scripts(scripts: &str) -> String {
    format!(
        r#"//- package.json
{{ "dependencies": {{ "next": "15" }}, "scripts": {{ "dev": "next dev", {scripts} }} }}
//- .github/workflows/test.yml
jobs:
  quick: {{ steps: [{{ run: npm run dev & npx playwright test }}] }}
  full: {{ steps: [{{ run: npm run full }}] }}"#
    )
}

#[test]
fn a_module_is_no_side_script_because_a_command_reads_it() {
    let manifest = with_scripts(r#""words": "extract src/index.ts lib/part.ts", "tidy": "node lib/tidy.ts""#);
    let files = "//- src/index.ts\nimport { bill } from './parts/bill';\nregister(bill);
//- src/parts/bill.ts\nexport const bill = 1;\n//- lib/part.ts\nexport const setup = () => 1;
//- lib/tidy.ts\nexport const tidy = () => 1;\ntidy();";
    let rows = [
        ("src/index.ts", UNMAPPED),
        ("src/parts/bill.ts", UNMAPPED),
        ("lib/part.ts", UNMAPPED),
        ("lib/tidy.ts", NOTHING),
    ];
    check(&[PLAYWRIGHT, NEXT, &manifest, files], &rows.map(|(path, expected)| (File(path), expected)));
}

#[test]
fn the_commands_in_a_tools_config_count_once_the_tool_is_run() {
    let manifest = with_scripts(r#""full": "stage up", "chain": "ledger deploy", "api": "codegen""#);
    let files = "//- stage.config.js\nmodule.exports = { before: 'npm run chain', test: 'npx playwright test' };
//- ledger.config.js\nmodule.exports = { blocks: 1 };\n//- codegen.config.js\nmodule.exports = { after: 'node lib/tidy.js' };
//- lib/tidy.js\ntidy();";
    let rows = [
        ("stage.config.js", GLOBAL),
        ("ledger.config.js", GLOBAL),
        ("codegen.config.js", NOTHING),
        ("lib/tidy.js", UNMAPPED),
    ];
    check(&[PLAYWRIGHT, NEXT, &manifest, files], &rows.map(|(path, expected)| (File(path), expected)));
}

#[test]
fn a_suites_fixture_is_not_a_unit_tests_own_because_one_reads_it() {
    let files = "//- cypress/fixtures/plugin/bar.js\nstart();
//- lib/plugins.test.js\nreadFileSync('cypress/fixtures/plugin/bar.js');";
    let script = "//- cypress/fixtures/plugin/package.json\n{}\n//- cypress/fixtures/plugin/scripts/foo.js\nstart();";
    let rows =
        ["cypress/fixtures/plugin/bar.js", "cypress/fixtures/plugin/scripts/foo.js"].map(|path| (File(path), UNMAPPED));
    check(&[super::fixture::CYPRESS, NEXT, STARTED, files, script], &rows);
}

#[test]
fn a_script_that_goes_through_the_packages_reads_their_data_and_not_their_tests() {
    let files = |other: &str| {
        format!(
            r#"//- package.json
{{ "dependencies": {{ "next": "15" }}, "scripts": {{ "dev": "node list.js && next dev" }} }}
//- list.js
fs.readdirSync('packages');
//- packages/money/package.json
{{ "name": "money" }}
//- packages/money/rates.csv
1
//- packages/money/rates.snap
1
//- packages/tea/{other}
{{ "name": "tea" }}"#
        )
    };
    let [rates, snapshot] = [File("packages/money/rates.csv"), File("packages/money/rates.snap")];
    check(&[PLAYWRIGHT, NEXT, &files("package.json")], &[(rates, GLOBAL), (snapshot, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, &files("tea.json")], &[(rates, GLOBAL), (snapshot, GLOBAL)]);
}

#[test]
fn mocks_and_factories_are_inert_while_only_unit_tests_load_them() {
    let files = "//- setupTests.ts\nimport { server } from './lib/mocks/server';\nbeforeAll(() => server.start());
//- lib/mocks/server.ts\nimport { handlers } from './handlers';\nexport const server = setupServer(...handlers);
//- lib/mocks/handlers.ts\nexport const handlers = [http.get('/teas', reply)];
//- lib/testing/user.ts\nexport const user = Factory.define(() => ({}));
//- lib/user.test.ts\nimport { user } from './testing/user';\nit('has a name', () => user.build());";
    let [handlers, user] = [File("lib/mocks/handlers.ts"), File("lib/testing/user.ts")];
    check(&[PLAYWRIGHT, NEXT, STARTED, files], &[(handlers, NOTHING), (user, NOTHING)]);
    let cart = "//- app/cart/page.tsx\nimport { user } from '@/lib/testing/user';\nexport default () => user.build();";
    check(&[PLAYWRIGHT, NEXT, STARTED, files, cart], &[(user, "cart")]);
}

#[test]
fn to_serve_a_large_source_folder_is_no_use_of_its_stylesheets() {
    let app = |scripts: usize| {
        let scripts: String = (0..scripts).map(|at| format!("//- src/part{at}.ts\nexport const part = 1;\n")).collect();
        format!(
            r#"{scripts}//- package.json
{{ "dependencies": {{ "next": "15" }}, "scripts": {{ "dev": "node serve.js" }} }}
//- serve.js
express.static('./src');
//- src/cart.module.css
.lines {{ gap: 1px }}
//- app/cart/page.tsx
import styles from '@/src/cart.module.css';
export default () => <p className={{styles.lines}} />;"#
        )
    };
    check(&[PLAYWRIGHT, NEXT, &app(30)], &[(File("src/cart.module.css"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, &app(3)], &[(File("src/cart.module.css"), GLOBAL)]);
}

#[test]
fn the_answer_says_why_a_presumption_fell() {
    let files = r#"//- package.json
{ "dependencies": { "next": "15" }, "scripts": { "dev": "cp -r guides/ public && next dev" } }
//- guides/tea.md
//- server/mailer.rb
File.read('mail/welcome.md')
//- server/mail/welcome.md"#;
    let repo = app(&[PLAYWRIGHT, NEXT, files]);
    let reason = |path| answer(&repo, File(path))["run_all_causes"][0]["reason"].clone();
    let copied = "it is not inert, since package.json gives guides to a command when the suite runs";
    assert_eq!(reason("guides/tea.md"), copied);
    assert_eq!(reason("server/mail/welcome.md"), "it is not inert, since server/mailer.rb names it or its folder");
}
