import { describe, expect, it } from "vitest";
import {
  howToInstall,
  requirementFor,
  requirementsIn,
  requirementsOf,
} from "../../src/languages/python/project/requirements";
import { workspaceOf } from "../ops/planning";
import { repository } from "../support/ops";
import { SITE, sharedSession, VENV, verdictOf } from "./python-support";

const session = sharedSession();
const ACCEPTED = /^accepted$/;
const WARNED = /^accepted\n/;

describe("libraries and old errors", () => {
  const dir = repository({
    ...VENV,
    [`${SITE}/untyped/__init__.py`]: "def call(a):\n    return a\n",
    [`${SITE}/space/present/__init__.py`]: "",
    ".gitignore": "_version.py\n",
    "uv.lock": "",
    "pyproject.toml": `[project]
dependencies = ["http-kit", "PyYAML", "attrs", "space-absent"]
[dependency-groups]
images = ["pillow"]
`,
    "app/__init__.py": "",
    "app/compat.py": `import http_kit as kit

def connect() -> kit.Client:
    return kit.Client()

def count() -> int:
    return kit.count()
`,
    "app/main.py": `import attr, http_kit, untyped, yaml
from . import compat
from .compat import connect, count, kit as passed_on
from .gone import lost
from ._version import version
try:
    import speedups
except ImportError:
    speedups = None

@attr.define
class Point:
    x: int

class Handler(http_kit.Handler):
    def own(self):
        pass  # method

def pair(a, b): ...

def work(plain, client: "http_kit.Client"):
    reply = http_kit.get()
    pair(bad=1,
         b=2)
    pass  # function
`,
    "app/unparsed.py": "def f(:\n    pass\n\nx = 1\n",
  });
  const MISSING = /^exit 4: app\/\w+.py imports \w+, which is not installed; run `uv sync`/;

  it.each([
    ["a line that uses no library", "print(plain.anything, count() + 1)", ACCEPTED],
    ["a library without types", "untyped.call(plain).anything", ACCEPTED],
    ["an optional library", "speedups and speedups.go()", ACCEPTED],
    ["a new optional import", "try: import unheard_of\n    except ImportError: pass", ACCEPTED],
    ["a missing library", "http_kit.get(1)", MISSING],
    ["a missing library that has stubs here", "yaml.safe_load()", MISSING],
    ["a value from it", "reply.json()", MISSING],
    ["a parameter of its type", "client.send()", MISSING],
    ["its type as another module's result", "connect().send()", MISSING],
    ["its name by way of another module", "passed_on.get()", MISSING],
    ["its name as another module's member", "compat.kit.get()", MISSING],
    ["a call that is wrong only without it", "Point(1)", MISSING],
    ["a new import of a declared library", "from PIL import Image", /^exit 4: .*`uv sync --group images`/],
    ["a missing part of a namespace", "import space.absent", MISSING],
    ["a library that nothing declares", "import unheard_of", /^app\/main.py:25 reportMissingImports$/],
    ["an undeclared library that has stubs here", "import pytz", /^app\/main.py:25 reportMissingImports$/],
    ["a certain error beside a missing library", "pair(http_kit.get())", /^app\/main.py:25 reportCallIssue$/],
    ["a name whose import was broken before", "lost(1)", /^exit 4: .*older error.*app\/main.py:4/],
    ["a module that the build makes", "version.split()", /^exit 4: .*build has not made/],
  ])("judges %s", async (_, line, expected) => {
    expect(await verdictOf(session, dir, { "app/main.py": ["pass  # function", line] })).toMatch(expected);
  });

  it.each([
    ["a member of a missing base class", { "app/main.py": ["pass  # method", "self.reply()"] }, MISSING],
    ["the class's own member", { "app/main.py": ["pass  # method", "self.own()"] }, ACCEPTED],
    ["a line after a syntax error", { "app/unparsed.py": ["x = 1", "x = nowhere"] }, /^exit 4: .*could hide/],
    ["an argument after one that was wrong", { "app/main.py": ["b=2", "b=3"] }, /^exit 4: .*could hide/],
  ])("judges %s", async (_, changes, expected) => {
    expect(await verdictOf(session, dir, changes)).toMatch(expected);
  });
});

it.each([
  ["bs4", { "requirements/dev.txt": "beautifulsoup4>=4\n" }, "pip install -r requirements/dev.txt"],
  ["dotenv", { "setup.py": 'setup(install_requires=["python-dotenv>=1"])\n' }, "pip install -e ."],
  ["jwt", { "setup.cfg": "[options]\ninstall_requires =\n    PyJWT\n" }, "pip install -e ."],
  [
    "a",
    { "lib/pyproject.toml": '[project.optional-dependencies]\nx = ["a"]\n' },
    "pip install -e './lib[x]'",
  ],
  ["a", { "pyproject.toml": '[dependency-groups]\ntest = ["a"]\n' }, "pip install --group test"],
  [
    "a",
    { "pyproject.toml": '[dependency-groups]\ntest = ["a"]\n', "pdm.lock": "" },
    "pdm install --group test",
  ],
  [
    "a",
    { "pyproject.toml": '[tool.poetry.group.docs.dependencies]\na = "1"\n' },
    "poetry install --with docs",
  ],
  ["a", { "pyproject.toml": "[project]\ndependencies = [\"a; os_name == 'nt'\"]\n" }, "pip install a"],
  ["a", { "uv.lock": '[[package]]\nname = "a"\n' }, "uv sync --all-packages --all-groups --all-extras"],
  ["a", { Pipfile: '[packages]\na = "*"\n' }, "pipenv install --dev"],
  ["a", { "environment.yml": "dependencies:\n  - a=1.0\n" }, "conda env update -f environment.yml"],
  ["a", { "main.py": '# /// script\n# dependencies = ["a"]\n# ///\n' }, "pip install a"],
])("finds how to install %s from %j", async (module, files, command) => {
  const workspace = workspaceOf(files);
  const requirement = requirementFor(module, [
    ...(await requirementsOf(workspace)),
    ...requirementsIn(files["main.py"] ?? ""),
  ]);
  expect(String(howToInstall(workspace, requirement, "pip"))).toContain(`\`${command}\``);
});

describe("lines under an inactive condition", () => {
  const dir = repository({
    ...VENV,
    "pyrightconfig.json": '{ "pythonPlatform": "Linux" }',
    "lib.py": "def one(a): ...\ndef two(a): ...\n",
    "a.py": `import itertools, os, sys
from typing import TYPE_CHECKING
from lib import one, two

if sys.version_info >= (3, 12):
    one()
    two(1)
    x: int = ""  # type: ignore
    pass  # newer
if os.name == "nt":
    pass  # windows
if sys.version_info[0] == 2:
    pass  # python 2
if not TYPE_CHECKING:
    pass  # hidden
if False:
    pass  # never
pass  # always
`,
  });

  it.each([
    ["newer", "itertools.batched([], 1)", ACCEPTED],
    ["newer", "itertools.batched()", /^a.py:9 reportCallIssue$/],
    ["always", "two() if sys.version_info >= (3, 12) else None", /^a.py:18 reportCallIssue$/],
    ["windows", "os.startfile('a')", ACCEPTED],
    ["windows", "os.startfile()", /^a.py:11 reportCallIssue$/],
    ["python 2", "two(1)", /^exit 4: a.py:13 is under a condition/],
    ["hidden", "two(1)", ACCEPTED],
    ["hidden", "two()", /^a.py:15 reportCallIssue$/],
    ["never", "two(1)", ACCEPTED],
  ])("judges, in the branch %j, %s", async (branch, line, expected) => {
    expect(await verdictOf(session, dir, { "a.py": [`pass  # ${branch}`, line] })).toMatch(expected);
  });

  it.each([
    ["rejects a change that breaks a call there", ["two(a)", "two(a, b)"], /^a.py:7 reportCallIssue$/],
    ["does not take an old error there for a new one", ["one(a)", "one(a, b=1)"], ACCEPTED],
  ])("%s", async (_, change, expected) => {
    expect(await verdictOf(session, dir, { "lib.py": change })).toMatch(expected);
  });
});

describe("a project that configures mypy", () => {
  const dir = repository({
    ...VENV,
    [`${SITE}/orm.py`]: "class Model: ...\n",
    "mypy.ini": "[mypy]\nfiles = app\n\n[mypy-plots.*]\nignore_missing_imports = True\n",
    "app/__init__.py": "",
    "app/shapes.py": `import orm

class Shape:
    def area(self, unit: str) -> int:
        return 0

class Square(Shape):
    side = 1
    def area(self, unit: str) -> int:
        return 1

class Row(orm.Model): ...

def find() -> Shape:
    return Shape()
`,
    "app/pen.py": `from typing import Literal

def draw(tip: Literal["thin", "wide"]) -> None: ...

class Pen:
    def __init__(self, tip: Literal["thin", "wide"]) -> None:
        self.tip = tip
    def use(self, name: str) -> None:
        pass  # pen
`,
    "app/use.py": `import plots
from .shapes import Shape

def typed(shape: Shape, maybe: Shape | None) -> None:
    pass  # typed

def untyped():
    pass  # untyped
`,
    "tests/test_shapes.py": `from app.shapes import Row, Shape, find

def test():
    find().area("m")
    pass  # test
`,
  });
  const typed = (line) => ({ "app/use.py": ["pass  # typed", line] });
  const inTest = (line) => ({ "tests/test_shapes.py": ["pass  # test", line] });

  it.each([
    [
      "a method that the class lacks",
      typed("shape.perimeter()"),
      /^app\/use.py:5 reportAttributeAccessIssue$/,
    ],
    ["an attribute of another class", typed("shape.side"), /^app\/use.py:5 reportAttributeAccessIssue$/],
    [
      "an argument that the method lacks",
      typed("shape.area('m', exact=True)"),
      /^app\/use.py:5 reportCallIssue$/,
    ],
    ["an argument of the wrong type", typed("shape.area(1)"), /^app\/use.py:5 reportArgumentType$/],
    ["a value that may be None", typed("maybe.area('m')"), /^app\/use.py:5 reportOptionalMemberAccess$/],
    ["a line that mypy is told to ignore", typed("shape.side  # type: ignore[attr-defined]"), WARNED],
    ["a module's attribute after a test for it", typed("import os; hasattr(os, 'rare') and os.rare"), WARNED],
    [
      "an attribute whose literal type mypy keeps",
      { "app/pen.py": ["pass  # pen", "draw(self.tip)"] },
      WARNED,
    ],
    [
      "a string for a literal type",
      { "app/pen.py": ["pass  # pen", "draw(name)"] },
      /^app\/pen.py:9 reportArgumentType$/,
    ],
    ["a library that mypy is told has no types", typed("plots.draw()"), ACCEPTED],
    ["a function that mypy skips", { "app/use.py": ["pass  # untyped", "Shape().area(1)"] }, WARNED],
    [
      "an override that no longer fits",
      { "app/shapes.py": ["unit: str", "unit: str, exact: bool = False"] },
      /^app\/shapes.py:9 reportIncompatibleMethodOverride$/,
    ],
    [
      "a test of a method that no class has",
      inTest("Shape().perimeter()"),
      /^tests.*:5 reportAttributeAccessIssue$/,
    ],
    ["a test of a subclass's attribute", inTest("find().side"), WARNED],
    ["a test of a member that a library may add", inTest("Row().book_set"), WARNED],
    [
      "a more precise type that only a test sees",
      { "app/shapes.py": ["-> Shape:", "-> Shape | None:"] },
      ACCEPTED,
    ],
  ])("judges %s", async (_, changes, expected) => {
    expect(await verdictOf(session, dir, changes)).toMatch(expected);
  });
});
