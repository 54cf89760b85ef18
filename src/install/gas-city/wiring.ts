// All that follows from a city's imports of the pack: its folders, the hook's entries, and clean work folders.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../base/folders";
import type { Setup } from "../setup";
import { withString } from "../toml/edits";
import { type City, importsOfPack, type Place, type Rig, sourceOf } from "./city";
import { excludeEdits } from "./git-excludes";
import { linkRemoval, PACK_PATH, PACKAGE_PATH, packCopy, packCopyRemoval } from "./pack-folders";
import { cleaningOf, skillLinks } from "./projections";
import { sessionHookEdit, sessionHookRemoval, sessionHooks } from "./session-hooks";
import { workFolders } from "./work-folders";

/** Where the pack is imported once the command is done. */
export interface Imports {
  town: boolean;
  rigs: Rig[];
  /** Those that are in the configs already, the default for new rigs among them. */
  kept: Place[];
  isAdding?: boolean;
}

export function importsIn(city: City, leaving: Place[] = []): Imports {
  const staying = (places: Place[]): Place[] => places.filter((place) => !leaving.includes(place));
  const forNewRigs = city.configs.flatMap((config) => importsOfPack(config, ["defaults", "rig"]));
  return {
    town: staying(city.imports).length > 0,
    rigs: city.rigs.filter(({ imports }) => staying(imports).length),
    kept: staying([...city.imports, ...city.rigs.flatMap(({ imports }) => imports), ...forNewRigs]),
  };
}

/** Release 0.1.0 imported the whole package. */
export function withSmallPack(text: string, file: string, city: City): string {
  return importsIn(city)
    .kept.filter((place) => place.file === file && sourceOf(city, place) === PACKAGE_PATH)
    .reduce((result, { path }) => withString(result, file, [...path, "source"], PACK_PATH), text);
}

function packageIn(city: City): string {
  const linked = join(city.root, PACKAGE_PATH);
  return existsSync(linked) ? linked : packageRoot;
}

/** `root` is the package that the city uses. `bindings` are the names that the pack has been imported under. */
export async function wiringOf(
  city: City,
  { town, rigs, kept, isAdding }: Imports,
  { root = packageIn(city), bindings = [] }: { root?: string; bindings?: string[] } = {},
): Promise<Required<Omit<Setup, "finish">>> {
  const isLast = !isAdding && !kept.length;
  const isCopied =
    isAdding || kept.some((place) => [PACK_PATH, PACKAGE_PATH].includes(sourceOf(city, place)));
  const folders = new Map(
    [...(await workFolders(city))].map(([folder, users]) => [
      folder,
      town || users.some((user) => rigs.includes(user)),
    ]),
  );
  const edits = sessionHooks(city).map((hook) =>
    hook.isNeeded && !isLast ? sessionHookEdit(hook, city) : sessionHookRemoval(hook, city),
  );
  const hookFiles = edits.filter(({ before, after }) => before !== after).map(({ path }) => path);
  const notes: string[] = [];
  for (const [folder, isServed] of folders) {
    const cleaning = await cleaningOf(folder, { isServed, isLast });
    edits.push(...cleaning.edits.filter(({ path }) => !hookFiles.includes(path)));
    for (const path of cleaning.committed.filter((path) => !hookFiles.includes(path)))
      notes.push(`${path} is committed with ast-lens's text in it, which is no longer needed; take that out`);
  }
  return {
    edits: [...edits, ...(await excludeEdits(folders))],
    links: [
      ...[...folders].flatMap(([folder, isServed]) => (isServed ? [] : skillLinks(folder, bindings))),
      ...(isLast ? linkRemoval(city.root) : []),
    ],
    folders: isCopied ? [packCopy(city.root, root)] : packCopyRemoval(city.root),
    notes,
  };
}
