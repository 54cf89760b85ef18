// What Codex's transcript says of a finished command. Its hook event has no exit code, and a cut output.
import { createReadStream, statSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../base/errors";
import { SHORT_BYTES } from "../shell/short";

/** The command is among the last entries. */
const TAIL_BYTES = 4 * 1024 * 1024;
/** Codex writes the transcript while the hook starts. */
const WAITS_MS = [0, 50, 150];

interface Payload {
  type?: string;
  call_id?: string;
  item?: { id?: string; exit_code?: number; aggregated_output?: string };
}

async function entriesAbout(path: string, id: string): Promise<Payload[]> {
  const tail = await readAll(
    createReadStream(path, { start: Math.max(0, statSync(path).size - TAIL_BYTES) }),
  );
  return tail
    .split("\n")
    .flatMap((line) => (line.includes(id) && attempt(() => JSON.parse(line).payload)) || []);
}

/** Undefined unless the model itself made the call: a script would get a replaced result as an error. */
export async function commandRecord(
  path: string,
  id: string,
  shown: string,
): Promise<{ exitCode: number; output: string } | undefined> {
  if (Buffer.byteLength(shown) <= SHORT_BYTES) return undefined;
  for (const wait of WAITS_MS) {
    await sleep(wait);
    const entries = await entriesAbout(path, id);
    const { exit_code: exitCode, aggregated_output: output } =
      entries.findLast(({ item }) => item?.id === id)?.item ?? {};
    if (typeof exitCode !== "number" || !output) continue;
    const isDirect = entries.some(({ type, call_id }) => type === "function_call" && call_id === id);
    return isDirect ? { exitCode, output } : undefined;
  }
  return undefined;
}
