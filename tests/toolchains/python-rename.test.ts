import { expect, it, vi } from "vitest";
import { Workspace } from "../../src/base/workspace";
import { renamer } from "../../src/languages/python/rename/rename";
import { withEdits } from "../../src/refactor/capture";
import { execute, op, repository, snapshot } from "../support/ops";
import { sharedSession } from "./python-support";

vi.setConfig({ testTimeout: 180_000 });
const session = sharedSession();

// `§` marks each name that a rename of that name must change.
const MARKED = {
  "pyproject.toml": '[tool.pyright]\ninclude = ["src"]\n',
  "src/pkg/__init__.py": 'from .core import §scale as §scale, §Shape\n__all__ = ["§scale", "§Shape"]\n',
  "src/pkg/core.py": `import os, json
from os import getcwd
import os.path as §osp
rate = 2
def §scale(x, §factor=1):
    tax = 3
    §total = x * §factor
    return f"😀{§total}", rate * tax, §osp.sep, getcwd(), len(os.sep)
class §Shape:
    def __init__(self):
        self.§sides = 0
    def §area(self, §unit) -> "§Shape":
        return self
    def inherited(self): ...
    def close(self): ...
    @property
    def §label(self): return 1
    @§label.setter
    def §label(self, value): ...
class Encoder(json.JSONEncoder):
    def default(self, o): ...
class Importer:
    def create_module(self, spec): ...
    def fileno(self): ...
    def exec_module(self, module): ...
    def probed(self): ...
class Other:
    probed = 1
def probe(x: object):
    return hasattr(x, "probed") and x.probed
`,
  "src/pkg/more.py": `from dataclasses import dataclass
from typing import Protocol
from absent import Base, thing
from . import core
class Mixin:
    def §area(self, §unit): ...
class Square(core.§Shape):
    def §area(self, §unit):
        self.§sides = 4
        return super().§area(§unit=§unit)
    def own(self): ...
class Unrelated:
    def area(self, unit): ...
@dataclass
class Point:
    §across: int
class Slotted:
    __slots__ = ("§kept",)
    def __init__(self): self.§kept = 1
class Runs(Protocol):
    def §run(self): ...
class Job:
    def §run(self): ...
class Plugin(Base):
    def §only_here(self): ...
def untyped(x):
    x.§only_here(), x.close(), thing
    match Point(§across=1):
        case Point(§across=1): ...
`,
  "src/pkg/both.py": "from .more import Mixin\nfrom .core import §Shape as S\nclass Both(Mixin, S): ...\n",
  "src/pkg/typed.py": "def §stubbed(): ...\n",
  "src/pkg/typed.pyi": "def §stubbed() -> None: ...\n",
  "tests/test_it.py": `import sys, pytest
from pkg import §scale, §scale as other
from pkg.more import Square
@pytest.fixture
def db(): ...
def test_it(db):
    other(1, §factor=2), Square().§area(§unit=1), Square().§label
    if sys.version_info < (3, 0):
        §scale(1)
`,
};
const filled = (from = "", to = "") =>
  Object.fromEntries(
    Object.entries(MARKED).map(([path, text]) => [
      path,
      text.replace(/§(\w+)/g, (_, name) => (name === from ? to : name)),
    ]),
  );
const original = Workspace.open(repository(filled()));
const texts = (workspace) =>
  Object.fromEntries(Object.keys(MARKED).map((path) => [path, workspace.read(path)]));

function renameIn(workspace, file, from, to) {
  const path = file.includes("/") ? file : `src/pkg/${file}.py`;
  const offset = workspace.text(path).search(new RegExp(`\\b${from}\\b`));
  return renamer.rename({ workspace, session }, { path, offset }, from, to);
}

it.each([
  ["core", "scale"],
  ["core", "Shape"],
  ["core", "factor"],
  ["core", "total"],
  ["core", "osp"],
  ["core", "area"],
  ["core", "unit"],
  ["core", "sides"],
  ["core", "label"],
  ["more", "area"],
  ["more", "across", /serialised.*more.py:16/],
  ["more", "run"],
  ["more", "kept"],
  ["more", "only_here", /unknown type.*more.py:27\n.*base class.*more.py:24/],
  ["typed", "stubbed"],
])("renames %s.%s everywhere, and back", async (file, from, warning = /^$/) => {
  const { edits, warnings } = await renameIn(original, file, from, "größe");
  const renamed = withEdits(original, edits);
  expect(texts(renamed)).toEqual(filled(from, "größe"));
  expect(warnings.join("\n")).toMatch(warning);
  const back = await renameIn(renamed, file, "größe", from);
  expect(texts(withEdits(renamed, back.edits))).toEqual(filled());
});

it.each([
  ["core", "rate", "class", /keyword/],
  ["core", "rate", "a-b", /not a valid/],
  ["core", "rate", "tax", /capture/],
  ["core", "total", "len", /capture/],
  ["core", "total", "tax", /already exists at src\/pkg\/core.py:6/],
  ["core", "scale", "Square", /already exists at tests/],
  ["more", "own", "inherited", /already exists at src\/pkg\/core.py:14/],
  ["core", "inherited", "own", /already exists at src\/pkg\/more.py:11/],
  ["core", "default", "other", /outside the project, in json/],
  ["core", "create_module", "other", /the standard library calls/],
  ["core", "fileno", "other", /the standard library calls/],
  ["core", "getcwd", "other", /outside the project/],
  ["core", "len", "other", /outside the project/],
  ["more", "thing", "other", /not in the project/],
  ["core", "json", "other", /is a module/],
  ["more", "core", "other", /is a module/],
  ["core", "__init__", "other", /meaning of its own/],
])("refuses %s.%s to %s", async (file, from, to, reason) => {
  await expect(renameIn(original, file, from, to)).rejects.toThrow(reason);
});

it.each([
  ["close", "src/pkg/more.py"],
  ["probed", "src/pkg/core.py"],
])("is unsure of %s on an untyped value", async (from, path) => {
  expect((await renameIn(original, "core", from, "other")).unsure).toContainEqual(
    expect.objectContaining({ path }),
  );
});

it("renames through the op, and lists what a string still names", async () => {
  const files = {
    "a.py": "\ufeffclass A:\r\n    def post(self): ...\r\n",
    "b.py": 'from a import A\nclass B(A):\n    def post(self): ...\nprint("post")\n',
  };
  const dir = repository(files);
  const { code, warnings } = await execute(dir, ["rename-symbol", "a.py", "A.post", "send"]);
  expect([code, warnings.join()]).toEqual([0, expect.stringContaining("b.py:4")]);
  expect(snapshot(dir)).toEqual({
    "a.py": files["a.py"].replace("post", "send"),
    "b.py": files["b.py"].replace("post", "send"),
  });
});

it("leaves a wrapper of the same name as it is, and says so", async () => {
  const files = {
    "a.py": "def take(n): ...\n",
    "b.py": "import a, functools\ntake = functools.cache(a.take)\n",
    "c.py": "import a\ndef take():\n    return a.take(1)\n",
    "d.py": "import a\ntake = 1\na.take(take)\n",
  };
  const dir = repository(files);
  const wrapper = await op(dir, ["rename-symbol", "b.py", "take", "grab"]);
  expect(wrapper.warnings).toEqual([expect.stringMatching(/^another "take" .*: b.py:2$/)]);
  const { warnings } = await execute(dir, ["rename-symbol", "a.py", "take", "grab"]);
  expect(warnings).toEqual([expect.stringMatching(/^another "take" wraps this one.*: b.py:2, c.py:2$/)]);
  expect(snapshot(dir)["b.py"]).toBe(files["b.py"].replace("a.take", "a.grab"));
});

it("follows a member of an untyped value into arguments and subscripts", async () => {
  const uses = [
    "sorted(x.§())",
    "d[x.§()]",
    "g(x.§)",
    "d.get(x.§)",
    "A().§(x.§)",
    '"a" + str(x.§)',
    "g(y.§)",
  ];
  const text = `class A:\n    def §(self, n=0): ...\ndef g(a): ...\nfrom typing import Any\ndef f(x, y: Any, d: dict):\n    ${uses.join("\n    ")}\n`;
  const dir = repository({ "a.py": text.replaceAll("§", "only_mine") });
  await execute(dir, ["rename-symbol", "a.py", "A.only_mine", "renamed"]);
  expect(snapshot(dir)).toEqual({ "a.py": text.replaceAll("§", "renamed") });
});

it("renames the overrides in classes that have the base under another name", async () => {
  const heir = (head, indent = "") =>
    `${head}\n${indent}class Heir(Base):\n${indent}    def tally(self): ...\n`;
  const files = {
    "till.py": "class Till:\n    def tally(self): ...\n",
    "imported.py": heir("from till import Till as Base"),
    "assigned.py": heir("import till\nBase = till.Till"),
    "passed.py": heir("from till import Till\ndef make(Base: type[Till]):", "    "),
    "other.py": heir("from till import Till\nclass Base: ...\nprint(isinstance(Till(), Till))"),
  };
  const workspace = Workspace.open(repository(files));
  const place = { path: "till.py", offset: files["till.py"].indexOf("tally") };
  const { edits } = await renamer.rename({ workspace, session }, place, "tally", "count");
  expect([...edits.keys()].sort()).toEqual(["assigned.py", "imported.py", "passed.py", "till.py"]);
});
