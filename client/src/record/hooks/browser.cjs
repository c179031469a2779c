// Measures every page, frame and worker of one Chromium.
'use strict';

const log = require('./log.cjs');
const { Pipe } = require('./pipe.cjs');
const scripts = require('./scripts.cjs');

const TAKE_TIMEOUT_MS = 20_000;
/** A target that goes this soon after a take was being closed, and has lost nothing. */
const CLOSING_MS = 3_000;
const DOCUMENTS = ['page', 'iframe'];
const WORKERS = ['worker', 'shared_worker', 'service_worker'];
const CLOSERS = ['Browser.close', 'Page.close', 'Target.closeTarget', 'Target.disposeBrowserContext'];

/** Counts go with their document or worker, so each pauses for a take before it ends. */
const PAUSE_BEFORE_ENDING = `(() => {
  const pause = () => { debugger; };
  const pausing = { apply: (end, self, args) => (pause(), Reflect.apply(end, self, args)) };
  if (globalThis.Worker) Worker.prototype.terminate = new Proxy(Worker.prototype.terminate, pausing);
  if (globalThis.close) globalThis.close = new Proxy(close, pausing);
  const listenLast = () => (removeEventListener('beforeunload', pause), addEventListener('beforeunload', pause));
  if (globalThis.document) listenLast(), addEventListener('load', listenLast);
})()`;

/**
 * @typedef {import('./scripts.cjs').Script & { scriptId: string, sessionId: string }} Script
 * @typedef {{ hits?: import('./scripts.cjs').Hits[], lost?: string[], port?: number, flaw?: string }} Sight
 * @typedef {import('./runner.cjs').Owner} Owner
 * @typedef {object} Target
 * @property {string} id
 * @property {string} type
 * @property {Map<string, Script>} scripts
 * @property {number} takenAt
 * @property {Owner} opener
 * @property {boolean} [hasOwnDebugger] Whether Playwright uses the debugger too.
 */

class Browser {
  /**
   * @param {import('node:child_process').ChildProcess} child
   * @param {(event: Sight, openers?: Owner[]) => void} report Logs an event for whatever is running.
   * @param {() => Owner} running
   */
  constructor(child, report, running) {
    this.pipe = new Pipe(child, this);
    this.report = report;
    this.running = running;
    /** By session. @type {Map<string, Target>} */
    this.targets = new Map();
    /** The hosts of the documents seen, which alone are asked for source maps. @type {Set<string>} */
    this.hosts = new Set();
    /** Takes and downloads under way. @type {Set<Promise<unknown>>} */
    this.pending = new Set();
  }

  /**
   * @param {string} method
   * @param {string} text
   * @returns {boolean}
   */
  onEvent(method, text) {
    if (method === 'Target.attachedToTarget') this.attach(JSON.parse(text).params);
    else if (method === 'Target.detachedFromTarget') this.detach(JSON.parse(text).params.sessionId);
    else if (method === 'Network.responseReceived') this.noteServer(JSON.parse(text).params);
    if (!method.startsWith('Debugger.')) return true;

    const { params, sessionId } = JSON.parse(text);
    const target = this.targets.get(sessionId);
    if (!target) return true;
    if (method === 'Debugger.scriptParsed' && mayBeOurs(params)) {
      target.scripts.set(params.scriptId, { ...params, sessionId });
    } else if (method === 'Debugger.paused') {
      void this.takeAll().then(() => this.pipe.send(sessionId, 'Debugger.resume'));
    }
    return Boolean(target.hasOwnDebugger);
  }

  /**
   * @param {string} method
   * @param {string} text
   * @param {() => void} forward
   */
  onCommand(method, text, forward) {
    if (CLOSERS.includes(method)) return void this.takeAll().then(forward);
    if (method === 'Target.detachFromTarget') {
      // Playwright has no use for shared workers.
      const command = JSON.parse(text);
      if (this.targets.get(command.params.sessionId)?.type === 'shared_worker') return this.pipe.acknowledge(command);
    } else if (method === 'Debugger.enable') {
      const target = this.targets.get(JSON.parse(text).sessionId);
      if (target) target.hasOwnDebugger = true;
    } else if (method.endsWith('PreciseCoverage')) {
      this.report({ flaw: 'own-coverage' });
    }
    forward();
  }

  /** @param {{ sessionId: string, targetInfo: { type: string, targetId: string } }} attached */
  attach({ sessionId, targetInfo: { type, targetId } }) {
    const isKnown = [...this.targets.values()].some((target) => target.id === targetId);
    if (isKnown || ![...DOCUMENTS, ...WORKERS].includes(type)) return;
    this.targets.set(sessionId, { id: targetId, type, scripts: new Map(), takenAt: 0, opener: this.running() });
    // A popup may share its opener's counts, which starting again resets.
    if (DOCUMENTS.includes(type)) void this.takeAll(sessionId);
    void this.pipe.send(sessionId, 'Profiler.enable');
    void this.pipe.send(sessionId, 'Profiler.startPreciseCoverage', scripts.COVERAGE);
    void this.pipe.send(sessionId, 'Debugger.enable');
    if (DOCUMENTS.includes(type)) {
      const script = { source: PAUSE_BEFORE_ENDING, runImmediately: true };
      void this.pipe.send(sessionId, 'Page.addScriptToEvaluateOnNewDocument', script);
    } else if (type === 'worker') {
      void this.pipe.send(sessionId, 'Runtime.evaluate', { expression: PAUSE_BEFORE_ENDING });
    }
  }

  /** @param {string} sessionId */
  detach(sessionId) {
    const target = this.targets.get(sessionId);
    if (!target) return;
    this.targets.delete(sessionId);
    this.pipe.abandon(sessionId);
    if (log.now() - target.takenAt > CLOSING_MS) this.reportLost(target);
    // A session that ends stops coverage for all that share its process.
    if (DOCUMENTS.includes(target.type)) this.restart();
  }

  /** @param {Target} target */
  reportLost(target) {
    if (target.scripts.size > 0) this.report({ lost: [...target.scripts.values()].map(scripts.keyOf) });
  }

  /** @param {{ type: string, response: { url: string, remoteIPAddress?: string, remotePort?: number } }} received */
  noteServer({ type, response: { url, remoteIPAddress, remotePort } }) {
    if (!url.startsWith('http')) return;
    if (type === 'Document') this.hosts.add(new URL(url).hostname);
    if (remotePort && scripts.isLoopback(remoteIPAddress ?? '')) this.report({ port: remotePort });
  }

  restart() {
    void this.takeAll();
    for (const sessionId of this.targets.keys()) {
      void this.pipe.send(sessionId, 'Profiler.startPreciseCoverage', scripts.COVERAGE);
    }
  }

  /**
   * Ends a stretch of time, once all that ran in it is logged.
   * @returns {Promise<void>}
   */
  async flush() {
    await this.takeAll();
    while (this.pending.size > 0) await Promise.all(this.pending);
  }

  /**
   * @param {string} [except] A session that has run nothing yet.
   * @returns {Promise<void>}
   */
  async takeAll(except) {
    const takes = [...this.targets].map(async ([sessionId, target]) => {
      if (sessionId !== except && !(await log.within(TAKE_TIMEOUT_MS, this.take(sessionId, target)))) {
        this.reportLost(target);
      }
    });
    await this.track(Promise.all(takes));
  }

  /**
   * @param {string} sessionId
   * @param {Target} target
   * @returns {Promise<void>}
   */
  async take(sessionId, target) {
    /** @type {{ result: import('./scripts.cjs').Coverage[] } | undefined} */
    const taken = await this.pipe.send(sessionId, 'Profiler.takePreciseCoverage');
    if (!taken) return;
    const hits = [];
    const copies = [];
    for (const coverage of taken.result.filter(scripts.hasRun)) {
      // The counts are those of a whole process, whose other scripts another session has seen.
      const namesakes = [target, ...this.targets.values()].map((other) => other.scripts.get(coverage.scriptId));
      const script = namesakes.find((script) => script?.url === coverage.url);
      if (!script) continue;
      hits.push(scripts.hitsOf(script, coverage));
      if (!scripts.isKept(script)) copies.push(this.copy(script));
    }
    const openers = [target, ...this.targets.values()].map((other) => other.opener);
    if (hits.length > 0) this.report({ hits }, openers);
    await Promise.all(copies);
    target.takenAt = log.now();
  }

  /**
   * @param {Script} script
   * @returns {Promise<void>}
   */
  async copy(script) {
    /** @type {{ scriptSource: string } | undefined} */
    const source = await this.pipe.send(script.sessionId, 'Debugger.getScriptSource', { scriptId: script.scriptId });
    const map = source && scripts.keep(script, source.scriptSource);
    if (map && (this.hosts.has(map.hostname) || scripts.isLoopback(map.hostname))) {
      void this.track(scripts.download(script, map));
    }
  }

  /**
   * @param {Promise<unknown>} work
   * @returns {Promise<unknown>}
   */
  track(work) {
    const tracked = work.finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
    return tracked;
  }
}

/**
 * Without a map, a script that is evaluated or written in a page is no file of the repository.
 * @param {{ url: string, sourceMapURL?: string, startLine: number, startColumn: number }} script
 * @returns {boolean}
 */
function mayBeOurs({ url, sourceMapURL, startLine, startColumn }) {
  if (scripts.isInstalled(url)) return false;
  return Boolean(sourceMapURL) || (url !== '' && startLine === 0 && startColumn === 0);
}

module.exports = { Browser };
