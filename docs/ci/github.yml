# Save as .github/workflows/e2e.yml, and make the `e2e` job the required check.
name: E2E

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  select:
    runs-on: ubuntu-latest
    outputs:
      selection: ${{ steps.select.outputs.selection }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The merge base is in the history.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/e2e-impactd
          key: e2e-impactd-${{ github.sha }}
          restore-keys: e2e-impactd-
      - id: select
        env:
          E2E_IMPACT_CACHE_DIR: ${{ runner.temp }}/e2e-impactd
        # The assignment has a line of its own: inside `echo`, a failure would go unnoticed.
        run: |
          selection=$(npx --no -- e2e-impactd query --format github --shards 4)
          echo "selection=$selection" >> "$GITHUB_OUTPUT"
          npx --no -- e2e-impactd query --format markdown >> "$GITHUB_STEP_SUMMARY"

  test:
    needs: select
    if: fromJSON(needs.select.outputs.selection).any # An empty matrix is an error.
    name: ${{ matrix.config }} ${{ matrix.shard }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.select.outputs.selection).include }}
    env:
      ARGS: ${{ matrix.args }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - if: matrix.framework == 'playwright'
        working-directory: ${{ matrix.folder }}
        run: |
          read -ra args <<< "$ARGS"
          npx playwright install --with-deps
          npx playwright test "${args[@]}"
      - if: matrix.framework == 'cypress'
        working-directory: ${{ matrix.folder }}
        # Cypress does not start the app: add a step that does before this one.
        run: |
          read -ra args <<< "$ARGS"
          npx cypress run "${args[@]}"

  # GitHub skips the dependants of a failed job, and counts a skipped check as passing. This job is never skipped.
  e2e:
    needs: [select, test]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - env:
          SELECT: ${{ needs.select.result }}
          TEST: ${{ needs.test.result }}
        run: |
          test "$SELECT" = success
          test "$TEST" = success || test "$TEST" = skipped
