// The packages that a Go program may import only to have them start.

import { posix } from "node:path";
import type { Workspace } from "../../../base/workspace";
import { Layout } from "../project/layout";

const STANDARD = /^(image\/(png|jpeg|gif)|expvar|net\/http\/pprof|time\/tzdata)$/;

/** Tells which imports of a file must stay under the name `_` when no code uses them. */
export async function registering(
  workspace: Workspace,
  path: string,
): Promise<(imported: string) => boolean> {
  const layout = await Layout.of(workspace);
  const folder = posix.dirname(path);
  const codeIn = (place: string) =>
    layout.filesIn(place).filter((file) => !file.isTest && file.path !== path);
  const starts = (imported: string, seen: Set<string>): boolean => {
    const home = layout.modules.resolve(imported, folder);
    if (home === undefined) return STANDARD.test(imported);
    if (seen.has(home)) return false;
    seen.add(home);
    return codeIn(home).some(
      (file) =>
        /^func init\(\)|^var _ = .*\(/m.test(workspace.read(file.path) ?? "") ||
        file.imports.some((each) => (each.name === "_" && each.path !== "embed") || starts(each.path, seen)),
    );
  };
  return (imported) => {
    if (imported === "embed") return /^\s*\/\/go:embed /m.test(workspace.text(path));
    const isLoadedAnyway = codeIn(folder).some((file) => file.imports.some((each) => each.path === imported));
    return !isLoadedAnyway && starts(imported, new Set());
  };
}
