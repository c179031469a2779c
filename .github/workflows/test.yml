name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, command: .ci/run }
          - { runner: macos-15, command: tests/run.sh }
          - { runner: windows-2025, command: tests/run.sh }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable
      - run: ${{ matrix.command }}
