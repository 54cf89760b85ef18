import { expect, it } from "vitest";
import { astLens, project } from "../support/project";
import "./typescript-compiler";

const NEEDS_GLOBAL = "export async function* each() {}\n";

it.each([
  ["rejects a new", "export {};\n", 1],
  ["accepts an old", NEEDS_GLOBAL, 0],
])("the gate %s error that has no file", async (_, other, code) => {
  const dir = project({
    "tsconfig.json": '{"compilerOptions":{"lib":["es5"]}}',
    "a.ts": "export {};\n// spare\n",
    "b.ts": other,
  });
  const result = await astLens(dir, "op", "edit", "a.ts", "--old", "// spare", "--new", NEEDS_GLOBAL);
  expect([result.code, result.stdout.includes("TS2318")]).toEqual([code, code === 1]);
});
