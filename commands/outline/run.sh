#!/bin/sh
exec "$GC_CITY_PATH/packs/ast-lens/bin/outline" "$@"
