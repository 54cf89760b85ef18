import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { moveFile, moveSymbol } from "../../src/ops/move";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { program } from "../support/program";
import { astLens, project } from "../support/project";
import { lacksPython } from "../toolchains/python-program";
import { failure, planned } from "./planning";

/** Imports each module first in turn, and then runs main.py. */
const RUN = `
import glob, importlib, sys
sys.path[:0] = [".", "src"]
loaded = set(sys.modules)
for path in [*glob.glob("**/p/**/*.py", recursive=True), None]:
    for name in set(sys.modules) - loaded: del sys.modules[name]
    if not path: break
    importlib.import_module(path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", "."))
print("main")
exec(open("main.py", "rb").read(), {"__name__": "__main__", "__file__": "main.py"})
`;

function outputOf(files) {
  const cwd = project(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined)));
  const { stdout, stderr } = spawnSync("python3", ["-BS", "-c", RUN], { cwd, encoding: "utf8" });
  expect(stderr).toBe("");
  return stdout.split("main\n")[1];
}

const F = "def f():\n    return 1\n";
const base = { "p/__init__.py": "", "p/a.py": F, "main.py": "from p.a import f\nprint(f())\n" };
const SORTED = { "pyproject.toml": '[tool.ruff.lint]\nselect = ["I"]\n' };
const symbolArgs = { file: "p/a.py", symbol: "f", dest: "p/b.py" };
const fileArgs = { from: "p/a.py", to: "p/b.py" };

const keepsBehaviour =
  (op, defaults) =>
  async (_, given, expected, { warning, ...args } = {}) => {
    const files = Object.fromEntries(
      Object.entries({ ...base, ...given }).filter(([, text]) => text !== undefined),
    );
    const { texts, warnings } = await planned(op, files, { ...defaults, ...args });
    expect(texts).toMatchObject(expected);
    expect(warnings.join("\n")).toEqual(warning ? expect.stringContaining(warning) : "");
    expect(outputOf({ ...files, ...texts })).toBe(outputOf(files));
  };

const refuses =
  (op, defaults) =>
  (message, given, args = {}) =>
    expect(planned(op, { ...base, ...given }, { ...defaults, ...args })).rejects.toMatchObject(
      failure(message, 1),
    );

describe("move-symbol in Python", () => {
  it.skipIf(lacksPython).each([
    [
      "comments, decorators, overloads and imports",
      {
        "p/a.py":
          '"""A."""\nfrom __future__ import annotations\n\nimport os\nimport sys\nfrom typing import overload\n\n\n# One.\n@overload\ndef f(x: int) -> int: ...\n@overload\ndef f() -> int: ...\ndef f(x=1):\n    """Doc."""\n    return os.sep\n\n\ndef g(os):\n    return sys, os\n',
      },
      {
        "p/a.py":
          '"""A."""\nfrom __future__ import annotations\n\nimport sys\n\n\ndef g(os):\n    return sys, os\n',
        "p/b.py":
          'from __future__ import annotations\n\nimport os\nfrom typing import overload\n\n\n# One.\n@overload\ndef f(x: int) -> int: ...\n@overload\ndef f() -> int: ...\ndef f(x=1):\n    """Doc."""\n    return os.sep\n',
        "main.py": "from p.b import f\nprint(f())\n",
      },
    ],
    [
      "guarded imports",
      {
        "p/a.py":
          'from typing import TYPE_CHECKING\n\ntry:\n    import nojson as json\nexcept ImportError:\n    import json\nif TYPE_CHECKING:\n    from decimal import Decimal\n\n\ndef f(x: "Decimal" = 1):\n    return json.dumps(x)\n',
      },
      {
        "p/b.py":
          'from typing import TYPE_CHECKING\n\ntry:\n    import nojson as json\nexcept ImportError:\n    import json\n\nif TYPE_CHECKING:\n    from decimal import Decimal\n\n\ndef f(x: "Decimal" = 1):\n    return json.dumps(x)\n',
        "p/a.py": expect.not.stringContaining("TYPE_CHECKING"),
      },
    ],
    [
      "every kind of importer",
      {
        "p/a.py": `${F}\n\nK = 2\n`,
        "p/c.py": "from . import a\nx = a.f()\n",
        "p/d.py": "from .a import *\nx = f()\n",
        "main.py":
          "import p.a\nfrom p import c, d\nfrom p.a import K, f as g\ndef h():\n    from p.a import f\n    return f()\nprint(p.a.f(), p.a.K, g(), h(), c.x, d.x)\n",
      },
      {
        "p/c.py": "from . import b\nx = b.f()\n",
        "p/d.py": "from .a import *\nfrom .b import f\nx = f()\n",
        "main.py":
          "import p.b\nimport p.a\nfrom p import c, d\nfrom p.a import K\nfrom p.b import f as g\ndef h():\n    from p.b import f\n    return f()\nprint(p.b.f(), p.a.K, g(), h(), c.x, d.x)\n",
      },
    ],
    [
      "a module name that the importer uses",
      { "main.py": "from p import a\nb = 2\nprint(a.f(), b)\n" },
      { "main.py": "from p import b as b_\nb = 2\nprint(b_.f(), b)\n" },
    ],
    [
      "__all__",
      { "p/a.py": `__all__ = ["f"]\n\n\n${F}`, "main.py": "from p.a import *\nprint(f())\n" },
      { "p/a.py": 'from .b import f\n\n__all__ = ["f"]\n' },
    ],
    [
      "a package's API",
      { "p/__init__.py": F, "main.py": "import p\nprint(p.f())\n" },
      { "p/__init__.py": "from .b import f as f\n" },
      { file: "p/__init__.py" },
    ],
    [
      "an import that others get from the source",
      {
        "p/a.py": "from os import sep\n\n\ndef f():\n    return sep\n",
        "main.py": "from p.a import sep\nprint(sep)\n",
      },
      { "p/a.py": "from os import sep\n" },
    ],
    [
      "absolute style in a src layout",
      {
        "p/__init__.py": undefined,
        "p/a.py": undefined,
        "src/p/__init__.py": "",
        "src/p/c.py": "K = 1\n",
        "src/p/a.py": "from p.c import K\nL = 2\ndef f():\n    return K + L\n",
      },
      {
        "src/p/q/b.py": "from p.a import L\nfrom p.c import K\n\n\ndef f():\n    return K + L\n",
        "src/p/q/__init__.py": "",
      },
      { file: "src/p/a.py", dest: "src/p/q/b.py" },
    ],
    [
      "relative and star imports from another folder",
      {
        "p/c.py": "K = L = 1\n",
        "p/a.py": "from .c import *\ndef f():\n    from .c import L\n    return K + L\n",
      },
      { "p/q/b.py": "from ..c import K\n\n\ndef f():\n    from ..c import L\n    return K + L\n" },
      { dest: "p/q/b.py" },
    ],
    [
      "a destination that uses it",
      { "p/b.py": "from . import a\nfrom .a import f\n\nX = f() + a.f()\n" },
      { "p/b.py": `${F}\n\nX = f() + f()\n` },
    ],
    [
      "a destination that it uses",
      { "p/b.py": "K = 1\n", "p/a.py": "from .b import K\ndef f():\n    return K\n" },
      { "p/a.py": "", "p/b.py": "K = 1\n\n\ndef f():\n    return K\n" },
    ],
    [
      "scopes",
      {
        "p/a.py":
          "x = y = z = w = v = 1\nclass f:\n    x = x\n    def __repr__(self, *y):\n        match [z for z in y]:\n            case [*w]:\n                return f'{v}{w}'\n",
      },
      { "p/b.py": expect.stringContaining("from .a import v, x\n") },
    ],
    [
      "what a doctest uses",
      { "p/a.py": 'K = 1\ndef f():\n    """\n    >>> f() + K\n    2\n    """\n' },
      { "p/b.py": expect.stringContaining("from .a import K\n") },
    ],
    [
      "an import that the source deletes",
      { "p/a.py": "import os\nf = os.path.basename('x').upper\ndel os\n" },
      { "p/b.py": expect.stringContaining("import os\n") },
    ],
    [
      "a use through a third module's import",
      { "p/c.py": "from . import a as m\n", "main.py": "from p import c\nprint(c.m.f())\n" },
      { "p/a.py": "from .b import f as f\n" },
    ],
    [
      "CRLF and a BOM",
      { "p/a.py": "\ufeffimport os\r\nK = 1\r\ndef f():\r\n\treturn os.sep\r\n" },
      { "p/a.py": "\ufeffK = 1\r\n", "p/b.py": "import os\r\n\r\n\r\ndef f():\r\n\treturn os.sep\r\n" },
    ],
    [
      "a cycle, by taking helpers along",
      { "p/a.py": "_K = 1\n\n\ndef _h():\n    return _K\n\n\ndef f():\n    return _h()\n\n\nX = f()\n" },
      { "p/a.py": "from .b import f\n\nX = f()\n" },
      { warning: "_h, _K moved too" },
    ],
    [
      "a cycle, by importing in the moved function",
      { "p/a.py": 'K = 1\ndef f():\n    """Doc."""\n    return K\nX = f()\n' },
      { "p/b.py": 'def f():\n    """Doc."""\n    from .a import K\n    return K\n' },
      { warning: "p/b.py imports K inside functions" },
    ],
    [
      "a cycle, by importing in the source's functions",
      { "p/a.py": "K = 1\ndef f(x=K):\n    return x\ndef g():\n    return f()\n" },
      { "p/a.py": "K = 1\ndef g():\n    from .b import f\n    return f()\n" },
      { warning: "p/a.py imports f inside functions" },
    ],
    [
      "a cycle, by importing in place",
      {
        "p/__init__.py": "class A: pass\nclass B(A): pass\nclass C(B): pass\n",
        "main.py": "import p\nprint(len(p.C.__mro__))\n",
      },
      { "p/__init__.py": "class A: pass\nfrom .b import B  # noqa: E402\nclass C(B): pass\n" },
      { file: "p/__init__.py", symbol: "B", warning: "where it was defined" },
    ],
    [
      "a table that the source fills",
      { "p/a.py": "T = {}\nK = 1\nT[K] = 2\n", "main.py": "from p.a import T\nprint(T)\n" },
      { "p/b.py": "T = {}\n" },
      { symbol: "T", warning: "p/a.py:3 may change it" },
    ],
    [
      "a registration",
      {
        "p/c.py": "R = []\ndef add(x):\n    R.append(1)\n    return x\n",
        "p/a.py": `from .c import add\n@add\n${F}`,
        "main.py": "from p import a, c\nprint(c.R)\n",
      },
      { "p/a.py": "from .b import f as f\n" },
    ],
    [
      "strings",
      { "README.md": "p.a.f\n", "pyproject.toml": '[project.scripts]\nx = "p.a:f"\n' },
      { "p/b.py": F, "p/a.py": "from .b import f as f\n" },
      { warning: "pyproject.toml:2 may look it up" },
    ],
    [
      "several names that use each other",
      {
        "p/a.py": program`
          K = 1


          def g():
              return 2


          def f():
              return g()
        `,
        "main.py": "from p.a import K, f, g\nprint(K, f(), g())\n",
      },
      {
        "p/a.py": "K = 1\n",
        "p/b.py": "def g():\n    return 2\n\n\ndef f():\n    return g()\n",
        "main.py": "from p.a import K\nfrom p.b import f, g\nprint(K, f(), g())\n",
      },
      { symbol: ["f", "g"] },
    ],
    [
      "a local that hides the destination's name",
      {
        "p/b.py": "K = 1\n",
        "main.py": program`
          from p import a, b
          def h(b):
              return a.f() + b
          print(h(b.K))
        `,
      },
      { "main.py": expect.stringContaining("return b_.f() + b") },
    ],
    [
      "--no-reexport of a name in __all__",
      { "p/a.py": `__all__ = ["K", "f"]\nK = 1\n\n\n${F}`, "main.py": "from p.a import *\nprint(f(), K)\n" },
      {
        "p/a.py": '__all__ = ["K"]\nK = 1\n',
        "main.py": "from p.a import *\nfrom p.b import f\nprint(f(), K)\n",
      },
      { noReexport: true },
    ],
    [
      "--no-reexport from a module with a side effect",
      {
        "p/a.py": `import sys\nsys.seen = 1\n${F}`,
        "main.py": "import sys\nfrom p.a import f\nprint(f(), sys.seen)\n",
      },
      { "main.py": expect.stringContaining("from p import a as _a  # noqa: F401\nfrom p.b import f\n") },
      { noReexport: true },
    ],
    [
      "a project that checks the order of imports",
      {
        ...SORTED,
        "p/c.py": "K = 1\n",
        "main.py": "from p.a import f\nfrom p.c import K\n\nprint(f(), K)\n",
      },
      { "main.py": "from p.c import K\nfrom p.z import f\n\nprint(f(), K)\n" },
      { dest: "p/z.py" },
    ],
    [
      "an import that only a script's main block makes",
      {
        "p/a.py": 'K = 1\ndef f():\n    return K\nif __name__ == "__main__":\n    from p.c import L\n',
        "p/c.py": "from .a import f\nL = 1\n",
      },
      { "p/b.py": "from p.a import K\n\n\ndef f():\n    return K\n" },
    ],
    [
      "a type that the main block imports again",
      {
        "p/a.py": program`
          from typing import TYPE_CHECKING
          if TYPE_CHECKING:
              from decimal import Decimal
          def f(x: "Decimal" = 1):
              return x
          if __name__ == "__main__":
              from decimal import Decimal
        `,
      },
      { "p/b.py": expect.stringContaining("if TYPE_CHECKING:\n    from decimal import Decimal\n") },
    ],
    [
      "a cycle that loads safely",
      {
        "p/a.py": "from . import c\ndef f():\n    return c.K\n",
        "p/c.py": "from . import b\nK = 1\n",
        "p/b.py": "L = 1\n",
      },
      { "p/b.py": expect.stringContaining("from . import c\n") },
      { warning: "p/b.py → p/c.py → p/b.py" },
    ],
  ])("handles %s", keepsBehaviour(moveSymbol, symbolArgs));

  it.each([
    ["f means something else at p/b.py:1", { "p/b.py": "f = 2\n" }],
    [
      "len means something else at p/b.py:1",
      { "p/a.py": "def f():\n    return len\n", "p/b.py": "len = 2\n" },
    ],
    [
      "sep means something else",
      { "p/a.py": "from os import sep\ndef f():\n    return sep\n", "p/b.py": "from x import sep\n" },
    ],
    ["rebinds the global n", { "p/a.py": "n = 0\ndef f():\n    global n\n    n += 1\n" }],
    [
      "rebinds the global n",
      { "p/a.py": "n = 0\ndef f():\n    return n\ndef g():\n    global n\n    n = 1\n" },
    ],
    ["main.py:2 assigns to f", { "main.py": "from p import a\na.f = 2\n" }],
    ["uses __file__", { "p/a.py": "def f():\n    return __file__\n" }],
    ["t.py:2 expects a __module__", { "t.py": "from p import a\nassert a.f.__module__ == 'p.a'\n" }],
    ["uses globals", { "p/a.py": "def f():\n    return globals()\n" }],
    ["would change order", { "p/a.py": "print(1)\nf = print(2)\n" }],
    ["also binds g", { "p/a.py": "f = g = 1\n" }],
    ["several statements", { "p/a.py": "f = 1; g = 1\n" }],
    ["between two of its definitions", { "p/a.py": "f = 1\ng = f\nf += 1\n" }],
    ["is bound again at p/a.py:3", { "p/a.py": "K = 1\nf = K\nK = 2\n" }],
    ["changes T after", { "p/a.py": "T = []\nf = len(T)\nT.append(1)\n" }],
    ["import cycle", { "p/a.py": "class A: pass\nclass f(A): pass\nclass C(f): pass\n" }],
    ["not a top-level declaration", { "p/a.py": "class A:\n    def f(self): pass\n" }, { symbol: "A.f" }],
    ["would replace b", { "p/__init__.py": "b = 1\n" }],
    ["could not import", {}, { dest: "p/my-b.py" }],
    ["does not parse", { "p/b.py": "def (\n" }],
    ["a local f would hide", { "p/b.py": "from . import a\ndef g(f):\n    return a.f()\n" }],
    [
      "must go on exporting f",
      { "pyproject.toml": '[project.scripts]\nx = "p.a:f"\n' },
      { noReexport: true },
    ],
    ["drop that alias", { "p/b.py": "from .a import f as g\n" }],
    ["would be replaced by its import *", { "p/b.py": "K = 1\n", "p/c.py": "f = 2\nfrom .b import *\n" }],
  ])("refuses: %s", refuses(moveSymbol, symbolArgs));

  it("passes the gate and writes", async () => {
    const dir = project({ ...base, "pyproject.toml": "" });
    expect(await astLens(dir, "op", "move-symbol!", "p/a.py", "f", "p/b.py", "--now")).toMatchObject({
      code: 0,
    });
    expect(readFileSync(join(dir, "p/b.py"), "utf8")).toBe(F);
  });
});

describe("move-file in Python", () => {
  it.skipIf(lacksPython).each([
    [
      "changes a string that the user includes, and leaves one that is skipped",
      { "main.py": 'import pydoc\nprint(pydoc.locate("p.a.f")())\nprint("p.a.f")\n' },
      { "main.py": 'import pydoc\nprint(pydoc.locate("p.b.f")())\nprint("p.a.f")\n' },
      { unsure: "include", skip: ["main.py:3"], warning: "main.py:3" },
    ],
    [
      "passes over a computed name when told to",
      {
        "p/c.py": F,
        "main.py": 'import importlib\nfor n in "c": print(importlib.import_module(f"p.{n}").f())\n',
      },
      { "p/b.py": F },
      { skip: ["main.py:2"] },
    ],
  ])("%s", keepsBehaviour(moveFile, fileArgs));

  it.skipIf(lacksPython).each([
    [
      "every kind of importer",
      {
        "p/c.py": "from . import a, d\nx = a.f()\n",
        "p/d.py": "from .a import *\n",
        "main.py": "import p.a\nimport p.a as m\nfrom p import c\nprint(p.a.f(), m.f(), c.x)\n",
      },
      {
        "p/a.py": undefined,
        "p/b.py": F,
        "p/c.py": "from . import b, d\nx = b.f()\n",
        "p/d.py": "from .b import *\n",
        "main.py": "import p.b\nimport p.b as m\nfrom p import c\nprint(p.b.f(), m.f(), c.x)\n",
      },
    ],
    [
      "a new folder, its own imports and a stub",
      {
        "p/c.py": "K = 1\n",
        "p/a.py": `from . import c\nfrom .c import K\n${F}`,
        "p/a.pyi": "from .c import K\n",
      },
      {
        "p/q/__init__.py": "",
        "p/q/a.py": `from .. import c\nfrom ..c import K\n${F}`,
        "p/q/a.pyi": "from ..c import K\n",
        "p/a.pyi": undefined,
      },
      { to: "p/q" },
    ],
    [
      "entry points",
      {
        "pyproject.toml":
          '[project.scripts]\r\nx = "p.a:f"\r\n[project.entry-points.pytest11]\r\ny = "p.a"\r\n',
        "setup.py": 'setup(entry_points={"console_scripts": ["x = p.a:f"]})\n',
        "t.py": 'monkeypatch.setattr("p.a.f", "p.ab")\ngetLogger("p.a.x")\n',
      },
      {
        "pyproject.toml":
          '[project.scripts]\r\nx = "p.b:f"\r\n[project.entry-points.pytest11]\r\ny = "p.b"\r\n',
        "setup.py": 'setup(entry_points={"console_scripts": ["x = p.b:f"]})\n',
        "t.py": 'monkeypatch.setattr("p.b.f", "p.ab")\ngetLogger("p.a.x")\n',
      },
      { warning: "t.py:2" },
    ],
    [
      "a package's API",
      { "p/__init__.py": "from . import a\n", "main.py": "import p\nprint(p.a.f())\n" },
      { "p/__init__.py": "from . import b as a\n" },
    ],
    [
      "a submodule that its package has implicitly",
      { "p/__init__.py": "from .a import *\nX = a.f()\n" },
      { "p/__init__.py": "from .b import *\nfrom . import b as a\nX = a.f()\n" },
    ],
    [
      "a function named as its module",
      {
        "p/__init__.py": "from .a import a\n",
        "p/a.py": "def a():\n    return 1\n",
        "main.py": "import p\nfrom p import a\nprint(a(), p.a())\n",
      },
      { "p/__init__.py": "from .b import a\n" },
    ],
    [
      "a use through a third module's import",
      { "p/c.py": "from . import a\n", "main.py": "from p import c\nprint(c.a.f())\n" },
      { "p/c.py": "from . import b as a\n" },
    ],
    [
      "a submodule that its package deletes",
      { "p/__init__.py": "from .a import f\ndel a\n" },
      { "p/__init__.py": "from .b import f\nfrom . import b as a\ndel a\n" },
    ],
    [
      "scripts",
      { "m.py": "import n\nK = n.K\n", "n.py": "K = 1\n", "main.py": "import m\nprint(m.K)\n" },
      { "main.py": "from p import k\nprint(k.K)\n" },
      { from: "m.py", to: "p/k.py" },
    ],
    [
      "another top package",
      { "p/__init__.py": "K = 1\n", "main.py": "import p.a\nprint(p.a.f(), p.K)\n" },
      { "main.py": "import p\nimport q.a\nprint(q.a.f(), p.K)\n" },
      { to: "q" },
    ],
    [
      "strings",
      { "README.md": "See p/a.py\nand `p.a.f`.\n" },
      { "p/b.py": F },
      { warning: "README.md:1, README.md:2" },
    ],
    ["a data file that is too large to read", { "big.json": "p.a ".repeat(4_200_000) }, { "p/b.py": F }],
    [
      "__name__",
      { "p/a.py": `N = __name__\n${F}` },
      { "p/a.py": undefined },
      { warning: "p/a.py:1 uses __name__" },
    ],
    [
      "a package inside another",
      {
        "p/s/__init__.py": "from .m import g\n",
        "p/s/m.py": "from ..a import f\nfrom . import n\ndef g():\n    return f() + n.K\n",
        "p/s/n.py": "K = 1\n",
        "p/s/data.txt": "data",
        "t.py": 'patch("p.s.m.f")\n',
        "main.py": program`
          import p.s.m
          from p import s
          from p.s.n import K
          print(p.s.m.g(), s.g(), K)
        `,
      },
      {
        "p/q/t/__init__.py": "from .m import g\n",
        "p/q/t/m.py": "from ...a import f\nfrom . import n\ndef g():\n    return f() + n.K\n",
        "p/q/t/data.txt": "data",
        "p/q/__init__.py": "",
        "t.py": 'patch("p.q.t.m.f")\n',
        "main.py": program`
          import p.q.t.m
          from p.q import t
          from p.q.t.n import K
          print(p.q.t.m.g(), t.g(), K)
        `,
      },
      { from: "p/s", to: "p/q/t" },
    ],
    [
      "a top-level package, with its settings",
      {
        "pyproject.toml": '[project.scripts]\nx = "p.a:f"\n[tool.setuptools]\npackages = ["p"]\n',
        "main.py": "import p\nimport p.a\nprint(p.a.f(), bool(p))\n",
      },
      {
        "pyproject.toml": '[project.scripts]\nx = "shop.a:f"\n[tool.setuptools]\npackages = ["shop"]\n',
        "main.py": "import shop\nimport shop.a\nprint(shop.a.f(), bool(shop))\n",
      },
      { from: "p", to: "shop" },
    ],
    [
      "imports whose effects must keep their order",
      {
        ...SORTED,
        "p/a.py": `import sys\n\nsys.seen = "a"\n${F}`,
        "p/c.py": 'import sys\n\nsys.seen = "c"\nK = 1\n',
        "main.py": "import sys\n\nfrom p.a import f\nfrom p.c import K\n\nprint(sys.seen)\n",
      },
      { "main.py": expect.stringContaining("from p.z import f\nfrom p.c import K\n") },
      { to: "p/z.py" },
    ],
  ])("handles %s", keepsBehaviour(moveFile, fileArgs));

  it.each([
    ["has no file", { "q/__init__.py": "", "t.py": "import q.a\n" }],
    ["whole package", {}, { from: "p/__init__.py" }],
    ["uses __file__", { "p/a.py": "D = __file__\n" }, { to: "p/q" }],
    ["already exists", { "p/b/__init__.py": "" }],
    ["hide the standard module json", {}, { to: "json.py" }],
    [
      "import cycle",
      { "p/c.py": "from .a import f\nK = 1\n", "p/q/__init__.py": "from ..c import K\n" },
      { to: "p/q" },
    ],
  ])("refuses: %s", refuses(moveFile, fileArgs));
});

describe("a pickle in a bytes literal", () => {
  const files = {
    "shop/__init__.py": "",
    "shop/cart.py": "class Cart:\n    def __init__(self):\n        self.size = 1\n\n\nclass Bag: ...\n",
    "old.py": String.raw`STORED = (
    b"\x80\x02cshop.ca"
    b"rt\nCart\nq\x00)\x81q\x01}q\x02X\x04\x00\x00\x00sizeq\x03K\x01sb."
)
`,
  };
  const file = "shop/cart.py";

  it.each([
    ["cart", moveFile, { from: file, to: "shop/basket.py" }],
    ["Cart", moveSymbol, { file, symbol: "Cart", dest: "shop/basket.py", noReexport: true }],
    ["Cart", renameSymbol, { file, symbol: "Cart", new: "Basket" }],
    ["size", renameSymbol, { file, symbol: "Cart.size", new: "count" }],
  ])("keeps %s where it is", (word, op, args) =>
    expect(planned(op, files, args)).rejects.toMatchObject(
      failure(`the pickle at old.py:2 names ${word}`, 1),
    ),
  );

  it("lets go of what it does not name", async () => {
    const { texts } = await planned(moveSymbol, files, {
      file,
      symbol: "Bag",
      dest: "shop/bag.py",
      noReexport: true,
    });
    expect(texts["shop/bag.py"]).toBe("class Bag: ...\n");
  });
});

it("a move into an import cycle prints the larger move that avoids it", async () => {
  const text = "class A: pass\nclass f(A): pass\nclass C(f, A): pass\n";
  const cwd = project({ ...base, "p/a.py": text });
  const { code, stderr } = await astLens(cwd, "op", "move-symbol", "p/a.py", "f", "p/b.py");
  expect(code).toBe(1);
  expect(stderr).toContain("To move A too, run: ast-lens op move-symbol p/a.py f A p/b.py");
  const { texts } = await planned(
    moveSymbol,
    { ...base, "p/a.py": text },
    { ...symbolArgs, symbol: ["f", "A"] },
  );
  expect(texts["p/b.py"]).toContain("class f(A)");
});
