// Where a package's built files will be once their sources have moved.

import { posix } from "node:path";
import { attempt } from "../../../base/errors";
import { isUnder } from "../../../base/project";
import { escapeRegExp } from "../../../base/text";
import { MANIFEST, SOURCE, stemOf } from "../file-names";
import type { Programs } from "../project/programs";

/** A build that is told its entry files also chooses the names of its output. Any other mirrors the sources. */
export async function listsEntries({ workspace, packages }: Programs, moved: string[]): Promise<boolean> {
  for (const source of moved.filter((path) => packages.isEntryPoint(path))) {
    const written = posix.relative(packages.folderOf(source), source);
    const naming = new RegExp(`["'\\s](\\./)?${escapeRegExp(written)}["'\\s]`);
    const isBuild = (path: string): boolean =>
      (SOURCE.test(path) || MANIFEST.test(path)) && naming.test(attempt(() => workspace.read(path)) ?? "");
    if ((await workspace.filesContaining(written)).some(isBuild)) return true;
  }
  return false;
}

/** The new path of `built`, which the package.json in `folder` names. `place` gives a source's new path. */
export function builtPlace(
  { workspace, packages }: Programs,
  folder: string,
  built: string,
  place: (path: string) => string,
): string {
  const source = packages
    .sourcesOf(folder, built)
    .find((path) => path.includes("*") || workspace.exists(path));
  if (!source || place(source) === source) return built;
  // `dist/a` may stand for `dist/a/index.js`.
  const isFolder = posix.basename(stemOf(built)) !== posix.basename(stemOf(source));
  const stem = (path: string): string => (isFolder ? stemOf(path).replace(/\/index$/, "") : stemOf(path));
  const [output, input] = [stemOf(built).split("/"), stem(source).split("/")];
  while (input.length > 1 && output.at(-1) === input.at(-1)) {
    output.pop();
    input.pop();
  }
  const [root, moved] = [input.join("/"), stem(place(source))];
  if (!isUnder(root, moved)) return built;
  return posix.join(...output, posix.relative(root, moved)) + built.slice(stemOf(built).length);
}
