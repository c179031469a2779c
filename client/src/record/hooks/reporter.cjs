// A Playwright reporter that logs which tests there are, and how each ended.
'use strict';

const fs = require('node:fs');
const log = require('./log.cjs');

/**
 * @typedef {import('@playwright/test/reporter').Suite} Suite
 * @typedef {import('@playwright/test/reporter').TestCase} TestCase
 */

/**
 * Whether a test or a group around it is declared with `skip` or `fixme`, and so runs under no condition.
 * @param {TestCase} test
 * @returns {boolean}
 */
function isSwitchedOff(test) {
  if (test.expectedStatus !== 'skipped') return false;
  for (let /** @type {TestCase | Suite | undefined} */ part = test; part; part = part.parent) {
    if (!part.location?.line) continue;
    const line = fs.readFileSync(part.location.file, 'utf8').split('\n')[part.location.line - 1] ?? '';
    if (/^(test\.|describe\.)*(skip|fixme)\b/.test(line.slice(part.location.column - 1))) return true;
  }
  return false;
}

/**
 * @param {Suite} project
 * @returns {object[]}
 */
function testsOf(project) {
  const use = project.project()?.use;
  const isChromium = (use?.browserName ?? use?.defaultBrowserType ?? 'chromium') === 'chromium';
  return project.suites.flatMap((file) =>
    file.allTests().map((test) => ({
      // The same in every checkout and shard, and for every repeat.
      id: test.titlePath().join('\n'),
      file: file.location?.file,
      project: project.title,
      isChromium,
      isOff: isSwitchedOff(test),
      hasPassed: test.results.length > 0 && ['expected', 'flaky'].includes(test.outcome()),
      milliseconds: Math.round(test.results.at(-1)?.duration ?? 0),
    })),
  );
}

class Reporter {
  /** @returns {boolean} */
  printsToStdio() {
    return false;
  }

  /**
   * @param {import('@playwright/test/reporter').FullConfig} config
   * @param {Suite} suite
   */
  onBegin(config, suite) {
    this.projects = config.projects.map(({ name, dependencies = [], teardown }) => ({ name, dependencies, teardown }));
    this.config = config.configFile;
    this.suite = suite;
  }

  onEnd() {
    const tests = this.suite?.suites.flatMap(testsOf) ?? [];
    const kind = process.argv.includes('--list') ? 'listing' : 'results';
    log.write({ [kind]: { config: this.config ?? '', projects: this.projects ?? [], tests, at: log.now() } });
  }
}

module.exports = Reporter;
