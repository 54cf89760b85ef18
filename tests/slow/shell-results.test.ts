import { expect, test } from "vitest";
import { expectShortened, playBuilds } from "../clients/shell-checks";
import { longModule } from "../support/outlines";
import { openCodex, shell, trustHooks } from "./driver/codex";
import { openGemini } from "./driver/gemini";
import { openOpenCode } from "./driver/opencode";
import { openPi } from "./driver/pi";

async function shortenedBuilds(name, box, { shell, flags = [], prepare = () => {} }) {
  for (const scope of [[], ["--user"]])
    await box.astLens("install", "--agent", name, "--compress-output", ...scope);
  await prepare();
  const results = await playBuilds(box, shell, ...flags);
  await expectShortened(box, results.passed, 500);
  await expectShortened(box, results.failed, 500);
  await expectShortened(box, results.huge, 3000);
  expect(await box.astLens("stats")).toContain("(results: 3)");
  return results;
}
const bash = (command) => ({ name: "bash", input: { command, description: "Build" } });

test("Codex keeps the exit code, and cat still gives an outline", async () => {
  const box = await openCodex();
  const { passed, failed } = await shortenedBuilds("codex", box, {
    shell,
    flags: ["--sandbox=workspace-write"],
    prepare: () => trustHooks(box),
  });
  expect(passed.text).toMatch(/^Process exited with code 0\n/);
  expect(failed.text).toMatch(/^Process exited with code 3\n/);
  box.file("a.ts", longModule(30));
  const { text } = await box.playCall(shell("cat a.ts"));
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

test("OpenCode keeps the error state of a command that passed", async () => {
  const { passed } = await shortenedBuilds("opencode", await openOpenCode(), { shell: bash });
  expect(passed.isError).toBe(false);
});

test("Pi keeps the exit code and the error state", async () => {
  const { passed, failed } = await shortenedBuilds("pi", await openPi(), { shell: bash });
  expect([passed.isError, failed.isError]).toEqual([false, true]);
  expect(failed.text).toMatch(/\n\nCommand exited with code 3$/);
});
