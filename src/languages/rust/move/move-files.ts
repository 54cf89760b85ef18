// Moves a module's file with the folder of its children, or any folder, and gives the module its new path.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { applyEdits } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { pathText, say } from "../../../base/message";
import { isUnder } from "../../../base/project";
import { withLf } from "../../../base/text";
import type { Changes } from "../../../refactor/changes";
import { addPlainMoves, type FolderMove, type Moves, movesOf, relocated } from "../../../refactor/moving";
import { ancestry, Crates, fileName, type Module } from "./crates";
import { embeddedEdits, manifestEdits } from "./embedded-paths";
import { ModuleMove } from "./module-move";
import { Names } from "./names";
import { folderOfModule, Rewrite } from "./rewrite";

const { basename, dirname } = posix;

/** Writes a rewrite whose files move as well. Unchanged files of `left` are left to the op, as other languages may change them. */
export async function withFilesMoved(
  rewrite: Rewrite,
  given: Moves,
  folder: FolderMove | undefined,
  left?: FolderMove,
): Promise<Changes> {
  const { crates } = rewrite.names;
  const { workspace } = crates;
  const moves = new Map([...(folder ? await movesOf(workspace, folder) : []), ...given]);
  const taken = [...moves.values()].find((path) => workspace.exists(path));
  if (taken) throw new Refusal(say`${pathText(taken)} already exists; choose another name`);
  const place = (path: string): string => moves.get(path) ?? relocated(path, folder);
  const all = await workspace.files();
  const sources = [...crates.modules.map(({ file }) => file.path), ...moves.keys()].filter((path) =>
    path.endsWith(".rs"),
  );
  for (const path of new Set(sources))
    rewrite.edit(crates.file(path), ...embeddedEdits(crates.file(path), place(path), place));
  const texts = rewrite.texts();
  for (const path of all.filter((each) => basename(each) === "Cargo.toml")) {
    const text = withLf(workspace.read(path) as string);
    const edits = manifestEdits(path, text, place);
    if (edits.length) texts.set(path, applyEdits(text, edits));
  }
  const files = rewrite.changes(texts, [...moves.keys()][0] ?? "", moves);
  addPlainMoves(workspace, files, new Map([...moves].filter(([path]) => !left || !isUnder(left.from, path))));
  return { files, warnings: rewrite.warnings() };
}

/** A module's own file, once the folder of its children is `folder`. */
export const fileFor = ({ file }: Module, folder: string): string =>
  basename(file.path) === "mod.rs" ? `${folder}/mod.rs` : `${folder}.rs`;

export async function moveFiles(
  { workspace }: Context,
  given: Moves,
  givenFolder?: FolderMove,
): Promise<Changes> {
  const [[from, to]] = [...given] as [[string, string]];
  const crates = await Crates.around(workspace, givenFolder ? [`${givenFolder.from}/mod.rs`] : [from]);
  const rewrite = new Rewrite(new Names(crates));
  const modules = (
    givenFolder ? crates.modules.filter(({ folder }) => folder === givenFolder.from) : crates.modulesAt(from)
  ).filter(({ parent, isPinned }) => parent && !isPinned);
  const [first] = modules;
  if (!first) return withFilesMoved(rewrite, given, givenFolder, givenFolder);

  const folder = { from: first.folder, to: folderOfModule(givenFolder ? `${givenFolder.to}.rs` : to) };
  const moves = new Map(given);
  if (givenFolder && !first.isInline) moves.set(first.file.path, fileFor(first, folder.to));
  if (folder.from === folder.to) return withFilesMoved(rewrite, moves, undefined);
  if (isUnder(folder.from, folder.to))
    throw new Refusal(
      say`the module ${first.name} cannot become a part of itself; use move-symbol for what is in it`,
    );
  for (const module of modules) {
    const parent =
      dirname(folder.from) === dirname(folder.to)
        ? (module.parent as Module)
        : rewrite.moduleOf(module.crate, dirname(folder.to));
    if (module.isInline && parent !== module.parent)
      throw new Refusal(
        say`the module ${module.name} is written out in ${pathText(module.file.path)}; give it a file of its own first`,
      );
    const name = basename(folder.to);
    new ModuleMove(rewrite, module, parent, name === fileName(module.name) ? module.name : name).run();
  }
  const changes = await withFilesMoved(rewrite, moves, folder, givenFolder);
  if (
    first.crate.name &&
    ancestry(first).every(({ declaration }) => !declaration || declaration.visibility === "pub")
  )
    changes.warnings?.push(
      `the module is public, so users of ${first.crate.name} must now write ${[first.crate.name, ...rewrite.pathOf(first)].join("::")}`,
    );
  return changes;
}
