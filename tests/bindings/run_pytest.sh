#!/usr/bin/env bash
# run_pytest.sh FOLDER PREFIX WORK: runs a folder's tests, which build programs against PREFIX.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
folder=$(realpath "$1")
KNELL_PREFIX=$(realpath "$2")
mkdir -p "$3"
cd "$3"
export KNELL_PREFIX PYTHONPATH=$root/tests/bindings:$root/bindings/generator${PYTHONPATH:+:$PYTHONPATH}
exec "${KNELL_PYTHON:-$root/.venv/bin/python}" -B -m pytest "$folder" --quiet -p installed \
  -p no:cacheprovider --basetemp tmp --junit-xml report.xml
