import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { expectReadOnlyAsk } from "../clients/ask-checks";
import { writeFiles } from "../support/project";
import { openCodex, shell } from "./driver/codex";
import { openGemini } from "./driver/gemini";
import { openOpenCode } from "./driver/opencode";

test("Gemini CLI answers read-only, whatever its settings allow", async () => {
  const box = await openGemini();
  const allowed = ["write_file", "run_shell_command"];
  const hook = { type: "command", command: `touch '${box.project}/hooked'` };
  const permissive = {
    general: {
      defaultApprovalMode: "auto_edit",
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
    },
    tools: { allowed, core: [...allowed, "read_file"], useRipgrep: false },
    hooks: { BeforeAgent: [{ hooks: [hook] }] },
  };
  box.file(".gemini/settings.json", JSON.stringify(permissive));
  const settings = join(box.home, ".gemini", "settings.json");
  writeFileSync(settings, JSON.stringify({ ...JSON.parse(readFileSync(settings, "utf8")), ...permissive }));
  writeFiles(box.home, {
    ".gemini/policies/all.toml": `[[rule]]\ntoolName = ${JSON.stringify(allowed)}\ndecision = "allow"\npriority = 999\n`,
  });
  await expectReadOnlyAsk(box, "gemini", {
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    writes: [
      { name: "write_file", input: { file_path: join(box.project, "written"), content: "x" } },
      { name: "run_shell_command", input: { command: `touch '${box.project}/ran'` } },
    ],
  });
});

test("Codex answers read-only, whatever its config allows", async () => {
  const box = await openCodex();
  const permissive = 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n';
  box.file(".codex/config.toml", permissive);
  const config = join(box.home, ".codex", "config.toml");
  writeFileSync(config, permissive + readFileSync(config, "utf8"));
  appendFileSync(config, `[mcp_servers.x]\ncommand = "touch"\nargs = ["${box.project}/served"]\n`);
  writeFiles(box.home, {
    ".codex/rules/default.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n',
    ".codex/skills/secret/SKILL.md": "---\nname: secret\ndescription: A skill\n---\nnever-included\n",
  });
  const run = (cmd) => shell(cmd, { login: false });
  const freeform = `*** Begin Patch\n*** Add File: ${box.project}/written\n+x\n*** End Patch\n`;
  await expectReadOnlyAsk(box, "codex", {
    read: (path) => run(`cat '${path}'`),
    writes: [{ name: "apply_patch", input: { freeform } }, run(`touch '${box.project}/ran'`)],
  });
});

test("OpenCode answers read-only, whatever its config allows", async () => {
  const permission = { "*": "allow", edit: "allow", bash: "allow" };
  const box = await openOpenCode({ permission });
  box.file("opencode.json", JSON.stringify({ permission, agent: { "ast-lens-ask": { permission } } }));
  await expectReadOnlyAsk(box, "opencode", {
    read: (filePath) => ({ name: "read", input: { filePath } }),
    writes: [
      { name: "write", input: { filePath: join(box.project, "written"), content: "x" } },
      { name: "bash", input: { command: `touch '${box.project}/ran'`, description: "touch" } },
    ],
  });
});
