// What it shows, the op, the files, and the reason if it is refused. Lines that start with `>` are extracted.
export const PROGRAMS = [
  [
    "import_module and patch",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "p/c.py":
        'from importlib import import_module\nm = import_module(".a", __package__)\nn = import_module(".a", package="p")\n',
      "main.py":
        'import importlib, sys, p.c\nfrom unittest import mock\nm = importlib.import_module("p.a")\nwith mock.patch("p.a.f", lambda: 2), mock.patch.object(m, "f"):\n    print(m is sys.modules["p.a"] is p.c.m is p.c.n)\n',
    },
  ],
  [
    "__import__",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": 'print(__import__("p.a").a.f())\n',
    },
    "main.py:1 may find p/a.py by its name as a string",
  ],
  [
    "a setting in code",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": 'import pydoc\nHOOK = "p.a.f"\nprint(pydoc.locate(HOOK)())\n',
    },
    '1 line may or may not mean "p.a"',
  ],
  [
    "a command in a script",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "run.sh": "python -m p.a\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
    '1 line may or may not mean "p.a"',
  ],
  [
    "a patch of a helper",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def h(): return 1\ndef f(): return h()\n",
      "main.py":
        'from unittest.mock import patch\nfrom p import a\nwith patch.object(a, "h", lambda: 2): print(a.f())\n',
    },
    "main.py:3 patches h in p/a.py",
  ],
  [
    "a patch of the name",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "t.py": 'monkeypatch.setattr("p.a.f", 1)\n',
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "t.py:1 patches f in p/a.py",
  ],
  [
    "a lookup by name",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": 'import importlib\nprint(importlib.import_module("p.a").f())\n',
    },
  ],
  [
    "getattr",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": 'from p import a\nprint(getattr(a, "f")())\n',
    },
  ],
  [
    "a module that is handed on",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": "from p import a\nfor m in [a]: print(m.f())\n",
    },
  ],
  [
    "an effect of the source",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": 'print("loaded")\ndef f():\n    return 1\n',
      "main.py": "from p.a import f\nprint(f())\n",
    },
  ],
  [
    "an effect of the destination",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "p/b.py": 'print("b")\n',
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "p/b.py:1 has a side effect on import",
  ],
  [
    "BOM, CRLF and other scripts",
    "move-symbol p/ä.py größe p/ö.py",
    {
      "p/__init__.py": "",
      "p/ä.py": '\ufeffimport os\r\n\r\nS = "😀"\r\ndef größe():\r\n\treturn os.sep + S + """a\r\nb"""\r\n',
      "main.py": "\ufeffimport p.ä\r\nprint(ascii(p.ä.größe()))\r\n",
    },
  ],
  [
    "a renamed file with a BOM",
    "move-file p/ä.py p/q/ö.py",
    {
      "p/__init__.py": "",
      "p/c.py": "K = 1\n",
      "p/ä.py": "\ufefffrom .c import K\r\n",
      "main.py": '"😀"; from p.ä import K; print(K)\r\n',
    },
  ],
  [
    "patterns, walrus and cast",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py":
        'import enum, typing\nclass C(enum.Enum):\n    A = 1\nclass P:\n    x = 1\nK = 2\ndef f(v):\n    match v:\n        case C.A: return [w for _ in "a" if (w := K)]\n        case P(x=n) as o: return typing.cast("P", o).x + n\n        case [*K2, _]: return K2\n',
      "main.py": "from p.a import f, C, P\nprint(f(C.A), f(P()), f([1, 2]))\n",
    },
  ],
  [
    "names from a star",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/c.py": "K = 3\n",
      "p/a.py": "from math import *\nfrom .c import *\ndef f():\n    return floor(pi) + K\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
  ],
  [
    "a default that is changed later",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "T = [1]\ndef f(n=len(T)):\n    return n\nT.append(2)\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "changes T after",
  ],
  [
    "a constant that a call changes later",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "T = [1]\ndef add(): T.append(2)\nf = len(T)\nadd()\n",
      "main.py": "from p.a import f\nprint(f)\n",
    },
    "changes T after",
  ],
  [
    "a private helper in a cycle",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "_K = 2\ndef f(n=_K):\n    return n\nG = f()\n",
      "main.py": "from p.a import G\nprint(G)\n",
    },
  ],
  [
    "a computed relative import",
    "move-file p/a.py p/q/a.py",
    {
      "p/__init__.py": "",
      "p/c.py": "K = 1\n",
      "p/a.py":
        'import importlib\ndef f():\n    return importlib.import_module(".c", __name__.rpartition(".")[0]).K\n',
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "p/a.py:3 imports by a relative name in a string",
  ],
  [
    "a local that hides the new module",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": "from p import a\ndef g(b): return a.f() + b\nprint(g(1))\n",
    },
  ],
  [
    "a parameter that hides the new package",
    "move-file p/a.py q/a.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": "import p.a\ndef g(q): return p.a.f() + q\nprint(g(1))\n",
    },
    "q means something else in main.py",
  ],
  [
    "a function that imports the module",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": "def g():\n    import p.a as m; return m.f()\nprint(g())\n",
    },
  ],
  [
    "an object with __del__",
    "extract-function main.py",
    {
      "main.py": "from res import make\ndef f():\n>  r = make()\n>  n = 1\n  print(n)\nf()\n",
      "res.py": 'class R:\n  def __del__(self): print("end")\nclass S(R): pass\ndef make(): return S()\n',
    },
  ],
  [
    "an object that the range frees",
    "extract-function main.py",
    {
      "main.py":
        'class R:\n  def __del__(self): print("end")\ndef f():\n  r = R()\n>  r = None\n>  print(1)\n  print(2)\nf()\n',
    },
  ],
  [
    "a weak reference",
    "extract-function main.py",
    {
      "main.py":
        "from weakref import ref as weak\nclass A: pass\ndef f():\n>  a = A()\n>  w = weak(a)\n  print(w() is None)\nf()\n",
    },
  ],
  [
    "a weak table",
    "extract-function main.py",
    {
      "main.py":
        "import weakref\nclass A: pass\nT = weakref.WeakValueDictionary()\ndef f():\n>  a = A()\n>  T[1] = a\n  print(len(T))\nf()\n",
    },
  ],
  [
    "a generator with finally",
    "extract-function main.py",
    {
      "main.py":
        'def g():\n  try: yield 1\n  finally: print("end")\ndef f():\n>  it = g()\n>  n = next(it)\n  print(n)\nf()\n',
    },
  ],
  [
    "a context manager that swallows",
    "extract-function main.py",
    {
      "main.py":
        "class Quiet:\n  def __enter__(s): pass\n  def __exit__(s, *e): return True\ndef f():\n  n = 0\n  with Quiet():\n>    n = 1\n>    1 / 0\n  print(n)\nf()\n",
    },
  ],
  [
    "a bare raise and strings",
    "extract-function main.py",
    {
      "main.py":
        '\ufeffdef f(é):\r\n\ttry: 1 / 0\r\n\texcept Exception:\r\n>\t\tß = f"""😀\r\n>  {é!r:>{é}}"""\r\n>\t\tassert é, ß\r\n>\t\tif not é: raise\r\n\t\tprint(ascii(ß))\r\nf(3)\r\n',
    },
  ],
  [
    "a name that Python normalises",
    "extract-function main.py",
    { "main.py": "def f():\n  µ = 1\n>  μ = 2\n  print(µ)\nf()\n" },
    "Python reads µ as μ",
  ],
  [
    "a property",
    "inline-symbol main.py v",
    {
      "main.py": "from c import C\ndef f(o):\n  v = o.x\n  return v + v\nprint(f(C()))\n",
      "c.py":
        "class C:\r\n  n = 0\r\n  @property\r\n  def x(self):\r\n    self.n += 1\r\n    return self.n\r\n",
    },
    "`o.x` may have effects",
  ],
  [
    "a private name that enters a class",
    "inline-symbol main.py v",
    { "main.py": "__k = 1\nv = __k\nclass A:\n  def m(self): return v\nprint(A().m())\n" },
    "__k is private to its class",
  ],
  [
    "a tuple in a format",
    "inline-symbol main.py v",
    { "main.py": 'def f(a, b):\n\tv = a, b\n\treturn "%s %s" % v, [v], {1: 2}.get(v)\nprint(f(1, 2))\n' },
  ],
  [
    "powers and a keyword",
    "inline-symbol main.py v",
    { "main.py": "def v(é): return é ** 2\nprint(v(-2), -v(3), v(2) ** 3, v(é=1 if 0 else 2))\n" },
  ],
  [
    "a list that an alias changes",
    "inline-symbol main.py v",
    { "main.py": "def f(a):\n  b = a\n  v = a + a\n  b.append(1)\n  return v\nprint(f([0]))\n" },
    "the contents of a may change at main.py:4",
  ],
  [
    "a list that += changes",
    "inline-symbol main.py v",
    { "main.py": "def f(a):\n  v = a[0]\n  a += [1]\n  return v\nprint(f([0]))\n" },
    "a may change at main.py:3",
  ],
  [
    "a method with a keyword",
    "inline-symbol main.py A._v",
    {
      "main.py":
        'class A:\n  k = 2\n  def _v(self, x, y=3):\n    "Doc."\n    return self.k * x - y\n  def g(self): return self._v(y=1, x=2) * self._v(1)\nprint(A().g())\n',
    },
  ],
  [
    "an imported function",
    "inline-symbol main.py v@2",
    { "main.py": "from c import v\nprint(v(2))\n", "c.py": "import math\ndef v(x): return math.sqrt(x)\n" },
  ],
  [
    "a getter",
    "inline-symbol main.mjs v",
    {
      "main.mjs": 'import { o } from "./o.mjs";\nconst v = o.x;\nconsole.log(v + v);\n',
      "o.mjs": "let n = 0;\nexport const o = { get x() { return ++n; } };\n",
    },
    "`o.x` may have effects",
  ],
  [
    "a getter on the way",
    "inline-symbol main.mjs v",
    {
      "main.mjs":
        'let n = 0;\nconst o = { get x() { return ++n; } };\nconst v = n;\nconst { x } = o;\nconsole.log(v, x, o["x"]);\n',
    },
    "`x` at main.mjs:4 may change n before v is used",
  ],
  [
    "this in another function",
    "inline-symbol main.mjs v",
    {
      "main.mjs":
        "const o = { k: 1, m() { const v = this; return [0].map(function () { return v.k; }); } };\nconsole.log(o.m());\n",
    },
    "`this` means something else at main.mjs:1",
  ],
  [
    "a deleted member",
    "inline-symbol main.mjs v",
    { "main.mjs": "const o = { x: 1 };\nconst v = o.x;\ndelete o.x;\nconsole.log(v);\n" },
    "`delete o.x` at main.mjs:3 may change `o.x` before v is used",
  ],
  [
    "a function's name",
    "inline-symbol main.mjs v",
    { "main.mjs": "const v = () => 1;\nconsole.log(v.name);\n" },
    "main.mjs:2 reads the name that v gives its value",
  ],
  [
    "an array that an alias changes",
    "inline-symbol main.mjs v",
    { "main.mjs": "const a = [1], b = a;\nconst v = `${a}`;\nb.push(2);\nconsole.log(v);\n" },
    "the contents of a may change at main.mjs:3",
  ],
  [
    "an array in a sum",
    "inline-symbol main.mjs v",
    { "main.mjs": 'const a = [1];\nconst v = "" + a;\na.push(2);\nconsole.log(v);\n' },
    "the contents of a may change at main.mjs:3",
  ],
  [
    "import.meta in another file",
    "inline-symbol a.mjs v",
    {
      "a.mjs": "export const v = () => import.meta.url.slice(-5);\n",
      "main.mjs": 'import { v } from "./a.mjs";\nconsole.log(v());\n',
    },
    "`import.meta` means something else at main.mjs:2",
  ],
  [
    "__name__ in another file",
    "inline-symbol a.py v",
    { "a.py": "v = __name__\n", "main.py": "from a import v\nprint(v)\n" },
    "__name__ means something else at main.py:2",
  ],
  [
    "a return with a comment",
    "inline-symbol main.mjs v",
    {
      "main.mjs":
        "\ufefffunction f(é) {\r\n\tconst v = ( // 😀\r\n\t\té + 1\r\n\t);\r\n\treturn v;\r\n}\r\nconsole.log(f(1));\r\n",
    },
  ],
  [
    "a loop variable in a closure",
    "extract-function main.mjs",
    {
      "main.mjs":
        "\ufefffunction f() {\r\n\tconst ä = [];\r\n\tfor (let i = 0; i < 2; i++) {\r\n>\t\tä.push(() => `😀\r\n> ${i++}`);\r\n\t}\r\n\treturn ä.map((g) => g() + g());\r\n}\r\nconsole.log(f());\r\n",
    },
  ],
  [
    "a hoisted var and function",
    "extract-function main.mjs",
    {
      "main.mjs":
        "function f() {\n  console.log(g(), x);\n>  var x = 1;\n>  function g() { return 2; }\n  return x;\n}\nconsole.log(f());\n",
    },
    "g is declared in the range and may be used at L2 before the call returns",
  ],
  [
    "a write before a throw",
    "extract-function main.mjs",
    {
      "main.mjs":
        "function f() {\n  let n = 0;\n  try {\n>    n = 1;\n>    null.x;\n  } catch {}\n  return n;\n}\nconsole.log(f());\n",
    },
  ],
  [
    "a variable that changes during an await",
    "extract-function main.mjs",
    {
      "main.mjs":
        "async function f() {\n  let n = 0;\n  Promise.resolve().then(() => n++);\n>  await 0;\n>  console.log(n);\n}\nf();\n",
    },
  ],
  [
    "import.meta.url beside",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs": "export const f = () => import.meta.url.slice(-5);\n",
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f());\n',
    },
    "import.meta.url at a.mjs:1 would mean another file in b.mjs",
  ],
  [
    "all of import.meta",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs": "export function f() { const { url } = import.meta; return url.slice(-5); }\n",
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f());\n',
    },
    "import.meta at a.mjs:1 would mean another file in b.mjs",
  ],
  [
    "only the folder",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs":
        'import { dirname } from "node:path";\nimport { fileURLToPath } from "node:url";\nexport const f = () => new URL("x", import.meta.url).pathname === `${dirname(fileURLToPath(import.meta.url))}/x`;\n',
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f());\n',
    },
  ],
  [
    "__filename beside",
    "move-symbol a.cjs f b.cjs",
    {
      "a.cjs": "exports.f = () => __filename.slice(-5);\n",
      "main.cjs": 'const { f } = require("./a.cjs");\nconsole.log(f());\n',
    },
    "__filename at a.cjs:1 would mean another file in b.cjs",
  ],
  [
    "require.main",
    "move-symbol a.cjs f b.cjs",
    {
      "a.cjs": "const f = () => require.main === module;\nexports.f = f;\n",
      "main.cjs": 'const { f } = require("./a.cjs");\nconsole.log(f());\n',
    },
    "module at a.cjs:1 would mean another module in b.cjs",
  ],
  [
    "sloppy code into a strict file",
    "move-symbol a.cjs f b.cjs",
    {
      "a.cjs": 'exports.f = () => { "a".x = 1; return 1; };\n',
      "b.cjs": '"use strict";\nexports.g = 1;\n',
      "main.cjs": 'const { f } = require("./a.cjs");\nconsole.log(f());\n',
    },
    "the code runs under no directive",
  ],
  [
    "a script with BOM and CRLF",
    "move-symbol ä.mjs größe l/ö.mjs",
    {
      "ä.mjs": '\ufeffconst s = "😀";\r\nexport function größe() {\r\n\treturn `${s}\r\n`;\r\n}\r\n',
      "main.mjs": '\ufeff/* 😀 */ import * as m from "./ä.mjs";\r\nconsole.log(m.größe(), { größe: 1 });\r\n',
    },
  ],
  [
    "a dynamic import",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs": "export const f = () => 1;\n",
      "main.mjs": 'const { f } = await import("./a.mjs");\nconsole.log(f());\n',
    },
  ],
  [
    "a table that the source fills",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs": "export const f = new Map();\nconst _ = f.set(1, 2);\n",
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f);\n',
    },
  ],
  [
    "a member that the source sets",
    "move-symbol a.mjs f b.mjs",
    {
      "a.mjs": "export function f() { return f.k; }\nf.k = 2;\n",
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f());\n',
    },
  ],
  [
    "a name with a quote",
    "move-file a.mjs l/it's.mjs",
    {
      "a.mjs": "export const f = () => 1;\n",
      "main.mjs": "import { f } from './a.mjs';\nconsole.log(f());\n",
    },
    "an import cannot hold the \"'\" of l/it's.mjs as it is",
  ],
  [
    "a name with a hash",
    "move-file a.mjs c#/a.mjs",
    {
      "a.mjs": "export const f = () => 1;\n",
      "main.mjs": 'import { f } from "./a.mjs";\nconsole.log(f());\n',
    },
    'an import cannot hold the "#" of c#/a.mjs as it is',
  ],
  [
    "a file that createRequire loads",
    "move-file a.cjs l/a.cjs",
    {
      "a.cjs": "exports.f = () => 1;\n",
      "main.mjs":
        'import { createRequire } from "node:module";\nconst load = createRequire(import.meta.url);\nconsole.log(load("./a.cjs").f());\n',
    },
    "main.mjs:3 may load a.cjs by a path that is not an import",
  ],
  [
    "a path beside __dirname",
    "move-file a.cjs l/a.cjs",
    {
      "a.cjs": "exports.f = () => 1;\n",
      "main.cjs": 'console.log(require(require("path").join(__dirname, "a.cjs")).f());\n',
    },
    "main.cjs:1 may load a.cjs by a path that is not an import",
  ],
  [
    "a computed import of the file",
    "move-file l/a.mjs k/a.mjs",
    {
      "l/a.mjs": "export const f = () => 1;\n",
      "main.mjs": 'for (const n of ["a"]) console.log((await import(`./l/${n}.mjs`)).f());\n',
    },
    "main.mjs:1 may load l/a.mjs by a path that is not an import",
  ],
  [
    "a Go file that gains a build suffix",
    "move-file a.go a_windows.go",
    {
      "go.mod": "module m\n\ngo 1.22\n",
      "a.go": "package main\n\nfunc init() { println(1) }\n",
      "main.go": "package main\n\nfunc main() { println(2) }\n",
    },
    "the build constraints of a.go (always built) and a_windows.go (windows) differ",
  ],
  [
    "Go variables that change order",
    "move-symbol main.go b a.go",
    {
      "go.mod": "module m\n\ngo 1.22\n",
      "main.go":
        "package main\n\nvar n int\n\nfunc next() int { n++; return n }\n\nvar a = next()\nvar b = next()\n\nfunc main() { println(a, b) }\n",
    },
    "b (main.go:8) would be initialised before a (main.go:7)",
  ],
  [
    "a name that is computed in the package",
    "move-file p/a.py p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "main.py": 'import importlib\nfor n in "a": print(importlib.import_module(f"p.{n}").f())\n',
    },
    "main.py:2 may find p/a.py by its name as a string",
  ],
  [
    "a setting in YAML",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    return 1\n",
      "c.yaml": "# p.a:f\nhook: p.a:f\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
  ],
  [
    "a copied choice of imports",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py":
        "try:\n    import nothing as j\nexcept ImportError:\n    import json as j\nimport os.path, os\nimport xml.dom\ndef f():\n    return j.dumps(os.path.sep), xml.dom.__name__\n",
      "p/b.py": "import os\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
  ],
  [
    "a call into another module on import",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/c.py": "from .d import two\n",
      "p/d.py": "def two(): return 2\n",
      "p/a.py": 'from . import c\nimport re\nR = re.compile("a")\nf = c.two() + len("a".upper())\n',
      "main.py": "from p.a import f\nprint(f)\n",
    },
  ],
  [
    "an alias of the destination",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/b.py": "K = 1\n",
      "p/a.py": "from .b import K as L\ndef f(): return L\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "p/a.py imports K from p/b.py as L",
  ],
  [
    "a name that only a script sets",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": 'def f(): return K\nif __name__ == "__main__":\n    K = 1\n',
      "main.py": "",
    },
    "K",
  ],
  [
    "a rebound name with users",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": "def f():\n    global f\n    f = 1\n",
      "main.py": "from p.a import f\nprint(f())\n",
    },
    "p/a.py:3 rebinds the global f",
  ],
  [
    "a special name",
    "move-symbol p/a.py __getattr__ p/b.py",
    { "p/__init__.py": "", "p/a.py": "def __getattr__(n): return 1\n", "main.py": "" },
    "Python looks for __getattr__ in p/a.py itself",
  ],
  [
    "a stub as the destination",
    "move-symbol p/a.py f p/b.pyi",
    { "p/__init__.py": "", "p/a.py": "def f():\n    return 1\n", "main.py": "" },
    "code cannot move between a stub and a module",
  ],
  [
    "another extension",
    "move-file p/a.py p/b.pyi",
    { "p/__init__.py": "", "p/a.py": "def f():\n    return 1\n", "main.py": "" },
    "p/b.pyi must keep the extension of p/a.py",
  ],
  [
    "a default that needs a private helper",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py": '_K = 2\ndef f(n=_K):\n    return n\n__all__ = ["f"]\n',
      "main.py": "from p.a import *\nprint(f())\n",
    },
  ],
  [
    "classes, comprehensions and doctests",
    "move-symbol p/a.py f p/b.py",
    {
      "p/__init__.py": "",
      "p/a.py":
        'from typing import TypeVar, Literal\nT = TypeVar("T", bound="int")\nx = 1\nclass f:\n    """\n    >>> y = x + 1\n    """\n    x = x\n    k: Literal["x"] = "x"\n    def m(self, t: "T", *a, **k):\n        d = {}\n        d[x], (e, *g) = 1, (2, 3)\n        del d[x]\n        return {i: x for i in g}\n',
      "main.py": "from p.a import f\nprint(f().m(1))\n",
    },
  ],
  [
    "a contextmanager that swallows",
    "extract-function main.py",
    {
      "main.py":
        "from contextlib import contextmanager\n@contextmanager\ndef quiet():\n  try: yield\n  except Exception: pass\ndef f():\n  n = 0\n  with quiet():\n>    n = 1\n>    1 / 0\n  print(n)\nf()\n",
    },
  ],
  [
    "a list that a call changes",
    "inline-symbol main.py v",
    { "main.py": "a = [0]\ndef add(): a.append(1)\nv = a + a\nadd()\nprint(v)\n" },
    "the contents of a may change at main.py:2",
  ],
  [
    "one call of an imported function",
    "inline-symbol main.mjs v@2",
    {
      "main.mjs": 'import { v } from "./l/a.mjs";\nconsole.log(v(2));\n',
      "l/a.mjs":
        'import { k } from "./k.mjs";\nimport * as os from "node:os";\nimport path from "node:path";\nexport const v = (x) => x * k + os.EOL + path.sep;\n',
      "l/k.mjs": "export const k = 2;\n",
    },
  ],
  [
    "a relative import() in another folder",
    "inline-symbol l/a.mjs v",
    {
      "main.mjs": 'import { v } from "./l/a.mjs";\nv();\n',
      "l/a.mjs": 'export const v = () => import("./k.mjs");\n',
    },
    '`import("./k.mjs")` means something else at main.mjs:2',
  ],
  [
    "an import that only loads",
    "inline-symbol a.mjs v",
    {
      "main.mjs": 'import { v as w } from "./a.mjs";\nconsole.log(w);\n',
      "a.mjs": "console.log(0);\nexport const v = 1;\nexport const k = 2;\n",
    },
  ],
  [
    "a Python import that only loads",
    "inline-symbol a.py v",
    { "main.py": "from a import v as w\nprint(w)\n", "a.py": "print(0)\nv = 1\n" },
  ],
  [
    "eval",
    "inline-symbol main.mjs v",
    { "main.mjs": 'function f() { const v = 1; return eval("v") + v; }\n' },
    "`eval` at main.mjs:1 can reach v by its name",
  ],
  ["an optional call", "inline-symbol main.mjs v", { "main.mjs": "const v = (x) => x;\nv?.(1);\n" }],
  [
    "a tag",
    "inline-symbol main.mjs v",
    { "main.mjs": "const v = (x) => x;\nv`a`;\n" },
    "main.mjs:2 uses the function as a tag",
  ],
  [
    "a default that may apply",
    "inline-symbol main.mjs v",
    { "main.mjs": "const v = (x = 1) => x;\nv([].pop());\n" },
    "`[].pop()` at main.mjs:2 may be undefined",
  ],
  [
    "the head of a loop",
    "inline-symbol main.mjs v",
    { "main.mjs": "function f() { for (let v = 0; ; ) return v; }\n" },
    "v is declared in the head of a loop",
  ],
  [
    "nonlocal",
    "inline-symbol main.py v",
    { "main.py": "def f():\n  k = 1\n  def g():\n    nonlocal k\n    k = 2\n  v = k\n  g()\n  return v\n" },
    "`g()` at main.py:7 may change k before v is used",
  ],
  [
    "a pattern",
    "inline-symbol main.py v",
    {
      "main.py":
        "def f(a):\n  v = a + 1\n  match a:\n    case [x, *y]: return v\n    case int(real=z): return z < v < 9\nprint(f(1))\n",
    },
  ],
  [
    "Go with BOM and CRLF",
    "extract-to-package main.go Größe --to u",
    {
      "go.mod": "module m\n\ngo 1.22\n",
      "main.go":
        '\ufeffpackage main\r\n\r\nimport "fmt"\r\n\r\n// 😀\r\nfunc Größe() string { return fmt.Sprint(`é\r\n`) }\r\n\r\nfunc main() { u := "😀"; fmt.Println(u, Größe()) }\r\n',
    },
  ],
  [
    "a function of a CommonJS file",
    "inline-symbol a.cjs v",
    {
      "a.cjs": "const v = (x) => x + 1;\nconsole.log(v(1));\nmodule.exports = { v };\n",
      "main.cjs": 'const { v } = require("./a.cjs");\nconsole.log(v(2));\n',
    },
  ],
  [
    "a name in __all__",
    "inline-symbol a.py v",
    { "a.py": '__all__ = ["v"]\nv = 1\nw = v\n', "main.py": "from a import *\nprint(v)\n" },
  ],
  [
    "a member of a module",
    "inline-symbol main.py v@2",
    { "c.py": "def v(x): return x + 1\n", "main.py": "import c\nprint(c.v(2) * 2)\n" },
  ],
  [
    "a sibling's import",
    "inline-symbol a.mjs v",
    {
      "a.mjs": 'import { k as j } from "./k.mjs";\nexport const v = j + 1;\n',
      "k.mjs": "export const k = 2;\n",
      "main.mjs": 'import { v } from "./a.mjs";\nconsole.log(v);\n',
    },
  ],
];
