import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { execute, read, repository } from "../support/ops";
import { lacksPython } from "../toolchains/python-program";
import { extracted } from "./extracting";
import { failure } from "./planning";

const outputOf = (input) => execFileSync("python3", ["-S", "-"], { input, encoding: "utf8" });

test.skipIf(lacksPython).each([
  [
    "inputs and outputs",
    "def f(a, b=2):\n>  c = a + b\n>  d = c * 2\n>  e = 1\n  return c, d\nprint(f(0), f(3))\n",
    "c, d = part(a, b)",
  ],
  [
    "a conditional write",
    "def f(a, b=2):\n  c = 1\n>  if a:\n>    c = 2\n  return c\nprint(f(0), f(3))\n",
    "c = part(a, c)",
  ],
  [
    "a write on all paths",
    "def f(a, b=2):\n  c = 1\n>  if a:\n>    c = 2\n>  elif b:\n>    c = 4\n>  else:\n>    c = 3\n  return c\nprint(f(0), f(3))\n",
    "c = part(a, b)",
  ],
  [
    "a back edge",
    "def f(a, b=2):\n  for i in range(3):\n    print(b)\n>    b = i\n    if a: continue\n    break\nprint(f(0), f(3))\n",
    "b = part(i)",
  ],
  [
    "a value that only the range reads again",
    "def f(a, b=2):\n  while a:\n    a -= 1\n>    b += 1\n>    print(b)\nprint(f(0), f(3))\n",
    "b = part(b)",
  ],
  [
    "a whole loop",
    "def f(a, b=2):\n>  while True:\n>    a += 1\n>    if a > 2:\n>      c = a\n>      break\n  return c\nprint(f(0), f(3))\n",
    "c = part(a)",
  ],
  [
    "comprehensions and lambdas",
    "def f(a, b=2):\n  x = 5\n>  c = [x for x in range(a) if x != b], (lambda a, k=b: a + k)(1), dict(x=1)\n  return c, x\nprint(f(0), f(3))\n",
    "c = part(a, b)",
  ],
  [
    "a walrus",
    "def f(a, b=2):\n  c = 0\n>  a and (c := 4)\n>  [d := i for i in [1]]\n  return c\nprint(f(0), f(3))\n",
    "c = part(a, c)",
  ],
  ["an f-string", "def f(a, b=2):\n>  print(f'{a:{b}}')\nprint(f(0), f(3))\n", "part(a, b)"],
  [
    "a handler that reads",
    "def f(a, b=2):\n  c = 0\n  try:\n>    c = 1\n>    c = b / a\n  except ZeroDivisionError as e:\n    print(e)\n  return c\nprint(f(0), f(3))\n",
    "nonlocal c",
  ],
  [
    "a last write in try",
    "def f(a, b=2):\n  try:\n>    c = b / a\n  except ZeroDivisionError:\n    c = 9\n  return c\nprint(f(0), f(3))\n",
    "c = part(a, b)",
  ],
  [
    "finally",
    "def f(a, b=2):\n  try:\n>    b = 7\n>    return a\n  finally:\n    print(b)\nprint(f(0), f(3))\n",
    "nonlocal b",
  ],
  [
    "suppress",
    "from contextlib import suppress\ndef f(a, b=2):\n  with suppress(Exception):\n>    b = 7\n>    1 / a\n  return b\nprint(f(0), f(3))\n",
    "nonlocal b",
  ],
  [
    "with and import",
    "def f(a, b=2):\n>  import io, os.path as p\n>  with io.StringIO() as s:\n>    s.write('x')\n  return s.closed, p.sep\nprint(f(0), f(3))\n",
    "p, s = part()",
  ],
  [
    "an earlier closure",
    "def f(a, b=2):\n  g = lambda: b\n>  b = 8\n>  print(g())\nprint(f(0), f(3))\n",
    "nonlocal b",
  ],
  [
    "a closure that outlives",
    "def f(a, b=2):\n>  g = (b for _ in [1])\n  b = 8\n  return list(g)\nprint(f(0), f(3))\n",
    "  def part():",
  ],
  [
    "a closure that writes",
    "def f(a, b=2):\n  def g():\n    nonlocal b\n    b += 1\n>  g()\n>  print(b)\nprint(f(0), f(3))\n",
    "  def part(g):",
  ],
  [
    "a recursive def",
    "def f(a, b=2):\n>  def g(n):\n>    return g(n - 1) if n else b\n  return g(a)\nprint(f(0), f(3))\n",
    "g = part(b)",
  ],
  [
    "a maybe unbound input",
    "def f(a, b=2):\n  if a:\n    c = 1\n>  if a:\n>    print(c)\nprint(f(0), f(3))\n",
    "  def part(a):",
  ],
  ["del", "def f(a, b=2):\n>  del b\n  return a\nprint(f(0), f(3))\n", "nonlocal b"],
  [
    "a global",
    "n = 0\ndef f(a, b=2):\n  global n\n>  n += a\n  return n\nprint(f(0), f(3))\n",
    "def part(a):\n  global n",
  ],
  [
    "a global statement",
    "n = 0\ndef f(a, b=2):\n>  global n\n>  n += a\n  n += 1\n  return n\nprint(f(0), f(3))\n",
    "global n\n  part(a)",
  ],
  [
    "an outer variable",
    "def f(a, b=2):\n  c = 1\n  def g():\n>    return a + c\n  return g()\nprint(f(0), f(3))\n",
    "return part(a, c)",
  ],
  [
    "nonlocal",
    "def f(a, b=2):\n  def g():\n    nonlocal a\n>    a += 1\n  g()\n  return a\nprint(f(0), f(3))\n",
    "    def part():",
  ],
  [
    "a type that is not defined yet",
    "def f():\n  a: K = 1\n>  print(a)\nclass K: pass\nf()\n",
    'def part(a: "K"):',
  ],
  ["a name that only importers read", ">a = 1\nimport __main__\nprint(__main__.a)\n", "a = part()"],
  ["a tail", "def f(a, b=2):\n  if b:\n>    if a:\n>      return 1\nprint(f(0), f(3))\n", "return part(a)"],
  [
    "match",
    "def f(a, b=2):\n>  match [a, b]:\n>    case [0, c] if c:\n>      pass\n>    case [int(real=c), *r] as w:\n>      print(r, w)\n>    case _:\n>      c = 0\n  return c\nprint(f(0), f(3))\n",
    "c = part(a, b)",
  ],
  [
    "a temporary directory",
    "import os, tempfile\ndef f(a, b=2):\n>  t = tempfile.TemporaryDirectory()\n>  p = t.name\n  return os.path.exists(p)\nprint(f(0), f(3))\n",
    "t, p = part()",
  ],
  [
    "strings and comments",
    "def f(a, b=2):\n  if b:\n>    # why\n>    c = '''x\n>    y'''  # how\n    return c\nprint(f(0), f(3))\n",
    "  # why\n  c = '''x\n    y'''  # how\n  return c",
  ],
  [
    "await",
    "import asyncio\nasync def f(a):\n>  b = await asyncio.sleep(0, a)\n  print(b)\nasyncio.run(f(1))\n",
    "b = await part(a)",
  ],
  [
    "an async def, which does not wait",
    "def f(a):\n>  async def g(): yield a\n>  h = (await x async for x in g())\n  return type(h)\nprint(f(1))\n",
    "h = part(a)",
  ],
  [
    "a generator whose first iterable waits",
    "import asyncio\nasync def f(a):\n>  print(*(x for x in await asyncio.sleep(0, a)))\nasyncio.run(f([1]))\n",
    "await part(a)",
  ],
  [
    "a method",
    "class A:\n  def m(self): return 1\nclass B(A):\n  __k = 2\n  def m(self):\n>    return super().m() + B.__k\nprint(B().m())\n",
    "return self.part()",
  ],
  [
    "a class method",
    "class A:\n  @classmethod\n  def m(cls, a):\n>    print(cls, a)\nA.m(1)\n",
    "@classmethod\n  def part(cls, a):",
  ],
  [
    "a private name in a static method",
    "class A:\n  __k = 2\n  @staticmethod\n  def m():\n>    print(A.__k)\nA.m()\n",
    "    def part():",
  ],
  [
    "annotations",
    "class A:\n  class K: pass\n  def m(self, a: int, k: K, o: int | None):\n    if o is None: return\n>    print(a, bool(k), o)\nA().m(1, 2, 3)\n",
    "def part(a: int, k, o):",
  ],
  ["the module's top", "a = 1\n>b = a + 1\n>a += 1\n>class K: pass\nprint(a, b, K)\n", "global K"],
  [
    "tabs and CRLF",
    "def f(a):\r\n>\tb = a\r\n\treturn b\r\nprint(f(1))\r\n",
    "def part(a):\r\n\tb = a\r\n\treturn b\r\n",
  ],
])("keeps the behaviour with %s", async (_, marked, expected) => {
  const { before, after } = await extracted("a.py", marked);
  expect(after).toContain(expected);
  expect(outputOf(after)).toBe(outputOf(before));
});

test.each([
  ["def f(a, b=2):\n>  yield a\nprint(f(0), f(3))\n", "generator"],
  ["def f(a, b=2):\n  for i in a:\n>    if i: break\nprint(f(0), f(3))\n", "leaves the range"],
  [
    "def f(a, b=2):\n  for i in a:\n>    for j in i: pass\n>    else: continue\nprint(f(0), f(3))\n",
    "leaves the range",
  ],
  ["def f(a, b=2):\n>  print(locals())\nprint(f(0), f(3))\n", "depends on the function"],
  ["def f(a, b=2):\n>  if a: return 1\n  return 2\nprint(f(0), f(3))\n", "only some paths"],
  ["def f(a, b=2):\n>  if a: c = 1\n  return c\nprint(f(0), f(3))\n", "c may be unbound"],
  ["class A:\n>  x = 1\n", "members of a class"],
  ["def f(a, b=2):\n>  'doc'\n  pass\nprint(f(0), f(3))\n", "only a docstring"],
  [">from os import *\n", "top level"],
  [
    "def f(a, b=2):\n  try:\n>    c = 1\n>    g()\n  finally:\n    print(c)\nprint(f(0), f(3))\n",
    "after an exception",
  ],
])("refuses %j", async (marked, why) => {
  await expect(extracted("a.py", marked)).rejects.toMatchObject(failure(why, 1));
});

test("refuses a keyword as the name", async () => {
  await expect(extracted("a.py", ">x = 1\n", { name: "pass" })).rejects.toMatchObject(
    failure("cannot name", 1),
  );
});

test("adds no method that a subclass would override", async () => {
  const others = { "b.py": "class B(A):\n  def part(self): pass\n" };
  const { after } = await extracted("a.py", "class A:\n  def m(self):\n>    self.x = 1\n", { others });
  expect(after).toContain("    part(self)");
});

test("passes the gate", async () => {
  const dir = repository({ "a.py": "def f(a: int) -> int:\n    b = a + 1\n    return b\n" });
  expect(await execute(dir, ["extract-function", "a.py", "2-2", "part"])).toMatchObject({ code: 0 });
  expect(read(dir, "a.py")).toContain("b = part(a)");
});
