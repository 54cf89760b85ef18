// A scratch project and HOME for a client, with a scripted API on loopback. It knows no wire format.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { promisify } from "node:util";
import { type Script, ScriptedModel } from "../../clients/driver/scripted-model";

export const CLIENT_BINARIES = join(import.meta.dirname, "..", "node_modules", ".bin");
const GIVE_UP_MS = 100_000;

export interface Place {
  project: string;
  home: string;
  apiUrl: string;
}

export interface Driver {
  /** The executable's name. */
  name: string;
  /** Writes the client's config, and gives the variables that it needs. */
  configure(place: Place): Record<string, string>;
  /** The arguments for one headless run. */
  headless(prompt: string): string[];
  /** A list is sent as server-sent events, an object as JSON, and undefined as a 404. */
  respond(route: string, body: string, model: ScriptedModel): object[] | object | undefined;
}

export function writeFile(path: string, content: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export type ClientSandbox = Awaited<ReturnType<typeof openClientSandbox>>;

export async function openClientSandbox(driver: Driver) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), `ast-lens-${driver.name}-`)));
  const project = join(root, "my project");
  const home = join(root, "home");
  for (const folder of [project, home]) mkdirSync(folder);
  const model = new ScriptedModel();
  const traffic: string[] = [];

  const server = createServer(async (incoming, response) => {
    try {
      const body = await readAll(incoming);
      traffic.push(body);
      const reply = driver.respond(incoming.url ?? "", body, model);
      const isStream = Array.isArray(reply);
      response.writeHead(reply ? 200 : 404, {
        "content-type": isStream ? "text/event-stream" : "application/json",
      });
      response.end(
        isStream
          ? reply.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")
          : JSON.stringify(reply),
      );
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const binary = join(CLIENT_BINARIES, driver.name);
  const env = { HOME: home, PATH: process.env.PATH ?? "", ...driver.configure({ project, home, apiUrl }) };

  /** Resolves to stdout, and rejects with the output unless the program exits 0. */
  async function run(program: string, ...args: string[]): Promise<string> {
    const running = promisify(execFile)(program, args, { cwd: project, env, timeout: GIVE_UP_MS });
    running.child.stdin?.end();
    return (await running).stdout;
  }
  await run("git", "init", "--quiet");

  return {
    project,
    home,
    model,
    /** The body of every request. */
    traffic,
    binary,
    /** The whole environment, for another spawner of `binary`. */
    env,
    run,
    file: (name: string, content: string) => writeFile(join(project, name), content),

    /** Runs the client once, with the model following `script`, and gives what the script returned. */
    async play<T>(script: Script<T>, ...args: string[]): Promise<T> {
      const conversation = model.start(script);
      await run(binary, ...driver.headless(conversation.marker), ...args);
      return conversation.outcome();
    },

    close() {
      server.close().closeAllConnections();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
