# shellcheck shell=bash disable=SC2154
# Runs commands side by side. Each keeps its output to itself until it is awaited.

declare -A job_pids=()

stop_jobs() { ((${#job_pids[@]} == 0)) || kill -- "${job_pids[@]/#/-}" 2>/dev/null; }

# Takes a name and a command, which gets a process group of its own.
start_job() {
  ((${#job_pids[@]})) || at_exit stop_jobs
  set -m
  "${@:2}" </dev/null >"$scratch/$1.log" 2>&1 &
  set +m
  job_pids[$1]=$!
}

# Prints the job's output but for any totals, and returns its status.
await_job() {
  local status=0
  wait "${job_pids[$1]}" || status=$?
  unset "job_pids[$1]"
  announce "finished: $1"
  sed -E 's/^([0-9]+) passed, ([0-9]+) failed$/(\1 of its tests passed, and \2 did not)/' \
    "$scratch/$1.log"
  return "$status"
}

# For a job whose last line is its totals.
await_tests() {
  local status=0 totals
  await_job "$1" || status=$?
  read -ra totals < <(sed -nE '$s/^([0-9]+) passed, ([0-9]+) failed$/\1 \2/p' "$scratch/$1.log") ||
    status=1
  record "$1" "$status" "${totals[@]}"
}
