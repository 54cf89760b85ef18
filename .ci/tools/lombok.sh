#!/bin/sh
# Puts Lombok into $1/lib, for the tests of annotation processors.
set -eu
version=1.18.42
[ -f "$1/lib/lombok.jar" ] && exit 0
mvn --batch-mode --quiet dependency:copy "-Dartifact=org.projectlombok:lombok:$version" "-DoutputDirectory=$1/lib" -Dmdep.stripVersion=true
