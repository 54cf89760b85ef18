import { program } from "../support/program";
import { inlinesInBodies, inlinesInFiles, refusesInBodies, refusesInFiles, run } from "./inlining";
import "../toolchains/python-program";

const language = {
  file: "a.py",
  tools: ["python3"],
  prelude: program`
    n = 0
    d = {1: 2}
    def step():
        global n
        n += 1
        return n
  `,
  wrap: (body, i) => `def f${i}(a=2, b=3):\n${body.replace(/^(?=.)/gm, "    ")}`,
  main: (ids) => ids.map((i) => `print(f${i}(), n)\n`).join(""),
  run: (dir) => run(dir, "python3", "a.py"),
};

inlinesInBodies(language, {
  "a sum gets parentheses, and a keyword of its name stays": {
    before: program`
      v = a + 1
      return v * v, -v, dict(v=v)
    `,
    after: "return (a + 1) * (a + 1), -(a + 1), dict(v=a + 1)\n",
  },
  "a comparison does not join a chain": {
    before: program`
      v = a < b
      return v == True, not v
    `,
    after: "return (a < b) == True, not a < b\n",
  },
  "a negation gets parentheses before a power": {
    before: program`
      v = -a
      return v ** 2
    `,
    after: "return (-a) ** 2\n",
  },
  "a loop's variable is read in the same round": {
    before: program`
      for i in d:
          v = i
          b += v
      return b
    `,
    after: program`
      for i in d:
          b += i
      return b
    `,
  },
  "an inner function's parameter is another variable": {
    before: program`
      v = a
      def g(a=1):
          a = 2
      return v
    `,
    after: program`
      def g(a=1):
          a = 2
      return a
    `,
  },
  "a bare tuple gets parentheses": {
    before: program`
      v = 1, 2
      return len(v)
    `,
    after: "return len((1, 2))\n",
  },
  "a number as a receiver, and as a comprehension's first iterable": {
    before: program`
      v = 1
      return v.real, [v for v in [v]]
    `,
    after: "return (1).real, [v for v in [1]]\n",
  },
  "a string takes other quotes in an f-string": {
    before: program`
      v = "x"
      return f"{v}!"
    `,
    after: "return f\"{'x'}!\"\n",
  },
  "a call moves into a comprehension's first iterable": {
    before: program`
      v = step()
      return [x for x in range(v)]
    `,
    after: "return [x for x in range(step())]\n",
  },
  "a call moves to the right side, which runs first": {
    before: program`
      v = step()
      d[step()] = v
      return d
    `,
    after: program`
      d[step()] = step()
      return d
    `,
  },
  "a call moves into a conditional's test": {
    before: program`
      v = step()
      return a if v else b
    `,
    after: "return a if step() else b\n",
  },
  "a conditional as an iterable gets parentheses": {
    before: program`
      v = [1] if a else []
      return [x for x in v]
    `,
    after: "return [x for x in ([1] if a else [])]\n",
  },
  "parentheses that hold lines together stay": {
    before: program`
      v = (a +
           b)
      return v
    `,
    after: program`
      return (a +
           b)
    `,
  },
  "defaults and keywords find their parameters": {
    before: program`
      def v(x, y=4):
          """Doc."""
          return x - y
      return v(a), v(y=1, x=b) * 2
    `,
    after: "return a - 4, (b - 1) * 2\n",
  },
  "an argument on several lines gets parentheses": {
    before: program`
      def v(x):
          return x + 1
      return v(a
        + b), v(max(
        a, b))
    `,
    after: program`
      return (a
        + b) + 1, max(
        a, b) + 1
    `,
  },
  "a generator as an argument keeps its parentheses": {
    before: program`
      def v(x: int):
          return sum(x)
      return v(k for k in d)
    `,
    after: "return sum((k for k in d))\n",
  },
  "an f-string still prints the variable's name": {
    before: program`
      v = a + 1
      return f"{v=}", f"{v = }", f"{v=:>{v}}", f"{v=!s}", f"{v + v=}"
    `,
    after:
      'return f"v={a + 1!r}", f"v = {a + 1!r}", f"v={a + 1:>{a + 1}}", f"v={a + 1!s}", f"v + v={a + 1 + (a + 1)!r}"\n',
  },
  "an f-string still prints a call and a parameter as they were": {
    before: program`
      def v(total):
          return f"{total=}"
      return v(a), f"{len({1})=} {b}"
    `,
    after: 'return f"total={a!r}", f"{len({1})=} {b}"\n',
  },
  "an f-string still prints the call that is inlined": {
    before: program`
      def v(x):
          return x * 2
      return f"{v(a)=}"
    `,
    after: 'return f"v(a)={a * 2!r}"\n',
  },
});

refusesInBodies(language, {
  "a call that would run twice": {
    source: program`
      v = step()
      return v + v
    `,
    reason: "used 2 times",
  },
  "a variable that is incremented": {
    source: program`
      v = 1
      v += 1
      return v
    `,
    reason: "is changed",
  },
  "a variable that a closure assigns": {
    source: program`
      v = 1
      def g():
          nonlocal v
          v = 2
      return v
    `,
    reason: "is changed",
  },
  "a global that a call changes": {
    source: program`
      v = n
      step()
      return v
    `,
    reason: "may change n",
  },
  "a call that would move past the right side": {
    source: program`
      v = step()
      d[v] = step()
    `,
    reason: "move past",
  },
  "a call that would move into a comprehension": {
    source: program`
      v = step()
      return [v for _ in d]
    `,
    reason: "a loop",
  },
  "a call that would move into a branch": {
    source: program`
      v = step()
      return v if a else b
    `,
    reason: "does not always run",
  },
  "a call that would move into a with": {
    source: program`
      v = step()
      with a:
          return v
    `,
    reason: "handled by",
  },
  "a lookup that would fail only sometimes": {
    source: program`
      v = d[a]
      if b:
          return v
    `,
    reason: "may fail",
  },
  "a list that changes before the use": {
    source: program`
      v = a + b
      a.append(1)
      return v
    `,
    reason: "contents of a",
  },
  "a new list that the use changes": {
    source: program`
      v = a + b
      v.append(1)
      return v
    `,
    reason: "new object",
  },
  "an operand that a comprehension hides": {
    source: program`
      v = a
      return [v for a in d]
    `,
    reason: "a means something else",
  },
  "a variable that is set in only one branch": {
    source: program`
      if a:
          v = 1
      return v
    `,
    reason: "may not have its value",
  },
  "a comprehension's variable that a lambda would read later": {
    source: program`
      def v(x):
          return lambda: x
      return [v(i) for i in d]
    `,
    reason: "i may have changed",
  },
  "a loop's variable that a lambda would read later": {
    source: program`
      for i in d:
          if i:
              v = i
              b = lambda: v
    `,
    reason: "i may have changed",
  },
  "an operand that a def rebinds": {
    source: program`
      v = a
      def a(): pass
      return v
    `,
    reason: "a may change",
  },
  "an operand that a default changes": {
    source: program`
      v = n
      def g(k=step()): pass
      return v
    `,
    reason: "may change n",
  },
  "a lambda whose default would be read later": {
    source: program`
      v = lambda k=a: k
      a = 5
      return v()
    `,
    reason: "a may change",
  },
  "a generator whose iterable would be read later": {
    source: program`
      v = (k for k in a)
      a = 5
      return list(v)
    `,
    reason: "a may change",
  },
  "a chained assignment": {
    source: program`
      v = w = 1
      return v
    `,
    reason: "in one piece",
  },
  "a backslash in an f-string": {
    source: program`
      v = "\\n"
      return f"{v}"
    `,
    reason: "cannot stand",
  },
  "a decorated function": {
    source: program`
      @step
      def v():
          return 1
      return v()
    `,
    reason: "decorator",
  },
  "a mutable default": {
    source: program`
      def v(x=[]):
          return x
      return v()
    `,
    reason: "no constant",
  },
  "any number of arguments": {
    source: program`
      def v(*x):
          return x
      return v()
    `,
    reason: "any number",
  },
  "a call that lacks an argument": {
    source: program`
      def v(x):
          return x
      return v()
    `,
    reason: "does not fit",
  },
  "keywords that would run in another order": {
    source: program`
      def v(x, y):
          return x - y
      return v(y=step(), x=step())
    `,
    reason: "move past",
  },
  "an f-string that prints its own kind of quotes": {
    source: program`
      v = 1
      return f"""{d.get("k", v)=}"""
    `,
    reason: "prints the text",
  },
  "arithmetic on an array whose item is assigned": {
    source: program`
      v = a + 1
      a[0] = 5
      return v
    `,
    reason: "contents of a",
  },
  "a negation of a counter that is updated": {
    source: program`
      v = -a
      a.update(b)
      return v
    `,
    reason: "contents of a",
  },
});

inlinesInFiles({
  "a class reads the global until it binds the name": {
    file: "a.py",
    symbol: "v@1",
    before: program`
      v = 1
      class K:
        v = v
        w = v
    `,
    after: program`
      class K:
        v = 1
        w = v
    `,
  },
  "a block that is left empty gets pass": {
    file: "a.py",
    symbol: "f.v",
    before: program`
      def f(a):
        if a:
          v = 1
    `,
    after: program`
      def f(a):
        if a:
          pass
    `,
  },
  "each f-string gets the other kind of quotes": {
    file: "a.py",
    symbol: "f.v",
    before: program`
      def f(a):
        v = "x"
        return f"{v}", f'{v}'
    `,
    after: program`
      def f(a):
        return f"{'x'}", f'{"x"}'
    `,
  },
  "a lookup moves past a plain assignment": {
    file: "a.py",
    symbol: "f.v",
    before: program`
      def f(d):
        v = d[0]
        n = 1
        return v + n
    `,
    after: program`
      def f(d):
        n = 1
        return d[0] + n
    `,
  },
  "a use in an assignment expression": {
    file: "a.py",
    symbol: "f.v",
    before: program`
      def f(a):
        v = 1
        return [(w := v) for _ in a], w
    `,
    after: program`
      def f(a):
        return [(w := 1) for _ in a], w
    `,
  },
});

refusesInFiles({
  "a call with too many arguments": {
    file: "a.py",
    symbol: "_v",
    source: program`
      def _v(x): return x
      _v(1, 2)
    `,
    reason: "does not fit",
  },
  "an async function": {
    file: "a.py",
    symbol: "v",
    source: program`
      async def v(): return 1
      v()
    `,
    reason: "is async",
  },
  "a function that Python calls": {
    file: "a.py",
    symbol: "__dir__",
    source: program`
      def __dir__(): return []
      __dir__()
    `,
    reason: "Python itself",
  },
  "a variable that Python reads": {
    file: "a.py",
    symbol: "__x__",
    source: "__x__ = 1\n",
    reason: "by its name",
  },
  "a function with two statements": {
    file: "a.py",
    symbol: "v",
    source: program`
      def v():
        print(1)
        return 1
      v()
    `,
    reason: "more than one",
  },
  "a function that reads its locals": {
    file: "a.py",
    symbol: "v",
    source: program`
      def v(): return locals()
      v()
    `,
    reason: "means something else",
  },
  "a loop's variable": {
    file: "a.py",
    symbol: "v@2:7",
    source: program`
      def f(a):
        for v in a: print(v)
    `,
    reason: "neither",
  },
  "a new list whose item is assigned": {
    file: "a.py",
    symbol: "f.v",
    source: program`
      def f(a, b):
        v = a + b
        v[0] = 1
        return v
    `,
    reason: "new object",
  },
});
