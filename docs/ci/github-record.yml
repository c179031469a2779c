# Save as .github/workflows/e2e.yml. Each night it records the default branch, and pull requests select by that.
name: E2E

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      # If the app is built beforehand, build it with source maps.
      - run: npx --no -- e2e-impactd record --output "$RUNNER_TEMP/e2e.recording"
      # A red night still records the specs that passed. Pull requests can read the default branch's caches.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/e2e.recording
          key: e2e-recording-${{ github.run_id }}-${{ github.run_attempt }}

  e2e:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The merge base is in the history.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/e2e.recording
          key: e2e-recording-newest
          restore-keys: e2e-recording-
      - run: |
          recording=()
          if [[ -f $RUNNER_TEMP/e2e.recording ]]; then recording=(--recording "$RUNNER_TEMP/e2e.recording"); fi
          npx --no -- e2e-impactd run --yes "${recording[@]}"
