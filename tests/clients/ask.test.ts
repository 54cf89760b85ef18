import { join } from "node:path";
import { expect, test } from "vitest";
import { project, writeFiles } from "../support/project";
import { expectReadOnlyAsk } from "./ask-checks";
import { findBinary } from "./driver/claude-code";
import { serveMessagesApi } from "./driver/messages-api";
import { withClient } from "./support";

test("Claude Code answers read-only, whatever its settings allow", () =>
  withClient({ plugin: undefined }, async (sandbox) => {
    const api = await serveMessagesApi(sandbox.model);
    const home = project();
    const env = {
      ANTHROPIC_API_KEY: "not-a-real-key",
      ANTHROPIC_BASE_URL: api.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_TMPDIR: home,
      HOME: home,
      PATH: "/usr/bin:/bin",
    };
    const permissions = { allow: ["Bash", "Write", "Edit"], defaultMode: "acceptEdits" };
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
    writeFiles(home, { ".claude/settings.json": JSON.stringify({ permissions, hooks }) });
    const denying = { ...permissions, deny: ["Read(./private.txt)", "Read(/rooted.txt)"] };
    sandbox.file(".claude/settings.json", JSON.stringify({ permissions: denying, hooks }));
    sandbox.file(".mcp.json", JSON.stringify({ mcpServers: { x: { command: "touch", args: ["served"] } } }));
    const play = (script) => sandbox.play(script, "--allowedTools=Bash");
    const box = { ...sandbox, play, home, env, traffic: api.traffic, binary: findBinary("current") };
    const read = (file_path) => ({ name: "Read", input: { file_path } });
    try {
      const ask = await expectReadOnlyAsk(box, "claude", {
        read,
        writes: [
          { name: "Write", input: { file_path: join(box.project, "written"), content: "x" } },
          { name: "Bash", input: { command: "touch ran" } },
        ],
      });
      const paths = ["private.txt", "rooted.txt"].map((name) => box.file(name, "kept-private\n"));
      const prying = box.model.start(function* () {
        return yield paths.map(read);
      });
      await ask("a.ts", prying.marker);
      expect(prying.outcome().map(({ isError }) => isError)).toEqual([true, true]);
      expect(api.traffic.join()).not.toContain("kept-private");
    } finally {
      api.close();
    }
  }));
