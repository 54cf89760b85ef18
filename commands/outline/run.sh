#!/bin/sh
exec "$GC_PACK_DIR/bin/outline" "$@"
