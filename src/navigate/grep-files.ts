// Which files `grep` searches, and in which order it shows them.
import { basename } from "node:path";
import { Failure } from "../base/errors";
import { ripgrep } from "../base/ripgrep";
import { filterByGlob } from "../base/time-limit";
import { fileTypeNamed, mayBeCode } from "../languages/registry";
import { filesAt, isFolder, type Place } from "./files";
import type { Narrowing } from "./grep-options";
import { isTestPath, reasonByPath } from "./left-out";

export interface Candidate {
  root: string;
  /** Relative to `root`. */
  path: string;
  shown: string;
  /** It was given by name, so it is searched even if it is binary. */
  isNamed: boolean;
}

/** The lowest is shown first. */
export function rankOf({ path }: Candidate): number {
  return reasonByPath(path) ? 3 : isTestPath(path) ? 2 : mayBeCode(path) ? 0 : 1;
}

/** A type that ripgrep lacks is taken for a language or an extension, as `tsx` and `rs` are. */
async function globsOfTypes(names: string[], root: string, paths: string[]): Promise<string[]> {
  const listed = (await ripgrep(root, ["--type-list"])).matchAll(/^(.+?): (.*)$/gm);
  const known = new Map([...listed].map(([, name, globs = ""]) => [name, globs.split(", ")]));
  return names.flatMap((name) => {
    const isExtension = paths.some((path) => path.endsWith(`.${name}`));
    const extensions = isExtension ? [name] : fileTypeNamed(name)?.extensions;
    const globs = known.get(name) ?? extensions?.map((extension) => `*.${extension}`);
    if (!globs) throw new Failure(`unknown file type ${name}; give an extension, such as -t py`);
    return globs;
  });
}

async function ofTypes(files: Candidate[], root: string, narrowing: Narrowing): Promise<Candidate[]> {
  const { type = [], typeNot = [] } = narrowing;
  if (!type.length && !typeNot.length) return files;
  const paths = files.map(({ path }) => path);
  const [wanted, unwanted, { globFilter }] = await Promise.all([
    globsOfTypes(type, root, paths),
    globsOfTypes(typeNot, root, paths),
    import("./files-glob"),
  ]);
  const passes = globFilter([...wanted, ...unwanted.map((glob) => `!${glob}`)]);
  return filterByGlob(files, ({ path, isNamed }) => isNamed || passes([basename(path)]));
}

const inEitherCase = (glob: string): string =>
  glob.replace(/\[[^\]]*\]|[a-z]/gi, (part) =>
    part.length > 1 ? part : `[${part.toLowerCase()}${part.toUpperCase()}]`,
  );

/** Each file once, however many of the places hold it. */
export async function filesToSearch(places: Place[], narrowing: Narrowing): Promise<Candidate[]> {
  const { glob = [], iglob = [], exclude = [], excludeDir = [], maxDepth = Infinity } = narrowing;
  const globs = [
    ...glob,
    ...iglob.map(inEitherCase),
    ...exclude.map((name) => `!${name}`),
    ...excludeDir.map((name) => `!${name}/`),
  ];
  const found = new Map<string, Candidate>();
  for (const place of places) {
    const { root, inside } = place;
    const isNamed = !isFolder(place);
    const depth = inside === "." ? 0 : inside.split("/").length;
    for (const path of await filesAt(place, globs)) {
      const key = `${root}/${path}`;
      if (!isNamed && (found.has(key) || path.split("/").length - depth > maxDepth)) continue;
      found.set(key, {
        root,
        path,
        isNamed,
        // Few files match, and spelling every path would cost more than searching it.
        get shown() {
          return place.shown(path);
        },
      });
    }
  }
  return ofTypes([...found.values()], (places[0] as Place).root, narrowing);
}
