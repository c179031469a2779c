# Two stages: a pull request runs the likeliest third, and the merge queue runs the rest of the safe selection.
# Save as .github/workflows/e2e.yml, make the `e2e` job a required check, and require the merge queue.
# Without the queue nothing runs the deferred specs, and a change that breaks one is merged.
name: E2E

on:
  pull_request:
  merge_group:

permissions:
  actions: read # To find the first stage's list.
  contents: read

jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The merge base is in the history, and the order learns from it.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci && npx playwright install --with-deps
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/e2e-impactd
          key: e2e-impactd-${{ github.sha }}
          restore-keys: e2e-impactd-

      # A list of what ran holds only for the same code, so it is named by the tree that was tested.
      # Once the base has moved, the queue's tree is another one, and no list is found for it.
      - name: Name the list
        run: |
          tree=$(git rev-parse 'HEAD^{tree}')
          echo "LIST=e2e-ran-$tree" >> "$GITHUB_ENV"
          echo "E2E_IMPACT_CACHE_DIR=$RUNNER_TEMP/e2e-impactd" >> "$GITHUB_ENV"

      - name: Run the likeliest third
        if: github.event_name == 'pull_request'
        run: |
          npx --no -- e2e-impactd query --budget 33% --format markdown >> "$GITHUB_STEP_SUMMARY"
          npx --no -- e2e-impactd run --yes --budget 33% --ran "$RUNNER_TEMP/ran.txt"
      - uses: actions/upload-artifact@v4
        if: github.event_name == 'pull_request'
        with:
          name: ${{ env.LIST }}
          path: ${{ runner.temp }}/ran.txt
          overwrite: true

      - name: Run the rest
        if: github.event_name == 'merge_group'
        env:
          GH_TOKEN: ${{ github.token }}
          # A fork could upload any list, so only this repository's own branches are believed.
          OWN_RUN: >-
            [.artifacts[] | select(.expired | not) | .workflow_run | select(.head_repository_id == .repository_id)]
            | .[0].id // empty
        run: |
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=$LIST" --jq "$OWN_RUN") || run=
          if [ -n "$run" ] && gh run download "$run" --name "$LIST" --dir "$RUNNER_TEMP/list"; then
            npx --no -- e2e-impactd run --yes --except "$RUNNER_TEMP/list/ran.txt"
          else
            echo "No first stage ran on this very code, so the whole safe selection runs."
            npx --no -- e2e-impactd run --yes
          fi
