import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf } from "../support/outlines";

test.each([
  ["a decorator", "# Doc\n@cache\ndef rate(): ...", ["+function rate 2-3"]],
  [
    "declarations under if and try",
    "if TYPE_CHECKING:\n    def a(): ...\nelse:\n    a = None\ntry:\n    def _b(): ...\nexcept E:\n    class C: ...",
    ["+function a 2-2", "+variable a 4-4", "-function _b 6-6", "+class C 8-8"],
  ],
  [
    "a property",
    "class A:\n    size = 1\n    @property\n    def x(self): ...\n    @x.setter\n    def x(self, v): ...\n    def __len__(self): ...\n    def __p(self): ...",
    ["+class A 1-8", "  +getter x 3-4", "  +setter x 5-6", "  +method __len__ 7-7", "  -method __p 8-8"],
  ],
  [
    "overloads",
    "@overload\ndef f(a: int): ...\n@typing.overload\ndef f(a: str): ...\ndef f(a): ...",
    ["+function f 1-5"],
  ],
  [
    "a trailing comment, which is not code",
    "def f():\n    if x:\n        y = '#'\n        # end\n    # end\n",
    ["+function f 1-3"],
  ],
  [
    "values",
    "A, (b, *c) = d = 1\ne: int\nx.y = 1\ntype T[U] = int",
    [
      "+constant A 1-1",
      "+variable b 1-1",
      "+variable c 1-1",
      "+variable d 1-1",
      "+variable e 2-2",
      "+type T 4-4",
    ],
  ],
  [
    "__all__",
    '__all__ = ["a"]\n__all__ += ["_b"]\ndef a(): ...\ndef _b(): ...\ndef c(): ...',
    ["-variable __all__ 1-1", "+function a 3-3", "+function _b 4-4", "-function c 5-5"],
  ],
  [
    "a computed __all__",
    '__all__ = ["a"]\n__all__.extend(more)\ndef c(): ...',
    ["+variable __all__ 1-1", "+function c 3-3"],
  ],
  [
    "landmarks",
    "def f():\n    with open(p) as g:\n        @wraps\n        def inner(): ...\n    class Local: ...",
    ["+function f 1-5", "  -block with 2-4", "    -function inner 3-4", "  -class Local 5-5"],
  ],
])("%s", async (_name, source, expected) => {
  expect(await sketchOf("a.py", source)).toEqual(expected);
});

test.each([
  ['def connect(password="hunter2", key=lambda: 1): ...', "def connect(password=…, key=…)"],
  [
    'def f(a: "A", b: Literal["r"], c: Annotated[str, Field("hunter2")]) -> "B": ...',
    'def f(a: "A", b: Literal["r"], c: Annotated[str, Field(…)]) -> "B"',
  ],
  [
    '@app.get("/items/{id}", token=f"hunter{2}")\nasync def f(\n    a,  # first\n    b,\n):  # why\n    pass',
    '@app.get("/items/{id}", token=…) async def f(a, b)',
  ],
  ['KEY: str = "hunter2"', "KEY: str"],
])("signature of %s", async (source, expected) => {
  expect(await signaturesOf("a.py", source)).toEqual([expected]);
});

test("doc and imports", async () => {
  const source =
    '#!/usr/bin/env python\n# Copyright 2020\n"""Rates.\n\nMore."""\nimport a.b as c, d\nfrom .e import f\nfrom . import g as h\nx = 1';
  expect(await outlineJson("a.py", source)).toMatchObject({
    doc: "Rates.",
    imports: ["a.b", "d", ".e", ".g"],
  });
});
