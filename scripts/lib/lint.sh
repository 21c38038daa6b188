# shellcheck shell=bash disable=SC2154
# The lint checks, quickest first. They run from the root of the checkout.

lint_checks=(clang-format layers shellcheck ruff mypy clang-tidy)

# Lists, for xargs -0, the project's files that pass the given find tests.
project_files() {
  find . \( -path ./build -o -path ./.git \) -prune -o -type f \( "$@" \) -printf '%P\0' | sort -z
}

lint_clang_format() {
  project_files -name '*.h' -o -name '*.cpp' | xargs -0 clang-format --dry-run --Werror
}

lint_layers() { "$system_python" scripts/checks/layers.py src; }

lint_shellcheck() {
  project_files -name '*.sh' -o ! -name '*.*' -exec grep -q '^#!.*\<bash$' {} \; |
    xargs -0 shellcheck --external-sources
}

lint_ruff() {
  local ruff=ruff status=0
  if ! command -v ruff >/dev/null; then
    local prefix
    prefix=$(build_folder ruff)
    if ! require_conda_packages "$prefix" ruff=0.16; then
      say "Debian 12 has no ruff: put ruff or micromamba on PATH."
      return 1
    fi
    ruff=$prefix/bin/ruff
  fi
  "$ruff" check --no-cache --extend-exclude build . || status=1
  "$ruff" format --no-cache --exclude build --exclude '*.md' --diff . || status=1
  return "$status"
}

lint_mypy() {
  project_files -name '*.py' ! -path '*/tests/*' |
    xargs -0 "$system_python" -m mypy --strict --cache-dir="$(build_folder mypy)"
}

lint_clang_tidy() {
  local flags
  read -ra flags < <(make -s print-cxxflags PG_CONFIG="$pg_config") || return
  project_files -name '*.cpp' |
    xargs -0 "$system_python" scripts/checks/tidy.py "$scratch" "${flags[*]}"
}

run_lint_checks() {
  local name
  (($#)) || set -- "${lint_checks[@]}"
  for name in "$@"; do
    check "$name" "lint_${name//-/_}"
  done
}
