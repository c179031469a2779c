# Written by `e2e-impactd init --ci`.
.e2e:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # shadow: every spec runs, and the audit says what skipping would have cost. enforce: only the selection runs.
    E2E_MODE: shadow
    # Such as 33%: an enforced merge request then runs only its likeliest specs, and a merge train the whole selection.
    E2E_BUDGET: ""
    GIT_DEPTH: "0" # The merge base is in the history.
  before_script:
    - |
      # An untracked file is part of the change, so git is told to ignore what the jobs pass on.
      export E2E="$CI_PROJECT_DIR/.e2e"
      mkdir -p "$E2E/reports" && echo '*' > "$E2E/.gitignore"
      export E2E_IMPACT_CACHE_DIR="$E2E/index"
    - |
      npm ci
      PATH="$(realpath node_modules/.bin):$PATH"

e2e-select:
  extends: .e2e
  cache:
    key: e2e-impactd
    paths: [.e2e/index/]
  script:
    - |
      # The default branch always runs every spec, and so does a merge request with this label.
      scope=()
      if [[ $E2E_MODE != enforce || -z ${CI_MERGE_REQUEST_IID:-} || ,${CI_MERGE_REQUEST_LABELS:-}, == *,e2e-all,* ]]; then
        scope=(--all)
        touch "$E2E/whole"
      elif [[ -n $E2E_BUDGET && ${CI_MERGE_REQUEST_EVENT_TYPE:-} != merge_train ]]; then
        scope=(--budget "$E2E_BUDGET")
      fi
      e2e-impactd query --format github --shards 2 "${scope[@]}" > "$E2E/jobs.json"
      # Where every spec runs, a finding is only shown, and the specs decide.
      e2e-impactd check || [[ -e $E2E/whole ]]
  artifacts:
    when: always
    paths: [.e2e/jobs.json, .e2e/whole]

e2e-test:
  extends: .e2e
  needs: [e2e-select]
  parallel: 2
  script:
    - |
      pick() { node -p "const jobs = require(process.env.E2E + '/jobs.json').include; $1"; }
      if (($(pick jobs.length) > ${CI_NODE_TOTAL:-1})); then
        echo 'There are more jobs than run here: raise "parallel".'
        exit 1
      fi
      index=$((${CI_NODE_INDEX:-1} - 1))
      job=$(pick "JSON.stringify(jobs[$index]) ?? ''")
      [[ -n $job ]] || exit 0
    # Add here what the app needs before its tests: settings, a database, a build.
    - |
      if [[ $(pick "jobs[$index].framework") == playwright ]]; then
        (cd "$(pick "jobs[$index].folder")" && npx --no -- playwright install --with-deps)
        export PLAYWRIGHT_JSON_OUTPUT_FILE="$E2E/reports/$index.json"
        export PLAYWRIGHT_BLOB_OUTPUT_FILE="$E2E/reports/$index.zip"
        e2e-impactd run --job "$job" -- --reporter=list,json,blob
      fi
  artifacts:
    when: always
    paths: [.e2e/reports/]
    expire_in: 3 days

e2e-report:
  extends: .e2e
  needs: [e2e-select, e2e-test]
  when: always
  allow_failure: true
  resource_group: e2e-audit-log # One at a time, so that no run's entry is lost.
  cache:
    key: e2e-audit-log
    paths: [.e2e/log/]
    unprotect: true
    when: always
  script:
    - |
      budget=()
      if [[ -n $E2E_BUDGET ]]; then budget=(--budget "$E2E_BUDGET"); fi
      {
        if [[ -e $E2E/whole ]]; then
          printf 'Nothing was skipped in this run. This is what skipping would have done.\n\n'
          e2e-impactd audit "$E2E/reports" --log "$E2E/log" --format markdown "${budget[@]}" ||
            [[ $? == 1 ]] || echo 'The audit failed: see the log of the e2e-report job.'
        fi
        e2e-impactd check --format markdown || [[ $? == 1 ]]
        e2e-impactd query --format markdown "${budget[@]}"
      } > "$E2E/report.md"
      cat "$E2E/report.md"
    - |
      if compgen -G "$E2E/reports/*.zip" > /dev/null; then
        export PLAYWRIGHT_HTML_OUTPUT_DIR="$E2E/playwright-report"
        (cd . && npx --no -- playwright merge-reports --reporter=html "$E2E/reports")
      fi
    - |
      # A job's own token cannot comment: set E2E_COMMENT_TOKEN to a project access token with the `api` scope.
      if [[ -n ${CI_MERGE_REQUEST_IID:-} && -n ${E2E_COMMENT_TOKEN:-} ]]; then
        mark='<!-- e2e-impactd -->'
        { echo "$mark"; cat "$E2E/report.md"; } > "$E2E/comment.md"
        notes="$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
        api() { curl --fail --silent --show-error --header "PRIVATE-TOKEN: $E2E_COMMENT_TOKEN" "$@"; }
        id=$(api "$notes?sort=asc&per_page=100" |
          node -p "JSON.parse(fs.readFileSync(0)).find((note) => note.body.startsWith('$mark'))?.id ?? ''")
        if [[ -n $id ]]; then target=(--request PUT "$notes/$id"); else target=("$notes"); fi
        api "${target[@]}" --data-urlencode "body@$E2E/comment.md" > /dev/null
      fi
  artifacts:
    when: always
    expose_as: E2E selection
    paths: [.e2e/report.md, .e2e/log/, .e2e/playwright-report/]
