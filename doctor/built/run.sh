#!/bin/sh
problem() { echo "$1"; exit 2; }
link=$GC_CITY_PATH/packs/ast-lens

command -v node >/dev/null || problem "node is not on PATH; install Node 20.19 or later"
[ -f "$link/dist/js/hook.js" ] || problem "ast-lens is not built, or not at packs/ast-lens; run gc doctor --fix"
# Each version of a git import has its own folder in gc's cache, and its build is named after that.
case $(readlink "$link") in
  */"$(basename "$GC_PACK_DIR")"/.) ;;
  */cache/repos/* | */ast-lens/builds/*) problem "this version of ast-lens is not built; run gc doctor --fix" ;;
esac
echo "ast-lens is built"
