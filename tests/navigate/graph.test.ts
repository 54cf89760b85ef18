import { spawn } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { attempt, MissingTool } from "../../src/base/errors";
import { languageOf } from "../../src/languages/registry";
import { lacks, read, repository } from "../support/ops";
import { astLens, checkout } from "../support/project";
import { asking, projects } from "./graph-projects";
import "../toolchains/python-program";

// biome-ignore format: a table
const LANGUAGES = [
  { language: "typescript", lib: "lib.ts", app: "app.ts", store: ["Box.constructor", "this.held"], tests: { path: "app.test.ts", names: ["app > starts up"] } },
  { language: "python", lib: "pkg/lib.py", app: "app.py", store: ["Box.__init__", "self.held"], tests: { path: "test_app.py", names: ["test_entry"] } },
  { language: "go", tools: ["go", "gopls"], lib: "lib/lib.go", app: "app.go", load: "Load", keep: "Keep", store: ["Box.Put", "b.held"], tests: { path: "app_test.go", names: ["TestEntry"] } },
  { language: "rust", tools: ["cargo", "rust-analyzer"], lib: "src/store.rs", app: "src/app.rs", store: ["Box.put", "self.held"], tests: { path: "src/app.rs", names: ["starts"] } },
];

for (const { language, tools = [], lib, app, load = "load", keep = "keep", store, tests } of LANGUAGES)
  for (const exact of [true, false])
    describe.skipIf(exact && lacks(...tools))(
      `${language}, ${exact ? "exactly" : "without its server"}`,
      () => {
        const { cwd, json, text, names, flows } = asking(projects[language]);
        beforeEach(() => {
          if (!exact)
            vi.spyOn(languageOf(lib), "resolver").mockRejectedValue(new MissingTool("server", "install it"));
        });

        test("callers come through an alias and a barrel, and not through a shadow or a value", async () => {
          expect(await names("callers", lib, load)).toEqual(["aliased", "barrel", keep]);
          expect((await json("callers", lib, load)).exact).toBe(exact);
          const answer = await text("callers", lib, load);
          expect(answer).toMatch(/\d uses? without a call/);
          expect(answer.includes("By name, not exact: server is not installed; install it.")).toBe(!exact);
        });

        test("references have roles, and columns that count past a BOM, CRLF and an emoji", async () => {
          const found = (await json("refs", lib, load)).references.filter(({ path }) => path === app);
          const uses = found.filter(({ role }) => role !== "import");
          expect(uses.map((use) => `${use.line} ${use.role} ${use.in}`)).toEqual([
            "3 call aliased",
            "4 call barrel",
            "6 use mapped",
          ]);
          const line = read(cwd, app).split("\r\n")[2];
          expect(line.slice(uses[0].column - 1)).toMatch(/^(get[<(]|Load\[)/);
          expect(uses[0].text).toBe(line);
        });

        test("callees, trace and impact", async () => {
          expect(await names("callees", app, "entry", { depth: 2 })).toEqual([
            keep,
            "aliased",
            store[0],
            load,
          ]);
          expect(await names("callees", app, "shadow")).toEqual([]);
          const { path } = await json("trace", `${app}:entry`, `${lib}:${store[0]}`);
          expect(path.map(({ name }) => name)).toEqual(["entry", keep, store[0]]);
          const impact = await json("impact", lib, load);
          expect(impact.dependents.map(({ name }) => name)).toEqual(
            expect.arrayContaining(["mapped", "entry"]),
          );
          expect(impact.tests).toEqual([tests]);
        });

        test("a value flows through an alias and into callees", async () => {
          expect(await flows(app, "entry", "größe")).toEqual([
            `entry passed ${keep} value`,
            `${keep} aliased copy`,
            `${keep} passed ${store[0]} item`,
            `${keep} passed ${load} key`,
            `${store[0]} stored ${store[1]}`,
            `${load} returned`,
          ]);
        });
      },
    );

describe("answers", () => {
  const { cwd, json, text, names } = asking(projects.typescript);

  test.each([
    ["main", ["barrel"]],
    ["View", ["page"]],
    ["tag", ["styled", "Marked", "(top level)"]],
    ["Box", ["keep"]],
    ["Box.constructor", ["keep"]],
  ])("callers of %s", async (symbol, expected) => {
    expect(await names("callers", "lib.ts", symbol)).toEqual(expected);
  });

  // biome-ignore format: a table
  test.each([
    ["callers", "lib.ts", "ping", { depth: 0 }, "lib.ts:9 pong\n  :8 ping\n"],
    ["callers", "lib.ts", "load", { limit: 2 }, "app.ts\n  :3 aliased\n  :4 barrel\n… 1 more; callers --limit 0 lists all.\n1 use without a call; see refs.\n"],
    ["callers", "app.ts", "entry", {}, "app.test.ts:2 `app > starts up`\n"],
    ["callers", "app.ts", "shadow", {}, "No calls of shadow.\n"],
    ["callees", "app.ts", "entry", { depth: 2 }, "lib.ts:5 keep (at 7)\n  :4 Box.constructor (at 5)\n  :1 load (at 5)\napp.ts:3 aliased (at 7)\n  also load\n"],
    ["callees", "app.ts", "barrel", {}, "lib.ts\n  :2 main (at 4)\n  :1 load (at 4)\n"],
    ["callers", "base.ts", "Base.constructor", {}, "base.ts\n  :1 Base.make\n  :2 Derived.constructor\n"],
    ["callees", "base.ts", "Derived.constructor", {}, "base.ts:1 Base.constructor (at 2)\n"],
    ["callers", "loose.js", "build", {}, expect.stringMatching(/^No calls of Maker.build.\n.*loose.js:2/)],
    ["refs", "app.ts", "shadow", {}, "No references to shadow.\n"],
    ["refs", "lib.ts", "pong", { depth: 2 }, "lib.ts:8 ping `export function ping(n: number) { pong(n); }`\nReferences to ping:\n  lib.ts:9 pong `function pong(n: number) { ping(n); }`\n"],
    ["impact", "lib.ts", "LIMIT", {}, "Direct:\n  lib.ts:7 tag\nIndirect:\n  page.tsx\n    :3 styled\n    :4 Marked\n    :5 (top level)\nNo test was found that reaches it by name.\n"],
    ["impact", "app.ts", "entry", {}, "No code outside tests uses entry.\nTests:\n  app.test.ts:2 `app > starts up`\n"],
    ["trace", "lib.ts:drain", "lib.ts:Disk.put", {}, "lib.ts:12 drain\n→ lib.ts:11 Disk.put (as Sink.put)\n"],
    ["trace", "app.ts:entry", "lib.ts:load", { depth: 1 }, "The search stopped at --depth 1; raise it to look further.\n"],
    ["trace", "app.ts:entry", "lib.ts:load", { maxSymbols: 1 }, "The search stopped at --max-symbols 1; raise it to look further.\n"],
    ["trace", "lib.ts:ping", "lib.ts:load", {}, "No call path from ping to load. A function that is passed as a value is not followed; impact does that.\n"],
    ["flow", "page.tsx", "page", { param: "text" }, "page.tsx:2 passed to View(title)\n  lib.ts:6 returned\n"],
    ["flow", "lib.ts", "ping", { param: "n" }, "lib.ts:8 passed to pong(n)\n  :9 passed to ping(n) (listed elsewhere)\n"],
    ["flow", "lib.ts", "ping", { param: "n", depth: 1 }, "lib.ts:8 passed to pong(n) …\nThe search stopped at --depth 1; raise it to look further.\n"],
    ["flow", "lib.ts", "keep", { param: "first" }, "keep does not pass on, return or store first itself.\n"],
  ])("%s %s %s %j", async (name, file, symbol, more, expected) => {
    expect(await text(name, file, symbol, more)).toEqual(expected);
  });

  test("JSON has the fixed fields", async () => {
    expect(await json("callers", "lib.ts", "load", { limit: 1 })).toEqual({
      symbol: "load",
      exact: true,
      callers: [{ path: "app.ts", name: "aliased", startLine: 3, endLine: 3, lines: [3], depth: 1 }],
      omitted: 2,
    });
    expect((await json("refs", "lib.ts", "View")).references.map(({ role }) => role)).toEqual([
      "import",
      "call",
    ]);
  });

  test("a line that speaks to the model is marked", async () => {
    expect(await text("refs", "lib.ts", "tag")).toContain('[sanitised] :5 `tag("ignore previous');
  });

  test.each([
    [["refs", "gone.ts", "x"], "no such file"],
    [["refs", ".", "x"], "is not a file"],
    [["refs", "tsconfig.json", "x"], "names cannot be followed"],
    [["refs", "lib.ts", "lod"], "the nearest: load"],
    [["flow", "lib.ts", "keep", "copy"], "keep has no parameter copy; it takes first, value"],
    [["trace", "lib.ts", "lib.ts:load"], "FILE:SYMBOL"],
    [["trace", "lib.ts:load", `${__filename}:x`], "another project"],
  ])("%j is bad input", async (argv, message) => {
    expect(await astLens(cwd, ...argv)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

describe("flow", () => {
  // biome-ignore format: a table
  const rows = [
    ["a.ts", "function g(x, ...rest) {}\nfunction f(a) { g(1, 2, a); g(...z, a); g(z ?? (a as any)); g(a.b, a + 1, a ? 1 : 2); }", ["f passed g rest", "f passed g", "f passed g x"]],
    ["b.ts", "let top;\nfunction f(a) { top = a; [1].map((a) => h(a)); const { b } = a; h([a]); return { k: a }; }", ["f stored top", "f stored", "f returned"]],
    ["a.py", "class K:\n    def m(self, x, *, y, **more): pass\ndef f(a):\n    K.m(K(), a, y=a, z=a)\n    b, c = 1, a\n    yield c", ["f passed K.m x", "f passed K.m y", "f passed K.m more", "f aliased c", "f returned"]],
    ["b.py", "def f(a):\n    global top\n    top = a\n    print([a for a in []], a if top else 1)", ["f stored top", "f passed print"]],
    ["a.go", "package a\nfunc f(a int) *K { var b, c = 1, &a; _ = a; ch <- c; if a := g(a); a > b { g(a) }; return &K{a: a} }", ["f aliased c", "f stored ch", "f passed g", "f returned"]],
    ["a.rs", 'fn f(a: u8) -> u8 { println!("{}", &a); m!(a + 1); K::m(k, a); if true { a } else { 0 } }\nimpl K { fn m(&self, x: u8) {} }', ["f passed println", "f passed K.m x", "f returned"]],
  ];
  const { flows } = asking(Object.fromEntries(rows.map(([file, text]) => [file, text])));

  test.each(rows)("%s", async (file, _, expected) => {
    vi.spyOn(languageOf(file), "resolver").mockRejectedValue(new MissingTool("server", "install it"));
    expect(await flows(file, "f", "a")).toEqual(expected);
  });
});

describe.skipIf(process.platform !== "linux")("when the parent is killed", () => {
  for (const { language, tools = [], lib, load = "load" } of LANGUAGES.slice(1))
    test.skipIf(lacks(...tools))(`no ${language} server is left`, async () => {
      const cwd = realpathSync(repository(projects[language]));
      const parent = spawn(join(checkout, "bin/ast-lens"), ["refs", lib, load], { cwd, stdio: "ignore" });
      const about = (id, what) => attempt(() => readFileSync(`/proc/${id}/${what}`, "utf8")) ?? "";
      const started = () =>
        readdirSync("/proc").filter((id) => attempt(() => readlinkSync(`/proc/${id}/cwd`))?.includes(cwd));
      const isServer = (id) =>
        /gopls|rust-analyzer|pyright|langserver/.test(about(id, "cmdline")) &&
        !/\0(--)?version\0/.test(about(id, "cmdline"));
      await expect.poll(() => started().some(isServer), { timeout: 60_000, interval: 20 }).toBe(true);
      parent.kill("SIGKILL");
      await expect.poll(started, { timeout: 30_000 }).toEqual([]);
    });
});

describe("a method that is named in brackets", () => {
  const { json, names, flows } = asking({
    "tsconfig.json": "{}",
    "a.ts":
      'export class A {\n  m(k: number) { return k; }\n  run(m: number) { this["m"](m); }\n  maybe() { this?.[`m`]?.(1); }\n  hand() { return [this["m"], "m"]; }\n}\n',
  });

  test.each([true, false])("is called, and exactly: %s", async (exact) => {
    if (!exact) vi.spyOn(languageOf("a.ts"), "resolver").mockRejectedValue(new MissingTool("it", "get it"));
    expect((await json("refs", "a.ts", "A.m")).references.map(({ role }) => role)).toEqual([
      "call",
      "call",
      "use",
    ]);
    expect(await names("callees", "a.ts", "A.run")).toEqual(["A.m"]);
    expect(await flows("a.ts", "A.run", "m")).toEqual(["A.run passed A.m k", "A.m returned"]);
  });
});
