#!/bin/sh
# gc shows the first line as the result and the rest as details. Exit 1 is a warning.
cd "$GC_CITY_PATH" || exit 2
if report=$(packs/ast-lens/bin/ast-lens doctor 2>&1); then
  echo "ast-lens doctor found no problem"
else
  printf 'ast-lens doctor found a problem\n%s\n' "$report"
  exit 1
fi
