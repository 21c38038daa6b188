# shellcheck shell=bash source-path=scripts/lib
# The one file that a script sources.

lib=${BASH_SOURCE[0]%/*}
source "$lib/common.sh"
source "$lib/packages.sh"
source "$lib/postgres.sh"
source "$lib/build.sh"
source "$lib/server.sh"
source "$lib/tally.sh"
source "$lib/suites.sh"
source "$lib/lint.sh"
source "$lib/jobs.sh"
