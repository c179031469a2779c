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
  /** Playwright's older versions do not say whether they do. */
  failsOnFlakes = true;
  hasErrors = false;

  /** @returns {boolean} */
  printsToStdio() {
    return false;
  }

  /**
   * @param {import('@playwright/test/reporter').FullConfig} config
   * @param {Suite} root
   */
  onBegin(config, root) {
    this.projects = root.suites;
    this.failsOnFlakes = config.failOnFlakyTests !== false;
  }

  onError() {
    this.hasErrors = true;
  }

  /** @param {import('@playwright/test/reporter').FullResult} result */
  onEnd(result) {
    const files = this.projects.flatMap((project) => project.suites);
    const isOnlyTests = result.status === 'failed' && !this.hasErrors;
    /** @type {(test: TestCase) => boolean} */
    const isTrouble = (test) => !test.ok() || !isFinished(test) || (this.failsOnFlakes && test.outcome() === 'flaky');
    const rows = files.map((file) => ({
      file: file.location?.file ?? '',
      failed: file.allTests().some((test) => test.outcome() === 'unexpected'),
      finished: file.allTests().every(isFinished),
      milliseconds: file.allTests().reduce((sum, test) => sum + Math.max(test.results.at(-1)?.duration ?? 0, 0), 0),
      troubles: (isOnlyTests ? file.allTests().filter(isTrouble) : []).map((test) => ({
        title: test.titlePath().slice(3).join(' › '),
        tags: test.tags ?? test.titlePath().join(' ').match(/@\S+/g) ?? [],
      })),
    }));
    writeFileSync(new URL('verdicts.json', import.meta.url), JSON.stringify(rows));
  }
}
