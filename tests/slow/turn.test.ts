import { test } from "vitest";
import { expectTurnsJudged } from "../clients/turn-checks";
import { openCodex, shell, trustHooks } from "./driver/codex";
import { openGemini } from "./driver/gemini";
import { openPi } from "./driver/pi";

test("Codex is sent back by the errors that its turn added", async () => {
  const box = await openCodex();
  await box.astLens("install", "--agent", "codex");
  await trustHooks(box);
  const patch = (from, to) =>
    `*** Begin Patch\n*** Update File: cart.ts\n-export function ${from} {}\n+export function ${to} {}\n*** End Patch\n`;
  await expectTurnsJudged(box, {
    edit: (_, from, to) => [{ name: "apply_patch", input: { freeform: patch(from, to) } }],
    shell,
    flags: ["--sandbox=workspace-write"],
  });
});

test("Gemini CLI is sent back by the errors that its turn added", async () => {
  const box = await openGemini();
  await box.astLens("install", "--agent", "gemini");
  await expectTurnsJudged(box, {
    edit: (file_path, old_string, new_string) => [
      { name: "replace", input: { file_path, old_string, new_string, instruction: "Add the tax." } },
    ],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    flags: ["--approval-mode=yolo"],
  });
});

test("Pi is sent back by the errors that its turn added", async () => {
  const box = await openPi();
  await box.astLens("install", "--agent", "pi", "--user");
  await expectTurnsJudged(box, {
    edit: (path, oldText, newText) => [{ name: "edit", input: { path, edits: [{ oldText, newText }] } }],
    shell: (command) => ({ name: "bash", input: { command } }),
  });
});
