import { createRequire } from "node:module";
import { attempt, MissingTool } from "./errors";

/**
 * A file in the package that holds `owner`'s binaries for this platform, whose name starts with `prefix`. Asking
 * `owner` itself would start Node's ES module loader, which takes longer than many a search.
 */
export function platformFile(owner: string, path: string, prefix: string = owner): string {
  const binaries = `${prefix}-${process.platform}-${process.arch}`;
  const found = attempt(() =>
    createRequire(createRequire(__filename).resolve(owner)).resolve(`${binaries}/${path}`),
  );
  if (!found) throw new MissingTool(binaries, "install ast-lens again, with its optional dependencies");
  return found;
}
