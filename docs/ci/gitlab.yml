# Add to .gitlab-ci.yml.
e2e:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0" # The merge base is in the history.
    E2E_IMPACT_CACHE_DIR: .e2e-impactd
  cache:
    key: e2e-impactd
    paths: [.e2e-impactd/]
    when: always
  before_script:
    - npm ci
    - npx playwright install --with-deps
  script:
    # An untracked file is part of the change, so git is told to ignore the report.
    - mkdir -p .git/info && echo /e2e-impact.md >> .git/info/exclude
    - npx --no -- e2e-impactd query --format markdown > e2e-impact.md
    - cat e2e-impact.md
    - npx --no -- e2e-impactd run --yes
  artifacts:
    when: always
    expose_as: E2E selection
    paths: [e2e-impact.md]
