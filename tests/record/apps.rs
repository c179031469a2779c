//! Apps that tracing cannot follow.

/// A router of its own, a computed redirect, and a Node.js server that hands out the scripts as they are written.
pub const KIOSK: &str = r#"
//- e2e-impact.toml
safety_net = []
//- playwright.config.ts
export default {
  testDir: 'e2e',
  workers: 1,
  use: { baseURL: 'http://127.0.0.1:$PORT', launchOptions: $LAUNCH },
  webServer: { command: 'node server/main.mjs', port: $PORT },
};
//- server/main.mjs
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { priceOf, stockOf } from './shop.mjs';
const answers = { price: priceOf, stock: stockOf };
createServer((request, response) => {
  const [, folder, name] = request.url.split('/');
  if (folder === 'api') return response.end(answers[name]());
  response.setHeader('content-type', folder === 'web' ? 'text/javascript' : 'text/html');
  response.end(folder === 'web' ? readFileSync(`web/${name}`) : '<main></main><script type="module" src="/web/shell.js"></script>');
}).listen($PORT, '127.0.0.1');
//- server/shop.mjs
export function priceOf() { return String(2 + 2); }
export function stockOf() { return String(3 * 3); }
//- web/shell.js
import * as screens from './screens.js';
function trouble(name) { return `No ${name.toLowerCase()} here`; }
async function show() {
  const name = location.pathname.slice(1);
  const screen = screens[name];
  document.querySelector('main').append(screen ? await screen() : trouble(name));
}
show();
//- web/screens.js
import { LIMIT } from './limits.js';
async function ask(what) { return (await fetch(['', 'api', what].join('/'))).text(); }
function nextStep() { return [...'kcots'].reverse().join(''); }
export async function price() { return (await ask('price')).padEnd(1); }
export async function stock() { return (await ask('stock')).slice(0, LIMIT); }
export function start() {
  const button = document.createElement('button');
  button.onclick = () => location.assign(nextStep());
  return button;
}
export function unused() { return 1 + 1; }
//- web/limits.js
export const LIMIT = 10;
//- e2e/price.spec.ts
import { expect, test } from '@playwright/test';
test('shows the price', async ({ page }) => {
  await page.goto('/price');
  await expect(page.locator('main')).toHaveText('4');
});
//- e2e/start.spec.ts
import { expect, test } from '@playwright/test';
test('leads on', async ({ page }) => {
  await page.goto('/start');
  await page.getByRole('button').click();
  await expect(page.locator('main')).toHaveText('9');
});
//- e2e/lost.spec.ts
import { expect, test } from '@playwright/test';
test('says that a page is missing', async ({ page }) => {
  await page.goto('/nowhere');
  await expect(page.locator('main')).toContainText('nowhere');
});
"#;

/// A server whose `/name` calls the function of that name, and three specs that need no browser.
pub const DESK: &str = r#"
//- e2e-impact.toml
safety_net = []
//- playwright.config.ts
export default {
  testDir: 'e2e',
  workers: 1,
  use: { baseURL: 'http://127.0.0.1:$PORT' },
  webServer: { command: 'node server/main.mjs', port: $PORT },
};
//- server/main.mjs
import { createServer } from 'node:http';
import * as desk from './desk.mjs';
createServer(async (request, response) => response.end(String(await desk[request.url.slice(1)]()))).listen($PORT, '127.0.0.1');
//- server/desk.mjs
export function a() { return 'a1'; }
export function b() { return 'b1'; }
export function c() { return 'c1'; }
//- e2e/call.ts
import { expect } from '@playwright/test';
export async function call(request, name) { expect((await request.get(`/${name}`)).status()).toBe(200); }
//- e2e/a.spec.ts
import { test } from '@playwright/test';
import { call } from './call';
test('a', ({ request }) => call(request, 'a'));
//- e2e/b.spec.ts
import { test } from '@playwright/test';
import { call } from './call';
test('b', ({ request }) => call(request, 'b'));
//- e2e/c.spec.ts
import { test } from '@playwright/test';
test('c', ({ request }) => request.get('/c'));
"#;

pub const DESK_FILE: &str = "server/desk.mjs";
