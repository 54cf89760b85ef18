import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { bash, read } from "../clients/driver/claude-tools";
import { typescriptSource } from "../clients/sources";
import { expectOutline, expectWholeText, withClient } from "../clients/support";
import { copyCheckout } from "../package/checkout-copy";
import { scratchUser } from "../package/scratch-user";
import { project } from "../support/project";

const source = typescriptSource("ledger");
const install = (box, ...flags) => box.astLens("install", "--agent", "claude", ...flags);

it.each([[[]], [["--user"]]])(
  "after install %j, a Read gives an outline, and the skills' commands run",
  (flags) =>
    withClient({ hasPlugin: false, permissions: { allow: ["Bash"] } }, async (box) => {
      const path = box.file("ledger.ts", source.text);
      await install(box, ...flags);
      const [outline, shell] = await box.playCalls([read(path), bash("ast-lens outline ledger.ts")]);
      expectOutline(outline, source);
      expect(shell.text).toContain("# ledger.ts (");
      expect(JSON.stringify(box.traffic)).toMatch(/read-with-outline.*symbolic-edits/);
    }),
);

it.each(["replace", "prepend"])(
  "the plugin and an install in %s mode give one outline between them",
  (mode) =>
    withClient({}, async (box) => {
      await install(box, "--mode", mode);
      const { text, notices } = await box.playCall(read(box.file("ledger.ts", source.text)));
      expect((text + notices).match(/# ledger\.ts \(/g)).toHaveLength(1);
    }),
);

it("a marketplace copy is silent until it is set up", { timeout: 600_000 }, () =>
  withClient({ hasPlugin: false }, async (box) => {
    const market = join(project(), "market");
    copyCheckout(market);
    await box.run("claude", "plugin", "marketplace", "add", market);
    await box.run("claude", "plugin", "install", "ast-lens@ast-lens");
    const path = box.file("ledger.ts", source.text);
    const before = await box.playCall(read(path));
    expectWholeText(before, source);
    expect(before.notices).not.toMatch(/hook/i);

    const { plugins } = JSON.parse(
      readFileSync(join(box.home, ".claude/plugins/installed_plugins.json"), "utf8"),
    );
    const run = await scratchUser(box.home);
    // The client runs a marketplace that is a local folder in place, and any other from its copy.
    const copies = [market, plugins["ast-lens@ast-lens"][0].installPath];
    expect(copies.some((copy) => existsSync(join(copy, "dist")))).toBe(false);
    const report = await run(box.project, join(market, "bin/ast-lens"), "doctor", "--fix");
    expect(report).not.toContain("problem");
    expectOutline(await box.playCall(read(path)), source);
  }),
);
