import { expect, test } from "vitest";
import { execute, op, read, repository } from "../support/ops";
import { program } from "../support/program";
import { astLens } from "../support/project";

const files = {
  "tsconfig.json": "{}",
  "a.ts": '// scale it\nexport function scale(size: number) {\n  return ["scale", "rescale", size];\n}\n',
  "b.ts": "export const other = { scale: 1 };\n",
  "README.md": "Call scale with a size.\n",
};

test("the plan lists where the old name remains in strings, comments and prose", async () => {
  expect((await op(repository(files), ["rename-symbol", "a.ts", "scale", "grow"])).warnings).toEqual([
    '"scale" remains in strings, comments or prose: a.ts:1,3, README.md:1',
  ]);
});

test("many mentions in one file do not hide the next file", async () => {
  const dir = repository({ ...files, "a.ts": "// scale\n".repeat(40) + files["a.ts"] });
  expect((await op(dir, ["rename-symbol", "a.ts", "scale", "grow"])).warnings).toEqual([
    '"scale" remains in strings, comments or prose: a.ts:1,2,3,4,5,6,7,8,9,10 and 32 more, README.md:1',
  ]);
});

test("a parameter's name is not looked for in other files", async () => {
  expect(await op(repository(files), ["rename-symbol", "a.ts", "scale.size", "n"])).toMatchObject({
    files: ["a.ts"],
    warnings: [],
  });
});

test("the same name is nothing to change", async () => {
  expect(await op(repository(files), ["rename-symbol", "a.ts", "scale", "scale"])).toMatchObject({
    code: 0,
    files: [],
  });
});

test("--text takes comments and docs along, and a local's only in its own function", async () => {
  const dir = repository({
    ...files,
    "a.ts": `// size\n\n// A size.\nexport function f(size: 1) {}\n${files["a.ts"]}`,
  });
  await execute(dir, ["rename-symbol", "a.ts", "f.size", "n", "--text"]);
  const { warnings } = await execute(dir, ["rename-symbol", "a.ts", "scale", "grow", "--text"]);
  expect(warnings).toEqual(['"scale" remains in strings, comments or prose: a.ts:7']);
  expect(read(dir, "a.ts")).toMatch(/^\/\/ size\n\n\/\/ A n\.\n.*\n\/\/ grow it/);
  expect(read(dir, "README.md")).toBe("Call grow with a size.\n");
});

const namesakes = {
  "tsconfig.json": "{}",
  "src/a.ts": program`
    export class Till { tally() {} receipt() {} }
    export function check(till: any, ledger: any) {
      till.tally();
      ledger.tally();
    }
  `,
  "src/b.ts": "export class Ledger { tally() {} }\nexport class Twin { tally() {} }\n",
  "src/c.ts": "export class Twin { tally() {} }\n",
};
const tally = ["rename-symbol", "src/a.ts", "Till.tally", "count"];

test("unsure uses are listed with a command that settles them, from the current folder", async () => {
  const dir = repository(namesakes);
  const first = await astLens(`${dir}/src`, "op", "rename-symbol!", "a.ts", "Till.tally", "count", "--now");
  const command = "op 'rename-symbol!' a.ts Till.tally count --unsure include --skip a.ts:4 --now";
  expect([first.code, ...first.stderr.replaceAll("'", "").split("\n")]).toEqual([
    1,
    'refused: 2 lines may or may not mean "tally", so nothing was written',
    "a.ts:3: till.tally(); (a member of an untyped value)",
    "a.ts:4: ledger.tally(); (a member of an untyped value; probably not)",
    `Read them, then run: ast-lens ${command.replaceAll("'", "")}`,
  ]);
  expect(await astLens(`${dir}/src`, ...command.replaceAll("'", "").split(" "))).toMatchObject({ code: 0 });
  expect(read(dir, "src/a.ts")).toContain("till.count();\n  ledger.tally();");
});

test("a batch is told the arguments to add", async () => {
  const step = {
    op: "rename-symbol",
    args: { file: "src/a.ts", symbol: "Till.tally", new: "count", skip: ["src/a.ts:3"] },
  };
  const { stderr } = await op(repository(namesakes), ["batch"], JSON.stringify([step]));
  expect(stderr).toContain('{"unsure":"skip","include":[],"skip":["src/a.ts:3"]}');
});

test("--also finds a symbol in another file", async () => {
  const flags = ["--also", "Ledger.tally", "--also", "c.ts:Twin.tally", "--unsure", "skip"];
  expect((await op(repository(namesakes), [...tally, ...flags])).files).toEqual([
    "src/a.ts",
    "src/b.ts",
    "src/c.ts",
  ]);
});

test.each([
  [["--also", "Till.receipt"], 'is not named "tally"'],
  [["--also", "Twin.tally"], "declared in src/b.ts, src/c.ts"],
  [["--also", "Absent.tally"], "--also Absent.tally"],
  [["--skip", "src/a.ts:1"], 'holds no unsure "tally"'],
  [["--skip", "src/a.ts:3", "--include", "src/a.ts:3"], "both"],
])("%j is bad input", async (flags, message) => {
  expect(await op(repository(namesakes), [...tally, ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
