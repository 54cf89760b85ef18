import { afterAll, expect, test } from "vitest";
import { Session } from "../../src/base/session";
import { renameSymbol } from "../../src/ops/rename-symbol";
import { workspaceOf } from "../ops/planning";
import { program } from "../support/program";
import { expectRename, unmarked } from "../support/renames";
import { tsconfig } from "./typescript-projects";

const files = {
  "tsconfig.json": tsconfig({}),
  "src/shop.ts": program`
    export function §loadAll() {}
    export class Till {
      §openDrawer() {}
      §tally() {}
      receipt() {}
    }
    export class Ledger {
      tally() {}
      audit() {}
    }
    export interface Options { §retries?: number; verbose?: boolean }
    export const run = (options: Options): Options => options;
    export function check(till: any, ledger: any, x: any, table: Record<string, number>) {
      x.§openDrawer(), table.tally, (new Till() as any).§tally(), (new Ledger() as any).tally();
      till.¿tally();
      ledger.¡tally();
    }
  `,
  "src/shapes.ts": program`
    export interface Sent { §tag?: string; id: 1 }
    export interface Received { §tag?: string; id: 1 }
    interface Apart { tag?: string; id: 1 }
    interface Sized { §bulk(): number }
    class Crate { §bulk() { return 1; } }
    export const sized: Sized = new Crate();
    export const keys: (keyof Sized)[] = ["§bulk"];
    export class Left { §lean() {} }
    export class Right { §lean() {} }
    export const anySide = (x: any) => x.§lean();
    class Measured { length = 1; [index: number]: number }
    export const measured: ArrayLike<number> = new Measured();
  `,
  "src/claims.ts": program`
    export interface Checks { §issued?: boolean; issuer?: string; §expires?: number; §scope?: string }
    export interface Claims { issued?: number; issuer?: string; expires?: number; scope?: string[] }
    declare function report(claims: unknown): void;
    report({ issuer: "a", ¡issued: 1 });
    report({ issuer: "a", ¿issued: true });
    report({ issuer: "a", ¡expires: 1 });
    report({ issuer: "a", ¿scope: "all" });
    export interface Page { §length?: number; pageTitle?: string; name?: string }
    report({ ¿length: 1, pageTitle: "a" });
    report({ ¡length: 1, name: "a" });
  `,
  "src/faults.ts": program`
    export interface Report { summary: string; §trail?: string[]; §row?: number; §origin?: object }
    export class Fault { summary = ""; trail?: string[]; cause = 1 }
    export declare const latest: Report, all: Report[];
  `,
  "src/faults.test.ts": program`
    import { all, latest } from "./faults";
    declare const expect: any, expectJson: any;
    expectJson({ summary: "a", ¿trail: ["b"] });
    expectJson({ summary: "a", trail: ["b"], cause: 2 });
    expectJson({ summary: "a", ¡origin: "not an object" });
    expect(latest).to.include({ §row: 1 }), expect(all).to.deep.contain({ §row: 1 });
    expect(latest).to.have.property("§row");
    expect(JSON.stringify(all)).toBe('[{"summary":"{ row: 1 }","¿row":1}]');
    expect(JSON.stringify(latest)).toBe("{\\"summary\\":\\"a\\",\\"¿row\\":1}");
    expect(String(latest)).toBe('{ summary: "a", ¿trail: { row: 1, seat: 2 }, ¿row: 1 }'.trim());
    expect(String(latest)).toBe('row: 1, summary: { row: 1 }');
  `,
  "src/replies.ts": program`
    export interface Author { nickname: string; §unread: number; §visits?: number }
    interface Reply { authors: Author[] }
    export interface Settings { §colour: string }
    export async function load(text: string): Promise<Reply> { return JSON.parse(text); }
    export const greet = (author: Author, settings: Settings) => author.nickname + settings.§colour;
    export const visit = (author: Author) => (author.§visits = (author.§visits ?? 0) + 1);
    export const code = (text: string) => (JSON.parse(text) as { exitCode?: number }).exitCode;
  `,
  "src/replies.test.ts":
    'import { greet } from "./replies";\ngreet({ nickname: "a", §unread: 1 }, { §colour: "red" });\n',
  "src/routes.ts": program`
    export type Route = { §reply: unknown; status: number };
    export type ReplyOf<T extends Route> = T extends { §reply: infer R } ? R : never;
    export type Loose<T> = T extends { ¿reply: infer R } ? R : never;
    export type Rest<T> = Omit<T, "¿reply" | "status">;
    type Ping = { ¿reply: "pong"; status: 200 };
    export const pong: Loose<Ping> = "pong";
    export type Letter = { reply: string; sender: string };

    export type Input = { §inner?: object; outer?: object };
    export type Inner<I> = I extends Input ? 1 : 0;
    export type Given = Inner<{ ¿inner: { id: 1 } }>;
    export const parsed = JSON.parse("") as { inner: string };
  `,
  "src/relay.ts":
    'import type { Received, Sent } from "./shapes";\nexport const relay = (sent: Sent[]): Received[] => sent;\n',
  "src/index.ts": 'export * from "./shop";\n',
  "src/__mocks__/shop.ts": "export const §loadAll = () => 1;\n",
  "src/other.ts": "export const unrelated = 1;\n",
  "src/shop.test.ts": program`
    import { type Options, run, Till } from "./shop";
    declare const vi: any, expect: any;
    vi.mock("./shop", () => ({ §loadAll: () => 5 }));
    vi.mock("./index", async () => {
      const mocked = { §loadAll() {} };
      return { ...mocked };
    });
    vi.mock("./other", () => ({ loadAll: 1 }));
    vi.spyOn(Till.prototype, "§tally");
    expect([run({})]).toEqual([expect.objectContaining({ §retries: 1 })]);
    expect(run({})).toHaveProperty("§retries");
    const defaults = Object.freeze({ §retries: 1, extra: 2 });
    run(defaults);
    const cast = { §retries: "many" } as unknown as Options;
    vi.fn({ ¿retries: 1, verbose: true });
    const start = (options = {}) => run(options);
    function restart(label: string, options: any) { start({ ...options }); }
    start({ §retries: 1 }), restart("again", { §retries: 2 });
    vi.fn({ retries: 1, unrelated: true }).retries();
  `,
  "bin/tool": '#!/usr/bin/env node\nimport { §loadAll } from "../src/shop.js";\n§loadAll();\n',
  "src/App.vue": program`
    <script setup lang="ts">
    import { §loadAll, Till } from "@/shop";
    </script>
    <template>
      <p @click="§loadAll()">loadAll {{ §loadAll() }}</p>
      <p>{{ new Till().¿tally() }}</p>
    </template>
  `,
};
const context = { workspace: workspaceOf(unmarked(files)), session: new Session() };
afterAll(() => context.session.close());

test.each([
  ["an export in mocks, scripts and components", "src/shop.ts", "loadAll"],
  ["a method whose name nothing else has, on any", "src/shop.ts", "Till.openDrawer"],
  ["a method with a namesake", "src/shop.ts", "Till.tally"],
  ["an optional field in expectations, casts and untyped objects", "src/shop.ts", "Options.retries"],
  ["an optional member with the one that its values flow to", "src/shapes.ts", "Sent.tag"],
  ["a member with the one that fits it by shape", "src/shapes.ts", "Sized.bulk"],
  ["a member with the one that it fits by shape", "src/shapes.ts", "Crate.bulk"],
  ["a field, but not the key that fits a namesake better", "src/claims.ts", "Checks.issued"],
  ["a field, but not the key that fits a namesake as well", "src/claims.ts", "Checks.expires"],
  ["a field with the key that fits it better than a namesake", "src/claims.ts", "Checks.scope"],
  ["a field with a common name, by the keys beside it", "src/claims.ts", "Page.length"],
  ["a field with the object that is a whole value of its type", "src/faults.ts", "Report.trail"],
  ["a field, but not the key whose value it cannot hold", "src/faults.ts", "Report.origin"],
  ["a field in Chai's assertions and in the strings of tests", "src/faults.ts", "Report.row"],
  ["a field of outside data that nothing reads", "src/replies.ts", "Author.unread"],
  ["a field of outside data that the code sets", "src/replies.ts", "Author.visits"],
  ["a field that only callers set", "src/replies.ts", "Settings.colour"],
  ["a member with the types that conditional types match", "src/routes.ts", "reply@1"],
  ["a member of a type that a conditional type names", "src/routes.ts", "inner@9"],
  ["two members with --also, which leaves no doubt", "src/shapes.ts", "Left.lean", ["Right.lean"]],
])("renames %s", (_, file, symbol, also) => expectRename(context, files, { file, symbol, also }));

test("refuses a member that fits a library's type by shape", async () => {
  const args = { file: "src/shapes.ts", symbol: "Measured.length", new: "fresh" };
  await expect(renameSymbol.plan(args, context)).rejects.toThrow("outside the project");
});

test.each([
  ["Author.nickname", 4],
  ["exitCode@7:62", 7],
])("refuses %s, which only untyped data has", async (symbol, line) => {
  const args = { file: "src/replies.ts", symbol, new: "fresh" };
  await expect(renameSymbol.plan(args, context)).rejects.toThrow(`untyped data at src/replies.ts:${line}`);
});

test("refuses a member that only tests for that of other types", async () => {
  const args = { file: "src/routes.ts", symbol: "reply@3", new: "fresh" };
  await expect(renameSymbol.plan(args, context)).rejects.toThrow("only tests for a member of other types");
});

test("a whole value that is copied from another is suggested, although its keys are common words", () => {
  const files = {
    "tsconfig.json": tsconfig({}),
    "page.ts": program`
      interface Page { type: string; §items: number[] }
      export function shorten(page: Page, into: any) {
        into.short = { type: "short", ¿items: page.§items.slice(1) };
      }
    `,
  };
  return expectRename({ workspace: workspaceOf(unmarked(files)), session: context.session }, files, {
    file: "page.ts",
    symbol: "Page.items",
  });
});

test.each([
  ["toString", "JavaScript calls it"],
  ["toJSON", "JSON.stringify calls it"],
])("%s is refused, since the runtime calls it by that name", async (symbol, reason) => {
  const workspace = workspaceOf({
    "a.ts": 'export class A {\n  toString() { return "a"; }\n  toJSON() { return 1; }\n}\n',
  });
  await expect(
    renameSymbol.plan({ file: "a.ts", symbol, new: "other" }, { ...context, workspace }),
  ).rejects.toThrow(reason);
});

test.each([
  [
    "a type that is spelled out where an untyped value gets it, although a fallback sets it",
    program`
      const start: (run: () => void) => { finished: Promise<void> } = (run) => {
        if ("animate" in globalThis) return (globalThis as any).animate(run);
        return { finished: Promise.resolve() };
      };
      export const done = start(() => {}).finished;
    `,
    "finished@1",
  ],
  [
    "a field of parsed data that only a test looks for",
    program`
      export interface Reply { finished: boolean; ticket: string }
      export const parse = (text: string): Reply => JSON.parse(text);
    `,
    "Reply.finished",
  ],
])("refuses %s", async (_, text, symbol) => {
  const workspace = workspaceOf({
    "tsconfig.json": tsconfig({}),
    "a.ts": text,
    "a.test.ts": 'import "./a";\nconsole.log({ finished: true, ticket: "a" });\n',
  });
  await expect(
    renameSymbol.plan({ file: "a.ts", symbol, new: "other" }, { ...context, workspace }),
  ).rejects.toThrow("is a key of the untyped data at a.ts:2");
});

test("a member in a path that a matcher follows changes by the type that the path leads to", () => {
  const files = {
    "tsconfig.json": tsconfig({}),
    "order.ts": program`
      export interface Line { §total: number }
      export interface Order { lines: Line[]; named: Record<string, Line>; bill: { total: number }; rest: any }
    `,
    "order.test.ts": program`
      import type { Order } from "./order";
      declare const expect: any, _: any, order: Order;
      expect(order).toHaveProperty("lines[0].§total");
      expect(order).to.have.nested.property("named.first.§total");
      _.get(order, "lines.0.§total");
      expect(order).toHaveProperty("bill.total");
      expect(order).toHaveProperty("rest.¿total");
      console.log("order.total");
    `,
  };
  return expectRename({ workspace: workspaceOf(unmarked(files)), session: context.session }, files, {
    file: "order.ts",
    symbol: "Line.total",
  });
});

test("a key changes in an object that reaches the type through an untyped dictionary", () => {
  const files = {
    "tsconfig.json": tsconfig({}),
    "fields.ts": program`
      interface Field { §note?: string; rank?: number }
      interface Other { note?: string; rank?: number }
      export function fields(name: string): Record<string, Field> {
        const byName = Object.create(null);
        byName[name] = { §note: name, rank: 1 };
        return byName;
      }
    `,
  };
  return expectRename({ workspace: workspaceOf(unmarked(files)), session: context.session }, files, {
    file: "fields.ts",
    symbol: "Field.note",
  });
});
