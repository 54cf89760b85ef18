// Append-only logs. An append is one write, so hooks that run at once need no lock.
import { appendFileSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../base/errors";
import { makePrivateFolder } from "../base/folders";

const FORMAT_VERSION = 1;

export function appendLine(path: string, entry: object): void {
  makePrivateFolder(dirname(path));
  appendFileSync(path, `${JSON.stringify({ v: FORMAT_VERSION, ...entry })}\n`, { mode: 0o600 });
}

/** Lines that are torn or corrupt are passed over. */
export function readLines<T>(path: string): T[] {
  return (attempt(() => readFileSync(path, "utf8")) ?? "")
    .split("\n")
    .map((line) => (line ? attempt(() => JSON.parse(line)) : undefined))
    .filter((entry) => entry?.v === FORMAT_VERSION);
}
