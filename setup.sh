#!/bin/sh
# Installs the dependencies and builds dist/. With --tests or --slow-tests, also installs the clients that those drive.
set -eu
cd "$(dirname "$0")"

install_if_stale() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock.json" && return
  (cd "$1" && npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2)
  cp "$1/package-lock.json" "$1/node_modules/.installed-lock.json"
}

install_if_stale .
npm run --silent build >&2
if [ "${1:-}" = --tests ]; then install_if_stale tests/clients; fi
if [ "${1:-}" = --slow-tests ]; then install_if_stale tests/clients && install_if_stale tests/slow; fi
