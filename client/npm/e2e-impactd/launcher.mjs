#!/usr/bin/env node
// Starts the native binary, which npm has installed as this platform's optional package.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

const COULD_NOT_ANSWER = 3;

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGTERM'];

/**
 * @param {string} cause
 * @param {string} cure
 * @returns {never}
 */
function fail(cause, cure) {
  console.error(`error: ${cause}\nhint: ${cure}`);
  process.exit(COULD_NOT_ANSWER);
}

/** @returns {string} */
function findBinary() {
  const name = `e2e-impactd-${process.platform}-${process.arch}`;
  const file = process.platform === 'win32' ? 'e2e-impactd.exe' : 'e2e-impactd';
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/${file}`);
  } catch {
    return fail(
      `the package ${name} is not installed`,
      'install again without --omit=optional; if there is no such package, build e2e-impactd with cargo',
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
for (const signal of STOP_SIGNALS) process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(`could not start the binary: ${error.message}`, 'install e2e-impactd again'));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
