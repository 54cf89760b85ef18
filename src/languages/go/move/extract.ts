// extract-to-package: declarations go to another package, and their users follow.

import { posix } from "node:path";
import type { Context } from "../../../base/context";
import { Failure, Refusal } from "../../../base/errors";
import { pathText, say, type Wording } from "../../../base/message";
import { wordOffsets } from "../../../base/places";
import type { Changes } from "../../../refactor/changes";
import { Layout } from "../project/layout";
import { isExported } from "../tree";
import { Boundary } from "./boundary";
import { areBuiltAlike, newSource } from "./destination";
import { type Declaration, type Source, sourcesOf } from "./facts";
import { refuseCycles, refuseUnreachable } from "./import-graph";
import { acts } from "./init-order";
import {
  companionWarnings,
  declarationOf,
  globalsOf,
  labelOf,
  listed,
  sourceAt,
  withInseparable,
} from "./selection";
import { refuseIfCgo, Transfer } from "./transfer";

const RESERVED =
  /^(break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var|main|init|_)$|_test$/;

export function importPathOf(layout: Layout, folder: string, dir: string): string {
  const { workspace, modules } = layout;
  if (dir === folder) throw new Failure(`the code is already in ${dir}; use move-symbol within a package`);
  const isFile = (path: string): boolean =>
    path !== "." && (workspace.exists(path) || isFile(posix.dirname(path)));
  if (dir.endsWith(".go") || isFile(dir))
    throw new Failure(`${dir} names a file; give --to the package's folder`);
  const path = modules.importPath(dir, dir);
  if (!path)
    throw new Refusal(`no go.mod covers ${dir}, so it has no import path; choose a folder in the module`);
  if (layout.isSkipped(dir) || !/^[\w.~+/-]+$/.test(path))
    throw new Failure(`Go does not build or cannot import a folder named ${dir}; choose another`);
  return path;
}

export function packageNameOf(importPath: string): string {
  const name = posix.basename(importPath.replace(/\/v\d+$/, "")).replace(/\W/g, "");
  if (!/^\D/.test(name) || RESERVED.test(name))
    throw new Failure(`"${name}" cannot name a package that others import; choose another folder`);
  return name;
}

/** With their methods, their variants for other builds, and the constants that count with them. */
function withCompanions(named: Declaration[], all: Declaration[]): Set<Declaration> {
  const moved = new Set(named);
  const grouped = new Set<Declaration>();
  for (const declaration of moved) {
    const names = globalsOf(declaration);
    const kin = all.filter((each) =>
      (each.receiver ? [each.receiver] : each.names).some((name) => names.includes(name)),
    );
    const group = grouped.has(declaration) ? [] : withInseparable(declaration);
    for (const each of group) grouped.add(each);
    for (const each of [...kin, ...group]) moved.add(each);
  }
  const stray = named.find(({ receiver }) => receiver && ![...moved].flatMap(globalsOf).includes(receiver));
  if (stray)
    throw new Refusal(`${labelOf(stray)} must be in the package of its type; name ${stray.receiver} instead`);
  return moved;
}

/** Code goes to a file with the name of its own, which keeps the constraints in that name. */
function targetsOf(
  layout: Layout,
  sources: Source[],
  origins: Set<Source>,
  dir: string,
  importPath: string,
  chosen: Map<Source, string>,
): Map<Source, Source> {
  const resident = layout.filesIn(dir).find((file) => !layout.standsAlone(file));
  const packageName = resident?.packageName.replace(/_test$/, "") ?? packageNameOf(importPath);
  const targets = new Map<Source, Source>();
  for (const origin of origins) {
    const suffix = origin.isTest && origin.packageName.endsWith("_test") ? "_test" : "";
    for (
      let name = posix.basename(chosen.get(origin) ?? origin.path);
      !targets.has(origin);
      name = `${origin.packageName.replaceAll("_", "")}-${name}`
    ) {
      const path = posix.join(dir, name);
      const target = layout.workspace.exists(path)
        ? sources.find((each) => each.path === path)
        : ([...targets.values()].find((each) => each.path === path) ??
          newSource(path, origin, packageName + suffix, importPath + suffix));
      if (target?.package === importPath + suffix && areBuiltAlike(origin, target))
        targets.set(origin, target);
      else if (chosen.has(origin))
        throw new Refusal(
          say`${pathText(path)} is not built as ${pathText(origin.path)} is; choose a file with the same suffix and //go:build line`,
        );
      else if (!layout.workspace.exists(path) && ![...targets.values()].includes(target as Source))
        throw new Refusal(
          say`${pathText(origin.path)} is built only with cgo, unlike a new file; move the code with edit`,
        );
    }
  }
  return targets;
}

function warningsAbout(moved: Set<Declaration>, sources: Source[], residents: Source[]): string[] {
  const types = [...moved].filter((each) => each.keyword === "type").flatMap(globalsOf);
  const printers = sources.filter(
    ({ text }) =>
      /%T|%#v|gob\.Register\(|\.PkgPath\(/.test(text) && types.some((name) => wordOffsets(text, name).length),
  );
  const starters = residents.filter((file) => !file.isTest && file.declarations.some(acts));
  const paths = (files: Source[]): Wording => listed(files.map((file) => pathText(file.path)));
  return [
    printers.length &&
      say`%T, %#v, reflect and gob will give the new package's name for ${listed(types)}; see ${paths(printers)}`,
    starters.length && say`the new importers will also run the initialisation in ${paths(starters)}`,
  ].filter((warning) => typeof warning === "string");
}

/** `dest` is the file in the folder `to` that gets the code of `file`. */
export async function extractToPackage(
  context: Context,
  file: string,
  symbols: string[],
  to: string,
  dest?: string,
): Promise<Changes> {
  const { workspace } = context;
  workspace.text(file);
  if (!symbols.length) throw new Failure("name at least one SYMBOL to move");
  const layout = await Layout.of(workspace);
  const [folder, dir] = [posix.dirname(file), posix.join(to, ".").replace(/\/$/, "")];
  const importPath = importPathOf(layout, folder, dir);
  const importers = layout
    .dependents([folder])
    .filter((each) => each.imports.some(({ path }) => layout.modules.resolve(path, each.folder) === folder));
  const files = [...layout.filesIn(folder), ...importers, ...layout.filesIn(dir)];
  const sources = await sourcesOf(context, layout, files);
  const origin = sourceAt(sources, file);
  const named: Declaration[] = [];
  for (const symbol of symbols) named.push(await declarationOf(workspace, origin, symbol));
  const own = sources.filter((each) => each.package === origin.package).flatMap((each) => each.declarations);
  const moved = withCompanions(named, own);
  const boundary = new Boundary(sources, origin, moved);
  const resolved = new Set(sources.map((each) => each.path));
  for (const { path } of files.filter((each) => !resolved.has(each.path) && !layout.standsAlone(each)))
    if ([...boundary.names].some((name) => wordOffsets(workspace.text(path), name).length))
      sourceAt(sources, path);

  refuseIfCgo(moved);
  boundary.refuseRooted();
  boundary.refuseUnexported();
  const targets = targetsOf(
    layout,
    sources,
    new Set([...moved].map((each) => each.file)),
    dir,
    importPath,
    new Map(dest ? [[origin, dest]] : []),
  );
  const residents = sources.filter((each) => each.package === targets.get(origin)?.package);
  boundary.refuseClashes(residents);
  boundary.refuseOrphanedExamples();

  const startsUp = boundary.actsAtStart ? origin.package : undefined;
  const transfer = new Transfer(context, layout, { sources, moved, targets, startsUp });
  const changes = await transfer.files();
  const after = await Layout.of(workspace.with({ files: changes }));
  const folders = new Map([
    [importPath, dir],
    [origin.package, folder],
  ]);
  for (const each of transfer.newImports)
    refuseUnreachable(after, each.file, each.path, folders.get(each.path));
  const ties = [...boundary.needed].filter(([name]) => isExported(name)).map(([, use]) => use);
  const why = ties.length ? say`the moved code uses ${listed(ties)}; move that too` : "choose another folder";
  refuseCycles(layout, after, [dir, folder], why);
  boundary.refuseChangedStart(
    after
      .filesIn(folder)
      .some((each) => !each.isTest && each.imports.some(({ path }) => path === importPath)),
  );
  return {
    files: changes,
    warnings: [...companionWarnings(named, moved), ...warningsAbout(moved, sources, residents)],
  };
}
