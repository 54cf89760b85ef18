// OpenCode's plugin events, as hooks/opencode.mjs passes them on, to and from the read policy.
import { resolve } from "node:path";
import { mayBeCode } from "../languages/registry";
import { afterPage, answerPlugin, type Page, type PluginDecision } from "./plugin-events";
import { afterCompaction, afterFork, afterWrite, beforeWrite } from "./read-policy";
import { addedByPatch } from "./shell-reads";

interface PluginEvent {
  type: string;
  sessionID: string;
  directory: string;
  /** Of a new session. */
  title?: string;
  tool?: string;
  callID?: string;
  args?: { filePath?: string; offset?: number; limit?: number; patchText?: string };
  output?: string;
}

/** After the numbered lines comes a footer, and then perhaps the AGENTS.md of the file's folder. */
const READ_RESULT =
  /^<path>.*<\/path>\n<type>file<\/type>\n<content>\n(\d+: [\s\S]*?)\n\n\(.*\)\n<\/content>([\s\S]*)$/;

function pageOf({ args, output = "" }: PluginEvent): Page | undefined {
  const [, numbered, appendix] = READ_RESULT.exec(output) ?? [];
  if (!numbered) return undefined;
  return {
    isPlain: (args?.offset ?? args?.limit ?? null) === null,
    startLine: Number.parseInt(numbered, 10),
    lines: numbered.split("\n").map((line) => line.replace(/^\d+: /, "")),
    result: output,
    appendix,
  };
}

/** Some models get apply_patch in place of write. */
function pathsOf({ tool, args }: PluginEvent): string[] {
  if (tool === "apply_patch") return addedByPatch(args?.patchText ?? "");
  return args?.filePath ? [args.filePath] : [];
}

async function decide(event: PluginEvent, deadline: number): Promise<PluginDecision | undefined> {
  const { type, tool, sessionID, directory } = event;
  const conversation = `opencode ${sessionID}`;
  if (type === "session.compacted") return afterCompaction(conversation);
  // The title is the only sign of a fork.
  if (type === "session.created" && /\(fork #\d+\)$/.test(event.title ?? "")) return afterFork(conversation);
  for (const path of pathsOf(event).filter(mayBeCode)) {
    const call = { conversation, id: "", path: resolve(directory, path), projectRoot: directory, deadline };
    if (tool === "read") {
      const page = pageOf(event);
      return page && afterPage(call, page);
    }
    const decision = type === "tool.execute.before" ? await beforeWrite(call) : afterWrite(call);
    if (decision.denial) return { ...decision, denial: `${path}: ${decision.denial}` };
  }
  return undefined;
}

export const answerHookEvent = (json: string, deadline: number): Promise<string> =>
  answerPlugin<PluginEvent>(
    json,
    ({ type, sessionID, callID }) => `${type} ${sessionID} ${callID ?? Date.now()}`,
    (event) => decide(event, deadline),
  );
