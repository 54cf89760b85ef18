import { Failure, messageOf } from "./errors";

/** For JSON that a user gave. `source` says where it came from. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Failure(`${source}: not valid JSON (${messageOf(error)})`);
  }
}
