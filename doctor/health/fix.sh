#!/bin/sh
cd "$GC_CITY_PATH" && exec "$GC_PACK_DIR/assets/in-time.sh" doctor packs/ast-lens/bin/ast-lens doctor --fix
