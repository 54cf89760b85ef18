// Decides whether a module can move, and moves it with its stub.

import { posix } from "node:path";
import type { TextEdit } from "../../../base/edits";
import { applyEdits } from "../../../base/edits";
import { Refusal } from "../../../base/errors";
import { groupBy } from "../../../base/maps";
import { pathText, say, type Wording } from "../../../base/message";
import { escapeRegExp } from "../../../base/text";
import type { FolderMove, Mover } from "../../../refactor/moving";
import { relocated, repointed } from "../../../refactor/moving";
import { settle, type UnsureChoices } from "../../../refactor/unsure";
import { isPackageInit, isSource, modulePath } from "../file-names";
import { standardModules } from "../project/layout";
import { sortImports } from "./import-order";
import { loadFault } from "./load-order";
import { dottedName, dottedPattern, mentionsOf, mentionWarning, refuseIfModuleIsCompared } from "./mentions";
import { type Item, itemsOf, type Module } from "./module";
import { following, hidesModule, type Renaming } from "./module-users";
import { Project, placeOf } from "./project";
import { type Naming, stringsNaming } from "./strings";

const { basename, dirname } = posix;

/** A new module must not take a name that already means something else. `own` is a name that it may take. */
export async function refuseIfNameIsTaken(
  project: Project,
  to: string,
  isOwn: (item?: Item) => boolean,
): Promise<void> {
  const key = modulePath(to);
  const name = basename(key);
  if (await project.module(key)) throw new Refusal(`the module ${key} already exists; choose another name`);
  const parent = await project.module(dirname(key));
  if (!parent && standardModules.has(name) && project.has(dirname(key)))
    throw new Refusal(say`${pathText(to)} would hide the standard module ${name}; choose another name`);
  const star = parent && (await project.starGiving(parent, name));
  if (
    parent &&
    (star || parent.bindings.has(name)) &&
    !isOwn(itemsOf(parent).find(({ local }) => local === name) ?? star)
  )
    throw new Refusal(
      say`importing ${pathText(to)} would replace ${name} in ${pathText(parent.path)}; choose another name`,
    );
}

/** An import hook may serve `alias.sub.m` from `pkg.sub.m`, by a name that it computes. */
function refuseIfMirrored(project: Project, modules: Module[], old: string): void {
  for (const module of modules)
    for (const item of itemsOf(module)) {
      const specifier = item.statement.from?.text ?? item.name;
      const origin = project.origin(module.path, item);
      const tail = /^[^.]+(\..+)/.exec(specifier)?.[1]?.replaceAll(".", "/");
      if (origin && tail && !project.has(origin) && old.endsWith(tail))
        throw new Refusal(
          say`${placeOf(module, item)} imports ${specifier}, which has no file and may be made from ${old} by name; import that directly first`,
        );
    }
}

/** Code that finds things from where its file is. */
function refuseIfBoundToFolder(source: Module): void {
  const located = source.uses.find(({ name }) => /^__(file|package|spec)__$/.test(name));
  if (located)
    throw new Refusal(
      say`${placeOf(source, located)} uses ${located.name}, which changes with the folder; make it independent of that first`,
    );
  const relative = /\bimport_module\(\s*f?(["'])\.[^"']*\1(?!,\s*(package=)?["'])/.exec(source.text);
  if (relative)
    throw new Refusal(
      say`${placeOf(source, { start: relative.index })} imports by a relative name in a string; make it absolute first`,
    );
}

/** The strings that must follow the module to its new name. It refuses if that name cannot change. */
async function stringsToRename(
  project: Project,
  modules: Module[],
  from: string,
  to: string,
  choices: UnsureChoices,
): Promise<Naming[]> {
  const init = posix.join(dirname(modulePath(to)), "__init__.py");
  await refuseIfModuleIsCompared(project, from);
  await refuseIfNameIsTaken(project, to, (item) =>
    Boolean(item && project.origin(init, item) === modulePath(from)),
  );
  const strings = (await stringsNaming(project, from, modules)).filter(({ isOnObject }) => !isOnObject);
  const { unsure, include = [], skip = [] } = choices;
  const isSkipped = (line: string): boolean =>
    skip.includes(line) || (unsure === "skip" && !include.includes(line));
  const stuck = strings.find(({ kind, place }) => kind === "indirect" && !isSkipped(String(place)));
  if (stuck)
    throw new Refusal(
      say`${stuck.place} may find ${pathText(from)} by its name as a string; change that first, or pass over it with --skip FILE:LINE`,
    );
  const isOpen = ({ kind }: Naming): boolean => kind === "unknown" || kind === "indirect";
  const open = strings
    .filter(isOpen)
    .map((each) => ({ ...each, offset: each.start, reason: "a string that may name the module" }));
  const included = settle(project.workspace, dottedName(project, from), open, choices);
  return [...strings.filter((each) => !isOpen(each)), ...included];
}

async function warningsAbout({ before, after, old }: Renaming, source: Module): Promise<Wording[]> {
  const dotted = dottedPattern(before, source.path);
  // A lone word names the module only in some places.
  const named = dotted.includes(".") ? dotted : `(?<=["'=] ?|import |from |-m )${dotted}`;
  const mentions = await mentionsOf(after, basename(old), `${named}|${escapeRegExp(source.path)}`);
  const logged = source.uses.find(
    ({ name, end }) => name === "__name__" && !/^\s*[=!]=/.test(source.text.slice(end, end + 9)),
  );
  return [
    ...mentionWarning(isPackageInit(source.path) ? old : source.path, mentions),
    ...(logged ? [say`${placeOf(source, logged)} uses __name__, which changes with the move`] : []),
  ];
}

const stubOrSourceOf = (path: string): string => (path.endsWith("i") ? path.slice(0, -1) : `${path}i`);

/** Code of a folder that moves as a whole finds what is in that folder, but not what is above it. */
const CLIMBS = /\.parent\.parent|\.parents\[|dirname\([\w.]*dirname\(|["'/]\.\.["'/]|pardir/;
const PACKAGING = /(^|\/)(pyproject\.toml|setup\.py)$/;
const PATH_SETTING =
  /\b(packages|include|exclude|where|from|testpaths|pythonpath|files|source|src|path|only-include|extraPaths|mypy_path)\s*=\s*(\[[^\]]*\]|["'][^"'\n]*["'])/g;

/** The places where the settings for building and testing name the folder. */
function packagingEdits(path: string, text: string, folder: FolderMove): TextEdit[] {
  return [...text.matchAll(PATH_SETTING)].flatMap(({ 0: setting, index }) =>
    [...setting.matchAll(/(?<=["'])[\w./-]+(?=[^"'\n,]*["'])/g)].flatMap(({ 0: written, index: at }) => {
      const moved = repointed(written, dirname(path), dirname(path), (each) => relocated(each, folder));
      return moved === written ? [] : { start: index + at, end: index + at + written.length, text: moved };
    }),
  );
}

export const moveFiles: Mover["moveFiles"] = async ({ workspace }, moves, folder, choices = {}) => {
  if (![...moves.keys()].some(isSource)) return { files: new Map() };
  const [[from, to]] = (
    folder ? [[folder.from, folder.to].map((each) => `${each}/__init__.py`)] : [...moves]
  ) as [[string, string]];
  const [old, key] = [modulePath(from), modulePath(to)];
  if (!folder && (isPackageInit(from) || (isPackageInit(to) && old !== key)))
    throw new Refusal(
      "an __init__ file stands for its whole package; move its folder, or use move-symbol for what is in it",
    );
  if (posix.extname(from) !== posix.extname(to))
    throw new Refusal(say`${pathText(to)} must keep the extension of ${pathText(from)}`);
  const before = await Project.open(workspace);
  const source = await before.read(from);
  const paths = new Map([...moves].filter(([path]) => isSource(path)));
  const own = await Promise.all([...paths.keys()].map((path) => before.read(path)));
  const modules = [...new Set([...own, ...(await before.mentioning(basename(old)))])];
  before.learnRoot(modules, old);
  refuseIfMirrored(before, modules, old);
  if (folder ? dirname(old) !== dirname(key) : dirname(from) !== dirname(to))
    for (const module of own) if (!folder || CLIMBS.test(module.text)) refuseIfBoundToFolder(module);
  const strings = groupBy(
    old === key ? [] : await stringsToRename(before, modules, from, to, choices),
    ({ path }) => path,
  );

  if (workspace.exists(stubOrSourceOf(from))) paths.set(stubOrSourceOf(from), stubOrSourceOf(to));
  const after = before.draft(...paths.values());
  after.addPackages(before, folder?.from ?? from, folder?.to ?? to);
  for (const [each, target] of paths) {
    after.change(target, { create: workspace.text(each) });
    after.change(each, { remove: true });
  }
  const renaming = { before, after, old, key, modules, isHidden: hidesModule(before, modules, old) };
  const stringEdits = (path: string): TextEdit[] =>
    (strings.get(path) ?? []).map(({ start, end }) => ({
      start,
      end,
      text: after.spell(paths.get(path) ?? path, key, false),
    }));
  for (const each of new Set([...modules.map(({ path }) => path), ...paths.keys(), ...strings.keys()])) {
    const path = paths.get(each) ?? each;
    const edits = isSource(each) ? following(renaming, await before.read(each), path) : [];
    edits.push(...stringEdits(each));
    if (edits.length && moves.has(each) && !paths.has(each)) {
      const create = applyEdits(workspace.text(each), edits);
      after.change(moves.get(each) as string, { create, movedFrom: each });
      continue;
    }
    if (edits.length) after.change(path, { edits });
  }
  for (const path of folder
    ? (await workspace.files()).filter((each) => PACKAGING.test(each) && !moves.has(each))
    : []) {
    const edits = packagingEdits(path, after.workspace.text(path), folder as FolderMove);
    if (edits.length) after.change(path, { edits });
  }
  await sortImports(before, after, new Map([...paths].map(([each, target]) => [target, each])));
  const fault = await loadFault(before, after, old, key);
  if (fault) throw new Refusal(say`the move makes an import cycle: ${fault}; choose another package`);

  const files = after.changesSince(before);
  for (const [movedFrom, target] of paths)
    files.set(target, { create: after.workspace.text(target), movedFrom });
  return { files, warnings: old === key ? [] : await warningsAbout(renaming, source) };
};
