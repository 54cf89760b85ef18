import { describe, expect, test } from "vitest";
import { mermaid } from "../../src/navigate/mermaid";
import { repository } from "../support/ops";
import { program } from "../support/program";
import { astLens } from "../support/project";
import { asking } from "./graph-projects";

const { cwd, json, text } = asking({
  "tsconfig.json": "{}",
  "a.ts": program`
    export function main() { serve(); }
    function serve() {
      cached();
      fetched();
      slow();
    }
    function cached() { save(); serve(); }
    function fetched() { parse(); }
    function parse() { save(); }
    function slow() { slower(); }
    function slower() { slowest(); }
    function slowest() { fetched(); }
    export function save() {}
  `,
  "b.ts": program`
    import { save } from "./a";
    export class Store { put() {} }
    export class Disk extends Store { put() { save(); } }
    export class Cache extends Store { put() { super.put(); } }
    export function write(store: Store) { store.put(); }
  `,
});

describe("trace", () => {
  test("prints of another path only its detour, and leaves out loops and far longer ones", async () => {
    expect(await text("trace", "a.ts:main", "a.ts:save")).toBe(program`
      a.ts:1 main
      → a.ts:3 serve
      → a.ts:7 cached
      → a.ts:13 save
      Other paths:
        :4 serve → a.ts:8 fetched → a.ts:9 parse → save
    `);
  });

  test("JSON has each path whole", async () => {
    const { alternatives } = await json("trace", "a.ts:main", "a.ts:save");
    expect(alternatives.map((path) => path.map(({ name }) => name))).toEqual([
      ["main", "serve", "fetched", "parse", "save"],
    ]);
  });

  test("looks for no longer path when one is asked for", async () => {
    expect(await json("trace", "a.ts:main", "a.ts:save", { limit: 1 })).toMatchObject({
      alternatives: [],
      omitted: 0,
    });
  });

  test("says when a bound may hide other paths", async () => {
    const cut = await json("trace", "a.ts:main", "a.ts:save", { maxSymbols: 3 });
    expect([cut.path.length, cut.stoppedAt, cut.alternativesStoppedAt]).toEqual([4, undefined, "maxSymbols"]);
  });

  test("a call may run an override, but not one on super", async () => {
    expect(await text("trace", "b.ts:write", "a.ts:save")).toContain("→ b.ts:3 Disk.put (as Store.put)\n");
    expect((await json("trace", "b.ts:Cache.put", "a.ts:save")).path).toEqual([]);
  });
});

describe("--format mermaid", () => {
  const draw = (dir, ...argv) => astLens(dir, ...argv, "--format", "mermaid");

  test("draws a trace", async () => {
    expect((await draw(cwd, "trace", "b.ts:write", "a.ts:save")).stdout).toBe(program`
      flowchart TD
      n0["write<br>b.ts:5"]
      n1["Disk.put<br>b.ts:3"]
      n2["save<br>a.ts:13"]
      n0 -.->|"Store.put"| n1
      n1 --> n2
    `);
  });

  test("draws the two ends where there is no path, and says so beside the diagram", async () => {
    expect(await draw(cwd, "trace", "a.ts:save", "a.ts:main")).toMatchObject({
      stdout: 'flowchart TD\nn0["save<br>a.ts:13"]\nn1["main<br>a.ts:1"]\n',
      stderr: expect.stringMatching(/^No call path/),
    });
  });

  test("draws an impact", async () => {
    expect((await draw(cwd, "impact", "b.ts", "Store.put")).stdout).toBe(program`
      flowchart TD
      n0["Store.put<br>b.ts:2"]
      n1["Disk.put<br>b.ts:3"]
      n2["Cache.put<br>b.ts:4"]
      n3["write<br>b.ts:5"]
      n1 -.-> n0
      n2 -.-> n0
      n2 --> n0
      n3 --> n2
      n3 --> n0
    `);
  });

  test("draws import cycles", async () => {
    const dir = repository({
      "a.py": "import b\n",
      "b.py": "\nimport a\n",
      "c.py": "import d\n",
      "d.py": "import c\n",
    });
    const { stdout, stderr } = await draw(dir, "inspect", "--limit", "1");
    expect(stdout).toBe('flowchart TD\nn0["a.py"]\nn1["b.py"]\nn0 -->|"line 1"| n1\nn1 -->|"line 2"| n0\n');
    expect(stderr).toContain("1 more");
    expect((await draw(cwd, "inspect")).stderr).toBe("No import cycles.");
  });

  test.each([
    [["inspect", "--only", "dead"], "draws only import cycles"],
    [["refs", "a.ts", "save"], "must be md or json"],
  ])("%j cannot be drawn", async (argv, message) => {
    expect(await draw(cwd, ...argv)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test.each([
    ['a"] --> b["', "a#34;#93; --#62; b#91;#34;"],
    ["<b>`x`</b>", "#60;b#62;#96;x#96;#60;/b#62;"],
    ["Box.__init__", "Box.#95;#95;init#95;#95;"],
    ["1. direction LR", "1#46; direction#32;LR"],
    ["fa:fa-car %% #35;", "fa#58;#8288;fa-car #37;#37; #35;35#59;"],
    ["$$x$$", "#36;#8288;#36;x#36;#8288;#36;"],
    ["größe_中", "größe_中"],
  ])("the name %s stays text", (name, label) => {
    expect(mermaid({ boxes: [{ name, path: "a" }], arrows: [] }, [])).toBe(
      `flowchart TD\nn0["${label}<br>a"]\n`,
    );
  });
});
