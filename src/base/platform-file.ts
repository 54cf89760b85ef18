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

/** A file in the package that holds `owner`'s binaries for this platform, whose name starts with `prefix`. */
export function platformFile(owner: string, path: string, prefix: string = owner): string {
  const binaries = `${prefix}-${process.platform}-${process.arch}`;
  const fromOwner = createRequire(`${packageFolder(owner)}/`);
  const found = attempt(() => fromOwner.resolve(`${binaries}/${path}`));
  if (!found) throw new MissingTool(binaries, "install ast-lens again, with its optional dependencies");
  return found;
}
