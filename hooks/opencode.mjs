// The OpenCode plugin. src/agents/opencode.ts decides.
import { askHook, withCommands } from "./plugin-parts.mjs";

const WRITERS = ["write", "apply_patch"];
const SESSION_EVENTS = ["session.compacted", "session.created"];

export default function plugin({ directory }, mode, shellFlag) {
  // OpenCode does not wait for an event's handler, so the next tool call does.
  let sessionEvents = Promise.resolve();
  const ask = (event) => sessionEvents.then(() => askHook("opencode", mode, { ...event, directory }));

  return {
    async "tool.execute.before"(call, { args }) {
      if (!WRITERS.includes(call.tool)) return;
      const { denial } = await ask({ ...call, type: "tool.execute.before", args });
      if (denial) throw new Error(denial);
    },
    async "tool.execute.after"(call, result) {
      if (call.tool === "bash" && shellFlag) {
        const { text } = await askHook("opencode", mode, { ...call, ...result, directory }, shellFlag);
        if (text) result.output = text;
      }
      if (call.tool !== "read" && !WRITERS.includes(call.tool)) return;
      const { text } = await ask({ ...call, type: "tool.execute.after", output: result?.output });
      if (text) result.output = text;
    },
    async event({ event: { type, properties } }) {
      if (!SESSION_EVENTS.includes(type)) return;
      const { sessionID, info } = properties;
      sessionEvents = ask({ type, sessionID: sessionID ?? info?.id, title: info?.title });
    },
    async "shell.env"(_, { env }) {
      env.PATH = withCommands(env.PATH ?? process.env.PATH);
    },
  };
}
