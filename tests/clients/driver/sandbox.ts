// A scratch project and HOME for any client, with a scripted API on loopback. It knows no wire format.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { literal } from "../../../src/base/shell-words";
import { checkout, programs, writeFile } from "../../support/project";
import type { MockApi } from "./loopback";
import { runToEnd } from "./run";
import { type Received, type Script, ScriptedModel, type ToolCall } from "./scripted-model";

export interface Driver {
  /** The executable's name. */
  name: string;
  /** The program, and the arguments that always come first. */
  command: string[];
  /** Writes the client's config, and gives the variables that it needs. A PATH is added to the sandbox's. */
  configure(place: { project: string; home: string; apiUrl: string }): Record<string, string>;
  /** The arguments for one headless run, with `flags` from the test. */
  headless(prompt: string, flags: string[]): string[];
  serve(model: ScriptedModel): Promise<MockApi>;
}

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

export async function openSandbox({ name, command, configure, headless, serve }: Driver) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), `ast-lens-${name}-`)));
  const [project, home, bin, temporary] = ["my project", "home", "bin", "tmp"].map((part) =>
    join(root, part),
  );
  for (const folder of [project, home, temporary]) mkdirSync(folder);
  programs({ [name]: `exec ${command.map(literal).join(" ")} "$@"` }, bin);
  const binary = join(bin, name);
  const model = new ScriptedModel();
  const api = await serve(model);

  const { PATH: extraPath, ...variables } = configure({ project, home, apiUrl: api.url });
  const PATH = [bin, extraPath ?? [], dirname(process.execPath), "/usr/bin", "/bin"].flat().join(":");
  const env: Record<string, string> = { HOME: home, TMPDIR: temporary, PATH, ...variables };
  const run = (program: string, ...args: string[]) => runToEnd(program, args, project, env);
  const say = (prompt: string, ...flags: string[]) => run(binary, ...headless(prompt, flags));
  await run("git", "init", "--quiet");

  /** Runs the client once, with the model following `script`, and gives what the script returned. */
  async function play<T>(script: Script<T>, ...flags: string[]): Promise<T> {
    const conversation = model.start(script);
    await say(conversation.marker, ...flags);
    return conversation.outcome();
  }

  /** Plays one call a turn. */
  const playCalls = (calls: ToolCall[], ...flags: string[]) =>
    play(
      function* () {
        const results: Received[] = [];
        for (const call of calls) results.push(yield call);
        return results;
      },
      ...flags,
    );

  return {
    project,
    home,
    model,
    traffic: api.traffic,
    binary,
    env,
    run,
    say,
    play,
    playCalls,
    playCall: async (call: ToolCall, ...flags: string[]) => (await playCalls([call], ...flags))[0],
    astLens: (...args: string[]) => run(join(checkout, "bin/ast-lens"), ...args),
    /** Creates a file, named relative to the project, and gives its absolute path. */
    file: (path: string, content: string) => writeFile(join(project, path), content),

    close() {
      api.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
