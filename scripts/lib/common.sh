# shellcheck shell=bash
# Messages, the scratch folder and clean-up. Every script sources this file first.

set -euo pipefail

repo=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
cleanup_steps=()

# The checkout may be read-only or shared with another user.
export PYTHONDONTWRITEBYTECODE=1

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

is_root() { ((EUID == 0)); }

# Prints the comment that opens the running script.
print_usage() { sed -n '2,/^$/s/^# \{0,1\}//p' "$0"; }

# Registers a function to run however the script ends. The last one registered runs first.
at_exit() { cleanup_steps=("$1" "${cleanup_steps[@]}"); }

clean_up() {
  local step
  trap '' INT TERM HUP PIPE
  for step in "${cleanup_steps[@]}"; do
    "$step" || true
  done
}

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Runs a command as the owner of the server: PostgreSQL refuses to be root.
as_server_user=(setpriv)
if is_root; then
  as_server_user+=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

# TMPDIR will not do if the server cannot enter it, or if it makes the socket's path too long.
scratch_parent=/tmp
if [[ ${TMPDIR:-} =~ ^/[[:alnum:]_./-]{1,60}$ ]] && "${as_server_user[@]}" test -x "$TMPDIR"; then
  scratch_parent=$TMPDIR
fi
scratch=$(mktemp -d "$scratch_parent/granular.XXXXXX")
chmod 711 "$scratch"
remove_scratch() { rm -rf "$scratch"; }
at_exit remove_scratch

# Prints the folder build/NAME, or one that lasts for this run if that cannot be written.
build_folder() {
  local folder=$repo/build/$1
  if ! mkdir -p "$folder" 2>/dev/null || [[ ! -O $folder || ! -w $folder ]]; then
    folder=$scratch/build/$1
    mkdir -p "$folder"
  fi
  printf '%s\n' "$folder"
}

# Runs a command, showing its output only if it fails.
quietly() {
  local log=$scratch/quiet-$BASHPID.log
  "$@" >"$log" 2>&1 && return
  cat "$log" >&2
  return 1
}
