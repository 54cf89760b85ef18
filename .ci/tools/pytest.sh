#!/bin/sh
# Installs pytest for the Python on PATH, unless it has one. The tests of `ast-lens test` run it.
set -eu
python3 -m pytest --version >/dev/null 2>&1 || python3 -m pip install --quiet --disable-pip-version-check pytest
