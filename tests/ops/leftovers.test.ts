import { expect, test } from "vitest";
import { applyEdits } from "../../src/base/edits";
import { leftovers, leftoverWarnings } from "../../src/ops/leftovers";
import { editsAt } from "../../src/refactor/renaming";
import { program } from "../support/program";
import { unmarked } from "../support/renames";
import { workspaceOf } from "./planning";

test("a key of dict() is listed, and other keywords and values are not", async () => {
  const workspace = workspaceOf({ "a.py": "dict(rate=1)\nf(rate=1)\ndict(a=rate)\n" });
  const warnings = leftoverWarnings(workspace, "rate", await leftovers(workspace, "rate", new Map()));
  expect(warnings.join()).toMatch(/: a\.py:1$/);
});

test("comments, docs and test titles are prose, and values, addresses and history are not", async () => {
  const files = {
    "a.py": program`
      def rate():
          """The §rate, as at https://example.com/rate."""
          return "rate"  # §rate
      def test_rate_is_low(): ...
    `,
    "a.test.ts": 'it("§rate is low", () => log("rate"));\n',
    "other.ts": "// Another rate.\nconst rate = 1;\n",
    "docs/guide.md": "Call `§rate`.\n",
    "CHANGELOG.md": "Added rate.\n",
  };
  const workspace = workspaceOf(unmarked(files));
  const mentions = await leftovers(workspace, "rate", editsAt([{ path: "a.py", offset: 4 }], "rate", "levy"));
  const edits = editsAt(
    mentions.filter(({ isProse }) => isProse),
    "rate",
    "§rate",
  );
  const marked = Object.keys(files).map((path) => [
    path,
    applyEdits(workspace.read(path), edits.get(path) ?? []),
  ]);
  expect(Object.fromEntries(marked)).toEqual({ ...files, "a.py": files["a.py"].replace("test_", "test_§") });
});
