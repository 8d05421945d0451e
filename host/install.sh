#!/usr/bin/env bash
# Installs the gate from its locks into an environment of its own, and names that in the step's output `venv`.
# The job's PATH and its Python are left as they are.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 2
}

[[ ${RUNNER_OS:-} != Windows ]] || fail "The gate needs a Linux or macOS runner."
# Out of the workspace, so that no file of the pull request is imported.
cd -P "$(dirname "$0")/.."
venv=$RUNNER_TEMP/agent-redteam-gate-$(pwd | cksum | cut -d' ' -f1)
# Where the job has pip put things is meant for its own packages. Its index and certificates still apply.
unset PYTHONPATH PYTHONHOME PIP_TARGET PIP_PREFIX PIP_ROOT PIP_USER PIP_PYTHON
export PIP_CONSTRAINT=/dev/null

create() {
  local python
  while read -r python; do
    if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
      "$python" -I -m venv --clear "$venv"; then
      return
    fi
  done < <(type -ap python3 python python3.14 python3.13 python3.12 python3.11)
  fail "The gate needs Python 3.11 or later on the PATH, with its venv module. Add actions/setup-python before it."
}

install() {
  "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-deps "$@"
}

# The entry point is copied last, so a job that uses the action again finds a whole installation or none.
if [[ ! -f $venv/entrypoint.py ]]; then
  create
  install --require-hashes --only-binary :all: --no-compile -r requirements/runtime.txt -r requirements/build.txt
  install --no-index --no-build-isolation .
  cp entrypoint.py "$venv"
fi
echo "venv=$venv" >>"$GITHUB_OUTPUT"
