// A scratch project and HOME for a client that speaks the Messages API, cut off from the user's environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { serveMessagesApi } from "../../clients/driver/messages-api";
import { type Script, ScriptedModel } from "../../clients/driver/scripted-model";

const GIVE_UP_MS = 100_000;

export interface Place {
  project: string;
  home: string;
  apiUrl: string;
}

export interface MessagesClient {
  name: string;
  /** The program, and the arguments that always come first. */
  command(): string[];
  /** Writes the client's config, and gives the variables that it needs. */
  configure(place: Place): Record<string, string>;
  /** The arguments for one headless turn, before the prompt. */
  headless: string[];
}

export function installed(path: string): string {
  const full = join(import.meta.dirname, "..", "node_modules", path);
  if (!existsSync(full)) throw new Error(`${path} is not installed: run ./setup.sh --slow-tests`);
  return full;
}

export function put(path: string, content: string, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

export type ClientBox = Awaited<ReturnType<typeof openClient>>;

export async function openClient(client: MessagesClient) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ast-lens-client-")));
  const [project, home, bin] = ["my project", "home", "bin"].map((name) => join(root, name));
  for (const folder of [project, home]) mkdirSync(folder);
  const model = new ScriptedModel();
  const api = await serveMessagesApi(model);
  const words = client.command().map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const binary = put(join(bin, client.name), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, 0o755);
  const { PATH: extraPath, ...variables } = client.configure({ project, home, apiUrl: api.url });
  const PATH = [bin, extraPath ?? [], dirname(process.execPath), "/usr/bin", "/bin"].flat().join(":");
  const env: Record<string, string> = { HOME: home, TMPDIR: root, PATH, ...variables };

  /** Resolves to stdout, and rejects unless the program exits 0. */
  async function run(program: string, args: string[], extraEnv = {}): Promise<string> {
    const child = spawn(program, args, {
      cwd: project,
      env: { ...env, ...extraEnv },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: GIVE_UP_MS,
      killSignal: "SIGKILL",
    });
    const [[code, signal], stdout, stderr] = await Promise.all([
      once(child, "close"),
      readAll(child.stdout),
      readAll(child.stderr),
    ]);
    if (code !== 0)
      throw new Error(`${program} ${args.join(" ")} ended with ${signal ?? code}:\n${stdout}${stderr}`);
    return stdout;
  }

  return {
    project,
    home,
    model,
    traffic: api.traffic,
    /** For another spawner: the whole environment, whose PATH finds `binary` by the client's name. */
    env,
    binary,
    run,
    file: (name: string, content: string) => put(join(project, name), content),

    /** Runs the client once, with the model following `script`, and gives what the script returned. */
    async play<T>(script: Script<T>, ...args: string[]): Promise<T> {
      const conversation = model.start(script);
      await run(binary, [...client.headless, ...args, conversation.marker]);
      return conversation.outcome();
    },

    close() {
      api.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
