# shellcheck shell=bash disable=SC2034,SC2154
# Installs what is missing, from Debian or from conda-forge.

build_packages=(g++ make pkgconf libeigen3-dev libhwy-dev nlohmann-json3-dev libxxhash-dev
  libfmt-dev)
client_packages=(python3 python3-psycopg)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev python3-pytest python3-sklearn
  fuzzylite octave-fuzzy-logic-toolkit)
lint_packages=(clang-format clang-tidy shellcheck mypy python3-numpy)

# The interpreter that sees Debian's python3-* packages, whichever comes first on PATH.
system_python=/usr/bin/python3

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

as_root() {
  if is_root; then "$@"; else sudo "$@"; fi
}

can_become_root() {
  is_root && return
  command -v sudo >/dev/null || return 1
  sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }
}

# Debian's server package would create and start a cluster of its own.
no_cluster_setting=/etc/postgresql-common/createcluster.d/granular-no-main-cluster.conf

allow_main_cluster() {
  as_root rm -f "$no_cluster_setting"
}

forbid_main_cluster() {
  at_exit allow_main_cluster
  as_root mkdir -p "${no_cluster_setting%/*}"
  as_root tee "$no_cluster_setting" <<<'create_main_cluster = false' >/dev/null
}

# Without apt there is nothing to check against: the build will name what it lacks.
require_packages() {
  has_apt || return 0
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  can_become_root || die "some packages are missing, and installing them needs root. As root, run:
  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  say "Installing missing Debian packages: ${missing[*]}"
  if [[ " ${missing[*]} " =~ \ postgresql-[0-9]+\  ]]; then forbid_main_cluster; fi
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -o DPkg::Lock::Timeout=300)
  quietly "${apt[@]}" update </dev/null || say "Going on with the package lists at hand."
  quietly "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null ||
    die "could not install ${missing[*]}"
}

# Puts npm's pg, for the test of docs/clients.md, where node finds it.
require_node_postgres() {
  local prefix
  prefix=$(build_folder node)
  command -v npm >/dev/null || require_packages npm
  [[ -d $prefix/node_modules/pg ]] ||
    quietly npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund pg@8 </dev/null ||
    return
  export NODE_PATH=$prefix/node_modules
}

# Makes sure that the folder given first holds the conda-forge packages given after it.
require_conda_packages() {
  local prefix=$1
  shift
  [[ -f $prefix/requested && $(<"$prefix/requested") == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    say "error: micromamba is needed on PATH, to get these from conda-forge: $*"
    return 1
  fi
  say "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  quietly micromamba create -y -p "$prefix" --override-channels -c conda-forge "$@" </dev/null &&
    printf '%s\n' "$*" >"$prefix/requested"
}
