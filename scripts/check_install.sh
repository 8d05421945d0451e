#!/usr/bin/env bash
# Installs the last commit as users do, from a wheel and from git, and runs the demo outside the checkout.
# Usage: check_install.sh PYTHON, where PYTHON has pip and the build backend.
set -euo pipefail

python=$("$1" -c 'import sys; print(sys.executable)')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet . "$scratch/source"
cd "$scratch"
(cd source && "$python" -m hatchling build --target wheel --directory "$scratch/dist")

"$python" -m venv --without-pip venv
pip() { "$python" -m pip --python venv/bin/python --quiet --disable-pip-version-check "$@"; }

check() {
  echo "Installing from $1"
  pip install --no-compile "$2"
  mkdir "$1-work"
  (cd "$1-work" && env -u OPENAI_API_KEY -u OPENAI_BASE_URL -u PYTHONPATH ../venv/bin/gate demo) | tee "$1.log"
  grep -q Blocked "$1.log" || { echo "The demo from $1 showed no blocked pull request." >&2; exit 1; }
}

check wheel dist/*.whl
pip uninstall --yes agent-redteam-gate # Its dependencies are the same from either source, and stay.
check git "git+file://$scratch/source"
echo "Both installs ran the demo."
