// `ast-lens mcp` as a client drives it.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AST_LENS } from "./paths";
import type { Scratch } from "./scratch";

export interface Answer {
  isError: boolean;
  text: string;
}

export interface Served {
  call(name: string, input: Record<string, unknown>, mayFail?: boolean): Promise<Answer>;
  close(): Promise<void>;
  pid: number;
}

export async function startServer({ dir, env }: Scratch): Promise<Served> {
  const transport = new StdioClientTransport({
    command: AST_LENS,
    args: ["mcp"],
    cwd: dir,
    env: env as Record<string, string>,
  });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const call: Served["call"] = async (name, input, mayFail) => {
    const { isError, content } = await client.callTool({ name, arguments: input }, { timeout: 300_000 });
    if (isError && !mayFail) throw new Error(JSON.stringify(content));
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    return { isError: isError === true, text };
  };
  return { call, close: () => client.close(), pid: transport.pid as number };
}

export async function withServer<T>(place: Scratch, work: (server: Served) => Promise<T>): Promise<T> {
  const server = await startServer(place);
  return work(server).finally(server.close);
}
