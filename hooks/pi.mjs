// The Pi extension. src/agents/pi.ts decides.
import { askHook, inPackage, withCommands } from "./plugin-parts.mjs";

export default function extension(pi, mode) {
  process.env.PATH = withCommands(process.env.PATH);
  const ask = (event, { cwd, sessionManager }) =>
    askHook("pi", mode, { ...event, cwd, sessionId: sessionManager.getSessionId() });

  pi.on("resources_discover", () => ({ skillPaths: [inPackage("skills")] }));
  pi.on("tool_call", async (event, context) => {
    if (event.toolName !== "write") return undefined;
    const { denial } = await ask(event, context);
    return denial ? { block: true, reason: denial } : undefined;
  });
  pi.on("tool_result", async (event, context) => {
    if (event.toolName !== "read" && event.toolName !== "write") return undefined;
    const { text } = await ask({ ...event, details: undefined, structuredContent: undefined }, context);
    // The old details would describe the outline as a truncated page.
    return text ? { content: [{ type: "text", text }], details: {} } : undefined;
  });
  pi.on("session_start", async ({ type }, context) => {
    if (context.sessionManager.getHeader()?.parentSession) await ask({ type, isFork: true }, context);
  });
  for (const type of ["session_compact", "session_tree"])
    pi.on(type, async (_, context) => void (await ask({ type }, context)));
}
