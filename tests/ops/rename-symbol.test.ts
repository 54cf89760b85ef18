import { expect, test } from "vitest";
import { op, repository } from "../support/ops";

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
