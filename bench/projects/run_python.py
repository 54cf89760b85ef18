"""The judge for Python: compile every file, import every module, run the tests. judge.ts calls it."""

import json
import os
import sys

files = json.loads(sys.argv[1])
sys.tracebacklimit = 0
sys.path[0:1] = [os.path.abspath("src"), os.getcwd()]

for path in files["all"]:
    if path.endswith(".py"):
        with open(path, "rb") as file:
            compile(file.read(), path, "exec")

for path in files["modules"]:
    name = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    # The star also shows a stale `__all__`.
    exec(f"from {name} import *", {})

import pytest

options = ["-x", "-qq", "--tb=line", "--assert=plain", "-p", "no:cacheprovider", "--disable-warnings"]
status = pytest.main(options + [path for path in files["tests"] if os.path.basename(path).startswith("test_")])
sys.exit(status)
