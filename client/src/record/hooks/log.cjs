// This thread's log: one JSON event a line, which `record` reads once the run is over.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** @type {{ root: string, logs: string, scripts: string, sockets: string }} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));
// Taken now, since the code under test may fake them.
const { now } = Date;
const { setTimeout, clearTimeout } = globalThis;

/** Short, since it also names a socket. */
const name = Math.random().toString(36).slice(2, 12);

/** @param {object} event */
function write(event) {
  try {
    fs.appendFileSync(path.join(settings.logs, `${name}.jsonl`), `${JSON.stringify(event)}\n`);
  } catch (error) {
    // A process may outlive its recording. Any other lost event would make the recording lie.
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT') throw error;
  }
}

/**
 * Whether `work` settles in time.
 * @param {number} milliseconds
 * @param {Promise<unknown>} work
 * @returns {Promise<boolean>}
 */
function within(milliseconds, work) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    const finish = () => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(finish, finish);
  });
}

module.exports = { name, now, settings, within, write };
