import { expect, test } from "vitest";
import { leftovers } from "../../src/ops/leftovers";
import { workspaceOf } from "./planning";

test("a key of dict() is listed, and other keywords and values are not", async () => {
  const workspace = workspaceOf({ "a.py": "dict(rate=1)\nf(rate=1)\ndict(a=rate)\n" });
  expect(await leftovers(workspace, "rate", [], false)).toEqual([expect.stringMatching(/: a\.py:1$/)]);
});
