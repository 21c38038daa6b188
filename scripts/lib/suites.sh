# shellcheck shell=bash disable=SC2154
# The test suites. Each records its own counts.

junit_report=$scratch/junit.xml

# Runs the command after the name, which writes $junit_report.
run_junit_suite() {
  local status=0 passed=0 failed=0
  rm -f "$junit_report"
  "${@:2}" || status=$?
  if [[ -s $junit_report ]]; then
    read -r passed failed < <("$system_python" "$repo/scripts/checks/count_junit.py" "$junit_report") ||
      status=1
  fi
  record "$1" "$status" "$passed" "$failed"
}

run_unit_tests() {
  announce "unit tests"
  if build unit_tests; then
    run_junit_suite "unit tests" "$build_dir/unit_tests" --gtest_brief=1 \
      --gtest_output="xml:$junit_report"
  else
    record "building the unit tests" 1
  fi
}

run_regression_tests() {
  announce "pg_regress"
  local status=0 log=$scratch/regress.log diffs=$build_dir/regression.diffs
  rm -f "$diffs"
  run_make installcheck 2>&1 | tee "$log" || status=1
  if [[ -s $diffs ]]; then cat "$diffs"; fi
  # PostgreSQL 16 changed the report to TAP.
  record pg_regress "$status" "$(grep -cE '^ok |\.\.\. ok ' "$log")" \
    "$(grep -cE '^not ok |\.\.\. FAILED' "$log")"
}

run_pytest() {
  announce "$1"
  run_junit_suite "$1" "$system_python" -m pytest -q --junitxml="$junit_report" "$1"
}
