// A scratch project and HOME, with a scripted API for the client that runs in them.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type ClientVersion, runClaudeCode } from "./claude-code";
import { serveMessagesApi } from "./messages-api";
import { type Script, ScriptedModel } from "./scripted-model";

export interface SandboxOptions {
  plugin?: string;
  version?: ClientVersion;
  env?: Record<string, string>;
  permissions?: { ask?: string[]; deny?: string[] };
  /** Hooks in the client's settings, which run as well as the plugin's. */
  hooks?: object;
}

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

export async function openSandbox(options: SandboxOptions) {
  const { plugin, version = "current", env = {}, permissions, hooks } = options;
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-client-")));
  const project = join(root, "my project");
  const home = join(root, "home");
  for (const folder of [project, home]) mkdirSync(folder);
  const model = new ScriptedModel();
  const api = await serveMessagesApi(model);

  const settings = JSON.stringify({ permissions: { allow: ["Edit", "Write"], ...permissions }, hooks });
  const flags = ["--permission-mode", "default", "--settings", settings];
  if (plugin) flags.push("--plugin-dir", plugin);

  const claude = (...args: string[]) =>
    runClaudeCode({ version, args, cwd: project, home, apiUrl: api.url, env });
  const say = (prompt: string, ...args: string[]) => claude("-p", prompt, ...flags, ...args);

  return {
    project,
    model,
    traffic: api.traffic,
    claude,
    say,

    /** Creates a file, named relative to the project, and gives its absolute path. */
    file(name: string, content: string): string {
      const path = join(project, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },

    /** Runs the client once, with the model following `script`, and gives what the script returned. */
    async play<T>(script: Script<T>, ...args: string[]): Promise<T> {
      const conversation = model.start(script);
      await say(conversation.marker, ...args);
      return conversation.outcome();
    },

    close() {
      api.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
