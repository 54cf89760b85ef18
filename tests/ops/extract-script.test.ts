import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { program } from "../support/program";
import { extracted } from "./extracting";
import { failure } from "./planning";
import "../toolchains/typescript-compiler";

async function outputOf(code) {
  const logged = [];
  await runInNewContext(code, { log: (...values) => logged.push(JSON.stringify(values)) });
  return logged;
}

// `holds` is a part of the result. Both programs are run, and must print the same.
const KEPT = {
  "inputs and outputs": {
    source: program`
        function f(a, b = 2) {
      >   const c = a + b;
      >   const d = { c };
      >   const e = 1;
          return [c, d];
        }
        log(f(0), f(3));
    `,
    holds: "const { c, d } = part(a, b);",
  },
  "new and old results": {
    source: program`
        function f(a, b = 2) {
      >   let c = 1;
      >   [a, { b }] = [5, { b: a }];
          c++;
          return [a, b, c];
        }
        log(f(0), f(3));
    `,
    holds: ["let c;", "  ({ a, b, c } = part(a, b));"].join("\n"),
  },
  "a back edge": {
    source: program`
        function f(a, b = 2) {
          for (let i = 0; i < 3; i++) {
      >     b += i;
      >     log(b);
          }
        }
        log(f(0), f(3));
    `,
    holds: "b = part(b, i);",
  },
  "a first value": {
    source: program`
        function f(a, b = 2) {
          let c;
      >   if (a) c = 1;
          return c;
        }
        log(f(0), f(3));
    `,
    holds: "c = part(a);",
  },
  "a hoisted var": {
    source: program`
        function f(a, b = 2) {
          log(c);
      >   if (a) { var c = 1; }
          return c;
        }
        log(f(0), f(3));
    `,
    holds: "var c = part(a);",
  },
  "a var that a loop keeps": {
    source: program`
        function f(a, b = 2) {
          for (const i of [1, 2]) {
      >     var c = (c ?? 0) + i;
      >     log(c);
          }
        }
        log(f(0), f(3));
    `,
    holds: "var c = part(i, c);",
  },
  "a var declared again": {
    source: program`
        function f(a, b = 2) {
          var i = 9;
      >   for (var i = 0; i < a; i++) log(i);
          return i;
        }
        log(f(0), f(3));
    `,
    holds: "i = part(a);",
  },
  arguments: {
    source: program`
        function f(a, b = 2) {
      >   a = 7;
      >   log(arguments.length, arguments[0]);
        }
        log(f(0), f(3));
    `,
    holds: "const part = () => {",
  },
  "a catch that reads": {
    source: program`
        function f(a, b = 2) {
          try {
      >     b = 5;
      >     a.x.y;
          } catch {}
          return b;
        }
        log(f(0), f(3));
    `,
    holds: "  function part() {",
  },
  "an earlier closure": {
    source: program`
        function f(a, b = 2) {
          const g = () => b;
      >   b = 5;
      >   log(g());
        }
        log(f(0), f(3));
    `,
    holds: "  function part() {",
  },
  "a closure that outlives": {
    source: program`
        function f(a, b = 2) {
      >   const g = () => b;
          b = 5;
          return g();
        }
        log(f(0), f(3));
    `,
    holds: "const g = part();",
  },
  "a variable that is not ready": {
    source: program`
        function f(a, b = 2) {
      >   const g = () => c;
          const c = 5;
          return g();
        }
        log(f(0), f(3));
    `,
    holds: "const g = part();",
  },
  "a hoisted function that runs early": {
    source: program`
        function f(a, b = 2) {
          g(0);
          const c = 5;
          function g(x) {
      >     if (x) log(c);
          }
          g(1);
        }
        log(f(0), f(3));
    `,
    holds: "part(x);",
  },
  "returns on all paths": {
    source: program`
        function f(a, b = 2) {
          if (b) {
      >     switch (a) { case 0: return 1; default: try { return 2; } finally { log(3); } }
          }
          return 4;
        }
        log(f(0), f(3));
    `,
    holds: "return part(a);",
  },
  "a tail": {
    source: program`
        function f(a, b = 2) {
      >   if (a) return 1;
        }
        log(f(0), f(3));
    `,
    holds: "return part(a);",
  },
  "jumps within": {
    source: program`
        function f(a, b = 2) {
      >   x: for (;;) { while (true) break x; }
          return a;
        }
        log(f(0), f(3));
    `,
    holds: "part();",
  },
  "a template": {
    source: program`
        function f(a, b = 2) {
          if (b) {
      >     // why
      >     log(\`x
      >     y\`); // how
          }
        }
        log(f(0), f(3));
    `,
    holds: ["  // why", "  log(`x", "    y`); // how", "}"].join("\n"),
  },
  "a promise as a result": {
    source: program`
        async function f() {
      >   await 0;
      >   const p = Promise.resolve(1);
          log(typeof p);
        }
        f();
    `,
    holds: "const { p } = await part();",
  },
  "a method": {
    source: program`
        class A {
          static #k = 1;
          static m(a) {
      >     log(this.#k + a);
          }
        }
        A.m(1);
    `,
    holds: "static part(a) {",
  },
  "super in an object": {
    source: program`
        const o = { m() {
      >   log(super.toString());
        } };
        o.m();
    `,
    holds: "const part = () => {",
  },
  "this in a function": {
    source: program`
        function A(a) {
      >   this.a = a
        }
        log(new A(1))
    `,
    holds: ["part.call(this, a)", ""].join("\n"),
  },
  "a strict class": {
    source: program`
        class A {
          m(o) {
      >     try { o.x = 1; } catch { log('strict'); }
          }
        }
        new A().m(Object.freeze({}));
    `,
    holds: "'use strict';",
  },
  "no semicolons": {
    source: program`
        function f(a, b) {
          log(a)
      >   a++
      >   b++
          ;[a].map(log)
          log(b)
        }
        f(1, 2)
    `,
    holds: ";({ a, b } = part(a, b))",
  },
  "the file's top": {
    source: program`
        let a = 1;
      > const b = a + 1;
      > a++;
        log(a, b);
    `,
    holds: "const b = part();",
  },
  "tabs and CRLF": {
    source: program`
        function f(a) {
      > 	log(a);
        }
        f(1);
    `.replaceAll("\n", "\r\n"),
    holds: "function part(a) {\r\n\tlog(a);\r\n}",
  },
};

test.each(Object.entries(KEPT))("keeps the behaviour with %s", async (_, { source, holds }) => {
  const { before, after } = await extracted("a.js", source);
  expect(after).toContain(holds);
  expect(await outputOf(after)).toEqual(await outputOf(before));
});

const REFUSED = {
  "a yield": {
    source: program`
        function* f() {
      >   yield 1;
        }
    `,
    reason: "generator",
  },
  "a break out of the range": {
    source: program`
        function f(a, b = 2) {
          for (;;) {
      >     if (a) break;
          }
        }
    `,
    reason: "leaves the range",
  },
  "a return on only some paths": {
    source: program`
        function f(a, b = 2) {
      >   if (a) return 1;
          return 2;
        }
    `,
    reason: "only some paths",
  },
  "a call of eval": {
    source: program`
        function f(a, b = 2) {
      >   eval('a');
        }
    `,
    reason: "any variable",
  },
  "a function that is called before its declaration": {
    source: program`
        function f(a, b = 2) {
          g();
      >   function g() {}
        }
    `,
    reason: "before the call returns",
  },
  "a constant that a hoisted function reads": {
    source: program`
        function f(a, b = 2) {
      >   const c = 1;
      >   g();
          function g() { log(c); }
        }
    `,
    reason: "before the call returns",
  },
  "a variable that a closure changes later": {
    source: program`
        function f(a, b = 2) {
      >   let c = 1;
      >   const g = () => c++;
          g();
          return c;
        }
    `,
    reason: "closure",
  },
  "a function that is hoisted out of its block": {
    source: program`
        function f(a) {
      >   if (a) { function g() {} }
          g();
        }
    `,
    reason: "hoisted out of its block",
  },
  "a name that is taken": {
    source: program`
        function f({ part }) {
      >   log(1);
          return { part };
        }
    `,
    reason: "already uses part",
  },
  "an export": {
    source: "> export const a = 1;\n",
    reason: "top level",
  },
  "a call of super": {
    source: program`
        class A extends B {
          constructor() {
      >     super();
          }
        }
    `,
    reason: "constructor",
  },
  "a resource that would be disposed of early": {
    source: program`
        function f(a, b = 2) {
      >   using r = a;
          log(1);
        }
    `,
    reason: "disposed",
  },
  "a returned promise that would be awaited in a try": {
    source: program`
        async function f() {
          try {
      >     await 0;
      >     return g();
          } catch {}
        }
    `,
    reason: "awaited",
  },
  "a directive": {
    source: program`
      > 'use strict';
        log(1);
    `,
    reason: "directive",
  },
};

test.each(Object.entries(REFUSED))("refuses %s", async (_, { source, reason }) => {
  await expect(extracted("a.js", source)).rejects.toMatchObject(failure(reason, 1));
});

test("refuses a reserved word as the name", async () => {
  await expect(extracted("a.js", "> f();\n", { name: "class" })).rejects.toMatchObject(
    failure("reserved", 1),
  );
});

const TYPED = {
  "type parameters": {
    source: program`
        export function f<K, T extends K[], U>(a: T, u: U, n?: number): T {
      >   log(n);
      >   return a;
        }
    `,
    holds: "function part<K, T extends K[]>(a: T, n: number | undefined): T {",
  },
  "a narrowed type": {
    source: program`
        export function f(a: string | number) {
          if (typeof a === 'number') return;
      >   const n: number = a.length;
          return n;
        }
    `,
    holds: ["const n: number = part(a);", "  return n;", "}", "", "function part(a: string) {"].join("\n"),
  },
  "a literal": {
    source: program`
        export function f(): 'a' {
      >   const k = 'a';
          return k;
        }
    `,
    holds: "return { k } as const;",
  },
  "a private method": {
    source: program`
        export class A<T> {
          private k?: T;
          m(a: T) {
      >     this.k = a;
          }
        }
    `,
    holds: "private part(a: T) {",
  },
  "a local type": {
    source: program`
        export function f() {
          interface P { x: number }
          const p: P = { x: 1 };
      >   log(p.x);
        }
    `,
    holds: "const part = () => {",
  },
};

test.each(Object.entries(TYPED))("writes the types for %s", async (_, { source, holds }) => {
  const others = {
    "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"] } }',
    "log.ts": "export const log = (value: unknown) => value;\n",
  };
  const { after } = await extracted("a.ts", `  import { log } from './log';\n${source}`, { others });
  expect(after).toContain(holds);
});

test("asserts a member that a test outside the range has narrowed", async () => {
  const marked = program`
      export function f(o: { p?: string[] }) {
        if (o.p) {
    >     o.p.push("a");
        }
      }
  `;
  const others = { "tsconfig.json": '{ "compilerOptions": { "strict": true } }' };
  expect((await extracted("a.ts", marked, { others })).after).toContain('o.p!.push("a");');
});

test("a constant's parameter takes any value of its kind", async () => {
  const source = program`
      export function f(net: number) {
        const rate = 0.2;
    >   console.log(net * rate);
      }
  `;
  expect((await extracted("a.ts", source)).after).toContain("function part(net: number, rate: number)");
});
