// Loaded through NODE_OPTIONS into every Node.js process of a recording.
'use strict';

const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const PLAYWRIGHT = /[\\/]node_modules[\\/](@playwright[\\/]test|playwright|playwright-core)[\\/]/;

/** @returns {boolean} */
function isPlaywright() {
  try {
    return PLAYWRIGHT.test(fs.realpathSync(process.argv[1]));
  } catch {
    return false;
  }
}

if (!isPlaywright()) {
  require('./server.cjs').measure();
} else if (isMainThread) {
  require('./runner.cjs').measure();
}
