# shellcheck shell=bash disable=SC2154
# Adds up the results of test suites and lint checks.

total_passed=0
total_failed=0
failed_suites=()

announce() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Takes a suite's name, its exit status, and its counts of passed and failed tests. A suite that
# crashed or ran nothing counts as one failure.
record() {
  local name=$1 status=$2 passed=${3:-0} failed=${4:-0}
  if ((failed == 0 && (status != 0 || passed == 0))); then failed=1; fi
  total_passed=$((total_passed + passed))
  total_failed=$((total_failed + failed))
  if ((failed)); then failed_suites+=("$name"); fi
}

# Runs the command after the name as one test.
check() {
  announce "$1"
  if "${@:2}"; then record "$1" 0 1; else record "$1" 1; fi
}

# Prints the totals as the last line, and fails if anything did.
finish() {
  echo
  if ((total_failed)); then printf 'Failed: %s\n' "${failed_suites[@]}"; fi
  echo "$total_passed passed, $total_failed failed"
  exit $((total_failed > 0))
}
