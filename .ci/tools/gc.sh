#!/bin/sh
# Installs the pinned Gas City into $1/bin. Without it, the tests run against their fake gc.
set -eu
module=github.com/gastownhall/gascity
version=v1.4.0

if go version -m "$1/bin/gc" 2>/dev/null | grep -q "$module[[:space:]]*$version"; then exit 0; fi
if ! go list -m "$module@$version" >/dev/null; then
  echo "$module@$version cannot be had here; the Gas City tests will use the fake gc" >&2
  exit 0
fi
mkdir -p "$1/bin"
CGO_ENABLED=0 GOBIN="$(cd "$1/bin" && pwd)" go install "$module/cmd/gc@$version"
