// How much of a change to one file can be seen from others.
import type * as ts from "typescript/ast";
import type { API } from "typescript/async";
import type { Workspace } from "../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "./file-names";
import { exportsBehind, type Part, partsOf } from "./visible-parts";

/** With a list, only these exports are new, gone or different. */
export type Reach = "everyone" | "importers" | string[];

const GLOBAL_DECLARATION = /\bdeclare\s*(global|module|\/)|\bas\s+namespace\b/;

/** Whether a module's text may declare something for files that do not import it. */
export function mayDeclareGlobals(path: string, text: string): boolean {
  return GLOBAL_DECLARATION.test(text) || (JAVASCRIPT.test(path) && /\bglobalThis\b/.test(text));
}

function isModule(file: ts.SourceFile): boolean {
  return Boolean(file.externalModuleIndicator || file.commonJsModuleIndicator);
}

/** All that decides which files it brings into a program, and so which globals there are. */
function loadsOf(file: ts.SourceFile): string {
  const { imports, text, statements } = file;
  const head = text.slice(0, statements[0]?.getStart());
  return JSON.stringify([
    /<reference|@jsx/i.test(head) && head,
    imports.map((node) => [node.getText(), node.parent.kind]),
    text.includes("resolution-mode") && text,
  ]);
}

function compare(path: string, before: ts.SourceFile, after: ts.SourceFile): Reach {
  const isContained = (file: ts.SourceFile): boolean => isModule(file) && !mayDeclareGlobals(path, file.text);
  if (!isContained(before) || !isContained(after) || loadsOf(before) !== loadsOf(after)) return "everyone";
  if (DECLARATIONS.test(path)) return "importers";
  const [then, now] = [partsOf(before), partsOf(after)];
  const textsOf = (parts: Part[]): string[] => parts.map(({ visible }) => visible);
  const [earlier, later] = [new Set(textsOf(then)), new Set(textsOf(now))];
  const isKept = ({ visible }: Part): boolean => earlier.has(visible) && later.has(visible);
  const [orderThen, orderNow] = [then, now].map((parts) => JSON.stringify(textsOf(parts.filter(isKept))));
  const parts = [...then, ...now];
  const changed = parts.filter((part) => !isKept(part));
  if (orderThen !== orderNow || changed.some(({ namesVariable }) => namesVariable)) return "importers";
  return exportsBehind(parts, changed) ?? "importers";
}

/** The exports of `file` that depend on these names of other modules. Undefined if all may. */
export function passedOn(file: ts.SourceFile, names: string[]): string[] | undefined {
  if (DECLARATIONS.test(file.fileName)) return undefined;
  const parts = partsOf(file);
  const takes = ({ imports, mentions, isOpaque }: Part): boolean =>
    names.some((name) => name === imports || (isOpaque && mentions.includes(name)));
  return exportsBehind(parts, parts.filter(takes));
}

export async function reachOf(api: API, workspace: Workspace, path: string): Promise<Reach> {
  const texts = [workspace.original.read(path), workspace.read(path)];
  if (!SOURCE.test(path) || texts.includes(undefined) || texts[0] === texts[1]) return "everyone";
  const parsed = await Promise.all(
    texts.map((text) => api.createSourceFile(workspace.absolute(path), text as string)),
  );
  try {
    return compare(path, ...(parsed.map(({ sourceFile }) => sourceFile) as [ts.SourceFile, ts.SourceFile]));
  } finally {
    await Promise.all(parsed.map((file) => file.dispose()));
  }
}
