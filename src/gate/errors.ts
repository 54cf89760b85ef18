// A checker's errors, as the user is shown them.
import { dirname } from "node:path";
import { foldersAbove } from "../base/project";
import { compareText } from "../base/text";
import type { Workspace } from "../base/workspace";
import type { Diagnostic } from "../checking/checker";
import { shownCode } from "../checking/error-code";

export type GateError = Pick<Diagnostic, "path" | "line" | "column" | "code" | "message">;

export function toGateError({ path, line, column, code, message }: GateError): GateError {
  return { path, line, column, code: shownCode(code), message };
}

export function byPlace(a: GateError, b: GateError): number {
  return compareText(a.path, b.path) || a.line - b.line || a.column - b.column;
}

/** The changed files come first, then those that share the deepest folder with one. */
export function nearestFirst(errors: GateError[], changed: string[]): GateError[] {
  const [files, folders] = [new Set(changed), new Set(changed.flatMap(foldersAbove))];
  const nearness = (path: string): number => {
    if (files.has(path)) return Number.MAX_SAFE_INTEGER;
    const shared = foldersAbove(path).filter((folder) => folders.has(folder));
    return 2 * shared.length + Number(folders.has(dirname(path)));
  };
  return errors
    .map((error) => ({ error, rank: nearness(error.path) }))
    .sort((a, b) => b.rank - a.rank || byPlace(a.error, b.error))
    .map(({ error }) => error);
}

export function describeError({ path, line, column, code, message }: GateError): string {
  return [`${path}:${line}:${column}`, shownCode(code), message].filter(Boolean).join(" ");
}

/** A compiler's message quotes the code, so of a file that may not be shown only the place is given. */
export async function quotable<T extends GateError>(workspace: Workspace, errors: T[]): Promise<T[]> {
  if (!errors.length) return errors;
  const own = new Set(await workspace.files());
  const others = [...new Set(errors.map(({ path }) => path))].filter((path) => !own.has(path));
  const ignored = new Set(others.length ? (await workspace.buildFiles()).ignored : []);
  return errors.map((error) => {
    if (!workspace.mayQuote(error.path)) return { ...error, message: "(outside the client's roots)" };
    return ignored.has(error.path) ? { ...error, message: "(in a file that git ignores)" } : error;
  });
}
