# shellcheck shell=bash source-path=SCRIPTDIR
# The one file that a script sources.

source "${BASH_SOURCE[0]%/*}/common.sh"
source "${BASH_SOURCE[0]%/*}/packages.sh"
source "${BASH_SOURCE[0]%/*}/postgres.sh"
source "${BASH_SOURCE[0]%/*}/build.sh"
source "${BASH_SOURCE[0]%/*}/server.sh"
