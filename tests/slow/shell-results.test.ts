// install --compress-output in the real clients, each with two copies of the hook.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectShortened, playBuilds } from "../clients/shell-checks";
import { longModule } from "../support/outlines";
import { checkout } from "../support/project";
import { openCodex, trustHooks } from "./driver/codex";
import { openGemini } from "./driver/gemini";
import { openOpenCode, preventPackageInstall } from "./driver/opencode";
import { openPi } from "./driver/pi";

async function shortenedBuilds(name, box, { shell, flags = [], prepare = () => {} }) {
  onTestFinished(box.close);
  const astLens = (...args) => box.run(join(checkout, "bin/ast-lens"), ...args);
  for (const scope of [[], ["--user"]])
    await astLens("install", "--agent", name, "--compress-output", ...scope);
  await prepare();
  const results = await playBuilds(box, shell, ...flags);
  await expectShortened(results.passed, 500, astLens);
  await expectShortened(results.failed, 500, astLens);
  await expectShortened(results.huge, 3000, astLens);
  expect(await astLens("stats")).toContain("(results: 3)");
  return results;
}
const bash = (command) => ({ name: "bash", input: { command, description: "Build" } });

test("Codex keeps the exit code, and cat still gives an outline", async () => {
  const box = await openCodex();
  const shell = (cmd) => ({ name: "exec_command", input: { cmd } });
  const { passed, failed } = await shortenedBuilds("codex", box, {
    shell,
    flags: ["--sandbox=workspace-write"],
    prepare: () => trustHooks(box),
  });
  expect(passed.text).toMatch(/^Process exited with code 0\n/);
  expect(failed.text).toMatch(/^Process exited with code 3\n/);
  box.file("a.ts", longModule(30));
  const { text } = await box.play(function* () {
    return yield shell("cat a.ts");
  });
  expect(text).toContain("# a.ts (360 LoC, 30 decls)");
  expect(text).not.toContain("ast-lens log");
});

test("Gemini CLI keeps the exit code, and the output stays marked as untrusted", async () => {
  const { passed, failed } = await shortenedBuilds("gemini", await openGemini(), {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    flags: ["--yolo"],
  });
  expect(passed.text).toMatch(/^The command succeeded\.\n<untrusted_context>\n/);
  expect(failed.text).toMatch(/^The command failed\..*\nExit Code: 3\n.*<\/untrusted_context>$/s);
});

test("OpenCode", async () => {
  const box = await openOpenCode();
  preventPackageInstall(join(box.project, ".opencode"));
  const { passed } = await shortenedBuilds("opencode", box, { shell: bash });
  expect(passed.isError).toBe(false);
});

test("Pi keeps the exit code and the error state", async () => {
  const { passed, failed } = await shortenedBuilds("pi", await openPi(), { shell: bash });
  expect([passed.isError, failed.isError]).toEqual([false, true]);
  expect(failed.text).toMatch(/\n\nCommand exited with code 3$/);
});
