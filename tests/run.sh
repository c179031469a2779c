#!/usr/bin/env bash
# Runs every test whose programs are here or can be installed, and names the others. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

source tests/tools.sh

if [[ -z $(absent "${optional_programs[@]}") ]]; then
  exec cargo test --locked "$@" -- --include-ignored
fi

# The first pass lists each test that it leaves out, with the programs that it needs.
log=$(mktemp)
trap 'rm "$log"' EXIT
cargo test --locked "$@" -- --color never | tee "$log"

possible=() not_run=()
while read -r name programs; do
  read -ra needed <<<"$programs"
  missing=$(absent "${needed[@]}" | xargs)
  if [[ -z $missing ]]; then possible+=("$name"); else not_run+=("$name: needs $missing"); fi
done < <(sed -n 's/^test \(.*\) \.\.\. ignored, needs \(.*\)/\1 \2/p' "$log" | tr -d ',\r')

if ((${#possible[@]} > 0)); then
  cargo test --locked --test binary -- --ignored --exact "${possible[@]}"
fi
if ((${#not_run[@]} > 0)); then
  echo "Not run, for want of a program on PATH:"
  printf '  %s\n' "${not_run[@]}"
fi
