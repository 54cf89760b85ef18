#!/bin/sh
set -eu
[ -f "$GC_PACK_DIR/dist/js/hook.js" ] || "$GC_PACK_DIR/setup.sh"

link=$GC_CITY_PATH/packs/ast-lens
# Each version of a git import has its own folder in the cache, so a link into it is renewed.
case $(readlink "$link" || true) in
  */cache/repos/*) ;;
  *) if [ -e "$link" ]; then exit 0; fi ;;
esac
pack=$(cd -P "$GC_PACK_DIR" && pwd)
mkdir -p "$GC_CITY_PATH/packs"
# The final "/." tells uninstall that the link is ours.
ln -sfn "$pack/." "$link"
