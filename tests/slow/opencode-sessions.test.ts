import { expect, test } from "vitest";
import { typescriptSource } from "../clients/sources";
import { expectOutline } from "../clients/support";
import { clientWith, source } from "./plugin-promises";

/** Compacts after a glob, as /compact does. */
const COMPACTOR = `export default async ({ client }) => {
  let queued;
  return {
    event: async ({ event }) => event.properties?.part?.type === "compaction" && queued?.(),
    async "tool.execute.after"({ tool, sessionID: id }) {
      if (tool !== "glob") return;
      client.session.summarize({ path: { id }, body: { providerID: "scripted", modelID: "model" } });
      await new Promise((resolve) => (queued = resolve));
    },
  };
};`;

test("a refused read leaks nothing, a subagent gets its own outline, and compaction and forks are followed", async () => {
  const box = await clientWith("opencode", { permission: { read: { "*secret.ts": "deny" } } });
  await box.install("--user");
  box.file(".opencode/plugins/compactor.js", COMPACTOR);
  box.file("lib/a.ts", source.text);
  box.file("lib/AGENTS.md", "Amounts are in cents.\n");
  box.file("secret.ts", typescriptSource("hidden").text);
  const readIt = function* () {
    return yield box.read("lib/a.ts");
  };
  const subagent = box.model.start(readIt);
  const got = {};
  await box
    .play(function* () {
      got.refused = yield box.read("secret.ts");
      got.first = yield* readIt();
      yield {
        name: "task",
        input: { description: "Read", prompt: subagent.marker, subagent_type: "general" },
      };
      yield { name: "glob", input: { pattern: "*.md" } };
    })
    .catch((error) => expect(error.message).toMatch(/left waiting for.*glob/));
  expect(got.refused.isError).toBe(true);
  expect(box.traffic.join()).not.toContain("hiddenStep");
  expectOutline(got.first, source);
  expect(got.first.text).toContain("Amounts are in cents.");
  expectOutline(subagent.outcome(), source);

  expectOutline(await box.play(readIt, "--continue"), source);
  const overwrite = box.write("lib/a.ts", "lost");
  expect((await box.playCall(overwrite, "--continue", "--fork")).text).toContain("You received an outline");
});
