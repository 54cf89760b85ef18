// How much of a change to one file can be seen from others.
import type * as ts from "typescript/ast";
import type { API } from "typescript/async";
import type { Workspace } from "../../../base/workspace";
import { DECLARATIONS, JAVASCRIPT, SOURCE } from "../file-names";
import { exportsBehind, type Part, partsOf } from "./visible-parts";

/** With a list, only these exports are new, gone or different. */
export type Reach = "everyone" | "importers" | "new" | string[];

export interface VisibleChange {
  reach: Reach;
  /** The file is new or imports other modules, so its programs may have other files. */
  mayLoadOthers?: boolean;
}

const GLOBAL_DECLARATION = /\bdeclare\s*(global|module|\/)|\bas\s+namespace\b/;

/** Whether a module's text may declare something for files that do not import it. */
export function mayDeclareGlobals(path: string, text: string): boolean {
  return GLOBAL_DECLARATION.test(text) || (JAVASCRIPT.test(path) && /\bglobalThis\b/.test(text));
}

function isModule(file: ts.SourceFile): boolean {
  return Boolean(file.externalModuleIndicator || file.commonJsModuleIndicator);
}

/** What decides, beside its imports, which files it brings into a program. */
function directivesOf({ text, statements }: ts.SourceFile): string {
  const head = text.slice(0, statements[0]?.getStart());
  return JSON.stringify([/<reference|@jsx/i.test(head) && head, text.includes("resolution-mode") && text]);
}

const importsOf = ({ imports }: ts.SourceFile): string =>
  JSON.stringify(imports.map((node) => [node.getText(), node.parent.kind]));

function compare(path: string, before: ts.SourceFile, after: ts.SourceFile): Reach {
  const isContained = (file: ts.SourceFile): boolean => isModule(file) && !mayDeclareGlobals(path, file.text);
  if (!isContained(before) || !isContained(after) || directivesOf(before) !== directivesOf(after))
    return "everyone";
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

export async function visibleChange(api: API, workspace: Workspace, path: string): Promise<VisibleChange> {
  const texts = [workspace.original.read(path), workspace.read(path)];
  if (!SOURCE.test(path) || texts[1] === undefined || texts[0] === texts[1]) return { reach: "everyone" };
  if (texts[0] === undefined) return { reach: "new", mayLoadOthers: true };
  const parsed = await Promise.all(
    texts.map((text) => api.createSourceFile(workspace.absolute(path), text as string)),
  );
  try {
    const [before, after] = parsed.map(({ sourceFile }) => sourceFile) as [ts.SourceFile, ts.SourceFile];
    return { reach: compare(path, before, after), mayLoadOthers: importsOf(before) !== importsOf(after) };
  } finally {
    await Promise.all(parsed.map((file) => file.dispose()));
  }
}
