#!/bin/sh
# A pack that was imported by git URL is a bare clone in gc's cache, where agents cannot find it.
problem() { echo "$1"; exit 2; }

command -v node >/dev/null || problem "node is not on PATH; install Node 20.19 or later"
[ -f "$GC_PACK_DIR/dist/js/hook.js" ] || problem "ast-lens is not built; run gc doctor --fix"
[ -f "$GC_CITY_PATH/packs/ast-lens/dist/js/hook.js" ] ||
  problem "packs/ast-lens does not lead to a built ast-lens; run gc doctor --fix"
echo "ast-lens is built"
