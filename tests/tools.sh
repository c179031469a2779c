# shellcheck shell=bash
# Installs what the tests and linters need, or lists what is missing and exits. Source it from the repository root.

tools="$PWD/target/tools"
export PATH="$PATH:$tools/bin"

# Prints those of the given programs that are not on PATH.
absent() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || echo "$program"
  done
}

# Each program has a package of the same name.
from_debian=(chromium fish shellcheck zsh)
from_conda=(actionlint mypy pre-commit ruff starship)

read -ra wanted <<<"$(absent "${from_debian[@]}" | xargs)"
if ((${#wanted[@]} > 0 && EUID == 0)) && command -v apt-get >/dev/null; then
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${wanted[@]}" >&2
fi

if [[ -n $(absent "${from_conda[@]}") ]] && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge "${from_conda[@]}" >&2
fi

missing=$(absent git cargo node npm python3 "${from_debian[@]}" "${from_conda[@]}" | xargs)
if [[ -n $missing ]]; then
  echo "The tests need these programs on PATH: $missing" >&2
  echo "Debian and Ubuntu have ${from_debian[*]}; conda-forge and Homebrew have ${from_conda[*]}." >&2
  echo "As root, and with micromamba on PATH, this script installs them itself." >&2
  exit 1
fi

installed_lock=tests/node_modules/.installed-lock.json
if ! cmp --silent tests/package-lock.json "$installed_lock"; then
  npm ci --prefix tests >&2
  cp tests/package-lock.json "$installed_lock"
fi

# It has a program of the same name as the newest, so it is installed apart.
oldest=tests/node_modules/.oldest
if ! cmp --silent tests/oldest-playwright/package-lock.json "$oldest/node_modules/.installed-lock.json"; then
  mkdir -p "$oldest"
  cp tests/oldest-playwright/package{,-lock}.json "$oldest"
  (cd "$oldest" && npm ci >&2 && cp package-lock.json node_modules/.installed-lock.json)
fi
