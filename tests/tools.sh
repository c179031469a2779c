# shellcheck shell=bash
# Installs programs where that can be done, and the npm packages. Source it from the repository root.

tools="$PWD/target/tools"

# Prints those of the given programs that are not on PATH.
absent() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || echo "$program"
  done
}

# Takes a folder and programs. Each has a package of its own name: in Debian, which takes root, or else in conda-forge.
provide() {
  local folder=$1 wanted in_debian=() in_conda=() program action=create
  shift
  export PATH="$PATH:$folder/bin"
  read -ra wanted <<<"$(absent "$@" | xargs)"
  for program in ${wanted[@]+"${wanted[@]}"}; do
    if [[ " chromium fish jq python3 shellcheck unzip zip zsh " == *" $program "* ]] && ((EUID == 0)) && [[ -z $(absent apt-get) ]]; then
      in_debian+=("$program")
    elif [[ $program != chromium && -z $(absent micromamba) ]]; then
      in_conda+=("${program/python3/python}")
    fi
  done
  if ((${#in_debian[@]} > 0)); then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${in_debian[@]}"
  fi >&2 || echo "Could not install ${in_debian[*]}." >&2
  if ((${#in_conda[@]} > 0)); then
    [[ -d $folder/conda-meta ]] && action=install
    micromamba "$action" --quiet --yes --prefix "$folder" --channel conda-forge "${in_conda[@]}"
  fi >&2 || echo "Could not install ${in_conda[*]}." >&2
}

insist_on() {
  local missing
  missing=$(absent "$@" | xargs)
  if [[ -n $missing ]]; then
    echo "These programs must be on PATH: $missing" >&2
    exit 1
  fi
}

# What some tests name in `#[ignore = "needs …"]`.
optional_programs=(actionlint chromium fish jq pre-commit python3 shellcheck starship unzip zip zsh)

insist_on git cargo node npm
provide "$tools" "${optional_programs[@]}"

# Where Chromium is not to be had, Chrome serves as well.
for chrome in "$(command -v google-chrome)" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
  if [[ -x $chrome && -n $(absent chromium) ]]; then
    mkdir -p "$tools/bin"
    printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$chrome" >"$tools/bin/chromium"
    chmod +x "$tools/bin/chromium"
  fi
done

installed_lock=tests/node_modules/.installed-lock.json
if ! cmp -s tests/package-lock.json "$installed_lock"; then
  npm ci --prefix tests >&2
  cp tests/package-lock.json "$installed_lock"
fi

# It has a program of the same name as the newest, so it is installed apart.
oldest=tests/node_modules/.oldest
if ! cmp -s tests/oldest-playwright/package-lock.json "$oldest/node_modules/.installed-lock.json"; then
  mkdir -p "$oldest"
  cp tests/oldest-playwright/package{,-lock}.json "$oldest"
  (cd "$oldest" && npm ci >&2 && cp package-lock.json node_modules/.installed-lock.json)
fi
