// OpenCode and Pi. tests/slow drives the real clients, whose results these imitate.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import * as opencode from "../../src/agents/opencode";
import * as pi from "../../src/agents/pi";
import { read } from "../support/ops";
import { longModule } from "../support/outlines";
import { astLens, project } from "../support/project";

const LONG = longModule(30);
const OUTLINE = /^This is an outline.*offset and limit.*step29.*L349–360/s;

const CLIENTS = {
  opencode: {
    adapter: opencode,
    base: (directory, sessionID) => ({ directory, sessionID }),
    read(filePath, lines, range, appendix = "") {
      const numbered = lines.map((line, i) => `${i + (range.offset ?? 1)}: ${line.replace(/\r$/, "")}`);
      const output = `<path>/p</path>\n<type>file</type>\n<content>\n${numbered.join("\n")}\n\n(Showing lines)\n</content>${appendix}`;
      return { type: "tool.execute.after", tool: "read", args: { filePath, ...range }, output };
    },
    beforeWrite: (filePath) => ({ type: "tool.execute.before", tool: "write", args: { filePath } }),
    afterWrite: (filePath) => ({ type: "tool.execute.after", tool: "write", args: { filePath } }),
    compaction: { type: "session.compacted" },
    fork: { type: "session.created", title: "Ledger (fork #2)" },
  },
  pi: {
    adapter: pi,
    base: (cwd, sessionId) => ({ cwd, sessionId }),
    read(path, lines, range) {
      const footer = range.limit ? "\n\n[9 more lines in file. Use offset=9 to continue.]" : "";
      const content = [{ text: lines.join("\n") + footer }];
      return { type: "tool_result", toolName: "read", input: { path, ...range }, content };
    },
    beforeWrite: (path) => ({ type: "tool_call", toolName: "write", input: { path } }),
    afterWrite: (path) => ({ type: "tool_result", toolName: "write", input: { path } }),
    compaction: { type: "session_compact" },
    fork: { type: "session_start", isFork: true },
  },
};

function session(client, dir = project({ "a.ts": LONG }), id = "one") {
  const send = async (event) => {
    const json = JSON.stringify({ ...client.base(dir, id), ...event });
    return JSON.parse((await client.adapter.answerHookEvent(json, Date.now() + 60_000)) || "{}");
  };
  const readOf = (name, range = {}, ...rest) => {
    const lines = read(dir, name).trimEnd().split("\n");
    return client.read(name, lines.slice((range.offset ?? 1) - 1).slice(0, range.limit), range, ...rest);
  };
  return {
    dir,
    send,
    readOf,
    read: (...args) => send(readOf(...args)),
    write: () => send(client.beforeWrite("a.ts")),
  };
}

describe.each(Object.entries(CLIENTS))("%s", (_, client) => {
  test.each([LONG, `\ufeff${LONG.replaceAll("\n", "\r\n")}`])(
    "outline, ranges, then a write: %#",
    async (text) => {
      const agent = session(client, project({ "a.ts": text }));
      expect((await agent.read("a.ts")).text).toMatch(OUTLINE);
      expect(await agent.read("a.ts", { limit: 100 })).toEqual({});
      expect((await agent.write()).denial).toContain("not L101–360");
      expect(await agent.read("a.ts", { offset: 101 })).toEqual({});
      expect(await agent.write()).toEqual({});
      expect(JSON.parse((await astLens(agent.dir, "stats", "--format", "json")).stdout)).toMatchObject({
        replaced: 1,
        writesDenied: 1,
      });
    },
  );

  test("a repeat gives the text until compaction, even where the provider repeats a call's id", async () => {
    const agent = session(client);
    const event = { ...agent.readOf("a.ts"), callID: "call_0", toolCallId: "call_0" };
    expect((await agent.send(event)).text).toMatch(OUTLINE);
    expect(await agent.send(event)).toEqual({});
    await agent.send(client.compaction);
    expect((await agent.send(event)).text).toMatch(OUTLINE);
  });

  test("a fork inherits the write guard, and another session does not", async () => {
    const agent = session(client);
    await agent.read("a.ts");
    const other = session(client, agent.dir, "two");
    expect(await other.write()).toEqual({});
    await other.send(client.fork);
    expect((await other.write()).denial).toContain("L1–360");
  });

  test("data, a file that the agent wrote, and text that another plugin changed are left alone", async () => {
    const agent = session(client, project({ "a.ts": LONG, "b.ts": LONG, "c.json": LONG }));
    expect(await agent.read("c.json")).toEqual({});
    await agent.send(client.afterWrite("b.ts"));
    expect(await agent.read("b.ts")).toEqual({});
    expect(await agent.send(client.read("a.ts", LONG.replace("step7", "***").split("\n"), {}))).toEqual({});
    expect(await agent.send(client.read("gone.ts", ["x"], {}))).toEqual({});
  });

  test("prepend keeps the text", async () => {
    vi.stubEnv("AST_LENS_HOOK", "prepend");
    expect((await session(client).read("a.ts")).text).toMatch(/L349–360.*lookUpTheSurcharge/s);
  });

  test.each(["", "null", "{}", '{"tool":"read","args":{"filePath":7}}'])(
    "%j gets no answer",
    async (json) => {
      expect(await client.adapter.answerHookEvent(json, Infinity)).toBe("");
    },
  );
});

test("OpenCode: a folder's instructions stay, a listing passes, and Add File is a write", async () => {
  const agent = session(CLIENTS.opencode);
  expect(await agent.send({ ...agent.readOf("a.ts"), output: "<type>directory</type>" })).toEqual({});
  expect((await agent.read("a.ts", {}, "\n\nUse cents.")).text).toMatch(/L349–360.*\n\nUse cents\.$/s);
  const patch = (patchText) =>
    agent.send({ type: "tool.execute.before", tool: "apply_patch", args: { patchText } });
  expect(await patch("*** Update File: a.ts\n+*** Add File: a.ts\n")).toEqual({});
  expect((await patch("*** Add File: b.ts\n+x\n*** Add File: a.ts\n+x\n")).denial).toMatch(
    /^a\.ts: You received/,
  );
});

test("Pi: a script's read and a failed one pass, and going back in the tree guards the file again", async () => {
  const agent = session(CLIENTS.pi);
  for (const extra of [{ parentToolCallId: "script" }, { isError: true }])
    expect(await agent.send({ ...agent.readOf("a.ts"), ...extra })).toEqual({});
  vi.stubEnv("HOME", agent.dir);
  expect((await agent.send({ ...agent.readOf("a.ts"), input: { path: "~/a.ts" } })).text).toMatch(OUTLINE);
  await agent.send({ ...agent.readOf("a.ts"), input: { path: pathToFileURL(join(agent.dir, "a.ts")) } });
  expect(await agent.write()).toEqual({});
  await agent.send({ type: "session_tree" });
  expect((await agent.write()).denial).toContain("L1–360");
});
