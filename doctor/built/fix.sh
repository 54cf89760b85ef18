#!/bin/sh
exec "$GC_PACK_DIR/assets/in-time.sh" build "$GC_PACK_DIR/assets/build.sh"
