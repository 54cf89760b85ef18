// The Pi extension. src/agents/pi.ts decides.
import { askHook, inPackage, withCommands } from "./plugin-parts.mjs";

export default function extension(pi, mode, shellFlag, turnCheck) {
  if (turnCheck) process.env.AST_LENS_TURN_CHECK ||= turnCheck;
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
  const askOfTurn = (name, context) =>
    ask({ hook_event_name: name, session_id: context.sessionManager.getSessionId() }, context);
  pi.on("before_agent_start", async (_, context) => void (await askOfTurn("UserPromptSubmit", context)));
  pi.on("agent_before_settle", async ({ entries }, context) => {
    const { reason, systemMessage } = await askOfTurn("Stop", context);
    if (systemMessage) context.ui.notify(systemMessage, "warning");
    const entry = { type: "custom_message", customType: "ast-lens", content: reason, display: true };
    return reason ? { entries: [...entries, entry], continue: true } : undefined;
  });
  pi.on("session_start", async ({ type }, context) => {
    if (context.sessionManager.getHeader()?.parentSession) await ask({ type, isFork: true }, context);
  });
  for (const type of ["session_compact", "session_tree"])
    pi.on(type, async (_, context) => void (await ask({ type }, context)));
}
