// Starts a pinned Claude Code client, cut off from the user's account, settings and environment.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { runToEnd } from "./run";

/** The old client answers a repeated Read with "unchanged" instead of the text. */
const PACKAGES = { current: "@anthropic-ai/claude-code", old: "claude-code-old" };

export type ClientVersion = keyof typeof PACKAGES;

interface Launch {
  version: ClientVersion;
  args: string[];
  cwd: string;
  home: string;
  apiUrl: string;
  env?: Record<string, string>;
}

/** The packages are installed without scripts, so the binary is still in its platform package. */
export function findBinary(version: ClientVersion): string {
  const wrapper = join(import.meta.dirname, "..", "node_modules", PACKAGES[version], "package.json");
  if (!existsSync(wrapper)) throw new Error("the test clients are not installed: run ./setup.sh --tests");
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === "linux" && !header.glibcVersionRuntime ? "-musl" : "";
  const native = `${PACKAGES.current}-${process.platform}-${process.arch}${libc}`;
  const folder = dirname(createRequire(wrapper).resolve(`${native}/package.json`));
  return join(folder, process.platform === "win32" ? "claude.exe" : "claude");
}

export const claudeVariables = (home: string, apiUrl: string): Record<string, string> => ({
  ANTHROPIC_API_KEY: "not-a-real-key",
  ANTHROPIC_BASE_URL: apiUrl,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_TMPDIR: home,
  CLAUDE_CONFIG_DIR: join(home, ".claude"),
  DISABLE_AUTOUPDATER: "1",
  DISABLE_TELEMETRY: "1",
});

/** For a project that is not a sandbox's. */
export function runClaudeCode({ version, args, cwd, home, apiUrl, env }: Launch): Promise<string> {
  const whole = { ...claudeVariables(home, apiUrl), HOME: home, PATH: process.env.PATH, ...env };
  return runToEnd(findBinary(version), args, cwd, whole);
}
