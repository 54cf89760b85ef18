// The places that name a module in text, such as documents and comments.

import { posix } from "node:path";
import { attempt, Refusal } from "../../../base/errors";
import { holds, Lines } from "../../../base/lines";
import { say, someOf, type Wording } from "../../../base/message";
import { foldersAbove } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import { isSource, modulePath } from "../file-names";
import type { Project } from "./project";

const MAX_LISTED = 10;

/** The absolute name of the module at `path`. */
export function dottedName(project: Project, path: string): string {
  const root = project.usualRoot ?? foldersAbove(path).find((folder) => !project.isPackage(folder)) ?? ".";
  return posix.relative(root, modulePath(path)).replaceAll("/", ".");
}

export const dottedPattern = (project: Project, path: string): string =>
  escapeRegExp(dottedName(project, path));

/** The lines that match `pattern` outside import statements, in the files that hold `word`. */
export async function mentionsOf(
  project: Project,
  word: string,
  pattern: string,
): Promise<{ place: string; line: string }[]> {
  const found = new Map<string, string>();
  const regex = new RegExp(`(?<![.\\p{ID_Continue}])(${pattern})(?!\\p{ID_Continue})`, "gu");
  for (const path of await project.workspace.filesContaining(word)) {
    // A log or a data file may be too large to read.
    const lines = new Lines(attempt(() => project.workspace.read(path)) ?? "");
    const offsets = Array.from(lines.text.matchAll(regex), ({ index }) => index);
    const module = offsets.length && isSource(path) ? await project.read(path) : undefined;
    const code = module ? [...module.imports, ...module.uses.filter(({ when }) => when !== "doctest")] : [];
    for (const offset of offsets)
      if (!code.some((range) => holds(range, offset)))
        found.set(`${path}:${lines.lineAt(offset)}`, lines.slice(lines.lineAt(offset)));
  }
  return [...found].map(([place, line]) => ({ place, line }));
}

/** Code that compares `name.__module__` with the old module's name would take the other branch. */
export async function refuseIfModuleIsCompared(
  project: Project,
  path: string,
  name: string = "[\\w.]*",
): Promise<void> {
  const pattern = `([\\w.]*[.])?${name}[.]__module__ *[=!]= *["']${dottedPattern(project, path)}["']`;
  // A lookbehind, so that the match lies past the use of `name`, which is code.
  const found = (await mentionsOf(project, "__module__", `(?<=${pattern})`)).find(({ place }) =>
    /\.py:\d+$/.test(place),
  );
  if (found)
    throw new Refusal(
      `${found.place} expects a __module__ that the move changes; change that comparison first`,
    );
}

export function mentionWarning(name: string, mentions: { place: string }[]): Wording[] {
  const places = mentions.map(({ place }) => place);
  return places.length
    ? [
        say`strings or documents name ${name} at its old place, and are not changed: ${someOf(places, MAX_LISTED)}`,
      ]
    : [];
}
