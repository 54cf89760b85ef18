// Each client's headless, read-only call. The prompt goes over stdin, and the answer comes on stdout.
// None loads the project's own client config, which could allow writes or name commands to run.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { attempt } from "../../base/errors";

export interface Client {
  program: string;
  howToInstall: string;
  args(root: string): string[];
  env?(root: string): Record<string, string>;
  /** Without this it starts in a folder of ours, which also keeps its session apart from the user's. */
  startsInProject?: boolean;
  /** For that folder. */
  files?: Record<string, string>;
  /** Characters of a prompt that make it include a file, and that no flag turns off. */
  sigils?: ("@" | "$")[];
  /** What it prints that is no part of the answer. */
  decoration?: RegExp;
}

const textOf = (...path: string[]): string => attempt(() => readFileSync(join(...path), "utf8")) ?? "";

/**
 * What the project does not let Claude read is the one part of its settings that is kept. Outside those
 * settings, `/path` would no longer start at the project.
 */
function claudeRefusals(root: string): unknown[] {
  return ["settings.json", "settings.local.json"]
    .map((name) => parseJsonc(textOf(root, ".claude", name))?.permissions)
    .flatMap((permissions) => [permissions?.deny, permissions?.ask].flat())
    .filter((rule) => typeof rule === "string")
    .map((rule) => rule.replace(/^(\w+\()\/(?!\/)/, "$1./"));
}

/** MCP servers run outside Codex's sandbox, and can only be turned off by name. */
function codexServersOff(): string {
  const config = textOf(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml");
  const names = Object.keys(attempt(() => parseToml(config).mcp_servers) ?? {});
  return `mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`;
}

const CODEX_FEATURES_OFF = ["hooks", "apps", "plugins", "multi_agent", "browser_use", "computer_use"];
const OPENCODE_AGENT = "ast-lens-ask";

function openCodeConfig(root: string): string {
  const given = parseJsonc(process.env.OPENCODE_CONFIG_CONTENT ?? "");
  const permission = {
    "*": "deny",
    read: { "*": "allow", "*.env": "deny", "*.env.*": "deny" },
    grep: "allow",
    glob: "allow",
    external_directory: { "*": "deny", [join(root, "*")]: "allow" },
  };
  const agent = { ...given?.agent, [OPENCODE_AGENT]: { mode: "primary", permission } };
  return JSON.stringify({ ...given, agent, share: "disabled" });
}

export const clients = {
  claude: {
    program: "claude",
    howToInstall: "run npm install -g @anthropic-ai/claude-code",
    startsInProject: true,
    args: (root) => [
      "--print",
      "--tools=Read,Grep,Glob",
      "--permission-mode=dontAsk",
      "--setting-sources=user",
      `--settings=${JSON.stringify({ disableAllHooks: true, permissions: { deny: claudeRefusals(root) } })}`,
      "--strict-mcp-config",
      "--disable-slash-commands",
      "--no-session-persistence",
    ],
    env: () => ({ CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" }),
  },
  gemini: {
    program: "gemini",
    howToInstall: "run npm install -g @google/gemini-cli",
    args: (root) => [
      "--approval-mode=default",
      "--output-format=text",
      "--extensions=none",
      "--allowed-mcp-server-names=ast-lens-allows-none",
      `--include-directories=${root}`,
    ],
    // The workspace that it trusts is our folder.
    env: () => ({ GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: {
      ".gemini/settings.json": JSON.stringify({
        tools: { core: ["read_file", "list_directory", "glob", "grep_search"], discoveryCommand: "" },
        hooksConfig: { enabled: false },
        experimental: { enableAgents: false },
      }),
    },
    sigils: ["@"],
  },
  opencode: {
    program: "opencode",
    howToInstall: "run npm install -g opencode-ai",
    args: () => ["run", `--agent=${OPENCODE_AGENT}`, "--title=ast-lens"],
    env: (root) => ({ OPENCODE_CONFIG_CONTENT: openCodeConfig(root), OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
  },
  codex: {
    program: "codex",
    howToInstall: "run npm install -g @openai/codex",
    args: () => [
      "exec",
      "--sandbox=read-only",
      "--ignore-rules",
      "--ephemeral",
      "--skip-git-repo-check",
      "--color=never",
      ...[
        'approval_policy="never"',
        "notify=[]",
        codexServersOff(),
        ...CODEX_FEATURES_OFF.map((feature) => `features.${feature}=false`),
      ].map((setting) => `--config=${setting}`),
      "-",
    ],
    // `$name` includes the skill of that name.
    sigils: ["$"],
  },
  kiro: {
    program: "kiro-cli",
    howToInstall: "see https://kiro.dev/docs/cli",
    args: () => ["chat", "--no-interactive", "--trust-tools="],
    decoration: /^\s*> /,
    sigils: ["@"],
  },
} satisfies Record<string, Client>;

export type Agent = keyof typeof clients;
export const AGENTS = Object.keys(clients) as Agent[];
