//! Every part of the browser is measured, through source maps where there are any.

use super::apps::KIOSK;
use super::flaws;
use crate::support::Repo;

const PARTS: &str = r#"
//- web/parts.js
export function inPopup() { return 1 + 1; }
export function afterPopup() { return 1 + 2; }
export function inFrame() { return 1 + 3; }
export function inWorker() { return 1 + 4; }
export function inSharedWorker() { return 1 + 5; }
export function inContext() { return 1 + 6; }
export function beforeReload() { return 1 + 7; }
export function inHook() { return 1 + 8; }
//- web/worker.js
import { inWorker } from './parts.js';
postMessage(inWorker());
//- web/shared.js
import { inSharedWorker } from './parts.js';
onconnect = (event) => event.ports[0].postMessage(inSharedWorker());
//- e2e/run.ts
export const run = (where, name) => where.evaluate(`import('/web/' + 'parts.js').then((parts) => parts.${name}())`);
//- e2e/popup.spec.ts
import { test } from '@playwright/test';
import { run } from './run';
test('opens and closes', async ({ page }) => {
  await page.goto('/a');
  await run(page, 'beforeReload');
  await page.reload();
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/b'))]);
  await popup.waitForSelector('main');
  await run(popup, 'inPopup');
  await popup.close();
  await run(page, 'afterPopup');
});
//- e2e/frame.spec.ts
import { test } from '@playwright/test';
import { run } from './run';
test('embeds another site', async ({ page, browser, baseURL }) => {
  await page.goto('/a');
  await page.evaluate(() => new Promise((onload) => {
    document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://localhost:$PORT/b', onload }));
  }));
  await run(page.frames()[1], 'inFrame');
  const context = await browser.newContext();
  const other = await context.newPage();
  await other.goto(baseURL);
  await run(other, 'inContext');
  await context.close();
});
//- e2e/worker.spec.ts
import { test } from '@playwright/test';
import { run } from './run';
test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage();
  await page.goto('http://127.0.0.1:$PORT/a');
  await run(page, 'inHook');
  await page.close();
});
test('works', async ({ page }) => {
  await page.goto('/a');
  await page.evaluate(async () => {
    // Tracing would take a program that a spec names whole, and leave the recording nothing to decide.
    const hidden = (name) => [...name].reverse().join('');
    const worker = new Worker(hidden('sj.rekrow/bew/'), { type: 'module' });
    await new Promise((done) => (worker.onmessage = done));
    worker.terminate();
    await new Promise((done) => (new SharedWorker(hidden('sj.derahs/bew/'), { type: 'module' }).port.onmessage = done));
  });
});
"#;

#[test]
#[ignore = "needs chromium"]
fn a_page_that_two_specs_share_counts_for_each() {
    let spec = "import { test } from './shared';\nimport { run } from './run';\ntest('calls', ({ tab }) => run(tab, 'inPopup'));";
    let shared = format!(
        "//- e2e/one.spec.ts\n{spec}\n//- e2e/two.spec.ts\n{spec}\n//- e2e/shared.ts
import {{ test as base }} from '@playwright/test';
const open = async ({{ browser }}, use) => {{
  const tab = await browser.newPage();
  await tab.goto('http://127.0.0.1:$PORT/a');
  await use(tab);
}};
export const test = base.extend({{ tab: [open, {{ scope: 'worker' }}] }});"
    );
    let parts = PARTS.split("//- e2e/popup.spec.ts").next().unwrap();
    let repo = Repo::with_playwright(&format!("{KIOSK}{parts}{shared}"));
    repo.record(&[]);
    assert_eq!(repo.selects("web/parts.js", "1 + 1", "0"), "one two");
}

#[test]
#[ignore = "needs chromium"]
fn what_a_page_left_open_runs_between_tests_counts_for_the_spec_that_opened_it() {
    let spec = "//- e2e/untidy.spec.ts
import { test } from '@playwright/test';
test('leaves a page open', async ({ browser }) => {
  const tab = await browser.newPage();
  await tab.goto('http://127.0.0.1:$PORT/a');
  await tab.evaluate(`import('/web/' + 'parts.js').then((parts) => void setInterval(parts.inPopup))`);
});";
    let parts = PARTS.split("//- e2e/popup.spec.ts").next().unwrap();
    let repo = Repo::with_playwright(&format!("{KIOSK}{parts}{spec}"));
    repo.record(&[]);
    assert_eq!(repo.selects("web/parts.js", "1 + 1", "0"), "untidy");
}

#[test]
#[ignore = "needs chromium"]
fn popups_frames_workers_contexts_and_hooks_count() {
    let repo = Repo::with_playwright(&format!("{KIOSK}{PARTS}"));
    assert_eq!(flaws(&repo.record(&[])), [""; 0]);
    let specs = ["popup", "popup", "frame", "worker", "worker", "frame", "popup", "worker"];
    for (number, spec) in (1..).zip(specs) {
        assert_eq!(repo.selects("web/parts.js", &format!("1 + {number}"), "0"), spec, "function {number}");
    }
}

/// Two pages, each with a minified bundle of its own that holds `shared.ts`.
const BUNDLES: &str = r#"
//- .gitignore
node_modules
test-results/
dist/
//- e2e-impact.toml
safety_net = []
//- playwright.config.ts
export default {
  testDir: 'e2e',
  workers: 1,
  use: { baseURL: 'http://127.0.0.1:$PORT', launchOptions: $LAUNCH },
  webServer: { command: 'vite preview --host 127.0.0.1 --port $PORT', port: $PORT, gracefulShutdown: { signal: 'SIGTERM', timeout: 10_000 } },
};
//- vite.config.ts
const page = process.env.PAGE ?? 'one';
export default { build: { emptyOutDir: false, modulePreload: false, rollupOptions: { input: `${page}/index.html` } } };
//- one/index.html
<script type="module" src="/src/first.ts"></script>
//- two/index.html
<script type="module" src="/src/second.ts"></script>
//- src/shared.ts
export function greet(name: string): string { return ['¡Hola 🙂', name].join(' '); }
export function part(name: string): string { return [name, 'bye'].join(', '); }
//- src/first.ts
import { greet, part } from './shared';
document.title = location.hash ? part('from the first') : greet('the first page');
//- src/second.ts
import { greet, part } from './shared';
void import('./actions');
onhashchange = () => (document.title = part('from the second'));
document.title = greet('the second page');
//- src/actions.ts
export type Action = 'greet' | 'part';
//- e2e/greet.spec.ts
import { test } from '@playwright/test';
test('greets', ({ page }) => page.goto('/one/'));
//- e2e/part.spec.ts
import { expect, test } from '@playwright/test';
test('parts', async ({ page }) => {
  await page.goto('/two/');
  await page.evaluate(() => (location.hash = 'a'));
  await expect(page).toHaveTitle(/from/);
});
//- e2e/stay.spec.ts
import { test } from '@playwright/test';
test('stays', ({ page }) => page.goto('/two/'));
"#;

#[test]
#[ignore = "needs chromium"]
fn a_production_build_is_mapped_back_and_a_missing_or_outdated_map_is_reported() {
    let repo = Repo::with_playwright(BUNDLES);
    let build = |one: &str, two: &str| {
        repo.shell(&format!("rm -rf dist; PATH=node_modules/.bin:$PATH; vite build {one}; PAGE=two vite build {two}"))
    };
    let parting = || repo.selects("src/shared.ts", "join(', ')", "join()");
    build("--sourcemap", "--sourcemap inline");
    assert_eq!(flaws(&repo.record(&[])), [""; 0]);
    // The first page has it inlined, where a call to it cannot be told from the code around.
    assert!(!parting().contains("stay") && parting().contains("part"), "{}", parting());

    build("--sourcemap", "");
    let summary = repo.record(&[]);
    assert_eq!(flaws(&summary), ["no-source-map"]);
    assert!(summary["not_measured"][0]["message"].as_str().unwrap().contains("/assets/"), "{summary}");
    assert!(parting().contains("part stay") || parting().starts_with("all"), "{}", parting());

    build("--sourcemap", "--sourcemap");
    repo.edit("src/shared.ts", "export function greet", "export const unbuilt = () => 0;\nexport function greet");
    repo.commit("Edit after the build");
    assert_eq!(flaws(&repo.record(&[])), ["outdated-code"]);
    assert!(parting().contains("part stay") || parting().starts_with("all"), "{}", parting());
}

#[test]
#[ignore = "needs chromium"]
fn a_map_that_leads_to_the_wrong_lines_is_reported_and_narrows_nothing() {
    let one_build = "//- vite.config.ts
export default { build: { sourcemap: true, modulePreload: false, rollupOptions: { input: ['one/index.html', 'two/index.html'] } } };
//- src/shared.ts
// Moved
export function part(name: string): string { return name.trimStart().padStart(20).concat(' leaves'); }
export function greet(name: string): string { return name.toLowerCase().padEnd(20).replace('page', 'guest'); }
export function wave(name: string): string { return name.trimEnd(); }";
    let repo = Repo::with_playwright(&format!("{BUNDLES}{one_build}"));
    let parting = || repo.selects("src/shared.ts", "' leaves'", "''");
    repo.shell("node_modules/.bin/vite build");
    assert_eq!((flaws(&repo.record(&[])), &*parting()), (vec![], "part"));

    // The maps quote the file as it is, and count its lines as they were.
    repo.edit("src/shared.ts", "// Moved\n", "");
    repo.commit("Move the code up");
    for asset in std::fs::read_dir(repo.root.join("dist/assets")).unwrap() {
        let path = format!("dist/assets/{}", asset.unwrap().file_name().display());
        repo.write(&path, repo.read(&path).replace(r"// Moved\n", ""));
    }
    let summary = repo.record(&[]);
    let message = summary["not_measured"][0]["message"].as_str().unwrap();
    assert!(message.contains("wrong lines") && message.contains("src/shared.ts"), "{summary}");
    assert!(parting().contains("part") || parting().starts_with("all"), "{}", parting());
}
