#!/bin/sh
# ./uninstall.sh --rig NAME | --town [--city PATH] [--dry-run] [--no-reload] [--purge]
set -eu
pack=$(dirname "$0")
[ -f "$pack/dist/js/ast-lens.js" ] || "$pack/setup.sh"
exec "$pack/bin/ast-lens" uninstall "$@"
