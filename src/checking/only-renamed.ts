import type { Workspace } from "../base/workspace";

const tokensOf = (text: string): string[] => text.split(/([\p{ID_Continue}$]+)/u);

/** The rename, if all that happened to these files is that one name became another in some places. */
export function onlyRename(workspace: Workspace, paths: string[]): Workspace["renames"][number] | undefined {
  const [rename, ...more] = workspace.renames;
  if (!rename || more.length) return undefined;
  const isOnlyRenamed = (path: string): boolean => {
    const [before, after] = [workspace.original.read(path), workspace.read(path)];
    if (before === undefined || after === undefined || workspace.writtenRanges(path).length) return false;
    const [old = [], now = []] = [before, after].map(tokensOf);
    return (
      old.length === now.length &&
      old.every((word, i) => word === now[i] || (word === rename.from && now[i] === rename.to))
    );
  };
  return paths.every(isOnlyRenamed) ? rename : undefined;
}
