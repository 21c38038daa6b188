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

# Takes the suite's name, and a command that ends with a GoogleTest program.
run_gtest() {
  announce "$1"
  run_junit_suite "$@" --gtest_brief=1 --gtest_output="xml:$junit_report"
}

# Passes its arguments on to run_gtest, before the program.
run_unit_tests() {
  if build unit_tests; then
    run_gtest "$@" "$build_dir/unit_tests"
  else
    record "building the unit tests" 1
  fi
}

# The checks left out double the time to compile, and ASan finds the harm that those faults do.
sanitizers=('-fsanitize=address,undefined,float-cast-overflow' -fno-sanitize-recover=all
  '-fno-sanitize=null,alignment,vptr,object-size,pointer-overflow,nonnull-attribute')

# Builds unit_tests in the folder given. Only the core is instrumented. It is linked first, so its
# copies of inline functions win.
build_sanitized_tests() {
  local folder=$1 libraries tests=(tests/core/*.cpp)
  find "$folder" -type f -delete
  read -ra libraries < <(make -s print-test-libraries)
  local flags=(-O1 -g1 -w -D_GLIBCXX_ASSERTIONS -include src/core/base/precompiled.h)
  "$system_python" scripts/checks/compile_joined.py "$folder" \
    "c++ $(make -s print-cxxflags) ${flags[*]} ${sanitizers[*]}" src/core/*/*.cpp && build unit_tests || return
  tests=("${tests[@]/#/$build_dir/}")
  c++ "${sanitizers[@]}" "$folder"/*.o "${tests[@]/%.cpp/.o}" -o "$folder/unit_tests" "${libraries[@]}"
}

run_sanitized_tests() {
  local folder
  folder=$(build_folder sanitized)
  announce "building the core with ASan and UBSan"
  if build_sanitized_tests "$folder"; then
    run_gtest "unit tests under ASan and UBSan" env UBSAN_OPTIONS=print_stacktrace=1 \
      "$folder/unit_tests"
  else
    record "building the sanitized tests" 1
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

# Runs the server suite with this pg_config, on the core that is already built. For a job.
test_on_another_server() {
  local first_build=$build_dir pg_config=$1 build_dir status=0
  choose_build_dir
  adopt_core "$first_build"
  PG_CONFIG=$pg_config "$repo/scripts/test" server || status=$?
  rm -rf "$build_dir"
  return "$status"
}
