// In Playwright's own processes: measures each Chromium that they start, and marks when each test runs.
'use strict';

const { ChildProcess } = require('node:child_process');
const diagnostics = require('node:diagnostics_channel');
const Module = require('node:module');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { Browser } = require('./browser.cjs');
const log = require('./log.cjs');
const { isLoopback } = require('./scripts.cjs');
const sockets = require('./sockets.cjs');

/** The module that makes `test`, for CommonJS and ES module specs alike. */
const TEST_MODULE = /[\\/](playwright|@playwright[\\/]test)[\\/]lib[\\/]index\.js$/;

/**
 * @typedef {{ config: string, project: string, file: string } | null} Owner A test file, or all that this process runs.
 * @typedef {(value?: unknown) => Promise<void>} Use
 * @typedef {(fixtures: object, use: Use, info: object) => Promise<unknown>} Fixture
 * @typedef {Record<string, Fixture | [Fixture, { scope?: string }] | unknown>} Fixtures
 */

/** @type {Set<Browser>} */
const browsers = new Set();
/** The innermost is last. @type {Owner[]} */
const owners = [];
/** The ports already logged for the innermost owner. @type {Set<number>} */
const ports = new Set();
/** An override has the scope of what it overrides. */
const workerFixtures = new Set(['browser', 'playwright']);

/**
 * @param {import('./browser.cjs').Sight} event
 * @param {Owner[]} [openers] Those who opened the pages, for whom it counts if no test is running.
 */
function report(event, openers = [null]) {
  if (event.port) {
    if (ports.has(event.port)) return;
    ports.add(event.port);
  }
  for (const owner of owners.length > 0 ? owners.slice(-1) : new Set(openers)) {
    log.write({ seen: { owner, at: log.now(), what: event } });
  }
}

/**
 * @param {import('./sockets.cjs').Notice} notice
 * @returns {Promise<void>}
 */
async function flush(notice) {
  await Promise.all([...browsers].map((browser) => browser.flush()));
  await sockets.notify(notice);
  ports.clear();
}

/**
 * The time, which nothing that comes afterwards shares, though the clock counts only milliseconds.
 * @returns {Promise<number>}
 */
async function tick() {
  const time = log.now();
  while (log.now() === time) await sleep(1);
  return time;
}

/**
 * Starts a stretch of time in which all that runs counts for `owner`.
 * @param {Owner} owner
 * @returns {Promise<() => Promise<void>>} What ends it.
 */
async function open(owner) {
  const spec = owner?.file ?? '';
  const from = log.now();
  await flush({ spec, change: 1 });
  owners.push(owner);
  const begun = await tick();
  return async () => {
    await tick();
    const ending = log.now();
    await flush({ spec, change: -1 });
    owners.splice(owners.lastIndexOf(owner), 1);
    log.write({ window: { owner, from, begun, ending, to: log.now() } });
    await tick();
  };
}

/**
 * @param {{ browserName: string, connectOptions?: object }} options
 * @param {Use} use
 * @param {import('@playwright/test').TestInfo} info
 * @returns {Promise<void>}
 */
async function aroundTest({ browserName, connectOptions }, use, info) {
  // `info.file` is where the test is written, which may be a helper.
  const file = path.resolve(info.config.rootDir, info.titlePath[0]);
  const close = await open({ config: info.config.configFile ?? '', project: info.project.name, file });
  if (browserName === 'chromium' && connectOptions) report({ flaw: 'remote-browser' });
  await use();
  await close();
}

/**
 * A worker's fixture is set up for the first test that needs it, and serves all the others.
 * @param {Fixture} fixture
 * @returns {Fixture}
 */
function forWholeWorker(fixture) {
  /** @type {Fixture} */
  const measured = async (fixtures, use, info) => {
    let close = await open(null);
    /** @type {Use} */
    const serve = async (value) => {
      await close();
      await use(value);
      close = await open(null);
    };
    try {
      return await fixture(fixtures, serve, info);
    } finally {
      await close();
    }
  };
  // Playwright reads a fixture's dependencies from its text.
  return Object.assign(measured, { toString: () => fixture.toString() });
}

/**
 * @param {Fixtures} fixtures
 * @returns {Fixtures}
 */
function withMeasuredWorkerFixtures(fixtures) {
  const entries = Object.entries(fixtures).map(([name, definition]) => {
    const [fixture, options] = Array.isArray(definition) ? definition : [definition];
    if (options?.scope === 'worker') workerFixtures.add(name);
    if (typeof fixture !== 'function' || !workerFixtures.has(name)) return [name, definition];
    return [name, options ? [forWholeWorker(fixture), options] : forWholeWorker(fixture)];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {{ extend: (fixtures: Fixtures) => unknown }} test
 * @returns {unknown}
 */
function withOurFixture(test) {
  const options = { auto: 'all-hooks-included', box: true, timeout: 0, title: 'e2e-impactd record' };
  const extended = test.extend({ _e2eImpactRecord: [aroundTest, options] });
  // Each `test` binds its methods when it is made, so this holds for all that derive from ours.
  const types = Object.getOwnPropertySymbols(test).map((symbol) => Object.getPrototypeOf(Reflect.get(test, symbol)));
  const type = types.find((type) => typeof type?._extend === 'function');
  if (!type) return extended;
  type._extend = new Proxy(type._extend, {
    apply(extend, self, [location, fixtures]) {
      const isPlain = fixtures && typeof fixtures === 'object';
      return Reflect.apply(extend, self, [location, isPlain ? withMeasuredWorkerFixtures(fixtures) : fixtures]);
    },
  });
  return /** @type {typeof test} */ (extended).extend({});
}

function wrapTest() {
  const loader = /** @type {{ load: (file: string) => void }} */ (/** @type {unknown} */ (Module.prototype));
  loader.load = new Proxy(loader.load, {
    apply(load, /** @type {Module} */ module, [file]) {
      Reflect.apply(load, module, [file]);
      if (!TEST_MODULE.test(file) || !module.exports.test) return;
      const test = withOurFixture(module.exports.test);
      const copy = { ...module.exports, test, ...(module.exports.default && { default: test }) };
      module.exports = Object.defineProperty(copy, '__esModule', { value: true });
    },
  });
}

function watchBrowsers() {
  const spawner = /** @type {{ spawn: (options: object) => unknown }} */ (
    /** @type {unknown} */ (ChildProcess.prototype)
  );
  spawner.spawn = new Proxy(spawner.spawn, {
    apply(spawn, /** @type {ChildProcess} */ child, args) {
      const result = Reflect.apply(spawn, child, args);
      if (child.spawnargs.includes('--remote-debugging-pipe') && child.stdio?.[4]) {
        const browser = new Browser(child, report, () => owners.at(-1) ?? null);
        browsers.add(browser);
        child.on('close', () => void browser.flush().then(() => browsers.delete(browser)));
      }
      return result;
    },
  });
}

/** Requests that tests make without a browser. */
function watchRequests() {
  diagnostics.subscribe('http.client.response.finish', (message) => {
    const { socket } = /** @type {{ request: import('node:http').ClientRequest }} */ (message).request;
    if (owners.length > 0 && isLoopback(socket?.remoteAddress ?? '')) report({ port: socket?.remotePort });
  });
}

function measure() {
  wrapTest();
  watchBrowsers();
  watchRequests();
}

module.exports = { measure };
