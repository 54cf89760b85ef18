import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { copyCheckout } from "../package/checkout-copy";
import { scratchUser } from "../package/scratch-user";
import { project } from "../support/project";
import { read } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, PLUGIN, withClient } from "./support";

const source = typescriptSource("ledger");
const readOnce = (path) =>
  function* () {
    return yield read(path);
  };

function install(box, ...flags) {
  const argv = [join(PLUGIN, "bin/ast-lens"), "install", "--agent", "claude", ...flags];
  const env = { HOME: join(box.project, "../home"), PATH: "" };
  expect(spawnSync(process.execPath, argv, { cwd: box.project, env }).status).toBe(0);
}

it.each([[[]], [["--user"]]])(
  "after install %j, a Read gives an outline, and the skills' commands run",
  (flags) =>
    withClient({ plugin: undefined, permissions: { allow: ["Bash"] } }, async (box) => {
      box.file("package.json", "{}");
      const path = box.file("ledger.ts", source.text);
      install(box, ...flags);
      const [outline, shell] = await box.play(function* () {
        return [yield read(path), yield { name: "Bash", input: { command: "ast-lens outline ledger.ts" } }];
      });
      expectOutline(outline, source);
      expect(shell.text).toContain("# ledger.ts (");
      expect(JSON.stringify(box.traffic)).toMatch(/read-with-outline.*symbolic-edits/);
    }),
);

it.each(["replace", "prepend"])(
  "the plugin and an install in %s mode give one outline between them",
  (mode) =>
    withClient({}, async (box) => {
      box.file("package.json", "{}");
      install(box, "--mode", mode);
      const { text, notices } = await box.play(readOnce(box.file("ledger.ts", source.text)));
      expect((text + notices).match(/# ledger\.ts \(/g)).toHaveLength(1);
    }),
);

it("a marketplace copy is silent until it is set up", { timeout: 600_000 }, () =>
  withClient({ plugin: undefined }, async (box) => {
    const market = join(project(), "market");
    copyCheckout(market);
    await box.claude("plugin", "marketplace", "add", market);
    await box.claude("plugin", "install", "ast-lens@ast-lens");
    const path = box.file("ledger.ts", source.text);
    const before = await box.play(readOnce(path));
    expectWholeText(before, source);
    expect(before.notices).not.toMatch(/hook/i);

    const home = join(box.project, "../home");
    const { plugins } = JSON.parse(
      readFileSync(join(home, ".claude/plugins/installed_plugins.json"), "utf8"),
    );
    const run = await scratchUser(home);
    // The client runs a marketplace that is a local folder in place, and any other from its copy.
    const copies = [market, plugins["ast-lens@ast-lens"][0].installPath];
    expect(copies.some((copy) => existsSync(join(copy, "dist")))).toBe(false);
    const report = await run(box.project, join(market, "bin/ast-lens"), "doctor", "--fix");
    expect(report).not.toContain("problem");
    expectOutline(await box.play(readOnce(path)), source);
  }),
);
