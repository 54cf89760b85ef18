// Starts a pinned Claude Code client, cut off from the user's account, settings and environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";

/** The old client answers a repeated Read with "unchanged" instead of the text. */
const PACKAGES = { current: "@anthropic-ai/claude-code", old: "claude-code-old" };
const GIVE_UP_MS = 150_000;

export type ClientVersion = keyof typeof PACKAGES;

export interface Launch {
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

/** Resolves to the client's output, and rejects with it unless the client exits 0. */
export async function runClaudeCode({ version, args, cwd, home, apiUrl, env }: Launch): Promise<string> {
  const client = spawn(findBinary(version), args, {
    cwd,
    env: {
      ANTHROPIC_API_KEY: "not-a-real-key",
      ANTHROPIC_BASE_URL: apiUrl,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_TMPDIR: home,
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      HOME: home,
      PATH: process.env.PATH,
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: GIVE_UP_MS,
    killSignal: "SIGKILL",
  });
  const [[code, signal], ...streams] = await Promise.all([
    once(client, "close"),
    readAll(client.stdout),
    readAll(client.stderr),
  ]);
  const output = streams.join("");
  if (code !== 0) throw new Error(`claude ${args.join(" ")} ended with ${signal ?? code}:\n${output}`);
  return output;
}
