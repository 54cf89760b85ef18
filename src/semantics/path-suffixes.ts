// Resolves imports in a language whose search path only its build knows, by matching the end of a path. So
// `com.x.B` means `src/main/java/com/x/B.java`. It is a guess, which takes the nearest of several.

import { posix } from "node:path";
import { append } from "../base/maps";
import { preferring } from "../syntax/selector";
import type { Modules } from "./modules";

const { basename, dirname, join } = posix;
const MAX_SUFFIX_PARTS = 8;

type Found = string[] | undefined;

const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Files by a path that names them, such as their folder's. */
export class PathIndex {
  readonly files = new Map<string, string[]>();
  private bySuffix?: Map<string, string[]>;

  /** The files of the path nearest to `from` that ends in `suffix`. */
  ending(suffix: string, from: string): Found {
    this.bySuffix ??= this.indexSuffixes();
    let best: string | undefined;
    for (const path of this.bySuffix.get(suffix) ?? [])
      if (!best || sharedLength(path, from) > sharedLength(best, from)) best = path;
    return this.files.get(best ?? "");
  }

  private indexSuffixes(): Map<string, string[]> {
    const index = new Map<string, string[]>();
    for (const path of this.files.keys()) {
      const parts = path.split("/");
      for (let count = 1; count <= parts.length && count <= MAX_SUFFIX_PARTS; count++)
        append(index, parts.slice(-count).join("/"), path);
    }
    return index;
  }
}

/** A specifier is a path, as in `#include`, or the qualified name of a file, of something in it, or of its folder. */
export function modulesBySuffix(paths: readonly string[], isTest: (path: string) => boolean): Modules {
  const [files, folders] = [new PathIndex(), new PathIndex()];
  for (const path of paths) {
    const stem = withoutExtension(path);
    append(files.files, stem, path);
    if (/\/(index|init)$/.test(stem)) append(files.files, dirname(stem), path);
    else if (!isTest(path)) append(folders.files, dirname(stem), path);
  }
  return {
    resolve(from, specifier) {
      const folder = dirname(from);
      const written = specifier.replace(/^[<"']|[>"']$/g, "");
      const preferExact = (found: Found): Found =>
        found && preferring(found, (path) => basename(path) === basename(written));
      const name = written.replace(/::|[.\\]/g, "/").replace(/^\/+|\/[*_{].*$/g, "");
      return (
        preferExact(files.files.get(join(folder, withoutExtension(written)))) ??
        files.ending(name, folder) ??
        folders.ending(name, folder) ??
        preferExact(
          files.ending(written.includes("/") ? withoutExtension(written) : dirname(name), folder),
        ) ??
        // A namespace's first part is often mapped to a folder of another name.
        (name.split("/").length > 2 ? files.ending(name.slice(name.indexOf("/") + 1), folder) : undefined) ??
        []
      );
    },
  };
}
