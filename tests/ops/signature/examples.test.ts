import { expect, test } from "vitest";
import { op, repository } from "../../support/ops";

test("a call in a comment or in the docs is named, since it keeps its arguments", async () => {
  const dir = repository({
    "a.ts":
      "// pad() is short. Try:\n// pad(1, 'x')\nexport function pad(size: number, fill: string) {}\npad(2, 'y');\n",
    "README.md": "Call `pad(3, 'z')`, or read about pad.\n",
    "CHANGELOG.md": "Added `pad(size, fill)`.\n",
  });
  const { warnings } = await op(dir, ["change-signature", "a.ts", "pad", "fill, size"]);
  expect(warnings).toEqual([
    '"pad" keeps its old arguments in strings, comments or prose: README.md:1, a.ts:2',
  ]);
});
