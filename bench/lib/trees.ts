// Large trees of real code, for the commands that read a whole project.
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { goLibrary } from "./corpus";
import { MODULES } from "./paths";

/** Files newer than this are checked by their content, and a project's files seldom are that new. */
export const SETTLE_MS = 2100;

const goFolders = () => ["net", "go", "crypto", "go.mod"].map((name) => join(goLibrary(), name));
const typeScriptFolders = () => ["effect/src", "rxjs/src", "zod/src"].map((name) => join(MODULES, name));
export const TREES = [
  { name: "Go", sources: goFolders, copies: 1 },
  { name: "TypeScript", sources: typeScriptFolders, copies: 1 },
  { name: "Go, ten copies", sources: goFolders, copies: 10 },
];

export async function copyTree({ sources, copies }: (typeof TREES)[number], dir: string): Promise<string> {
  const tree = join(dir, "tree");
  for (let copy = 0; copy < copies; copy++)
    for (const source of sources())
      cpSync(source, join(tree, `copy${copy}`, source.replace(/^.*\/(?=[^/]+\/[^/]+$)/, "")), {
        recursive: true,
      });
  mkdirSync(join(tree, ".git"));
  await setTimeout(SETTLE_MS);

  return tree;
}
