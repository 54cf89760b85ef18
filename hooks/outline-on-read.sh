#!/bin/sh
# Handles every Read, Write, turn and session event. Whatever goes wrong, it stays silent and exits 0.
# The argument names the client; without one it is Claude Code. With --compress-output after it, the event is
# a shell command's result.
[ "$AST_LENS_HOOK" = off ] || [ "$BLACKRIM_DISABLE_OUTLINE_HOOK" = 1 ] && exit 0
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
# Node would spend longer on loading these certificates than the hook takes.
unset NODE_EXTRA_CA_CERTS
exec 2>/dev/null
case $2 in --compress-output) bundle=shell-hook ;; *) bundle=hook ;; esac
node "$here/../dist/js/$bundle.js" "$@"
exit 0
