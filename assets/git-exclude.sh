#!/bin/sh
# Runs in each session's work folder, for the rigs that were added after the install.
rules=$(dirname "$0")/git-exclude
file=$(git rev-parse --git-path info/exclude 2>/dev/null) || exit 0
grep -qsxF "$(head -n 1 "$rules")" "$file" && exit 0
mkdir -p "$(dirname "$file")"
[ -z "$(tail -c 1 "$file" 2>/dev/null)" ] || echo >>"$file"
cat "$rules" >>"$file"
