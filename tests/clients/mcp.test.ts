import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { checkout } from "../support/project";
import { typescriptSource } from "./sources";
import { expectSpans, withClient } from "./support";

const source = typescriptSource("ledger");
const tool = (name, input) => ({ name: `mcp__ast-lens__${name}`, input });

it("Claude Code reads, plans and executes through the server", async () => {
  await withClient({ hasPlugin: false }, async (box) => {
    await box.run("claude", "mcp", "add", "ast-lens", "--", join(checkout, "bin/ast-lens"), "mcp");
    box.file("ledger.ts", source.text);
    const path = box.file("a.ts", "export const a: number = 1;\n");
    box.file("../outside.ts", source.text);
    const edit = (text) => ({ op: "edit", args: { file: "a.ts", old: "1", new: text } });
    const seen = await box.play(
      function* () {
        const outline = yield tool("outline", { paths: ["ledger.ts"], budget: 0 });
        const outside = yield tool("outline", { paths: ["../outside.ts"] });
        const broken = yield tool("execute", edit('"x"'));
        const plan = yield tool("plan", edit("2"));
        const written = yield tool("execute", { ...edit("2"), token: /## Token\n(\w+)/.exec(plan.text)[1] });
        return { outline, outside, broken, written };
      },
      "--allowedTools",
      "mcp__ast-lens",
    );
    expectSpans(seen.outline.text, source);
    expect(seen.outside).toMatchObject({ isError: true, text: expect.stringContaining("lies outside") });
    expect(seen.broken).toMatchObject({ isError: true, text: expect.stringContaining("TS2322") });
    expect(seen.written).toMatchObject({ isError: false, text: expect.stringContaining("Wrote 1 file") });
    expect(readFileSync(path, "utf8")).toBe("export const a: number = 2;\n");
  });
});
