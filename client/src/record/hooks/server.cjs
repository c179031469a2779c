// Measures a Node.js thread that is not Playwright's, through its own inspector.
'use strict';

const net = require('node:net');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { isMainThread } = require('node:worker_threads');
const log = require('./log.cjs');
const scripts = require('./scripts.cjs');
const sockets = require('./sockets.cjs');

/** How often one timer's callback is measured apart from the specs around it. Each time costs two takes. */
const LATE_RUNS_MEASURED = 8;

/** @type {import('node:inspector').Session} */
let session;
/** @type {Map<string, import('./scripts.cjs').Script> | undefined} */
let parsed;
let lastTake = log.now();
let isStarting = true;
/** How many tests of each spec are running. @type {Map<string, number>} */
const running = new Map();

/**
 * A session with its own thread answers before `post` returns.
 * @template T
 * @param {string} method
 * @param {object} [params]
 * @returns {T}
 */
function ask(method, params) {
  /** @type {unknown} */
  let answer;
  session.post(method, params, (_, result) => (answer = result));
  return /** @type {T} */ (answer);
}

/**
 * @param {string} url
 * @returns {boolean}
 */
function mayBeOurs(url) {
  if (!url || url.startsWith('node:') || scripts.isInstalled(url)) return false;
  const file = url.startsWith('file:///') ? fileURLToPath(url) : url;
  return !path.isAbsolute(file) || (file.startsWith(log.settings.root + path.sep) && !file.startsWith(__dirname));
}

/**
 * The debugger is started only in a process that runs the repository's code.
 * @param {string} id
 * @returns {import('./scripts.cjs').Script | undefined}
 */
function scriptOf(id) {
  if (!parsed) {
    const known = (parsed = new Map());
    session.on('Debugger.scriptParsed', ({ params }) => mayBeOurs(params.url) && known.set(params.scriptId, params));
    ask('Debugger.enable');
    ask('Debugger.setSkipAllPauses', { skip: true });
  }
  return parsed.get(id);
}

/**
 * Logs what has run since the last take.
 * @param {'timely' | 'late' | 'last'} kind
 */
function take(kind) {
  /** @type {{ result: import('./scripts.cjs').Coverage[] }} */
  const { result } = ask('Profiler.takePreciseCoverage');
  const hits = [];
  for (const coverage of result.filter((coverage) => mayBeOurs(coverage.url) && scripts.hasRun(coverage))) {
    const script = scriptOf(coverage.scriptId);
    if (!script) continue;
    if (!scripts.isKept(script)) {
      /** @type {{ scriptSource: string }} */
      const { scriptSource } = ask('Debugger.getScriptSource', { scriptId: coverage.scriptId });
      scripts.keep(script, scriptSource);
    }
    hits.push(scripts.hitsOf(script, coverage));
  }
  const from = lastTake;
  lastTake = log.now();
  const stage = isStarting && kind === 'timely' ? 'first' : kind;
  isStarting = false;
  if (parsed) log.write({ server: { side: 'node', kind: stage, from, to: lastTake, hits } });
}

/** A timer that fires when the specs that set it are over is work that outlives them. */
function watchTimers() {
  const { setImmediate } = globalThis;
  /** @type {Map<string, number>} */
  const measured = new Map();
  /** @param {string[]} setters @param {() => unknown} callback */
  const beforeFiring = (setters, callback) => {
    if (!parsed || running.size === 0 || setters.some((spec) => running.has(spec))) return;
    const text = String(callback);
    const runs = measured.get(text) ?? 0;
    if (runs >= LATE_RUNS_MEASURED) return;
    measured.set(text, runs + 1);
    take('timely');
    setImmediate(() => take('late'));
  };
  /** @type {ProxyHandler<typeof setTimeout & typeof setInterval>} */
  const watcher = {
    apply(set, self, [callback, ...rest]) {
      if (typeof callback !== 'function') return Reflect.apply(set, self, [callback, ...rest]);
      const setters = [...running.keys()];
      /** @this {unknown} @param {unknown[]} args */
      function fire(...args) {
        beforeFiring(setters, callback);
        return callback.apply(this, args);
      }
      return Reflect.apply(set, self, [fire, ...rest]);
    },
  };
  globalThis.setTimeout = new Proxy(setTimeout, watcher);
  globalThis.setInterval = new Proxy(setInterval, watcher);
}

/** The ports tell `record` which of the servers that specs talked to were measured. */
function watchPorts() {
  net.Server.prototype.listen = new Proxy(net.Server.prototype.listen, {
    apply(listen, /** @type {net.Server} */ server, args) {
      server.once('listening', () => {
        const address = server.address();
        if (address && typeof address === 'object') log.write({ listens: address.port });
      });
      return Reflect.apply(listen, server, args);
    },
  });
}

function watchEnd() {
  process.on('exit', () => {
    take('last');
    sockets.remove(log.name);
  });
  if (!isMainThread) return;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // First and only once, so that other listeners count themselves as they would without it.
    process.prependOnceListener(/** @type {NodeJS.Signals} */ (signal), () => {
      const isFatal = process.listenerCount(signal) === 0;
      take(isFatal ? 'last' : 'timely');
      if (isFatal) process.kill(process.pid, signal);
    });
  }
}

function measure() {
  if (!process.features.inspector) return;
  session = new (require('node:inspector').Session)();
  session.connect();
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', scripts.COVERAGE);
  sockets.listen((notice) => {
    take('timely');
    const tests = (running.get(notice.spec) ?? 0) + notice.change;
    if (tests > 0) running.set(notice.spec, tests);
    else running.delete(notice.spec);
  });
  watchTimers();
  watchPorts();
  watchEnd();
}

module.exports = { measure };
