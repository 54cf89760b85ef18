import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { expectShortened, playBuilds } from "./shell-checks";
import { PLUGIN, withClient } from "./support";

it("shortens a command that succeeded, also one that the client saved, and cannot touch a failed one", () =>
  withClient({ plugin: undefined, permissions: { allow: ["Bash"] } }, async (box) => {
    const options = { cwd: box.project, env: { HOME: join(box.project, "../home"), PATH: "" } };
    const astLens = (...args) =>
      execFileSync(process.execPath, [join(PLUGIN, "bin/ast-lens"), ...args], options).toString();
    box.file("package.json", "{}");
    astLens("install", "--agent", "claude", "--compress-output");
    const { passed, failed, huge } = await playBuilds(box, (command) => ({
      name: "Bash",
      input: { command },
    }));
    await expectShortened(passed, 500, astLens);
    await expectShortened(huge, 3000, astLens);
    expect([passed.isError, failed.isError]).toEqual([false, true]);
    expect(failed.text).toMatch(/^Exit code 3\n.*compiled unit 200\n/s);
  }));
