// Which files a rename can break. Types match by shape, so that is only clear where no other member has either name.
import { searchFiles } from "../../../base/ripgrep";
import { escapeRegExp } from "../../../base/text";
import type { Workspace } from "../../../base/workspace";
import { onlyRename } from "../../../checking/only-renamed";
import { JAVASCRIPT } from "../file-names";
import type { Unit } from "../project/programs";

/** Only in JavaScript can a comment declare something. */
function codeOf(workspace: Workspace, path: string): string {
  const text = workspace.read(path) ?? "";
  return JAVASCRIPT.test(path) ? text : text.replace(/^[ \t]*(\/\/.*|\/\*\*[\s\S]*?\*\/)/gm, "");
}

/** It takes in calls and arguments too. A private or protected member fits no other type, and `a.name` declares none. */
function mayDeclareMember(text: string, name: string): boolean {
  const word = escapeRegExp(name);
  const declared = `(?<![.\\w$]|(private|protected) (static |async |readonly )*)${word}\\s*[?!]?\\s*[:(<,}=;\\n]`;
  return (
    text.includes(name) &&
    new RegExp(`${declared}|\\.${word}\\s*=(?!=)|["'\`]${word}["'\`]|export [\\w ]+ ${word}\\b`).test(text)
  );
}

/** The changed files and those that still spell the name, also within a longer one. Undefined if others may see it. */
export async function filesThatSeeRename(
  workspace: Workspace,
  units: Unit[],
  changed: string[],
): Promise<Set<string> | undefined> {
  const rename = onlyRename(workspace, changed);
  if (!rename) return undefined;
  const { from, to } = rename;
  const own = new Set(units.flatMap(({ reads }) => [...reads]));
  const names = await Promise.all(units.map(({ project }) => project.program.getSourceFileNames()));
  const paths = [...new Set(names.flat())].map((name) => name.slice(1));
  // A mapped type may make `getName` of `name`.
  const search = [
    "--null",
    "--files-with-matches",
    "--fixed-strings",
    "--ignore-case",
    "--regexp",
    from,
    "--regexp",
    to,
  ];
  const found = (await searchFiles("/", search, paths))
    .split("\0")
    .filter(Boolean)
    .map((path) => path.slice(1));
  const spelling = found.map((name) => name.slice(workspace.root.length + 1));
  if (!found.every((name, i) => name.startsWith(`${workspace.root}/`) && own.has(spelling[i] as string)))
    return undefined;
  const isShared = (path: string): boolean =>
    mayDeclareMember(codeOf(workspace, path), from) || mayDeclareMember(codeOf(workspace.original, path), to);
  return spelling.some(isShared) ? undefined : new Set([...changed, ...spelling]);
}
