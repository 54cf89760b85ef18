import { pathToFileURL } from "node:url";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { serve } from "../../src/mcp/server";

/** Connects the SDK's client. `roots` are folders, and may change. */
export async function clientOn(transport, roots, version) {
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: roots ? { roots: { listChanged: true } } : {},
      versionNegotiation: { mode: version ? { pin: version } : "legacy" },
    },
  );
  if (roots)
    client.setRequestHandler("roots/list", () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  await client.connect(transport);
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 120_000 });
    return { text: content[0].text, isError };
  };
  return {
    client,
    call,
    plan: (op, args) => call("plan", { op, args }),
    execute: (op, args, token) => call("execute", { op, args, token }),
  };
}

/** A server in this process, which ends with the test. */
export async function connect(cwd, roots, version) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const served = serve(cwd, theirs);
  const mcp = await clientOn(ours, roots, version);
  onTestFinished(async () => {
    await mcp.client.close();
    await served;
  });
  return mcp;
}
