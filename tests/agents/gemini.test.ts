// The hook's messages alone. tests/slow drives the real client.
import { beforeEach, expect, test, vi } from "vitest";
import { answerHookEvent } from "../../src/agents/gemini";
import { longModule } from "../support/outlines";
import { project } from "../support/project";

const SOURCE = longModule(30);
const OUTLINE = {
  decision: "block",
  reason: expect.stringMatching(/^The read succeeded.*\n# a\.ts \(360 LoC/),
};
let dir = "";
let time = 0;
beforeEach(() => {
  dir = project({ "a.ts": SOURCE, "a.md": SOURCE });
});

async function send(name, fields = {}) {
  const event = { hook_event_name: name, session_id: "s", cwd: dir, timestamp: time++, ...fields };
  return JSON.parse((await answerHookEvent(JSON.stringify(event), Date.now() + 60_000)) || "null");
}
const read = (llmContent, input = {}, error = undefined) =>
  send("AfterTool", {
    tool_name: "read_file",
    tool_input: { file_path: "a.ts", ...input },
    tool_response: { llmContent, error },
  });
const write = (name = "BeforeTool") =>
  send(name, { tool_name: "write_file", tool_input: { file_path: "a.ts" } });
const readRange = (from, to) =>
  read(
    `\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines ${from}-${to} of 361 total lines.\nAction: Read on.\n\n--- FILE CONTENT (truncated) ---\n${SOURCE.split(
      "\n",
    )
      .slice(from - 1, to)
      .join("\n")}`,
    { start_line: from, end_line: to },
  );

test("the first whole read is replaced, and keeps the folder's context", async () => {
  const context = "\n\n--- Newly Discovered Project Context ---\nMind the gap.\n--- End Project Context ---";
  const answer = await read(SOURCE + context);
  expect(answer).toEqual(OUTLINE);
  expect(answer.reason.endsWith(context)).toBe(true);
  expect(await read(SOURCE)).toBeNull();
  expect(await write()).toBeNull();
});

test.each([
  ["a failed read", () => read(SOURCE, {}, { message: "no" })],
  ["a result that is not text", () => read([{ inlineData: {} }])],
  ["another file's text", () => read("export {};\n")],
  ["prose", () => read(SOURCE, { file_path: "a.md" })],
  ["a range", () => readRange(1, 100)],
  ["another event", () => send("AfterAgent")],
])("%s is left alone, and does not use up the outline", async (_, act) => {
  expect(await act()).toBeNull();
  expect(await read(SOURCE)).toEqual(OUTLINE);
});

test("a write waits for every line", async () => {
  await read(SOURCE);
  await readRange(5, 100);
  expect((await write()).reason).toMatch(/not L1–4, L101–360.*start_line/);
  await readRange(1, 4);
  await readRange(101, 360);
  expect(await write()).toBeNull();
});

test("lines that the client will cut off do not count as received", async () => {
  const wide = SOURCE.replaceAll(";\n", `; // ${"wide ".repeat(60)}\n`);
  dir = project({ "a.ts": wide });
  await read(wide);
  await read(wide);
  const firstUnseen = wide.slice(0, 63 * 1024).split("\n").length;
  expect((await write()).reason).toContain(`not L${firstUnseen}–360`);
});

test("a file that the agent wrote is not outlined", async () => {
  await write("AfterTool");
  expect(await read(SOURCE)).toBeNull();
});

test("the prepend mode adds the outline beside the text", async () => {
  vi.stubEnv("AST_LENS_HOOK", "prepend");
  expect((await read(SOURCE)).hookSpecificOutput.additionalContext).toContain(
    "step29(amount, rate) L349–360",
  );
});

test("a session is told where the command is", async () => {
  vi.stubEnv("PATH", dir);
  expect((await send("SessionStart")).hookSpecificOutput.additionalContext).toContain("bin/ast-lens");
});
