import { expect, it } from "vitest";
import { read, write } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectSpans, expectWholeText, withClient } from "./support";

const source = typescriptSource("ledger");

function readThenWrite(env) {
  return withClient({ env }, (box) =>
    box.play(function* () {
      const path = box.file("ledger.ts", source.text);
      return { first: yield read(path), written: yield write(path, "export {};\n") };
    }),
  );
}

it("prepend mode leaves the Read alone and adds the outline beside it", async () => {
  const { first, written } = await readThenWrite({ AST_LENS_HOOK: "prepend" });
  expectWholeText(first, source);
  expectSpans(first.notices, source);
  expect(written.isError, written.text).toBe(false);
});

it.each([
  ["AST_LENS_HOOK", "off"],
  ["BLACKRIM_DISABLE_OUTLINE_HOOK", "1"],
])("%s=%s gives the text and nothing else", async (name, value) => {
  const { first, written } = await readThenWrite({ [name]: value });
  expectWholeText(first, source);
  expect(first.notices).not.toContain("ledgerStep");
  expect(written.isError, written.text).toBe(false);
});
