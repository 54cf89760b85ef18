// `ast-lens mcp`: the commands as tools, over stdio, for as long as the client lives.
import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type CallToolResult, Server, type Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { attempt, Failure } from "../base/errors";
import { packageVersion } from "../base/folders";
import { relativeWithin } from "../base/project";
import { Session } from "../base/session";
import { printable } from "../base/text";
import { failureResult, type Result } from "../commands/command";
import { callTool } from "./call";
import { INSTRUCTIONS, listTools } from "./tools";

const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;
const GRACE_MS = 1000;

const noStdin = (): Promise<Buffer> => Promise.reject(new Failure("there is no stdin here; name a file"));

function toolResult({ output, messages = [], exitCode = 0 }: Result): CallToolResult {
  const text = [output.trimEnd(), ...messages.map(printable)].filter(Boolean).join("\n");
  return { content: [{ type: "text", text }], isError: exitCode !== 0 };
}

/** Real paths. A client that names no roots gets the working directory. */
async function rootsOf(server: Server, cwd: string): Promise<string[]> {
  const { roots } = server.getClientCapabilities()?.roots ? await server.listRoots() : { roots: [] };
  if (!roots.length) return [cwd];
  const folders = roots.flatMap(({ uri }) => attempt(() => realpathSync.native(fileURLToPath(uri))) ?? []);
  if (!folders.length) throw new Failure("none of the client's roots is a folder on this machine");
  return folders;
}

/** Resolves when the client has gone, and all that was started for it has ended. */
export async function serve(
  started: string,
  transport: Transport = new StdioServerTransport(),
): Promise<void> {
  const home = realpathSync.native(started);
  const server = new Server(
    { name: "ast-lens", version: packageVersion() },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const session = new Session(true);
  let roots: string[] | undefined;
  // Language servers hold one view of the project, so calls take turns.
  let turn: Promise<unknown> = Promise.resolve();

  const call = async (name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<Result> => {
    signal.throwIfAborted();
    roots ??= await rootsOf(server, home);
    session.roots = roots;
    const cwd = roots.some((root) => relativeWithin(root, home)) ? home : (roots[0] as string);
    const howToExecute = "Call execute with the same op and args, and this token.";
    return callTool(name, input, { cwd, format: "md", stdin: noStdin, session, signal, howToExecute });
  };
  server.setRequestHandler("tools/list", async () => ({ tools: await listTools() }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    const result = turn
      .then(() => call(params.name, params.arguments ?? {}, mcpReq.signal))
      .catch(failureResult);
    turn = result.then(() => session.endCommand());
    return result.then(toolResult);
  });
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    roots = undefined;
  });
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  await server.connect(transport);
  // A handler runs only between ticks, so unlike the default it never cuts a write short.
  const stop = (): void => void server.close();
  for (const signal of SIGNALS) process.on(signal, stop);
  await closed;
  // A server that is still starting is not waited for: it ends with this process.
  await Promise.race([session.close(), sleep(GRACE_MS, undefined, { ref: false })]);
  for (const signal of SIGNALS) process.off(signal, stop);
}
