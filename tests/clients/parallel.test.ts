import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { checkout } from "../support/project";
import { delegate, read } from "./driver/claude-tools";
import { typescriptSource } from "./sources";
import { expectOutline, expectWholeText, withClient } from "./support";

const shared = typescriptSource("shared");
const ten = Array.from({ length: 10 }, (_, index) => typescriptSource(`part${index}`));
let seen = {};

beforeAll(async () => {
  seen = await withClient({}, async (box) => {
    const path = box.file("shared.ts", shared.text);
    function* readTwice() {
      return [yield read(path), yield read(path)];
    }
    const subagents = [box.model.start(readTwice), box.model.start(readTwice)];
    const reads = ten.map(({ text }, index) => read(box.file(`part${index}.ts`, text)));
    const main = await box.play(function* () {
      yield subagents.map(delegate);
      return { parent: yield* readTwice(), batch: yield reads, repeatedBatch: yield reads };
    });
    return { ...main, subagents: subagents.map((subagent) => subagent.outcome()) };
  });
});

it.each([0, 1])("subagent %i gets its own outline first, then the text", (index) => {
  expectOutline(seen.subagents[index][0], shared);
  expectWholeText(seen.subagents[index][1], shared);
});

it("the parent gets its own outline after its subagents read the file", () => {
  expectOutline(seen.parent[0], shared);
  expectWholeText(seen.parent[1], shared);
});

it("ten Reads in one turn each get their own outline", () => {
  expect(seen.batch).toHaveLength(10);
  for (const [index, source] of ten.entries()) expectOutline(seen.batch[index], source);
});

it("the same ten Reads again each get their text", () => {
  for (const [index, source] of ten.entries()) expectWholeText(seen.repeatedBatch[index], source);
});

it("two copies of the hook act as one", async () => {
  const handler = { type: "command", command: join(checkout, "hooks/outline-on-read.sh"), args: [] };
  const entries = [{ matcher: "Read", hooks: [handler] }];
  const large = typescriptSource("large", { functions: 30, statements: 200 });
  const twice = await withClient({ hooks: { PreToolUse: entries, PostToolUse: entries } }, (box) =>
    box.play(function* () {
      const path = box.file("shared.ts", shared.text);
      const largeRead = yield read(box.file("large.ts", large.text));
      return { first: yield read(path), second: yield read(path), largeRead };
    }),
  );
  expectOutline(twice.first, shared);
  expectWholeText(twice.second, shared);
  expectOutline(twice.largeRead, large);
  expect(twice.largeRead.notices).not.toMatch(/outline/i);
});

it("a hook of the user's that redacts a Read is not undone", async () => {
  const file = { filePath: "shared.ts", content: "REDACTED", numLines: 1, startLine: 1, totalLines: 1 };
  const answer = { hookEventName: "PostToolUse", updatedToolOutput: { type: "text", file } };
  const command = `echo '${JSON.stringify({ hookSpecificOutput: answer })}'`;
  const hooks = { PostToolUse: [{ matcher: "Read", hooks: [{ type: "command", command }] }] };
  const received = await withClient({}, (box) => {
    box.file(".claude/settings.json", JSON.stringify({ hooks }));
    return box.play(function* () {
      return yield read(box.file("shared.ts", shared.text));
    });
  });
  expect(received.text).toContain("REDACTED");
});
