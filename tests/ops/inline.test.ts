// Inlining across files. Each language's own cases are in a file of its name.
import { expect, test, vi } from "vitest";
import { inlineSymbol } from "../../src/ops/inline-symbol";
import { execute, lacks, read, repository } from "../support/ops";
import { program } from "../support/program";
import { GO, RUST } from "./compiled";
import { failure, planned } from "./planning";
import "../toolchains/python-program";

vi.setConfig({ testTimeout: 120_000 });

/** The symbol is in the first file. */
const inlined = (files, symbol) => planned(inlineSymbol, files, { file: Object.keys(files)[0], symbol });

// `after` has the files that change.
const INLINED = {
  "a declared type stays as a cast": {
    symbol: "v",
    before: {
      "a.ts": program`
        export function f() {
          const v: string[] = [];
          return v.length;
        }
      `,
    },
    after: {
      "a.ts": program`
        export function f() {
          return ([] as string[]).length;
        }
      `,
    },
  },
  "a file keeps its CRLF and its BOM": {
    symbol: "é",
    before: {
      "a.ts": "\ufeff".concat(
        program`
        const é = 1;
        export const w = é;
      `.replaceAll("\n", "\r\n"),
      ),
    },
    after: {
      "a.ts": "\ufeff".concat("export const w = 1;\n".replaceAll("\n", "\r\n")),
    },
  },
  "a line selects one call": {
    symbol: "v@3",
    before: {
      "a.ts": program`
        const v = (x: any) => x.y;
        v(o);
        v(p);
        export {};
      `,
    },
    after: {
      "a.ts": program`
        const v = (x: any) => x.y;
        v(o);
        (p as any).y;
        export {};
      `,
    },
  },
  "a private method goes": {
    symbol: "A.v",
    before: {
      "a.ts": program`
        export class A {
          k = 1;
          private v(x: number) {
            return this.k + x;
          }
          g() {
            return this.v(2);
          }
        }
      `,
    },
    after: {
      "a.ts": program`
        export class A {
          k = 1;
          g() {
            return this.k + 2;
          }
        }
      `,
    },
  },
  "an aliased import gives way to one that the value needs": {
    symbol: "v",
    before: {
      "a.ts": program`
        export const k = 2;
        export const v = k + 1;
      `,
      "b.ts": program`
        import { v as w } from "./a";

        export const x = w * 2;
      `,
    },
    after: {
      "a.ts": "export const k = 2;\n",
      "b.ts": program`
        import { k } from "./a";

        export const x = (k + 1) * 2;
      `,
    },
  },
  "a public function stays": {
    symbol: "v",
    before: {
      "a.ts": "export const v = (x: number) => x + 1;\n",
      "b.ts": program`
        import * as a from "./a";
        export const x = a.v(2);
      `,
    },
    after: {
      "b.ts": "export const x = 2 + 1;\n",
    },
  },
  "a module that runs code is still loaded": {
    symbol: "v",
    before: {
      "a.ts": program`
        export const v = 1;
        console.log();
      `,
      "b.ts": program`
        import { v } from "./a";
        console.log(v);
      `,
    },
    after: {
      "a.ts": "console.log();\n",
      "b.ts": program`
        import "./a";
        console.log(1);
      `,
    },
  },
  "a Python module that runs code is still loaded": {
    symbol: "V",
    before: {
      "p/a.py": program`
        V = 1
        print()
      `,
      "p/b.py": program`
        from .a import V
        print(V)
      `,
    },
    after: {
      "p/a.py": "print()\n",
      "p/b.py": program`
        from . import a
        print(1)
      `,
    },
  },
  "a nested Python module that runs code is still loaded": {
    symbol: "V",
    before: {
      "p/q/é.py": program`
        V = 1
        print()
      `,
      "p/b.py": program`
        from .q.é import V
        print(V)
      `,
    },
    after: {
      "p/q/é.py": "print()\n",
      "p/b.py": program`
        from .q import é
        print(1)
      `,
    },
  },
  "a name in __all__ stays": {
    symbol: "V",
    before: {
      "a.py": program`
        __all__ = ["V"]
        V = 1
        print(V)
      `,
    },
    after: {
      "a.py": program`
        __all__ = ["V"]
        V = 1
        print(1)
      `,
    },
  },
  "an import from elsewhere is added, and one through a barrel is kept": {
    symbol: "v",
    before: {
      "p/a.ts": program`
        import { j, k } from "./k";
        export const v = () => j + k;
      `,
      "p/k.ts": "export const j = 1, k = 2;\n",
      "all.ts": 'export * from "./p/k";\n',
      "b.ts": program`
        import { k } from "./all";
        import { v } from "./p/a";
        v() + k;
      `,
    },
    after: {
      "b.ts": program`
        import { k } from "./all";
        import { j } from "./p/k";
        j + k + k;
      `,
    },
  },
  "a name that a package passes on stays": {
    symbol: "v",
    before: {
      "p/a.py": program`
        K = 1
        def v():
            return K
      `,
      "p/__init__.py": program`
        from .a import v
        x = v()
        del v
      `,
    },
    after: {
      "p/__init__.py": expect.stringMatching(/import (K, v|v, K)\nx = K\ndel v/),
    },
  },
  "a Python import moves with the code that needs it": {
    symbol: "_v",
    before: {
      "a.py": program`
        import math

        K = 1


        def _v(x):
            return math.floor(x)
      `,
      "b.py": program`
        from a import K, _v

        print(_v(K))
      `,
    },
    after: {
      "a.py": "K = 1\n",
      "b.py": expect.stringMatching(/^(?=.*import math\n)(?=.*import K\n).*print\(math.floor\(K\)\)/s),
    },
  },
  "a Go import moves with the code that needs it": {
    symbol: "v",
    before: {
      "a.go": program`
        package m

        import "time"

        const k = 2
        const v = k * time.Second
      `,
      "b.go": program`
        package m

        var W = v
      `,
      "go.mod": program`
        module m

        go 1.21
      `,
    },
    after: {
      "a.go": program`
        package m

        const k = 2
      `,
      "b.go": program`
        package m

        import "time"

        var W = k * time.Second
      `,
    },
  },
};

test.each(Object.entries(INLINED))("%s", async (_, { symbol, before, after }) => {
  expect((await inlined(before, symbol)).texts).toEqual(after);
});

const REFUSED = {
  "a new object that a component also imports": {
    symbol: "v",
    files: {
      "a.ts": "export const v = [];\n",
      "C.vue": "import { v } from './a'",
    },
    reason: "C.vue needs v to stay",
  },
  "a variable that typeof names": {
    symbol: "v",
    files: {
      "a.ts": program`
        const v = 1;
        export type T = typeof v;
      `,
    },
    reason: "needs a name",
  },
  "an operand that its module does not export": {
    symbol: "v",
    files: {
      "a.ts": program`
        const k = 2;
        export const v = k;
      `,
      "b.ts": program`
        import { v } from "./a";
        v;
      `,
    },
    reason: "k is not visible at b.ts:2",
  },
  "a method that a subclass overrides": {
    symbol: "A.v",
    files: {
      "a.ts": program`
        export class A { v() { return 1; } g() { return this.v(); } }
        class B extends A { v() { return 2; } }
      `,
    },
    reason: "also defined",
  },
  "an imported variable that a call changes": {
    symbol: "v",
    files: {
      "a.ts": program`
        import { n, up } from "./b";
        const v = n;
        up();
        v;
      `,
      "b.ts": program`
        export let n = 0;
        export const up = () => n++;
      `,
    },
    reason: "n may change at b.ts:2",
  },
  "a global that a function assigns": {
    symbol: "v",
    files: {
      "a.py": program`
        def f():
            global g
            g = 1
        g = 0
        v = g
        f()
        print(v)
      `,
    },
    reason: "may change g",
  },
  "an operand whose name another import has taken": {
    symbol: "v",
    files: {
      "a.ts": program`
        export const k = 1;
        export const v = k;
      `,
      "k.ts": "export const k = 2;\n",
      "b.ts": program`
        import { v } from "./a";
        import { k } from "./k";
        v + k;
      `,
    },
    reason: "k means something else",
  },
  "a constant with a variant for another build": {
    symbol: "v",
    files: {
      "a.go": program`
        //go:build js

        package m

        const v = 1
      `,
      "b.go": program`
        //go:build !js

        package m

        const v = 2
      `,
    },
    reason: "for another build",
  },
  "a class attribute": {
    symbol: "A.v",
    files: {
      "a.py": program`
        class A:
            v = 1
      `,
    },
    reason: "can override",
  },
};

test.each(Object.entries(REFUSED))("refuses %s", async (_, { symbol, files, reason }) => {
  await expect(inlined(files, symbol)).rejects.toMatchObject(failure(reason, 1));
});

test.skipIf(lacks("go", "gopls"))("Go calls go through gopls", async () => {
  const source = program`
    package m

    func v(x int) int { return x + 1 }

    func F(a int) int { return v(a) * 2 }
  `;
  expect((await inlined({ "a.go": source, ...GO.files }, "v")).texts["a.go"]).toBe(program`
    package m

    func F(a int) int { return (a + 1) * 2 }
  `);
});

test.skipIf(lacks("go", "gopls"))("a Go call that gopls declines keeps its types", async () => {
  const head = program`
    package m

    var K = 2

    func next() int { return 1 }

    func g(a, b int, c any) int { return a }

  `;
  const tail = program`
    func v(x int, y float64) int { return g(next(), x, y) }

    func F() bool { return K > 0 && v(K, 1) > 0 }
  `;
  const { texts } = await inlined({ "a.go": head + tail, ...GO.files }, "v");
  expect(texts["a.go"]).toBe(`${head}func F() bool { return K > 0 && g(next(), K, float64(1)) > 0 }\n`);
});

test.skipIf(lacks("cargo", "rust-analyzer"))(
  "a Rust number keeps the type that one of its uses gave it",
  async () => {
    const source = program`
    fn take(_: u8) {}
    fn main() {
        let v = 100 + 100;
        take(v);
        println!("{}", !v);
    }
  `;
    expect(
      (await inlined({ "src/main.rs": source, ...RUST.files }, "main.v")).texts["src/main.rs"],
    ).toBe(program`
    fn take(_: u8) {}
    fn main() {
        take(100_u8 + 100);
        println!("{}", !(100_u8 + 100));
    }
  `);
  },
);

test("passes the gate, and says why a declaration stays", async () => {
  const dir = repository({
    "a.ts": program`
      export function v(x: number) {
        return x + 1;
      }
      export const w = v(1);
    `,
  });
  const result = await execute(dir, ["inline-symbol", "a.ts", "v"]);
  expect(result.code).toBe(0);
  expect(JSON.stringify(result)).toContain("stays: it is public");
  expect(read(dir, "a.ts")).toContain("w = 1 + 1;");
});
