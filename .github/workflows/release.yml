# Builds the binaries and npm tarballs for a version tag, and attaches them to a draft release. Publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Linked against musl, one Linux binary runs on Debian and Alpine alike.
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup update stable && rustup target add "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/bin/
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - name: Pack
        run: |
          pairs=()
          for binary in binaries/*/*; do
            pairs+=("$(basename "$(dirname "$binary")")=$binary")
          done
          node client/npm/pack.mjs tarballs "${pairs[@]}"
      - name: Answer a query from the tarballs
        run: |
          mkdir "$RUNNER_TEMP/project"
          npm install --prefix "$RUNNER_TEMP/project" ./tarballs/e2e-impactd-[0-9]*.tgz ./tarballs/e2e-impactd-linux-x64-*.tgz
          "$RUNNER_TEMP/project/node_modules/.bin/e2e-impactd" query -C docs/example --files src/components/PayButton.tsx
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: tarballs/
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test -f "tarballs/e2e-impactd-${GITHUB_REF_NAME#v}.tgz"
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes tarballs/*.tgz
