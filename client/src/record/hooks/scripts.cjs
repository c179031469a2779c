// Keeps one copy of each script that ran, with its source map, and words V8's coverage of it for the log.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const log = require('./log.cjs');

const MAP_TIMEOUT_MS = 60_000;
/** Without counts V8 reports a function only once, and without detail it turns its optimiser off. */
const COVERAGE = { callCount: true, detailed: true };

/**
 * @typedef {{ url: string, hash: string, sourceMapURL?: string }} Script
 * @typedef {import('node:inspector').Profiler.ScriptCoverage} Coverage
 * @typedef {{ script: string, ran: number[], idle: number[] }} Hits Each function is a start and an end.
 */

/** The idle functions already logged, by script. @type {Map<string, Set<string>>} */
const logged = new Map();

/**
 * @param {string} url
 * @returns {boolean}
 */
function isInstalled(url) {
  return /[\\/]node_modules[\\/]/.test(url);
}

/**
 * @param {string} host
 * @returns {boolean}
 */
function isLoopback(host) {
  return /^(localhost|.*\.localhost|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?)$/.test(host);
}

/**
 * @param {Coverage} coverage
 * @returns {boolean}
 */
function hasRun(coverage) {
  return coverage.functions.some(({ ranges }) => ranges[0].count > 0);
}

/**
 * The same text at two paths may be two files of the repository.
 * @param {Script} script
 * @returns {string}
 */
function keyOf(script) {
  const place = script.url.replace(/[?#].*/, '');
  return require('node:crypto').createHash('sha256').update(`${script.hash} ${place}`).digest('hex').slice(0, 24);
}

/**
 * @param {Script} script
 * @param {Coverage} coverage
 * @returns {Hits}
 */
function hitsOf(script, coverage) {
  /** @type {Hits} */
  const hits = { script: keyOf(script), ran: [], idle: [] };
  const known = logged.get(hits.script) ?? new Set();
  logged.set(hits.script, known);
  for (const { ranges } of coverage.functions) {
    const { startOffset, endOffset, count } = ranges[0];
    const range = `${startOffset} ${endOffset}`;
    if (count > 0) hits.ran.push(startOffset, endOffset);
    else if (!known.has(range)) hits.idle.push(startOffset, endOffset);
    known.add(range);
  }
  return hits;
}

/**
 * @param {Script} script
 * @param {string} extension
 * @returns {string}
 */
function fileOf(script, extension) {
  return path.join(log.settings.scripts, `${keyOf(script)}.${extension}`);
}

/**
 * @param {Script} script
 * @returns {boolean}
 */
function isKept(script) {
  return fs.existsSync(fileOf(script, 'json'));
}

/**
 * Another process may be writing the same file.
 * @param {string} file
 * @param {string | Buffer} content
 */
function place(file, content) {
  if (!fs.existsSync(log.settings.scripts)) return;
  fs.writeFileSync(`${file}.${log.name}`, content);
  fs.renameSync(`${file}.${log.name}`, file);
}

/**
 * Keeps the text, and the map if it is inline or on disk.
 * @param {Script} script
 * @param {string} text
 * @returns {URL | undefined} Where a server may have the map.
 */
function keep(script, text) {
  const url = script.url.replace(/^(data:).*/s, '$1');
  place(fileOf(script, 'json'), JSON.stringify({ url, text: Buffer.from(text).toString() }));
  const inline = /^data:([^,]*),(.*)$/s.exec(script.sourceMapURL ?? '');
  try {
    if (inline) {
      const [, type, data] = inline;
      place(fileOf(script, 'map'), type.endsWith('base64') ? Buffer.from(data, 'base64') : decodeURIComponent(data));
      return undefined;
    }
    const own = path.isAbsolute(url) ? pathToFileURL(url) : new URL(url);
    // A build may write its maps without naming them. A server is not asked for one, as that could upset it.
    const map = new URL(script.sourceMapURL || `${own.pathname}.map`, own);
    if (map.protocol.startsWith('http')) return script.sourceMapURL && map.origin === own.origin ? map : undefined;
    if (own.protocol === 'file:') place(fileOf(script, 'map'), fs.readFileSync(fileURLToPath(map)));
  } catch {
    // `record` reports a script without a map.
  }
  return undefined;
}

/**
 * Asks the server that gave a script for its map.
 * @param {Script} script
 * @param {URL} map
 * @returns {Promise<void>}
 */
async function download(script, map) {
  const { get } = map.protocol === 'https:' ? require('node:https') : require('node:http');
  const options = { agent: false, timeout: MAP_TIMEOUT_MS, rejectUnauthorized: !isLoopback(map.hostname) };
  try {
    /** @type {import('node:http').IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      const request = get(map, options, resolve).on('error', reject);
      request.on('timeout', () => request.destroy());
    });
    const body = await require('node:stream/consumers').buffer(response);
    if (response.statusCode === 200) place(fileOf(script, 'map'), body);
  } catch {
    // `record` reports a script without a map.
  }
}

module.exports = { COVERAGE, download, hasRun, hitsOf, isInstalled, isKept, isLoopback, keep, keyOf };
