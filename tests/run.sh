#!/usr/bin/env bash
# Runs every test, after installing what they need. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

source tests/tools.sh
cargo test --locked "$@"
