// The hook's messages alone. tests/clients drives the real client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { answerHookEvent } from "../../src/agents/claude";
import { longModule } from "../support/outlines";
import { astLens, checkout, project, spawnBuilt, writeFile } from "../support/project";

let dir = "";
let calls = 0;
beforeEach(() => {
  dir = project({
    "a.ts": longModule(30),
    "large.ts": longModule(200),
    "short.ts": longModule(2),
    "a.md": "# a\n".repeat(9000),
  });
});

const eventOf = (name, fields) =>
  JSON.stringify({ hook_event_name: name, session_id: "s", cwd: dir, ...fields });
async function send(name, fields, deadline = Date.now() + 60_000) {
  const answer = await answerHookEvent(eventOf(name, fields), deadline);
  return answer ? JSON.parse(answer).hookSpecificOutput : undefined;
}
const call = (tool, file, input = {}) => ({
  tool_name: tool,
  tool_use_id: `id${calls++}`,
  tool_input: { file_path: join(dir, file), ...input },
});

function responseTo({ file_path, offset = 1, limit = Infinity }) {
  const lines = readFileSync(file_path, "utf8")
    .split("\n")
    .slice(offset - 1, offset - 1 + limit);
  return {
    type: "text",
    file: { filePath: file_path, content: lines.join("\n"), startLine: offset, numLines: lines.length },
  };
}

/** Plays the client's part in one Read. `between` runs after PreToolUse. */
async function read(file, input, { between, response, ...fields } = {}) {
  const event = { ...call("Read", file, input), ...fields };
  const pre = await send("PreToolUse", event);
  between?.();
  const tool_input = pre?.updatedInput ?? event.tool_input;
  const post = await send("PostToolUse", {
    ...event,
    tool_input,
    tool_response: response ?? responseTo(tool_input),
  });
  return { pre, post, text: post?.updatedToolOutput?.file.content };
}
const write = (file) => send("PreToolUse", call("Write", file));

test("the first whole Read is replaced, with nothing said before it, and the second is not", async () => {
  const { pre, text } = await read("a.ts");
  expect(pre).toBeUndefined();
  expect(text).toMatch(/^This is an outline.*\n# a\.ts \(360 LoC, 30 decls\)/);
  expect(await read("a.ts")).toEqual({});
  expect((await read("a.ts", {}, { agent_id: "sub" })).text).toBe(text);
  expect((await read("a.ts", {}, { session_id: "other" })).text).toBe(text);
  await send("SessionStart", { source: "compact" });
  expect((await read("a.ts")).text).toBe(text);
});

test.each([
  ["short.ts", {}],
  ["a.md", {}],
  ["a.ts", { offset: 5 }],
  ["a.ts", { limit: 1 }],
  ["a.ts", { offset: 1, limit: 1 }],
  ["large.ts", { allow_large: true }],
])("%s %j is untouched", async (file, input) => {
  expect(await read(file, input)).toEqual({});
});

test.each([
  ["AST_LENS_HOOK", "off"],
  ["BLACKRIM_DISABLE_OUTLINE_HOOK", "1"],
  ["AST_LENS_MIN_SAVING", "90000"],
  ["AST_LENS_STATE_DIR", "/dev/null/state"],
])("%s=%s leaves even a large file alone", async (name, value) => {
  vi.stubEnv(name, value);
  expect(await read("large.ts")).toEqual({});
});

test("past the deadline nothing is prepared", async () => {
  expect(await send("PreToolUse", call("Read", "large.ts"), 0)).toBeUndefined();
});

test("a refused Read does not use up the outline", async () => {
  await send("PreToolUse", call("Read", "a.ts"));
  expect(await write("a.ts")).toBeUndefined();
  expect((await read("a.ts")).text).toContain("outline");
});

test("a file that the agent wrote is not replaced", async () => {
  await send("PostToolUse", call("Write", "a.ts"));
  expect(await read("a.ts")).toEqual({});
});

test("two copies of the hook give one answer, counted once", async () => {
  const twice = { tool_use_id: "same" };
  const event = { ...call("Read", "large.ts"), ...twice };
  const [first, second] = [await send("PreToolUse", event), await send("PreToolUse", event)];
  expect(second).toEqual(first);
  const after = { ...event, tool_input: first.updatedInput, tool_response: responseTo(first.updatedInput) };
  const answers = [await send("PostToolUse", after), await send("PostToolUse", after)];
  expect(answers[0].updatedToolOutput.file.content).toContain("step199");
  expect(answers[1]).toEqual(answers[0]);
  expect(JSON.parse((await astLens(dir, "stats", "--format", "json")).stdout).replaced).toBe(1);
});

test.each([
  ["the state is lost", () => rmSync(process.env.AST_LENS_STATE_DIR, { recursive: true })],
  ["the file changes", () => writeFileSync(join(dir, "large.ts"), longModule(201))],
])("a limited Read is explained when %s", async (_name, between) => {
  const { pre, post, text } = await read("large.ts", {}, { between });
  expect(pre).toEqual({
    hookEventName: "PreToolUse",
    updatedInput: { file_path: join(dir, "large.ts"), offset: 1, limit: 1 },
  });
  expect([text, post.additionalContext]).toEqual([
    undefined,
    expect.stringContaining("could not deliver the outline"),
  ]);
});

test("an outline corrects the client's notice of a partial view", async () => {
  const response = {
    type: "text",
    file: { content: "", startLine: 1, numLines: 9, truncatedByTokenCap: true },
  };
  expect((await read("a.ts", {}, { response })).text).toContain("covers the whole file");
});

test("after an outline, 'unchanged' becomes the text", async () => {
  const response = { type: "file_unchanged" };
  expect(await read("short.ts", {}, { response })).toEqual({});
  await read("a.ts");
  expect((await read("a.ts", {}, { response })).text).toBe(longModule(30));
  expect(await write("a.ts")).toBeUndefined();
});

test("Write is denied, under any of the file's names, until every line was received", async () => {
  symlinkSync("a.ts", join(dir, "link.ts"));
  await read("a.ts");
  await read("a.ts", { offset: 10, limit: 300 });
  expect(await write("link.ts")).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("L1–9, L310–360"),
  });
  await read("a.ts", { limit: 9 });
  expect((await write("a.ts")).permissionDecision).toBe("deny");
  await read("a.ts", { offset: 310 });
  expect(await write("a.ts")).toBeUndefined();
});

describe("prepend", () => {
  beforeEach(() => vi.stubEnv("AST_LENS_HOOK", "prepend"));

  test("adds signatures alone, once, and leaves the Read as it is", async () => {
    writeFileSync(join(dir, "a.ts"), `// Private notes\n\nimport "secret-module"\n${longModule(30)}`);
    const { pre, post } = await read("a.ts", {}, { tool_use_id: "same" });
    expect(pre.additionalContext).toContain("step29");
    expect(pre.additionalContext).not.toMatch(/Private notes|secret-module/);
    expect([pre.updatedInput, post]).toEqual([undefined, undefined]);
    expect(await read("a.ts", {}, { tool_use_id: "same" })).toEqual({});
  });

  test("says nothing of a symlink or a file outside the project", async () => {
    const outside = project({ "b.ts": longModule(30) });
    symlinkSync(outside, join(dir, "linked"));
    symlinkSync("a.ts", join(dir, "link.ts"));
    for (const file of ["link.ts", "linked/b.ts", `../${outside.split("/").at(-1)}/b.ts`])
      expect(await read(file)).toEqual({});
  });
});

test("stats nets off the outlines and what was read back, from a log with no file text", async () => {
  expect((await astLens(dir, "stats")).stdout).toContain("no events");
  await read("a.ts");
  const report = async () => JSON.parse((await astLens(dir, "stats", "--format", "json")).stdout);
  const saved = (await report()).netTokens;
  expect(saved).toBeGreaterThan(4000);
  expect((await astLens(dir, "stats")).stdout).toContain(`Net saving: ${saved}`);
  await read("a.ts");
  expect((await report()).netTokens).toBe(-(await report()).outlineTokens);
  expect(readFileSync(join(process.env.AST_LENS_STATE_DIR, "events.jsonl"), "utf8")).not.toContain("step");
});

describe("the script", () => {
  test.each([
    "",
    "garbage",
    "null",
    "[]",
    '{"hook_event_name":"PreToolUse","session_id":"s","tool_input":{"file_path":5}}',
  ])("is silent on %j", async (input) => {
    expect(await answerHookEvent(input, Infinity)).toBe("");
    expect(spawnBuilt("hooks/outline-on-read.sh", [], { input })).toEqual({
      stdout: "",
      stderr: "",
      code: 0,
    });
  });

  test("is silent without Node", () => {
    expect(spawnBuilt("hooks/outline-on-read.sh", [], { input: "{}", env: { PATH: dir } })).toEqual({
      stdout: "",
      stderr: "",
      code: 0,
    });
  });

  test("gives up on a stdin that never ends", async () => {
    expect(await once(spawn(join(checkout, "hooks/outline-on-read.sh")), "exit")).toEqual([0, null]);
  });
});

describe("beside another hook", () => {
  const after = (matcher, hook = {}) =>
    JSON.stringify({
      hooks: { PostToolUse: [{ matcher, hooks: [{ type: "command", command: "redact", ...hook }] }] },
    });
  const plugin = (isEnabled) => ({
    "user/settings.json": JSON.stringify({ enabledPlugins: { "p@m": isEnabled } }),
    "user/plugins/installed_plugins.json": JSON.stringify({ plugins: { "p@m": [{ installPath: "DIR/p" }] } }),
    "p/hooks/hooks.json": after("Read"),
  });
  async function isOutlined(files) {
    vi.stubEnv("CLAUDE_CONFIG_DIR", join(dir, "user"));
    for (const [path, text] of Object.entries(files)) writeFile(join(dir, path), text.replace("DIR", dir));
    const event = call("Read", "a.ts");
    await send("PreToolUse", event);
    return (
      (await send("PostToolUse", { ...event, tool_response: responseTo(event.tool_input) })) !== undefined
    );
  }

  test.each([
    ["of the project, after a Read", { ".claude/settings.local.json": after("Grep|Read") }, false],
    ["of the user, after every tool", { "user/settings.json": after("*") }, false],
    ["of a plugin", plugin(true), false],
    ["of a plugin that is off", plugin(false), true],
    ["after other tools", { ".claude/settings.json": after("Edit|NotebookRead") }, true],
    ["that runs in the background", { ".claude/settings.json": after("Read", { async: true }) }, true],
  ])("%s: a Read is replaced only if that cannot redact it", async (_name, files, expected) => {
    expect(await isOutlined(files)).toBe(expected);
  });

  test("the user can ask for outlines all the same", async () => {
    vi.stubEnv("AST_LENS_HOOK", "replace");
    expect(await isOutlined({ ".claude/settings.json": after("Read") })).toBe(true);
  });
});
