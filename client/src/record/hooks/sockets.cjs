// The private sockets on which measured servers hear that a test starts or ends.
'use strict';

const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const log = require('./log.cjs');

/** A server that is busy for longer is not waited for. What it ran then counts for every spec. */
const ANSWER_TIMEOUT_MS = 10_000;

/** @typedef {{ spec: string, change: 1 | -1 }} Notice */

/** The servers that still owe an answer. @type {Set<string>} */
const busy = new Set();

/**
 * @param {string} name
 * @returns {string}
 */
function addressOf(name) {
  const file = path.join(log.settings.sockets, name);
  return process.platform === 'win32' ? path.join('\\\\?\\pipe', file) : file;
}

/** @param {string} name */
function remove(name) {
  fs.rmSync(path.join(log.settings.sockets, name), { force: true });
}

/**
 * Listens without keeping the process alive.
 * @param {(notice: Notice) => void} onNotice
 */
function listen(onNotice) {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    let text = '';
    socket.on('error', () => {}).on('data', (chunk) => (text += chunk));
    socket.on('end', () => {
      if (text) onNotice(JSON.parse(text));
      socket.end();
    });
  });
  // A pipe has no entry in the folder by itself.
  if (process.platform === 'win32') fs.writeFileSync(path.join(log.settings.sockets, log.name), '');
  server.on('error', () => {}).listen({ path: addressOf(log.name), exclusive: true }).unref();
}

/**
 * Has every server log what it has run so far.
 * @param {Notice} notice
 * @returns {Promise<void>}
 */
async function notify(notice) {
  /** @param {string} name */
  const tell = async (name) => {
    const answer = new Promise((resolve) => {
      const socket = net.connect(addressOf(name)).end(JSON.stringify(notice)).resume().unref();
      socket.on('close', resolve).on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
        if (error.code !== 'ECONNREFUSED' && error.code !== 'ENOENT') return;
        log.write({ gone: { log: name, at: log.now() } });
        remove(name);
      });
    });
    if (busy.has(name) || (await log.within(ANSWER_TIMEOUT_MS, answer))) return;
    busy.add(name);
    void answer.then(() => busy.delete(name));
  };
  await Promise.all(fs.readdirSync(log.settings.sockets).map(tell));
}

module.exports = { listen, notify, remove };
