import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { execute, op, repository, snapshot } from "../support/ops";
import { astLens, project } from "../support/project";

test.each([
  ["a.json", '{"a": [1]}', "syntax", 0],
  ["a.json", '{"a": 1 /* no */}', "syntax", 1],
  ["a.json", "", "syntax", 1],
  [".vscode/settings.json", '{"a": 1, /* yes */}', "syntax", 0],
  ["a.yml", "a: &x 1\nb: *x\n---\nc: !Ref d\n", "syntax", 0],
  ["a.yml", "a: 1\na: 2\n", "syntax", 1],
  ["a.yaml", "a: *gone\n", "syntax", 1],
  ["a.toml", "a = 1", "syntax", 0],
  ["a.toml", "a = ", "syntax", 1],
  ["README", "}{", "text", 0],
  [".gitignore", "x", "text", 0],
])("%s holding %j", async (path, text, level, code) => {
  expect(await op(repository(), ["write", path], text)).toMatchObject({ code, verdict: { level } });
});

test.each(["a.cobol", "run", "CMakeLists.txt"])(
  "%s is code with no checker, so it is not written",
  async (path) => {
    const dir = repository();
    expect(await execute(dir, ["write", path], "x")).toEqual({
      code: 4,
      stderr: expect.stringContaining("--check"),
    });
    expect(snapshot(dir)).toEqual({});
  },
);

describe("errors that were there before", () => {
  const a = 'export const a: number = "a";\n';
  const files = {
    "tsconfig.json": "{}",
    "a.ts": `${a}\nexport function f() {\n  const n: number = "n";\n  return n;\n}\n\nexport const z: number = 1;\n`,
  };
  const edit = (old, replacement) => ({ op: "edit", args: { file: "a.ts", old, new: replacement } });

  test.each([
    ["lines are added above them", [edit(a, `// one\n// two\n${a}`)], []],
    [
      "they are in replaced text",
      [
        {
          op: "replace-symbol",
          args: {
            file: "a.ts",
            symbol: "f",
            body: 'export function f() {\n  f();\n  let n: number = "n";\n  return n;\n}',
          },
        },
      ],
      [],
    ],
    ["their symbol is renamed", [{ op: "rename-symbol", args: { file: "a.ts", symbol: "a", new: "b" } }], []],
    ["one is fixed and the same error is made elsewhere", [edit('"a"', "0"), edit("= 1", '= "z"')], [8]],
    ["one is copied", [edit("  return n;", '  const m: number = "n";\n  return n;')], [5]],
  ])("when %s", async (_name, steps, lines) => {
    const { verdict } = await op(repository(files), ["batch"], JSON.stringify(steps));
    expect(verdict.errors.map(({ line }) => line)).toEqual(lines);
  });

  test("ast-lens check lists them", async () => {
    const dir = repository({ ...files, "data/ok.json": "1", "notes/a.md": "" });
    expect(await astLens(dir, "check", "--limit", "1")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^- a\.ts:1:14 .*\n- 1 more.*\n2 errors in 3 files/),
    });
    expect(JSON.parse((await astLens(dir, "check", "data", "--format", "json")).stdout)).toEqual({
      files: 1,
      errors: [],
      warnings: [],
    });
    expect([(await astLens(dir, "check", "notes")).code, (await astLens(dir, "check", "gone")).code]).toEqual(
      [4, 2],
    );
  });
});

test("a rejection in another file suggests batch", async () => {
  const dir = repository({
    "tsconfig.json": "{}",
    "a.ts": "export function f(a: 1) {}\n",
    "b.ts": 'import { f } from "./a.js";\nf(1);\n',
  });
  expect((await astLens(dir, "op", "edit", "a.ts", "--old", "a: 1", "--new", "")).stdout).toMatch(
    /b\.ts:2:3.*op batch/s,
  );
});

describe("--check", () => {
  const change = ["edit", "pkg/a.cobol", "--old", "old", "--new", "new"];

  test("runs only when executing, in a copy whose links lead to the changed files", async () => {
    const dir = repository({ "pkg/a.cobol": "old", "node_modules/x": "" });
    symlinkSync(join(dir, "pkg"), join(dir, "node_modules/pkg"));
    vi.stubEnv("RAN", join(project(), "ran"));
    vi.stubEnv("AST_LENS_CHECK", 'touch "$RAN" litter && grep -q new node_modules/pkg/a.cobol');
    expect(await op(dir, change)).toMatchObject({
      code: 0,
      verdict: { level: "command" },
      warnings: [expect.stringContaining("has not run")],
    });
    expect(existsSync(process.env.RAN)).toBe(false);
    expect((await execute(dir, change)).written).toBe(true);
    expect([existsSync(process.env.RAN), existsSync(join(dir, "litter"))]).toEqual([true, false]);
  });

  test.each([
    ["echo boom; exit 3", /exited with 3\nboom/],
    ["sleep 60", /timed out/],
  ])("%s rejects", async (command, message) => {
    vi.stubEnv("AST_LENS_TIMEOUT", "3");
    const dir = repository({ "pkg/a.cobol": "old" });
    expect(await astLens(dir, "op", "edit!", ...change.slice(1), "--now", "--check", command)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(message),
    });
    expect(snapshot(dir)).toEqual({ "pkg/a.cobol": "old" });
  });
});
