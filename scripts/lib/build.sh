# shellcheck shell=bash disable=SC2154
# Builds the extension outside the sources, in one folder for each PostgreSQL installation.

# Sets build_dir.
choose_build_dir() {
  local fingerprint
  fingerprint=$("$pg_config" --version --bindir --configure | md5sum)
  build_dir=$(build_folder "pg$(major_of "$pg_config")-${fingerprint:0:6}")
}

# Links, unlike VPATH, work when the checkout's path has spaces or it holds a build of its own.
link_sources() {
  find "$build_dir" -xtype l -delete
  find "$repo" -mindepth 1 \
    \( -name '.*' -o -name '*.o' -o -name '*.d' -o -name '*.gch' -o -name '*.so' -o -name 'regression.*' \) -prune \
    -o \( -type d -name build -o -type d -name results -o -name unit_tests \) -prune \
    -o -name 'granular--*.sql' ! -path '*/src/upgrades/*' -prune \
    -o -type d -printf '%P\0' -o -fprintf "$scratch/sources" '%P\0' |
    (cd "$build_dir" && xargs -0 mkdir -p)
  local file
  while IFS= read -r -d '' file; do
    [[ $repo/$file -ef $build_dir/$file ]] || ln -sf "$repo/$file" "$build_dir/$file"
  done <"$scratch/sources"
}

run_make() {
  make -s -C "$build_dir" --no-print-directory PG_CONFIG="$pg_config" "$@"
}

# Makes the targets given. With WERROR=1, objects that compiled with warnings are compiled again.
build() {
  (
    flock 9
    link_sources
    if [[ -n ${WERROR:-} && -e $build_dir/had-warnings ]]; then
      find "$build_dir" \( -name '*.o' -o -name had-warnings \) -delete
    fi
    status=0
    run_make -j"$(nproc)" --output-sync "$@" 2>&1 9>&- | tee "$scratch/build.log" >&2 || status=1
    if grep -q 'warning: .*\[-W' "$scratch/build.log"; then touch "$build_dir/had-warnings"; fi
    exit "$status"
  ) 9>"$build_dir/lock"
}

build_extension() {
  choose_build_dir
  say "Building granular for $("$pg_config" --version) in ${build_dir#"$repo"/}"
  build all
}

# The core is the same for every PostgreSQL, so a build can start from the one in the folder given.
adopt_core() {
  mkdir -p "$build_dir/src"
  cp -a --reflink=auto "$1/src/core" "$build_dir/src"
}
