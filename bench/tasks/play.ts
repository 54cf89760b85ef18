// One task through the pinned Claude Code client, with a policy in the place of the model.
import { mkdtempSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { runClaudeCode } from "../../tests/clients/driver/claude-code";
import { serveMessagesApi } from "../../tests/clients/driver/messages-api";
import { type Received, ScriptedModel, type ToolCall } from "../../tests/clients/driver/scripted-model";
import { ROOT } from "../lib/paths";
import { run } from "../lib/process";
import { tokens } from "../lib/tokens";
import type { Policy, Task } from "./task";

export interface Turn {
  calls: ToolCall[];
  results: Received[];
}

export interface Run {
  turns: Turn[];
  /** The tokens of each request, and of the answer to it. */
  sent: number[];
  written: number[];
  faults: string[];
}

interface Block {
  text?: string;
  name?: string;
  input?: object;
  content?: Content;
}
type Content = string | Block[];

const FLAGS = ["--permission-mode", "default", "--allowedTools", "Bash,Edit,Glob,Grep,Skill"];

/** The compilers keep their caches, which the scratch HOME would hide. */
function toolEnvironment({ checkout: { env, buildDir, source } }: Task): Record<string, string> {
  const go =
    source.language === "Go" ? run({ argv: ["go", "env", "-json", "GOCACHE", "GOMODCACHE"] }) : undefined;
  return {
    ...JSON.parse(go?.stdout ?? "{}"),
    GOPROXY: "off",
    PATH: [join(ROOT, "node_modules/typescript/bin"), env.PATH].join(delimiter),
    RUSTUP_HOME: env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
    CARGO_NET_OFFLINE: "true",
    CARGO_TARGET_DIR: buildDir,
    PYTHONPYCACHEPREFIX: buildDir,
    AST_LENS_CACHE_DIR: env.AST_LENS_CACHE_DIR,
  };
}

const callText = ({ name, input }: Block): string => JSON.stringify({ name, input });

function textOf(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content
    .map((block) => block.text ?? (block.input ? callText(block) : textOf(block.content)))
    .join("\n");
}

export async function play(task: Task, policy: Policy, plugin?: string): Promise<Run> {
  const { checkout, kind, request, prompt } = task;
  const turns: Turn[] = [];
  const model = new ScriptedModel();
  const conversation = model.start(function* () {
    const steps = policy[kind](request);
    for (let step = steps.next(); !step.done; ) {
      const results: Received[] = yield step.value;
      turns.push({ calls: step.value, results });
      step = steps.next(results);
    }
  });
  const api = await serveMessagesApi(model);
  const home = mkdtempSync(`${checkout.dir}.home-`);
  // Scratch paths differ from run to run, so they are counted as those of a usual machine.
  const count = (text: string): number =>
    tokens(
      text
        .replaceAll(conversation.marker, "")
        .replaceAll(home, "/home/me")
        .replaceAll(checkout.dir, "/home/me/project")
        .replaceAll(ROOT, "/home/me/ast-lens"),
    );
  try {
    const args = [
      "-p",
      `${prompt}${conversation.marker}`,
      ...FLAGS,
      ...(plugin ? ["--plugin-dir", plugin] : []),
    ];
    const env = toolEnvironment(task);
    await runClaudeCode({ version: "current", args, cwd: checkout.dir, home, apiUrl: api.url, env });
    conversation.outcome();
    const requests: { system: Content; tools: object[]; messages: Block[] }[] = api.traffic
      .map((body) => JSON.parse(body || "{}"))
      .filter(({ stream, tools }) => stream && tools?.length);
    if (requests.length !== turns.length + 1)
      throw new Error(`${task.id}: ${requests.length} requests for ${turns.length} turns`);
    return {
      turns,
      sent: requests.map(({ tools, system, messages }) =>
        count([JSON.stringify(tools), textOf(system), textOf(messages)].join("\n")),
      ),
      written: [...turns.map(({ calls }) => count(textOf(calls))), 0],
      faults: task.faults(turns.flatMap(({ results }) => results.map(({ text }) => text)).join("\n")),
    };
  } finally {
    api.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    checkout.reset();
  }
}
