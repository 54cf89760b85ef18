#!/bin/sh
# Installs ruff into $1/bin, at the version of @astral-sh/ruff-wasm-nodejs.
set -eu
version=$(cd "$(dirname "$0")" && node -p 'require("@astral-sh/ruff-wasm-nodejs/package.json").version')
[ "$("$1/bin/ruff" --version 2>/dev/null)" = "ruff $version" ] && exit 0
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: --target "$unpacked" "ruff==$version"
mkdir -p "$1/bin"
mv "$unpacked/bin/ruff" "$1/bin/ruff"
