// Which files a rename can break. A type meets an interface without spelling its methods, so that is only clear where
// no other method or field has either name.
import { posix } from "node:path";
import { relativeWithin } from "../../../base/project";
import { searchFiles } from "../../../base/ripgrep";
import type { Session } from "../../../base/session";
import { onlyRename } from "../../../checking/only-renamed";
import { Go } from "../project/command";
import type { Layout } from "../project/layout";
import { isExported } from "../tree";

/** It takes in statements that start with the name too. Both JavaScript and ripgrep can read it. */
const memberNamed = (name: string): string =>
  String.raw`(^func *\(.*\) *|(^[ \t]|[{;])[ \t]*(\w+, *)*\*?(\w+\.)?)${name}\b`;

/** Whether a library may declare such a member. One that is not downloaded may. */
async function isInLibrary(
  session: Session,
  layout: Layout,
  folders: string[],
  pattern: string,
): Promise<boolean> {
  const libraries = new Set<string>();
  for (const module of new Set(folders.map((folder) => layout.modules.holding(folder)))) {
    const go = await Go.for(session, module);
    const args = ["-deps", "-test", "-f={{or .Dir `?`}}", "./..."];
    const { code, stdout } = await go.list(layout, module, go.targets.host, args);
    if (code !== 0 || stdout.includes("?\n")) return true;
    for (const folder of stdout.split("\n").filter(Boolean))
      if (!layout.folders.includes(relativeWithin(layout.workspace.root, folder) ?? ""))
        libraries.add(folder.slice(1));
  }
  const search = ["--files-with-matches", "--no-ignore", "--max-depth=1", "--glob=*.go", "--glob=!*_test.go"];
  return (await searchFiles("/", [...search, "--regexp", pattern], [...libraries])) !== "";
}

/** The Go files that spell one of the names. Undefined if others may see the change, or it is no mere rename. */
export async function filesThatSeeRename(
  session: Session,
  layout: Layout,
  changed: string[],
): Promise<string[] | undefined> {
  const { workspace } = layout;
  const rename = changed.every((path) => path.endsWith(".go")) && onlyRename(workspace, changed);
  if (!rename) return undefined;
  const { from, to } = rename;
  if (isExported(from) !== isExported(to) || /\W/.test(from + to)) return undefined;
  const folders = new Set(changed.map(posix.dirname));
  const users = layout.dependents(folders).filter(({ folder }) => !folders.has(folder));
  if (!users.length) return undefined;

  const word = new RegExp(`\\b(${from}|${to})\\b`);
  const spelling = layout.folders
    .flatMap((folder) => layout.filesIn(folder))
    .map(({ path }) => path)
    .filter((path) => word.test(workspace.read(path) ?? ""));
  const [oldMember, newMember] = [from, to].map((name) => new RegExp(memberNamed(name), "m")) as [
    RegExp,
    RegExp,
  ];
  const hasNamesake = (path: string): boolean =>
    oldMember.test(workspace.read(path) ?? "") || newMember.test(workspace.original.read(path) ?? "");
  if (spelling.some(hasNamesake)) return undefined;
  const homes = [...folders, ...users.map(({ folder }) => folder)];
  if (isExported(from) && (await isInLibrary(session, layout, homes, memberNamed(`(${from}|${to})`))))
    return undefined;
  const reached = new Set(homes);
  return spelling.filter((path) => reached.has(posix.dirname(path)));
}
