#!/bin/sh
cd "$GC_CITY_PATH" && exec "$GC_PACK_DIR/bin/ast-lens" doctor --fix
