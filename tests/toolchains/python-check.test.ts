import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { cacheFolder } from "../../src/base/folders";
import { Session } from "../../src/base/session";
import { gate } from "../../src/gate/gate";
import { filesThatSee } from "../../src/languages/python/check/affected";
import { workspaceAfter } from "../ops/planning";
import { execute, lacks, op, read, repository, snapshot } from "../support/ops";
import { astLens, project } from "../support/project";
import { SITE, sharedSession, VENV } from "./python-support";

vi.setConfig({ testTimeout: 180_000 });
const session = sharedSession();

async function rejections(dir, changes) {
  const { errors } = await gate({ workspace: workspaceAfter(dir, changes), session }, { isExecuting: false });
  return errors.map(({ path, line, code }) => `${path}:${line} ${code.replace(/^syntax.*/, "syntax")}`);
}

describe("a project without a configuration", () => {
  const dir = repository({
    "pyproject.toml": '[project]\nname = "app"\n',
    ".venv/pyvenv.cfg": "version = 3.11.4\n",
    [`${SITE}/library.py`]: "def call(a): ...\n",
    [`${SITE}/app/__init__.py`]: "",
    [`${SITE}/app/leaf.py`]: "X = 1\n",
    "src/app/__init__.py": 'from .core import scale\n\n__all__ = ["scale"]\n',
    "src/app/core.py": "def scale(x, by):\n    return x * by\n",
    "src/app/leaf.py": "X = 1\n",
    "src/app/old.py": 'import absent\nfrom . import leaf\na: int = "1"\nb: int = "2"\nc = nowhere\n',
    "src/app/new.py": "import re, sys\nimport library\nfrom app import core\n\ndef f(p, s):\n    pass\n",
    "tests/test_app.py": "import app\nfrom app.leaf import X\n\ndef test():\n    app.scale(1, 2)\n",
    "libs/shared/pyproject.toml": "",
    "libs/shared/src/shared/__init__.py": "def tool(): ...\n",
    "scripts/run.py": "from shared import tool  # type: ignore\nimport helper\nhelper.go()\n",
    "scripts/helper.py": "def go(): ...\n",
  });

  it.each([
    ["re.match(p, s).group(1)", undefined],
    ["import not_installed.sub", "reportMissingImports"],
    ["s = 1; s.upper()", undefined],
    ["re.unheard_of", undefined],
    ["nowhere  # type: ignore", undefined],
    ["try: unicode\n    except NameError: pass", undefined],
    ["with s.raises(TypeError): core.scale()", undefined],
    ['hasattr(re, "unheard_of") and re.unheard_of()', undefined],
    ["re.unheard_of()", "reportAttributeAccessIssue"],
    ["nowhere", "reportUndefinedVariable"],
    ["import app.nowhere", "reportMissingImports"],
    ["from .nowhere import x", "reportMissingImports"],
    ["from .core import nowhere", "reportAttributeAccessIssue"],
    ["core.nowhere", "reportAttributeAccessIssue"],
    ["core.scale(1)", "reportCallIssue"],
    ["core.scale(1, 2, 3)", "reportCallIssue"],
    ["core.scale(1, 2, to=3)", "reportCallIssue"],
    ["library.call()", "reportCallIssue"],
    ['if sys.platform == "win32": core.scale()', "reportCallIssue"],
    ["if sys.version_info < (3, 8): nowhere", "reportUndefinedVariable"],
    ["if sys.version_info < (3, 8): break", ""],
    ["x = = 1  # type: ignore", ""],
    ["type X = int", ""],
  ])("judges the new line %j", async (line, code) => {
    const found = await rejections(dir, { "src/app/new.py": ["pass", line] });
    expect(found).toEqual(code === undefined ? [] : [`src/app/new.py:6 ${code}`]);
  });

  it.each([
    ["def __contains__(self): ...", true],
    ["def __setstate__(self, state, extra): ...", true],
    ["def __contains__(self, key, /, getter=None): ...", false],
    ["def __exit__(*args): ...", false],
    ["def __contains__(self): ...  # type: ignore", false],
    ["@p\n        def __len__(self, injected): ...", false],
  ])("judges the special method %j", async (method, isRejected) => {
    const found = await rejections(dir, { "src/app/new.py": ["pass", `class A:\n        ${method}`] });
    expect(found).toEqual(isRejected ? ["src/app/new.py:7 special-method-signature"] : []);
  });

  it.each([
    [
      "a removed parameter",
      { "src/app/core.py": ["x, by)", "x, *, by=1)"] },
      ["tests/test_app.py:5 reportCallIssue"],
    ],
    ["an edit beside old errors", { "src/app/old.py": ["import absent", "import os\nimport absent"] }, []],
    [
      "a stale __all__",
      { "src/app/__init__.py": ['"scale"', '"scale", "gone"'] },
      ["src/app/__init__.py:3 reportUnsupportedDunderAll"],
    ],
    [
      "a sibling package",
      { "libs/shared/src/shared/__init__.py": ["tool", "other"] },
      ["scripts/run.py:1 reportAttributeAccessIssue"],
    ],
    [
      "a script's neighbour",
      { "scripts/helper.py": ["go", "went"] },
      ["scripts/run.py:3 reportAttributeAccessIssue"],
    ],
    ["a manifest", { "pyproject.toml": ['"app"', '"other"'] }, []],
    [
      "a removed module, of which a copy is installed",
      { "src/app/leaf.py": null },
      ["src/app/old.py:2 reportAttributeAccessIssue", "tests/test_app.py:2 reportMissingImports"],
    ],
    [
      "a new package",
      { "src/app/sub/__init__.py": "def g(): ...\n", "src/app/new.py": ["pass", "from .sub import g; g(1)"] },
      ["src/app/new.py:6 reportCallIssue"],
    ],
  ])("judges %s", async (_, changes, expected) => {
    expect(await rejections(dir, changes)).toEqual(expected);
  });
});

describe("a project with a configuration", () => {
  const dir = repository({
    ...VENV,
    "base.json": '{ "reportCallIssue": false, // comment\n "pythonVersion": "3.12" }',
    "pyrightconfig.json": '{ "extends": "base.json", "include": ["pkg"] }',
    "pkg/a.py": "def f(x: int) -> int:\n    return x\n",
    "tests/t.py": "from pkg.a import f\nf(1)\n",
  });

  it.each([
    [{ "pkg/a.py": ["return x", 'return "x"'] }, ["pkg/a.py:2 reportReturnType"]],
    [{ "pkg/a.py": ["def", "type T = int\ndef"] }, []],
    [{ "pkg/a.py": ["x: int", "x: int, y: int"] }, ["tests/t.py:2 reportCallIssue"]],
    [{ "tests/t.py": ["f(1)", 'f("1")'] }, []],
    [
      { "pyrightconfig.json": ['"include"', '"reportUnusedCallResult": true, "x"'] },
      ["tests/t.py:2 reportUnusedCallResult"],
    ],
  ])("judges %j", async (changes, expected) => {
    expect(await rejections(dir, changes)).toEqual(expected);
  });
});

it.each([
  ["def f() -> int:\n    return 1\n", false],
  ["def f():\n    return 1\n", true],
  ["def f(a=1) -> int:\n    return a\n", true],
  ["class A:\n    def f(self) -> None:\n        self.a = 1\n", true],
  ["def f() -> None:\n    global a\n    a = 1\n", true],
])("knows whether importers can see a change in %j", async (text, expected) => {
  const workspace = workspaceAfter(repository({ "a.py": text, "b.py": "from a import f, A\nA().a\n" }), {
    "a.py": ["1", "2"],
  });
  expect((await filesThatSee(workspace, ["a.py", "b.py"], ["a.py"])).includes("b.py")).toBe(expected);
});

describe("a change to some of a module's names", () => {
  const f = "def f():\n    return 1\n";
  const retype = ["return 1", "return None"];
  const stop = ["return 1", "raise ValueError"];
  const add = (text) => ["def f", `${text}\ndef f`];
  // Each has a change to a.py, the module b.py, and a user that it breaks.
  const cases = Object.entries({
    result: [f, retype, "from .a import f\ndef g():\n    return f()\n", "from .b import g\ng() + 1\n"],
    neighbour: [
      `${f}def g():\n    return f()\n`,
      retype,
      "from .a import *\n",
      "from .b import g\ng() + 1\n",
    ],
    alias: [f, retype, "from .a import f as g\n", "from .b import g\ng() + 1\n"],
    variable: [f, retype, "from . import a\ng = h = a.f\n", "from .b import h\nh() + 1\n"],
    branch: [f, retype, "from . import a\nif a.__name__:\n    g = a.f\n", "from .b import g\ng() + 1\n"],
    field: [
      f,
      retype,
      "from .a import f\nclass A:\n    def __init__(self):\n        self.n = f()\ndef make() -> 'A':\n    return A()\n",
      "from .b import make\nmake().n + 1\n",
    ],
    global: [
      `n = 1\n${f}`,
      add("def g():\n    global n\n    n = None"),
      "from .a import *\n",
      "from .b import n\nn + 1\n",
    ],
    nonlocal: [
      "def f():\n    n = 1\n    def g() -> int:\n        nonlocal n\n        return 1\n    return lambda: n\n",
      ["return 1", "n = None\n        return 1"],
      "from .a import f\n",
      "from .b import f\nf()() + 1\n",
    ],
    builtin: [f, add("def len(): ..."), "from .a import *\n", "from .b import *\nlen([])\n"],
    removal: [f, ["def f", "def g"], "from .a import *\n", "from .b import f\n"],
    order: [
      "def g(): ...\ng = 1\n",
      ["def g(): ...\ng = 1", "g = 1\ndef g(): ..."],
      "from .a import g\n",
      "from .b import g\ng + 1\n",
    ],
    fallback: [
      "def __getattr__(name):\n    return 1\n",
      ["__getattr__", "other"],
      "from . import a\n",
      "from .b import a\na.thing\n",
    ],
    exports: [`__all__ = ["f"]\n${f}`, ['"f"', ""], "from .a import *\n", "from .b import f\n"],
    protocol: [
      f,
      retype,
      "from typing import Protocol\nclass P(Protocol):\n    def f(self) -> int: ...\n",
      "from . import a as m\nfrom .b import P\np: P = m\n",
    ],
    stop: [f, stop, "from .a import f\nn = f()\nlater = 1\n", "from .b import later\n"],
  });
  const files = Object.fromEntries(
    cases.flatMap(([name, [a, , b, user]]) =>
      Object.entries({ __init__: "", a, b, user }).map(([file, text]) => [`p_${name}/${file}.py`, text]),
    ),
  );
  const dir = repository({ ...VENV, ...files });

  it.each(cases)("reaches a user by way of %s", async (name, [, change]) => {
    const path = `p_${name}/a.py`;
    const seeing = await filesThatSee(workspaceAfter(dir, { [path]: change }), Object.keys(files), [path]);
    expect(seeing).toContain(`p_${name}/user.py`);
  });

  it.each(["result", "builtin", "protocol"])("rejects a break by way of %s", async (name) => {
    const errors = await rejections(dir, { [`p_${name}/a.py`]: Object.fromEntries(cases)[name][1] });
    expect(errors.join()).toContain(`p_${name}/user.py`);
  });

  it("spares the importers that spell none of them", async () => {
    const workspace = workspaceAfter(dir, { "p_result/a.py": add("def fresh(): ...") });
    const seeing = await filesThatSee(workspace, Object.keys(files), ["p_result/a.py"]);
    expect([...new Set(seeing)]).toEqual(["p_result/a.py"]);
  });
});

describe("calls on values of unknown type", () => {
  const dir = repository({
    ...VENV,
    "link.py":
      "class Link:\n    def unlink(self): ...\n    def keep(self): ...\ndef drop(link):\n    link.unlink()\n",
    "lib.py": `def cached(wrapper):
    def info(): ...
    if wrapper:
        def clear(self): ...
    else:
        def clear(this): ...
    wrapper.info = info; wrapper.reset = clear
    return wrapper
class Store:
    def lookup(self, key, /, default=None, *, strict=False): ...
    def evict_all(self): ...
    def close(self): ...
    @staticmethod
    def build(size): ...
class Typed:
    def lookup(self, key): ...
def work(store):
    pass
`,
    "use.py": `from lib import Typed
def use(x, rest):
    x.info(); x.reset(x)
    x.lookup(1)
    x.lookup(1, default=2, strict=True)
    x.lookup(*rest)
    x.lookup(1, 2, 3, 4)
    x.build(n for n in rest)
    x.evict_all(); x.close()
    Typed().lookup(1); x.libraries_own()
`,
  });

  it.each([
    ["info()", "info(n)", /^".info" .* cached.info in lib.py no longer takes those arguments: use.py:3$/],
    ["clear(self)", "clear(self, n)", /^".reset" .* cached.clear \(as reset\) .*: use.py:3$/],
    ["info()", "info(n=1, *more, **named)", /^$/],
    ["key, /,", "key, other, /,", /Store.lookup .*: use.py:4, use.py:5$/],
    ["strict=False", "exact=False", /: use.py:5$/],
    ["*, strict=False", "**options", /^$/],
    ["key, /, default=None", "default=None, key=None", /: use.py:5$/],
    ["build(size)", "build(*, size)", /: use.py:8$/],
    ["evict_all", "purge", /Store.evict_all in lib.py is gone: use.py:9$/],
    ["def close", "def shut", /^$/],
    ["pass", "store.lookpu(1)", /^".lookpu" .* close to "lookup": lib.py:18$/],
    ["pass", "print(store.apend(1))", /close to "append"/],
    ["pass", "[].into_chunks(1)", /^lib.py:18:8 reportAttributeAccessIssue [^\n]*$/],
    ["pass", "[].apend(1)  # type: ignore", /reportAttributeAccessIssue/],
    ["pass", "store.to_dataframe_chunks(); store.libraries_own(); store.popleft()", /^$/],
    ["pass", "store.lookups = print; store.lookups(1)", /^$/],
  ])("accepts %s as %s, and warns where that may break", async (old, text, expected) => {
    const workspace = workspaceAfter(dir, { "lib.py": [old, text] });
    const { errors, warnings } = await gate({ workspace, session }, { isExecuting: false });
    expect([errors, warnings.join("\n")]).toEqual([[], expect.stringMatching(expected)]);
  });

  it("rejects a misspelt method of a value whose type is known", async () => {
    const workspace = workspaceAfter(dir, { "lib.py": ["pass", "[].apend(1)"] });
    const { errors } = await gate({ workspace, session }, { isExecuting: false });
    expect(errors).toMatchObject([{ line: 18, code: "reportAttributeAccessIssue" }]);
  });

  it("warns of a call beside a method that is gone, though a library has its name", async () => {
    const workspace = workspaceAfter(dir, { "link.py": ["    def unlink(self): ...\n", ""] });
    const { warnings } = await gate({ workspace, session }, { isExecuting: false });
    expect(warnings.map(String)).toEqual([
      expect.stringContaining("Link.unlink in link.py is gone: link.py:4"),
    ]);
  });
});

it("answers from the cache without a server, unless that is corrupt", async () => {
  const dir = repository({ ...VENV, "a.py": "def f(): ...\n", "b.py": "from a import f\nf()\nnowhere\n" });
  const attempt = async () => {
    const own = new Session();
    const resource = vi.spyOn(own, "resource");
    const workspace = workspaceAfter(dir, { "a.py": ["f()", "f(n)"] });
    const { errors } = await gate({ workspace, session: own }, { isExecuting: false }).finally(() =>
      own.close(),
    );
    return [errors.map(({ line }) => line), resource.mock.calls.some(([key]) => key === "basedpyright")];
  };
  expect([await attempt(), await attempt()]).toEqual([
    [[2], true],
    [[2], false],
  ]);
  const folder = join(cacheFolder(), "python", "reports");
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    writeFileSync(file, readFileSync(file, "utf8").replaceAll('"line":1', '"line":0'));
  expect(await attempt()).toEqual([[2], true]);
});

it.skipIf(lacks("python3"))(
  "sees another search path of Python's, and a library that changes there",
  async () => {
    const dir = repository({ "a.py": "import library\n# END\n" });
    const [lax, strict] = ["", "n"].map((list) => project({ "library.py": `def f(${list}): ...\n` }));
    onTestFinished(() => vi.unstubAllEnvs());
    const accepts = async (path) => {
      vi.stubEnv("PYTHONPATH", path);
      return (await op(dir, ["edit", "a.py", "--old", "# END", "--new", "library.f()"])).code === 0;
    };
    expect([await accepts(lax), await accepts(strict)]).toEqual([true, false]);
    writeFileSync(join(lax, "library.py"), "def f(n): ...\n");
    expect(await accepts(lax)).toBe(false);
  },
);

it.each([true, false])(
  "uses a kept answer only while every file is as it was (lasting: %s)",
  async (isLasting) => {
    const current = new Session(isLasting);
    onTestFinished(() => current.close());
    const dir = repository({
      ...VENV,
      ".gitignore": "hidden.py\n",
      "a.py": "import b, hidden\nb.f()\n# END\n",
      "b.py": "def f(): ...\ndef g(): ...\n",
      "hidden.py": "def h(): ...\n",
    });
    const accepts = async (changes) => {
      const verdict = await gate(
        { workspace: workspaceAfter(dir, changes), session: current },
        { isExecuting: false },
      );
      await (isLasting ? current.endCommand() : current.close());
      return verdict.accepted;
    };
    const calls = { "a.py": ["# END", "b.g(); hidden.h()"] };
    const needsArgument = { "b.py": ["f()", "f(n)"] };
    for (const [path, text, changes, expected] of [
      ["hidden.py", "def h(): ...\n", calls, true],
      ["hidden.py", "def h(n): ...\n", calls, false],
      ["hidden.py", "def h(): ...\n", calls, true],
      ["b.py", "def f(): ...\n", calls, false],
      ["b.py", "def f(): ...\n", needsArgument, false],
      ["a.py", "import b\nb.f(1)\n", needsArgument, true],
      ["a.py", "import b\nb.f()\n", needsArgument, false],
    ]) {
      writeFileSync(join(dir, path), text);
      expect(await accepts(changes), text).toBe(expected);
      // Errors that might quote the ignored file are not kept, so only an acceptance can be asked for again.
      if (expected) expect(await accepts(changes), text).toBe(true);
    }
  },
);

it("works with nothing on PATH, and writes only the edit", async () => {
  const files = { "é.py": '\ufeffdef f():\r\n\treturn "😀"\r\n', "b.py": "from é import f\nf()\n" };
  const dir = repository(files);
  vi.stubEnv("PATH", "");
  try {
    const broken = await op(dir, ["edit", "é.py", "--old", "f()", "--new", "f(a)"]);
    expect(broken).toMatchObject({ code: 1, verdict: { errors: [{ path: "b.py", line: 2 }] } });
    const safe = await execute(dir, ["edit", "é.py", "--old", "f()", "--new", "f(a=1)"]);
    expect(safe).toMatchObject({ code: 0, verdict: { level: "types" } });
  } finally {
    vi.unstubAllEnvs();
  }
  expect(read(dir, "é.py")).toBe('\ufeffdef f(a=1):\r\n\treturn "😀"\r\n');
  expect(Object.keys(snapshot(dir)).sort()).toEqual(["b.py", "é.py"]);
});

it("checks a monorepo whose configuration would not fit on a command line", async () => {
  const folders = Array.from({ length: 40 }, (_, i) => `${"long".repeat(20)}/p${i}`);
  const files = folders.flatMap((folder, i) => [
    [`${folder}/pyproject.toml`, ""],
    [`${folder}/src/m${i}.py`, "x = 1\n"],
  ]);
  const dir = repository({ ...VENV, ...Object.fromEntries(files), "a.py": "from m39 import x\n" });
  expect(await rejections(dir, { [`${folders[39]}/src/m39.py`]: ["x", "y"] })).toEqual([
    "a.py:1 reportAttributeAccessIssue",
  ]);
});

it("prints the current errors", async () => {
  const { stdout, code } = await astLens(repository({ ...VENV, "a.py": "nowhere\n" }), "check");
  expect([code, stdout]).toEqual([1, expect.stringContaining("a.py:1:1")]);
});
