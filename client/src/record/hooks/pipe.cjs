// Stands between Playwright and Chromium on their DevTools pipe, so that we can speak in Playwright's own sessions.
// A new target waits until Playwright lets it run, so whatever we send first is in force for its first script.
'use strict';

const { PassThrough, Writable } = require('node:stream');

/** Playwright counts its commands from 1. */
const FIRST_ID = 1_000_000_000;

/**
 * @typedef {object} Listener
 * @property {(method: string, text: string) => boolean} onEvent Says whether Playwright is to hear it too.
 * @property {(method: string, text: string, forward: () => void) => void} onCommand
 */

/**
 * @param {(message: string) => void} onMessage
 * @returns {(chunk: Buffer) => void}
 */
function splitter(onMessage) {
  /** @type {Buffer[]} */
  let pending = [];
  return (chunk) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(0, start)) >= 0; start = end + 1) {
      const message = Buffer.concat([...pending, chunk.subarray(start, end)]).toString();
      pending = [];
      onMessage(message);
    }
    if (start < chunk.length) pending.push(chunk.subarray(start));
  };
}

class Pipe {
  /**
   * @param {import('node:child_process').ChildProcess} browser
   * @param {Listener} listener
   */
  constructor(browser, listener) {
    this.toBrowser = /** @type {Writable} */ (browser.stdio[3]);
    this.toPlaywright = new PassThrough();
    this.nextId = FIRST_ID;
    /** @type {Map<number, { sessionId: string, resolve: (result: unknown) => void }>} */
    this.waiting = new Map();

    const fromBrowser = /** @type {import('node:stream').Readable} */ (browser.stdio[4]);
    const onMessage = (/** @type {string} */ text) => {
      const [, id, method] = /^\{"(?:id":(\d+)|method":"([\w.]+))/.exec(text) ?? [];
      if (Number(id) >= FIRST_ID) this.settle(Number(id), JSON.parse(text).result);
      else if (!method || listener.onEvent(method, text)) this.toPlaywright.write(`${text}\0`);
    };
    fromBrowser.on('data', splitter(onMessage)).on('error', () => {});
    fromBrowser.on('close', () => {
      this.toPlaywright.end();
      for (const id of this.waiting.keys()) this.settle(id, undefined);
    });
    this.toBrowser.on('error', () => {});

    const split = splitter((text) => {
      const [, method = ''] = /"method":"([\w.]+)/.exec(text) ?? [];
      listener.onCommand(method, text, () => this.toBrowser.write(`${text}\0`));
    });
    const fromPlaywright = new Writable({
      write(chunk, _, done) {
        split(chunk);
        done();
      },
    });
    Object.assign(browser.stdio, { 3: fromPlaywright, 4: this.toPlaywright });
  }

  /**
   * @template T
   * @param {string} sessionId
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<T | undefined>} Nothing where the command fails or its target goes.
   */
  send(sessionId, method, params = {}) {
    if (this.toPlaywright.writableEnded) return Promise.resolve(undefined);
    const id = this.nextId++;
    this.toBrowser.write(`${JSON.stringify({ id, sessionId, method, params })}\0`);
    return new Promise((resolve) => {
      this.waiting.set(id, { sessionId, resolve: (result) => resolve(/** @type {T} */ (result)) });
    });
  }

  /**
   * Tells Playwright that a command of its own succeeded.
   * @param {{ id: number, sessionId?: string }} command
   */
  acknowledge({ id, sessionId }) {
    this.toPlaywright.write(`${JSON.stringify({ id, sessionId, result: {} })}\0`);
  }

  /** @param {string} sessionId */
  abandon(sessionId) {
    for (const [id, waiting] of this.waiting) if (waiting.sessionId === sessionId) this.settle(id, undefined);
  }

  /**
   * @param {number} id
   * @param {unknown} result
   */
  settle(id, result) {
    this.waiting.get(id)?.resolve(result);
    this.waiting.delete(id);
  }
}

module.exports = { Pipe };
