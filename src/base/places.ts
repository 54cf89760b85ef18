// Places in a workspace's texts.

import { Lines } from "./lines";
import { remembered } from "./maps";
import { pathText, say, type Wording } from "./message";
import { escapeRegExp } from "./text";
import type { Workspace } from "./workspace";

const linesByWorkspace = new WeakMap<Workspace, Map<string, Lines>>();

/** A file is asked about once for each use of a name, so it is decoded only once. A missing one is empty. */
export function linesOf(workspace: Workspace, path: string): Lines {
  const files = remembered(linesByWorkspace, workspace.holderOf(path), () => new Map());
  return remembered(files, path, () => new Lines(workspace.read(path) ?? ""));
}

export const keyOf = ({ path, offset }: Place): string => `${offset} ${path}`;

export function pathAndLine(workspace: Workspace, { path, offset }: Place): Wording {
  return say`${pathText(path)}:${linesOf(workspace, path).lineAt(offset)}`;
}

/** Where `word` stands, other than as part of a longer name. */
export function wordOffsets(text: string, word: string): number[] {
  const pattern = new RegExp(`(?<!\\p{ID_Continue})${escapeRegExp(word)}(?!\\p{ID_Continue})`, "gu");
  return Array.from(text.matchAll(pattern), ({ index }) => index);
}

/** A root-relative path and a string offset. */
export interface Place {
  path: string;
  offset: number;
}
