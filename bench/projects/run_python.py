"""The judge for Python: compile every file, import every module, run the tests. judge.ts calls it."""

import json
import os
import sys
import threading

files = json.loads(sys.argv[1])
report = os.environ.get("BENCH_UNRUN")
sys.tracebacklimit = 0
sys.path[0:1] = [os.path.abspath("src"), os.getcwd()]


def lines_of(code):
    yield from (line for _, _, line in code.co_lines() if line)
    for constant in code.co_consts:
        if hasattr(constant, "co_lines"):
            yield from lines_of(constant)


unrun = {}
for path in files["all"]:
    if path.endswith(".py"):
        with open(path, "rb") as file:
            unrun[os.path.abspath(path)] = set(lines_of(compile(file.read(), path, "exec")))


def trace(frame, event, arg):
    lines = unrun.get(frame.f_code.co_filename)
    if lines is None:
        return None
    lines.discard(frame.f_lineno)
    return trace


if report:
    threading.settrace(trace)
    sys.settrace(trace)

for path in files["modules"]:
    name = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    # The star also shows a stale `__all__`.
    exec(f"from {name} import *", {})

import pytest

options = ["-x", "-qq", "--tb=line", "--assert=plain", "-p", "no:cacheprovider", "--disable-warnings"]
status = pytest.main(options + [path for path in files["tests"] if os.path.basename(path).startswith("test_")])

if report:
    with open(report, "w") as file:
        json.dump({os.path.relpath(path): sorted(lines) for path, lines in unrun.items()}, file)
sys.exit(status)
