// One line for each hook event, with no file text. `ast-lens stats` reads it.
import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors";
import { stateFolder } from "../base/folders";
import { appendLine, readLines } from "./json-lines";

const MAX_LOG_BYTES = 2 * 1024 * 1024;

export interface Outcome {
  action:
    | "passed"
    | "prepared"
    | "replaced"
    | "prepended"
    | "read-back"
    | "undelivered"
    | "denied"
    | "reset"
    | "shortened";
  /** Estimated tokens. */
  withheld?: number;
  outline?: number;
  readBack?: number;
  /** From a shell result. Negative where the client would have sent less. */
  cut?: number;
}

interface LoggedEvent extends Outcome {
  time: number;
  /** The same when two copies of the hook see one event. */
  id: string;
}

const logPath = (): string => join(stateFolder(), "events.jsonl");

/** A decision holds file text too, so the fields are named. */
export function logEvent(id: string, { action, withheld, outline, readBack, cut }: Outcome): void {
  attempt(() => {
    const path = logPath();
    appendLine(path, { time: Date.now(), id, action, withheld, outline, readBack, cut });
    if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
  });
}

export function readEvents(): LoggedEvent[] {
  const events = [`${logPath()}.1`, logPath()].flatMap((path) => readLines<LoggedEvent>(path));
  return [...new Map(events.map((event) => [event.id + event.action, event])).values()];
}
