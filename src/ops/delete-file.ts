import { Failure, MissingPath } from "../base/errors";
import { pathText, say, someOf } from "../base/message";
import { isUnder } from "../base/project";
import type { Workspace } from "../base/workspace";
import { languageOf } from "../languages/registry";
import type { Op } from "./op";
import { type Doomed, deleting } from "./symbols/deletion";
import { ORPHANS, orphansOf } from "./symbols/orphans";

const MAX_NAMED = 12;

/** A folder stands for the project's files in it, so what git ignores there stays. */
async function filesAt(workspace: Workspace, path: string): Promise<string[]> {
  if (workspace.exists(path)) return [path];
  if (path === ".") throw new Failure("that is the whole project; name files or folders in it");
  const inside = (await workspace.files()).filter((file) => isUnder(path, file));
  if (!inside.length) throw new MissingPath(pathText(path), "file or folder");
  return inside;
}

export const deleteFile: Op<{ paths: string[]; orphans?: boolean }> = {
  name: "delete-file",
  summary: "Delete files or folders that nothing else uses",
  example: "src/legacy.ts src/old --orphans",
  parameters: [
    {
      name: "paths",
      type: "list",
      positional: true,
      isPath: true,
      isRemoved: true,
      placeholder: "PATH",
      help: "files or folders",
    },
    ORPHANS,
  ],
  async plan({ paths, orphans: takesOrphans = false }, context) {
    const { workspace } = context;
    if (!paths.length) throw new Failure("delete-file: name at least one path");
    const removed = [...new Set((await Promise.all(paths.map((path) => filesAt(workspace, path)))).flat())];
    const declarations: Doomed[] = [];
    for (const path of removed) {
      const rules = await languageOf(path)?.refactorings?.deletion?.();
      declarations.push(...((await rules?.declarationsOfFile?.(workspace, path)) ?? []));
    }
    const { orphans = [], addition = "" } = takesOrphans ? await orphansOf(context, [], removed) : {};
    return {
      target: say`${someOf(paths.map(pathText), MAX_NAMED)}${addition}`,
      ...(await deleting(context, [...declarations, ...orphans], removed, takesOrphans)),
    };
  },
};
