// `ast-lens mcp`: the commands as tools, over stdio, for as long as the client lives.
import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  Server,
  type ServerContext,
  type Transport,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { Failure } from "../base/errors";
import { packageVersion } from "../base/folders";
import { cancelledBy } from "../base/processes";
import { relativeWithin } from "../base/project";
import { Session } from "../base/session";
import { printable } from "../base/text";
import { failureResult, type Result } from "../commands/command";
import { callTool } from "./call";
import { type Era, rootsFinder } from "./roots";
import { INSTRUCTIONS, listTools } from "./tools";

const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;
const GRACE_MS = 1000;
const PROGRESS_MS = 2000;

const noStdin = (): Promise<Buffer> => Promise.reject(new Failure("there is no stdin here; name a file"));

function toolResult({ output, messages = [], exitCode = 0 }: Result): CallToolResult {
  const text = [output.trimEnd(), ...messages.map(printable)].filter(Boolean).join("\n");
  return { content: [{ type: "text", text }], isError: exitCode !== 0 };
}

/** A compiler does not say how far it is, so progress counts seconds. That keeps a client from timing out. */
function reportProgress({ mcpReq }: ServerContext, activity: () => string): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  const started = performance.now();
  const timer = setInterval(() => {
    const progress = Math.round((performance.now() - started) / 100) / 10;
    const params = { progressToken, progress, message: activity() };
    if (!mcpReq.signal.aborted) mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
  return () => clearInterval(timer);
}

function createServer(home: string, session: Session, era: Era): Server {
  const server = new Server(
    { name: "ast-lens", version: packageVersion() },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const findRoots = rootsFinder(server, era, home);
  // Language servers hold one view of the project, so calls take turns.
  let turn: Promise<unknown> = Promise.resolve();

  server.setRequestHandler("tools/list", async () => ({ tools: await listTools() }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, context) => {
    const { signal } = context.mcpReq;
    const found = findRoots(context);
    if ("question" in found) return found.question;
    let activity = "waiting for an earlier call";
    const stopReporting = reportProgress(context, () => activity);
    const result = turn
      .then(async () => {
        signal.throwIfAborted();
        activity = `running ${input.op ?? input.command ?? name}`;
        const roots = await found.roots();
        session.roots = roots;
        const cwd = roots.some((root) => relativeWithin(root, home)) ? home : (roots[0] as string);
        const howToExecute = "Call execute with the same op and args, and this token.";
        return cancelledBy(signal, () =>
          callTool(name, input, { cwd, format: "md", stdin: noStdin, session, signal, howToExecute }),
        );
      })
      .catch(failureResult);
    turn = result.then(() => session.endCommand());
    return toolResult(await result.finally(stopReporting));
  });
  return server;
}

/** Resolves when the client has gone, and all that was started for it has ended. */
export async function serve(
  started: string,
  transport: Transport = new StdioServerTransport(),
): Promise<void> {
  const home = realpathSync.native(started);
  const session = new Session(true);
  // The client's first message decides which version of the protocol is spoken.
  const connection = serveStdio(({ era }) => createServer(home, session, era), { transport });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  // A handler runs only between ticks, so unlike the default it never cuts a write short.
  const stop = (): void => void connection.close();
  for (const signal of SIGNALS) process.on(signal, stop);
  await closed;
  // A server that is still starting is not waited for: it ends with this process.
  await Promise.race([session.close(), sleep(GRACE_MS, undefined, { ref: false })]);
  for (const signal of SIGNALS) process.off(signal, stop);
}
