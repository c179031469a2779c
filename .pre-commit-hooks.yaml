# These need pre-commit 3.2 or later, and e2e-impactd on PATH.
# `always_run` covers commits that only delete, and `verbose` shows the selection.
- id: e2e-impactd
  name: E2E specs that the commit reaches
  entry: e2e-impactd hook pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true

- id: e2e-impactd-check
  name: Selectors and routes that the commit breaks
  entry: e2e-impactd hook pre-commit --check
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true

- id: e2e-impactd-run
  name: Run the E2E specs that the commit reaches
  entry: e2e-impactd hook pre-commit --run
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true

- id: e2e-impactd-trailers
  name: Offer heal trailers
  entry: e2e-impactd hook prepare-commit-msg
  language: system
  stages: [prepare-commit-msg]
  always_run: true
