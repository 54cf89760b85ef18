#!/bin/sh
exec "$GC_PACK_DIR/bin/op" "$@"
