// `ast-lens mcp` as a client drives it.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AST_LENS } from "./paths";
import type { Scratch } from "./scratch";

export interface Served {
  call(name: string, input: Record<string, unknown>, mayFail?: boolean): Promise<void>;
  pid: number;
}

export async function withServer<T>({ dir, env }: Scratch, work: (server: Served) => Promise<T>): Promise<T> {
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
  };
  return work({ call, pid: transport.pid as number }).finally(() => client.close());
}
