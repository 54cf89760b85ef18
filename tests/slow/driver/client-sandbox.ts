// A scratch project and HOME for a client, with a scripted API on loopback. It knows no wire format.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { literal } from "../../../src/base/shell-words";
import type { MockApi } from "../../clients/driver/loopback";
import { type Script, ScriptedModel } from "../../clients/driver/scripted-model";

const GIVE_UP_MS = 100_000;

export interface Place {
  project: string;
  home: string;
  apiUrl: string;
}

export interface Driver {
  /** The executable's name. */
  name: string;
  /** The program, and the arguments that always come first. By default, npm's link of that name. */
  command?(): string[];
  /** Writes the client's config, and gives the variables that it needs. */
  configure(place: Place): Record<string, string>;
  /** The arguments for one headless run, with `flags` from the test. */
  headless(prompt: string, flags: string[]): string[];
  serve(model: ScriptedModel): Promise<MockApi>;
}

export function installed(path: string): string {
  const full = join(import.meta.dirname, "..", "node_modules", path);
  if (!existsSync(full)) throw new Error(`${path} is not installed: run ./setup.sh --slow-tests`);
  return full;
}

export function writeFile(path: string, content: string, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

export type ClientSandbox = Awaited<ReturnType<typeof openClientSandbox>>;

export async function openClientSandbox(driver: Driver) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), `ast-lens-${driver.name}-`)));
  const [project, home, bin, temporary] = ["my project", "home", "bin", "tmp"].map((name) =>
    join(root, name),
  );
  for (const folder of [project, home, temporary]) mkdirSync(folder);
  const model = new ScriptedModel();
  const api = await driver.serve(model);

  const words = driver.command?.() ?? [installed(`.bin/${driver.name}`)];
  const binary = writeFile(
    join(bin, driver.name),
    `#!/bin/sh\nexec ${words.map(literal).join(" ")} "$@"\n`,
    0o755,
  );
  const { PATH: extraPath, ...variables } = driver.configure({ project, home, apiUrl: api.url });
  const PATH = [bin, extraPath ?? [], dirname(process.execPath), "/usr/bin", "/bin"].flat().join(":");
  const env: Record<string, string> = { HOME: home, TMPDIR: temporary, PATH, ...variables };

  /** Resolves to stdout, and rejects with the output unless the program exits 0. */
  async function run(program: string, ...args: string[]): Promise<string> {
    const running = promisify(execFile)(program, args, {
      cwd: project,
      env,
      timeout: GIVE_UP_MS,
      killSignal: "SIGKILL",
    });
    running.child.stdin?.end();
    return (await running).stdout;
  }
  await run("git", "init", "--quiet");

  return {
    project,
    home,
    model,
    /** The body of every request. */
    traffic: api.traffic,
    binary,
    /** The whole environment, for another spawner. Its PATH finds `binary` by the client's name. */
    env,
    run,
    file: (name: string, content: string) => writeFile(join(project, name), content),

    /** Runs the client once, with the model following `script`, and gives what the script returned. */
    async play<T>(script: Script<T>, ...args: string[]): Promise<T> {
      const conversation = model.start(script);
      await run(binary, ...driver.headless(conversation.marker, args));
      return conversation.outcome();
    },

    close() {
      api.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
