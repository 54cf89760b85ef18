import { describe, expect, test } from "vitest";
import { execute, op, repository, snapshot } from "../support/ops";
import { astLens } from "../support/project";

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

test.each(["a.cobol", "run"])("%s is code with no checker, so it is not written", async (path) => {
  const dir = repository();
  expect(await execute(dir, ["write", path], "x")).toEqual({
    code: 4,
    stderr: expect.stringContaining("--check"),
  });
  expect(snapshot(dir)).toEqual({});
});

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

describe("the level", () => {
  const code = { op: "write", args: { file: "a.ts", body: "export const a = 1;\n" } };
  const levelOf = async (...steps) =>
    (await op(repository(), ["batch"], JSON.stringify(steps))).verdict.level;

  test("is not lowered by prose or data that changes with the code", async () => {
    const changelog = { op: "write", args: { file: "CHANGELOG.md", body: "New.\n" } };
    const data = { op: "write", args: { file: "ci.yml", body: "a: 1\n" } };
    expect([await levelOf(code, changelog, data), await levelOf(changelog)]).toEqual(["types", "text"]);
  });

  test("is that of the weakest code", async () => {
    expect(await levelOf(code, { op: "write", args: { file: "a.sh", body: "true\n" } })).toBe("syntax");
  });
});

test("an error is reported even where another file of the change has no checker", async () => {
  const steps = ["a.json", "a.cobol"].map((file) => ({ op: "write", args: { file, body: "{" } }));
  expect((await op(repository(), ["batch"], JSON.stringify(steps))).code).toBe(1);
});

test("the message of an error in an ignored file is not shown", async () => {
  const dir = repository({
    ".gitignore": "keys.ts",
    "tsconfig.json": "{}",
    "a.ts": "export type Key = string;\n",
    "keys.ts": 'import type { Key } from "./a.js";\nexport const key: Key = "made-up";\n',
  });
  const { verdict } = await op(dir, ["edit", "a.ts", "--old", "string", "--new", '"a"']);
  expect(verdict.errors).toMatchObject([
    { path: "keys.ts", line: 2, message: "(in a file that git ignores)" },
  ]);
});

test("JSON that already has a comment may get another", async () => {
  const dir = repository({ "app.json": '// one\n{"a": 1}' });
  expect((await op(dir, ["edit", "app.json", "--old", "1}", "--new", "1 /* two */}"])).code).toBe(0);
});

test.each(["testdata", "test/data", "src/test/resources"])(
  "a new file in %s may be broken on purpose, but a working one may not",
  async (folder) => {
    const dir = repository({ [`${folder}/good.json`]: "[1]" });
    expect(await op(dir, ["write", `${folder}/bad.json`], "[1")).toMatchObject({
      code: 0,
      warnings: [expect.stringContaining("invalid JSON")],
    });
    expect((await op(dir, ["edit", `${folder}/good.json`, "--old", "]", "--new", ""])).code).toBe(1);
  },
);
