// The hook's messages alone. tests/slow drives the real client.
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { answerHookEvent } from "../../src/agents/codex";
import { readEvents } from "../../src/agents/event-log";
import { longModule } from "../support/outlines";
import { checkout, project } from "../support/project";

const SOURCE = longModule(30);
const WINDOWS = `\ufeff${SOURCE.replaceAll("\n", "\r\n")}`;
const LINES = SOURCE.split(/(?<=\n)/);
const OUTLINE = /^The command succeeded\. This is an outline.*\n# .*\(360 LoC, 30 decls\)/;
let dir = "";
let calls = 0;
beforeEach(() => {
  dir = project({ "a.ts": SOURCE, "windows.ts": WINDOWS, "a.md": SOURCE });
});

async function send(name, fields) {
  const event = { hook_event_name: name, session_id: "s", cwd: dir, ...fields };
  const answer = await answerHookEvent(JSON.stringify(event), Date.now() + 60_000);
  const { reason, hookSpecificOutput } = JSON.parse(answer || "{}");
  return reason ?? hookSpecificOutput?.additionalContext;
}
const call = (command) => ({ tool_use_id: `id${calls++}`, tool_input: { command } });
const ran = (command, tool_response, fields = {}) =>
  send("PostToolUse", { ...call(command), tool_response, ...fields });
const PATCH = "*** Begin Patch\n*** Add File: new.ts\n+x\n*** Add File: a.ts\n+x\n*** End Patch";
const overwrite = () => send("PreToolUse", call(PATCH));
const numbered = (text) => text.replace(/.*\r?\n/g, (line) => `     1\t${line}`);
const cut = (head) =>
  `Warning: truncated output (original token count: 9)\nTotal output lines: 360\n\n${head}…9 tokens truncated…}\n`;

test.each([
  ["cat a.ts", SOURCE],
  ["cat a.ts", `a greeting from the profile\n${SOURCE}`],
  ["cat a.ts", cut(SOURCE.slice(0, 300))],
  ["nl -ba a.ts", numbered(SOURCE)],
  ["cat windows.ts", WINDOWS],
  ["cat windows.ts", cut(WINDOWS.slice(0, 300))],
  ["cat -n windows.ts", numbered(WINDOWS)],
])("%s gives an outline once to each agent (%#)", async (command, output) => {
  expect(await ran(command, output)).toMatch(OUTLINE);
  expect(await ran(command, output)).toBeUndefined();
  expect(await ran(command, output, { agent_id: "sub" })).toMatch(OUTLINE);
});

test.each([
  ["cat a.ts", "cat: a.ts: Permission denied\n"],
  ["cat a.ts", ""],
  ["cat a.ts", cut("another file\n")],
  ["cat gone.ts", SOURCE],
  ["cat a.md", SOURCE],
  ["cat a.ts && ls", SOURCE],
  ["sed -n '1,$p' a.ts", SOURCE],
  [undefined, SOURCE],
])("%s is left alone (%#)", async (command, output) => expect(await ran(command, output)).toBeUndefined());

test("an overwrite waits until every line was really printed", async () => {
  expect(await overwrite()).toBeUndefined();
  await ran("cat a.ts", SOURCE);
  await ran("cat a.ts", cut(`${LINES.slice(0, 10).join("")}  ret`));
  await ran("sed -n 11,360p a.ts", "sed: failed\n");
  expect(await overwrite()).toMatch(/^a\.ts: .*not L11–360.*sed -n/);
  await ran("sed -n 11,99p a.ts; tail -n +100 a.ts", LINES.slice(10).join(""));
  expect(await overwrite()).toBeUndefined();
  expect(
    readEvents()
      .map(({ action }) => action)
      .join(" "),
  ).toBe("passed replaced read-back passed denied read-back passed");
});

test("a file that the agent wrote is not outlined", async () => {
  await ran(PATCH, "Success");
  expect(await ran("cat a.ts", SOURCE)).toBeUndefined();
});

test("of two copies of the hook, one answers", async () => {
  const answers = await Promise.all([1, 2].map(() => ran("cat a.ts", SOURCE, { tool_use_id: "same" })));
  expect(answers.filter(Boolean)).toEqual([expect.stringMatching(OUTLINE)]);
});

test("an outline that the client would cut is not sent, and guards nothing", async () => {
  const source = longModule(400).replaceAll("step", "aRatherLongNameForAStep");
  dir = project({ "a.ts": source });
  expect(await ran("cat a.ts", source)).toBeUndefined();
  expect(await overwrite()).toBeUndefined();
});

test("compaction starts afresh, and a fork keeps the guard", async () => {
  await ran("cat a.ts", SOURCE);
  await send("SessionStart", { source: "compact" });
  expect(await ran("cat a.ts", SOURCE)).toMatch(OUTLINE);
  await send("SessionStart", { source: "fork", session_id: "fork" });
  expect(await send("PreToolUse", { ...call(PATCH), session_id: "fork" })).toContain("not L1–360");
});

test("a session is told where the command is, unless it is on PATH", async () => {
  vi.stubEnv("PATH", dir);
  expect(await send("SessionStart", { source: "startup" })).toContain(join(checkout, "bin/ast-lens"));
  vi.stubEnv("PATH", join(checkout, "bin"));
  expect(await send("SessionStart", { source: "startup" })).toBeUndefined();
});

test.each(["", "null", "{}", "[1"])("%j gets no answer", async (json) => {
  expect(await answerHookEvent(json, Infinity)).toBe("");
});
