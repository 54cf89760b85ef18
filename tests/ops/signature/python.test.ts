import { describe, expect, test } from "vitest";
import { lacks } from "../../support/ops";
import { program } from "../../support/program";
import { changing, expectAll } from "./cases";

describe.skipIf(lacks("python3"))("changing a signature in Python", () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      "lib.py": program`
        import functools
        import json
        from typing import overload

        def tick(n):
            print("tick", n)
            return n

        def post(amount: int, memo: str = "", *, urgent=False):
            """Posts.

            >>> post(1, "a")
            'amount=1 False'

            Args:
                amount (int): How much.
                memo (str): Why,
                    in a few words.
            """
            return f"{amount=} {urgent}"

        def sub(a, b):
            """:param a: the whole"""
            return a - b

        def div(a, b, /):
            return a / b

        def total(items):
            return sum(items)

        def show(a, b=1, *rest, **options):
            return a, b, rest, options

        @overload  # type: ignore
        def parse(text: str) -> int: ...
        @overload
        def parse(text: bytes, *, base: int) -> int: ...
        def parse(text, *, base=10):
            return int(text, base)

        def key(item):
            return -item

        def grow(a, seen=[]):
            return a

        def scope(a):
            return locals()

        @functools.singledispatch
        def routed(a, b): ...

        class Shape:
            def __init__(self, name, size=1):
                self.label = name * size

            def area(self, scale, unit):
                return scale * unit

            def copy(self):
                return type(self)("c", 2)

            @classmethod
            def make(cls, a, b):
                return cls(a, b)

            def __eq__(self, other):
                return True

            measure = area

        class Square(Shape):
            def __init__(self):
                super().__init__("s", 3)
                Shape.__init__(self, "t", 4)

            def area(self, factor, unit, exact=True):
                return super().area(factor, unit) + str(exact)

        class Proxy(Shape):
            def area(self, *args, **kwargs):
                return super().area(*args, **kwargs)

        class FakeShape:
            def area(self, scale, unit):
                return unit

        class Node:
            def __init__(self, a, b): ...

            @classmethod
            def blank(cls):
                return cls(0, 0)

        class Leaf(Node):
            def __init__(self, a, b): ...

        KINDS = [Leaf]

        class Encoder(json.JSONEncoder):
            def default(self, o):
                return 1
      `,
      "main.py": program`
        import lib
        from lib import Proxy, Shape, Square, div, key, show, sub as minus, tick, total

        print(lib.post(1, "rent"), lib.post(amount=2, urgent=True))
        print(minus(tick(1), tick(2)), minus(3, b=1))
        print(div(tick(3), tick(4)))
        print(total(n for n in [1, 2]))
        more = {"b": 2}
        print(show(1), show(1, 2, 3, c=4))
        print(show(1, **more))
        print(sorted([1, 2], key=key), lib.grow(1))
        shape = Shape("a", size=2)
        print(shape.area(2, "m"), Shape.area(shape, 3, "k"), Square().area(1, "x", False), Proxy("p").area(2, "y"))
        print(shape.copy().label, Shape.make("m", 2).label, Square().label, shape.measure(2, "z"))
        def untyped(thing):
            return thing.area(2, "u")
        print(untyped(shape), isinstance(shape, Shape))
        def late(on):
            return on and div(1, 2), on and lib.grow(tick(1), tick([]))
        def patched(monkeypatch):
            monkeypatch.setattr("lib.scope", None)
      `,
    },
    "lib.py",
  );

  test("a rename reaches keywords, docstrings and examples, and an f-string prints the same", async () => {
    expectAll(
      await change("post", "cents, *, urgent", { from: ["cents=amount"] }),
      "def post(cents: int, *, urgent=False):",
      ">>> post(1)",
      '        cents (int): How much.\n    """',
      'f"amount={cents!r} {urgent}"',
      "lib.post(1), lib.post(cents=2, urgent=True)",
    );
  });

  test("keywords keep the order of effects", async () => {
    expectAll(
      await change("sub", "b, whole", { from: ["whole=a"] }),
      ":param whole:",
      "minus(whole=tick(1), b=tick(2)), minus(whole=3, b=1)",
    );
  });

  test("without keywords, a variable keeps it", async () => {
    expectAll(await change("div", "b, a, /"), "def div(b, a, /)", "a = tick(3)\nprint(div(tick(4), a))");
  });

  test("a generator gets its own parentheses, and a keyword-only value its name", async () => {
    expectAll(
      await change("total", "items, *, start: int", { value: ["start=len([])"] }),
      "total((n for n in [1, 2]), start=len([]))",
    );
  });

  test("forwarded keywords stop a rename, but not a new parameter", async () => {
    expect(await refusal("show", "a, z, rest, options", { from: ["z=b"] })).toMatch(
      /main.py:11: .*keywords are forwarded/,
    );
    expect(await refusal("show", "a, b, rest, c=0, options")).toContain("passes the keyword c already");
    expectAll(
      await change("show", "a, b, wide=False, *rest, end, **options", { value: ["end=0"] }),
      "show(1, end=0), show(1, 2, False, 3, c=4, end=0)",
      "show(1, end=0, **more)",
    );
  });

  test("a value is left alone by a new default, and else wrapped", async () => {
    expectAll(await change("key", "item, sign=1"), "key=key)");
    expectAll(
      await change("key", "base, item, sign", { value: ["base=0"], unsure: "include" }),
      "key=lambda item, sign=1: key(0, item, sign)",
    );
  });

  test("overloads follow their implementation", async () => {
    expectAll(
      await change("parse", "word, *, base, strict: bool = True", { from: ["word=text"] }),
      "parse(word: str, *, strict: bool = True)",
      "parse(word: bytes, *, base: int, strict: bool = True)",
      "parse(word, *, base=10, strict: bool = True):\n    return int(word, base)",
    );
  });

  test("a constructor is reached by super, cls, type and subclasses", async () => {
    expectAll(
      await change("Shape.__init__", "self, tag, name, size", { value: ['tag="-"'] }),
      'super().__init__("-", "s", 3)',
      'Shape.__init__(self, "-", "t", 4)',
      'type(self)("-", "c", 2)',
      'cls("-", a, b)',
      'Proxy("-", "p")',
    );
  });

  test("overrides keep their own names and extras, and a forwarding one stays", async () => {
    expect(await refusal("Shape.area", "unit, scale, places=0")).toMatch(/main.py:17: .*unknown type/);
    expectAll(
      await change("Shape.area", "unit, scale, places=0", { unsure: "include" }),
      "def area(self, unit, factor, places=0, exact=True):",
      "super().area(unit, factor, places=places)",
      "class FakeShape:\n    def area(self, unit, scale, places=0):",
      "super().area(*args, **kwargs)",
      'Shape.area(shape, "k", 3), Square().area("x", 1, exact=False)',
      'shape.measure("z", 2)',
      'thing.area("u", 2)',
    );
  });

  test.each([
    ["grow", "a", {}, "may have effects, which would be lost"],
    ["grow", "a, seen=None", {}, "leaves out seen; add --value seen="],
    ["grow", "a, seen, c", { value: ["c=1"] }, "c has no default, but follows"],
    ["grow", "a, seen, *, c", { value: ["c=nowhere"] }, "nowhere means nothing at main.py:"],
    ["scope", "b", { from: ["b=a"] }, "reads the arguments without naming them"],
    ["scope", "a, b", { value: ["b=1"] }, "looked up or replaced by its name"],
    ["Node", "b, a", {}, "constructs subclasses with other constructors"],
    ["Leaf", "b, a", {}, "constructs subclasses with other constructors"],
    ["Leaf", "b, a", {}, "the class is used as a value"],
    ["routed", "b, a", {}, "@functools.singledispatch may call it"],
    ["__eq__", "other, n", { value: ["n=1"] }, "Python itself calls it"],
    ["Encoder.default", "o, n", { value: ["n=1"] }, "a library's base class calls it"],
  ])("%s(%s) with %j is refused", async (symbol, parameters, options, message) => {
    expect(await refusal(symbol, parameters, options)).toContain(message);
  });

  test("the program prints the same", () => expectSameOutput("python3", "main.py"));
});

describe.skipIf(lacks("python3"))("a Python function that other code calls", () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      "main.py": program`
        import json

        class Dial:
            def _get(self):
                return self.n

            def _set(self, value):
                self.n = value

            level = property(_get, _set)

            @level.setter
            def twice(self, half):
                self.n = half * 2

        class Encoder(json.JSONEncoder):
            def default(self, o, quote="'"):
                return quote

        def rank(item):
            return -item

        dial = Dial()
        dial.level = 2
        dial.twice = dial.level
        print(dial.level, Encoder().encode(dial), sorted([1, 2], key=rank))
      `,
    },
    "main.py",
  );

  test("a parameter that is passed by position can be renamed", async () => {
    await change("Dial._set", "amount", { from: ["amount=value"] });
    await change("Dial.twice", "part", { from: ["part=half"] });
    expectAll(await change("rank", "n", { from: ["n=item"] }), "property(_get, _set)", "key=rank");
  });

  test("a property gets a wrapper that goes through the class", async () => {
    expect(await refusal("Dial._set", "step, amount", { value: ["step=1"] })).toContain("wraps it");
    expectAll(
      await change("Dial._set", "step, amount", { value: ["step=1"], unsure: "include" }),
      "property(_get, lambda self, amount: Dial._set(self, 1, amount))",
    );
  });

  test("a parameter that the library's method lacks can be renamed, and no other", async () => {
    expectAll(await change("Encoder.default", "o, mark", { from: ["mark=quote"] }), `o, mark="'"`);
    expect(await refusal("Encoder.default", "item, mark", { from: ["item=o"] })).toContain("base class");
  });

  test("the program prints the same", () => expectSameOutput("python3", "main.py"));
});
