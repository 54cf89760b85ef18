import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { renameSymbol } from "../../../src/ops/rename-symbol";
import { program } from "../../support/program";
import { checkout } from "../../support/project";
import { planned } from "../planning";
import "../../toolchains/typescript-compiler";
import { changing, expectAll } from "./cases";

describe("a method that shares its calls with a field that holds a function", () => {
  const { refusal } = changing(
    {
      "tsconfig.json": '{"compilerOptions": {"strict": true}}',
      "kinds.ts": program`
        type Parser = (text: string, variables?: object) => unknown;
        export class Scalar {
          parse: Parser;
          constructor(given?: Parser) {
            this.parse = given ?? ((text, variables) => [text, variables]);
          }
        }
        export class Choice {
          parse(text: string, _variables?: object) { return text; }
        }
        export const read = (kind: Scalar | Choice) => kind.parse("a", {});
      `,
    },
    "kinds.ts",
  );

  test("does not lose an argument that the field's function reads", async () => {
    expectAll(
      await refusal("Choice.parse", "text"),
      "kinds.ts:3: parse: Parser; (its type, Parser, keeps the old parameters)",
      "(another function is put in its place)",
    );
  });
});

describe("changing a signature in TypeScript", () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      "tsconfig.json": '{"compilerOptions": {"strict": true, "target": "es2022", "module": "preserve"}}',
      "lib.ts": program`
        export const UNIT = "kg";
        export const tick = (n: number) => (console.log("tick", n), n);
        /**
         * @param amount How much.
         * @param memo Why,
         *   in a few words.
         */
        export function post(amount: number, memo: string = "none") {
          return JSON.stringify({ amount });
        }
        export function weigh(n: number) { return n; }
        export function sub(a: number, b: number) { return a - b; }
        export function drop(a: number, unused?: unknown) { return a; }
        export const twice = (n: number) => n * 2;
        export function half(n: number) { return n / 2; }
        export function pad(text: string, width = 2, fill?: string) { return text.padEnd(width, fill); }
        export function sum(first: number, ...rest: number[]) { return first + rest.length; }
        export function pair(a: number, b: number) { return [a, b]; }
        export function read(key: string): string;
        export function read(key: string, times: number): string;
        export function read(key: string, times = 1) { return key.repeat(times); }
        export function hide(a: number) { { const b = 1; return a + b + UNIT; } }
        export function span(from: number, to = from) { return to; }
        export function count(a: number, b: number) { return arguments.length; }
        export function pick({ x }: { x: number }, y: number) { return x + y; }
        export interface Store { put(key: string, size: number): string }
        export class Disk implements Store { put(key: string, size: number) { return key + size; } }
        export class Cache extends Disk {
          override put(k: string, size: number, isHot = false) { return super.put(k, size) + isHot; }
        }
        export class Tape { put(key: string, size: number) { return size + key; } }
        export class Golf { put(key: string, size: number) { return "par"; } }
        function helper(key: string, size: number) { return key; }
        export const stores: Store[] = [new Tape(), { put: (key) => key }, { put: helper }];
        export class Point {
          constructor(readonly x: number, readonly y: number) {}
        }
        export class Pixel extends Point { constructor() { super(1, 2); } }
        export class Dot extends Point {}
        export class Names extends Map<string, string> { override has(key: string) { return true; } }
        export type Side = "left" | "right";
        export class Shelf { hold(n: number) { return n; } }
        export class Bus { send(to: string, n: number) { return to + n; } }
      `,
      "main.ts": program`
        import * as lib from "./lib";
        import { post as record, tick, weigh, sub, drop, twice, half, pad, sum, pair, read } from "./lib";
        const { log } = console;
        log(record(1, "rent"), lib.post(2));
        log(weigh(1), lib.weigh(2));
        log(sub(
          5, // the whole
          /* a part */ 3,
        ));
        function ordered(on: boolean) {
          const unread = 4;
          drop(1, unread);
          drop(2, tick(9));
          log(sub(tick(1), tick(2)));
          log(on && sub(tick(3), tick(4)), sub.call(null, sub(9, 1), 2));
        }
        ordered(true);
        const double = twice;
        log(double(1), [1, 2].map(half), pad("a"), pad("b", 3, "."), sum(1, 2, 3), sum(1, ...[2]));
        const both = [1, 2] as const;
        log(pair(...both), read("a"), read("b", 2), lib.pick({ x: 1 }, 2));
        log([7, 8].reduce(pair as any));
        log(lib.stores.map((s) => s.put("a", 1)), new lib.Cache().put("b", 2, true), new lib.Golf().put("c", 3));
        const dot = new lib.Dot(3, 4);
        log(new lib.Point(5, 6).x, new lib.Pixel().y, dot.x);
        const bus: any = new lib.Bus();
        log(bus.send("a", 1));
        import { Shelf } from "./lib";
        class Rack extends Shelf { override hold(n: number) { return n; } }
        function hold(n: number) { return -n; }
        const shelves: Shelf[] = [new Rack(), { hold }];
        log(shelves.map(({ hold }) => hold(1)));
      `,
    },
    "lib.ts",
  );

  test("a rename and a removal reach the body, the docs, aliases and namespaces", async () => {
    expectAll(
      await change("post", "total", { from: ["total=amount"] }),
      "/**\n * @param total How much.\n */\nexport function post(total: number) {",
      "{ amount: total }",
      "log(record(1), lib.post(2));",
    );
  });

  test("a value's name is imported, or reached through the namespace", async () => {
    expect(await refusal("weigh", "n, unit: string", { value: ["unit=gram"] })).toContain(
      "gram means nothing at main.ts:5",
    );
    expectAll(
      await change("weigh", "(n, unit: string)", { value: ["unit=UNIT"] }),
      "log(weigh(1, UNIT), lib.weigh(2, lib.UNIT));",
    );
  });

  test("a swap keeps comments, layout and the order of effects", async () => {
    expectAll(
      await change("sub", "b, a"),
      "log(sub(\n  /* a part */ 3,\n  5, // the whole\n));",
      "  const a = tick(1);\n  log(sub(tick(2), a));",
      "((a2) => sub(tick(4), a2))(tick(3)), sub.call(null, 2, sub(1, 9))",
    );
  });

  test("a removed argument keeps its effect, and takes its variable along", async () => {
    expectAll(await change("drop", "a"), "{\n  drop(1);\n  tick(9);\n  drop(2);");
  });

  test("a constant that holds the function is followed", async () => {
    expectAll(
      await change("twice", "by: number, n", { value: ["by=2"] }),
      "(by: number, n: number) =>",
      "double(2, 1)",
    );
  });

  test("map does not pass its index for a new parameter", async () => {
    expectAll(await change("half", "n, isExact = false"), "[1, 2].map((n) => half(n))");
  });

  test("a gap is filled, and a call keeps the default that it had", async () => {
    expectAll(
      await change("pad", "text, fill, width = 4"),
      "fill?: string, width = 4)",
      'pad("a", undefined, 2), pad("b", ".", 3)',
    );
  });

  test("the arguments of a rest parameter stay last", async () => {
    expectAll(
      await change("sum", "first, base = 0, rest"),
      "sum(1, undefined, 2, 3), sum(1, undefined, ...[2])",
    );
  });

  test("a spread stops a swap, but not a new default", async () => {
    expect(await refusal("pair", "b, a")).toMatch(/main.ts:22: .*its arguments are spread/);
    expectAll(await change("pair", "a, b, c = 0"), "pair(...both)");
  });

  test("overloads follow", async () => {
    expectAll(
      await change("read", "isRaw: boolean, key, times", { value: ["isRaw=true"] }),
      "read(isRaw: boolean, key: string): string;",
      "read(isRaw: boolean, key: string, times: number): string;",
      'read(true, "a"), read(true, "b", 2)',
    );
  });

  test("a pattern is named by its text", async () => {
    expectAll(
      await change("pick", "y, { x }"),
      "pick(y: number, { x }: { x: number })",
      "lib.pick(2, { x: 1 })",
    );
  });

  test("implementations follow, whether they say so or only fit", async () => {
    expectAll(
      await change("Disk.put", "size, key, tries = 1"),
      "interface Store { put(size: number, key: string, tries?: number)",
      "put(size: number, k: string, tries = 1, isHot = false) { return super.put(size, k, tries)",
      "Tape { put(size: number, key: string, tries = 1)",
      "Golf { put(key: string, size: number)",
      "helper(size: number, key: string, tries = 1)",
      "{ put: (_size: number, key, tries = 1) => key }",
      's.put(1, "a")), new lib.Cache().put(2, "b", undefined, true), new lib.Golf().put("c", 3)',
    );
  });

  test("a new parameter's type is imported, and shorthand members follow", async () => {
    expect(await change("Shelf.hold", "side: Side, n", { value: ['side="left"'] })).toMatch(
      /type \{? ?Side.*override hold\(side: Side, n: number\).*function hold\(side: Side, n: number\).*hold\("left", 1\)/s,
    );
  });

  test("a class stands for its constructor, and a renamed property follows", async () => {
    expectAll(
      await change("Point", "y, left", { from: ["left=x"] }),
      "constructor(readonly y: number, readonly left: number)",
      "super(2, 1)",
      "new lib.Dot(4, 3)",
      "new lib.Point(6, 5).left",
    );
  });

  test("a call on an untyped value is unsure", async () => {
    expect(await refusal("Bus.send", "n, to")).toMatch(/main.ts:28: .*unknown type.*\n\{"unsure":"include"/);
    expectAll(await change("Bus.send", "n, to", { unsure: "include" }), 'bus.send(1, "a")');
  });

  test.each([
    ["hide", "b", { from: ["b=a"] }, "b already means something else at lib.ts:"],
    ["hide", "a, UNIT = 1", {}, "UNIT already means something else"],
    ["hide", "", {}, "a is removed, but lib.ts:"],
    ["hide", "c", {}, "add --value c=EXPRESSION, or --from c=a"],
    ["hide", "a, a", {}, "has a twice"],
    ["hide", "a,, b", {}, "is not a parameter list"],
    ["hide", "a) {} g(b", {}, "is not a parameter list"],
    ["hide", "...a", {}, "cannot change how many"],
    ["hide", "...c: number[], a", {}, "must come last"],
    ["hide", "a, c: number", { value: ["c=1, 2"] }, "is not one expression"],
    ["hide", "a, c: number", { value: ["c"] }, "--value takes NAME=EXPRESSION"],
    ["hide", "a, c: number", { value: ["c=1", "c=2"] }, "given twice"],
    ["hide", "c", { from: ["c=z"] }, '"z" is not among the old parameters, which are: a'],
    ["hide", "c, d", { from: ["c=a", "d=1"] }, "two parameters come from 1"],
    ["hide", "this: Date, a", {}, "has no receiver"],
    ["pick", "y, { z }", { from: ["2=2"] }, "x is no longer declared"],
    ["span", "to, from", {}, "reads from, which would come after it"],
    ["count", "b, a", {}, "reads the arguments without naming them"],
    ["Names.has", "n: number, key", { value: ["n=1"] }, "a library declares"],
    ["UNIT", "a", {}, "has no parameter list"],
  ])("%s(%s) with %j is refused", async (symbol, parameters, options, message) => {
    expect(await refusal(symbol, parameters, options)).toContain(message);
  });

  test("the program prints the same", () =>
    expectSameOutput(join(checkout, "node_modules/.bin/tsx"), "main.ts"));
});

describe("changing a signature in JavaScript", () => {
  const { change, refusal, expectSameOutput } = changing(
    {
      "lib.js": program`
        /** @param {number} a */
        function sub(a, b) { return a - b }
        const neg = n => -n
        function Box(size) { this.size = size }
        Box.prototype.grow = function (by, times) { return this.size + by * times }
        class Job {
          constructor(a, b) { this.run = this.run.bind(this) }
          run(a, b) { return a / b }
          stop(a, b) { return a % b }
        }
        function tag(a, b) { return a }
        module.exports = { sub, neg, Box, Job, tag }
      `.replaceAll("\n", "\r\n"),
      "main.js": program`
        const { sub: minus, neg, Box, Job, tag } = require("./lib")
        const apply = (f) => f(5, 3)
        console.log(minus(2, 1), neg(1), new Box, new Box(1).grow(2, 3))
        console.log(apply(minus))
        const job = new Job(1, 2)
        console.log(job.run(4, 2), apply(job.run.bind(job)), job["run"](1, 2))
        console.log(job.stop.apply(job, [1, 2]), [Job].length)
        console.log(tag\`a\`)
        function mocks() {
          jest.spyOn(job, "stop")
          jest.mock("./lib", () => ({ tag: (a, b) => b }))
          expect(tag).toHaveBeenCalledWith(1, 2)
          expect(sub).to.be.a("function"), expect(sub).not.toHaveBeenCalled()
        }
      `,
      "page.vue": "<script>tag(1, 2)</script>",
    },
    "lib.js",
  );

  test("a value is unsure, and is wrapped if it is included", async () => {
    expect(await refusal("sub", "b, whole", { from: ["whole=a"] })).toMatch(/main.js:4: .*used as a value/);
    expectAll(
      await change("sub", "b, whole", { from: ["whole=a"], include: ["main.js:4"] }),
      "/** @param {number} whole */\r\nfunction sub(b, whole) { return whole - b }\r\n",
      "minus(1, 2)",
      "apply((a, b) => minus(b, a))",
    );
  });

  test("a list gets parentheses only where it needs them", async () => {
    expectAll(await change("neg", "m", { from: ["m=n"] }), "neg = m => -m");
    expectAll(await change("neg", "m, by", { value: ["by=1"] }), "neg = (m, by) => -m", "neg(1, 1)");
    expectAll(await change("Box", "kind, size", { value: ["kind=0"] }), "new Box(0), new Box(0, 1)");
  });

  test("methods on a prototype, and bound methods, follow", async () => {
    expectAll(await change("grow", "times, by", { unsure: "include" }), ".grow(3, 2)");
    expectAll(
      await change("Job.run", "b, a", { unsure: "include" }),
      "job.run(2, 4), apply((a, b) => job.run(b, a))",
      'job["run"](2, 1)',
    );
  });

  test("what cannot be rewritten is listed", async () => {
    expectAll(await refusal("Job.stop", "b, a"), "go through .apply", "a mock may expect");
    expectAll(await refusal("Job", "b, a"), "the class is used as a value");
    expectAll(
      await refusal("tag", "b, a", { unsure: "include" }),
      "it tags a template",
      "page.vue:1",
      "main.js:11",
      "main.js:12",
    );
    expect(await refusal("Job.stop", "a, b, c = 0", { value: ["c=1"] })).toContain("a mock may expect");
    expectAll(await change("Job", "b, a", { skip: ["main.js:7"] }), "new Job(2, 1)");
  });

  test("the program prints the same", () => expectSameOutput("node", "main.js"));
});

describe("a function that compiled JSX calls", () => {
  const files = {
    "ui/jsx-dev-runtime.ts":
      "export function jsxDEV(tag: string, props: object) {\n  return [tag, props];\n}\n",
    "ui/h.ts": "export function h(tag: string, props: object) {\n  return [tag, props];\n}\n",
    "page.tsx": '/** @jsx h */\nimport { h } from "./ui/h";\nexport const page = <p />;\n',
  };
  const { refusal } = changing(files, "ui/h.ts");

  test.each([
    ["jsxDEV", "ui/jsx-dev-runtime.ts"],
    ["h", "ui/h.ts"],
  ])("%s keeps the order of its parameters", async (symbol, file) => {
    expect(await refusal(symbol, "props, tag", { file })).toContain("compiled JSX calls it");
  });

  test("keeps its name in a runtime", () =>
    expect(
      planned(renameSymbol, files, { file: "ui/jsx-dev-runtime.ts", symbol: "jsxDEV", new: "make" }),
    ).rejects.toThrow("compiled JSX imports jsxDEV"));
});

describe("a function with a named type", () => {
  const { change, refusal } = changing(
    {
      "tsconfig.json": '{"compilerOptions": {"strict": true, "lib": ["es5"]}}',
      "types.ts": program`
        export interface Reply { ok: boolean }
        export interface Send { (to: string, text?: string): Reply }
        export type Handler<T, R = Reply> = (event: T[], count: number) => R;
        export interface Pick2 { (a: string, b: 1): void; (a: number, b: 2): void }
        export declare function on(handler: Handler<string>, pick: Pick2): void;
      `,
      "lib.ts": program`
        import type { Handler, Pick2, Send } from "./types";
        export const mail: Send = (to, text) => ({ ok: to === text });
        export const fax: Send = (to) => ({ ok: !to });
        export const handle: Handler<string | number> = (event, count) => ({ ok: event.length > count });
        export const pick: Pick2 = (a: unknown, b: unknown) => {};
        export const wrap: MethodDecorator = (target, key) => {};
        type Log = (line: string, level: number) => void;
        const log: Log = (line, level) => {};
        mail("a", "b"), mail("c"), fax("d", "e"), handle([1], 2), log("f", 3);
      `,
    },
    "lib.ts",
  );

  test("a type that only such functions have changes with them all", async () => {
    expectAll(
      await change("mail", "text, to"),
      "Send { (text: string | undefined, to: string): Reply }",
      "mail: Send = (text, to) =>",
      "fax: Send = (_text",
      'mail("b", "a"), mail(undefined, "c"), fax("e", "d")',
    );
  });

  test("the type itself can be named", async () => {
    expectAll(await change("Log", "line"), "Log = (line: string) => void", "= (line) => {}", 'log("f")');
  });

  test("a type that other values have stays, and the function gets a copy", async () => {
    expectAll(
      await change("handle", "count, event"),
      "R = Reply> = (event: T[], count: number) => R",
      "handle: (count: number, event: (string | number)[]) => Reply = (count, event) =>",
      "handle(2, [1])",
      'import type { Pick2, Reply, Send } from "./types"',
    );
  });

  test("a type that can be neither changed nor copied is named", async () => {
    expect(await refusal("pick", "b, a")).toContain("other values have the type Pick2");
    expect(await refusal("wrap", "key, target")).toContain("its type, MethodDecorator, fixes its parameters");
  });
});
