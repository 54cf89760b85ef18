// The places that name a module in text, such as documents and comments.
import { posix } from "node:path";
import { Refusal } from "../../../base/errors";
import { Lines } from "../../../base/lines";
import { foldersAbove } from "../../../base/project";
import { someOf } from "../../../base/text";
import { isSource, modulePath } from "../../../toolchains/python/layout";
import type { Project } from "./project";

const MAX_LISTED = 10;
const escaped = (text: string): string =>
  text.replace(/[^\p{ID_Continue}]/gu, (char) => `[${char.replace(/[\\\]^]/, "\\$&")}]`);

/** The absolute name of the module at `path`. */
export function dottedName(project: Project, path: string): string {
  const root = project.usualRoot ?? foldersAbove(path).find((folder) => !project.isPackage(folder)) ?? ".";
  return posix.relative(root, modulePath(path)).replaceAll("/", ".");
}

export const dottedPattern = (project: Project, path: string): string => escaped(dottedName(project, path));

/** The lines that match `pattern` outside import statements, in the files that hold `word`. */
export async function mentionsOf(
  project: Project,
  word: string,
  pattern: string,
): Promise<{ place: string; line: string }[]> {
  const found = new Map<string, string>();
  const regex = new RegExp(`(?<![.\\p{ID_Continue}])(${pattern})(?!\\p{ID_Continue})`, "gu");
  for (const path of await project.workspace.filesContaining(word)) {
    const lines = new Lines(project.workspace.read(path) ?? "");
    for (const { index } of lines.text.matchAll(regex)) {
      const module = isSource(path) ? await project.read(path) : undefined;
      const code = [
        ...(module?.imports ?? []),
        ...(module?.uses.filter(({ when }) => when !== "doctest") ?? []),
      ];
      if (!code.some(({ start, end }) => start <= index && index < end))
        found.set(`${path}:${lines.lineAt(index)}`, lines.slice(lines.lineAt(index)));
    }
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

export function mentionWarning(name: string, mentions: { place: string }[]): string[] {
  const places = mentions.map(({ place }) => place);
  return places.length
    ? [
        `strings or documents name ${name} at its old place, and are not changed: ${someOf(places, MAX_LISTED)}`,
      ]
    : [];
}

export const pathPattern = (path: string): string => escaped(path);
