import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { attempt, MissingTool } from "./errors";

/** Where a dependency is installed. Resolving its name would start Node's ES module loader, which takes 2 ms. */
export function packageFolder(name: string): string {
  const places = createRequire(__filename).resolve.paths(name) ?? [];
  const found = places.map((place) => join(place, name)).find(existsSync);
  if (!found) throw new MissingTool(name, "install ast-lens again");
  return realpathSync.native(found);
}

/** A file in the package of binaries for this platform. It is a dependency of `owner`, or else of ast-lens. */
export function platformFile(prefix: string, path: string, owner?: string): string {
  const binaries = `${prefix}-${process.platform}-${process.arch}`;
  const fromOwner = createRequire(owner ? `${packageFolder(owner)}/` : __filename);
  const found = attempt(() => fromOwner.resolve(`${binaries}/${path}`));
  if (!found) throw new MissingTool(binaries, "install ast-lens again, with its optional dependencies");
  return found;
}
