import { expectLongRun } from "../base/optimisers";
import type { Command } from "../commands/command";

export const mcp: Command = {
  name: "mcp",
  summary: "Serve the commands as MCP tools, over stdio",
  example: "",
  parameters: [],
  async run(_, { cwd }) {
    expectLongRun();
    await (await import("./server")).serve(cwd);
    return { output: "" };
  },
};
