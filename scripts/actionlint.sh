#!/usr/bin/env bash
# Runs actionlint with the given arguments. If it is not on the PATH, installs it under .cache/ first.
set -euo pipefail

version=1.7.12
prefix=$PWD/.cache/actionlint-$version
PATH=$PATH:$prefix/bin

if ! command -v actionlint >/dev/null; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "actionlint=$version"
  elif command -v go >/dev/null; then
    GOBIN=$prefix/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
  else
    echo "actionlint is missing. Install it, or install micromamba or Go, and run this again." >&2
    exit 2
  fi
fi
exec actionlint "$@"
