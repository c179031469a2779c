import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  use: {
    baseURL: 'http://localhost:5173',
    // Set CHROMIUM_PATH to use an installed Chromium in place of Playwright's download.
    launchOptions: { executablePath: process.env.CHROMIUM_PATH },
  },
  webServer: {
    command: 'npm run dev -- --port 5173 --strictPort',
    port: 5173,
    // A Vite that is killed leaves its lock behind, and may refuse the next run.
    gracefulShutdown: { signal: 'SIGTERM', timeout: 10_000 },
  },
});
