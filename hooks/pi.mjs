// The Pi extension. src/agents/pi.ts decides.
import { askHook, inPackage, withCommands } from "./plugin-parts.mjs";

export default function extension(pi, mode, shellFlag) {
  process.env.PATH = withCommands(process.env.PATH);
  const ask = (event, { cwd, sessionManager }, ...flags) =>
    askHook("pi", mode, { ...event, cwd, sessionId: sessionManager.getSessionId() }, ...flags);

  pi.on("resources_discover", () => ({ skillPaths: [inPackage("skills")] }));
  pi.on("tool_call", async (event, context) => {
    if (event.toolName !== "write") return undefined;
    const { denial } = await ask(event, context);
    return denial ? { block: true, reason: denial } : undefined;
  });
  pi.on("tool_result", async (event, context) => {
    const flags = event.toolName === "bash" && shellFlag ? [shellFlag] : [];
    if (!flags.length && event.toolName !== "read" && event.toolName !== "write") return undefined;
    const details = { fullOutputPath: event.details?.fullOutputPath };
    const { text } = await ask({ ...event, details, structuredContent: undefined }, context, ...flags);
    // The old details would describe the new text as a truncated page.
    return text ? { content: [{ type: "text", text }], details: {} } : undefined;
  });
  pi.on("session_start", async ({ type }, context) => {
    if (context.sessionManager.getHeader()?.parentSession) await ask({ type, isFork: true }, context);
  });
  for (const type of ["session_compact", "session_tree"])
    pi.on(type, async (_, context) => void (await ask({ type }, context)));
}
