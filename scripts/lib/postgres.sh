# shellcheck shell=bash disable=SC2154
# Chooses the PostgreSQL installation to build against.

oldest_major=15
newest_major=18

# A pg_config may come with the client library alone.
is_complete_installation() {
  command -v "$1" >/dev/null &&
    [[ -x $("$1" --bindir 2>/dev/null)/postgres && -f $("$1" --pgxs) &&
      -f $("$1" --includedir-server)/postgres.h ]]
}

major_of() { "$1" --version | sed -E 's/^PostgreSQL ([0-9]+).*/\1/'; }

is_supported_major() { (($1 >= oldest_major && $1 <= newest_major)); }

# Prints the newest major whose server is installed, or else the one this Debian release ships.
debian_major() {
  local major
  for ((major = newest_major; major >= oldest_major; major--)); do
    if is_installed "postgresql-$major"; then
      echo "$major"
      return
    fi
  done
  # A fresh machine has no package lists to ask; Debian 12 ships the oldest supported major.
  major=$(LC_ALL=C apt-cache depends postgresql 2>/dev/null |
    sed -nE 's/^ *Depends: postgresql-([0-9]+)$/\1/p') || true
  echo "${major:-$oldest_major}"
}

# Sets pg_config, and installs what the build needs, with a server if there is none.
require_toolchain() {
  local major server_packages=()
  if [[ -n ${PG_CONFIG:-} ]]; then
    is_complete_installation "$PG_CONFIG" ||
      die "PG_CONFIG=$PG_CONFIG does not lead to a PostgreSQL server with its headers and PGXS"
    pg_config=$(realpath -s "$(command -v "$PG_CONFIG")")
  elif is_complete_installation pg_config && is_supported_major "$(major_of pg_config)"; then
    pg_config=$(realpath -s "$(command -v pg_config)")
  elif has_apt; then
    major=$(debian_major)
    server_packages=("postgresql-$major" "postgresql-server-dev-$major")
    pg_config=/usr/lib/postgresql/$major/bin/pg_config
  else
    die "found no PostgreSQL server with its headers: set PG_CONFIG to the pg_config of one"
  fi
  require_packages "${build_packages[@]}" "${server_packages[@]}"
  major=$(major_of "$pg_config")
  is_supported_major "$major" ||
    die "$pg_config is PostgreSQL $major; granular needs $oldest_major to $newest_major"
}
