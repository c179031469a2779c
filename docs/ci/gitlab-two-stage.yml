# Two stages: the likeliest third first, and then the rest of the safe selection. Add to .gitlab-ci.yml.
# Require a green pipeline to merge: without the second job, a change that breaks a deferred spec is merged.
variables:
  E2E_MERGE_TRAINS: "false" # "true" where every merge takes a train: the rest then runs only there.

.e2e:
  image: node:22
  variables:
    GIT_DEPTH: "0" # The merge base is in the history, and the order learns from it.
    E2E_IMPACT_CACHE_DIR: .e2e-impactd
  cache:
    key: e2e-impactd-$CI_MERGE_REQUEST_IID
    paths: [.e2e-impactd/]
    when: always
  before_script:
    - npm ci
    - npx playwright install --with-deps
    - mkdir -p .git/info .e2e-impactd && echo /.e2e-impactd >> .git/info/exclude
    # A list of what ran holds only for the same code, so it is named by the tree that was tested.
    # Once the base has moved, the train's tree is another one, and its list is empty.
    - list=".e2e-impactd/ran-$(git rev-parse 'HEAD^{tree}').txt"

e2e-likeliest:
  extends: .e2e
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train"
  script:
    - npx --no -- e2e-impactd run --yes --budget 33% --ran "$list"

e2e-rest:
  extends: .e2e
  needs:
    - job: e2e-likeliest
      optional: true
  rules:
    - if: $CI_MERGE_REQUEST_EVENT_TYPE == "merge_train"
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $E2E_MERGE_TRAINS != "true"
  script:
    - touch "$list"
    - npx --no -- e2e-impactd run --yes --except "$list"
