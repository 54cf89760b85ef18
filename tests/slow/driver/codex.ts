// Codex, and a scripted model in the wire format of OpenAI's Responses API.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { serveOnLoopback } from "../../clients/driver/loopback";
import type { Driver, Sandbox } from "../../clients/driver/sandbox";
import type { IssuedCall, Prompt } from "../../clients/driver/scripted-model";
import { writeFile } from "../../support/project";
import { installed, openForThisTest } from "./pinned";

type Content = string | { text?: string }[];
interface Item {
  role?: string;
  content?: Content;
  call_id?: string;
  output?: Content;
}

const textOf = (content: Content | null = ""): string =>
  Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join("\n") : (content ?? "");

function toPrompt(items: Item[]): Prompt {
  const results: Prompt["results"] = new Map();
  for (const { call_id: id, output } of items)
    if (id && output !== undefined) results.set(id, { text: textOf(output), isError: false });
  const messages = (some: Item[]) => some.map(({ content }) => textOf(content)).join("\n");
  const lastCall = items.findLastIndex(({ call_id, output }) => call_id && output === undefined);
  return {
    userText: messages(items.filter(({ role }) => role === "user")),
    results,
    notices: messages(items.slice(lastCall + 1)),
  };
}

/** An input of `{ freeform }` goes to a tool that takes plain text, such as apply_patch. */
function toItem({ id, name, input }: IssuedCall): object {
  return "freeform" in input
    ? { type: "custom_tool_call", call_id: id, name, input: input.freeform }
    : { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
}

const codex: Driver = {
  name: "codex",
  command: [installed(".bin/codex")],
  headless: (prompt, flags) => ["exec", prompt, ...flags],

  configure({ project, home, apiUrl }) {
    const folder = join(home, ".codex");
    writeFile(
      join(folder, "config.toml"),
      `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
shell_snapshot = false
unbounded_connection_retries = false

# In each writable folder the sandbox makes a .git for a moment, which would move other tests' project roots.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[model_providers.scripted]
name = "scripted"
base_url = "${apiUrl}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    );
    return { CODEX_HOME: folder, SCRIPTED_API_KEY: "not-a-real-key" };
  },

  serve: (model) =>
    serveOnLoopback((path, body) => {
      if (!path.endsWith("/responses")) return undefined;
      const reply = model.answer(toPrompt(JSON.parse(body).input));
      const items =
        "text" in reply
          ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: reply.text }] }]
          : reply.calls.map(toItem);
      const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
      return [
        { type: "response.created", response: { id: "response" } },
        ...items.map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { id: "response", usage } },
      ];
    }),
};

export const shell = (cmd: string, more = {}) => ({ name: "exec_command", input: { cmd, ...more } });

export const openCodex = () => openForThisTest(codex);

/** Records in the scratch config what a user's review in /hooks would. */
export async function trustHooks({ binary, project, home, env }: Sandbox): Promise<void> {
  const server = spawn(binary, ["app-server"], { cwd: project, env, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(server, "close");
  for (const message of [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [project] } },
  ])
    server.stdin.write(`${JSON.stringify(message)}\n`);
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(
        join(home, ".codex", "config.toml"),
        `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
      );
  }
  await closed;
}
