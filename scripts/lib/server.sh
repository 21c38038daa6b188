# shellcheck shell=bash disable=SC2154
# Runs a throw-away PostgreSQL that has the extension and listens only on a private Unix socket.

server_dir=$scratch/server
server_log=$scratch/server.log

forget_user_settings() {
  local name
  for name in $(compgen -e); do
    if [[ $name == PG[A-Z]* || $name == PSQL* ]]; then unset "$name"; fi
  done
  export PSQLRC=/dev/null PSQL_HISTORY=$scratch/psql_history
}

# Builds from conda do not look next to their programs. They hold absolute paths, padded with
# zeros so that they can be rewritten, which this does in the copy.
redirect_folder() {
  OLD=$1 NEW=$2 perl -0777 -pi -e '
    my $room = length($ENV{NEW}) - length($ENV{OLD});
    s/\Q$ENV{OLD}\E\0{$room}(?=\0)/$ENV{NEW}/g' "$server_bin/postgres" "$server_bin/pg_config"
}

# PostgreSQL finds its files relative to its programs, so a copy can take the extension in place
# of the system's folders. Sets server_bin.
stage_installation() {
  local stage=$scratch/install option folder
  for option in --bindir --sharedir --pkglibdir; do
    folder=$("$pg_config" "$option")
    mkdir -p "$stage$folder" && cp -RP --remove-destination "$folder/." "$stage$folder" || return
  done
  server_bin=$stage$("$pg_config" --bindir)
  for option in --sharedir --pkglibdir; do
    folder=$("$server_bin/pg_config" "$option")
    if [[ $folder != */"${scratch##*/}"/* ]]; then redirect_folder "$folder" "$stage$folder"; fi
  done
  # A granular that the system already has must not stand in for this build.
  find "$stage" -name 'granular[.-]*' ! -type d -delete
  build install DESTDIR="$stage" && chmod -R a+rX "$stage"
}

stop_server() {
  kill -QUIT "$server_pid" 2>/dev/null
  wait "$server_pid"
}

wait_for_server() {
  local deadline=$((SECONDS + 60))
  until pg_isready -q; do
    if ! kill -0 "$server_pid" 2>/dev/null || ((SECONDS > deadline)); then
      cat "$server_log" >&2
      return 1
    fi
    sleep 0.05
  done
}

# Exports PGHOST, PGPORT, PGUSER and PGDATABASE, and puts the server's programs first on PATH.
start_server() {
  forget_user_settings
  stage_installation || return
  export PATH=$server_bin:$PATH GRANULAR_SERVER_LOG=$server_log
  export PGHOST=$server_dir PGPORT=5432 PGUSER=postgres PGDATABASE=postgres

  # Whoever reaches the socket is a superuser, so its folder is private.
  mkdir -m 700 "$server_dir"
  if is_root; then chown nobody "$server_dir"; fi
  local in_server_dir=(env --chdir="$server_dir" LC_ALL=C)
  quietly "${as_server_user[@]}" "${in_server_dir[@]}" initdb --pgdata=data --username="$PGUSER" \
    --auth=trust --encoding=UTF8 --no-locale --no-sync || return

  # In a session of its own the server outlives a Ctrl-C meant for a query, but not this script.
  setsid "${as_server_user[@]}" --pdeathsig QUIT "${in_server_dir[@]}" postgres -D data \
    -k "$server_dir" -c listen_addresses= -c fsync=off -c timezone=UTC \
    </dev/null >"$server_log" 2>&1 &
  server_pid=$!
  at_exit stop_server
  wait_for_server && quietly psql -c 'CREATE EXTENSION granular'
}

# The whole way from a fresh machine to a running server.
build_and_start_server() {
  require_toolchain
  build_extension || die "the build failed"
  start_server || die "the server did not start with the extension"
}
