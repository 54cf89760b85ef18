// Renames a module that has a file of its own: its declaration, its file and folder, and every path through it.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { Refusal } from "../../../base/errors";
import { holds } from "../../../base/lines";
import type { Place } from "../../../base/places";
import { escapeRegExp, withLf } from "../../../base/text";
import type { Changes } from "../../../refactor/changes";
import { Crates, fileName, type Module } from "./crates";
import { ModuleMove } from "./module-move";
import { fileFor, withFilesMoved } from "./move-files";
import { Names } from "./names";
import { isModuleName, Rewrite } from "./rewrite";

/** The module that is declared at a place, or that a path names there. */
function moduleAt(names: Names, path: string, offset: number): Module | undefined {
  const { modules } = names.crates;
  const declared = modules.find(
    ({ declaration }) => declaration?.file.path === path && declaration.nameStart === offset,
  );
  if (declared) return declared;
  for (const reference of modules
    .filter(({ file }) => file.path === path)
    .flatMap((module) => names.referencesIn(module))) {
    const at = reference.segments.findIndex((segment) => holds(segment, offset));
    if (at >= 0) return names.resolve(reference, reference.mayBeModule ? "prefix" : "item")[at]?.module;
  }
  return undefined;
}

/** Undefined if the name at `place` is not that of a module with a file. */
export async function renameModule(
  { workspace }: Context,
  place: Place,
  from: string,
  to: string,
): Promise<Changes | undefined> {
  const declares = new RegExp(`\\bmod\\s+${escapeRegExp(from)}\\s*;`);
  const homes = (await workspace.filesContaining(from)).filter(
    (path) => path.endsWith(".rs") && declares.test(workspace.read(path) as string),
  );
  if (!homes.length) return undefined;
  const crates = await Crates.around(workspace, [place.path, ...homes]);
  const rewrite = new Rewrite(new Names(crates));
  const found = moduleAt(
    rewrite.names,
    place.path,
    withLf(workspace.text(place.path).slice(0, place.offset)).length,
  );
  if (!found?.parent || found.isInline || found.name !== from) return undefined;
  if (!isModuleName(to.replace(/^r#/, "_")))
    throw new Refusal(`"${to}" cannot name a Rust module; choose another name`);

  const modules = crates.modulesAt(found.file.path).filter(({ name }) => name === from);
  for (const module of modules) new ModuleMove(rewrite, module, module.parent as Module, to).run();
  const own = found.parent.children.find(
    ({ name, isPinned, isInline }) => name === from && !isPinned && !isInline,
  );
  if (!own) return withFilesMoved(rewrite, new Map(), undefined);
  const folder = { from: own.folder, to: posix.join(posix.dirname(own.folder), fileName(to)) };
  return withFilesMoved(rewrite, new Map([[own.file.path, fileFor(own, folder.to)]]), folder);
}
