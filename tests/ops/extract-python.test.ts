import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { execute, read, repository } from "../support/ops";
import { program } from "../support/program";
import { lacksPython } from "../toolchains/python-program";
import { extracted } from "./extracting";
import { failure } from "./planning";

const outputOf = (input) => execFileSync("python3", ["-S", "-"], { input, encoding: "utf8" });

// `holds` is a part of the result. Both programs are run, and must print the same.
const KEPT = {
  "inputs and outputs": {
    source: program`
        def f(a, b=2):
      >   c = a + b
      >   d = c * 2
      >   e = 1
          return c, d
        print(f(0), f(3))
    `,
    holds: "c, d = part(a, b)",
  },
  "a conditional write": {
    source: program`
        def f(a, b=2):
          c = 1
      >   if a:
      >     c = 2
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a, c)",
  },
  "a write on all paths": {
    source: program`
        def f(a, b=2):
          c = 1
      >   if a:
      >     c = 2
      >   elif b:
      >     c = 4
      >   else:
      >     c = 3
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a, b)",
  },
  "a back edge": {
    source: program`
        def f(a, b=2):
          for i in range(3):
            print(b)
      >     b = i
            if a: continue
            break
        print(f(0), f(3))
    `,
    holds: "b = part(i)",
  },
  "a value that only the range reads again": {
    source: program`
        def f(a, b=2):
          while a:
            a -= 1
      >     b += 1
      >     print(b)
        print(f(0), f(3))
    `,
    holds: "b = part(b)",
  },
  "a whole loop": {
    source: program`
        def f(a, b=2):
      >   while True:
      >     a += 1
      >     if a > 2:
      >       c = a
      >       break
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a)",
  },
  "comprehensions and lambdas": {
    source: program`
        def f(a, b=2):
          x = 5
      >   c = [x for x in range(a) if x != b], (lambda a, k=b: a + k)(1), dict(x=1)
          return c, x
        print(f(0), f(3))
    `,
    holds: "c = part(a, b)",
  },
  "a walrus": {
    source: program`
        def f(a, b=2):
          c = 0
      >   a and (c := 4)
      >   [d := i for i in [1]]
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a, c)",
  },
  "an f-string": {
    source: program`
        def f(a, b=2):
      >   print(f'{a:{b}}')
        print(f(0), f(3))
    `,
    holds: "part(a, b)",
  },
  "a handler that reads": {
    source: program`
        def f(a, b=2):
          c = 0
          try:
      >     c = 1
      >     c = b / a
          except ZeroDivisionError as e:
            print(e)
          return c
        print(f(0), f(3))
    `,
    holds: "nonlocal c",
  },
  "a last write in try": {
    source: program`
        def f(a, b=2):
          try:
      >     c = b / a
          except ZeroDivisionError:
            c = 9
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a, b)",
  },
  finally: {
    source: program`
        def f(a, b=2):
          try:
      >     b = 7
      >     return a
          finally:
            print(b)
        print(f(0), f(3))
    `,
    holds: "nonlocal b",
  },
  suppress: {
    source: program`
        from contextlib import suppress
        def f(a, b=2):
          with suppress(Exception):
      >     b = 7
      >     1 / a
          return b
        print(f(0), f(3))
    `,
    holds: "nonlocal b",
  },
  "with and import": {
    source: program`
        def f(a, b=2):
      >   import io, os.path as p
      >   with io.StringIO() as s:
      >     s.write('x')
          return s.closed, p.sep
        print(f(0), f(3))
    `,
    holds: "p, s = part()",
  },
  "an earlier closure": {
    source: program`
        def f(a, b=2):
          g = lambda: b
      >   b = 8
      >   print(g())
        print(f(0), f(3))
    `,
    holds: "nonlocal b",
  },
  "a closure that outlives": {
    source: program`
        def f(a, b=2):
      >   g = (b for _ in [1])
          b = 8
          return list(g)
        print(f(0), f(3))
    `,
    holds: "  def part():",
  },
  "a closure that writes": {
    source: program`
        def f(a, b=2):
          def g():
            nonlocal b
            b += 1
      >   g()
      >   print(b)
        print(f(0), f(3))
    `,
    holds: "  def part(g):",
  },
  "a recursive def": {
    source: program`
        def f(a, b=2):
      >   def g(n):
      >     return g(n - 1) if n else b
          return g(a)
        print(f(0), f(3))
    `,
    holds: "g = part(b)",
  },
  "a maybe unbound input": {
    source: program`
        def f(a, b=2):
          if a:
            c = 1
      >   if a:
      >     print(c)
        print(f(0), f(3))
    `,
    holds: "  def part(a):",
  },
  del: {
    source: program`
        def f(a, b=2):
      >   del b
          return a
        print(f(0), f(3))
    `,
    holds: "nonlocal b",
  },
  "a global": {
    source: program`
        n = 0
        def f(a, b=2):
          global n
      >   n += a
          return n
        print(f(0), f(3))
    `,
    holds: ["def part(a):", "  global n"].join("\n"),
  },
  "a global statement": {
    source: program`
        n = 0
        def f(a, b=2):
      >   global n
      >   n += a
          n += 1
          return n
        print(f(0), f(3))
    `,
    holds: ["global n", "  part(a)"].join("\n"),
  },
  "an outer variable": {
    source: program`
        def f(a, b=2):
          c = 1
          def g():
      >     return a + c
          return g()
        print(f(0), f(3))
    `,
    holds: "return part(a, c)",
  },
  nonlocal: {
    source: program`
        def f(a, b=2):
          def g():
            nonlocal a
      >     a += 1
          g()
          return a
        print(f(0), f(3))
    `,
    holds: "    def part():",
  },
  "a type that is not defined yet": {
    source: program`
        def f():
          a: K = 1
      >   print(a)
        class K: pass
        f()
    `,
    holds: 'def part(a: "K"):',
  },
  "a name that only importers read": {
    source: program`
      > a = 1
        import __main__
        print(__main__.a)
    `,
    holds: "a = part()",
  },
  "a tail": {
    source: program`
        def f(a, b=2):
          if b:
      >     if a:
      >       return 1
        print(f(0), f(3))
    `,
    holds: "return part(a)",
  },
  match: {
    source: program`
        def f(a, b=2):
      >   match [a, b]:
      >     case [0, c] if c:
      >       pass
      >     case [int(real=c), *r] as w:
      >       print(r, w)
      >     case _:
      >       c = 0
          return c
        print(f(0), f(3))
    `,
    holds: "c = part(a, b)",
  },
  "a temporary directory": {
    source: program`
        import os, tempfile
        def f(a, b=2):
      >   t = tempfile.TemporaryDirectory()
      >   p = t.name
          return os.path.exists(p)
        print(f(0), f(3))
    `,
    holds: "t, p = part()",
  },
  "strings and comments": {
    source: program`
        def f(a, b=2):
          if b:
      >     # why
      >     c = '''x
      >     y'''  # how
            return c
        print(f(0), f(3))
    `,
    holds: ["  # why", "  c = '''x", "    y'''  # how", "  return c"].join("\n"),
  },
  await: {
    source: program`
        import asyncio
        async def f(a):
      >   b = await asyncio.sleep(0, a)
          print(b)
        asyncio.run(f(1))
    `,
    holds: "b = await part(a)",
  },
  "an async def, which does not wait": {
    source: program`
        def f(a):
      >   async def g(): yield a
      >   h = (await x async for x in g())
          return type(h)
        print(f(1))
    `,
    holds: "h = part(a)",
  },
  "a generator whose first iterable waits": {
    source: program`
        import asyncio
        async def f(a):
      >   print(*(x for x in await asyncio.sleep(0, a)))
        asyncio.run(f([1]))
    `,
    holds: "await part(a)",
  },
  "a method": {
    source: program`
        class A:
          def m(self): return 1
        class B(A):
          __k = 2
          def m(self):
      >     return super().m() + B.__k
        print(B().m())
    `,
    holds: "return self.part()",
  },
  "a class method": {
    source: program`
        class A:
          @classmethod
          def m(cls, a):
      >     print(cls, a)
        A.m(1)
    `,
    holds: ["@classmethod", "  def part(cls, a):"].join("\n"),
  },
  "a private name in a static method": {
    source: program`
        class A:
          __k = 2
          @staticmethod
          def m():
      >     print(A.__k)
        A.m()
    `,
    holds: "    def part():",
  },
  annotations: {
    source: program`
        class A:
          class K: pass
          def m(self, a: int, k: K, o: int | None):
            if o is None: return
      >     print(a, bool(k), o)
        A().m(1, 2, 3)
    `,
    holds: "def part(a: int, k, o):",
  },
  "the module's top": {
    source: program`
        a = 1
      > b = a + 1
      > a += 1
      > class K: pass
        print(a, b, K)
    `,
    holds: "global K",
  },
  "tabs and CRLF": {
    source: program`
        def f(a):
      > 	b = a
        	return b
        print(f(1))
    `.replaceAll("\n", "\r\n"),
    holds: "def part(a):\r\n\tb = a\r\n\treturn b\r\n",
  },
  "an f-string that prints its expression": {
    source: program`
        def f(total):
      >   print(f'{total=}')
        f(1)
    `,
    holds: "print(f'{total=}')",
  },
};

test.skipIf(lacksPython).each(Object.entries(KEPT))(
  "keeps the behaviour with %s",
  async (_, { source, holds }) => {
    const { before, after } = await extracted("a.py", source);
    expect(after).toContain(holds);
    expect(outputOf(after)).toBe(outputOf(before));
  },
);

const REFUSED = {
  "a yield": {
    source: program`
        def f(a, b=2):
      >   yield a
    `,
    reason: "generator",
  },
  "a break out of the range": {
    source: program`
        def f(a, b=2):
          for i in a:
      >     if i: break
    `,
    reason: "leaves the range",
  },
  "a continue in a loop's else": {
    source: program`
        def f(a, b=2):
          for i in a:
      >     for j in i: pass
      >     else: continue
    `,
    reason: "leaves the range",
  },
  "a call of locals": {
    source: program`
        def f(a, b=2):
      >   print(locals())
    `,
    reason: "depends on the function",
  },
  "a return on only some paths": {
    source: program`
        def f(a, b=2):
      >   if a: return 1
          return 2
    `,
    reason: "only some paths",
  },
  "a result that may be unbound": {
    source: program`
        def f(a, b=2):
      >   if a: c = 1
          return c
    `,
    reason: "c may be unbound",
  },
  "members of a class": {
    source: program`
        class A:
      >   x = 1
    `,
    reason: "members of a class",
  },
  "only a docstring": {
    source: program`
        def f(a, b=2):
      >   'doc'
          pass
    `,
    reason: "only a docstring",
  },
  "a star import": {
    source: "> from os import *\n",
    reason: "top level",
  },
  "a variable that finally reads after an exception": {
    source: program`
        def f(a, b=2):
          try:
      >     c = 1
      >     g()
          finally:
            print(c)
    `,
    reason: "after an exception",
  },
};

test.each(Object.entries(REFUSED))("refuses %s", async (_, { source, reason }) => {
  await expect(extracted("a.py", source)).rejects.toMatchObject(failure(reason, 1));
});

test("refuses a keyword as the name", async () => {
  await expect(extracted("a.py", "> x = 1\n", { name: "pass" })).rejects.toMatchObject(
    failure("cannot name", 1),
  );
});

test("adds no method that a subclass would override", async () => {
  const others = {
    "b.py": program`
      class B(A):
        def part(self): pass
    `,
  };
  const { after } = await extracted(
    "a.py",
    program`
      class A:
        def m(self):
    >     self.x = 1
  `,
    { others },
  );
  expect(after).toContain("    part(self)");
});

test("passes the gate", async () => {
  const dir = repository({
    "a.py": program`
      def f(a: int) -> int:
          b = a + 1
          return b
    `,
  });
  expect(await execute(dir, ["extract-function", "a.py", "2-2", "part"])).toMatchObject({ code: 0 });
  expect(read(dir, "a.py")).toContain("b = part(a)");
});
