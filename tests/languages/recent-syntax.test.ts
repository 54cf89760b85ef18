// An op refuses a file that it cannot parse, so syntax that is newer than a grammar is masked.
import { expect, test } from "vitest";
import { Lines } from "../../src/base/lines";
import { fileTypeOf } from "../../src/languages/registry";
import { withParsedFile } from "../../src/syntax/read-symbols";
import { program } from "../support/program";

const CASES = {
  "defaults of type parameters, and lazy imports": {
    file: "a.py",
    source: program`
      lazy import json
      lazy from os import sep
      def wrap[T = int, *Ts = *tuple[int], **P = [int, str]](x: T = 1): ...
      class Box[
          T: int = bool,  # a = ]
          U = Literal["="],
      ]: ...
      type Pair[T = int] = tuple[T, T]
    `,
    signature: "def wrap[T = int, *Ts = *tuple[int], **P = [int, str]](x: T = 1)",
  },
  "import phases, attributes of exports, using in a loop, and static accessors": {
    file: "a.ts",
    source: program`
      import defer * as big from "./big";
      import source code from "./a.wasm";
      export { default as data } from "./a.json" with { type: "json" };
      export class Box {
        static accessor count = 0;
      }
      export async function run() {
        for (using a of all) {}
        for (await using a of all) import.defer("./big");
      }
    `,
    signature: "static accessor count",
  },
  "decorators with type arguments, or in parentheses": {
    file: "a.ts",
    source: program`
      export class Box {
        @bound<Map<string, () => void>>() open() {}
        @(all.list[0]) @rules!.strict close(@(inject(")")) force) {}
      }
    `,
    signature: "@(all.list[0]) @rules!.strict close(",
  },
  "extension blocks, assignments after ?. and the field keyword": {
    file: "a.cs",
    source: program`
      static class Texts {
        extension<T>(List<T> items) where T : class {
          public T Second() => items[1];
        }
        static string Name { get; set => field = value ?? ""; }
        static void Clear(Cart? cart) { cart?.Total = 0; }
      }
    `,
    signature: "public T Second()",
  },
  "module imports, record patterns, and statements before super": {
    file: "A.java",
    source: program`
      import module java.base;
      class A {
        A(int size) { check(size); super(); }
        int sizeOf(Object o) {
          return switch (o) { case shapes.Line(Point(var x, _), _) when x > 0 -> x; default -> 0; };
        }
      }
    `,
    signature: "int sizeOf(Object o)",
  },
  "property hooks and asymmetric visibility": {
    file: "a.php",
    source: program`
      <?php
      class User {
        public string $name { get => $this->first; set(string $value) { $this->first = $value; } }
        function __construct(public protected(set) int $id, private(set) int $age, final public int $rank) {}
        function greet() { return new Greeting()->text(); }
      }
    `,
    signature: "public protected(set) int $id",
  },
  "accessors in JavaScript": {
    file: "a.js",
    source: program`
      export class Box {
        accessor size = 1;
        @property() accessor name;
      }
    `,
    signature: "accessor size",
  },
  "new of a value, and generic methods": {
    file: "a.go",
    source: program`
      package m
      var a, b, c = new(1 + 2), new(size()), new([]int)
      func (l List) Map[T any, S ~[]T](f func() T) S { return nil }
    `,
    signature: "Map[T any, S ~[]T](f func() T) S",
  },
  "an unsafe static in an extern block": {
    file: "a.rs",
    source: program`
      unsafe extern "C" {
          unsafe static COUNT: u8;
      }
    `,
    signature: "unsafe static COUNT: u8",
  },
};

const signaturesOf = (symbols) => symbols.flatMap((each) => [each.signature, ...signaturesOf(each.children)]);

test.each(Object.entries(CASES))("%s", async (_, { file, source, signature }) => {
  const language = await fileTypeOf(file).outline();
  const { unparsed, symbols } = await withParsedFile(new Lines(source), language, (parsed) => parsed);
  expect(unparsed).toEqual([]);
  expect(language.mask?.(source) ?? source).toHaveLength(source.length);
  expect(signaturesOf(symbols).join("\n")).toContain(signature);
});
