// The navigation guide. It holds no counts or line numbers, and lists by name, so that small edits leave it alone.

import { posix } from "node:path";
import { append } from "../../base/maps";
import { foldersAbove } from "../../base/project";
import { compareText } from "../../base/text";
import { codeSpan, flag } from "../../outline/sanitise";
import { isTestPath } from "../left-out";
import { Ranking } from "../rank";
import type { IndexedFile, Tree } from "../tree-index";
import { declaredIn, isManifest } from "./manifests";

const MAX_FOLDERS = 24;
const MAX_SYMBOLS = 24;
const MAX_ENTRY_POINTS = 12;
const MAX_SUBPROJECTS = 4;
const PROGRAM =
  /(^|\/)(main\.\w+|__main__\.py|manage\.py|Main\.\w+|Program\.cs|src\/lib\.rs|src\/bin\/[^/]+\.rs)$/;
const ADVICE =
  "`ast-lens outline DIR` maps a folder, `ast-lens outline FILE` lists a file's declarations, and\n" +
  "`ast-lens show FILE SYMBOL` prints one. `ast-lens guide` rewrites this section.";

const depthOf = (path: string): number => path.split("/").length;
const shallowFirst = (paths: Iterable<string>): string[] =>
  [...paths].sort().sort((a, b) => depthOf(a) - depthOf(b));
const foldersOf = (path: string): string[] => foldersAbove(path).slice(0, -1);

/** Each top folder, with its languages and the folders in it. One that only leads to another is passed over. */
function layout(code: IndexedFile[]): string[] {
  const languages = new Map<string, Set<string>>();
  for (const { path, language = "" } of code)
    for (const folder of foldersOf(path))
      languages.set(folder, (languages.get(folder) ?? new Set()).add(language));
  const inner = new Map<string, string[]>();
  for (const folder of [...languages.keys()].sort()) append(inner, posix.dirname(folder), folder);
  const holdsCode = new Set(code.map(({ path }) => posix.dirname(path)));
  const describe = (folder: string): string => {
    const children = isTestPath(`${folder}/`) ? [] : (inner.get(folder) ?? []);
    if (children.length === 1 && !holdsCode.has(folder)) return describe(children[0] as string);
    const title = `${codeSpan(`${folder}/`)} (${[...(languages.get(folder) ?? [])].sort().join(", ")})`;
    const names = atMost(children, (child) => codeSpan(`${posix.basename(child)}/`));
    return names.length ? `${title}: ${names.join(", ")}` : title;
  };
  return atMost(inner.get(".") ?? [], describe);
}

function atMost(folders: string[], describe: (folder: string) => string): string[] {
  return [
    ...folders.slice(0, MAX_FOLDERS).map(describe),
    ...(folders.length > MAX_FOLDERS ? ["and more"] : []),
  ];
}

function mostUsed(ranking: Ranking, code: IndexedFile[]): string[] {
  const used = code
    .filter(({ path }) => !isTestPath(path))
    .flatMap((file) => file.names.map(([name]) => ({ file, name, uses: ranking.usesOf(file, name) })))
    .filter(({ uses }) => uses > 0)
    .sort((a, b) => b.uses - a.uses || compareText(a.name, b.name));
  const byPath = new Map<string, string[]>();
  for (const { file, name } of used.slice(0, MAX_SYMBOLS)) append(byPath, file.path, name);
  return [...byPath]
    .map(([path, names]) => `${codeSpan(path)}: ${names.sort().map(codeSpan).join(", ")}`)
    .sort();
}

/** The root, and the projects just below it, unless the root's commands are likely to cover them. */
function projectFolders(tree: Tree): string[] {
  const manifests = [...tree.others, ...tree.files.map(({ path }) => path)].filter(
    (path) => isManifest(posix.basename(path)) && depthOf(path) <= 3 && !isTestPath(path),
  );
  const atRoot = new Set(manifests.filter((path) => depthOf(path) === 1));
  const folders = manifests.filter((path) => !atRoot.has(posix.basename(path))).map(posix.dirname);
  return [".", ...shallowFirst(new Set(folders)).slice(0, MAX_SUBPROJECTS)];
}

export async function renderGuide(tree: Tree, phrases: readonly string[]): Promise<string> {
  const code = tree.files.filter(({ isData, language }) => language && !isData);
  const projects = projectFolders(tree).map((folder) => ({
    folder,
    ...declaredIn(posix.join(tree.root, folder)),
  }));
  const entryPoints = new Set([
    ...projects.flatMap(({ folder, entryPoints }) => entryPoints.map((path) => posix.join(folder, path))),
    ...shallowFirst(code.map(({ path }) => path).filter((path) => PROGRAM.test(path) && !isTestPath(path))),
  ]);
  const sections: Record<string, string[]> = {
    Layout: layout(code),
    "Entry points": [...entryPoints].slice(0, MAX_ENTRY_POINTS).map(codeSpan),
    "Most used symbols": mostUsed(await Ranking.of(tree), code),
    "Build and test": projects
      .filter(({ commands }) => commands.length)
      .map(
        ({ folder, commands }) =>
          (folder === "." ? "" : `In ${codeSpan(`${folder}/`)}: `) + commands.map(codeSpan).join(", "),
      ),
  };
  const blocks = Object.entries(sections)
    .filter(([, items]) => items.length)
    .map(([title, items]) => `### ${title}\n\n${items.map((item) => `- ${flag(item, phrases)}`).join("\n")}`);
  return ["## Navigation", ADVICE, ...blocks].join("\n\n");
}
