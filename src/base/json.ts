import { readFileSync } from "node:fs";
import { attempt, Failure, messageOf } from "./errors";

/** Undefined for a file that is missing or damaged. The shape is not checked. */
export function readJson<T>(path: string): T | undefined {
  return attempt(() => JSON.parse(readFileSync(path, "utf8")));
}

/** For JSON that a user gave. `source` says where it came from. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Failure(`${source}: not valid JSON (${messageOf(error)})`);
  }
}

/** What a later release stored may mean something else, so it is not guessed at. */
export function refuseIfNewer(version: unknown, known: number, source: string): void {
  if (Number(version) > known) throw new Failure(`${source} has format version ${version}; upgrade ast-lens`);
}

/** Every string in a JSON value, at any depth. */
export function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(Object(value)).flatMap(stringsIn);
}
