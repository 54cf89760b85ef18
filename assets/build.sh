#!/bin/sh
# Leaves a built ast-lens at packs/ast-lens.
set -eu
link=$GC_CITY_PATH/packs/ast-lens
builds=$GC_CITY_PATH/.gc/runtime/packs/ast-lens/builds
pack=$(cd -P "$GC_PACK_DIR" && pwd)

# A link to a git import follows its version. Any other ast-lens at that place is the one that the city uses.
case $(readlink "$link" || true) in
  */cache/repos/* | */ast-lens/builds/*) ;;
  *) if [ -e "$link" ]; then pack=$(cd -P "$link" && pwd); fi ;;
esac
[ -d "$pack/bin" ] || { echo "ast-lens has moved; run its install.sh again"; exit 1; }

# gc watches its clone, so the dependencies go into a copy.
case $pack in */cache/repos/*)
  clone=$pack
  pack=$builds/$(basename "$clone")
  if [ ! -f "$pack/dist/js/hook.js" ]; then
    rm -rf "$builds"
    mkdir -p "$builds"
    cp -R "$clone" "$pack"
  fi
  ;;
esac
[ -f "$pack/dist/js/hook.js" ] || "$pack/setup.sh"

[ "$link" -ef "$pack" ] && exit 0
mkdir -p "$GC_CITY_PATH/packs"
# The final "/." tells uninstall that the link is ours.
ln -sfn "$pack/." "$link"
