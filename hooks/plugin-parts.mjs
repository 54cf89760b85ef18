// What the OpenCode plugin and the Pi extension share. They run inside the client, so they only pass events on.
import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TIME_LIMIT_MS = 5000;
const END_OF_TURN_MS = 70_000;

export const inPackage = (path) => join(fileURLToPath(new URL("..", import.meta.url)), path);

/** The hook's answer. After any failure it is empty. */
export function askHook(client, mode, event, ...flags) {
  const env = { ...process.env };
  if (mode) env.AST_LENS_HOOK ||= mode;
  return new Promise((resolve) => {
    const input = JSON.stringify(event);
    const timeout = event.hook_event_name === "Stop" ? END_OF_TURN_MS : TIME_LIMIT_MS;
    const options = { env, timeout, killSignal: "SIGKILL" };
    const hook = execFile(inPackage("hooks/outline-on-read.sh"), [client, ...flags], options, (_, out) =>
      resolve(out),
    );
    // A hook that is switched off reads nothing.
    hook.stdin.on("error", () => {}).end(input);
  })
    .then((answer) => JSON.parse(answer) ?? {})
    .catch(() => ({}));
}

/** The skills say `ast-lens`, so the agent's shell must find it. Going last, it shadows no other `op`. */
export function withCommands(path) {
  const folders = path ? path.split(delimiter) : [];
  return folders.includes(inPackage("bin")) ? path : [...folders, inPackage("bin")].join(delimiter);
}
