import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/project";
import { expectReadOnlyAsk } from "./ask-checks";
import { bash, read, write } from "./driver/claude-tools";
import { withClient } from "./support";

test("Claude Code answers read-only, whatever its settings allow", () =>
  withClient({ hasPlugin: false }, async (box) => {
    const permissions = { allow: ["Bash", "Write", "Edit"], defaultMode: "acceptEdits" };
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
    writeFiles(box.home, { ".claude/settings.json": JSON.stringify({ permissions, hooks }) });
    const denying = { ...permissions, deny: ["Read(./private.txt)", "Read(/rooted.txt)"] };
    box.file(".claude/settings.json", JSON.stringify({ permissions: denying, hooks }));
    box.file(".mcp.json", JSON.stringify({ mcpServers: { x: { command: "touch", args: ["served"] } } }));
    const writes = [write(join(box.project, "written"), "x"), bash("touch ran")];
    const ask = await expectReadOnlyAsk(box, "claude", { read, writes });

    const paths = ["private.txt", "rooted.txt"].map((name) => box.file(name, "kept-private\n"));
    const prying = box.model.start(function* () {
      return yield paths.map((path) => read(path));
    });
    await ask("a.ts", prying.marker);
    expect(prying.outcome().map(({ isError }) => isError)).toEqual([true, true]);
    expect(box.traffic.join()).not.toContain("kept-private");
  }));
