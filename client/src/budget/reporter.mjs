// A Playwright reporter that runs beside the team's own, and writes how each test file ended and how long it took.
import { writeFileSync } from 'node:fs';

/** @typedef {import('@playwright/test/reporter').Suite} Suite */
/** @typedef {import('@playwright/test/reporter').TestCase} TestCase */

/**
 * Playwright also calls a test "skipped" that it never reached.
 * @param {TestCase} test
 * @returns {boolean}
 */
function isFinished(test) {
  return test.results.length > 0 && (test.outcome() !== 'skipped' || test.expectedStatus === 'skipped');
}

export default class Verdicts {
  /** @type {Suite[]} */
  projects = [];

  /** @returns {boolean} */
  printsToStdio() {
    return false;
  }

  /**
   * @param {unknown} _config
   * @param {Suite} root
   */
  onBegin(_config, root) {
    this.projects = root.suites;
  }

  onEnd() {
    const files = this.projects.flatMap((project) => project.suites);
    const rows = files.map((file) => ({
      file: file.location?.file ?? '',
      failed: file.allTests().some((test) => test.outcome() === 'unexpected'),
      finished: file.allTests().every(isFinished),
      milliseconds: file.allTests().reduce((sum, test) => sum + Math.max(test.results.at(-1)?.duration ?? 0, 0), 0),
    }));
    writeFileSync(new URL('verdicts.json', import.meta.url), JSON.stringify(rows));
  }
}
