#!/bin/sh
# Installs the pinned gopls into $1/bin.
set -eu
version=v0.21.1
bin="$1/bin"

if "$bin/gopls" version 2>/dev/null | grep -qF "gopls $version"; then exit 0; fi
mkdir -p "$bin"
GOBIN="$(cd "$bin" && pwd)" go install "golang.org/x/tools/gopls@$version"
