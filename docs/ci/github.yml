# Written by `e2e-impactd init --ci`. Make the `e2e` job the required check.
name: E2E

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled]
  merge_group:
  push:
    branches: ["main"]

env:
  # shadow: every spec runs, and the audit says what skipping would have cost. enforce: only the selection runs.
  E2E_MODE: shadow
  # Such as 33%: an enforced pull request then runs only its likeliest specs, and the merge queue the whole selection.
  E2E_BUDGET: ""
  # The default branch always runs every spec, and so does a pull request with this label.
  E2E_ALL: ${{ github.event_name == 'push' || contains(github.event.pull_request.labels.*.name, 'e2e-all') }}

permissions:
  contents: read

concurrency:
  group: e2e-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  select:
    runs-on: ubuntu-latest
    outputs:
      selection: ${{ steps.select.outputs.selection }}
      whole: ${{ steps.select.outputs.whole }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The merge base is in the history.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install packages
        run: |
          npm ci
          realpath node_modules/.bin >> "$GITHUB_PATH"
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/e2e-impactd
          key: e2e-impactd-${{ github.sha }}
          restore-keys: e2e-impactd-
      - name: Select
        id: select
        # The assignment has a line of its own: inside `echo`, a failure would go unnoticed.
        run: |
          export E2E_IMPACT_CACHE_DIR="$RUNNER_TEMP/e2e-impactd"
          scope=()
          if [[ $E2E_MODE != enforce || $E2E_ALL == true ]]; then
            scope=(--all)
            echo whole=true >> "$GITHUB_OUTPUT"
          elif [[ -n $E2E_BUDGET && $GITHUB_EVENT_NAME == pull_request ]]; then
            scope=(--budget "$E2E_BUDGET")
          fi
          selection=$(e2e-impactd query --format github --shards 2 "${scope[@]}")
          echo "selection=$selection" >> "$GITHUB_OUTPUT"
      - name: Check selectors and routes
        # Where every spec runs, a finding is only annotated, and the specs decide.
        continue-on-error: ${{ steps.select.outputs.whole == 'true' }}
        run: E2E_IMPACT_CACHE_DIR="$RUNNER_TEMP/e2e-impactd" e2e-impactd check --format github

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
      JOB: ${{ toJSON(matrix) }}
      INDEX: ${{ strategy.job-index }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install packages
        run: |
          npm ci
          realpath node_modules/.bin >> "$GITHUB_PATH"
      # Add here what the app needs before its tests: settings, a database, a build.
      - name: Install browsers
        if: matrix.framework == 'playwright'
        working-directory: ${{ matrix.folder }}
        run: npx --no -- playwright install --with-deps
      - name: Run Playwright
        if: matrix.framework == 'playwright'
        run: |
          export PLAYWRIGHT_JSON_OUTPUT_FILE="$RUNNER_TEMP/reports/$INDEX.json"
          export PLAYWRIGHT_BLOB_OUTPUT_FILE="$RUNNER_TEMP/reports/$INDEX.zip"
          e2e-impactd run --job "$JOB" -- --reporter=list,json,blob
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: e2e-reports-${{ strategy.job-index }}
          path: ${{ runner.temp }}/reports
          overwrite: true
          retention-days: 3

  report:
    needs: [select, test]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      actions: read # For the audit log of earlier runs.
      contents: read
      pull-requests: write
    env:
      WHOLE: ${{ needs.select.outputs.whole }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install packages
        run: |
          npm ci
          realpath node_modules/.bin >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v5
        with:
          pattern: e2e-reports-*
          merge-multiple: true
          path: ${{ runner.temp }}/reports
      - name: Fetch the audit log
        if: env.WHOLE == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        # Each artifact holds all that its run knew. Taking several keeps the runs that overlapped.
        run: |
          artifacts="repos/$GITHUB_REPOSITORY/actions/artifacts"
          ours='.artifacts[] | select(.expired == false and .workflow_run.head_repository_id == .workflow_run.repository_id)'
          ids=$(gh api "$artifacts?name=e2e-audit-log&per_page=20" --jq "$ours | .id")
          for id in $ids; do
            gh api "$artifacts/$id/zip" > "$RUNNER_TEMP/log.zip"
            unzip -qjo "$RUNNER_TEMP/log.zip" -d "$RUNNER_TEMP/log"
          done
      - name: Write the report
        run: |
          budget=()
          if [[ -n $E2E_BUDGET ]]; then budget=(--budget "$E2E_BUDGET"); fi
          {
            if [[ $WHOLE == true ]]; then
              printf 'Nothing was skipped in this run. This is what skipping would have done.\n\n'
              e2e-impactd audit "$RUNNER_TEMP/reports" --log "$RUNNER_TEMP/log" --format markdown "${budget[@]}" ||
                [[ $? == 1 ]] || echo 'The audit failed: see the log of the report job.'
            fi
            e2e-impactd check --format markdown || [[ $? == 1 ]]
            e2e-impactd query --format markdown "${budget[@]}"
          } > "$RUNNER_TEMP/report.md"
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: env.WHOLE == 'true'
        with:
          name: e2e-audit-log
          path: ${{ runner.temp }}/log
          overwrite: true
      - name: Update the comment
        # A fork's token cannot write.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          mark='<!-- e2e-impactd -->'
          { echo "$mark"; head -c 64000 "$RUNNER_TEMP/report.md"; } > "$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours=".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$mark\")))"
          read -r id <<< "$(gh api "$issues/$NUMBER/comments" --paginate --jq "$ours | .id")"
          if [[ -n $id ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/comment.md"
          fi
      - name: Merge the shards' reports
        working-directory: .
        run: |
          compgen -G "$RUNNER_TEMP/reports/*.zip" > /dev/null || exit 0
          export PLAYWRIGHT_HTML_OUTPUT_DIR="$RUNNER_TEMP/playwright-report"
          npx --no -- playwright merge-reports --reporter=html "$RUNNER_TEMP/reports"
      - uses: actions/upload-artifact@v4
        with:
          name: playwright-report
          path: ${{ runner.temp }}/playwright-report
          if-no-files-found: ignore
          overwrite: true

  # GitHub skips the dependants of a failed job, and counts a skipped check as passing. This job is never skipped.
  e2e:
    needs: [select, test]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - name: Judge
        env:
          SELECT: ${{ needs.select.result }}
          TEST: ${{ needs.test.result }}
        run: |
          test "$SELECT" = success
          test "$TEST" = success || test "$TEST" = skipped
