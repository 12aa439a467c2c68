#!/usr/bin/env bash
# run_language.sh LANGUAGE REPORT: tests a binding against the knell that `./dev test` installed.
#
# A language's folder has:
#   packages           the Debian packages that it needs, one a line
#   prepare CACHE      optional: its downloads, which the other two find in $KNELL_CACHE
#   run PREFIX WORK    its example, docs and tests, in WORK, with JUnit results in WORK/report.xml
#   bench PREFIX WORK  builds its speed program, and prints the words that start it, one a line
set -uo pipefail
if [[ -z ${KNELL_SCRATCH:-} ]]; then
  echo "Nothing is installed to test. Use ./dev test $1."
  exit 77
fi
here=$(dirname "$(realpath "$0")")
work=$KNELL_SCRATCH/$1
mkdir -p "$work" "$(dirname "$2")" && cd "$work" || exit
"$here/$1/run" "$KNELL_SCRATCH/prefix" "$work"
status=$?
[[ ! -f report.xml ]] || cp report.xml "$2"
exit "$status"
