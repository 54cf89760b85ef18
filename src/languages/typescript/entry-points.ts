// The files that a package.json offers to other packages, and the sources that they are built from.

import { posix } from "node:path";
import { stringsIn } from "../../base/json";
import { stemOf } from "./file-names";

export type Manifest = Record<string, unknown>;

const BUILD_FOLDER = /^(dist|build|lib|out|esm?|cjs|types)$/;

const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs"];

/** Subpaths such as "." and "./*", each with the files that it may lead to. */
export function entryPoints(manifest: Manifest): [string, string[]][] {
  const { exports, types, typings, module, main } = manifest;
  if (!exports) return [[".", stringsIn([types, typings, module, main, "index.js"])]];
  const subpaths = Object.entries(Object(exports)).filter(([key]) => key.startsWith("."));
  return subpaths.length
    ? subpaths.map(([key, value]) => [key, stringsIn(value)])
    : [[".", stringsIn(exports)]];
}

export function packageNameOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** A bundler says nothing in tsconfig, but by convention `dist/esm/a.js` comes from `src/a.ts`. */
export function conventionalStems(folder: string, built: string): string[] {
  const parts = posix.relative(folder, stemOf(built)).split("/");
  const stems: string[] = [];
  while (parts.length > 1 && BUILD_FOLDER.test(parts.shift() as string))
    stems.push(posix.join(folder, "src", ...parts));
  return stems;
}

export const sourcesAt = (stem: string): string[] =>
  EXTENSIONS.flatMap((extension) => [stem + extension, `${stem}/index${extension}`]);
